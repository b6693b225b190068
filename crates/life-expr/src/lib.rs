//! The typed form of life's formulas, and the evaluators that run it.
//!
//! An [`Evaluator`] walks an expression for one cell, and defines what it means. A [`Tape`] gives the same bits for
//! rows of cells at a time. This crate knows nothing of text, or of how a world keeps its cells.
//!
//! ```
//! use life_expr::{Binary, Expr, Span, Term, Value, evaluate_constant};
//!
//! let expr = |term| Expr::new(term, Span::default());
//! let rest = expr(Term::Binary(Binary::Remainder, expr(Term::Param(0)), expr(Term::Number(5.0))));
//! assert_eq!(evaluate_constant(&rest, &[-1.0], &[]), Ok(Value::Number(4.0)));
//! ```

mod dice;
mod exp;
mod expr;
mod facts;
mod fault;
mod maths;
mod space;
mod statement;
mod stencil;
mod tape;
mod walk;

pub use dice::Dice;
pub use expr::{Aggregate, Axis, Expr, MAX_SLOTS, Members, Reduction, Set, Site, Slot, Span, Term, Type};
pub use facts::{Facts, Uses};
pub use fault::{Bits, Cause, Fault, MAX_WORK};
pub use maths::{Binary, Comparison, Unary, flushed};
pub use space::{Cell, Joins, Rows, Shape, Space, SpaceMut, Value};
pub use statement::{Clause, Statement, Target, Update};
pub use stencil::Stencil;
pub use tape::{Aligned, Registers, RowsMut, Tape};
pub use walk::{Context, Evaluator, as_state, evaluate_constant};
