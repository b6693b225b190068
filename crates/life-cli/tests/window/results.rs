//! The title bar, the window's size and edge, and a chart that outlives its window.

use std::process::{Child, Stdio};

use crate::desktop::{ALIVE, Desktop};
use crate::screen::Colour;
use crate::system::System;
use crate::{DARK_PANEL, GLIDER, answer_dialog, with_glider};

fn xdotool_says(desktop: &Desktop, words: &[&str]) -> String {
    String::from_utf8(desktop.program("xdotool").args(words).output().unwrap().stdout).unwrap()
}

#[track_caller]
fn expect(desktop: &Desktop, question: &str, answer: &str) {
    desktop.wait_until(answer, || {
        xdotool_says(desktop, &["search", "--onlyvisible", "--class", "^life", question])
            .ends_with(&format!("{answer}\n"))
    });
}

struct WindowManager(Child);

impl Drop for WindowManager {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_saved_world_names_the_window_and_opens_with_its_chart() {
    let mut desktop = with_glider();
    expect(&desktop, "getwindowname", "test (unsaved) - life");
    desktop.keys("n n n n");
    desktop.expect_cells(ALIVE, &crate::moved(&GLIDER, 1, 1));
    answer_dialog(&desktop, "ctrl+s", "flight");
    expect(&desktop, "getwindowname", "flight.ron - life");
    desktop.kill_window();

    std::fs::rename(desktop.path("saves/flight.ron"), desktop.path("vol-été.ron")).unwrap();
    desktop.open(&["vol-été.ron", "--paused"]);
    expect(&desktop, "getwindowname", "vol-été.ron - life");
    desktop.xdotool("mousemove 20 500");
    desktop.keys("c");
    // This column is between generations 0 and 4, which the window has not run.
    desktop.wait_until("the yellow line of the chart", || {
        let is_yellow = |[red, green, blue]: Colour| red.min(green) > 150 && blue < 60;
        desktop.pixel((150, 526)) == DARK_PANEL && (368..500).any(|y| is_yellow(desktop.pixel((150, y))))
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn f11_fills_the_screen_and_leaves_it_and_the_size_that_is_remembered_is_the_windows() {
    let mut desktop = Desktop::new(1024, 768);
    desktop.write("config/settings.ron", "(window_size: (800, 600))");
    let mut openbox = desktop.program("openbox");
    openbox.arg("--startup").arg(format!("touch '{}'", desktop.path("managed").display()));
    let _manager = WindowManager(openbox.env("HOME", desktop.path("")).stdout(Stdio::null()).spawn().expect("openbox"));
    // A window that opens before openbox is ready does not get the keyboard.
    desktop.wait_for_file("managed");
    desktop.open(&["glider", "--paused"]);
    expect(&desktop, "getwindowname", "glider.rle - life");
    desktop.wait_until("the keyboard", || {
        // A window that comes while openbox is starting may wait until some other event wakes it.
        desktop.xdotool("set_desktop 0");
        xdotool_says(&desktop, &["getactivewindow", "getwindowname"]).starts_with("glider")
    });
    for size in ["1024x768", "800x600", "1024x768"] {
        desktop.keys("F11");
        expect(&desktop, "getwindowgeometry", size);
    }
    desktop.keys("ctrl+q");
    desktop.wait_for_exit();
    desktop.open(&["glider", "--paused"]);
    expect(&desktop, "getwindowname", "glider.rle - life");
    expect(&desktop, "getwindowgeometry", "800x600");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_scaled_window_opens_at_the_same_size_every_time() {
    let mut desktop = Desktop::new(1280, 960);
    desktop.write("config/settings.ron", "(window_size: (803, 603))");
    desktop.set_density(120);
    // 1003.75 by 753.75, as each system rounds it.
    let size = if matches!(desktop.system, System::Wine(_)) { "1004x754" } else { "1003x753" };
    for _ in 0..3 {
        desktop.open(&["glider", "--paused"]);
        expect(&desktop, "getwindowname", "glider.rle - life");
        expect(&desktop, "getwindowgeometry", size);
        desktop.xdotool("mousemove 20 500");
        desktop.keys("ctrl+q");
        desktop.wait_for_exit();
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_stroke_that_is_released_outside_the_window_has_ended_when_the_pointer_returns() {
    let mut desktop = Desktop::new(1024, 768);
    desktop.write("config/settings.ron", "(window_size: (800, 600), grid: false)");
    desktop.open_board();
    desktop.xdotool(&(desktop.move_to((9, 5)) + "mousedown 1 " + &desktop.move_to((11, 5))));
    let stroke = [(9, 5), (10, 5), (11, 5)];
    // The brush tints the last cell.
    desktop.wait_until("the stroke", || desktop.cells_in(ALIVE).starts_with(&stroke[..2]));
    let (_, row) = desktop.pixel_of((11, 5));
    desktop.xdotool(&format!("mousemove 1000 {row} mouseup 1 sleep 0.2"));
    desktop.xdotool(&(desktop.move_to((6, 8)) + "sleep 0.2 " + &desktop.move_to((2, 8))));
    // Once this shows, so would whatever the return had drawn.
    desktop.click(&[(1, 4)]);
    desktop.expect_cells(ALIVE, &[&stroke[..], &[(1, 4)]].concat());
}
