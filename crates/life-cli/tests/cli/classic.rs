use crate::sandbox::Sandbox;

#[test]
fn a_board_wraps_and_prints_at_full_width() {
    let sandbox = Sandbox::new();
    sandbox.write("blinker", "00000\n10000\n10000\n10000\n");
    let (upright, flat) = ("     \no    \no    \no    \n\n", "     \n     \noo  o\n     \n\n");
    assert_eq!(sandbox.life("-input blinker -time 0 -gen 2").succeeds(), [upright, flat, upright].concat());
}

#[test]
fn an_rle_file_gets_a_margin_of_one_cell() {
    let sandbox = Sandbox::new();
    let block = "       \n oo    \n oo    \n       \n       \n\n";
    for position in ["", "#CXRLE Pos=100,-70\n"] {
        sandbox.write("block.rle", format!("{position}x = 5, y = 3\n2o$2o!"));
        assert_eq!(sandbox.life("-input block.rle -gen 1 -time 0").succeeds(), block.repeat(2));
    }
}

#[test]
fn a_random_board_has_rows_by_columns_half_alive() {
    let out = Sandbox::new().life("-random 30 100 -time 0 -gen 1 -seed 5").succeeds();
    let lengths: Vec<usize> = out.lines().map(str::len).collect();
    assert_eq!(lengths, [[100; 30].as_slice(), &[0]].concat().repeat(2));
    assert!((1400..1600).contains(&out[..3030].matches('o').count()));
}

#[test]
fn faulty_boards_are_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("ragged", "0100\n0100\n010\n");
    sandbox.write("vast.rle", "x = 3149780, y = 2667872\no!");
    sandbox.life("-input ragged").fails(1, "ragged:3");
    sandbox.life("-input vast.rle").fails(1, "limit of 100000000 cells");
    sandbox.life("-random 1e6 1e6").fails(1, "limit of 100000000 cells");
    sandbox.life("-random 30").fails(2, "life -random ROWS COLUMNS");
}
