//! The general graph: nondeterministic transducers that read from left to right.
//!
//! Machines of both directions, cascades and exceptions all become this one form. One made from
//! those has a single path for each input.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Direction, Transducer};
use crate::acceptor::Nfa;
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// A word that is usually short, such as the output of one step.
pub type Word = SmallVec<[Symbol; 4]>;

/// As the input of a move, any symbol that the machine does not name. In the output of such a
/// move, the symbol that was read.
pub const OTHER: Symbol = Symbol(u32::MAX);
/// The input of a move that reads nothing. Only a graph on its way to or from a file has those.
pub(crate) const EPSILON: Symbol = Symbol(u32::MAX - 1);

const DOING: &str = "combining transducers";

/// A transition of a [`Relation`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move<Target = StateId> {
    /// The symbol read.
    pub input: Symbol,
    /// What is written.
    pub output: Word,
    /// The next state.
    pub target: Target,
    /// The probability of taking it from its state, in a machine that has probabilities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
}

impl<Target> Move<Target> {
    /// A move with no probability.
    pub fn new(input: Symbol, output: Word, target: Target) -> Self {
        Self { input, output, target, probability: None }
    }
}

/// A state of a [`Relation`]. In an acceptor every output is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State<Target = StateId> {
    /// What is written on starting here, if a word may start here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Word>,
    /// What is written on ending here, if a word may end here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Word>,
    /// The probability of ending here, in a machine that has probabilities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_probability: Option<f64>,
    /// The transitions from it.
    pub arcs: Vec<Move<Target>>,
}

/// A nondeterministic transducer that gives each input at most one output.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relation {
    pub(crate) states: Vec<State>,
}

impl Relation {
    /// Builds the states that can be reached from `openings`, under the state limit.
    ///
    /// `expand` gives a state its moves, which keep their order, and its ending.
    pub(crate) fn explore<Key: Default + Eq + Hash>(
        openings: impl IntoIterator<Item = (Key, Word)>,
        doing: &str,
        context: &Context,
        mut expand: impl FnMut(&Key, &mut State<Key>) -> Result<()>,
    ) -> Result<Self> {
        let (mut keys, outputs): (IndexSet<Key, FxBuildHasher>, Vec<Word>) =
            openings.into_iter().unzip();
        let mut outputs = outputs.into_iter();
        let mut states = Vec::new();
        let mut found = State::default();
        let mut bulk = 0;
        while let Some(key) = keys.get_index(states.len()) {
            expand(key, &mut found)?;
            let mut arcs = Vec::with_capacity(found.arcs.len());
            for Move { input, output, target, probability } in found.arcs.drain(..) {
                bulk += 2 + output.len() / 4;
                let target = StateId::new(keys.insert_full(target).0);
                arcs.push(Move { input, output, target, probability });
            }
            let ending = found.ending.take();
            let end_probability = found.end_probability.take();
            states.push(State { opening: outputs.next(), ending, end_probability, arcs });
            context.check_size(doing, keys.len(), bulk)?;
        }
        Ok(Self { states })
    }

    /// The same relation with each state's moves in order, and each of them once.
    pub(crate) fn sorted(mut self) -> Self {
        for State { arcs, .. } in &mut self.states {
            arcs.sort_unstable_by(|one, other| {
                let order = (one.input, one.target).cmp(&(other.input, other.target));
                order.then_with(|| one.output.cmp(&other.output))
            });
            arcs.dedup();
        }
        self
    }

    /// The relation that copies every word of these symbols.
    pub fn identity(symbols: &[Symbol]) -> Self {
        let copy = |&input| Move::new(input, Word::from_slice(&[input]), StateId(0));
        let arcs = symbols.iter().map(copy).collect();
        let empty = Some(Word::new());
        let only = State { opening: empty.clone(), ending: empty, end_probability: None, arcs };
        Self { states: vec![only] }
    }

    /// How many states there are.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Its states, each with its number.
    pub fn numbered(&self) -> impl Iterator<Item = (StateId, &State)> {
        StateId::all(self.states.len()).zip(&self.states)
    }

    /// The initial states, each with what is written on entering it.
    pub fn openings(&self) -> Vec<(StateId, Word)> {
        let entered = |(number, state): (_, &State)| Some((number, state.opening.clone()?));
        self.numbered().filter_map(entered).collect()
    }

    /// The moves from `state`, sorted by input.
    pub fn moves(&self, state: StateId) -> &[Move] {
        &self.states[state.index()].arcs
    }

    /// The moves from `state` that read `input`.
    pub fn moves_on(&self, state: StateId, input: Symbol) -> &[Move] {
        let moves = self.moves(state);
        let first = moves.partition_point(|step| step.input < input);
        &moves[first..moves.partition_point(|step| step.input <= input)]
    }

    /// What `state` writes at the end of a word, if a word may end there.
    pub fn ending(&self, state: StateId) -> Option<&Word> {
        self.states[state.index()].ending.as_ref()
    }

