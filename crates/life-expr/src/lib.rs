//! The typed form of life's formulas, and the evaluators that run it.
#![allow(dead_code)]

mod expr;
mod fault;
mod maths;
mod space;
mod statement;
mod stencil;

pub use expr::{Aggregate, Axis, Expr, Facts, MAX_SLOTS, Members, Reduction, Set, Site, Slot, Span, Term, Type, Uses};
pub use fault::{Bits, Cause, Fault, MAX_WORK};
pub use maths::{Binary, Comparison, TINY, Unary, flushed};
pub use space::{Cell, Value};
pub use statement::{Clause, Statement, Target, Update};
pub use stencil::Stencil;
