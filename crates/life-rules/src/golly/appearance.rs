//! The `@COLORS` and `@NAMES` sections. As in Golly, states that the rule lacks are passed over.

use life_source::Color;

use super::Section;
use crate::compiled::{Parts, one_line};
use crate::states::blend;

pub(super) fn colour(parts: &mut Parts, section: &Section) {
    for line in section.lines() {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [r, g, b, to_r, to_g, to_b, ..] => {
                let steps = (parts.states.len() - 2).max(1) as f64;
                for (step, state) in parts.states[1..].iter_mut().enumerate() {
                    state.color = blend(Color([r, g, b]), Color([to_r, to_g, to_b]), step as f64 / steps);
                }
            }
            [state, r, g, b, ..] => {
                if let Some(state) = parts.states.get_mut(usize::from(state)) {
                    state.color = Color([r, g, b]);
                }
            }
            _ if parts.warnings.len() >= super::table::MAX_WARNINGS => {}
            _ => {
                let message = "expected a state and its red, green and blue, or six numbers for a gradient";
                parts.warnings.push(parts.origin.source.error_at(line, message).into_warning());
            }
        }
    }
}

pub(super) fn name(parts: &mut Parts, section: &Section) {
    for (number, name) in section.lines().filter_map(|line| line.split_once(char::is_whitespace)) {
        let Some(state) = number.parse::<usize>().ok().filter(|&state| state < parts.states.len()) else { continue };
        let mut name = one_line(name);
        while parts.states.iter().enumerate().any(|(other, info)| other != state && info.name == name) {
            name = format!("{name} ({state})");
        }
        parts.states[state].name = name;
        parts.named_states = true;
    }
}
