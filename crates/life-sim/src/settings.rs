//! The user's settings.

use std::path::PathBuf;

use life_core::{Backend, EngineOptions};
use life_source::{Diagnostic, Source};
use serde::{Deserialize, Serialize};

use crate::notice::failure;

pub(crate) const VERSION: u32 = 1;
/// The environment variable that overrides [`Settings::backend`].
const BACKEND_VARIABLE: &str = "LIFE_BACKEND";
/// The most that a world and its history may take. A page has 2 GiB in all, for them and the copies that saving makes.
const MOST_MB: (usize, usize) = if life_host::IS_BROWSER { (500, 250) } else { (usize::MAX, usize::MAX) };

/// The window's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    /// Light text on dark panels.
    Dark,
    /// Dark text on light panels.
    Light,
}

/// What a cell's colour shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coloring {
    /// Its state.
    States,
    /// How long it has been alive.
    Age,
    /// Its state, or how recently it died.
    Trails,
}

/// How fast a world runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speed {
    /// This many generations a second, if the machine can.
    PerSecond(f64),
    /// As fast as is possible with a moving picture.
    Fastest,
    /// Twice as fast every half second, in ever longer jumps.
    Accelerating,
}

/// Which vector instructions step the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BackendChoice {
    /// The fastest that the processor has.
    Auto,
    /// 512-bit vectors on x86.
    Avx512,
    /// 256-bit vectors on x86.
    Avx2,
    /// What every processor has.
    Portable,
}

impl BackendChoice {
    const NAMES: [(&str, Self); 4] =
        [("auto", Self::Auto), ("avx512", Self::Avx512), ("avx2", Self::Avx2), ("portable", Self::Portable)];

    fn from_environment() -> Result<Option<Self>, Diagnostic> {
        let Some(value) = std::env::var_os(BACKEND_VARIABLE).filter(|value| !value.is_empty()) else { return Ok(None) };
        let name = value.to_string_lossy().trim().to_lowercase().replace('-', "");
        let found = Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, choice)| Some(choice));
        found.ok_or_else(|| {
            failure(format!("{BACKEND_VARIABLE} names the unknown back end `{name}`"))
                .suggest(&name, Self::NAMES.map(|(known, _)| known))
        })
    }

    const fn backend(self) -> Option<Backend> {
        match self {
            Self::Auto => None,
            Self::Avx512 => Some(Backend::Avx512),
            Self::Avx2 => Some(Backend::Avx2),
            Self::Portable => Some(Backend::Portable),
        }
    }
}

/// Declares each setting once: its field, its default and its part in a merge.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        /// What `config/settings.ron` holds. No setting changes how a world runs.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Settings {
            version: u32,
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { version: VERSION, $($name: $default,)* }
            }
        }

        impl Settings {
            /// Whether the text, even if broken, has a field that settings have.
            pub(crate) fn is_settings_file(source: &Source) -> bool {
                ["chosen", $(stringify!($name),)*].iter().any(|field| source.peek(field).is_some())
            }

            /// Takes over each setting that differs between `old` and `new`.
            pub(crate) fn follow(&mut self, old: &Self, new: &Self) {
                $(if old.$name != new.$name {
                    self.$name.clone_from(&new.$name);
                })*
            }
        }
    };
}

settings! {
    /// The window's colours.
    theme: Theme = Theme::Dark,
    /// The size of text and controls, on top of the display's own scale.
    ui_scale: f32 = 1.0,
    /// The window's width and height when it opens.
    window_size: (u32, u32) = (1280, 800),
    /// Whether to draw grid lines when zoomed in.
    grid: bool = true,
    /// What a cell's colour shows.
    coloring: Coloring = Coloring::States,
    /// Whether to draw hexagonal rules as hexagons.
    hexagons: bool = true,
    /// Whether the view follows a growing pattern.
    auto_fit: bool = false,
    /// How fast a world runs.
    speed: Speed = Speed::PerSecond(30.0),
    /// The share of live cells in a random fill.
    density: f64 = 0.35,
    /// More folders for the pattern library.
    pattern_dirs: Vec<PathBuf> = Vec::new(),
    /// More folders in which to look for named rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rule_dirs: Vec<PathBuf> = Vec::new(),
    /// Whether saving a rule or a species replays the run.
    replay_on_save: bool = false,
    /// The time between autosaves; 0 for none.
    autosave_seconds: u64 = 30,
    /// The memory that a world may take.
    memory_mb: usize = 2000,
    /// The memory that undo and rewinding may take.
    history_mb: usize = 512,
    /// The most threads that step a world; 0 for one a core.
    threads: usize = 0,
    /// Which vector instructions step the cells.
    backend: BackendChoice = BackendChoice::Auto,
}

impl Settings {
    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        source.check_version(VERSION)?;
        let settings: Self = source.parse()?;
        match settings.fault() {
            Some((field, message)) => Err(source.root().field(field).error(message)),
            None => Ok(settings),
        }
    }

    /// The first setting that is out of range, and a message about it.
    pub(crate) fn fault(&self) -> Option<(&'static str, String)> {
        let (width, height) = self.window_size;
        let rate = if let Speed::PerSecond(rate) = self.speed { rate } else { 1.0 };
        let ranges = [
            ("ui_scale", f64::from(self.ui_scale), 0.5, 4.0),
            ("window_size", f64::from(width), 100.0, 16384.0),
            ("window_size", f64::from(height), 100.0, 16384.0),
            ("speed", rate, 0.01, 1e15),
            ("density", self.density, 0.0, 1.0),
            ("autosave_seconds", self.autosave_seconds as f64, 0.0, 86400.0),
            ("memory_mb", self.memory_mb as f64, 1.0, 1e8),
            ("history_mb", self.history_mb as f64, 0.0, 1e8),
            ("threads", self.threads as f64, 0.0, 4096.0),
        ];
        let (field, _, min, max) = ranges.into_iter().find(|&(_, value, min, max)| !(min..=max).contains(&value))?;
        Some((field, format!("`{field}` must be from {min} to {max}")))
    }

    /// How these settings and `LIFE_BACKEND` let a universe use the machine.
    pub(crate) fn engine_options(&self) -> Result<EngineOptions, Diagnostic> {
        let mut options = EngineOptions::default();
        options.memory = self.memory_mb.min(MOST_MB.0).saturating_mul(1 << 20);
        options.threads = self.threads;
        options.backend = BackendChoice::from_environment()?.unwrap_or(self.backend).backend();
        Ok(options)
    }

    pub(crate) fn history_bytes(&self) -> usize {
        self.history_mb.min(MOST_MB.1).saturating_mul(1 << 20)
    }
}
