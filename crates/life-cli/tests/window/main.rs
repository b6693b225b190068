//! The window, driven as a person drives it. Run with `cargo test -p life-cli --test window -- --ignored`.

#![cfg(target_os = "linux")]

mod agents;
mod building;
mod desktop;
mod editor;
mod fields;
mod gallery;
mod layouts;
mod model_page;
mod results;
mod screen;
mod system;

use std::fs;

use desktop::{ALIVE, Cell, DEAD, Desktop, RULE};
use screen::Colour;

/// Colours of the window itself.
const ERROR_RED: Colour = [0xff, 0x7b, 0x72];
const DARK_PANEL: Colour = [0x1a, 0x1d, 0x21];
const LIGHT_PANEL: Colour = [0xf3, 0xf4, 0xf1];

/// Patterns keep clear of the top and the bottom, where notices float.
const GLIDER: [Cell; 5] = [(3, 4), (4, 5), (2, 6), (3, 6), (4, 6)];

fn moved(cells: &[Cell], right: usize, down: usize) -> Vec<Cell> {
    cells.iter().map(|(column, row)| (column + right, row + down)).collect()
}

fn with_glider() -> Desktop {
    let desktop = Desktop::with_board();
    desktop.click(&GLIDER);
    desktop.expect_cells(ALIVE, &GLIDER);
    desktop
}

/// A dialog dims everything behind it.
fn wait_for_dialog(desktop: &Desktop) {
    desktop.wait_until("a dialog", || desktop.pixel((20, 500)) != DARK_PANEL);
}

/// Types without waiting for the dialog: no key may be lost on the way.
fn answer_dialog(desktop: &Desktop, keys: &str, text: &str) {
    desktop.keys(keys);
    desktop.enter(text);
}

