//! The forms of a rule that take long to work out. Each is found once, and shared by every engine that steps the rule.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::flat_tree::FlatTree;
use super::synthesis::{Netlist, synthesise};
use super::{CountTable, DecisionTree, Rule, Transition, as_tree};

/// They follow from the rest of the rule, so they are left out of its copies, comparisons and descriptions.
#[derive(Default)]
pub(super) struct Compiled {
    netlist: OnceLock<Netlist>,
    count_table: OnceLock<Option<CountTable>>,
    tree: OnceLock<Option<DecisionTree>>,
    flat_tree: OnceLock<Option<Arc<FlatTree>>>,
}

impl Clone for Compiled {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Compiled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Compiled {}

impl fmt::Debug for Compiled {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Rule {
    /// The gates that tell which cells are born or survive, if the rule has a life table.
    pub(crate) fn netlist(&self) -> Option<&Netlist> {
        self.life_table().map(|table| self.compiled.netlist.get_or_init(|| synthesise(table)))
    }

    pub(crate) fn count_table(&self) -> Option<&CountTable> {
        self.compiled.count_table.get_or_init(|| CountTable::recognise(self)).as_ref()
    }

    /// Whether its tiles are planes of bits.
    pub(crate) fn runs_on_bits(&self) -> bool {
        self.life_table().is_some() || self.count_table().is_some()
    }

    /// A deterministic rule of range 1 as a tree, unless that would be too large.
    pub(crate) fn as_tree(&self) -> Option<&DecisionTree> {
        match self.transition() {
            Transition::Tree(tree) => Some(tree),
            _ => self.compiled.tree.get_or_init(|| as_tree::explore(self)).as_ref(),
        }
    }

    /// That tree as tables, unless they would be too large.
    pub(crate) fn flat_tree(&self) -> Option<Arc<FlatTree>> {
        self.compiled.flat_tree.get_or_init(|| FlatTree::new(self.as_tree()?).map(Arc::new)).clone()
    }
}
