//! A private X server and home folder, the window on it, and a hand on the mouse and keyboard.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt;

use crate::screen::{Colour, Screen};
use crate::system::System;

/// Long enough for a machine that is busy with other things.
const PATIENCE: Duration = Duration::from_secs(90);

/// The first row of pixels below the legend, whose bar has the colours of the world.
const LEGEND_BOTTOM: usize = 130;

/// Cells along each side of the world that [`Desktop::with_board`] opens.
pub(crate) const SIDE: usize = 12;

pub(crate) const DEAD: Colour = [0x10, 0x20, 0x60];
pub(crate) const ALIVE: Colour = [0xf0, 0xe0, 0x10];

/// Conway's rule in colours that nothing else in the window has.
pub(crate) const RULE: &str = r##"(states: [
  (name: "dead", color: "#102060", next: [(when: Count(of: "alive", is: 3), to: "alive")]),
  (name: "alive", color: "#f0e010", next: [(when: Count(of: "alive", is: "2-3"), to: "alive"), (to: "dead")]),
])"##;

/// A column and a row, counted from the world's top-left cell.
pub(crate) type Cell = (usize, usize);

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) struct Desktop {
    window: Option<Process>,
    /// Weston, and the display of its Xwayland.
    compositor: Option<(Process, String)>,
    _server: Process,
    pub(crate) system: System,
    display: String,
    home: TempDir,
    /// The world's top-left pixel and the width of a cell.
    board: (usize, usize, usize),
}