    /// The relation between the mirror images of the inputs and outputs.
    ///
    /// States from which no word could end are left out.
    pub fn reversed(&self, context: &Context) -> Result<Self> {
        let mirror = |word: &Word| word.iter().rev().copied().collect::<Word>();
        let mut incoming = vec![Vec::new(); self.state_count()];
        let mut openings = Vec::new();
        for (source, state) in self.numbered() {
            openings.extend(state.ending.as_ref().map(|output| (source, mirror(output))));
            state.arcs.iter().for_each(|step| incoming[step.target.index()].push((source, step)));
        }
        let turned = Self::explore(openings, DOING, context, |old, new| {
            for &(source, step) in &incoming[old.index()] {
                new.arcs.push(Move::new(step.input, mirror(&step.output), source));
            }
            new.ending = self.states[old.index()].opening.as_ref().map(mirror);
            Ok(())
        });
        Ok(turned?.sorted())
    }

    /// The same relation, less the states that lie on no complete path.
    pub fn trimmed(&self, context: &Context) -> Result<Self> {
        self.reversed(context)?.reversed(context)
    }

    /// This relation followed by a transducer of either direction.
    pub fn then(&self, next: &Transducer, context: &Context) -> Result<Self> {
        if next.direction() == Direction::LeftToRight {
            return self.feeding(next, context);
        }
        self.reversed(context)?.feeding(next, context)?.reversed(context)
    }

    fn feeding(&self, next: &Transducer, context: &Context) -> Result<Self> {
        let mut openings = Vec::new();
        for (first, middle) in self.openings() {
            let mut output = next.opening().to_vec();
            if let Some(step) = next.feed(Transducer::START, &middle, &mut output) {
                openings.push(((first, step.target), output.into()));
            }
        }
        let mut output = Vec::new();
        let both = Self::explore(openings, DOING, context, |&(first, second), state| {
            for one in self.moves(first) {
                output.clear();
                if let Some(two) = next.feed(second, &one.output, &mut output) {
                    let output = Word::from_slice(&output);
                    state.arcs.push(Move::new(one.input, output, (one.target, two.target)));
                }
            }
            output.clear();
            let ends = self.ending(first).and_then(|last| next.finish(second, last, &mut output));
            state.ending = ends.map(|_| Word::from_slice(&output));
            Ok(())
        });
        Ok(both?.sorted())
    }

    /// This relation together with one that gives outputs only to other inputs.
    pub fn union(mut self, mut other: Self) -> Self {
        other.moves_mut().for_each(|step| step.target.0 += self.states.len() as u32);
        self.states.append(&mut other.states);
        self
    }

    /// The inputs that have an output.
    pub fn domain(&self) -> Nfa {
        let initial = self.openings().into_iter().map(|(state, _)| state).collect();
        let accepting = self.states.iter().map(|state| state.ending.is_some()).collect();
        let transitions = self.numbered().flat_map(|(source, state)| {
            state.arcs.iter().map(move |step| (source, step.input, step.target))
        });
        Nfa::new(initial, accepting, transitions.collect())
    }

    pub(crate) fn all_moves(&self) -> impl Iterator<Item = &Move> {
        self.states.iter().flat_map(|state| &state.arcs)
    }

    /// Every symbol of every output.
    pub(crate) fn written(&self) -> impl Iterator<Item = Symbol> {
        let at_the_ends = self.states.iter().flat_map(|it| it.opening.iter().chain(&it.ending));
        at_the_ends.chain(self.all_moves().map(|step| &step.output)).flatten().copied()
    }

    /// The same relation with each symbol replaced by its entry in `renaming`, if it has one.
    pub(crate) fn renamed(mut self, renaming: &[Symbol]) -> Self {
        let rename = |it: &mut Symbol| *it = renaming.get(it.index()).copied().unwrap_or(*it);
        for State { opening, ending, arcs, .. } in &mut self.states {
            opening.iter_mut().chain(ending).flatten().for_each(rename);
            for Move { input, output, .. } in arcs {
                output.iter_mut().chain([input]).for_each(rename);
            }
        }
        self
    }

    pub(crate) fn moves_mut(&mut self) -> impl Iterator<Item = &mut Move> {
        self.states.iter_mut().flat_map(|state| &mut state.arcs)
    }

    /// Makes `state` number 0, by moving the states before it up by one.
    pub(crate) fn put_first(&mut self, state: StateId) {
        self.states[..=state.index()].rotate_right(1);
        for step in self.moves_mut().filter(|step| step.target <= state) {
            step.target.0 = if step.target == state { 0 } else { step.target.0 + 1 };
        }
    }
}

/// The same states, which write nothing.
impl From<&Nfa> for Relation {
    fn from(nfa: &Nfa) -> Self {
        let arc = |&(input, target)| Move::new(input, Word::new(), target);
        let state = |state| State {
            opening: nfa.initial().binary_search(&state).is_ok().then(Word::new),
            ending: nfa.is_accepting(state).then(Word::new),
            end_probability: None,
            arcs: nfa.arcs(state).iter().map(arc).collect(),
        };
        Self { states: nfa.states().map(state).collect() }
    }
}
