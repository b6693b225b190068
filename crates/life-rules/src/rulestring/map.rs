//! MAP rules: a bit for every window, in base 64.

use super::windows::{Around, CENTRE, Windows};
use super::{Fault, state_count};

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const LENGTHS: [(usize, Around); 3] = [(86, Around::Moore), (22, Around::Hexagonal), (6, Around::VonNeumann)];

/// A window's place in the list of bits: its cells in reading order, as a binary number.
/// Golly reads a hexagon's rows from the bottom up, unless the rule gives a number of states.
fn position(window: u16, around: Around, gives_states: bool) -> usize {
    let rows = if around == Around::Hexagonal && !gives_states { [6, 3, 0] } else { [0, 3, 6] };
    let cells = rows.into_iter().flat_map(|row| row..row + 3).filter(|bit| (around.mask() | CENTRE) >> bit & 1 == 1);
    cells.fold(0, |position, bit| position << 1 | usize::from(window >> bit & 1))
}

pub(super) fn parse(text: &str) -> Result<Windows, Fault<'_>> {
    let body = &text[3..];
    // A slash is also a digit, so only the length tells where the number of states begins.
    let shape = LENGTHS.into_iter().find_map(|(length, around)| {
        let (digits, rest) = body.split_at_checked(length)?;
        match rest.trim_start_matches('=') {
            "" => Some((digits, around, None)),
            rest => Some((digits, around, Some(rest.strip_prefix('/').filter(|states| states.len() <= 4)?))),
        }
    });
    let wrong_length = || Fault::new(body, "a MAP rule has 86, 22 (hexagonal) or 6 (von Neumann) base-64 digits");
    let (digits, around, states) = shape.ok_or_else(wrong_length)?;
    let value = |digit| DIGITS.find(digit).ok_or_else(|| Fault::new(digit, format!("`{digit}` is no base-64 digit")));
    let values: Vec<usize> = digits.matches(|_| true).map(value).collect::<Result<_, _>>()?;
    let lives = |window| {
        let position = position(window, around, states.is_some());
        values[position / 6] >> (5 - position % 6) & 1 == 1
    };
    Ok(Windows::new(states.map_or(Ok(2), state_count)?, around, lives))
}

pub(super) fn spell(windows: &Windows) -> String {
    let suffices = |around: Around| (0..512).all(|w| windows.lives(w) == windows.lives(w & (around.mask() | CENTRE)));
    let (length, around) = LENGTHS.into_iter().rfind(|&(_, around)| suffices(around)).unwrap_or(LENGTHS[0]);
    let mut values = vec![0; length];
    for window in (0..512).filter(|&window| windows.lives(window)) {
        let position = position(window, around, windows.states > 2);
        values[position / 6] |= 1 << (5 - position % 6);
    }
    let digits: String = values.into_iter().map(|value: usize| &DIGITS[value..=value]).collect();
    if windows.states == 2 { format!("MAP{digits}") } else { format!("MAP{digits}/{}", windows.states) }
}
