//! Work is counted, not timed, so every run makes the same moves.

use super::*;
use crate::hashlife::tests::{GLIDER, R_PENTOMINO, drawn, options, soup, step, universe};
use crate::{Border, Cells, Point, Rect, Universe};

#[test]
fn cells_move_to_whichever_engine_suits_them() {
    let rule = Rule::conway();
    let mut auto = universe(&rule, options(EngineChoice::Auto), &drawn(R_PENTOMINO));
    step(&mut auto, 100);
    assert_eq!(auto.engine(), EngineChoice::Tiles);
    step(&mut auto, 1 << 40);
    assert_eq!((auto.engine(), auto.population()), (EngineChoice::HashLife, 116));

    let cells = soup(&rule, Rect::centred(600, 600), 1);
    auto.clear(Rect::EVERYWHERE);
    auto.paste(&cells).unwrap();
    let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
    let mut on_tiles = 0;
    for _ in 0..300 {
        step(&mut auto, 7);
        on_tiles += u32::from(auto.engine() == EngineChoice::Tiles);
    }
    step(&mut tiles, 2100);
    assert_eq!(auto.pattern(), tiles.pattern());
    assert!(on_tiles > 200, "only {on_tiles} of 300 steps ended on tiles");
}

/// Gliders in formation, one in each of 2500 tiles.
fn fleet() -> Cells {
    let glider = drawn(GLIDER);
    let place = |tile: Point| glider.iter().map(move |(at, state)| (at + Point::new(64 * tile.x, 64 * tile.y), state));
    Rect::centred(50, 50).points().flat_map(place).collect()
}

#[test]
fn short_steps_also_lead_to_hashlife() {
    let mut auto = universe(&Rule::conway(), options(EngineChoice::Auto), &fleet());
    (0..1200).for_each(|_| step(&mut auto, 1));
    let mut moved = fleet();
    moved.translate(Point::new(300, 300));
    assert_eq!((auto.engine(), auto.pattern()), (EngineChoice::HashLife, moved.into()));
}

#[test]
fn cells_too_many_for_tiles_go_to_hashlife() {
    let little =
        |engine| universe(&Rule::conway(), EngineOptions { memory: 1 << 20, ..options(engine) }, &Cells::new());
    assert_eq!(little(EngineChoice::Tiles).load(&fleet().into()), Err(WorldError::Memory { budget: 1 << 20 }));
    let mut auto = little(EngineChoice::Auto);
    assert_eq!(auto.load(&fleet().into()), Ok(0));
    step(&mut auto, 1001);
    assert_eq!(auto.population(), 5 * 2500);
}

#[test]
fn a_bounded_world_skips_whole_periods() {
    let on_torus = |engine| {
        let torus = Topology::bounded(70, 33, Border::Loop).unwrap();
        let mut universe = Universe::new(Arc::new(Rule::conway()), torus, options(engine)).unwrap();
        universe.paste(&drawn(GLIDER)).unwrap();
        universe
    };
    let far = 1_000_000_000_000_000_007;
    let mut tiles = on_torus(EngineChoice::Tiles);
    step(&mut tiles, far % (4 * 70 * 33));
    for mut universe in [EngineChoice::Auto, EngineChoice::HashLife].map(on_torus) {
        step(&mut universe, far);
        assert_eq!((universe.generation(), universe.pattern()), (far, tiles.pattern()));
    }
}
