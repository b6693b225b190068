//! Formulas as files write them.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

/// The text of a formula or of statements. Files write it as a string, a list of lines, a number or a truth.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Formula(String);

impl Formula {
    /// The text. The lines of a list are joined by line feeds.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Formula {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormulaVisitor).map(Self)
    }
}

struct FormulaVisitor;

impl<'de> Visitor<'de> for FormulaVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a formula in double quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<String, E> {
        Ok(truth.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<String, E> {
        if number.is_finite() { Ok(number.to_string()) } else { Err(E::custom("expected a finite number")) }
    }

    /// RON gives this for a word without quotation marks.
    fn visit_unit<E: de::Error>(self) -> Result<String, E> {
        Err(E::custom("expected a formula in double quotes"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, lines: A) -> Result<String, A::Error> {
        Ok(Vec::<String>::deserialize(de::value::SeqAccessDeserializer::new(lines))?.join("\n"))
    }
}

impl schemars::JsonSchema for Formula {
    fn schema_name() -> Cow<'static, str> {
        "Formula".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A formula such as \"count(fire) > 0\", a list of its lines, or a plain value.",
            "anyOf": [
                { "type": "string" },
                { "type": "array", "items": { "type": "string" } },
                { "type": "number" },
                { "type": "boolean" }
            ]
        })
    }
}
