//! Colours as files write them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use crate::Diagnostic;

const SPELLINGS: &str = "a colour such as \"#3f9b4b\", \"orange\" or [63, 155, 75]";

/// Red, green and blue. Files write it as `"#3f9b4b"`, as any other CSS colour, or as three numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl FromStr for Color {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let unknown = |_| Diagnostic::error(format!("expected {SPELLINGS}, found `{text}`"));
        let rgba = color::parse_color(text).map_err(unknown)?.to_alpha_color::<color::Srgb>().to_rgba8();
        Ok(Self([rgba.r, rgba.g, rgba.b]))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl serde::Serialize for Color {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColorVisitor)
    }
}

struct ColorVisitor;

impl<'de> Visitor<'de> for ColorVisitor {
    type Value = Color;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SPELLINGS)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
        text.parse().map_err(|error: Diagnostic| E::custom(error.message()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Color, A::Error> {
        let numbers = Vec::<i64>::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        let channels: Option<Vec<u8>> = numbers.into_iter().map(|number| number.try_into().ok()).collect();
        let channels = channels.and_then(|channels| channels.try_into().ok());
        channels.map(Color).ok_or_else(|| de::Error::custom("a colour has three numbers, each from 0 to 255"))
    }
}

impl schemars::JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A CSS colour such as \"#3f9b4b\" or \"orange\", or red, green and blue from 0 to 255.",
            "anyOf": [
                { "type": "string" },
                {
                    "type": "array",
                    "items": { "type": "integer", "minimum": 0, "maximum": 255 },
                    "minItems": 3,
                    "maxItems": 3
                }
            ]
        })
    }
}
