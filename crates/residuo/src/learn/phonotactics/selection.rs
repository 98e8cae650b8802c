//! Entering the candidates, cross-validating those that could win, and fitting the winner.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::candidate::Candidate;
use super::component::{Component, Method, language};
use super::data::WordData;
use super::forbidden::{self, GapTables};
use super::identification::Identification;
use super::{attested, automata};
use crate::Result;
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::machine::grammar::Grammar;
use crate::machine::intersection::Intersection;

/// The choice among all the candidates.
pub(super) struct ModelSelection<'a> {
    pub data: &'a WordData<'a>,
    pub false_alarms: Option<f64>,
    /// By falling gain.
    pub candidates: Vec<Candidate>,
    components: Vec<Component>,
    /// For each component that has been cross-validated, the held-out words that it rejects.
    missed: Vec<Option<BTreeSet<usize>>>,
    tables: Arc<GapTables>,
}

impl<'a> ModelSelection<'a> {
    pub fn new(data: &'a WordData<'a>, false_alarms: Option<f64>) -> Result<Self> {
        let (tables, automata) =
            crate::parallel::join(|| GapTables::gather(data), || automata::components(data));
        let tables = Arc::new(tables?);
        let mut components = forbidden::components(&tables, false_alarms, &data.sample);
        let grammars = components.len();
        components.extend(automata?);
        // Plain lists have no evidence behind their gaps, but a rate or counter-examples can vouch
        // for them.
        if false_alarms.is_some() || !data.all.invalid.is_empty() {
            components.extend(attested::stretches(data)?);
        }
        let order_dependent = components.len();
        let mut profiles = attested::profiles(data)?;
        if false_alarms.is_none() {
            profiles.truncate(1);
        }
        // If the data is interleaved, its best profiles are trusted and no model of order is.
        let is_interleaved =
            profiles.first().is_some_and(|best| attested::is_interleaved(&data.words, best));
        if is_interleaved {
            profiles[0].component.fit.growth = 0.0;
        }
        components.extend(profiles.into_iter().map(|each| each.component));

        let mut candidates = Vec::new();
        for chosen in combinations(&components, grammars) {
            let mut candidate = Candidate::new(chosen, &components, data)?;
            if is_interleaved && candidate.components.iter().any(|&at| at < order_dependent) {
                candidate.doubt = Some("events are interleaved");
            }
            candidates.push(candidate);
        }
        candidates.sort_by(|one, other| other.gain.total_cmp(&one.gain));
        let missed = vec![None; components.len()];
        Ok(Self { data, false_alarms, candidates, components, missed, tables })
    }

    /// The position of the best candidate, and its machine for all the words.
    pub fn decide(&mut self) -> Result<(usize, Machine)> {
        let mut open: Vec<usize> = (0..self.candidates.len()).collect();
        loop {
            let winner = self.best(&open)?;
            match self.fit(winner)? {
                Some(machine) => return Ok((winner, machine)),
                None => open.retain(|&at| at != winner),
            }
        }
    }

    /// The candidate of most merit, or the tightest within the rate of false alarms.
    fn best(&mut self, open: &[usize]) -> Result<usize> {
        if let Some(complete) = self.simplest_complete().filter(|at| open.contains(at)) {
            self.cross_validate(complete)?;
            return Ok(complete);
        }
        let mut best = 0;
        let mut to_beat = f64::NEG_INFINITY;
        for &at in open {
            let Candidate { gain, trusted_gain, doubt, .. } = self.candidates[at];
            // No merit is above its gain, so none of the rest can win.
            if gain <= to_beat {
                break;
            }
            if self.false_alarms.is_none() && (doubt.is_some() || trusted_gain <= to_beat) {
                continue;
            }
            self.cross_validate(at)?;
            let candidate = &self.candidates[at];
            let merit = match self.false_alarms {
                None => candidate.merit(self.data),
                Some(rate) if candidate.rejection_rate(self.data) <= Some(rate) => gain,
                Some(_) if candidate.components.is_empty() => 0.0,
                Some(_) => continue,
            };
            if merit > to_beat {
                best = at;
                to_beat = merit;
            }
        }
        Ok(best)
    }

