//! The classic terminal flags: `life -random ROWS COLUMNS` and `life -input FILE`.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType};
use life_options::{parse_count, parse_side};
use life_sim::{BorderChoice, Diagnostic, Interrupt, Rect, Simulation, Viewport, WorldOptions};

use crate::failure::Failure;
use crate::report;

/// The most cells on a board. Every one of them is printed in every generation.
const MAX_BOARD_CELLS: u128 = 100_000_000;

const DEFAULT_DELAY: Duration = Duration::from_millis(200);

const FLAGS: [&str; 5] = ["-random", "-input", "-time", "-gen", "-seed"];

pub(crate) const USAGE: &str = "\
life -random ROWS COLUMNS [-time MS] [-gen N] [-seed N]
life -input FILE          [-time MS] [-gen N] [-seed N]";

#[derive(Debug, PartialEq)]
enum Board {
    Random { rows: u32, columns: u32 },
    Input(PathBuf),
}

#[derive(Debug, PartialEq)]
struct Flags {
    board: Board,
    delay: Duration,
    /// `None` runs until stopped.
    generations: Option<u64>,
    seed: Option<u64>,
}

/// Whether a command line starts with a classic flag.
pub(crate) fn is_meant(words: &[OsString]) -> bool {
    words.get(1).is_some_and(|word| FLAGS.iter().any(|flag| word == flag))
}

