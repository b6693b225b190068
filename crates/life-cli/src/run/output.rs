//! The files that a run leaves.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use life_sim::formats::{Format, compress_for};
use life_sim::source::{AtomicFile, WriteError, write_atomically};
use life_sim::{GifOptions, Interrupt, MAX_GIF_FRAMES, Simulation};

use super::tally::Tally;
use crate::failure::Failure;
use crate::{progress, report};

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// Write the result (repeatable). The extension picks the format: .ron (a snapshot), .rle, .cells, .lif, .mc,
    /// .txt, .csv, .png, or .gif for the whole run. - is standard output
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// The format of --out, as an extension, whatever the file is called [default for -: rle]
    #[arg(long, value_name = "EXT", requires = "out", value_parser = formats(), ignore_case = true)]
    format: Option<String>,
    /// Write the sheep and wolves as a classic agent list
    #[arg(long, value_name = "FILE")]
    out_agents: Option<PathBuf>,
    /// The longer side of a GIF, in pixels
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=4096))]
    gif_size: Option<u32>,
    /// The time between a GIF's frames, in milliseconds
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(20..=60_000))]
    gif_delay: Option<u64>,
}

fn formats() -> PossibleValuesParser {
    let patterns = Format::EXTENSIONS.iter().map(|&(extension, _)| extension);
    PossibleValuesParser::new(["ron", "png"].into_iter().chain(patterns))
}

pub(super) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// The path, with `-` spelt as a file.
pub(super) fn device(path: &Path) -> &Path {
    if is_stdout(path) { Path::new("/dev/stdout") } else { path }
}

impl OutputArgs {
    pub(super) fn agent_list(&self) -> Option<&Path> {
        self.out_agents.as_deref()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.out.iter().chain(&self.out_agents).map(PathBuf::as_path)
    }

    pub(super) fn has_animation(&self) -> bool {
        self.out.iter().any(|path| self.is_animation(path))
    }

    fn is_animation(&self, path: &Path) -> bool {
        self.format.is_none() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
    }

    /// The format, where the file's name does not decide it.
    fn chosen_format(&self, path: &Path) -> Option<&str> {
        self.format.as_deref().or(is_stdout(path).then_some("rle"))
    }

    pub(super) fn check_usage(&self, generations: u64, every: Option<u64>) -> Result<(), Failure> {
        if (self.gif_size.is_some() || self.gif_delay.is_some()) && !self.has_animation() {
            return Err(Failure::usage("--gif-size and --gif-delay need a GIF", "add --out FILE.gif"));
        }
        if self.has_animation() && every.is_some_and(|every| generations / every > MAX_GIF_FRAMES) {
            let message = format!("the animation would pass the limit of {MAX_GIF_FRAMES} frames");
            return Err(Failure::usage(message, "raise --every, or leave it out"));
        }
        Ok(())
    }

    /// Finds what would fail at the end of a long run before it starts.
    pub(super) fn check_targets(&self) -> Result<(), Failure> {
        // Opening a named pipe just to try it would end its reader's input.
        let is_special = |path: &Path| path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        for path in self.paths().filter(|path| !is_stdout(path)) {
            if self.format.is_none() && self.agent_list() != Some(path) {
                life_sim::check_output(path)?;
            } else if !is_special(path) {
                AtomicFile::create(path)?;
            }
        }
        Ok(())
    }

    /// `beginning` is the world before the run, from which an animation is made.
    pub(super) fn write(
        &self,
        end: &Simulation,
        beginning: Option<&Simulation>,
        every: Option<u64>,
        tally: &mut Tally,
    ) {
        let (animations, worlds): (Vec<_>, Vec<_>) = self.out.iter().partition(|path| self.is_animation(path));
        for path in worlds {
            tally.note_file(path, self.write_world(path, end));
        }
        if let Some(path) = &self.out_agents {
            tally.note_file(path, end.save_agents(device(path)).map(report::say_all).map_err(Failure::from));
        }
        let Some(beginning) = beginning else { return };
        for path in animations {
            tally.note_file(path, self.write_animation(path, beginning, end.generation(), every));
        }
    }

    fn write_world(&self, path: &Path, world: &Simulation) -> Result<(), Failure> {
        let Some(format) = self.chosen_format(path) else { return Ok(world.save(path).map(report::say_all)?) };
        let (bytes, notices) = world.encode(&format.to_ascii_lowercase())?;
        report::say_all(notices);
        if is_stdout(path) {
            Ok(io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())?)
        } else {
            let bytes = compress_for(path, bytes).map_err(|cause| WriteError::new(path, cause))?;
            Ok(write_atomically(path, &bytes)?)
        }
    }

    fn write_animation(
        &self,
        path: &Path,
        beginning: &Simulation,
        end: u64,
        every: Option<u64>,
    ) -> Result<(), Failure> {
        let mut options = GifOptions::default();
        options.generations = end - beginning.generation();
        options.every = every.unwrap_or(options.every);
        options.longest_side = self.gif_size.unwrap_or(options.longest_side);
        options.delay = self.gif_delay.map_or(options.delay, Duration::from_millis);
        let (mut replay, watch) = (beginning.fork()?, Interrupt::new());
        Ok(progress::following(&watch, beginning.generation()..end, || replay.record_gif(path, &options, &watch))?)
    }
}
