//! Runs to cells.
//!
//! A soup's runs are short and random, so a branch on any of them would be mispredicted half the time.
//! The inner loop has none: for every byte it stores 16 cells of that byte's state into a row buffer, and
//! advances by the run's length, or by nothing for a digit. Anything rarer is left to a plain parser.

use life_core::{Cells, MAX_COORDINATE, Point, State};

use crate::canvas::Canvas;
use crate::input::{Input, Outcome};
use crate::stream::Stream;

/// Bytes that the inner loop takes between checks for room.
const BATCH: usize = 256;
/// The longest run that goes through the buffer.
const SHORT_RUN: u64 = 256;
/// The buffer is drawn once it holds this many cells.
const FULL: usize = 2048;
const CAPACITY: usize = 4096;
const STORE: usize = 16;
const STATES_PER_PREFIX: u32 = 24;

/// Which letters stand for which states.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Rle,
    /// Two-state RLE with `B` for `b` and `O` for `o`.
    Capitals,
    /// MCell's, in lines that start with `#L`.
    MCell,
}

impl Dialect {
    /// The state of a letter that needs no prefix and cannot be one.
    const fn state(self, letter: u8) -> Option<State> {
        match (self, letter) {
            (_, b'.') | (Self::Rle, b'b') | (Self::Capitals, b'B') => Some(0),
            (Self::Rle, b'o' | b'z') | (Self::Capitals, b'O') => Some(1),
            (_, b'A'..=b'X') => Some(letter - b'A' + 1),
            _ => None,
        }
    }

    /// How many lots of 24 states a prefix adds.
    const fn prefix(self, letter: u8) -> Option<u8> {
        match (self, letter) {
            (Self::Rle, b'p'..=b'y') => Some(letter - b'p' + 1),
            (Self::MCell, b'a'..=b'j') => Some(letter - b'a' + 1),
            _ => None,
        }
    }

    const fn tokens(self) -> [Token; 256] {
        let mut tokens = [Token { cells: [0; STORE], kind: RARE, stops: 0, advances: 0, next_length: 0 }; 256];
        let mut byte = 0;
        while byte < 128u8 {
            let token = &mut tokens[byte as usize];
            if let Some(state) = self.state(byte) {
                *token = Token { cells: [state; STORE], kind: 0, stops: RARE, advances: 0xff, next_length: 1 };
            } else if byte.is_ascii_digit() && byte != b'0' {
                (token.kind, token.stops, token.next_length) = (DIGIT, RARE | DIGIT, byte - b'0');
            } else if byte == b'\n' {
                // Like a digit, it ends the loop after one, since it may then be splitting a count.
                (token.kind, token.stops, token.next_length) = (DIGIT, RARE, 1);
            }
            byte += 1;
        }
        tokens
    }
}

const RARE: u8 = 1;
const DIGIT: u8 = 2;

/// What the inner loop does with a byte.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Token {
    cells: [State; STORE],
    kind: u8,
    /// The kinds of byte that end the loop if they come next.
    stops: u8,
    /// All ones for a state's letter, 0 for a digit or a line end.
    advances: u8,
    /// The length of the run if a letter comes next.
    next_length: u8,
}

static TOKENS: [[Token; 256]; 3] = [Dialect::Rle.tokens(), Dialect::Capitals.tokens(), Dialect::MCell.tokens()];

pub(crate) struct Decoded {
    pub(crate) cells: Cells,
    /// The number of rows that were begun.
    pub(crate) rows: u64,
    /// Whether there was a `!`.
    pub(crate) ended: bool,
}

/// Decodes the runs that start `skipped` bytes into the held text, and whose top-left cell is `origin`.
/// The stream is left just after `!`, or else with its last part held.
pub(crate) fn decode(stream: &mut Stream, mut skipped: usize, origin: Point, dialect: Dialect) -> Outcome<Decoded> {
    let (mut canvas, mut at) = (Canvas::default(), origin);
    let ended = loop {
        let (input, is_last) = (stream.held(), stream.is_at_end());
        let mut decoder = Decoder::new(input, is_last, dialect, &mut canvas, origin.x, at);
        decoder.rest = &input.text[std::mem::take(&mut skipped)..];
        let ended = decoder.run()?;
        let taken = input.offset(decoder.rest);
        at = decoder.at;
        if ended {
            stream.skip(taken);
        }
        if ended || is_last {
            break ended;
        }
        stream.advance(taken)?;
    };
    Ok(Decoded { cells: canvas.finish(), rows: at.y.abs_diff(origin.y) + 1, ended })
}

