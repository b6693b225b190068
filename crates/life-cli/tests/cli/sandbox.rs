use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// The program, or a script that runs it in an emulator.
pub(crate) const LIFE: &str = match option_env!("LIFE_TEST_EMULATED") {
    Some(script) => script,
    None => env!("CARGO_BIN_EXE_life"),
};
pub(crate) const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// A run that goes on for years, and never settles.
pub(crate) const ENDLESS: &str = "run --rule B2/S --size 64x64 --random 0.3 --seed 1 --engine tiles";

/// An empty folder, which is also the user's home, holding `glider.rle`.
pub(crate) struct Sandbox(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

/// A process that does not outlive a failed test.
pub(crate) struct Running(pub(crate) Child);

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("glider.rle", GLIDER);
        sandbox
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Files of a save that was not finished.
    pub(crate) fn leftovers(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.root()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "tmp")).collect()
    }

    pub(crate) fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.root()).env("HOME", self.root()).env("XDG_DATA_HOME", self.path("data"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR", "COLORTERM", "TMUX"] {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts `life` with the words of `line`.
    pub(crate) fn start(&self, line: &str) -> Running {
        Running(self.program(LIFE).args(line.split_whitespace()).spawn().unwrap())
    }

    pub(crate) fn life(&self, line: &str) -> Outcome {
        self.feed(line, "")
    }

    pub(crate) fn feed(&self, line: &str, input: &str) -> Outcome {
        let mut running = self.start(line);
        running.0.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        running.finish()
    }

    /// Runs a shell script in which `$0` is `life`.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Outcome {
        Running(self.program("sh").args(["-c", script, LIFE]).spawn().unwrap()).finish()
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.life(&format!("{line} --json")).succeeds()).unwrap()
    }
}

impl Outcome {
    /// Gives standard output.
    #[track_caller]
    pub(crate) fn succeeds(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.out
    }

    #[track_caller]
    pub(crate) fn fails(self, code: i32, cause: &str) -> Self {
        assert!(self.code == Some(code) && self.err.contains(cause), "expected {code} and `{cause}`: {self:#?}");
        self
    }
}

impl Running {
    pub(crate) fn finish(mut self) -> Outcome {
        fn drain(pipe: Option<impl Read + Send + 'static>) -> std::thread::JoinHandle<String> {
            std::thread::spawn(|| pipe.map(|pipe| std::io::read_to_string(pipe).unwrap()).unwrap_or_default())
        }
        drop(self.0.stdin.take());
        let (out, err) = (drain(self.0.stdout.take()), drain(self.0.stderr.take()));
        assert!(eventually(|| self.0.try_wait().unwrap().is_some()), "the process did not end");
        Outcome { code: self.0.wait().unwrap().code(), out: out.join().unwrap(), err: err.join().unwrap() }
    }

    /// Reads the start of standard output and closes it, as `head` does.
    pub(crate) fn head(mut self) -> Outcome {
        self.0.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        self.finish()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Whether `condition` comes to hold, with time to spare for a loaded machine.
pub(crate) fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > Duration::from_secs(60) {
            return false;
        }
        std::thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(50)));
    }
    true
}

/// The fields under one name in a table that quotes none before it.
pub(crate) fn column(table: &str, name: &str) -> Vec<String> {
    let index = table.lines().next().unwrap().split(',').position(|column| column == name).expect(name);
    table.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().to_owned()).collect()
}
