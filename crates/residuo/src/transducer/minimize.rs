//! Making transducers small, by minimising them as automata over whole arc labels.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{EPSILON, Explorer, Move, Relation, Span, State, Support, Transducer};
use crate::acceptor::{Dfa, Nfa};
use crate::error::within_limits;
use crate::report::listed;
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// How many of the merged states' labels a merged state keeps.
const LABELS_KEPT: usize = 4;
/// Merging states is given up once it has made this many for each state that it started from.
const GROWTH_ALLOWED: usize = 4;

impl Transducer {
    /// The unique smallest onward machine for the same function on words of the sorted `symbols`.
    ///
    /// A merged arc is a guess only if it was one in all the states merged.
    pub fn minimal(&self, symbols: &[Symbol], context: &Context) -> Result<Self> {
        let onward = self.onward(symbols, context)?;
        let classes = onward.state_classes(context)?;
        let mut members = vec![Vec::new(); onward.state_count() + 1];
        onward.states().for_each(|state| members[classes[state.index()].index()].push(state));

        let label = |class: &StateId| {
            let labels = members[class.index()].iter().map(|&state| onward.label(state));
            let labels: IndexSet<&str> = labels.filter(|label| !label.is_empty()).collect();
            listed(labels, ", ", LABELS_KEPT)
        };
        let explorer = Explorer::new(self.direction, onward.opening(), classes[0]);
        explorer.run("minimising", context, label, |class, minimal| {
            let members = &members[class.index()];
            for (position, arc) in onward.arcs(members[0]).iter().enumerate() {
                let supports = members.iter().map(|&state| onward.arcs(state)[position].support);
                let support = supports.fold(Support::Guessed, Support::min);
                let target = classes[arc.target.index()];
                minimal.arc(arc.input, onward.output(arc.output), target, support);
            }
            let endings = members.iter().filter_map(|&state| onward.ending(state));
            if let Some(ending) = endings.min_by_key(|ending| ending.support) {
                minimal.ending(onward.output(ending.output), ending.support);
            }
            Ok(())
        })
    }

    /// For each state, a number that it shares with the states that read and write just as it does.
    ///
    /// Fallbacks are ignored. States that are unreachable, or lead to no output, share one number.
    pub(super) fn state_classes(&self, context: &Context) -> Result<Vec<StateId>> {
        let mut labels: IndexSet<(Symbol, Span), FxBuildHasher> = IndexSet::default();
        let mut label = |input, output| Symbol::new(labels.insert_full((input, output)).0);
        let end = StateId::new(self.state_count());
        let mut arcs = Vec::with_capacity(self.arc_count());
        for state in self.states() {
            for arc in self.arcs(state) {
                arcs.push((state, label(arc.input, arc.output), arc.target));
            }
            arcs.extend(self.ending(state).map(|last| (state, label(EPSILON, last.output), end)));
        }
        let accepting = (0..=end.index()).map(|state| state == end.index()).collect();
        let whole = Dfa::from_nfa(Nfa::new(vec![Self::START], accepting, arcs))
            .expect("one arc for each input");
        let minimal = whole.minimize(context)?;

        let mut classes = vec![None; end.index() + 1];
        classes[0] = minimal.start();
        let mut pending = Vec::from_iter(minimal.start().map(|class| (Self::START, class)));
        while let Some((state, class)) = pending.pop() {
            for &(label, target) in whole.as_nfa().arcs(state) {
                if let (None, Some(next)) = (classes[target.index()], minimal.next(class, label)) {
                    classes[target.index()] = Some(next);
                    pending.push((target, next));
                }
            }
        }
        let useless = StateId::new(minimal.as_nfa().state_count());
        Ok(classes[..end.index()].iter().map(|class| class.unwrap_or(useless)).collect())
    }
}

impl Relation {
    /// The same relation with its equivalent states merged, unless that would make it larger.
    pub(crate) fn merged(&self, context: &Context) -> Result<Self> {
        let mut labels: IndexSet<(Symbol, &[Symbol]), FxBuildHasher> = IndexSet::default();
        let mut label = |input, output| Symbol::new(labels.insert_full((input, output)).0);
        // Openings and endings become arcs from a first state and to a last one.
        let first = StateId::new(self.state_count());
        let last = StateId::new(self.state_count() + 1);
        let mut arcs = Vec::new();
        for (to, state) in self.numbered() {
            arcs.extend(state.opening.as_deref().map(|output| (first, label(EPSILON, output), to)));
        }
        for (from, state) in self.numbered() {
            for step in &state.arcs {
                arcs.push((from, label(step.input, &step.output), step.target));
            }
            arcs.extend(state.ending.as_deref().map(|output| (from, label(EPSILON, output), last)));
        }
        let accepting = (0..=last.0).map(|state| state == last.0).collect();
        let whole = Nfa::new(vec![first], accepting, arcs).merged(context)?;

        let is_inner = |&state: &StateId| !whole.is_accepting(state) && whole.initial() != [state];
        let inner: Vec<StateId> = whole.states().filter(is_inner).collect();
        let number = |state| inner.partition_point(|&other| other < state);
        let mut states = vec![State::default(); inner.len()];
        for (source, label, target) in whole.transitions() {
            let (input, output) = labels[label.index()];
            if input != EPSILON {
                let step = Move::new(input, output.into(), StateId::new(number(target)));
                states[number(source)].arcs.push(step);
            } else if whole.is_accepting(target) {
                states[number(source)].ending = Some(output.into());
            } else {
                states[number(target)].opening = Some(output.into());
            }
        }
        states.iter_mut().for_each(|state| state.arcs.sort_by_key(|arc| arc.input));
        Ok(Self { states })
    }
}

impl Nfa {
    /// The minimal DFA, or the automaton itself if that is smaller.
    pub(crate) fn merged(&self, context: &Context) -> Result<Self> {
        let nfa = self.trim();
        let room = context.with_max_states(GROWTH_ALLOWED.saturating_mul(nfa.state_count() + 1));
        let minimal = within_limits(nfa.minimal_dfa(&room))?.map(Dfa::into_nfa);
        Ok(minimal.filter(|dfa| dfa.transition_count() <= nfa.transition_count()).unwrap_or(nfa))
    }
}
