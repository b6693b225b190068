//! Keyboards other than the US one. Keys are pressed by their numbers, as a hand presses them by their places.

use crate::desktop::{ALIVE, DEAD, Desktop};
use crate::{GLIDER, moved};

/// X's numbers for keys, named by what a US keyboard has there.
mod place {
    pub(super) const TWO: u8 = 11;
    pub(super) const THREE: u8 = 12;
    pub(super) const FOUR: u8 = 13;
    pub(super) const NINE: u8 = 18;
    pub(super) const ZERO: u8 = 19;
    pub(super) const Q: u8 = 24;
    pub(super) const W: u8 = 25;
    pub(super) const E: u8 = 26;
    pub(super) const Y: u8 = 29;
    pub(super) const S: u8 = 39;
    pub(super) const G: u8 = 42;
    pub(super) const BACKTICK: u8 = 49;
    pub(super) const Z: u8 = 52;
    pub(super) const C: u8 = 54;
    pub(super) const N: u8 = 57;
    pub(super) const COMMA: u8 = 59;
    pub(super) const ENTER: u8 = 36;
    pub(super) const CTRL: u8 = 37;
    pub(super) const SHIFT: u8 = 50;
    pub(super) const ALT: u8 = 64;
    pub(super) const ALT_GR: u8 = 108;
}
use place::*;

fn switch_to(desktop: &Desktop, layout: &str) {
    // The server gives xdotool's keyboard a layout of its own at its first key.
    press(desktop, &[&[SHIFT]]);
    assert!(desktop.program("setxkbmap").arg(layout).status().expect("setxkbmap").success());
}

fn glider_under(layout: &str) -> Desktop {
    let mut desktop = Desktop::new(800, 600);
    switch_to(&desktop, layout);
    desktop.open_board();
    desktop.click(&GLIDER);
    desktop.expect_cells(ALIVE, &GLIDER);
    desktop
}

/// Presses the keys of each chord together.
fn press(desktop: &Desktop, chords: &[&[u8]]) {
    let chord = |keys: &&[u8]| keys.iter().map(u8::to_string).collect::<Vec<_>>().join("+");
    desktop.keys(&chords.iter().map(chord).collect::<Vec<_>>().join(" "));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn on_azerty_ctrl_a_selects_and_the_top_row_is_digits() {
    let desktop = glider_under("fr");
    press(&desktop, &[&[CTRL, W]]);
    desktop.expect_cells(ALIVE, &GLIDER[..4]);
    press(&desktop, &[&[CTRL, SHIFT, W], &[CTRL, Q]]);
    // Shift and the semicolon make a full stop, which turns the selection.
    press(&desktop, &[&[SHIFT, COMMA]]);
    desktop.keys("Escape");
    desktop.expect_cells(ALIVE, &[(2, 4), (2, 5), (4, 5), (2, 6), (3, 6)]);

    press(&desktop, &[&[TWO]]);
    desktop.click(&[(8, 5)]);
    press(&desktop, &[&[SHIFT, THREE]]);
    desktop.click(&[(8, 7)]);
    let summary = desktop.summary();
    assert_eq!([&summary["agents"]["sheep"], &summary["agents"]["wolf"]], [1, 1]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn on_qwertz_ctrl_z_undoes_and_ctrl_with_alt_is_not_ctrl() {
    let desktop = glider_under("de");
    // Windows reports AltGr so.
    press(&desktop, &[&[CTRL, ALT, N], &[CTRL, ALT, Y], &[CTRL, Y]]);
    desktop.expect_cells(ALIVE, &GLIDER[..4]);
    press(&desktop, &[&[CTRL, Z]]);
    desktop.expect_cells(ALIVE, &GLIDER);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn dead_keys_type_their_accents() {
    let desktop = glider_under("de");
    press(&desktop, &[&[CTRL, G], &[TWO], &[BACKTICK], &[FOUR], &[ZERO], &[ENTER]]);
    desktop.wait_until("generation 2^40", || desktop.summary()["generation"] == 1_u64 << 40);
    press(&desktop, &[&[CTRL, S], &[BACKTICK], &[E], &[ALT_GR, Q], &[Y], &[ENTER]]);
    desktop.wait_for_file("saves/ê@z.ron");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn alt_gr_reaches_a_bracket_and_makes_no_other_shortcut() {
    let mut desktop = glider_under("de");
    // As Ctrl it would quit and clear the world, and as nothing it would step and open the editor.
    press(&desktop, &[&[ALT_GR, Q], &[ALT_GR, N], &[ALT_GR, E], &[ALT_GR, NINE]]);
    desktop.click(&[(9, 6)]);
    let summary = desktop.summary();
    assert_eq!((&summary["generation"], desktop.exit_status()), (&0.into(), None));
    assert!(summary["population"].as_u64() > Some(6), "the brush should be wider: {summary}");
    assert_eq!(desktop.pixel(desktop.pixel_of((11, 10))), DEAD);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn on_a_russian_keyboard_shortcuts_go_by_place_and_text_is_cyrillic() {
    let desktop = glider_under("ru");
    press(&desktop, &[&[N], &[N], &[N], &[N]]);
    desktop.expect_cells(ALIVE, &moved(&GLIDER, 1, 1));
    press(&desktop, &[&[CTRL, C]]);
    desktop.wait_until("the glider to be copied", || desktop.clipboard().contains("3o!"));
    press(&desktop, &[&[CTRL, S], &[N], &[SHIFT, C], &[ENTER]]);
    desktop.wait_for_file("saves/тС.ron");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_change_of_layout_counts_at_once() {
    let desktop = glider_under("us");
    press(&desktop, &[&[CTRL, Z]]);
    desktop.expect_cells(ALIVE, &GLIDER[..4]);
    switch_to(&desktop, "fr");
    press(&desktop, &[&[CTRL, W]]);
    desktop.expect_cells(ALIVE, &GLIDER[..3]);
}
