//! Structures: transducers with no outputs yet, which say what a function may remember.
//!
//! A state is a *memory*, and the next one is computed when it is needed, so a structure costs
//! only as much as the data uses of it.

mod description;

use std::borrow::Cow;

pub(crate) use description::{Acceptor, Description, Slots};
use smallvec::smallvec;

use super::{Direction, Explorer, Transducer, Word};
use crate::acceptor::Dfa;
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::text::Names;
use crate::{Context, Result};

/// In a memory, the start of the word. As the symbol of a transition, its start or its end.
pub const EDGE: Symbol = Symbol(u32::MAX);

/// What a state remembers: recent symbols, or the number of an automaton's state.
pub type Memory = Word;

/// A deterministic machine with no outputs, which says what a function may remember.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Structure {
    /// It remembers the last few symbols.
    Window {
        /// How many: K − 1.
        width: usize,
        /// For each symbol, whether it counts; `None` if all do.
        tier: Option<Vec<bool>>,
    },
    /// It remembers the first symbol on a tier.
    First {
        /// For each symbol, whether it is on the tier.
        tier: Vec<bool>,
    },
    /// It is this automaton.
    Automaton(Dfa),
}

impl Structure {
    /// The structure that `text` describes, if that is `isl`, `tier` or `first`.
    pub fn of_memory(text: &str, alphabet: &Alphabet) -> Option<Self> {
        match Description::parse(text).ok()? {
            Description::Slots => None,
            description => description.bind(alphabet, None, Slots::default()).ok(),
        }
    }

    pub(crate) fn start(&self) -> Memory {
        match self {
            Self::Window { width: 0, .. } => Memory::new(),
            Self::Window { .. } | Self::First { .. } => smallvec![EDGE],
            Self::Automaton(dfa) => dfa.start().map(|state| Symbol(state.0)).into_iter().collect(),
        }
    }

    /// The memory after `symbol`, if the structure can read it.
    pub(crate) fn next(&self, memory: &[Symbol], symbol: Symbol) -> Option<Memory> {
        let on = |tier: &[bool]| tier.get(symbol.index()) == Some(&true);
        match self {
            Self::Window { width, tier } if tier.as_deref().is_none_or(on) => {
                let forgotten = (memory.len() + 1).saturating_sub(*width);
                Some(memory.iter().copied().chain([symbol]).skip(forgotten).collect())
            }
            Self::First { tier } if on(tier) && memory == [EDGE] => Some(smallvec![symbol]),
            Self::Window { .. } | Self::First { .. } => Some(memory.into()),
            Self::Automaton(dfa) => Some(smallvec![Symbol(dfa.next(state(memory)?, symbol)?.0)]),
        }
    }

    pub(crate) fn may_end(&self, memory: &[Symbol]) -> bool {
        match self {
            Self::Automaton(dfa) => state(memory).is_some_and(|at| dfa.as_nfa().is_accepting(at)),
            _ => true,
        }
    }

    pub(crate) fn accepts(&self, input: &[Symbol]) -> bool {
        let last =
            input.iter().try_fold(self.start(), |memory, &symbol| self.next(&memory, symbol));
        last.is_some_and(|memory| self.may_end(&memory))
    }

    /// The symbols that a state can read, where `inputs` are all those of the data.
    pub(crate) fn readable<'a>(
        &self,
        memory: &[Symbol],
        inputs: &'a [Symbol],
    ) -> Cow<'a, [Symbol]> {
        let (Self::Automaton(dfa), Some(at)) = (self, state(memory)) else { return inputs.into() };
        dfa.as_nfa().arcs(at).iter().map(|&(symbol, _)| symbol).collect()
    }

    /// What a state remembers, in the order of the written word. `⋊` and `⋉` are its two ends.
    pub(crate) fn label(
        &self,
        memory: &[Symbol],
        direction: Direction,
        names: Names<'_>,
    ) -> String {
        let edge = if direction == Direction::LeftToRight { "⋊" } else { "⋉" };
        if matches!(self, Self::Automaton(_)) {
            return String::new();
        }
        let name =
            |&symbol: &Symbol| if symbol == EDGE { edge.to_owned() } else { names.item(symbol) };
        let mut parts: Vec<String> = memory.iter().map(name).collect();
        direction.orient(&mut parts);
        parts.join(names.spelling.input.joiner())
    }

    /// The same function, on states that also keep this structure's memory. Fallbacks are left out.
    pub fn refine(&self, machine: &Transducer, context: &Context) -> Result<Transducer> {
        let start = (Transducer::START, self.start());
        let explorer = Explorer::new(machine.direction(), machine.opening(), start);
        let unnamed = |_: &_| String::new();
        explorer.run("expanding a structure", context, unnamed, |(state, memory), refined| {
            for arc in machine.arcs(*state) {
                if let Some(next) = self.next(memory, arc.input) {
                    let output = machine.output(arc.output);
                    refined.arc(arc.input, output, (arc.target, next), arc.support);
                }
            }
            if let Some(ending) = machine.ending(*state).filter(|_| self.may_end(memory)) {
                refined.ending(machine.output(ending.output), ending.support);
            }
            Ok(())
        })
    }
}

/// The state of an automaton that a memory holds.
fn state(memory: &[Symbol]) -> Option<StateId> {
    memory.first().map(|number| StateId(number.0))
}