    /// The simplest candidate of which the words are a complete sample, unless a rate must be kept.
    fn simplest_complete(&self) -> Option<usize> {
        let all = self.candidates.iter().enumerate().filter(|_| self.false_alarms.is_none());
        let complete = all.filter(|(_, one)| one.identification == Some(Identification::Complete));
        complete.min_by(|(_, one), (_, other)| one.cost.total_cmp(&other.cost)).map(|(at, _)| at)
    }

    /// Counts the held-out words that a candidate rejects.
    fn cross_validate(&mut self, candidate: usize) -> Result<()> {
        let mut missed = self.data.out_of_vocabulary.clone();
        for &at in &self.candidates[candidate].components {
            if self.missed[at].is_none() {
                let doing = "trying models on held-out words";
                self.data.context.progress(doing, candidate as u64, None)?;
                self.missed[at] = Some(missed_by(&*self.components[at].method, self.data)?);
            }
            missed.extend(self.missed[at].iter().flatten());
        }
        self.candidates[candidate].missed = Some(missed.len());
        Ok(())
    }

    /// The machine of a candidate for all the words, with a way of grading them.
    fn fit(&self, candidate: usize) -> Result<Option<Machine>> {
        let chosen = &self.candidates[candidate].components;
        let mut automaton = None;
        let mut constraints = Vec::new();
        for Component { method, machine, .. } in chosen.iter().map(|&at| &self.components[at]) {
            match method.finish(machine, self.data)? {
                Some(Machine::Grammar(grammar)) => constraints.extend(grammar.constraints),
                Some(other) => automaton = Some(other),
                None => return Ok(None),
            }
        }
        let automaton = match automaton {
            Some(Machine::Probabilistic(_)) if constraints.is_empty() => return Ok(automaton),
            Some(Machine::Probabilistic(machine)) => Some(Automaton::new(machine.nfa().clone())),
            Some(Machine::Automaton(automaton)) => Some(automaton),
            _ => None,
        };
        let mut preferences = self.tables.preferences(&self.data.sample);
        // Beside an automaton, tiers would only tell part of its story again.
        preferences.retain(|each| automaton.is_none() || each.view.tier.is_none());
        constraints.extend(preferences);
        let grammar = Grammar { constraints };
        Ok(Some(match automaton {
            Some(automaton) => Machine::Intersection(Intersection { automaton, grammar }),
            None => Machine::Grammar(grammar),
        }))
    }
}

/// No component, each alone, and each of the first few `grammars` with each other that has a gain.
fn combinations(components: &[Component], grammars: usize) -> Vec<Vec<usize>> {
    let mut combinations = vec![Vec::new()];
    combinations.extend((0..components.len()).map(|at| vec![at]));
    for grammar in 0..grammars {
        for (at, other) in components.iter().enumerate().skip(grammars) {
            if other.fit.saving > other.cost && other.identification.is_none() {
                combinations.push(vec![at, grammar]);
            }
        }
    }
    combinations
}

/// The held-out words that are rejected by what `method` learns from the others.
fn missed_by(method: &dyn Method, data: &WordData<'_>) -> Result<BTreeSet<usize>> {
    let mut missed = BTreeSet::new();
    for fold in &data.folds {
        let mut rejected = fold.held_out.clone();
        if !fold.words.valid.is_empty()
            && let Some(machine) = method.learn(&fold.words, &fold.sample, data)?
        {
            let mut recogniser = language(&machine).recogniser(&fold.words.alphabet);
            rejected.retain(|&at| !recogniser.accepts(&data.words.valid[at]));
        }
        missed.extend(rejected);
    }
    Ok(missed)
}