/// Decodes a text that is all there, from `(0, 0)`.
pub(crate) fn decode_whole(input: Input, dialect: Dialect) -> Outcome<Cells> {
    let mut canvas = Canvas::default();
    Decoder::new(input, true, dialect, &mut canvas, 0, Point::default()).run()?;
    Ok(canvas.finish())
}

/// What the plain parser came to.
#[derive(PartialEq)]
enum Taken {
    Run,
    /// The final `!`.
    End,
    /// Nothing, since the rest of it is in the next part of the text.
    Nothing,
}

/// Decodes one part of the text.
struct Decoder<'a> {
    input: Input<'a>,
    is_last: bool,
    dialect: Dialect,
    rest: &'a str,
    canvas: &'a mut Canvas,
    /// The column at which rows start.
    left: i64,
    /// Where the buffer's first cell belongs.
    at: Point,
    buffer: [State; CAPACITY + STORE],
    filled: usize,
}

impl<'a> Decoder<'a> {
    fn new(input: Input<'a>, is_last: bool, dialect: Dialect, canvas: &'a mut Canvas, left: i64, at: Point) -> Self {
        Self { input, is_last, dialect, rest: input.text, canvas, left, at, buffer: [0; _], filled: 0 }
    }

    /// Takes all the whole runs, and says whether they ended with `!`.
    fn run(&mut self) -> Outcome<bool> {
        let mut taken = Taken::Run;
        while taken == Taken::Run && !self.rest.is_empty() {
            if self.filled >= FULL {
                self.draw_buffer()?;
            }
            if self.take_short_runs() {
                taken = self.take_any()?;
            }
        }
        self.draw_buffer().map(|()| taken == Taken::End)
    }

    /// Leaves `rest` to be taken with the next part of the text.
    const fn leave(&mut self, rest: &'a str) -> Taken {
        self.rest = rest;
        Taken::Nothing
    }

    const fn is_cut_off(&self) -> bool {
        self.rest.is_empty() && !self.is_last
    }

    /// Takes a batch of runs of up to nine cells, and says whether it stopped at something else.
    fn take_short_runs(&mut self) -> bool {
        let tokens = &TOKENS[self.dialect as usize];
        let batch = &self.rest.as_bytes()[..self.rest.len().min(BATCH)];
        let (mut filled, mut length, mut stops, mut taken) = (self.filled, 1, RARE, 0);
        while let Some(&byte) = batch.get(taken) {
            let token = &tokens[usize::from(byte)];
            if token.kind & stops != 0 {
                break;
            }
            // A batch never reaches the capacity; the remainder only spares a bounds check.
            self.buffer[filled % CAPACITY..][..STORE].copy_from_slice(&token.cells);
            filled += usize::from(length & token.advances);
            (length, stops) = (token.next_length, token.stops);
            taken += 1;
        }
        let unused_digit = usize::from(stops != RARE);
        self.rest = &self.rest[taken - unused_digit..];
        self.filled = filled;
        taken < BATCH
    }

    /// Takes one run or row end.
    fn take_any(&mut self) -> Outcome<Taken> {
        let blanks = self.rest;
        self.skip_blanks();
        if self.is_cut_off() {
            // The last line may be the start of a comment.
            return Ok(self.leave(&blanks[blanks.rfind('\n').unwrap_or(0)..]));
        }
        let start = self.rest;
        let count = self.take_count()?;
        let Some(&letter) = self.rest.as_bytes().first() else {
            let cut_short = || self.input.error(start, "the pattern stops in the middle of a run");
            let may_stop = start.is_empty() || !self.is_last;
            return if may_stop { Ok(self.leave(start)) } else { Err(cut_short().with_help("the file was cut short")) };
        };
        match letter {
            b'!' => self.rest = &self.rest[1..],
            b'$' => {
                self.draw_buffer()?;
                self.at = Point::new(self.left, advanced(self.at.y, count));
                self.rest = &self.rest[1..];
            }
            _ => {
                let Some(state) = self.take_state(letter)? else { return Ok(self.leave(start)) };
                self.add_run(count, state, &start[..start.len() - self.rest.len()])?;
            }
        }
        Ok(if letter == b'!' { Taken::End } else { Taken::Run })
    }

