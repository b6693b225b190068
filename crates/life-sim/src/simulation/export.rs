//! Writing a simulation to a file, in the format that its extension names.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use life_core::{Pattern, PatternRef};
use life_formats::{Encoder, Format, GifWriter, Metadata, memory_for_files};
use life_model::counted;
use life_rules::Compiled;
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::list::{self, ListFormat};
use crate::notice::{Notice, failure};
use crate::output::{OutputFile, OutputKind};
use crate::snapshot::SnapshotEncoder;

/// What writes the bytes of a file.
type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// What there is to say about a file that was written.
pub(crate) struct Remarks {
    /// What opening it here will not bring back.
    pub(crate) losses: Vec<Notice>,
    golly: Option<Notice>,
}

impl Remarks {
    pub(crate) fn all(self) -> Vec<Notice> {
        self.losses.into_iter().chain(self.golly).collect()
    }
}

impl From<Option<Notice>> for Remarks {
    fn from(loss: Option<Notice>) -> Self {
        Self { losses: Vec::from_iter(loss), golly: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Snapshot,
    Pattern(Format),
    Png,
    Gif,
    Array,
}

impl Output {
    const OWN: [(&str, Self); 4] =
        [("ron", Self::Snapshot), ("png", Self::Png), ("gif", Self::Gif), ("npy", Self::Array)];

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
            Self::Array => OutputKind::Array,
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
        String::from_utf8(self.encode("ron")?.0).map_err(failure)
    }

    /// Writes the world in the format that the extension names, gzipped after `.gz`, and says what is left out.
    pub fn save(&self, path: &Path) -> Result<Vec<Notice>, Diagnostic> {
        self.save_output(path, Output::of(path)?, "").map(Remarks::all)
    }

    /// Like [`save`](Self::save), in the format of an extension such as `rle`, whatever the file is called.
    pub fn save_as(&self, path: &Path, extension: &str) -> Result<Vec<Notice>, Diagnostic> {
        self.save_output(path, Output::named(extension)?, "").map(Remarks::all)
    }

    /// Like [`save`](Self::save), but a snapshot also keeps the chart of the run.
    pub(crate) fn save_with_chart(&self, path: &Path) -> Result<Remarks, Diagnostic> {
        let output = Output::of(path)?;
        self.save_output(path, output, &if output == Output::Snapshot { self.chart_text() } else { String::new() })
    }

    fn save_output(&self, path: &Path, output: Output, ending: &str) -> Result<Remarks, Diagnostic> {
        let place = self.library.files().absolute(path);
        let (written, notices) = self.encode_as(output, place.parent(), |content| {
            self.write(path, output.kind(), &|out| content(out).and_then(|()| out.write_all(ending.as_bytes())))
        })?;
        written.map(|()| notices)
    }

    /// What [`save`](Self::save) writes and says for an extension such as `rle`.
    pub fn encode(&self, extension: &str) -> Result<(Vec<u8>, Vec<Notice>), Diagnostic> {
        let mut bytes = Vec::new();
        let (written, notices) = self.encode_to(extension, &mut bytes)?;
        written.map(|()| (bytes, notices)).map_err(failure)
    }

    /// Like [`encode`](Self::encode), but the bytes go to `out` as they are made. It gives how that went.
    pub fn encode_to(&self, extension: &str, mut out: impl Write) -> Result<(io::Result<()>, Vec<Notice>), Diagnostic> {
        let encoded =
            self.encode_as(Output::named(extension)?, None, |content| content(&mut out).and_then(|()| out.flush()));
        encoded.map(|(written, remarks)| (written, remarks.all()))
    }

    /// Writes the agents as a classic list if the run has only format-1 sheep and wolves, and otherwise as a table.
    pub fn save_agents(&self, path: &Path) -> Result<Vec<Notice>, Diagnostic> {
        self.save_agents_as(path, ListFormat::suiting(self.population()))
    }

    /// Writes the agents as a list, gzipped after `.gz`, and says what is left out.
    pub fn save_agents_as(&self, path: &Path, format: ListFormat) -> Result<Vec<Notice>, Diagnostic> {
        let population = self.population();
        if format == ListFormat::Table {
            self.write(path, OutputKind::AgentList, &|out| list::write_table(population, out))?;
            return Ok(Vec::new());
        }
        let list = list::classic_list(population, list::classic_origin(self.universe().topology()));
        self.write(path, OutputKind::AgentList, &|out| out.write_all(list.to_text().as_bytes()))?;
        let others = (population.len() - list.sheep.len() - list.wolves.len()) as u128;
        let left_out = format!("a classic list leaves out {} of other species", counted(others, "agent"));
        Ok((others > 0).then(|| Notice::warning(left_out)).into_iter().collect())
    }

    /// Refuses a name that is not a field's, and a path that is named as another kind of file.
    pub fn check_field(&self, name: &str, path: &Path) -> Result<(), Diagnostic> {
        self.world().field_index(name)?;
        if Output::of(path).is_ok_and(|output| !matches!(output, Output::Pattern(_) | Output::Array)) {
            let error =
                failure("a field is written as CSV or for NumPy, and this is the name of a picture or a snapshot");
            return Err(error.in_file(path.display().to_string()).with_help("end the name in .csv or .npy"));
        }
        Ok(())
    }

    /// Writes a field as CSV, a line for each row of the world, or as an array for `.npy`. It is gzipped after `.gz`.
    pub fn save_field(&self, name: &str, path: &Path) -> Result<(), Diagnostic> {
        self.check_field(name, path)?;
        if Output::of(path) == Ok(Output::Array) {
            let array = self.field_array(name)?;
            return self.write(path, OutputKind::Array, &|out| array.write_npy(out));
        }
        let (index, extent) = (self.world().field_index(name)?, self.universe().topology().extent());
        self.write(path, OutputKind::Table, &|out| {
            let mut rows = (extent.y..extent.bottom()).map(|y| self.universe().field_row(index, y));
            rows.try_for_each(|row| life_formats::write_field(&mut *out, row.len(), row))
        })
    }

    fn write(&self, path: &Path, kind: OutputKind, content: Content) -> Result<(), Diagnostic> {
        self.library.prepare(path);
        let file = OutputFile::create_in(self.library.files(), path, kind).map_err(failure)?;
        file.save_with(|out| life_formats::write_for(path, out, content)).map_err(failure)
    }

    /// Hands `deliver` the content, once only its output can fail.
    /// `folder` is where the file goes, and so one more place in which its rule may be found.
    fn encode_as<T>(
        &self,
        output: Output,
        folder: Option<&Path>,
        deliver: impl FnOnce(Content) -> T,
    ) -> Result<(T, Remarks), Diagnostic> {
        let (cells, budget) = (self.universe().states(), self.universe().options().memory);
        let unreadable = |can_be_read: bool| {
            (!can_be_read).then(|| {
                Notice::warning("opening the file may need a larger `memory_mb`, since it spells out every cell")
            })
        };
        let (image, fault) = match output {
            Output::Pattern(format) => {
                let living = self.living_cells(format);
                let cells = living.as_ref().map_or(cells, PatternRef::from);
                let encoder =
                    Encoder::new(format, cells, self.metadata(), memory_for_files(budget)).map_err(failure)?;
                let notices = self
                    .left_out(format, &encoder, living.is_some(), folder)
                    .into_iter()
                    .chain(unreadable(encoder.can_be_read()));
                let remarks = Remarks { losses: notices.collect(), golly: self.golly_warning(format) };
                return Ok((deliver(&|out| encoder.write_to(out)), remarks));
            }
            Output::Snapshot => {
                let rest = self.run.world.freeze_empty().with_population(self.population().clone());
                let rest = rest.with_generation(self.generation());
                let row = |field, y| self.universe().field_row(field, y);
                let encoder = SnapshotEncoder::new((&rest, cells, &row), &self.run.origins, &self.library, budget)?;
                return Ok((deliver(&|out| encoder.write_to(out)), unreadable(encoder.can_be_read()).into()));
            }
            Output::Array => {
                let array = self.cell_array(self.array_area())?;
                return Ok((deliver(&|out| array.write_npy(out)), array.position().into()));
            }
            Output::Png | Output::Gif => self.still_picture()?,
        };
        let bytes = match output {
            Output::Gif => GifWriter::new(Vec::new(), image, Duration::ZERO).and_then(GifWriter::finish),
            _ => image.to_png(),
        };
        let bytes = bytes.map_err(failure)?;
        Ok((deliver(&|out| out.write_all(&bytes)), fault.map(Notice::from).into()))
    }

    /// For a format of two states, the cells without the marks of a History, Super or Investigator rule, if it has any.
    fn living_cells(&self, format: Format) -> Option<Pattern> {
        let has_two = matches!(format, Format::Plaintext | Format::Life106 | Format::Board);
        if !has_two || self.universe().states().highest_state() <= 1 {
            return None;
        }
        let states = self.rule().conversion_to(&Compiled::conway())?;
        Some(self.universe().pattern().map_states(|state| states[usize::from(state)]))
    }

    fn left_out(&self, format: Format, encoder: &Encoder, loses_marks: bool, folder: Option<&Path>) -> Option<Notice> {
        let mut left_out: Vec<_> = encoder.left_out().iter().map(ToString::to_string).collect();
        left_out.extend(loses_marks.then(|| "the marks (only cells that are alive are written)".to_owned()));
        if !self.population().is_empty() {
            left_out.push(counted(self.population().len() as u128, "agent"));
        }
        let globals = self.population().globals().count() as u128;
        left_out.extend((globals > 0).then(|| counted(globals, "global")));
        let fields: Vec<_> = self.rule().fields().iter().map(|field| format!("`{}`", field.name)).collect();
        if !fields.is_empty() {
            left_out.push(format!("the field{} {}", if fields.len() == 1 { "" } else { "s" }, fields.join(" and ")));
        }
        let find = || self.library().rule_in_header(&self.rule_label(), folder).ok().map(|(found, _)| found.rule);
        let is_model_found =
            |model: &Source| find().is_some_and(|it| it.model().map(Source::text) == Some(model.text()));
        if self.embedded_rule().is_some() {
            let is_lost = format != Format::Rle && find().is_none_or(|found| found.rule() != self.rule().rule());
            left_out.extend(is_lost.then(|| format!("the text of the rule `{}`, which RLE holds", self.rule_label())));
        } else if self.rule().model().is_some_and(|model| !is_model_found(model)) {
            left_out.push("the model".to_owned());
        } else if self.rule().rulestring().is_none()
            && self.rule().params().iter().any(|param| param.value != param.default)
        {
            left_out.push("the values of the rule's parameters".to_owned());
        } else if self.rule().rulestring().is_none() && find().is_none_or(|found| found.rule() != self.rule().rule()) {
            left_out.push(format!(
                "the rule itself, which the name `{}` will not find without `--rule FILE`",
                self.rule_label()
            ));
        }
        let text =
            format!("the {format} format leaves out {}; a snapshot (.ron) keeps everything", left_out.join(", "));
        (!left_out.is_empty()).then(|| Notice::warning(text))
    }

    pub(super) fn metadata(&self) -> Metadata {
        let (about, topology) = (self.about().clone(), self.universe().topology());
        let mut metadata = Metadata::default();
        (metadata.name, metadata.author, metadata.comments) = (about.name, about.author, about.comments);
        metadata.rule = Some(self.rule_label() + &life_rules::grid_suffix(&topology));
        metadata.embedded_rules.extend(self.embedded_rule());
        metadata.generation = self.generation();
        metadata.topology = Some(topology);
        metadata.many_states = self.rule().states().len() > 2;
        metadata
    }
}
