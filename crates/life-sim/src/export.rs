//! Writing a simulation to a file, in the format that its extension names.

use std::path::Path;
use std::time::Duration;

use life_core::{Interrupt, Point, Rect};
use life_formats::{AgentList, Format, Framing, GifWriter, Image, MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES, Metadata};
use life_source::{AtomicFile, Diagnostic, write_atomically};

use crate::check::definition_at;
use crate::notice::{counted, failure};
use crate::simulation::{LISTED_SPECIES, list_origin};
use crate::{Notice, Simulation, snapshot};

/// The most frames in one animation.
pub const MAX_GIF_FRAMES: u64 = 10_000;
/// The frames in an animation when the caller does not say how far apart they are.
const USUAL_GIF_FRAMES: u64 = 300;
const PICTURE_SIDE: u32 = 1024;
/// The cells around a pattern in a picture of an endless world.
const PICTURE_MARGIN: u32 = 2;

/// What to record as an animated GIF.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GifOptions {
    /// The cells in view; by default the whole of a bounded world, or everywhere that the run goes.
    pub area: Option<Rect>,
    /// How far to run.
    pub generations: u64,
    /// The generations between frames; 0 for as many as make at most about 300 frames.
    pub every: u64,
    /// The most pixels along either side.
    pub longest_side: u32,
    /// How long each frame is shown.
    pub delay: Duration,
}

impl Default for GifOptions {
    fn default() -> Self {
        Self { area: None, generations: 100, every: 0, longest_side: 640, delay: Duration::from_millis(50) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Snapshot,
    Pattern(Format),
    Png,
    Gif,
}

impl Output {
    const OWN: [(&str, Self); 3] = [("ron", Self::Snapshot), ("png", Self::Png), ("gif", Self::Gif)];

    fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let patterns = Format::EXTENSIONS.iter().map(|&(extension, format)| (extension, Self::Pattern(format)));
        Self::OWN.into_iter().chain(patterns)
    }

    fn named(extension: &str) -> Result<Self, Diagnostic> {
        let found = Self::all().find(|(known, _)| known.eq_ignore_ascii_case(extension));
        found.map(|(_, output)| output).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(|(known, _)| format!(".{known}")).collect();
            let cause = match extension {
                "" => "the name has no extension to say which format to write".to_owned(),
                _ => format!("cannot write the format `.{extension}`"),
            };
            failure(cause).with_help(format!("use one of {}", known.join(" ")))
        })
    }

    fn of(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let extension = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |(_, last)| last);
        Self::named(extension).map_err(|error| error.in_file(path.display().to_string()))
    }
}

/// Refuses a path that [`Simulation::save`] could not write, so that a long run is not wasted on it.
pub fn check_output(path: &Path) -> Result<(), Diagnostic> {
    Output::of(path)?;
    spare_definition(path)?;
    // Opening a pipe would wait for its reader, and closing it would send that reader away.
    if path.exists() && !path.is_file() && !path.is_dir() {
        return Ok(());
    }
    AtomicFile::create(path).map(drop).map_err(failure)
}

/// Rules, species and settings share `.ron` with snapshots, and are written by hand, so a slip must not replace one.
fn spare_definition(path: &Path) -> Result<(), Diagnostic> {
    let Some(kind) = definition_at(path) else { return Ok(()) };
    let error =
        failure(format!("this is a {kind} file, which saving would replace")).in_file(path.display().to_string());
    Err(error.with_help("choose another name, or delete the file first"))
}

/// Whether saving to this path keeps the world rather than a picture of it.
pub(crate) fn can_be_opened(path: &Path) -> bool {
    matches!(Output::of(path), Ok(Output::Snapshot | Output::Pattern(_)))
}

impl Simulation {
    /// The whole world as the text of a snapshot. Equal states give equal text.
    pub fn snapshot(&self) -> Result<String, Diagnostic> {
        snapshot::write(&self.world().moment(), self.library())
    }

    /// Writes the world in the format that the extension names, gzipped after `.gz`, and says what is left out.
    pub fn save(&self, path: &Path) -> Result<Vec<Notice>, Diagnostic> {
        let (bytes, mut notices) =
            self.encode_as(Output::of(path)?, std::path::absolute(path).ok().as_deref().and_then(Path::parent))?;
        let is_gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let limit = if is_gzip { MAX_FILE_BYTES } else { MAX_TEXT_FILE_BYTES };
        if bytes.len() as u64 > limit {
            let limit = limit >> 20;
            notices.push(Notice::warning(format!("the file is past the limit of {limit} MiB, so life cannot open it")));
        }
        self.write(path, bytes).map(|()| notices)
    }

    /// What [`save`](Self::save) writes and says for an extension such as `rle`.
    pub fn encode(&self, extension: &str) -> Result<(Vec<u8>, Vec<Notice>), Diagnostic> {
        self.encode_as(Output::named(extension)?, None)
    }

    /// Writes the sheep and the wolves as a classic agent list, and says what is left out.
    pub fn save_agents(&self, path: &Path) -> Result<Vec<Notice>, Diagnostic> {
        let (population, origin) = (self.population(), list_origin(self.universe().topology()));
        let [sheep, wolves] = LISTED_SPECIES.map(|name| -> Vec<Point> {
            let species = population.index_of(name);
            population.iter().filter(|agent| Some(agent.species) == species).map(|agent| agent.at - origin).collect()
        });
        let others = (population.len() - sheep.len() - wolves.len()) as u128;
        self.write(path, AgentList { sheep, wolves }.to_text().into_bytes())?;
        let left_out = format!("an agent list leaves out {} of other species", counted(others, "agent"));
        Ok((others > 0).then(|| Notice::warning(left_out)).into_iter().collect())
    }

