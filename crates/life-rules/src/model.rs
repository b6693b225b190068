//! Rules that lie in a model's file, or that a model names.

use life_source::{Diagnostic, Place, Source};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::native::{self, Entries, ParamDef, RuleFile};
use crate::{Compiled, Param};

/// Where a rule is written.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) source: Source,
    pub(crate) model: Option<Source>,
    /// Whether the source is the model, with the rule under its key `rule`.
    pub(crate) is_inline: bool,
}

impl Origin {
    pub(crate) fn alone(source: &Source) -> Self {
        Self { source: source.clone(), model: None, is_inline: false }
    }

    /// The place of the whole rule.
    pub(crate) fn root(&self) -> Place<'_> {
        if self.is_inline { self.source.root().field("rule") } else { self.source.root() }
    }

    pub(crate) fn model_params(&self) -> Result<Vec<Param>, Diagnostic> {
        #[derive(Deserialize)]
        struct Model {
            #[serde(default)]
            params: Entries<ParamDef>,
        }
        let Some(model) = &self.model else { return Ok(Vec::new()) };
        native::compile_params(&model.parse::<Model>()?.params, &model.root().field("params"))
    }
}

pub(crate) fn has_inline_rule(source: &Source) -> bool {
    source.syntax().is_some() && matches!(source.peek("rule"), Some("(" | "{")) && source.peek("generation").is_none()
}

impl Compiled {
    /// Compiles the rule of a model: the one that it names, given as text in any notation, or else its inline `rule`.
    ///
    /// The model's `params` become the rule's first, and take the place of a named rule's own of the same name.
    pub fn from_model(model: &Source, named: Option<&Source>) -> Result<Self, Diagnostic> {
        if named.is_some_and(has_inline_rule) {
            let error = model.root().field("rule").error("this names a model, not a rule");
            return Err(error.with_help("copy that model's rule here, or into a file of its own"));
        }
        let source = named.unwrap_or(model).clone();
        Self::from_origin(Origin { source, model: Some(model.clone()), is_inline: named.is_none() })
    }

    /// The text of the model that the rule was compiled in.
    pub fn model(&self) -> Option<&Source> {
        self.0.origin.model.as_ref()
    }

    /// Whether the rule lies in its model's file, which is then its [`source`](Self::source).
    pub fn is_inline(&self) -> bool {
        self.0.origin.is_inline
    }
}

/// The JSON Schema of a model's `rule`.
pub fn rule_schema(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<RuleFile>()] })
}

/// The JSON Schema of a model's `params`.
pub fn params_schema(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<Entries<ParamDef>>()
}
