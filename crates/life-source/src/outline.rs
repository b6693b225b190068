//! The values of a RON or JSON text, as a tree of places.

use std::iter::Peekable;
use std::ops::Range;

use crate::MAX_NESTING;
use crate::token::{Kind, Token, tokens};

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub(crate) span: Range<usize>,
    /// The field or map key that the value belongs to.
    pub(crate) key: Option<Range<usize>>,
    /// In RON, the variant's or struct's name before the parenthesis.
    name: Option<Range<usize>>,
    pub(crate) children: Vec<Node>,
}

impl Node {
    pub(crate) fn of(text: &str) -> Self {
        value(text, &mut tokens(text).peekable(), 0).unwrap_or_default()
    }

    /// The value of a field, of a map's entry or of the enum variant that this node is.
    pub(crate) fn field(&self, text: &str, name: &str) -> Option<&Self> {
        let is_named = |span: &Option<Range<usize>>| span.clone().is_some_and(|span| unquoted(&text[span]) == name);
        match &self.children[..] {
            [only] if is_named(&self.name) && only.key.is_none() => Some(only),
            _ if is_named(&self.name) => Some(self),
            children => children.iter().find(|child| is_named(&child.key)),
        }
    }
}

pub(crate) fn unquoted(word: &str) -> &str {
    word.trim_start_matches("r#").trim_matches('"')
}

fn value(text: &str, tokens: &mut Peekable<impl Iterator<Item = Token>>, depth: usize) -> Option<Node> {
    let first = tokens.next_if(|token| matches!(token.kind, Kind::Word | Kind::Open))?;
    let mut node = Node { span: first.span.clone(), ..Node::default() };
    if first.kind == Kind::Word {
        if tokens.next_if(|token| &text[token.span.clone()] == "(").is_none() {
            return Some(node);
        }
        node.name = Some(first.span.clone());
    }
    if depth < MAX_NESTING {
        fill(&mut node, text, tokens, depth + 1);
    }
    if &text[first.span] == "Some" && node.children.len() == 1 { node.children.pop() } else { Some(node) }
}

/// Reads a node's children and its closing bracket.
fn fill(node: &mut Node, text: &str, tokens: &mut Peekable<impl Iterator<Item = Token>>, depth: usize) {
    loop {
        while let Some(first) = value(text, tokens, depth) {
            let keyed = tokens.next_if(|token| token.kind == Kind::Colon).and_then(|_| value(text, tokens, depth));
            node.children.push(match keyed {
                Some(value) => Node { key: Some(first.span), ..value },
                None => first,
            });
        }
        let Some(token) = tokens.next() else { return };
        node.span.end = token.span.end;
        if token.kind == Kind::Close {
            return;
        }
    }
}