    /// Runs on while recording an animation. An interrupt or a failed step ends the file at the generation reached.
    pub fn record_gif(&mut self, path: &Path, options: &GifOptions, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let every =
            if options.every == 0 { options.generations.div_ceil(USUAL_GIF_FRAMES).max(1) } else { options.every };
        if options.generations / every > MAX_GIF_FRAMES {
            let error = failure(format!("the animation would pass the limit of {MAX_GIF_FRAMES} frames"));
            return Err(error.with_help("put more generations between frames"));
        }
        self.library().prepare(path);
        let file = AtomicFile::create(path).map_err(failure)?;
        let area = options.area.map_or_else(|| self.reach(options.generations, every, interrupt), Ok)?;
        let framing = Framing::fit(area, options.longest_side);
        let mut gif = GifWriter::new(file, self.picture(framing)?, options.delay).map_err(failure)?;
        let run =
            self.visit(options.generations, every, interrupt, |now| gif.add(now.picture(framing)?).map_err(failure));
        gif.finish().map_err(failure)?.commit().map_err(failure)?;
        run
    }

    /// Runs on, stopping to be looked at every so many generations and at the end.
    fn visit(
        &mut self,
        generations: u64,
        every: u64,
        interrupt: &Interrupt,
        mut look: impl FnMut(&Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let end = self.generation_after(generations)?;
        while self.generation() < end && !interrupt.is_raised() {
            self.step(every.min(end - self.generation()), interrupt)?;
            look(self)?;
        }
        Ok(())
    }

    /// The area that holds every frame of an animation. On an endless world, a rehearsal finds it.
    fn reach(&self, generations: u64, every: u64, interrupt: &Interrupt) -> Result<Rect, Diagnostic> {
        let mut area = self.pictured_area();
        if !self.universe().topology().is_finite() {
            // If the rehearsal fails, so will the recording, and that is reported.
            let _ = self.fork()?.visit(generations, every, interrupt, |now| {
                area = now.bounds().map_or(area, |bounds| area.union(bounds.grown(PICTURE_MARGIN)));
                Ok(())
            });
        }
        Ok(area)
    }

    fn pictured_area(&self) -> Rect {
        match self.universe().topology() {
            topology if topology.is_finite() => topology.extent(),
            _ => self.bounds().unwrap_or(Rect::new(0, 0, 1, 1)).grown(PICTURE_MARGIN),
        }
    }

    fn picture(&self, Framing { viewport, scale }: Framing) -> Result<Image, Diagnostic> {
        let palette: Vec<_> = self.columns().into_iter().map(|column| column.color).collect();
        let (states, species) = palette.split_at(self.rule().states().len());
        let marks = self.population().iter().map(|agent| (agent.at, species[agent.species]));
        Image::from_raster(&self.universe().render(viewport), states, scale, marks).map_err(failure)
    }

    fn write(&self, path: &Path, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        spare_definition(path)?;
        self.library().prepare(path);
        write_atomically(path, &life_formats::compress_for(path, bytes).map_err(failure)?).map_err(failure)
    }

    /// `folder` is where the file goes, and so one more place in which its rule may be found.
    fn encode_as(&self, output: Output, folder: Option<&Path>) -> Result<(Vec<u8>, Vec<Notice>), Diagnostic> {
        let picture = || self.picture(Framing::fit(self.pictured_area(), PICTURE_SIDE));
        let bytes = match output {
            Output::Pattern(format) => return self.encode_pattern(format, folder),
            Output::Snapshot => self.snapshot()?.into_bytes(),
            Output::Png => picture()?.to_png().map_err(failure)?,
            Output::Gif => {
                GifWriter::new(Vec::new(), picture()?, Duration::ZERO).and_then(GifWriter::finish).map_err(failure)?
            }
        };
        Ok((bytes, Vec::new()))
    }

    fn encode_pattern(&self, format: Format, folder: Option<&Path>) -> Result<(Vec<u8>, Vec<Notice>), Diagnostic> {
        let written = life_formats::write(format, &self.universe().pattern(), &self.metadata()).map_err(failure)?;
        let mut left_out: Vec<_> = written.left_out.iter().map(ToString::to_string).collect();
        if !self.population().is_empty() {
            left_out.push(counted(self.population().len() as u128, "agent"));
        }
        if self.rule().rulestring().is_none() && self.rule().params().iter().any(|param| param.value != param.default) {
            left_out.push("the values of the rule's parameters".to_owned());
        } else if !self.is_rule_found_again(folder) {
            left_out.push(format!(
                "the rule itself, which the name `{}` will not find without `--rule FILE`",
                self.rule_label()
            ));
        }
        let text =
            format!("the {format} format leaves out {}; a snapshot (.ron) keeps everything", left_out.join(", "));
        Ok((written.bytes, (!left_out.is_empty()).then(|| Notice::warning(text)).into_iter().collect()))
    }

    fn is_rule_found_again(&self, folder: Option<&Path>) -> bool {
        let find = || self.library().rule_named(&self.rule_label(), folder);
        self.rule().rulestring().is_some() || find().is_ok_and(|found| found.rule.rule() == self.rule().rule())
    }

    fn metadata(&self) -> Metadata {
        let (about, topology) = (self.about().clone(), self.universe().topology());
        let mut metadata = Metadata::default();
        (metadata.name, metadata.author, metadata.comments) = (about.name, about.author, about.comments);
        metadata.rule = Some(self.rule_label() + &life_rules::grid_suffix(&topology));
        metadata.generation = self.generation();
        metadata.topology = Some(topology);
        metadata.many_states = self.rule().states().len() > 2;
        metadata
    }
}
