//! Statements and their blocks.

use life_expr::Binary;

use super::Parser;
use crate::Result;
use crate::syntax::Line;
use crate::token::Kind;

impl Parser<'_> {
    /// Statements, up to a `}` or the end.
    pub(super) fn lines(&mut self) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        loop {
            while self.take(";") {}
            if self.peek().kind == Kind::End || self.word() == "}" {
                return Ok(lines);
            }
            lines.push(self.line()?);
            if !self.peek().starts_line && !matches!(self.word(), ";" | "}") {
                return Err(self.after_value("a new line or `;`"));
            }
        }
    }

    fn line(&mut self) -> Result<Line> {
        if self.take("if") {
            self.branch()
        } else if self.take("for") {
            Ok(Line::For(self.members()?, self.block()?))
        } else if self.take("repeat") {
            Ok(Line::Repeat(self.expression()?, self.block()?))
        } else if self.take("let") {
            self.declaration()
        } else {
            self.assignment_or_action()
        }
    }

    fn declaration(&mut self) -> Result<Line> {
        let name = self.name()?;
        if !self.take("=") {
            return Err(self.expected("`=`").with_help("a variable starts with a value: `let a = 0`"));
        }
        Ok(Line::Let(name, self.expression()?))
    }

    fn branch(&mut self) -> Result<Line> {
        let (condition, then) = (self.expression()?, self.block()?);
        let otherwise = match self.take("else") {
            true if self.take("if") => vec![self.nested(false, Self::branch)?],
            true => self.block()?,
            false => Vec::new(),
        };
        Ok(Line::If(condition, then, otherwise))
    }

    fn block(&mut self) -> Result<Vec<Line>> {
        match self.word() {
            "{" => {}
            "then" => return Err(self.expected("`{`").with_help("statements go in braces: `if c { ... }`")),
            _ => return Err(self.after_value("`{`")),
        }
        let opening = self.advance();
        let lines = self.nested(false, Self::lines)?;
        self.close(&opening, "}")?;
        Ok(lines)
    }

    fn assignment_or_action(&mut self) -> Result<Line> {
        if self.word() == "while" && !matches!(self.word_at(1), "=" | "+=" | "-=" | "*=" | "/=" | ".") {
            return Err(self
                .error("there is no `while`")
                .with_help("every loop has an end: `repeat n { if c { ... } }`"));
        }
        if self.peek().kind != Kind::Name && self.word() != "(" {
            return Err(self.expected("a statement"));
        }
        let target = self.expression()?;
        let operator = match self.word() {
            "=" => None,
            "+=" => Some(Binary::Add),
            "-=" => Some(Binary::Subtract),
            "*=" => Some(Binary::Multiply),
            "/=" => Some(Binary::Divide),
            "{" => {
                return Err(self.error("this takes no block").with_help("the actions of agents are not available yet"));
            }
            _ => return Ok(Line::Act(target)),
        };
        self.advance();
        Ok(Line::Assign(target, operator, self.expression()?))
    }
}
