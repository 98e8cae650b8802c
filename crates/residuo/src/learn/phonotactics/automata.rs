//! The candidates that are automata, over the symbols or over classes of them.

use super::classes::{self, Grouping};
use super::component::{Component, Fit, Method, language};
use super::data::WordData;
use super::identification::identify;
use super::induction::WordSample;
use super::narrowing::narrow;
use super::tuning::{
    MAX_STATES, STATES_ALLOWED, STATES_PER_SYMBOL, STATES_PER_WORD, STEPS, STEPS_PER_SYMBOL,
};
use crate::acceptor::{Dfa, Nfa};
use crate::corpus::Words;
use crate::error::within_limits;
use crate::learn::merging::{Ktails, learn_alergia, learn_edsm, learn_ktails};
use crate::learn::{birfsa, reversible};
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::stats::code_length::subset_nats;
use crate::symbol::{StateId, sorted_set};
use crate::{Budget, Context, Result};

/// A learner of automata.
#[derive(Clone, Copy, PartialEq)]
enum Algorithm {
    Alergia,
    Ktails(usize),
    Reversible(usize),
    OrderedBirfsa,
    KBirfsa(usize),
    Edsm,
}

/// The algorithms that are tried on symbols and on classes, and those for symbols alone.
const ON_ANYTHING: [Algorithm; 6] = [
    Algorithm::Alergia,
    Algorithm::Reversible(0),
    Algorithm::Reversible(1),
    Algorithm::Reversible(2),
    Algorithm::Ktails(1),
    Algorithm::Ktails(2),
];
const ON_SYMBOLS: [Algorithm; 3] =
    [Algorithm::OrderedBirfsa, Algorithm::KBirfsa(1), Algorithm::Edsm];

/// The distinct automata that the algorithms give.
pub(super) fn components(data: &WordData<'_>) -> Result<Vec<Component>> {
    let mut found = Found { data, languages: Vec::new(), components: Vec::new() };
    for algorithm in ON_ANYTHING.into_iter().chain(ON_SYMBOLS) {
        found.add_over_symbols(algorithm)?;
    }
    for grouping in classes::groupings(data.all) {
        for algorithm in ON_ANYTHING {
            found.add_over_classes(algorithm, &grouping)?;
        }
    }
    Ok(found.components)
}

impl Algorithm {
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

    /// A machine that accepts all the words, if the algorithm finds one within its means.
    fn run(self, words: &Words, context: &Context) -> Result<Option<Machine>> {
        let bounded = &context.with_max_states(MAX_STATES.min(context.max_states));
        let allowance = STEPS_PER_SYMBOL.saturating_mul(words.valid.symbols().len());
        let budget = &mut Budget::of(STEPS, "trying a learner", bounded).plus(allowance);
        let automaton = match self {
            Self::Alergia => {
                let machine = within_limits(learn_alergia(words, context))?;
                return Ok(machine.map(Machine::Probabilistic));
            }
            Self::Ktails(k) => {
                learn_ktails(words, &Ktails { k, ..Ktails::default() }, bounded).map(Some)
            }
            Self::Edsm if words.invalid.is_empty() => Ok(None),
            Self::Edsm => learn_edsm(words, budget).map(Some),
            Self::Reversible(k) => reversible::learn_reversible(words, k, budget).map(Some),
            Self::OrderedBirfsa => birfsa::learn_consistent(words, None, budget),
            Self::KBirfsa(k) => birfsa::learn_consistent(words, Some(k), budget),
        };
        Ok(within_limits(automaton)?.flatten().map(Machine::Automaton))
    }

    /// What it learns when each class is read as one symbol.
    fn shape(
        self,
        grouping: &Grouping,
        words: &Words,
        context: &Context,
    ) -> Result<Option<ClassDfa>> {
        let mut grouped = Words { invalid: Default::default(), ..words.clone() };
        grouped.valid.rename(&grouping.representatives);
        let grouped = grouped.distinct();
        let Some(machine) = self.run(&grouped, context)? else { return Ok(None) };
        let Some(dfa) = small_dfa(&machine, &grouped, context)? else { return Ok(None) };
        let symbols = words.alphabet.symbols().zip(grouping.representatives.iter().copied());
        let classes = symbols.clone().filter(|(symbol, class)| symbol == class).count();
        let spelt = Dfa::explore(StateId(0), "spelling out classes", context, |&state, arcs| {
            for (symbol, class) in symbols.clone() {
                arcs.extend(dfa.next(state, class).map(|target| (symbol, target)));
            }
            dfa.as_nfa().is_accepting(state)
        });
        let cost = cost(dfa.as_nfa(), classes);
        Ok(within_limits(spelt)?.map(|dfa| ClassDfa { dfa, cost }))
    }
}

impl Method for Algorithm {
    fn learn(&self, words: &Words, _: &WordSample, data: &WordData<'_>) -> Result<Option<Machine>> {
        self.run(words, data.context)
    }
}

/// An automaton over classes, with a transition for each of their symbols, and its cost in nats.
struct ClassDfa {
    dfa: Dfa,
    cost: f64,
}

