//! Building the reachable part of a transducer whose states are described by values.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Builder, Direction, Support, Transducer};
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// Numbers states breadth first as they are mentioned, and builds one at a time.
pub struct Explorer<State> {
    states: IndexSet<State, FxBuildHasher>,
    builder: Builder,
}

impl<State: Clone + Eq + Hash> Explorer<State> {
    /// Starts a machine that writes `opening` and enters `start`.
    pub fn new(direction: Direction, opening: &[Symbol], start: State) -> Self {
        let mut builder = Builder::new(direction);
        builder.set_opening(opening);
        Self { states: [start].into_iter().collect(), builder }
    }

    /// Visits every state that is mentioned, under the state limit.
    ///
    /// `label` names a state, and `expand` gives it its arcs, its ending and its fallback.
    pub fn run(
        mut self,
        doing: &str,
        context: &Context,
        label: impl Fn(&State) -> String,
        mut expand: impl FnMut(&State, &mut Self) -> Result<()>,
    ) -> Result<Transducer> {
        while let Some(state) = self.states.get_index(self.builder.state_count()).cloned() {
            self.builder.add_state(label(&state));
            expand(&state, &mut self)?;
            context.check_size(doing, self.states.len(), self.builder.bulk())?;
        }
        Ok(self.builder.finish())
    }

    /// See [`Builder::bar_from_fallbacks`].
    pub fn barring(mut self, symbols: impl IntoIterator<Item = Symbol>) -> Self {
        self.builder.bar_from_fallbacks(symbols);
        self
    }

    /// Adds an arc from the state being expanded.
    pub fn arc(&mut self, input: Symbol, output: &[Symbol], target: State, support: Support) {
        let target = self.number(target);
        self.builder.add_arc(self.current(), input, output, target, support);
    }

    /// Lets a word end in the state being expanded.
    pub fn ending(&mut self, output: &[Symbol], support: Support) {
        self.builder.set_ending(self.current(), output, support);
    }

    /// Gives the state being expanded a fallback.
    pub fn fallback(&mut self, output: &[Symbol], copies: bool, target: State) {
        let target = self.number(target);
        self.builder.set_fallback(self.current(), output, copies, target);
    }

    fn current(&self) -> StateId {
        StateId::new(self.builder.state_count() - 1)
    }

    fn number(&mut self, state: State) -> StateId {
        StateId::new(self.states.insert_full(state).0)
    }
}

impl Transducer {
    /// The same function on words of these symbols, with an arc for each step and no fallbacks.
    ///
    /// `symbols` is sorted, and states that cannot be reached are left out.
    pub fn expanded(&self, symbols: &[Symbol], context: &Context) -> Result<Self> {
        let explorer = Explorer::new(self.direction, self.opening(), Self::START);
        let mut output = Vec::new();
        let label = |&state: &StateId| self.label(state).to_owned();
        explorer.run("expanding a transducer", context, label, |&state, machine| {
            for symbol in self.readable(state, symbols) {
                output.clear();
                if let Some(step) = self.step(state, symbol, &mut output) {
                    machine.arc(symbol, &output, step.target, step.support);
                }
            }
            if let Some(ending) = self.ending(state) {
                machine.ending(self.output(ending.output), ending.support);
            }
            Ok(())
        })
    }

    /// Those of the sorted `symbols` that `state` may be able to read.
    pub(super) fn readable(&self, state: StateId, symbols: &[Symbol]) -> Vec<Symbol> {
        if self.fallback(state).is_some() && self.barred != symbols {
            return symbols.to_vec();
        }
        let inputs = self.arcs(state).iter().map(|arc| arc.input);
        inputs.filter(|symbol| symbols.binary_search(symbol).is_ok()).collect()
    }
}
