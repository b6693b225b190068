//! Errors about names, with a guess at what was meant.

use life_source::Diagnostic;

use super::Checker;
use super::function::{FUNCTIONS, Function};
use super::name::{BUILT_IN, Meaning};
use crate::names::{is_spellable, spelling};
use crate::syntax::Bytes;
use crate::token::{KEYWORDS, continues_name};
use crate::{Context, Result};

const OF_AGENTS: [&str; 12] =
    ["ahead", "empty", "move_to", "move", "forward", "turn", "face", "hatch", "kill", "die", "scatter", "become"];

/// Functions of other languages, and what to write here.
const FOREIGN: [(&[&str], &str); 12] = [
    (&["log"], "the natural logarithm is `ln(a)`"),
    (&["log2", "log10"], "write `ln(a) / ln(2)` or `ln(a) / ln(10)`"),
    (&["pow", "power"], "a power is written `a^b`"),
    (&["mod", "fmod"], "a remainder is written `a % b`"),
    (&["ceil", "ceiling"], "write `-floor(-a)`"),
    (&["int", "trunc"], "write `floor(a)` or `round(a)`"),
    (&["tan"], "write `sin(a) / cos(a)`"),
    (&["tanh"], "write `1 - 2 / (exp(2 * a) + 1)`"),
    (&["sign"], "write `if a > 0 then 1 else if a < 0 then -1 else 0`"),
    (&["avg", "average"], "write `mean`"),
    (&["std", "stdev", "sd"], "write `deviation`"),
    (&["len", "size"], "write `count`"),
];

impl Checker<'_> {
    pub(super) fn unknown_name(&self, name: &Bytes, is_dotted: bool) -> Diagnostic {
        let word = self.word(name);
        let error = match is_dotted {
            true => self.text.error(name, format!("a cell has no `{}`", self.text.quote(name))),
            false => self.text.error(name, format!("unknown name `{}`", self.text.quote(name))),
        };
        if let Some((_, _, usage)) = FUNCTIONS.iter().find(|(name, ..)| *name == word) {
            return error.with_help(format!("it is a function: `{usage}`"));
        }
        let locals = self.locals.iter().map(|local| (local.name.clone(), Meaning::Local(local.slot, local.ty)));
        let named = self.scope.names().all().map(|(name, named)| (spelling(name), Meaning::Named(named)));
        let built_in = BUILT_IN.iter().map(|&(name, it)| (name.to_owned(), Meaning::BuiltIn(it)));
        let suits = |meaning: &Meaning| match (meaning, self.context) {
            (Meaning::BuiltIn(_), Context::Constant) => false,
            _ => !is_dotted || meaning.is_of_a_cell(),
        };
        let known = locals.chain(named).chain(built_in).filter(|(name, meaning)| is_spellable(name) && suits(meaning));
        let known: Vec<_> = known.map(|(name, _)| name).collect();
        match KEYWORDS.iter().find(|keyword| keyword.eq_ignore_ascii_case(word)) {
            Some(keyword) if !is_dotted => error.suggest(word, [keyword]),
            _ => error.suggest(word, known),
        }
    }

    pub(super) fn unknown_function(&self, name: &Bytes) -> Diagnostic {
        let word = self.word(name);
        let error = self.text.error(name, format!("unknown function `{}`", self.text.quote(name)));
        if OF_AGENTS.contains(&word) {
            self.about(name, "is for agents, whose formulas are not available yet")
        } else if word == "swap" {
            self.about(name, "gives no value").with_help("it is a statement, for a `OneByOne` pass or a `setup`")
        } else if !self.scope.table.meanings(word).is_empty() || BUILT_IN.iter().any(|(name, _)| *name == word) {
            self.about(name, "is not a function").with_help("leave out the brackets or, for a product, write `*`")
        } else if let Some((_, help)) = FOREIGN.iter().find(|(names, _)| names.contains(&word)) {
            error.with_help(*help)
        } else {
            error.suggest(word, FUNCTIONS.iter().map(|(name, ..)| name))
        }
    }

    /// The error for a call whose brackets hold the wrong things.
    pub(super) fn misused(&self, function: Function, at: &Bytes, message: impl Into<String>) -> Diagnostic {
        let usage = FUNCTIONS.iter().find(|(_, known, _)| *known == function).map_or("", |(.., usage)| usage);
        self.text.error(at, message).with_help(format!("write `{usage}`"))
    }

    /// Refuses a name that is written with its hyphens, which would read as a subtraction.
    pub(super) fn refuse_hyphenated(&self, name: &Bytes) -> Result<()> {
        let rest = &self.text.as_str()[name.start..];
        if !rest[name.len()..].starts_with('-') || self.scope.table.hyphenated.is_empty() {
            return Ok(());
        }
        let is_written =
            |whole: &&String| rest.strip_prefix(*whole).is_some_and(|after| !after.starts_with(continues_name));
        let Some(whole) = self.scope.table.hyphenated.iter().find(is_written) else { return Ok(()) };
        let help = format!("write `{}` for the name, or put spaces round the `-` to subtract", spelling(whole));
        Err(self.about(&(name.start..name.start + whole.len()), "reads as a subtraction").with_help(help))
    }

    pub(super) fn circle(&self, index: usize, name: &Bytes) -> Diagnostic {
        let circle = self.scope.open_lets.iter().skip_while(|&&open| open != index).chain([&index]);
        let names: Vec<_> = circle.map(|&index| format!("`{}`", self.scope.names().lets[index].0)).collect();
        self.about(name, "depends on itself").with_help(format!(
            "{}; to keep a value from one generation to the next, use a field",
            names.join(" uses ")
        ))
    }

    pub(super) fn set_as_value(&self, at: &Bytes) -> Diagnostic {
        let set = self.text.quote(at);
        self.about(at, "is a set of cells, but one value is needed here").with_help(format!(
            "go over it, as in `count(n in {set} if n.state == 1)` or `sum(n.state for n in {set})`"
        ))
    }

    pub(super) fn outside_a_world(&self, at: &Bytes) -> Diagnostic {
        self.about(at, "cannot be used here").with_help("this formula is worked out once, apart from any world")
    }
}
