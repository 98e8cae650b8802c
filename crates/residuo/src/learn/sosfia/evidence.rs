//! The common prefixes that SOSFIA needs, gathered one pair at a time.
//!
//! The least words that reach the states form a tree. Each input walks down it, and its output is
//! folded into the first transition off the tree. The prefixes are combined upward at the end.

use crate::acceptor::WordTree;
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

pub(in crate::learn) struct Evidence<'a> {
    unfolding: Unfolding<'a>,
    /// The least word of each state of an automaton.
    tree: WordTree,
    /// For each visited transition that is off the tree, the common prefix of its words' outputs.
    leaves: Vec<Option<Vec<Symbol>>>,
}

impl<'a> Evidence<'a> {
    /// An automaton's states must be in their canonical order.
    pub fn new(structure: &'a Structure) -> Self {
        let tree = match structure {
            Structure::Automaton(dfa) => dfa.first_words(),
            _ => WordTree::default(),
        };
        Self { unfolding: Unfolding::new(structure), tree, leaves: vec![None] }
    }

    /// Adds a pair, with both sides in the order in which the machine meets them.
    #[inline]
    pub fn add(&mut self, input: &[Symbol], output: &[Symbol], context: &Context) -> Result<()> {
        let mut state = Unfolding::START;
        for &symbol in input.iter().chain([&EDGE]) {
            // An input outside the structure is refused when the fit is checked.
            let Some(number) = self.unfolding.follow(state, symbol) else { break };
            let transition = self.unfolding.transitions[number];
            if number == self.leaves.len() {
                self.unfolding.check_size(context)?;
                self.leaves.push((!self.is_in_tree(transition)).then(|| output.to_vec()));
            }
            if let Some(common) = &mut self.leaves[number] {
                common.truncate(common_prefix(common, output));
                break;
            }
            state = transition.target;
        }
        Ok(())
    }

    fn is_in_tree(&self, Transition { source, symbol, target }: Transition) -> bool {
        let (from, to) = (self.unfolding.memory(source), self.unfolding.memory(target));
        match self.unfolding.structure {
            _ if symbol == EDGE => false,
            Structure::Automaton(_) => {
                let [from, to] = [from, to].map(|memory| StateId(memory[0].0));
                to != WordTree::EMPTY && self.tree.link(to) == (from, symbol)
            }
            // A memory is first reached by spelling it out from the start of the word.
            _ => from.first() == Some(&EDGE) && source != target,
        }
    }

    /// For each state, the common prefix of the outputs of the words that go down the tree to it.
    fn common_prefixes(&self) -> Vec<Option<&[Symbol]>> {
        let mut common: Vec<Option<&[Symbol]>> = vec![None; self.unfolding.state_count()];
        // A transition is first visited after the one above it, so this goes upward.
        for (leaf, arc) in self.leaves.iter().zip(&self.unfolding.transitions).skip(1).rev() {
            if let Some(below) = leaf.as_deref().or(common[arc.target.index()]) {
                let so_far = common[arc.source.index()].get_or_insert(below);
                *so_far = &below[..common_prefix(so_far, below)];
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
        for (leaf, transition) in self.leaves.iter().zip(&self.unfolding.transitions).skip(1) {
            let source = transition.source.index();
            let after = leaf.as_deref().or(common[transition.target.index()]);
            if let Some((before, after)) = common[source].zip(after) {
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
