//! The common prefixes that SOSFIA needs, gathered one pair at a time.
//!
//! The least words that reach the states form a tree. Each input walks down it, and its output is
//! folded into the first transition off the tree. The prefixes are combined upward at the end.

use crate::acceptor::Dfa;
use crate::learn::structure::{Transition, Unfolding};
use crate::symbol::{StateId, Symbol, common_prefix};
use crate::text::Names;
use crate::transducer::structure::{EDGE, Memory, Structure};
use crate::transducer::{Direction, Explorer, Support, Transducer};
use crate::{Context, Result};

/// What becomes of a transition for which the sample has no word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::learn) enum Unseen {
    HasNoOutput,
    WritesNothing,
}

enum Slot {
    /// The transition is in the tree.
    Inner,
    /// The common prefix of the outputs that left the tree here.
    Leaf(Vec<Symbol>),
}

pub(in crate::learn) struct Evidence<'a> {
    unfolding: Unfolding<'a>,
    /// For each state of an automaton, the state and symbol by which its least word enters it.
    tree: Vec<Option<(StateId, Symbol)>>,
    /// For each transition that has been visited.
    slots: Vec<Slot>,
}

impl<'a> Evidence<'a> {
    pub fn new(structure: &'a Structure) -> Self {
        let tree = match structure {
            Structure::Automaton(dfa) => breadth_first_tree(dfa),
            _ => Vec::new(),
        };
        Self { unfolding: Unfolding::new(structure), tree, slots: vec![Slot::Inner] }
    }

    /// Adds a pair, with both sides in the order in which the machine meets them.
    #[inline]
    pub fn add(&mut self, input: &[Symbol], output: &[Symbol], context: &Context) -> Result<()> {
        let mut state = Unfolding::START;
        for &symbol in input.iter().chain([&EDGE]) {
            // An input outside the structure is refused when the fit is checked.
            let Some(number) = self.unfolding.follow(state, symbol) else { break };
            let transition = self.unfolding.transitions[number];
            if number == self.slots.len() {
                self.unfolding.check_size(context)?;
                let is_inner = self.is_in_tree(transition);
                self.slots.push(if is_inner { Slot::Inner } else { Slot::Leaf(output.to_vec()) });
            }
            match &mut self.slots[number] {
                Slot::Inner => state = transition.target,
                Slot::Leaf(common) => {
                    common.truncate(common_prefix(common, output));
                    break;
                }
            }
        }
        Ok(())
    }

    fn is_in_tree(&self, Transition { source, symbol, target }: Transition) -> bool {
        let (from, to) = (self.unfolding.memory(source), self.unfolding.memory(target));
        match self.unfolding.structure {
            _ if symbol == EDGE => false,
            Structure::Automaton(_) => {
                self.tree[to[0].index()] == Some((StateId(from[0].0), symbol))
            }
            // A memory is first reached by spelling it out from the start of the word.
            _ => from.first() == Some(&EDGE) && source != target,
        }
    }

    /// For each state, the common prefix of the outputs of the words that go down the tree to it.
    fn common_prefixes(&self) -> Vec<Option<&[Symbol]>> {
        let mut common: Vec<Option<&[Symbol]>> = vec![None; self.unfolding.state_count()];
        // A transition is first visited after the one above it, so this goes upward.
        for (slot, transition) in self.slots.iter().zip(&self.unfolding.transitions).skip(1).rev() {
            if let Some(below) = slot.prefix(transition, &common) {
                let so_far = common[transition.source.index()];
                common[transition.source.index()] =
                    Some(so_far.map_or(below, |so_far| &below[..common_prefix(so_far, below)]));
            }
        }
        common
    }

    /// The transducer, and how many transitions of its states had no evidence.
    ///
    /// `inputs` are the symbols of the sample's inputs.
    pub fn into_transducer(
        self,
        inputs: &[Symbol],
        unseen: Unseen,
        direction: Direction,
        names: Names<'_>,
        context: &Context,
    ) -> Result<(Transducer, usize)> {
        let (structure, common) = (self.unfolding.structure, self.common_prefixes());
        let mut labelled = vec![Vec::new(); common.len()];
        for (slot, transition) in self.slots.iter().zip(&self.unfolding.transitions).skip(1) {
            let source = transition.source.index();
            if let Some((before, after)) = common[source].zip(slot.prefix(transition, &common)) {
                labelled[source].push((transition.symbol, &after[before.len()..]));
            }
        }
        let mut unsupported = 0;
        let opening = common[Unfolding::START.index()].unwrap_or_default();
        let explorer = Explorer::new(direction, opening, structure.start());
        let label = |memory: &Memory| structure.label(memory, direction, names);
        let machine =
            explorer.run("expanding a structure", context, label, |memory, machine| {
                let mut add = |symbol, output: &[_], support| match structure.next(memory, symbol) {
                    Some(next) if symbol != EDGE => machine.arc(symbol, output, next, support),
                    _ => machine.ending(output, support),
                };
                let state = self.unfolding.state(memory);
                let mut known =
                    state.map_or(Vec::new(), |it| std::mem::take(&mut labelled[it.index()]));
                known.sort_unstable();
                known.iter().for_each(|&(symbol, output)| add(symbol, output, Support::Attested));

                let readable = structure.readable(memory, inputs);
                let end = structure.may_end(memory).then_some(EDGE);
                let ways_out = readable.len() + usize::from(end.is_some());
                // In an onward machine, a state's only transition writes nothing.
                let support = if ways_out == 1 { Support::Attested } else { Support::Guessed };
                if support == Support::Guessed {
                    unsupported += ways_out - known.len();
                }
                if support == Support::Attested || unseen == Unseen::WritesNothing {
                    for symbol in readable.iter().copied().chain(end) {
                        if known.binary_search_by_key(&symbol, |&(symbol, _)| symbol).is_err() {
                            add(symbol, &[], support);
                        }
                    }
                }
                Ok(())
            })?;
        Ok((machine, unsupported))
    }
}

impl Slot {
    /// The common prefix of the outputs of the words that take this slot's transition.
    fn prefix<'a>(
        &'a self,
        transition: &Transition,
        common: &[Option<&'a [Symbol]>],
    ) -> Option<&'a [Symbol]> {
        match self {
            Self::Leaf(prefix) => Some(prefix),
            Self::Inner => common[transition.target.index()],
        }
    }
}

fn breadth_first_tree(dfa: &Dfa) -> Vec<Option<(StateId, Symbol)>> {
    let mut tree = vec![None; dfa.as_nfa().state_count()];
    let mut queue = std::collections::VecDeque::from_iter(dfa.start());
    while let Some(state) = queue.pop_front() {
        for &(symbol, target) in dfa.as_nfa().arcs(state) {
            if Some(target) != dfa.start() && tree[target.index()].is_none() {
                tree[target.index()] = Some((state, symbol));
                queue.push_back(target);
            }
        }
    }
    tree
}
