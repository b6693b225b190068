//! NumPy's `.npy`: a line of Python that gives the type and the shape of an array, and then its bytes.

use std::io::{self, Write};

use life_source::Diagnostic;

use crate::input::Outcome;
use crate::{Grid, MAX_FIELD_CELLS, field};

/// How every such file starts.
pub const NPY_SIGNATURE: &[u8] = b"\x93NUMPY";

/// The values start at a multiple of this, so that the file can be mapped into memory.
const ALIGNMENT: usize = 64;

/// What the array in a `.npy` file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NpyType {
    /// A byte each.
    States,
    /// A little-endian `f32` each.
    Field,
}

/// Starts a `.npy` file. Its values have to follow, row by row.
pub fn write_npy_header(mut out: impl Write, values: NpyType, (width, height): (u64, u64)) -> io::Result<()> {
    let descr = if values == NpyType::States { "|u1" } else { "<f4" };
    let line = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    // The version and the length take two bytes each.
    let before = NPY_SIGNATURE.len() + 4;
    let length = (before + line.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let line = format!("{line:0$}\n", length - 1);
    out.write_all(&[NPY_SIGNATURE, &[1, 0], &(length as u16).to_le_bytes(), line.as_bytes()].concat())
}

/// Reads a value from the low bytes of a word.
type FromBits = fn(u64) -> f32;

struct Header<'a> {
    /// The byte order, the kind and the size of a value, such as `<f4`.
    descr: &'a str,
    is_by_column: bool,
    shape: Vec<u64>,
}

impl<'a> Header<'a> {
    /// It comes with the bytes that follow it.
    fn read(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (length, rest) = match *bytes.strip_prefix(NPY_SIGNATURE)? {
            [1, 0, a, b, ref rest @ ..] => ([a, b, 0, 0], rest),
            [2 | 3, 0, a, b, c, d, ref rest @ ..] => ([a, b, c, d], rest),
            _ => return None,
        };
        let (line, values) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        let line = str::from_utf8(line).ok()?;
        let after = |key| Some(line.split_once(key)?.1.strip_prefix(['\'', '"'])?.split_once(':')?.1.trim_start());
        let descr = after("descr")?.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
        let is_by_column = match after("fortran_order")?.split([',', ' ', '}']).next()? {
            "True" => true,
            "False" => false,
            _ => return None,
        };
        let (sides, _) = after("shape")?.strip_prefix('(')?.split_once(')')?;
        let shape = sides.trim().split_terminator(',').map(|side| side.trim().parse().ok()).collect::<Option<_>>()?;
        Some((Self { descr: descr.unwrap_or("a record"), is_by_column, shape }, values))
    }

    /// The size of a value, and what reads one.
    fn number(&self) -> Option<(usize, FromBits)> {
        Some(match self.descr.strip_prefix(['<', '>', '|'])? {
            "b1" | "u1" => (1, |bits| bits as f32),
            "u2" => (2, |bits| bits as f32),
            "u4" => (4, |bits| bits as f32),
            "u8" => (8, |bits| bits as f32),
            "i1" => (1, |bits| f32::from(bits as i8)),
            "i2" => (2, |bits| f32::from(bits as i16)),
            "i4" => (4, |bits| bits as i32 as f32),
            "i8" => (8, |bits| bits as i64 as f32),
            "f4" => (4, |bits| f32::from_bits(bits as u32)),
            "f8" => (8, |bits| f64::from_bits(bits) as f32),
            _ => return None,
        })
    }
}

pub(crate) fn read_field(bytes: &[u8]) -> Outcome<Grid> {
    let damaged = || Diagnostic::error("the NumPy array is damaged or cut short").with_help("save it again");
    let (header, data) = Header::read(bytes).ok_or_else(damaged)?;
    let (size, number) = header.number().ok_or_else(|| {
        Diagnostic::error(format!("the array's type is {}, which a field cannot take", header.descr))
            .with_help("save `array.astype(numpy.float32)`")
    })?;
    let [height @ (1..), width @ (1..)] = header.shape[..] else {
        let error = Diagnostic::error(format!("the array has the shape {:?}", header.shape));
        return Err(error.with_help("a field has rows and columns, and at least one of each"));
    };
    if width.saturating_mul(height) > MAX_FIELD_CELLS {
        return Err(Diagnostic::error(field::too_large()));
    }
    let (width, height) = (width as usize, height as usize);
    if data.len() != width * height * size {
        return Err(damaged());
    }
    let (is_big_endian, push) = (header.descr.starts_with('>'), |bits: u64, byte: &u8| bits << 8 | u64::from(*byte));
    let value = |index: usize| {
        let (row, column) = (index / width, index % width);
        let bytes = data[size * if header.is_by_column { column * height + row } else { index }..][..size].iter();
        let value = number(if is_big_endian { bytes.fold(0, push) } else { bytes.rev().fold(0, push) });
        let error = || Diagnostic::error(format!("the value at [{row}, {column}] is not a finite number of 32 bits"));
        value.is_finite().then_some(value).ok_or_else(error)
    };
    let values = (0..width * height).map(value).collect::<Outcome<_>>()?;
    Ok(Grid { width: width as u32, height: height as u32, values })
}
