//! A field's values as text: words of little-endian `f32`s in base64, where `N*` before one value repeats it.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use life_core::{FieldValues, Topology};
use life_rules::Compiled;
use life_source::{Diagnostic, Place};
use serde::Deserialize;

use super::read::within;
use crate::notice::failure;

const VALUES_PER_LINE: usize = 21;
/// Fewer equal values than this are written out.
const SHORTEST_RUN: u64 = 4;
const MAX_LINE_BYTES: u64 = 4096;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedField {
    name: String,
    values: String,
}

pub(super) fn write(out: &mut impl Write, values: impl Iterator<Item = f32>) -> io::Result<()> {
    let (mut bits, mut waiting) = (values.map(f32::to_bits).peekable(), Vec::new());
    let end_line = |out: &mut dyn Write, waiting: &mut Vec<u8>| {
        if waiting.is_empty() { Ok(()) } else { writeln!(out, "{}", BASE64.encode(waiting.drain(..))) }
    };
    while let Some(value) = bits.next() {
        let mut count = 1;
        while bits.next_if_eq(&value).is_some() {
            count += 1;
        }
        if count >= SHORTEST_RUN {
            end_line(out, &mut waiting)?;
            writeln!(out, "{count}*{}", BASE64.encode(value.to_le_bytes()))?;
            continue;
        }
        for _ in 0..count {
            waiting.extend(value.to_le_bytes());
            if waiting.len() == VALUES_PER_LINE * size_of::<f32>() {
                end_line(out, &mut waiting)?;
            }
        }
    }
    end_line(out, &mut waiting)
}

/// Takes the bytes of the values out of `room`.
pub(super) fn read(text: impl Read, room: &mut usize) -> Result<Vec<f32>, Diagnostic> {
    let (mut text, mut line, mut values) = (BufReader::new(text), String::new(), Vec::new());
    for number in 1.. {
        line.clear();
        let length = text.by_ref().take(MAX_LINE_BYTES).read_line(&mut line).map_err(failure)?;
        let at_line = |error: Diagnostic| error.marking(&line, 0..0).counted_from((number, 1));
        if length == 0 {
            break;
        } else if length as u64 == MAX_LINE_BYTES {
            return Err(at_line(failure(format!("a line passes the limit of {MAX_LINE_BYTES} bytes"))));
        }
        line.split_whitespace().try_for_each(|word| read_word(word, &mut values, room)).map_err(at_line)?;
    }
    Ok(values)
}

fn read_word(word: &str, values: &mut Vec<f32>, room: &mut usize) -> Result<(), Diagnostic> {
    let damaged = || failure("the values are damaged").with_help("copy or save the snapshot again");
    let (count, digits) = word.split_once('*').unwrap_or(("1", word));
    let (count, bytes) = count.parse::<u64>().ok().zip(BASE64.decode(digits).ok()).ok_or_else(damaged)?;
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    let (whole, rest) = bytes.as_chunks();
    let decoded = whole.iter().map(|&bytes| f32::from_le_bytes(bytes));
    if !rest.is_empty() || (count != 1 && whole.len() != 1) || !decoded.clone().all(f32::is_finite) {
        return Err(damaged());
    }
    *room = room.checked_sub(bytes.len().saturating_mul(count)).ok_or_else(|| {
        failure("the fields need more memory than a file may take").with_help("a larger `memory_mb` raises the limit")
    })?;
    match whole {
        [bytes] => values.resize(values.len() + count, f32::from_le_bytes(*bytes)),
        _ => values.extend(decoded),
    }
    Ok(())
}

/// The values of each of the rule's fields, in its order, if the snapshot has just those and each fills the world.
pub(super) fn checked(
    saved: &[SavedField],
    mut skimmed: BTreeMap<usize, Result<Vec<f32>, Diagnostic>>,
    (rule, topology): (&Compiled, Topology),
    mut room: usize,
    place: &Place,
) -> Result<Vec<FieldValues>, Diagnostic> {
    let (extent, names) = (topology.extent(), || rule.fields().iter().map(|field| &field.name));
    for (index, SavedField { name, .. }) in saved.iter().enumerate() {
        let place = place.index(index).field("name");
        if names().all(|other| other != name) {
            return Err(place.error(format!("the rule has no field `{name}`")).suggest(name, names()));
        } else if saved[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(place.error(format!("the field `{name}` is given twice")));
        }
    }
    let values = |name: &String| {
        let absent = || place.key().error(format!("the values of the field `{name}` are missing"));
        let index = saved.iter().position(|field| field.name == *name).ok_or_else(absent)?;
        let values = skimmed.remove(&index).unwrap_or_else(|| read(saved[index].values.as_bytes(), &mut room));
        let place = place.index(index).field("values");
        let values = values.map_err(within(place.clone(), "a field"))?;
        if values.len() as u128 != extent.area() {
            let (found, wanted) = (values.len(), extent.area());
            return Err(place.error(format!("the field `{name}` has {found} values, and the world has {wanted} cells")));
        }
        Ok(FieldValues::new(name.as_str(), extent, values))
    };
    names().map(values).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bit_survives_and_runs_are_short() {
        let odd = [0.0, -0.0, f32::MAX, f32::MIN_POSITIVE, 1e-45, 0.1, 0.1, 0.1];
        let values: Vec<f32> = odd.into_iter().chain([1.0; 9000]).chain((0..50).map(|n| n as f32 / 7.0)).collect();
        let mut text = Vec::new();
        write(&mut text, values.iter().copied()).unwrap();
        assert!(text.len() < 400, "{} bytes", text.len());
        let read = read(&text[..], &mut (1 << 20)).unwrap();
        assert!(read.iter().map(|value| value.to_bits()).eq(values.iter().map(|value| value.to_bits())));
    }

    #[test]
    fn damage_and_excess_are_refused_with_their_line() {
        for (word, cause) in [
            ("AAAA", "damaged"),
            ("AADAfw", "damaged"),
            ("x*AACAPw", "damaged"),
            ("5*", "damaged"),
            ("18446744073709551615*AACAPw", "memory"),
        ] {
            let error = read(format!("AACAPw\n{word}\n").as_bytes(), &mut 1000).unwrap_err();
            assert!(error.message().contains(cause) && error.line() == Some(2), "{word}: {error}");
        }
    }
}
