//! A number for each cell of a rectangle, from a table, an array or a picture.

use std::io::{self, Write};

use life_source::{Diagnostic, number_text};

use crate::bitmap::{self, Bitmap};
use crate::input::{Input, Outcome};
use crate::{MAX_FIELD_CELLS, NPY_SIGNATURE, npy};

/// The comma comes last: where it is the decimal mark, one of the others parts the numbers.
const SEPARATORS: [char; 3] = [';', '\t', ','];

/// The values of a field, as a file holds them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The number of columns; at least 1.
    pub width: u32,
    /// The number of rows; at least 1.
    pub height: u32,
    /// Row by row from the top. All are finite.
    pub values: Vec<f32>,
}

/// Reads a table of numbers, a NumPy array, or a PNG picture in which black is 0 and white is 1.
/// The content tells which.
///
/// ```
/// let grid = life_formats::read_field("heat.csv", b"0, 0.5\r\n1, -2e3\r\n")?;
/// assert_eq!((grid.width, grid.height, grid.values), (2, 2, vec![0.0, 0.5, 1.0, -2000.0]));
/// # Ok::<(), life_source::Diagnostic>(())
/// ```
pub fn read_field(name: &str, bytes: &[u8]) -> Result<Grid, Diagnostic> {
    if bytes.starts_with(bitmap::SIGNATURE) {
        return picture(bytes).map_err(|error| error.in_file(name));
    }
    if bytes.starts_with(NPY_SIGNATURE) {
        return npy::read_field(bytes).map_err(|error| error.in_file(name));
    }
    let text = life_source::decode(bytes);
    let input = Input::new(name, &text, usize::MAX);
    if input.text.contains('\0') {
        let error = Diagnostic::error("this is neither a table of numbers nor a PNG picture");
        return Err(error.in_file(name).with_help("save it as CSV, as PNG or as .npy"));
    }
    table(input)
}

/// Writes rows of `width` values as CSV, each with the fewest digits that read back as the same number.
pub fn write_field(out: impl Write, width: usize, values: &[f32]) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    for row in values.chunks(width.max(1)) {
        for (column, &value) in row.iter().enumerate() {
            write!(out, "{}{}", if column == 0 { "" } else { "," }, number_text(value))?;
        }
        writeln!(out)?;
    }
    out.flush()
}

fn table(input: Input) -> Outcome<Grid> {
    // Spreadsheets write rows of empty cells below the numbers.
    let numbers = input.text.trim_end_matches(|letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter));
    let rows = numbers.lines().filter(|line| !line.trim().is_empty() && !is_comment(line));
    let Some(first) = rows.clone().next() else {
        return Err(Diagnostic::error("the file holds no numbers").in_file(input.name));
    };
    let separator = SEPARATORS.into_iter().find(|&separator| first.trim().contains(separator));
    let (mut values, mut width) = (Vec::new(), None);
    for row in rows {
        let start = values.len();
        for word in words(row, separator) {
            if width.is_some_and(|width| values.len() - start == width) {
                return Err(ragged(input, word, "more", values.len() - start));
            }
            if values.len() as u64 == MAX_FIELD_CELLS {
                return Err(input.error(word, too_large()));
            }
            values.push(number(input, word)?);
        }
        let width = *width.get_or_insert(values.len());
        if values.len() - start < width {
            return Err(ragged(input, &row[row.trim_end().len()..], "fewer", width));
        }
    }
    let width = width.unwrap_or(1);
    Ok(Grid { width: width as u32, height: (values.len() / width) as u32, values })
}

/// The space tells it from a spreadsheet's `#N/A` or `#DIV/0!`.
fn is_comment(line: &str) -> bool {
    line.split_whitespace().next() == Some("#")
}

/// A row may end with its separator. With none, spaces part the numbers.
fn words(row: &str, separator: Option<char>) -> Box<dyn Iterator<Item = &str> + '_> {
    match separator {
        Some(separator) => Box::new(row.trim_end().split_terminator(separator).map(str::trim)),
        None => Box::new(row.split_whitespace()),
    }
}

fn number(input: Input, word: &str) -> Outcome<f32> {
    let digits = word.strip_prefix('"').and_then(|word| word.strip_suffix('"')).unwrap_or(word).trim();
    match digits.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(value),
        Ok(_) => Err(input.error(word, format!("`{digits}` is not a finite number")).with_help(format!(
            "a field holds numbers from {:e} to {:e}",
            f32::MIN,
            f32::MAX
        ))),
        Err(_) if digits.is_empty() => Err(input.error(word, "a number is missing here").with_help("write 0 for none")),
        Err(_) => {
            let help = match digits.replace(',', ".").parse::<f32>() {
                Ok(_) => "write numbers with a decimal point, such as 0.5",
                Err(_) => "a field's table holds only numbers, with no names for its rows or columns",
            };
            Err(input.error(word, format!("expected a number, found `{digits}`")).with_help(help))
        }
    }
}

fn ragged(input: Input, part: &str, more_or_fewer: &str, width: usize) -> Diagnostic {
    input
        .error(part, format!("this row has {more_or_fewer} numbers than the first, which has {width}"))
        .with_help("give every row the same length")
}

pub(crate) fn too_large() -> String {
    format!("the field is larger than the limit of {MAX_FIELD_CELLS} cells")
}

fn picture(bytes: &[u8]) -> Outcome<Grid> {
    let Bitmap { frame, samples, .. } = Bitmap::decode(bytes, png::Transformations::EXPAND, usize::MAX, &too_large())?;
    let sample_bytes = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let pixels = samples.chunks(sample_bytes * frame.color_type.samples());
    let values = pixels.map(|pixel| brightness(pixel, sample_bytes)).collect();
    Ok(Grid { width: frame.width, height: frame.height, values })
}

/// By the weights of Rec. 601, over a black background. Whole weights leave a grey exactly as it is.
fn brightness(pixel: &[u8], sample_bytes: usize) -> f32 {
    let full = if sample_bytes == 2 { 65_535.0 } else { 255.0 };
    let sample = |index: usize| {
        pixel[index * sample_bytes..][..sample_bytes].iter().fold(0.0, |high, &low| high * 256.0 + f64::from(low))
    };
    let count = pixel.len() / sample_bytes;
    let grey = if count < 3 { sample(0) } else { (299.0 * sample(0) + 587.0 * sample(1) + 114.0 * sample(2)) / 1000.0 };
    let opacity = if count.is_multiple_of(2) { sample(count - 1) / full } else { 1.0 };
    (grey / full * opacity) as f32
}