pub(crate) fn main(words: &[OsString]) -> Result<(), Failure> {
    if words.iter().any(|word| word == "--help" || word == "-h") {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let flags = Flags::parse(&words[1..]).map_err(|message| Failure::usage(message, USAGE))?;
    let mut simulation = flags.open()?;
    report::say_all(simulation.take_notices());
    let on_terminal = io::stdout().is_terminal() && !report::terminal_is_dumb();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for shown in 0.. {
        let start = Instant::now();
        if on_terminal {
            replace_board(&mut out, &simulation, &flags.board)?;
        } else {
            print_board(&mut out, &simulation)?;
        }
        out.flush()?;
        if flags.generations == Some(shown) {
            break;
        }
        simulation.step(1, &Interrupt::new())?;
        if simulation.has_stopped() {
            break;
        }
        std::thread::sleep(flags.delay.saturating_sub(start.elapsed()));
    }
    Ok(())
}

impl Flags {
    fn parse(words: &[OsString]) -> Result<Self, String> {
        let mut words = words.iter().map(OsString::as_os_str);
        let (mut boards, mut delay, mut generations, mut seed) = (Vec::new(), DEFAULT_DELAY, None, None);
        while let Some(flag) = words.next() {
            match &*flag.to_string_lossy() {
                "-random" => {
                    let rows = value("ROWS of -random", words.next(), parse_side)?;
                    boards
                        .push(Board::Random { rows, columns: value("COLUMNS of -random", words.next(), parse_side)? });
                }
                "-input" => boards.push(Board::Input(words.next().ok_or("FILE of -input is missing")?.into())),
                "-time" => delay = Duration::from_millis(value("MS of -time", words.next(), parse_count)?),
                "-gen" => generations = Some(value("N of -gen", words.next(), parse_count)?).filter(|&n| n > 0),
                "-seed" => seed = Some(value("N of -seed", words.next(), parse_count)?),
                other => return Err(format!("`{other}` is not one of the classic flags; see `life --help`")),
            }
        }
        let [board] = boards.try_into().map_err(|_| "give one board, with either -random or -input")?;
        Ok(Self { board, delay, generations, seed })
    }

    fn open(&self) -> Result<Simulation, Diagnostic> {
        let mut options = WorldOptions::default();
        options.seed = self.seed;
        options.border = Some(BorderChoice::Loop);
        match self.board {
            Board::Random { rows, columns } => {
                check_size(Rect::centred(columns.into(), rows.into()))?;
                options.size = Some((columns, rows));
                options.random = Some(0.5);
            }
            Board::Input(ref file) => {
                options.file = Some(file.clone());
                options.margin = Some(1);
            }
        }
        let simulation = Simulation::open(&options)?;
        check_size(extent(&simulation))?;
        Ok(simulation)
    }
}

fn value<T>(what: &str, word: Option<&OsStr>, parse: fn(&str) -> Result<T, String>) -> Result<T, String> {
    let word = word.ok_or_else(|| format!("{what} is missing"))?.to_string_lossy();
    parse(&word).map_err(|why| format!("`{word}` cannot be {what}: {why}"))
}

fn check_size(board: Rect) -> Result<(), Diagnostic> {
    if board.area() <= MAX_BOARD_CELLS {
        return Ok(());
    }
    let (rows, columns) = (board.height, board.width);
    let message = format!("a board of {rows} rows and {columns} columns passes the limit of {MAX_BOARD_CELLS} cells");
    Err(Diagnostic::error(message).with_help("`life term` shows a world of any size"))
}

fn extent(simulation: &Simulation) -> Rect {
    simulation.universe().topology().extent()
}

fn write_rows(out: &mut impl Write, simulation: &Simulation, pixels: Rect, line_end: &str) -> io::Result<()> {
    let raster = simulation.universe().render(Viewport { pixels, shrink: 0 });
    for row in raster.states().chunks(pixels.width as usize) {
        let text: Vec<u8> = row.iter().map(|&state| if state == 0 { b' ' } else { b'o' }).collect();
        out.write_all(&text)?;
        out.write_all(line_end.as_bytes())?;
    }
    Ok(())
}

fn print_board(out: &mut impl Write, simulation: &Simulation) -> io::Result<()> {
    write_rows(out, simulation, extent(simulation), "\n")?;
    writeln!(out)
}

/// Draws over the last board as much as the terminal holds: more would scroll or wrap.
fn replace_board(out: &mut impl Write, simulation: &Simulation, source: &Board) -> io::Result<()> {
    let board = extent(simulation);
    let (columns, lines) = terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 2).unwrap_or((80, 24));
    let (columns, lines) = (u64::from(columns), u64::from(lines));
    let width = board.width.min(columns);
    let height = if board.height < lines { board.height } else { lines - 2 };
    // Erasing after a full row would take its last cell.
    let erase = if width < columns { Clear(ClearType::UntilNewLine).to_string() } else { String::new() };
    queue!(out, MoveTo(0, 0))?;
    write_rows(out, simulation, Rect::new(board.x, board.y, width, height), &(erase + "\n"))?;
    queue!(out, Clear(ClearType::FromCursorDown))?;

    let mut notes = Vec::new();
    if (width, height) != (board.width, board.height) {
        notes.push(format!("showing {height} of {} rows, {width} of {} columns", board.height, board.width));
    }
    if matches!(source, Board::Random { .. }) {
        notes.push(format!("-seed {}", simulation.seed()));
    }
    if !notes.is_empty() && height + 2 <= lines {
        writeln!(out, "{:.*}", columns as usize, notes.join("; "))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Flags, String> {
        Flags::parse(&line.split(' ').map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn flags_come_in_any_order_and_have_the_classic_defaults() {
        let (board, delay) = (Board::Random { rows: 30, columns: 100 }, Duration::from_millis(150));
        assert_eq!(
            parse("-time 150 -gen 7 -random 30 100"),
            Ok(Flags { board, delay, generations: Some(7), seed: None })
        );
        let (board, delay) = (Board::Input("guns".into()), Duration::from_millis(200));
        assert_eq!(parse("-input guns -gen 0"), Ok(Flags { board, delay, generations: None, seed: None }));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, cause) in [
            ("-random 30", "COLUMNS of -random is missing"),
            ("-random 30 -time 5", "`-time` cannot be COLUMNS"),
            ("-random 0 5", "`0` cannot be ROWS"),
            ("-input a -time -1", "`-1` cannot be MS"),
            ("-input a -random 3 3", "one board"),
            ("-gen 3", "one board"),
            ("-input a --rule B3/S23", "`--rule` is not"),
        ] {
            assert!(parse(line).unwrap_err().contains(cause), "{line}: {:?}", parse(line));
        }
    }
}
