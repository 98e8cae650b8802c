//! A model of one kind, with what it costs and how tightly it fits the sample.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::data::WordData;
use super::identification::Identification;
use super::induction::{Latitude, Set, WordSample};
use super::tuning::LUCKY_HAPAXES;
use crate::Result;
use crate::acceptor::Dfa;
use crate::corpus::Words;
use crate::machine::{Language, Machine, Role};
use crate::symbol::Symbol;

/// A way of learning one kind of model.
pub(super) trait Method: Send {
    /// What it learns from `words`, of which `sample` holds all or some; `None` if that is too large.
    fn learn(
        &self,
        words: &Words,
        sample: &WordSample,
        data: &WordData<'_>,
    ) -> Result<Option<Machine>>;

    /// The model of all the words, given that of the words on which the choice was made.
    fn finish(&self, machine: &Machine, data: &WordData<'_>) -> Result<Option<Machine>> {
        if data.is_partial() {
            return self.learn(data.all, &data.sample, data);
        }
        Ok(Some(machine.clone()))
    }
}

/// What one method has learned from [`WordData::words`].
pub(super) struct Component {
    pub name: String,
    pub method: Box<dyn Method>,
    pub machine: Machine,
    /// The nats that it takes to state it.
    pub cost: f64,
    pub fit: Fit,
    pub identification: Option<Identification>,
}

/// How tightly a model fits the sample.
pub(super) struct Fit {
    /// The letters that it allows at each place.
    pub allowed: Vec<Set>,
    /// The nats that this saves in stating the valid words.
    pub saving: f64,
    /// The share of its patterns that were met in one row only, which is the rate at which their
    /// number grows with the data. It is 0 where each gap has been weighed by itself.
    pub growth: f64,
}

impl Fit {
    /// The fit of a model that does not grow.
    pub fn of(allowed: Vec<Set>, sample: &WordSample) -> Self {
        Self { saving: sample.total_saving(&allowed), allowed, growth: 0.0 }
    }

    /// Follows the sample through `dfa`. Transitions on symbols of one `class` count as one.
    pub fn of_automaton(dfa: &Dfa, class: impl Fn(Symbol) -> Symbol, data: &WordData<'_>) -> Self {
        let WordData { words, sample, .. } = data;
        let nfa = dfa.as_nfa();
        let letters = sample.letters_by_state(nfa);
        let latitude = |state| Latitude {
            share: nfa.arcs(state).iter().map(|arc| sample.symbol_shares[arc.0.index()]).sum(),
            may_end: nfa.is_accepting(state),
        };
        let latitudes: Vec<Latitude> = nfa.states().map(latitude).collect();
        let mut allowed = vec![sample.all(); sample.events.len()];
        let mut saving = 0.0;
        let mut steps = Hapaxes::new();
        let mut path = Vec::new();
        for entry in &sample.words {
            let mut symbols = words.valid[entry.position].iter().copied().map(&class);
            let mut next = dfa.start();
            for place in entry.places.clone() {
                let Some(state) = next else { break };
                allowed[place] = letters[state.index()];
                path.push(latitudes[state.index()]);
                let symbol = symbols.next();
                steps.note((state, symbol), entry.position, entry.is_single());
                next = symbol.and_then(|symbol| dfa.next(state, symbol));
            }
            saving += sample.saving(entry, path.drain(..));
        }
        Self { allowed, saving, growth: steps.growth() }
    }
}

/// For each pattern that has been met, the one row that has it, unless there are more.
pub(super) struct Hapaxes<Pattern>(FxHashMap<Pattern, Option<usize>>);

impl<Pattern: Eq + Hash> Hapaxes<Pattern> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// Notes that the word at `position` has `pattern`, and whether it counts as a single row.
    #[inline]
    pub fn note(&mut self, pattern: Pattern, position: usize, is_single: bool) {
        let only_row = self.0.entry(pattern).or_insert(Some(position));
        *only_row = only_row.filter(|&row| row == position && is_single);
    }

    /// All the patterns, in no special order.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = &Pattern> {
        self.0.keys()
    }

    /// How many patterns were met in one row only.
    pub fn count(&self) -> usize {
        self.0.values().flatten().count()
    }

    /// See [`Fit::growth`].
    pub fn growth(&self) -> f64 {
        self.count().saturating_sub(LUCKY_HAPAXES) as f64 / self.0.len().max(1) as f64
    }
}

/// A learned machine as the language that it is.
pub(super) fn language(machine: &Machine) -> &dyn Language {
    let Role::Language(language) = machine.role() else { unreachable!("words give a language") };
    language
}
