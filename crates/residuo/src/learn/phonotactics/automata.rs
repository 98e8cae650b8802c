//! The candidates that are automata, over the symbols or over classes of them.

use super::candidate::{Part, Recipe, Witnesses, growth, language};
use super::classes::Grouping;
use super::proof::{self, Proof};
use super::refine;
use super::study::{Data, Study};
use crate::acceptor::{Budget, Dfa, Nfa};
use crate::corpus::Words;
use crate::learn::merging::{Ktails, learn_alergia, learn_edsm, learn_ktails};
use crate::learn::phonotactics::induction::{END, Set, naming_cost};
use crate::learn::{birfsa, reversible};
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::symbol::StateId;
use crate::{Context, Error, Result};

/// The most states of a candidate, in its deterministic form.
const MAX_STATES: usize = 20_000;
/// The steps that a learner may take: some to start with, and some for each symbol of the data.
const STEPS: usize = 10_000_000;
const STEPS_PER_SYMBOL: usize = 60;

/// A learner of automata.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Alergia,
    Ktails(usize),
    Reversible(usize),
    OrderedBirfsa,
    KBirfsa(usize),
    Edsm,
}

/// The methods that are tried on symbols, and those that are tried on classes too.
pub(super) const ON_SYMBOLS: &[Method] = &[Method::OrderedBirfsa, Method::KBirfsa(1), Method::Edsm];
pub(super) const ON_ANYTHING: &[Method] = &[
    Method::Alergia,
    Method::Reversible(0),
    Method::Reversible(1),
    Method::Reversible(2),
    Method::Ktails(1),
    Method::Ktails(2),
];

/// How an automaton is learned.
#[derive(Clone)]
pub(super) struct Merging {
    pub method: Method,
    /// The classes that are read in place of symbols, if any are.
    pub grouping: Option<Grouping>,
    /// Whether the classes are then narrowed everywhere, and not just after a zero.
    pub is_narrowed: bool,
}

impl Method {
    fn name(self) -> String {
        match self {
            Self::Alergia => "alergia".to_owned(),
            Self::Edsm => "edsm".to_owned(),
            Self::Ktails(k) => format!("ktails {k}"),
            Self::Reversible(k) => format!("reversible {k}"),
            Self::OrderedBirfsa => "ordered-birfsa".to_owned(),
            Self::KBirfsa(k) => format!("k-birfsa {k}"),
        }
    }

    /// A machine that accepts all the words, if the method finds one within its means.
    fn learn(self, words: &Words, context: &Context) -> Result<Option<Machine>> {
        let bounded = &context.with_max_states(MAX_STATES.min(context.max_states));
        let steps = STEPS + STEPS_PER_SYMBOL * words.valid.symbols().len();
        let budget = &mut Budget::of(steps, "trying a learner", bounded);
        let fitting =
            |found: birfsa::Hypothesis| found.rejected.is_empty().then_some(found.automaton);
        let automaton = match self {
            Self::Alergia => {
                return Ok(affordable(learn_alergia(words, context))?.map(Machine::Probabilistic));
            }
            Self::Ktails(k) => {
                learn_ktails(words, &Ktails { k, ..Ktails::default() }, bounded).map(Some)
            }
            Self::Edsm if words.invalid.is_empty() => Ok(None),
            Self::Edsm => learn_edsm(words, budget).map(Some),
            Self::Reversible(k) => reversible::learn_reversible(words, k, budget).map(Some),
            Self::OrderedBirfsa => birfsa::learn_ordered(words, budget).map(fitting),
            Self::KBirfsa(k) => birfsa::learn_k_characteristic(words, k, budget).map(fitting),
        };
        Ok(affordable(automaton)?.flatten().map(Machine::Automaton))
    }
}

