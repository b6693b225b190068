//! The names that formulas can use under a rule.

use std::sync::Arc;

use life_core::Neighbourhood;
use life_expr::Stencil;
use life_lang::{Names, Scope};

use crate::{Compiled, Param, StateInfo};

impl Compiled {
    /// The rule's names, for compiling measures and the like. It also explains the faults of the rule's formulas.
    pub fn scope(&self) -> &Scope {
        self.0.scope.get_or_init(|| {
            let names = names(self.states(), self.params(), stencil(self.rule().neighbourhood()));
            Scope::new(names).expect("only a `let` can be refused")
        })
    }
}

pub(crate) fn names(states: &[StateInfo], params: &[Param], neighbours: Arc<Stencil>) -> Names {
    let name = |(number, state): (usize, &StateInfo)| match state.name == number.to_string() {
        true => String::new(),
        false => state.name.clone(),
    };
    let mut names = Names::default();
    names.states = states.iter().enumerate().map(name).collect();
    names.params = params.iter().map(|param| param.name.clone()).collect();
    names.neighbours = Some(neighbours);
    names
}

pub(crate) fn stencil(neighbourhood: &Neighbourhood) -> Arc<Stencil> {
    Arc::new(Stencil::new(neighbourhood.offsets().map(|(dx, dy, weight)| (dx, dy, weight.into()))))
}
