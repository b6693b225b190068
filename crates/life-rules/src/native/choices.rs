//! Fields that take either a formula or something larger. Serde's `untagged` would lose the places of errors.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use life_core::{MAX_STATES, RuleError};
use life_source::Formula;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::file::{ClauseDef, StateDef, Test};

/// Any value, by its kind. The items of a list are `Item`, and a group of fields is a `Group`.
enum Any<Item, Group> {
    Number(f64),
    Text(String),
    List(Vec<Item>),
    Group(Group),
    /// In RON, a bare word.
    Other,
}

type TextOr<Group> = Any<IgnoredAny, Group>;

impl<'de, Item: Deserialize<'de>, Group: Deserialize<'de>> Deserialize<'de> for Any<Item, Group> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyVisitor(PhantomData))
    }
}

struct AnyVisitor<Item, Group>(PhantomData<(Item, Group)>);

impl<'de, Item: Deserialize<'de>, Group: Deserialize<'de>> Visitor<'de> for AnyVisitor<Item, Group> {
    type Value = Any<Item, Group>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text in double quotes")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Any::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Any::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Any::Number(number as f64))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(Any::Text(truth.to_string()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Any::Text(text.to_owned()))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Any::Other)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Any::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Group::deserialize(MapAccessDeserializer::new(fields)).map(Any::Group)
    }
}

/// A formula, or a condition.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub(super) enum When {
    Formula(String),
    Test(Test),
    /// RON hides the name in `Count(...)` from a reader that would also take text, so a condition is read afterwards.
    #[schemars(skip)]
    Unread,
}

impl When {
    pub(super) fn test(&self) -> Option<&Test> {
        if let Self::Test(test) = self { Some(test) } else { None }
    }
}

impl<'de> Deserialize<'de> for When {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match TextOr::<IgnoredAny>::deserialize(deserializer)? {
            Any::Text(formula) => Self::Formula(formula),
            Any::Number(number) => Self::Formula(number.to_string()),
            _ => Self::Unread,
        })
    }
}

/// A formula for the next state, or clauses of which the first that holds decides it.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub(super) enum Next {
    Formula(Formula),
    Clauses(Vec<ClauseDef>),
}

impl<'de> Deserialize<'de> for Next {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong = || D::Error::custom("expected a formula in double quotes, or a list of clauses in `[...]`");
        let items = match Any::<TextOr<ClauseDef>, IgnoredAny>::deserialize(deserializer)? {
            Any::Text(formula) => return Ok(Self::Formula(formula.into())),
            Any::Number(state) => return Ok(Self::Formula(state.to_string().into())),
            Any::List(items) => items,
            _ => return Err(wrong()),
        };
        let (mut lines, mut clauses) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Any::Text(line) if clauses.is_empty() => lines.push(line),
                Any::Group(clause) if lines.is_empty() => clauses.push(clause),
                _ => return Err(wrong()),
            }
        }
        Ok(if lines.is_empty() { Self::Clauses(clauses) } else { Self::Formula(lines.join("\n").into()) })
    }
}

/// The states, whether the file gives their number, their names or all about them.
#[derive(Default)]
pub(super) struct States {
    pub(super) list: Vec<StateDef>,
    is_count: bool,
    /// Whether it is written in a way that format 1 lacks.
    pub(super) is_short: bool,
}

impl States {
    pub(super) fn are_named(&self) -> bool {
        !self.is_count && !self.list.is_empty()
    }
}

impl<'de> Deserialize<'de> for States {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let named = |name: String| StateDef { name, ..StateDef::default() };
        match Any::<TextOr<StateDef>, IgnoredAny>::deserialize(deserializer)? {
            Any::Number(count) if count.fract() == 0.0 && (2.0..=MAX_STATES as f64).contains(&count) => {
                let list = (0..count as usize).map(|state| named(state.to_string())).collect();
                Ok(Self { list, is_count: true, is_short: true })
            }
            Any::Number(_) => Err(D::Error::custom(RuleError::States)),
            Any::List(items) => {
                let is_short = items.iter().any(|item| matches!(item, Any::Text(_)));
                let list = items.into_iter().map(|item| match item {
                    Any::Text(name) => Ok(named(name)),
                    Any::Group(state) => Ok(state),
                    _ => Err(D::Error::custom("each state is a name in double quotes, or a group with a `name`")),
                });
                Ok(Self { list: list.collect::<Result<_, _>>()?, is_count: false, is_short })
            }
            _ => Err(D::Error::custom("expected a list in `[...]`, or the number of states")),
        }
    }
}

impl JsonSchema for States {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "States".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [
            { "type": "array", "items": { "anyOf": [generator.subschema_for::<StateDef>(), { "type": "string" }] } },
            { "type": "integer", "minimum": 2, "maximum": MAX_STATES },
        ] })
    }
}
