//! The names and colours of states, and what they are when a file gives none.

use life_expr::Unary;
use life_source::Color;

const CLASSIC_DEAD: Color = Color([37, 52, 31]);
const CLASSIC_ALIVE: Color = Color([167, 237, 139]);
pub(crate) const NIGHT: Color = Color([16, 18, 24]);

/// How one state is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateInfo {
    /// A name that no other state of the rule has.
    pub name: String,
    /// The colour of its cells.
    pub color: Color,
}

impl StateInfo {
    /// The colour is written as 0xRRGGBB.
    pub(crate) fn new(name: impl Into<String>, color: u32) -> Self {
        let [_, channels @ ..] = color.to_be_bytes();
        Self { name: name.into(), color: Color(channels) }
    }

    /// States that are named by their numbers, in colours that are easy to tell apart.
    pub(crate) fn numbered(count: usize) -> Vec<Self> {
        let color = |state| match (count, state) {
            (2, 0) => CLASSIC_DEAD,
            (2, _) => CLASSIC_ALIVE,
            (_, 0) => NIGHT,
            _ => hue((state - 1) as f64 * 0.618_034),
        };
        (0..count).map(|state| Self { name: state.to_string(), color: color(state) }).collect()
    }

    /// The states of a rule in which cells are born, live and fade away.
    pub(crate) fn ageing(count: usize) -> Vec<Self> {
        let info = |state: usize| match state {
            0 => Self { name: "dead".into(), color: CLASSIC_DEAD },
            1 => Self { name: "alive".into(), color: CLASSIC_ALIVE },
            _ => Self { name: format!("dying {}", state - 1), color: CLASSIC_DEAD },
        };
        let mut states: Vec<_> = (0..count).map(info).collect();
        fade_after(&mut states, 1);
        states
    }
}

/// Shades the states after `last` from its colour towards the background's.
pub(crate) fn fade_after(states: &mut [StateInfo], last: usize) {
    let (from, to, steps) = (states[last].color, states[0].color, (states.len() - last) as f64);
    for (step, state) in states[last..].iter_mut().enumerate().skip(1) {
        state.color = blend(from, to, 0.2 + 0.75 * step as f64 / steps);
    }
}

pub(crate) fn blend(from: Color, to: Color, share: f64) -> Color {
    let mix = |from: u8, to: u8| (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8;
    Color(std::array::from_fn(|channel| mix(from.0[channel], to.0[channel])))
}

/// A bright colour, `turns` of the way round the colour wheel from orange.
fn hue(turns: f64) -> Color {
    let channel = |phase: f64| (165.0 + 90.0 * Unary::Cos.of(360.0 * (turns + 0.08 - phase))) as u8;
    Color([0.0, 1.0 / 3.0, 2.0 / 3.0].map(channel))
}
