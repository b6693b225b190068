//! Building with the clipboard and the keys.

use crate::desktop::{ALIVE, DEAD, Desktop};
use crate::screen::Colour;
use crate::{ERROR_RED, GLIDER, moved, with_glider};

/// The colour of a button that is offered.
const ACCENT: Colour = [0x93, 0xdd, 0x7c];

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_clipboard_opens_with_its_rule_and_undo_brings_the_old_world_back() {
    let desktop = with_glider();
    desktop.set_clipboard("x = 3, y = 1, rule = B36/S23\r\n3o!");
    desktop.keys("ctrl+shift+o");
    desktop.wait_until("the clipboard to open", || desktop.summary()["rule"] == "B36/S23");
    assert_eq!(desktop.summary()["population"], 3);
    desktop.keys("ctrl+z");
    assert_eq!(desktop.summary()["population"], 5);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_paste_under_another_rule_switches_with_one_click() {
    let desktop = with_glider();
    desktop.set_clipboard("x = 3, y = 1, rule = B2/S/C3\nABA!");
    desktop.keys("ctrl+v");
    let (x, y) = desktop.wait_for("the offer", || {
        let screen = desktop.screen();
        (60..460).map(|x| (x, 60)).find(|&(x, y)| (0..20).all(|along| screen.at((x + along, y)) == ACCENT))
    });
    desktop.xdotool(&format!("mousemove {} {} click 1", x + 10, y + 5));
    desktop.click(&[(8, 9)]);
    desktop.wait_until("the paste", || desktop.summary()["population"] == 8);
    assert_eq!(desktop.summary()["rule"], "/2/3");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn keys_nudge_a_selection_over_other_cells_and_place_a_paste() {
    let desktop = with_glider();
    desktop.keys("ctrl+a ctrl+c");
    desktop.click(&[(6, 5)]);
    desktop.keys(&("ctrl+Right ".repeat(6) + "ctrl+Down Escape"));
    let nudged = [moved(&GLIDER, 6, 1), vec![(6, 5)]].concat();
    desktop.expect_cells(ALIVE, &nudged);

    desktop.keys("ctrl+v");
    desktop.click(&[(3, 8)]);
    desktop.expect_cells(ALIVE, &[nudged.clone(), moved(&GLIDER, 0, 3)].concat());
    desktop.xdotool(&desktop.move_to((3, 6)));
    desktop.keys("ctrl+v shift+m ctrl+Down ctrl+Down Return");
    desktop.xdotool("mousemove 20 500");
    desktop.expect_cells(ALIVE, &nudged);

    desktop.keys("ctrl+z ctrl+z ctrl+z");
    desktop.expect_cells(ALIVE, &[&GLIDER[..], &[(6, 5)]].concat());
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_vast_pattern_is_cut_as_macrocell_and_comes_back() {
    let mut desktop = Desktop::with_board();
    let branches: String = (4..=20).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    desktop.set_clipboard(&format!("[M2]\n#R B3/S23\n$$..***$\n{branches}"));
    let expect_population = |desktop: &Desktop, count: u64| {
        desktop.wait_until("the population", || desktop.summary()["population"] == count);
    };
    desktop.keys("ctrl+shift+o");
    expect_population(&desktop, 3 << 34);
    desktop.keys("ctrl+a ctrl+x");
    expect_population(&desktop, 0);
    desktop.wait_until("the macrocell", || desktop.clipboard().starts_with("[M2] (life)\n#R B3/S23\n"));
    desktop.wait_until("the paste", || {
        desktop.keys("Escape ctrl+v Return");
        desktop.summary()["population"] == 3_u64 << 34
    });
    assert_eq!(desktop.exit_status(), None);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_copy_just_under_the_limit_reaches_another_program_and_one_over_it_is_refused() {
    let copy_soup = |size: &str| {
        let mut desktop = Desktop::new(800, 600);
        desktop.open(&["--rule", "B3/S23", "--size", size, "--random", "0.5", "--seed", "1", "--paused"]);
        desktop.wait_until("the window", || desktop.screen().count(crate::DARK_PANEL) > 10_000);
        desktop.xdotool("mousemove 20 500");
        desktop.keys("ctrl+c");
        desktop.wait_for("an answer", || {
            let text = desktop.clipboard();
            (!text.is_empty() || desktop.screen().count(ERROR_RED) > 50).then_some(text)
        })
    };
    let text = copy_soup("4560x4560");
    assert!((15_500_000..=16_000_000).contains(&text.len()) && text.ends_with("!\n"), "{}", text.len());
    assert_eq!(copy_soup("5000x5000"), "");
}

/// Holds a key for many frames, as a finger does, and comes back when the window has seen it rise.
fn hold(desktop: &Desktop, key: &str) {
    desktop.xdotool(&format!("keydown ctrl keydown {key} sleep 0.4 keyup {key} keyup ctrl"));
    desktop.quicksave();
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_copy_and_a_cut_outlast_the_keys_being_held() {
    for key in ["c", "x"] {
        let desktop = with_glider();
        desktop.keys("ctrl+a");
        hold(&desktop, key);
        desktop.wait_until("the glider to be copied", || desktop.clipboard().contains("bo$2bo$3o!"));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_copy_of_nothing_leaves_another_programs_text_on_the_clipboard() {
    let desktop = Desktop::with_board();
    desktop.set_clipboard("3o!");
    // The paste's preview shows that the window has seen Ctrl go down.
    desktop.xdotool(&(desktop.move_to((5, 5)) + "keydown ctrl key v"));
    desktop.wait_until("the preview", || desktop.pixel(desktop.pixel_of((4, 5))) != DEAD);
    hold(&desktop, "c");
    desktop.wait_until("the text to be kept", || desktop.clipboard() == "3o!");
}
