//! Writing a simulation to a file, in the format that its extension names.

use std::path::Path;
use std::time::Duration;

use life_core::Point;
use life_formats::{AgentList, Format, GifWriter, MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES, Metadata};
use life_model::counted;
use life_source::Diagnostic;

use super::Simulation;
use super::agents::list_origin;
use crate::library::LISTED_SPECIES;
use crate::notice::{Notice, failure};
use crate::output::{OutputFile, OutputKind};
use crate::snapshot;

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

    const fn kind(self) -> OutputKind {
        match self {
            Self::Snapshot => OutputKind::Snapshot,
            Self::Pattern(_) => OutputKind::Pattern,
            Self::Png | Self::Gif => OutputKind::Picture,
        }
    }
}

impl OutputKind {
    /// What [`Simulation::save_as`] writes for an extension such as `rle`.
    pub fn of_extension(extension: &str) -> Result<Self, Diagnostic> {
        Output::named(extension).map(Output::kind)
    }
}

/// Refuses a path that [`Simulation::save`] could not write, so that a long run is not wasted on it.
pub fn check_output(path: &Path) -> Result<(), Diagnostic> {
    OutputFile::check(path, Output::of(path)?.kind()).map_err(failure)
}

/// Whether saving to this path keeps the world rather than a picture of it.
pub(crate) fn can_be_opened(path: &Path) -> bool {
    matches!(Output::of(path), Ok(Output::Snapshot | Output::Pattern(_)))
}

impl Simulation {
    /// The whole world as the text of a snapshot. Equal states give equal text.
    pub fn snapshot(&self) -> Result<String, Diagnostic> {
        snapshot::write(&self.checkpoint(), self.library())
    }

    /// Writes the world in the format that the extension names, gzipped after `.gz`, and says what is left out.
    pub fn save(&self, path: &Path) -> Result<Vec<Notice>, Diagnostic> {
        self.save_output(path, Output::of(path)?)
    }

    /// Like [`save`](Self::save), in the format of an extension such as `rle`, whatever the file is called.
    pub fn save_as(&self, path: &Path, extension: &str) -> Result<Vec<Notice>, Diagnostic> {
        self.save_output(path, Output::named(extension)?)
    }

    fn save_output(&self, path: &Path, output: Output) -> Result<Vec<Notice>, Diagnostic> {
        let (bytes, mut notices) = self.encode_as(output, self.library.files().absolute(path).parent())?;
        let is_gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let limit = if is_gzip { MAX_FILE_BYTES } else { MAX_TEXT_FILE_BYTES };
        if bytes.len() as u64 > limit {
            let limit = limit >> 20;
            notices.push(Notice::warning(format!("the file is past the limit of {limit} MiB, so life cannot open it")));
        }
        self.write(path, output.kind(), bytes).map(|()| notices)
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
        self.write(path, OutputKind::AgentList, AgentList { sheep, wolves }.to_text().into_bytes())?;
        let left_out = format!("an agent list leaves out {} of other species", counted(others, "agent"));
        Ok((others > 0).then(|| Notice::warning(left_out)).into_iter().collect())
    }

    fn write(&self, path: &Path, kind: OutputKind, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        self.library.prepare(path);
        let file = OutputFile::create_in(self.library.files(), path, kind).map_err(failure)?;
        file.save(&life_formats::compress_for(path, bytes).map_err(failure)?).map_err(failure)
    }

    /// `folder` is where the file goes, and so one more place in which its rule may be found.
    fn encode_as(&self, output: Output, folder: Option<&Path>) -> Result<(Vec<u8>, Vec<Notice>), Diagnostic> {
        let bytes = match output {
            Output::Pattern(format) => return self.encode_pattern(format, folder),
            Output::Snapshot => self.snapshot()?.into_bytes(),
            Output::Png => self.still_picture()?.to_png().map_err(failure)?,
            Output::Gif => GifWriter::new(Vec::new(), self.still_picture()?, Duration::ZERO)
                .and_then(GifWriter::finish)
                .map_err(failure)?,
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