impl Desktop {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nocursor",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{width}x{height}x24"),
            "-fbdir",
        ]);
        let mut server =
            Process(server.arg(home.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        let (display, system) = (format!(":{}", number.trim()), System::chosen());
        let mut desktop =
            Self { window: None, compositor: None, _server: server, system, display, home, board: (0, 0, 0) };
        if matches!(desktop.system, System::Xwayland) {
            desktop.start_weston(width, height);
        }
        // A window that did not fit with its frame would shrink after its first picture, which may have been measured.
        let (width, height) =
            if matches!(desktop.system, System::Wine(_)) { (width - 8, height - 27) } else { (width, height) };
        desktop.write("rules/test.ron", RULE);
        desktop.write(
            "config/settings.ron",
            &format!("(window_size: ({width}, {height}), grid: false, autosave_seconds: 1)"),
        );
        desktop
    }

    fn start_weston(&mut self, width: u32, height: u32) {
        let mut weston = self.program("weston");
        weston.args([
            "--backend=x11-backend.so",
            "--shell=kiosk-shell.so",
            "--use-pixman",
            "--xwayland",
            "--no-config",
        ]);
        weston.args(["--log=weston.log", &format!("--width={width}"), &format!("--height={height}")]);
        let weston =
            Process(weston.env("XDG_RUNTIME_DIR", self.home.path()).stderr(Stdio::null()).spawn().expect("weston"));
        let display = self.wait_for("Xwayland", || {
            let log = fs::read_to_string(self.path("weston.log")).ok()?;
            Some(log.split_once("xserver listening on display ")?.1.split_once('\n')?.0.to_owned())
        });
        self.compositor = Some((weston, display));
    }

    /// A paused window on an empty, looping world.
    pub(crate) fn with_board() -> Self {
        Self::with_rule(RULE, DEAD)
    }

    /// The same under this rule, whose empty world has the colour `ground`.
    pub(crate) fn with_rule(rule: &str, ground: Colour) -> Self {
        let mut desktop = Self::new(800, 600);
        desktop.write("rules/test.ron", rule);
        desktop.open_board_of(&["--rule", "test"], ground);
        desktop
    }

    pub(crate) fn open_board(&mut self) {
        self.open_board_of(&["--rule", "test"], DEAD);
    }

    pub(crate) fn open_board_of(&mut self, world: &[&str], ground: Colour) {
        self.open(&[world, &["--size", &format!("{SIDE}x{SIDE}"), "--seed", "1", "--paused"]].concat());
        // Notices and the legend may cover the top of the world, so it is measured from its bottom.
        let mut earlier = None;
        let (left, right, bottom) = self.wait_for("the world to appear", || {
            let [left, _, right, bottom] = self.screen().below(LEGEND_BOTTOM).bounds_of(ground)?;
            // A frame reaches the screen in strips, so one look may see only its top.
            let is_steady = earlier.replace((left, right, bottom)) == Some((left, right, bottom));
            let width = right - left;
            (is_steady && (10 * SIDE..=bottom).contains(&width) && width.is_multiple_of(SIDE))
                .then_some((left, right, bottom))
        });
        self.board = (left, bottom - (right - left), (right - left) / SIDE);
        self.point_away();
    }

    pub(crate) fn open(&mut self, arguments: &[&str]) {
        // One drawing thread a window, since several tests run at once.
        self.start(self.life().args(arguments).env("LP_NUM_THREADS", "0"));
    }

    /// Gives the id of the window's process.
    pub(crate) fn start(&mut self, life: &mut Command) -> u32 {
        self.window.insert(Process(life.spawn().unwrap())).0.id()
    }

    pub(crate) fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env("DISPLAY", &self.display).current_dir(self.home.path());
        command
    }

    /// A program on the same X server as the window.
    fn neighbour(&self, name: &str) -> Command {
        let mut command = self.program(name);
        command.envs(self.compositor.iter().map(|(_, display)| ("DISPLAY", display)));
        command
    }

    pub(crate) fn life(&self) -> Command {
        let mut command = match &self.system {
            System::Wine(program) => {
                let mut wine = self.program("wine");
                wine.arg(program);
                wine
            }
            _ => self.neighbour(env!("CARGO_BIN_EXE_life")),
        };
        command.env("HOME", self.home.path());
        command
    }

    /// Has the system ask for so many pixels to the inch, of which 96 are a scale of 1.
    pub(crate) fn set_density(&self, dots: u32) {
        if matches!(self.system, System::Wine(_)) {
            let mut wine = self.program("wine");
            wine.args(["reg", "add", r"HKCU\Control Panel\Desktop", "/f", "/t", "REG_DWORD", "/v", "LogPixels", "/d"]);
            return assert!(wine.arg(dots.to_string()).output().expect("wine").status.success());
        }
        let (server, screen) = x11rb::connect(Some(&self.display)).unwrap();
        let (root, text) = (server.setup().roots[screen].root, format!("Xft.dpi: {dots}"));
        let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
        server.change_property8(PropMode::REPLACE, root, name, kind, text.as_bytes()).unwrap().check().unwrap();
    }

    /// As `kill -9` does.
    pub(crate) fn kill_window(&mut self) {
        self.window = None;
    }

    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.window.as_mut().unwrap().0.try_wait().unwrap()
    }

    pub(crate) fn wait_for_exit(&mut self) -> ExitStatus {
        eventually(|| self.exit_status()).expect("the window should close")
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn pixel(&self, at: (usize, usize)) -> Colour {
        Screen::read_pixel(&self.path("Xvfb_screen0"), at)
    }

    pub(crate) fn screen(&self) -> Screen {
        Screen::read(&self.path("Xvfb_screen0"))
    }

    #[track_caller]
    pub(crate) fn wait_for<T>(&self, what: &str, look: impl FnMut() -> Option<T>) -> T {
        eventually(look).unwrap_or_else(|| {
            let kept =
                PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.xwd", what.replace(['/', ' '], "-")));
            fs::copy(self.path("Xvfb_screen0"), &kept).ok();
            panic!("gave up waiting for {what}; the screen is in {}", kept.display())
        })
    }

    #[track_caller]
    pub(crate) fn wait_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        self.wait_for(what, || holds().then_some(()));
    }

    pub(crate) fn xdotool(&self, script: &str) {
        assert!(self.program("xdotool").args(script.split_whitespace()).status().expect("xdotool").success());
    }

    pub(crate) fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    /// Types one word and presses Enter.
    pub(crate) fn enter(&self, word: &str) {
        self.xdotool(&format!("type {word}"));
        self.keys("Return");
    }

    pub(crate) fn pixel_of(&self, (column, row): Cell) -> (usize, usize) {
        let (left, top, size) = self.board;
        (left + column * size + size / 2, top + row * size + size / 2)
    }

    pub(crate) fn move_to(&self, cell: Cell) -> String {
        let (x, y) = self.pixel_of(cell);
        format!("mousemove {x} {y} ")
    }

    /// The brush would tint the cell under the pointer.
    fn point_away(&self) {
        self.xdotool("mousemove 20 500");
    }

    /// Clicks on each cell, with no pause at all.
    pub(crate) fn click(&self, cells: &[Cell]) {
        self.xdotool(&cells.iter().map(|&cell| self.move_to(cell) + "mousedown 1 mouseup 1 ").collect::<String>());
        self.point_away();
    }

    /// Drags in a single jump.
    pub(crate) fn drag(&self, button: u8, from: Cell, to: Cell) {
        self.xdotool(&format!("{} mousedown {button} {} mouseup {button}", self.move_to(from), self.move_to(to)));
        self.point_away();
    }

    /// The cells that the screen shows in this colour, row by row.
    pub(crate) fn cells_in(&self, colour: Colour) -> Vec<Cell> {
        let screen = self.screen();
        let all = (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (column, row)));
        all.filter(|&cell| screen.at(self.pixel_of(cell)) == colour).collect()
    }

    #[track_caller]
    pub(crate) fn expect_cells(&self, colour: Colour, cells: &[Cell]) {
        let mut cells = cells.to_vec();
        cells.sort_by_key(|&(column, row)| (row, column));
        if eventually(|| (self.cells_in(colour) == cells).then_some(())).is_none() {
            assert_eq!(self.cells_in(colour), cells);
        }
    }

    /// Presses F5, and gives what was saved.
    pub(crate) fn quicksave(&self) -> String {
        fs::remove_file(self.path("saves/quicksave.ron")).ok();
        self.keys("F5");
        self.wait_for_file("saves/quicksave.ron")
    }

    #[track_caller]
    pub(crate) fn wait_for_file(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.wait_for(name, || fs::read(self.path(name)).ok())).into_owned()
    }

    /// What `life run` says of a file.
    pub(crate) fn summary_of(&self, name: &str) -> Value {
        serde_json::from_slice(&self.life().args(["run", name, "--gen", "0", "--json"]).output().unwrap().stdout)
            .unwrap()
    }

    /// What `life run` says of the window's world.
    pub(crate) fn summary(&self) -> Value {
        self.quicksave();
        self.summary_of("saves/quicksave.ron")
    }

    pub(crate) fn clipboard(&self) -> String {
        let output = self.neighbour("xclip").args(["-selection", "clipboard", "-out"]).output().expect("xclip");
        String::from_utf8(output.stdout).unwrap()
    }

    /// xclip stays behind to serve the text, until the X server ends.
    pub(crate) fn set_clipboard(&self, text: &str) {
        let mut xclip = self.neighbour("xclip");
        xclip.args(["-selection", "clipboard"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut xclip = xclip.spawn().expect("xclip");
        xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        xclip.wait().unwrap();
        self.wait_until("the clipboard to change", || self.clipboard() == text);
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if matches!(self.system, System::Wine(_)) {
            self.kill_window();
            self.set_density(96);
            // Wine's own processes would outlive the display that they are bound to.
            for step in ["--kill", "--wait"] {
                self.program("wineserver").arg(step).status().ok();
            }
        }
    }
}

fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(found) = look() {
            return Some(found);
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    None
}
