//! What stands between the window and the tests' X server. `.ci/platforms` sets the variables that choose it.

use std::env;
use std::path::PathBuf;

pub(crate) enum System {
    X11,
    /// `LIFE_TEST_XWAYLAND`: Weston fills the screen, so all input and every pixel go through Wayland.
    Xwayland,
    /// `LIFE_TEST_WINE` is the path of `life.exe`. Wine serves one display at a time, so the tests must run one by one.
    Wine(PathBuf),
}

impl System {
    pub(crate) fn chosen() -> Self {
        if let Some(program) = env::var_os("LIFE_TEST_WINE") {
            assert!(env::var_os("WINEPREFIX").is_some(), "each test stops Wine, so it needs a WINEPREFIX of its own");
            return Self::Wine(program.into());
        }
        if env::var_os("LIFE_TEST_XWAYLAND").is_some() { Self::Xwayland } else { Self::X11 }
    }
}