/// An algorithm that reads classes, whose automaton is then narrowed.
struct OverClasses {
    algorithm: Algorithm,
    grouping: Grouping,
    /// Whether the classes are narrowed everywhere, and not just after a zero.
    everywhere: bool,
}

impl Method for OverClasses {
    fn learn(
        &self,
        words: &Words,
        sample: &WordSample,
        data: &WordData<'_>,
    ) -> Result<Option<Machine>> {
        let Some(shape) = self.algorithm.shape(&self.grouping, words, data.context)? else {
            return Ok(None);
        };
        let narrowed = within_limits(narrow(&shape.dfa, self.everywhere, words, sample, data))?;
        Ok(narrowed.map(|(dfa, _)| Machine::Automaton(Automaton::new(dfa.into_nfa()))))
    }
}

/// The automata so far.
struct Found<'a> {
    data: &'a WordData<'a>,
    /// The languages that have been measured, so that none is measured twice.
    languages: Vec<Dfa>,
    components: Vec<Component>,
}

impl Found<'_> {
    fn add_over_symbols(&mut self, algorithm: Algorithm) -> Result<()> {
        let WordData { words, context, .. } = self.data;
        let Some(machine) = algorithm.run(words, context)? else { return Ok(()) };
        let is_birfsa = algorithm == Algorithm::OrderedBirfsa;
        let component = self.measure(algorithm.name(), Box::new(algorithm), machine, is_birfsa)?;
        self.components.extend(component);
        Ok(())
    }

    /// Adds one automaton that is narrowed everywhere and one that is not, if they promise a gain.
    fn add_over_classes(&mut self, algorithm: Algorithm, grouping: &Grouping) -> Result<()> {
        let WordData { words, sample, context, .. } = self.data;
        let shape = algorithm.shape(grouping, words, context)?;
        let Some(shape) = shape.filter(|shape| !self.languages.contains(&shape.dfa)) else {
            return Ok(());
        };
        let classes = &grouping.representatives;
        let fit = Fit::of_automaton(&shape.dfa, |symbol| classes[symbol.index()], self.data);
        if fit.saving <= shape.cost {
            self.languages.push(shape.dfa);
            return Ok(());
        }
        for (everywhere, suffix) in [(false, ""), (true, ", narrowed")] {
            let narrowed = narrow(&shape.dfa, everywhere, words, sample, self.data);
            let Some((dfa, narrowing_cost)) = within_limits(narrowed)? else { continue };
            let name = format!("{} over {}{suffix}", algorithm.name(), grouping.name);
            let method = OverClasses { algorithm, grouping: grouping.clone(), everywhere };
            let machine = Machine::Automaton(Automaton::new(dfa.into_nfa()));
            if let Some(mut component) = self.measure(name, Box::new(method), machine, false)? {
                component.cost = shape.cost + narrowing_cost;
                component.fit.growth = fit.growth;
                self.components.push(component);
            }
        }
        Ok(())
    }

    /// A machine as a component, unless it is too large or its language has been measured.
    fn measure(
        &mut self,
        name: String,
        method: Box<dyn Method>,
        machine: Machine,
        is_birfsa: bool,
    ) -> Result<Option<Component>> {
        let WordData { words, context, .. } = self.data;
        context.progress("learning automata", self.languages.len() as u64, None)?;
        let Some(dfa) = small_dfa(&machine, words, context)? else { return Ok(None) };
        let nfa = language(&machine).to_nfa(&words.alphabet, context)?;
        let identification = identify(&nfa, &dfa, is_birfsa, words, context)?;
        if identification.is_none() && self.languages.contains(&dfa) {
            return Ok(None);
        }
        let fit = Fit::of_automaton(&dfa, |symbol| symbol, self.data);
        self.languages.push(dfa);
        let cost = cost(&nfa, words.alphabet.len());
        Ok(Some(Component { name, method, machine, cost, fit, identification }))
    }
}

/// The minimal deterministic form of a machine, if it is small enough.
pub fn small_dfa(machine: &Machine, words: &Words, context: &Context) -> Result<Option<Dfa>> {
    let nfa = within_limits(language(machine).to_nfa(&words.alphabet, context))?;
    let Some(nfa) = nfa.filter(|nfa| nfa.state_count() <= MAX_STATES) else { return Ok(None) };
    let room = MAX_STATES
        .min(words.valid.symbols().len().saturating_mul(STATES_PER_SYMBOL))
        .min(words.valid.len() * STATES_PER_WORD + STATES_ALLOWED);
    within_limits(nfa.minimal_dfa(&context.with_max_states(room.max(nfa.state_count()))))
}

/// The nats that it takes to state an automaton: for each state, its symbols and their targets.
pub(super) fn cost(nfa: &Nfa, symbols: usize) -> f64 {
    let of_state = |state: StateId| {
        let arcs = nfa.arcs(state);
        let targets = sorted_set(arcs.iter().map(|arc| arc.1)).len().max(1) as f64;
        subset_nats(arcs.chunk_by(|one, other| one.0 == other.0).count(), symbols)
            + targets * libm::log(2.0 * nfa.state_count() as f64)
            + arcs.len() as f64 * libm::log(targets)
    };
    nfa.states().map(of_state).sum()
}
