//! Named runs of colour, for fields and for rules with many states.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer};

use crate::{Color, Diagnostic};

enum Colors {
    Forwards(colorous::Gradient),
    /// Schemes for paper start from white, but empty space is dark here.
    Backwards(colorous::Gradient),
    Grey,
}

const GRADIENTS: [(&str, Colors); 13] = [
    ("viridis", Colors::Forwards(colorous::VIRIDIS)),
    ("magma", Colors::Forwards(colorous::MAGMA)),
    ("inferno", Colors::Forwards(colorous::INFERNO)),
    ("plasma", Colors::Forwards(colorous::PLASMA)),
    ("cividis", Colors::Forwards(colorous::CIVIDIS)),
    ("turbo", Colors::Forwards(colorous::TURBO)),
    ("grey", Colors::Grey),
    ("ocean", Colors::Backwards(colorous::YELLOW_GREEN_BLUE)),
    ("forest", Colors::Backwards(colorous::YELLOW_GREEN)),
    ("blue-red", Colors::Backwards(colorous::RED_BLUE)),
    ("brown-green", Colors::Forwards(colorous::BROWN_GREEN)),
    ("spectral", Colors::Backwards(colorous::SPECTRAL)),
    ("rainbow", Colors::Forwards(colorous::RAINBOW)),
];

/// A continuous palette, which files call by name. The default is viridis.
///
/// ```
/// use life_source::{Color, Gradient};
///
/// let grey: Gradient = "Grey".parse()?;
/// assert!(grey.spread(3).eq([Color([0; 3]), Color([128; 3]), Color([255; 3])]));
/// # Ok::<(), life_source::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gradient(usize);

impl Gradient {
    /// The name of every palette.
    pub fn names() -> impl Iterator<Item = &'static str> {
        GRADIENTS.iter().map(|(name, _)| *name)
    }

    /// The colour at this share of the way along, from 0 to 1.
    pub fn at(self, share: f64) -> Color {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        Color(match &GRADIENTS[self.0].1 {
            Colors::Forwards(colors) => colors.eval_continuous(share).as_array(),
            Colors::Backwards(colors) => colors.eval_continuous(1.0 - share).as_array(),
            Colors::Grey => [(share * 255.0).round() as u8; 3],
        })
    }

    /// So many colours, evenly spaced from the first to the last.
    pub fn spread(self, count: usize) -> impl Iterator<Item = Color> {
        (0..count).map(move |index| self.at(index as f64 / (count - 1).max(1) as f64))
    }
}

impl FromStr for Gradient {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let wanted = text.trim().to_lowercase().replace(['_', ' '], "-").replace("gray", "grey");
        let unknown = || Diagnostic::error(format!("unknown palette `{text}`")).suggest(&wanted, Self::names());
        Self::names().position(|name| name == wanted).map(Self).ok_or_else(unknown)
    }
}

impl fmt::Display for Gradient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(GRADIENTS[self.0].0)
    }
}

impl<'de> Deserialize<'de> for Gradient {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|error: Diagnostic| {
            de::Error::custom(format!("{}; {}", error.message(), error.help().unwrap_or_default()))
        })
    }
}

impl schemars::JsonSchema for Gradient {
    fn schema_name() -> Cow<'static, str> {
        "Gradient".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "The name of a continuous palette.",
            "type": "string",
            "examples": Self::names().collect::<Vec<_>>()
        })
    }
}

/// A palette laid over a range of numbers. Numbers past either end have that end's colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorScale {
    gradient: Gradient,
    low: f32,
    high: f32,
}

// Both ends are finite.
impl Eq for ColorScale {}

impl Default for ColorScale {
    fn default() -> Self {
        Self { gradient: Gradient::default(), low: 0.0, high: 1.0 }
    }
}

impl ColorScale {
    /// Gives `low` the palette's first colour and `high` its last. Either may be the larger.
    pub fn new(gradient: Gradient, low: f32, high: f32) -> Result<Self, Diagnostic> {
        if (high - low).is_normal() {
            return Ok(Self { gradient, low, high });
        }
        Err(Diagnostic::error("a range needs two different, finite numbers")
            .with_help("write the values that get the palette's first and last colour, such as (0, 1)"))
    }

    /// The palette.
    pub const fn gradient(self) -> Gradient {
        self.gradient
    }

    /// The numbers that have the first and the last colour.
    pub const fn range(self) -> (f32, f32) {
        (self.low, self.high)
    }

    /// How far along the palette a number lies, from 0 to 1.
    #[inline]
    pub fn share(self, value: f32) -> f32 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// A number's colour.
    pub fn color(self, value: f32) -> Color {
        self.gradient.at(self.share(value).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back_in_any_case() {
        for name in Gradient::names() {
            let gradient: Gradient = format!(" {} ", name.to_uppercase()).parse().unwrap();
            assert_eq!(gradient.to_string(), name);
            assert_ne!(gradient.at(0.0), gradient.at(0.5));
        }
        assert_eq!("gray".parse::<Gradient>(), "grey".parse());
        assert_eq!("virdis".parse::<Gradient>().unwrap_err().help(), Some("did you mean `viridis`?"));
    }

    #[test]
    fn a_scale_runs_either_way_and_stops_at_its_ends() {
        let scale = |low, high| ColorScale::new("grey".parse().unwrap(), low, high);
        let greys = |scale: ColorScale| [f32::MIN, -1.0, 0.0, 3.0, f32::MAX].map(|value| scale.color(value).0[0]);
        assert_eq!(scale(-1.0, 3.0).map(greys), Ok([0, 0, 64, 255, 255]));
        assert_eq!(scale(3.0, -1.0).map(greys), Ok([255, 255, 191, 0, 0]));
        for (low, high) in [(1.0, 1.0), (0.0, f32::NAN), (0.0, f32::INFINITY)] {
            assert!(scale(low, high).is_err());
        }
    }
}