    /// Takes a count, which a line end may split. As in Golly, none or 0 means 1.
    fn take_count(&mut self) -> Outcome<u64> {
        let start = self.rest;
        let mut count: u64 = 0;
        while let Some(digit) = self.rest.bytes().next().filter(u8::is_ascii_digit) {
            count = count.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
            self.rest = &self.rest[1..];
            self.skip_blanks();
        }
        if count > 2 * MAX_COORDINATE as u64 {
            let message = format!("this run is longer than the limit of 2^{} cells", MAX_COORDINATE.ilog2() + 1);
            return Err(self.input.error(&start[..start.len() - self.rest.len()], message));
        }
        Ok(count.max(1))
    }

    /// `None` if the state is cut off.
    fn take_state(&mut self, letter: u8) -> Outcome<Option<State>> {
        let start = self.rest;
        if let Some(state) = self.dialect.state(letter) {
            self.rest = &start[1..];
            return Ok(Some(state));
        }
        let prefix = self.dialect.prefix(letter).ok_or_else(|| self.unexpected(start))?;
        self.rest = &start[1..];
        self.skip_blanks();
        match self.rest.as_bytes().first() {
            Some(last @ b'A'..=b'X') => {
                self.rest = &self.rest[1..];
                let state = u32::from(prefix) * STATES_PER_PREFIX + u32::from(last - b'A') + 1;
                let letters = &start[..start.len() - self.rest.len()];
                let too_high = |_| self.input.error(letters, format!("state {state} is past the limit of 255"));
                State::try_from(state).map(Some).map_err(too_high)
            }
            None if self.is_cut_off() => Ok(None),
            // Collections of syntheses mark some of their live cells with these letters.
            _ if matches!(letter, b'x' | b'y') => Ok(Some(1)),
            _ => Err(self.unexpected(start)),
        }
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while self.rest.as_bytes().first().is_some_and(|byte| !(b'$'..=b'z').contains(byte)) {
            self.rest = self.rest.trim_start();
            self.rest = match self.rest.as_bytes() {
                [b'#', b'L' | b'l', ..] if self.dialect == Dialect::MCell => &self.rest[2..],
                [b'#', ..] => &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..],
                _ => return,
            };
        }
    }

    fn add_run(&mut self, length: u64, state: State, part: &str) -> Outcome<()> {
        if length <= SHORT_RUN {
            self.buffer[self.filled..][..length as usize].fill(state);
            self.filled += length as usize;
            return Ok(());
        }
        self.draw_buffer()?;
        if state != 0 {
            self.canvas.run(self.input, self.at, length, state, part)?;
        }
        self.at.x = advanced(self.at.x, length);
        Ok(())
    }

    fn draw_buffer(&mut self) -> Outcome<()> {
        self.canvas.row(self.input, self.at, &self.buffer[..self.filled], &self.rest[..0])?;
        self.at.x = advanced(self.at.x, std::mem::take(&mut self.filled) as u64);
        Ok(())
    }

    #[cold]
    fn unexpected(&self, rest: &str) -> life_source::Diagnostic {
        self.input.unexpected(rest, "the cells").with_help(match self.dialect {
            Dialect::MCell => "cells are `.` and `A` to `jO`, and `$` ends a row",
            _ => "cells are `b` and `o`, or `.` and `A` to `yO`; `$` ends a row and `!` the pattern",
        })
    }
}

/// A coordinate moved on. It stops just past the limit, where no live cell is accepted.
fn advanced(coordinate: i64, by: u64) -> i64 {
    coordinate.saturating_add_unsigned(by).min(MAX_COORDINATE)
}