#[test]
fn with_no_display_it_points_to_what_works() {
    let home = tempfile::tempdir().unwrap();
    let mut life = std::process::Command::new(option_env!("LIFE_TEST_EMULATED").unwrap_or(env!("CARGO_BIN_EXE_life")));
    let output = life.arg("--home").arg(home.path()).env_remove("DISPLAY").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("life run") && message.contains("life term") && !message.contains("panicked"),
        "{message}"
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn clicks_and_fast_strokes_all_count_and_undo_one_by_one() {
    let desktop = with_glider();
    desktop.click(&[(3, 4), (3, 4), (3, 4)]);
    desktop.expect_cells(ALIVE, &GLIDER[1..]);

    let row: Vec<_> = (0..12).map(|column| (column, 8)).collect();
    desktop.drag(1, (0, 8), (11, 8));
    desktop.expect_cells(ALIVE, &[&GLIDER[1..], &row].concat());
    desktop.drag(3, (1, 8), (10, 8));
    desktop.expect_cells(ALIVE, &[&GLIDER[1..], &[(0, 8), (11, 8)]].concat());

    desktop.keys("ctrl+z ctrl+z ctrl+z");
    desktop.expect_cells(ALIVE, &GLIDER);
    desktop.keys("ctrl+shift+z ctrl+shift+z");
    assert_eq!(desktop.summary()["population"], 16);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn agents_are_placed_shown_and_removed() {
    let desktop = Desktop::with_board();
    desktop.keys("2");
    desktop.click(&[(2, 5), (4, 5)]);
    desktop.keys("3");
    desktop.click(&[(8, 5)]);
    let colour_at = |cell| desktop.pixel(desktop.pixel_of(cell));
    desktop
        .wait_until("the agents to show", || [(2, 5), (4, 5), (8, 5)].into_iter().all(|cell| colour_at(cell) != DEAD));
    assert_ne!(colour_at((2, 5)), colour_at((8, 5)));

    desktop.keys("2");
    desktop.click(&[(4, 5)]);
    let summary = desktop.summary();
    assert_eq!([&summary["agents"]["sheep"], &summary["agents"]["wolf"], &summary["population"]], [1, 1, 0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_world_follows_its_rule_file_and_outlives_a_broken_one() {
    const PINK: Colour = [0xf0, 0x10, 0xa0];
    let desktop = with_glider();
    let immortal = RULE.replace("#f0e010", "#f010a0").replace("is: 3", "is: 8").replace("2-3", "0-8");
    desktop.write("rules/test.tmp", &immortal);
    fs::rename(desktop.path("rules/test.tmp"), desktop.path("rules/test.ron")).unwrap();
    desktop.expect_cells(PINK, &GLIDER);

    desktop.write("rules/test.ron", &RULE.replace(r#"to: "dead""#, r#"to: "daed""#));
    desktop.wait_until("the error to show", || desktop.screen().count(ERROR_RED) > 100);
    desktop.keys("n n n n");
    assert_eq!(desktop.summary()["generation"], 4);
    desktop.expect_cells(PINK, &GLIDER);

    desktop.write("rules/test.ron", RULE);
    desktop.wait_until("the error to go", || desktop.screen().count(ERROR_RED) == 0);
    desktop.keys("n n n n");
    desktop.expect_cells(ALIVE, &moved(&GLIDER, 1, 1));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn saves_load_exactly_and_replacing_one_asks() {
    let desktop = with_glider();
    let saved = desktop.quicksave();
    desktop.keys("n n n n");
    desktop.expect_cells(ALIVE, &moved(&GLIDER, 1, 1));
    answer_dialog(&desktop, "ctrl+s", "later");
    let later = desktop.wait_for_file("saves/later.ron");
    desktop.keys("F9");
    desktop.expect_cells(ALIVE, &GLIDER);
    assert_eq!(desktop.quicksave(), saved);

    answer_dialog(&desktop, "ctrl+shift+s", "later");
    desktop.keys("Escape");
    answer_dialog(&desktop, "ctrl+o", "later.ron");
    desktop.expect_cells(ALIVE, &moved(&GLIDER, 1, 1));
    assert_eq!(desktop.quicksave(), later);

    desktop.keys("ctrl+n");
    answer_dialog(&desktop, "ctrl+shift+s", "later");
    desktop.keys("y");
    desktop.wait_until("the file to be replaced", || desktop.summary_of("saves/later.ron")["population"] == 0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_clipboard_carries_rle_both_ways() {
    let desktop = with_glider();
    desktop.keys("ctrl+a ctrl+x");
    desktop.wait_until("the glider to be copied", || desktop.clipboard().contains("bo$2bo$3o!"));
    desktop.keys("Escape");
    desktop.expect_cells(ALIVE, &[]);

    let paste_at = |cell, keys| {
        desktop.xdotool(&desktop.move_to(cell));
        desktop.keys("ctrl+v");
        let (column, row) = cell;
        desktop.wait_until("the preview", || desktop.pixel(desktop.pixel_of((column - 1, row))) != DEAD);
        desktop.keys(keys);
        desktop.click(&[cell]);
    };
    paste_at((8, 5), "x x");
    desktop.expect_cells(ALIVE, &moved(&GLIDER, 5, 0));

    desktop.set_clipboard("#N Blinker\r\nx = 3, y = 1, rule = B3/S23\r\n3o!");
    paste_at((2, 5), "period");
    desktop.expect_cells(ALIVE, &[moved(&GLIDER, 5, 0), vec![(2, 4), (2, 5), (2, 6)]].concat());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_run_rewinds_and_comes_forward_to_the_same_world() {
    let desktop = with_glider();
    desktop.keys("2");
    desktop.click(&[(9, 8)]);
    let start = desktop.quicksave();
    desktop.keys("n n n n n n");
    let sixth = desktop.quicksave();
    desktop.keys("space");
    desktop.wait_until("the world to run", || desktop.summary()["generation"].as_u64() > Some(20));
    desktop.keys("space");

    answer_dialog(&desktop, "ctrl+g", "7");
    desktop.wait_until("generation 7", || desktop.summary()["generation"] == 7);
    desktop.keys("b");
    desktop.wait_until("generation 6", || desktop.quicksave() == sixth);
    // From the middle of the timeline to past its left end.
    desktop.xdotool("mousemove 300 553 mousedown 1 mousemove 250 553 mousemove 60 553 mouseup 1");
    desktop.wait_until("generation 0", || desktop.quicksave() == start);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn work_is_offered_again_after_a_crash() {
    let mut desktop = with_glider();
    let holds_glider =
        |path: std::path::PathBuf| fs::read_to_string(path).is_ok_and(|text| text.contains("bo$2bo$3o!"));
    desktop.wait_until("an autosave", || {
        let files = fs::read_dir(desktop.path("saves/.autosave")).into_iter().flatten().flatten();
        files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "ron")).any(holds_glider)
    });
    desktop.kill_window();
    desktop.wait_until("the window to go", || desktop.screen().count(DEAD) == 0);
    desktop.open_board();
    desktop.expect_cells(ALIVE, &[]);
    desktop.keys("F8");
    desktop.expect_cells(ALIVE, &GLIDER);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn quitting_with_unsaved_work_asks_and_keeps_it() {
    let mut desktop = with_glider();
    desktop.keys("ctrl+q");
    wait_for_dialog(&desktop);
    assert_eq!(desktop.exit_status(), None);
    desktop.keys("Return");
    assert!(desktop.wait_for_exit().success());

    desktop.wait_until("the window to go", || desktop.screen().count(DEAD) == 0);
    desktop.open_board();
    desktop.keys("F8");
    desktop.expect_cells(ALIVE, &GLIDER);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn pictures_are_exported_and_settings_reload() {
    let desktop = with_glider();
    answer_dialog(&desktop, "ctrl+e", "view");
    assert!(desktop.wait_for_file("saves/view.png").contains("PNG"));
    answer_dialog(&desktop, "ctrl+shift+e Return", "run");
    assert!(desktop.wait_for_file("saves/run.gif").starts_with("GIF89a"));
    assert_eq!(desktop.summary()["generation"], 0);
    desktop.write("config/settings.ron", "(theme: Light)");
    desktop.wait_until("the light theme", || desktop.pixel((20, 500)) == LIGHT_PANEL);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_wheel_zooms_at_the_pointer_and_a_middle_drag_pans() {
    let desktop = Desktop::with_board();
    desktop.click(&[(3, 6)]);
    desktop.expect_cells(ALIVE, &[(3, 6)]);
    desktop.drag(2, (3, 6), (5, 7));
    desktop.expect_cells(ALIVE, &[(5, 7)]);

    let before = desktop.screen().count(ALIVE);
    desktop.xdotool(&(desktop.move_to((5, 7)) + "click --repeat 2 --delay 1 4 mousemove 20 500"));
    desktop.wait_until("the cell to grow", || desktop.screen().count(ALIVE) > 2 * before);
    desktop.expect_cells(ALIVE, &[(5, 7)]);
}
