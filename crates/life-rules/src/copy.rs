//! Copies of a rule for people to edit.

use life_source::Syntax;

use crate::notation::Notation;
use crate::{Compiled, StateInfo};

impl Compiled {
    /// The extension and the text of a file that holds this rule under a new name.
    pub fn editable_copy(&self, name: &str) -> (&'static str, String) {
        let source = self.source();
        let replaced = |old: Option<&str>, new: &str| {
            let mut text = source.text().to_owned();
            if let Some(span) = old.and_then(|old| source.span_of(old)) {
                text.replace_range(span, new);
            }
            text
        };
        let name = crate::compiled::one_line(name);
        let extension = if source.syntax() == Some(Syntax::Json) { "json" } else { "ron" };
        match Notation::of(source) {
            Notation::Native | Notation::CellList => {
                (extension, replaced(source.peek("name").filter(|old| old.ends_with(['"', '#'])), &quoted(&name)))
            }
            Notation::Golly => {
                let title = source.text().lines().find(|line| line.starts_with("@RULE"));
                // Without a table, the title is the rulestring.
                let title = title.filter(|_| ["@TABLE", "@TREE"].iter().any(|section| source.text().contains(section)));
                ("rule", replaced(title, &format!("@RULE {}", name.replace(' ', "-"))))
            }
            Notation::Rulestring => ("ron", self.short_form(&name)),
        }
    }

    fn short_form(&self, name: &str) -> String {
        let state =
            |StateInfo { name, color }: &StateInfo| format!("    (name: {}, color: \"{color}\"),\n", quoted(name));
        let states: String = self.states().iter().take(2).map(state).collect();
        let rule = quoted(self.rulestring().unwrap_or(self.source().text().trim()));
        format!(
            "// Change the rulestring or a colour and save: the running world follows.\n\
             (\n  name: {},\n  rule: {rule},\n  states: [\n{states}  ],\n)\n",
            quoted(name)
        )
    }
}

/// A string that RON and JSON both read, given text without control characters.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
