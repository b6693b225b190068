use life_core::{Border, Interrupt, Point, Topology};
use life_lab::{Doubt, Identity, Kind, Limits, identify};
use life_sim::Compiled;

const GLIDER: &str = "bo$2bo$3o!";
const PULSAR: &str =
    "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
const R_PENTOMINO: &str = "b2o$2o$bo!";
const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn within(generations: u64) -> Limits {
    let mut limits = Limits::default();
    (limits.generations, limits.period, limits.growth) = (generations, generations, 5000);
    limits
}

fn under(rule: &str, topology: Topology, rle: &str, limits: Limits) -> Identity {
    let pattern = life_formats::read("test", rle.as_bytes()).unwrap().into_pattern(&topology);
    identify(Compiled::from_rulestring(rule).unwrap().rule(), topology, &pattern, limits, &Interrupt::new()).unwrap()
}

fn in_life(rle: &str) -> Identity {
    under("B3/S23", Topology::UNBOUNDED, rle, within(2000))
}

#[test]
fn known_objects() {
    for (rle, description) in [
        ("2o$2o!", "block: still life\npopulation 4\napgcode xs4_33"),
        ("2o$o!", "from generation 1, block: still life\npopulation 4\napgcode xs4_33"),
        (
            PULSAR,
            "pulsar: oscillator, period 3\npopulation 48 to 72\napgcode xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
        ),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "pentadecathlon: oscillator, period 15\npopulation 12 to 40\napgcode xp15_4r4z4r4"),
        (GLIDER, "glider: spaceship, period 4, moves (1, 1), c/4 diagonal\npopulation 5\napgcode xq4_153"),
        (
            "o2bo$4bo$o3bo$b4o!",
            "lightweight spaceship: spaceship, period 4, moves (2, 0), c/2 orthogonal\npopulation 9 to 12\napgcode xq4_6frc",
        ),
        ("6bo$2o$bo3b3o!", "dies at generation 130\npopulation 0 to 40"),
        ("x = 1, y = 1\nb!", "dies at generation 0: there are no live cells"),
    ] {
        assert_eq!(in_life(rle).to_string(), description);
    }
}

#[test]
fn the_r_pentomino_disperses_at_1103_into_its_known_objects() {
    let identity = in_life(R_PENTOMINO);
    let Kind::Disperses(objects) = &identity.kind else { panic!("{identity}") };
    let objects: Vec<_> = objects.iter().map(|(object, count)| (object.name.unwrap(), *count)).collect();
    assert_eq!(
        objects,
        [("block", 8), ("glider", 6), ("blinker", 4), ("beehive", 4), ("boat", 1), ("ship", 1), ("loaf", 1)]
    );
    assert_eq!(identity.generation, 1103);
}

#[test]
fn objects_on_a_collision_course_have_not_dispersed() {
    let far_block = "bo$2bo$3o300$302b2o$302b2o!";
    assert_eq!(under("B3/S23", Topology::UNBOUNDED, far_block, within(64)).kind.label(), "unknown");
    assert!(under("B3/S23", Topology::UNBOUNDED, far_block, within(4000)).generation > 1100);
    let missed = under("B3/S23", Topology::UNBOUNDED, "bo$2bo$3o300$340b2o$340b2o!", within(64));
    assert_eq!((missed.kind.label(), missed.generation), ("disperses", 0));
}

#[test]
fn separate_oscillators_have_the_period_of_them_all() {
    let identity = under("B3/S23", Topology::UNBOUNDED, "3o20$2bo4bo$2ob4ob2o$2bo4bo!", within(20));
    assert_eq!((identity.kind.motion().map(|motion| motion.period), identity.generation), (Some(30), 0));
}

