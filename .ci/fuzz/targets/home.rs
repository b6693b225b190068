//! A home folder, for the parsers that are reached only through files.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use life_sim::{Diagnostic, Simulation, WorldOptions};

/// This process's own folder, under the fuzzer's `target`.
pub struct Home(PathBuf);

impl Home {
    /// The folder. Its settings allow little memory.
    pub fn get() -> &'static Self {
        static HOME: LazyLock<Home> = LazyLock::new(|| {
            let home = Home(format!("{}/target/homes/{}", env!("CARGO_MANIFEST_DIR"), std::process::id()).into());
            fs::create_dir_all(home.0.join("config")).unwrap();
            home.set_settings(b"(memory_mb: 16)");
            home
        });
        &HOME
    }

    /// Replaces the settings file, and gives its path.
    pub fn set_settings(&self, bytes: &[u8]) -> PathBuf {
        let path = self.0.join("config/settings.ron");
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Opens a file that holds these bytes.
    pub fn open(&self, bytes: &[u8]) -> Result<Simulation, Diagnostic> {
        self.open_at_size(bytes, None)
    }

    /// The same, at this size if there is one.
    pub fn open_at_size(&self, bytes: &[u8], size: Option<(u32, u32)>) -> Result<Simulation, Diagnostic> {
        let path = self.0.join("world.ron");
        fs::write(&path, bytes).unwrap();
        let mut options = WorldOptions::default();
        (options.file, options.home, options.threads) = (Some(path), Some(self.0.clone()), Some(1));
        options.size = size;
        Simulation::open(&options)
    }
}
