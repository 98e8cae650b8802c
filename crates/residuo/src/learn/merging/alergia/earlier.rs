//! Second thoughts about the transitions of a finished machine.
//!
//! A transition is placed on the few traces that have reached it by then. If it is wrong, the
//! traces that take it go on differently from the others in its target. So only those that go on
//! alike are trusted, and the machine is grown again along them: each of the rest is then placed
//! afresh with nearly all the counts in view.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::counts::Counts;
use super::prior::{Prior, log_gain};
use super::tuning::TRUSTED;
use crate::corpus::{PrefixTree, Words};
use crate::learn::merging::engine::Merger;
use crate::machine::probabilistic::{Event, Probabilistic, State};
use crate::symbol::{StateId, Symbol};

/// A source and the symbol read.
type Transition = (StateId, Symbol);

/// The transitions of an earlier machine, and the red states that stand for its states.
#[derive(Default)]
pub(super) struct EarlierMachine {
    /// The target of each transition, and whether it is trusted.
    targets: FxHashMap<Transition, (StateId, bool)>,
    red_of_earlier: FxHashMap<StateId, StateId>,
    earlier_of_red: FxHashMap<StateId, StateId>,
}

impl EarlierMachine {
    /// Judges each transition of a machine learned from `words`.
    pub fn new(states: &[State], words: &Words, prior: &Prior) -> Self {
        let mut earlier = Self::default();
        earlier.identify(PrefixTree::ROOT, Probabilistic::START);
        let visits: Vec<u64> = states.iter().map(State::visits).collect();
        for ((source, symbol), events) in successors(states, words) {
            let arc = states[source.index()].arc(symbol).expect("a word took it");
            let others = visits[arc.target.index()].saturating_sub(arc.count) as f64;
            let mut evidence = -log_gain(prior.concentration, others, arc.count as f64);
            for (event, count) in events {
                let others = states[arc.target.index()].count(event).saturating_sub(count) as f64;
                evidence += log_gain(prior.weight(event), others, count as f64);
            }
            earlier.targets.insert((source, symbol), (arc.target, evidence >= TRUSTED));
        }
        earlier
    }

    /// Where the earlier machine put `blue`, if that is trusted: in a red state, or `blue` itself.
    pub fn trusted_target(&self, merger: &Merger<Counts>, blue: StateId) -> Option<StateId> {
        let (target, trusted) = self.target(merger, blue)?;
        trusted.then(|| self.red_of_earlier.get(&target).copied().unwrap_or(blue))
    }

    /// Lets `blue` stand for the state that it was before, unless another already does.
    pub fn promote(&mut self, merger: &Merger<Counts>, blue: StateId) {
        if let Some((target, _)) = self.target(merger, blue)
            && !self.red_of_earlier.contains_key(&target)
        {
            self.identify(blue, target);
        }
    }

    fn target(&self, merger: &Merger<Counts>, arc: StateId) -> Option<(StateId, bool)> {
        let source = *self.earlier_of_red.get(&merger.source(arc))?;
        self.targets.get(&(source, merger.symbol(arc))).copied()
    }

    fn identify(&mut self, red: StateId, earlier: StateId) {
        self.red_of_earlier.insert(earlier, red);
        self.earlier_of_red.insert(red, earlier);
    }
}

/// How often each event came straight after each transition.
fn successors(states: &[State], words: &Words) -> FxHashMap<Transition, BTreeMap<Event, u64>> {
    let mut totals: FxHashMap<Transition, BTreeMap<Event, u64>> = FxHashMap::default();
    for (word, &count) in words.valid.iter().zip(&words.counts) {
        let mut state = Probabilistic::START;
        for (position, &symbol) in word.iter().enumerate() {
            let events = totals.entry((state, symbol)).or_default();
            let total = events.entry(word.get(position + 1).copied()).or_default();
            *total = total.saturating_add(count);
            state = states[state.index()].arc(symbol).expect("it accepts the words").target;
        }
    }
    totals
}