#[test]
fn close_objects_are_split_only_if_each_stands_alone() {
    let beside_a_glider = |rle: &str| {
        let identity = in_life(&format!("{rle}40$bo$2bo$3o!"));
        let Kind::Disperses(objects) = identity.kind else { panic!("{identity}") };
        let others = objects.into_iter().filter(|(object, _)| object.name != Some("glider"));
        others.map(|(object, count)| format!("{count} {}", object.code)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(beside_a_glider("2ob2o$2ob2o"), "2 xs4_33");
    assert_eq!(beside_a_glider("2b3o2$o5bo$o5bo$o5bo2$2b3o"), "4 xp2_7");
    assert_eq!(beside_a_glider("o2bo$4o2$4o$o2bo"), "1 xs12_raar");
    assert_eq!(beside_a_glider("2o$o2bo$2b2o"), "1 xs6_39c");
    assert_eq!(beside_a_glider("2o$o$3bo$2b2o"), "1 xp2_318c");
    assert!(beside_a_glider(&PULSAR.replace('!', "")).starts_with("1 xp3_co9"));
}

#[test]
fn what_passes_a_limit_is_unknown_and_says_which() {
    let gun = under("B3/S23", Topology::UNBOUNDED, GUN, within(300)).to_string();
    assert!(
        gun.starts_with("unknown: no period of up to 300 by generation 300; it has been gaining 5 cells every 30"),
        "{gun}"
    );
    assert_eq!(
        under("B3/S23", Topology::UNBOUNDED, R_PENTOMINO, within(300)).kind,
        Kind::Unknown(Doubt::NoRepeat(within(300), None))
    );
    assert_eq!(under("B1/S1", Topology::UNBOUNDED, "o!", within(1000)).kind, Kind::Unknown(Doubt::Overgrown(5000)));
}

#[test]
fn a_vast_pattern_is_unknown_and_gets_no_wrong_population() {
    let levels: String = (4..50).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let identity = in_life(&format!("[M2]\n**$**$\n{levels}"));
    assert_eq!(identity.to_string(), "unknown: it has more than the limit of 20000000 cells");
}

#[test]
fn a_glider_is_a_spaceship_on_a_torus_but_not_in_a_box() {
    let in_world = |border| under("B3/S23", Topology::bounded(20, 20, border).unwrap(), GLIDER, within(500));
    assert_eq!(
        in_world(Border::Loop).kind.motion().map(|motion| (motion.period, motion.shift)),
        Some((4, Point::new(1, 1)))
    );
    let boxed = in_world(Border::Closed);
    assert!(boxed.kind.label() == "still life" && boxed.generation > 20, "{boxed}");
}

#[test]
fn other_rules() {
    let brain = under("B2/S/C3", Topology::UNBOUNDED, "x = 2, y = 2\n2A$2B!", within(100));
    assert_eq!(brain.to_string(), "spaceship, period 1, moves (0, -1), c orthogonal\npopulation 4");
    assert_eq!(under("B36/S23", Topology::UNBOUNDED, GLIDER, within(100)).name, Some("glider"));
    let flashing = under("B0/S", Topology::bounded(4, 4, Border::Loop).unwrap(), "x = 1, y = 1\nb!", within(100));
    assert_eq!(flashing.to_string(), "oscillator, period 2\npopulation 0 to 16");
}

#[test]
fn an_object_with_more_states_has_one_code_in_every_orientation() {
    let ships = under("B2/S/C3", Topology::UNBOUNDED, "x = 12, y = 12\n2A$2B9$10.BA$10.BA!", within(100));
    let Kind::Disperses(objects) = &ships.kind else { panic!("{ships}") };
    assert!(matches!(&objects[..], [(ship, 2)] if ship.code.starts_with("xq1-h")), "{ships}");
}

#[test]
fn an_interrupt_ends_the_search() {
    let (pattern, interrupt) = (life_formats::read("gun", GUN.as_bytes()).unwrap().pattern, Interrupt::new());
    interrupt.raise();
    let identity = identify(Compiled::conway().rule(), Topology::UNBOUNDED, &pattern, Limits::default(), &interrupt);
    assert_eq!(identity.unwrap().kind, Kind::Unknown(Doubt::Interrupted));
}

#[test]
fn every_named_code_is_that_object_in_life() {
    for (code, name) in include_str!("../../src/names.txt").lines().map(|line| line.split_once(' ').unwrap()) {
        let identity = in_life(code);
        assert_eq!((identity.generation, identity.apgcode.as_deref(), identity.name), (0, Some(code), Some(name)));
    }
}
