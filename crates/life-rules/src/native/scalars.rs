//! Values that can be written in more than one way. Serde's `untagged` would lose their places.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// A number, or a name.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub(super) enum Scalar {
    Number(f64),
    Text(String),
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// One number or name, or a list of them.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub(super) enum Scalars {
    One(Scalar),
    Many(Vec<Scalar>),
}

impl Scalars {
    pub(super) fn items(&self) -> &[Scalar] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

impl<'de> Deserialize<'de> for Scalars {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarsVisitor)
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Scalars::deserialize(deserializer)? {
            Scalars::One(item) => Ok(item),
            Scalars::Many(_) => Err(D::Error::custom("expected one number or name, found a list")),
        }
    }
}

struct ScalarsVisitor;

impl<'de> Visitor<'de> for ScalarsVisitor {
    type Value = Scalars;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or text in double quotes")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Scalars, E> {
        Ok(Scalars::One(Scalar::Number(number)))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Scalars, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Scalars, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E>(self, text: &str) -> Result<Scalars, E> {
        Ok(Scalars::One(Scalar::Text(text.to_owned())))
    }

    fn visit_unit<E: Error>(self) -> Result<Scalars, E> {
        Err(E::custom("expected a number, or text in double quotes"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Scalars, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Scalars::Many)
    }
}

/// Two whole numbers, or as many as `MOST`, in round or square brackets.
pub(super) struct Numbers<const MOST: usize> {
    pub(super) pair: (i32, i32),
    pub(super) third: Option<i32>,
}

impl<'de, const MOST: usize> Deserialize<'de> for Numbers<MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let whole = |item: &Scalar| match *item {
            Scalar::Number(number) if f64::from(number as i32) == number => Some(number as i32),
            _ => None,
        };
        let numbers: Option<Vec<_>> = Scalars::deserialize(deserializer)?.items().iter().map(whole).collect();
        match numbers.as_deref() {
            Some(&[first, second]) => Ok(Self { pair: (first, second), third: None }),
            Some(&[first, second, third]) if MOST == 3 => Ok(Self { pair: (first, second), third: Some(third) }),
            _ if MOST == 3 => Err(D::Error::custom("expected two or three whole numbers, such as [1, -2, 5]")),
            _ => Err(D::Error::custom("expected two whole numbers, such as [1, 2]")),
        }
    }
}

impl<const MOST: usize> JsonSchema for Numbers<MOST> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Numbers{MOST}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "integer" }, "minItems": 2, "maxItems": MOST })
    }
}

/// A map that keeps its order and refuses repeated keys.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(inline)]
pub struct Entries<T>(#[schemars(with = "BTreeMap<String, T>")] pub Vec<(String, T)>);

impl<T> Entries<T> {
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(name, _)| name)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

/// As many as there can be states.
const MAX_MAP_ENTRIES: usize = life_core::MAX_STATES;

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names and values in `{...}`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
        let mut entries: Vec<(String, T)> = Vec::new();
        while let Some((name, value)) = map.next_entry()? {
            if entries.iter().any(|(earlier, _)| *earlier == name) {
                return Err(A::Error::custom(format!("`{name}` is given twice")));
            }
            if entries.len() == MAX_MAP_ENTRIES {
                return Err(A::Error::custom(format!("more than the limit of {MAX_MAP_ENTRIES} entries")));
            }
            entries.push((name, value));
        }
        Ok(Entries(entries))
    }
}
