//! The files that a run leaves.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use life_options::parse_field;
use life_sim::formats::Format;
use life_sim::{Checkpoint, GifOptions, Interrupt, ListFormat, MAX_GIF_FRAMES, OutputFile, OutputKind, Simulation};

use super::tally::Tally;
use crate::failure::Failure;
use crate::{progress, report};

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// Write the result (repeatable). The extension picks the format: .ron (a snapshot), .rle, .cells, .lif, .mc,
    /// .txt, .csv, .npy, .png, or .gif for the whole run. - is standard output
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// The format of --out, as an extension, whatever the file is called [default for -: rle]
    #[arg(long, value_name = "EXT", requires = "out", value_parser = formats(), ignore_case = true)]
    format: Option<String>,
    /// Write the agents as a list, which --agents reads
    #[arg(long, value_name = "FILE")]
    out_agents: Option<PathBuf>,
    /// The format of --out-agents [default: classic if the run has only plain sheep and wolves, else table]
    #[arg(long, value_name = "FORMAT", requires = "out_agents", ignore_case = true)]
    agents_format: Option<AgentsFormat>,
    /// Write a field as CSV or as .npy, which --field reads (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_field)]
    out_field: Vec<(String, PathBuf)>,
    /// The longer side of a GIF, in pixels
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=4096))]
    gif_size: Option<u32>,
    /// The time between a GIF's frames, in milliseconds
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(20..=60_000))]
    gif_delay: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AgentsFormat {
    /// CSV with a header, a row for each agent and a column for each variable
    Table,
    /// The cells of the sheep on one line, and of the wolves on the next
    Classic,
}

fn formats() -> PossibleValuesParser {
    let patterns = Format::EXTENSIONS.iter().map(|&(extension, _)| extension);
    PossibleValuesParser::new(["ron", "png", "npy"].into_iter().chain(patterns))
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
        self.out.iter().chain(&self.out_agents).map(PathBuf::as_path).chain(self.fields())
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Path> {
        self.out_field.iter().map(|(_, path)| path.as_path())
    }

    pub(super) fn has_animation(&self) -> bool {
        self.out.iter().any(|path| self.is_animation(path))
    }

    /// Whether a picture of the run's end is to be written.
    pub(super) fn has_picture(&self) -> bool {
        self.has_format("png")
    }

    fn has_format(&self, format: &str) -> bool {
        let is_it = |extension: &OsStr| extension.eq_ignore_ascii_case(format);
        self.out.iter().any(|path| self.chosen_format(path).map(OsStr::new).or(path.extension()).is_some_and(is_it))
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
    pub(super) fn check_targets(&self, simulation: &Simulation) -> Result<(), Failure> {
        self.out_field.iter().try_for_each(|(name, path)| simulation.check_field(name, path))?;
        if self.has_format("npy") && simulation.universe().topology().is_finite() {
            simulation.cell_array(simulation.array_area())?;
        }
        for path in self.fields().filter(|path| !is_stdout(path)) {
            OutputFile::check(path, OutputKind::Table)?;
        }
        for path in self.out.iter().filter(|path| !is_stdout(path)) {
            match &self.format {
                Some(format) => OutputFile::check(path, OutputKind::of_extension(format)?)?,
                None => life_sim::check_output(path)?,
            }
        }
        let list = self.agent_list().filter(|path| !is_stdout(path));
        Ok(list.map_or(Ok(()), |path| OutputFile::check(path, OutputKind::AgentList))?)
    }

    /// Writes everything but animations.
    pub(super) fn write_end(&self, end: &Simulation, tally: &mut Tally) {
        for path in self.out.iter().filter(|path| !self.is_animation(path)) {
            tally.note_file(path, self.write_world(path, end));
        }
        for (name, path) in &self.out_field {
            tally.note_file(path, end.save_field(name, device(path)).map_err(Failure::from));
        }
        if let Some(path) = &self.out_agents {
            let saved = match self.agents_format {
                None => end.save_agents(device(path)),
                Some(AgentsFormat::Table) => end.save_agents_as(device(path), ListFormat::Table),
                Some(AgentsFormat::Classic) => end.save_agents_as(device(path), ListFormat::Classic),
            };
            tally.note_file(path, saved.map(report::say_all).map_err(Failure::from));
        }
    }

    fn write_world(&self, path: &Path, world: &Simulation) -> Result<(), Failure> {
        let Some(format) = self.chosen_format(path) else { return Ok(world.save(path).map(report::say_all)?) };
        if !is_stdout(path) {
            return Ok(world.save_as(path, format).map(report::say_all)?);
        }
        let (written, notices) = world.encode_to(format, io::stdout().lock())?;
        report::say_all(notices);
        Ok(written?)
    }

    /// Records the run by repeating it from its start, in the same simulation so that memory holds one world.
    pub(super) fn write_animations(
        &self,
        mut simulation: Simulation,
        start: Checkpoint,
        every: Option<u64>,
        interrupt: &Interrupt,
        tally: &mut Tally,
    ) {
        let end = simulation.generation();
        let paths: Vec<_> = self.out.iter().filter(|path| self.is_animation(path)).collect();
        for (path, start) in paths.iter().zip(std::iter::repeat_n(start, paths.len())) {
            let restored = simulation.restore(&start).map_err(Failure::from);
            drop(start);
            let recorded = restored.and_then(|()| self.record(path, &mut simulation, end, every, interrupt));
            if recorded.is_ok() && simulation.generation() < end {
                let (path, reached) = (report::one_line(path.display()), simulation.generation());
                report::say(format!("interrupted; {path} ends at generation {reached} of {end}"));
            } else {
                tally.note_file(path, recorded);
            }
        }
    }

    fn record(
        &self,
        path: &Path,
        simulation: &mut Simulation,
        end: u64,
        every: Option<u64>,
        interrupt: &Interrupt,
    ) -> Result<(), Failure> {
        let mut options = GifOptions::default();
        options.generations = end - simulation.generation();
        options.every = every.unwrap_or(options.every);
        options.longest_side = self.gif_size.unwrap_or(options.longest_side);
        options.delay = self.gif_delay.map_or(options.delay, Duration::from_millis);
        let generations = simulation.generation()..end;
        Ok(progress::following(interrupt, generations, || simulation.record_gif(path, &options, interrupt))?)
    }
}
