//! Draws: their distributions, and what they depend on.

use life_core::Border;
use life_expr::{Site, Term};
use life_lang::{Context, Text, Want};

use crate::world::{CENTRE, World, scope};

/// A formula's values under the first 2000 seeds.
fn draws(text: &str) -> Vec<f64> {
    let mut world = World::new(Border::Loop);
    let draw = |seed| {
        world.universe.set_seed(seed);
        world.value(text, CENTRE).unwrap()
    };
    (0..2000).map(draw).collect()
}

#[test]
fn each_draw_has_its_mean_and_deviation() {
    for (text, mean, deviation) in [
        ("chance(0.2)", 0.2, 0.4),
        ("random(2, 14)", 8.0, 12_f64.sqrt()),
        ("random_int(1, 6)", 3.5, (35.0_f64 / 12.0).sqrt()),
        ("normal(10, 3)", 10.0, 3.0),
        ("pick(sides).x", 0.0, 1.0),
        ("best(n in neighbours by n.y).x", 0.0, (2.0_f64 / 3.0).sqrt()),
        ("count(chance(0.5))", 4.0, 2_f64.sqrt()),
        ("random(0, 1) - random(0, 1)", 0.0, (1.0_f64 / 6.0).sqrt()),
        ("luck - east.luck", 0.0, (1.0_f64 / 6.0).sqrt()),
    ] {
        let values = draws(text);
        let found = values.iter().sum::<f64>() / 2000.0;
        let spread = (values.iter().map(|value| (value - found).powi(2)).sum::<f64>() / 2000.0).sqrt();
        assert!(
            (found - mean).abs() < 0.1 * deviation && (spread / deviation - 1.0).abs() < 0.1,
            "{text}: {found}, {spread}"
        );
    }
}

#[test]
fn what_is_written_once_is_drawn_once() {
    for text in
        ["luck == luck", "luck == east.at(-1, 0).luck", "not 0.5 < random(0, 1) < 0.5", "random(random(0, 9), 9) <= 9"]
    {
        assert!(draws(text).iter().all(|&truth| truth == 1.0), "{text}");
    }
}

#[test]
fn spaces_comments_and_other_terms_do_not_change_a_draw() {
    assert_eq!(draws("random(0,1)"), draws("# a note\n abs(0) * u + ( random( 0 , 1 ) )"));
}

/// Saved runs depend on these numbers.
#[test]
fn a_site_is_the_hash_of_the_path_and_the_ordinal() {
    let expr =
        scope().formula(&Text::alone("fields.u.next", "chance(random_int(0, 1))"), Context::Cell, Want::Truth).unwrap();
    let Term::Chance(outer, odds) = expr.term() else { panic!("{expr:?}") };
    let Term::RandomInt(inner, ..) = odds.term() else { panic!("{odds:?}") };
    assert_eq!([*outer, *inner], [Site(0xc0fc_fc58_82a1_5db8), Site(0x60f7_a860_d8d7_1a49)]);
}
