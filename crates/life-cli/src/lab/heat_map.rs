//! `life heat-map`: one outcome of a sweep, as a table and a picture.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use life_lab::{HeatMap, Table};
use life_sim::{OutputFile, OutputKind};

use crate::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  life heat-map runs.csv --out survival.png
  life heat-map runs.csv --outcome mean_wolf --x regrowth --y wolf.birth_chance";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The table that a sweep wrote
    file: PathBuf,
    /// Draw the map here
    #[arg(long, value_name = "FILE.png")]
    out: Option<PathBuf>,
    #[command(flatten)]
    columns: ColumnArgs,
}

#[derive(clap::Args)]
pub(super) struct ColumnArgs {
    /// The column to average [default: all_survive]
    #[arg(long, value_name = "COLUMN")]
    pub(super) outcome: Option<String>,
    /// The input that runs across the picture [default: the first]
    #[arg(long, value_name = "COLUMN")]
    x: Option<String>,
    /// The input that runs up the picture [default: the next]
    #[arg(long, value_name = "COLUMN")]
    y: Option<String>,
}

impl ColumnArgs {
    pub(super) fn check(&self, table: &Table) -> Result<(), Failure> {
        Ok(HeatMap::new(table, self.outcome.as_deref(), self.x.as_deref(), self.y.as_deref()).map(drop)?)
    }

    pub(super) fn map(&self, table: &Path) -> Result<HeatMap, Failure> {
        Ok(HeatMap::read(table, self.outcome.as_deref(), self.x.as_deref(), self.y.as_deref())?)
    }
}

pub(super) fn main(args: &Args) -> Result<(), Failure> {
    if let Some(path) = &args.out {
        if OutputFile::is_same(&args.file, path) {
            return Err(Failure::named_twice(path));
        }
        check_picture(path)?;
    }
    let map = args.columns.map(&args.file)?;
    args.out.as_deref().map(|path| draw(&map, path)).transpose()?;
    Ok(writeln!(io::stdout(), "{map}")?)
}

pub(super) fn check_picture(path: &Path) -> Result<(), Failure> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::usage("a heat map is a PNG picture", "end its name with .png"));
    }
    Ok(OutputFile::check(path, OutputKind::Picture)?)
}

pub(super) fn draw(map: &HeatMap, path: &Path) -> Result<(), Failure> {
    Ok(OutputFile::create(path, OutputKind::Picture)?.save(&map.to_png()?)?)
}