/// `None` in place of an error that only says that a candidate is too large to be worth having.
pub(super) fn affordable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Limit { .. } | Error::Undecided(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// The minimal deterministic form of a machine, if it is small enough.
pub(super) fn small_dfa(
    machine: &Machine,
    words: &Words,
    context: &Context,
) -> Result<Option<Dfa>> {
    let Some(nfa) = affordable(language(machine).to_nfa(&words.alphabet, context))? else {
        return Ok(None);
    };
    if nfa.state_count() > MAX_STATES {
        return Ok(None);
    }
    // Where determinising multiplies the states, the words have not been shown to use them all.
    let room =
        (words.valid.symbols().len() * 100).min(MAX_STATES).min(words.valid.len() * 2 + 2000);
    affordable(nfa.minimal_dfa(&context.with_max_states(room.max(nfa.state_count()))))
}

impl Merging {
    /// What it learns from `words`, of which `data` is all or a part, and what stating that costs.
    pub fn learn(
        &self,
        words: &Words,
        data: &Data<'_>,
        study: &Study<'_>,
    ) -> Result<Option<(Machine, f64)>> {
        let Some(grouping) = &self.grouping else {
            let Some(machine) = self.method.learn(words, study.context)? else { return Ok(None) };
            let nfa = language(&machine).to_nfa(&words.alphabet, study.context)?;
            return Ok(Some((machine, cost(&nfa, words.alphabet.len()))));
        };
        let Some((shape, shape_cost)) = self.shape(grouping, words, study.context)? else {
            return Ok(None);
        };
        let refined =
            affordable(refine::refine(&shape, self.is_narrowed, words, &data.sample, study))?;
        Ok(refined.map(|(dfa, cost)| {
            (Machine::Automaton(Automaton::new(dfa.into_nfa())), shape_cost + cost)
        }))
    }

    /// The automaton that is learned over classes, with a transition for each of their symbols.
    fn shape(
        &self,
        grouping: &Grouping,
        words: &Words,
        context: &Context,
    ) -> Result<Option<(Dfa, f64)>> {
        let mut shapes = words.clone();
        shapes.valid.rename(&grouping.leaders);
        shapes.invalid = Default::default();
        let shapes = shapes.distinct();
        let Some(machine) = self.method.learn(&shapes, context)? else { return Ok(None) };
        let Some(dfa) = small_dfa(&machine, &shapes, context)? else { return Ok(None) };
        let symbols = || words.alphabet.symbols().zip(&grouping.leaders);
        let classes = symbols().filter(|(symbol, leader)| symbol == *leader).count();
        let spread = Dfa::explore(StateId(0), "spelling out classes", context, |&state, arcs| {
            arcs.extend(
                symbols().filter_map(|(symbol, &leader)| Some((symbol, dfa.next(state, leader)?))),
            );
            dfa.as_nfa().is_accepting(state)
        });
        Ok(affordable(spread)?.map(|spread| (spread, cost(dfa.as_nfa(), classes))))
    }

    /// Its automata for the chosen words as parts of candidates: over classes, one that is narrowed
    /// and one that is not.
    ///
    /// `known` holds the languages that have been measured, so that none is measured twice.
    pub fn parts(self, known: &mut Vec<Dfa>, study: &Study<'_>) -> Result<[Option<Part>; 2]> {
        let Some(grouping) = &self.grouping else {
            return Ok([self.part(None, known, study)?, None]);
        };
        let Some((shape, cost)) = self.shape(grouping, &study.chosen.words, study.context)? else {
            return Ok([None, None]);
        };
        if known.contains(&shape) {
            return Ok([None, None]);
        }
        let Usage { saving, growth, .. } = Usage::of(&shape, Some(grouping), study);
        if saving <= cost {
            known.push(shape);
            return Ok([None, None]);
        }
        let narrowed = Self { is_narrowed: true, ..self.clone() };
        Ok([self.part(Some(growth), known, study)?, narrowed.part(Some(growth), known, study)?])
    }

    fn part(
        self,
        growth_of_shape: Option<f64>,
        known: &mut Vec<Dfa>,
        study: &Study<'_>,
    ) -> Result<Option<Part>> {
        let (words, context) = (&*study.chosen.words, study.context);
        let Some((machine, cost)) = self.learn(words, &study.chosen, study)? else {
            return Ok(None);
        };
        let Some(dfa) = small_dfa(&machine, words, context)? else { return Ok(None) };
        let nfa = language(&machine).to_nfa(&words.alphabet, context)?;
        let bounded = &context.with_max_states(MAX_STATES);
        let proof = proof::find(&nfa, &dfa, self.method == Method::OrderedBirfsa, words, bounded)?;
        if proof.is_none() && known.contains(&dfa) {
            return Ok(None);
        }
        let Usage { saving, allowed, growth } = Usage::of(&dfa, None, study);
        known.push(dfa);
        let over =
            self.grouping.as_ref().map_or(String::new(), |each| format!(" over {}", each.name));
        Ok(Some(Part {
            name: format!(
                "{}{over}{}",
                self.method.name(),
                if self.is_narrowed { ", narrowed" } else { "" }
            ),
            recipe: Recipe::Automaton(self),
            machine,
            // A characteristic sample spells its automaton out, so the automaton is a saving and no
            // cost.
            cost: if proof == Some(Proof::Characteristic) { -cost } else { cost },
            saving,
            allowed,
            growth: if proof.is_some() { 0.0 } else { growth_of_shape.unwrap_or(growth) },
            is_misplaced: false,
            proof,
        }))
    }
}

/// The nats that it takes to state an automaton: for each state, its symbols and their targets.
pub(super) fn cost(nfa: &Nfa, symbols: usize) -> f64 {
    let of_state = |state: StateId| {
        let arcs = nfa.arcs(state);
        let mut targets: Vec<StateId> = arcs.iter().map(|arc| arc.1).collect();
        targets.sort_unstable();
        targets.dedup();
        let distinct = targets.len().max(1) as f64;
        naming_cost(arcs.chunk_by(|one, other| one.0 == other.0).count(), symbols)
            + distinct * libm::log(2.0 * nfa.state_count() as f64)
            + arcs.len() as f64 * libm::log(distinct)
    };
    nfa.states().map(of_state).sum()
}

/// How the sample uses an automaton.
pub(super) struct Usage {
    pub saving: f64,
    pub allowed: Vec<Set>,
    pub growth: f64,
}

impl Usage {
    /// Follows the sample through `dfa`. Transitions on one class of `grouping` count as one.
    pub fn of(dfa: &Dfa, grouping: Option<&Grouping>, study: &Study<'_>) -> Self {
        let (nfa, Data { words, sample }) = (dfa.as_nfa(), &study.chosen);
        let options = |state: StateId| {
            let (symbols, may_end) =
                (nfa.arcs(state).iter().map(|arc| arc.0), nfa.is_accepting(state));
            let share: f64 =
                symbols.clone().map(|symbol| sample.symbol_shares[symbol.index()]).sum();
            (share, may_end, sample.columns(symbols) | Set::from(may_end) << END)
        };
        let options: Vec<(f64, bool, Set)> = nfa.states().map(options).collect();
        let (mut saving, mut allowed) = (0.0, vec![sample.all(); sample.events.len()]);
        // The steps are each state's end, and then the transitions in their order.
        let mut first_step = vec![nfa.state_count()];
        nfa.states()
            .for_each(|state| first_step.push(first_step[state.index()] + nfa.arcs(state).len()));
        let (mut witnesses, mut path) = (Witnesses::default(), Vec::new());
        for entry in &sample.words {
            let (word, mut at) = (&words.valid[entry.position], dfa.start());
            path.clear();
            for length in 0..entry.places.len() {
                let (Some(state), symbol) = (at, word.get(length).copied()) else { break };
                path.push(options[state.index()]);
                let class = symbol
                    .map(|symbol| grouping.map_or(symbol, |each| each.leaders[symbol.index()]));
                let arcs = nfa.arcs(state);
                let arc =
                    class.and_then(|class| arcs.binary_search_by_key(&class, |arc| arc.0).ok());
                let step = arc.map_or(state.index(), |arc| first_step[state.index()] + arc);
                witnesses.note(step, entry.position, entry.is_single());
                at = arc.map(|arc| arcs[arc].1);
            }
            saving +=
                sample.saving(entry, path.iter().map(|&(share, may_end, _)| (share, may_end)));
            allowed[entry.places.clone()]
                .iter_mut()
                .zip(&path)
                .for_each(|(set, step)| *set = step.2);
        }
        Self { saving, allowed, growth: growth(witnesses.singles(), witnesses.met()) }
    }
}
