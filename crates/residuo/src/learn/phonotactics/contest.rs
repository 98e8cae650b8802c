//! Entering the candidates, trying out those that could win, and fitting the winner.

use std::collections::BTreeSet;

use super::automata::{self, Merging, ON_ANYTHING, ON_SYMBOLS, Usage, affordable};
use super::candidate::{Candidate, Part, Recipe, grammar, language};
use super::classes;
use super::inventory::{self, Inventory};
use super::proof::Proof;
use super::rules::{Leniency, Rules};
use super::study::{Data, Study};
use crate::Result;
use crate::corpus::Words;
use crate::learn::subregular::Class;
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::machine::grammar::{Grammar, View};
use crate::machine::intersection::Intersection;

/// When a rate of false alarms is granted: the shares of it that exceptions may use up, and the
/// longest stretches that are simply listed.
const SHARES_GRANTED: [f64; 3] = [0.0, 0.4, 0.8];
const LONGEST_STRETCH: usize = 6;

pub(super) struct Contest<'a> {
    pub study: &'a Study<'a>,
    pub false_alarms: Option<f64>,
    rules: Rules,
    pub parts: Vec<Part>,
    /// For each part that has been tried out, the held-out words that it rejects.
    missed: Vec<Option<BTreeSet<usize>>>,
    /// By falling gain.
    pub candidates: Vec<Candidate>,
}

impl<'a> Contest<'a> {
    pub fn new(study: &'a Study<'a>, false_alarms: Option<f64>) -> Result<Self> {
        let (rules, automata) = crate::parallel::join(|| Rules::explore(study), || automata(study));
        let rules = rules?;
        let granted = false_alarms
            .iter()
            .flat_map(|rate| SHARES_GRANTED.map(|share| Leniency::UpTo(share * rate)));
        let leniencies = [Leniency::Worthwhile].into_iter().chain(granted);
        let mut parts: Vec<Part> = leniencies.filter_map(|each| rules.part(each, study)).collect();
        parts.dedup_by(|one, other| one.allowed == other.allowed);
        let grammars = parts.len();
        parts.extend(automata?);
        // Plain lists have no evidence behind their gaps, but a rate or counter-examples can vouch
        // for them.
        if false_alarms.is_some() || !study.all.invalid.is_empty() {
            parts.extend(stretches(study)?);
        }
        add_inventories(&mut parts, false_alarms.is_some(), study)?;

        // Each part alone, and each of the others together with each grammar.
        let alone = (0..parts.len()).map(|at| vec![at]);
        let paired = (0..grammars)
            .flat_map(|one| (grammars..parts.len()).map(move |other| vec![other, one]));
        let paired = paired.filter(|pair| {
            parts[pair[0]].saving > parts[pair[0]].cost && parts[pair[0]].proof.is_none()
        });
        let entries = [Vec::new()].into_iter().chain(alone).chain(paired);
        let mut candidates =
            entries.map(|each| Candidate::new(each, &parts, study)).collect::<Result<Vec<_>>>()?;
        candidates.sort_by(|one, other| other.gain().total_cmp(&one.gain()));
        Ok(Self { study, false_alarms, rules, missed: vec![None; parts.len()], parts, candidates })
    }

    /// The position of the best candidate, and its machine for all the words.
    pub fn decide(&mut self) -> Result<(usize, Machine)> {
        let mut failed = Vec::new();
        loop {
            let winner = self.best(&failed)?;
            match self.fit(winner)? {
                Some(machine) => return Ok((winner, machine)),
                None => failed.push(winner),
            }
        }
    }

    /// The candidate of most merit, or the tightest within the rate of false alarms.
    fn best(&mut self, failed: &[usize]) -> Result<usize> {
        if let Some(proven) = self.proven().filter(|at| !failed.contains(at)) {
            self.try_out(proven)?;
            return Ok(proven);
        }
        let mut best = (f64::NEG_INFINITY, 0);
        for at in (0..self.candidates.len()).filter(|at| !failed.contains(at)) {
            let candidate = &self.candidates[at];
            // No merit is above its gain, so none of the rest can win.
            if candidate.gain() <= best.0 {
                break;
            }
            let is_hopeless = candidate.doubt(&self.parts).is_some()
                || candidate.trusted_gain(&self.parts) <= best.0;
            if self.false_alarms.is_none() && is_hopeless {
                continue;
            }
            self.try_out(at)?;
            let candidate = &self.candidates[at];
            let merit = match self.false_alarms {
                None => candidate.merit(&self.parts, self.study),
                Some(rate) if candidate.rejection_rate(self.study) <= Some(rate) => {
                    candidate.gain()
                }
                Some(_) if candidate.parts.is_empty() => 0.0,
                Some(_) => continue,
            };
            if merit > best.0 {
                best = (merit, at);
            }
        }
        Ok(best.1)
    }

    /// The simplest candidate of which the words are a complete sample, unless a rate must be kept.
    fn proven(&self) -> Option<usize> {
        let is_proven =
            |at: &usize| self.candidates[*at].proof(&self.parts) == Some(Proof::Complete);
        let proven =
            (0..self.candidates.len()).filter(is_proven).filter(|_| self.false_alarms.is_none());
        proven.min_by(|&one, &other| {
            self.candidates[one].cost.total_cmp(&self.candidates[other].cost)
        })
    }

    /// Finds which held-out words a candidate rejects.
    fn try_out(&mut self, candidate: usize) -> Result<()> {
        let mut missed = self.study.strangers.clone();
        for &at in &self.candidates[candidate].parts {
            if self.missed[at].is_none() {
                self.study.context.progress(
                    "trying models on held-out words",
                    candidate as u64,
                    None,
                )?;
                self.missed[at] = Some(self.study.try_out(|data, judge| {
                    if let Some(machine) =
                        self.relearn(&self.parts[at].recipe, &data.words, data)?
                    {
                        judge(&mut *language(&machine).recogniser(&data.words.alphabet));
                    }
                    Ok(())
                })?);
            }
            missed.extend(self.missed[at].iter().flatten());
        }
        self.candidates[candidate].missed = Some(missed);
        Ok(())
    }

    /// What a recipe makes of `words`, of which `data` is all or a part.
    fn relearn(&self, recipe: &Recipe, words: &Words, data: &Data<'_>) -> Result<Option<Machine>> {
        let class = match *recipe {
            Recipe::Rules(leniency) => {
                return self.rules.relearn(leniency, data, self.study).map(Some);
            }
            Recipe::Automaton(ref merging) => {
                return Ok(merging.learn(words, data, self.study)?.map(|learned| learned.0));
            }
            Recipe::Inventory(threshold) => Class::testable(View::local(1), threshold),
            Recipe::Stretches(k) => Class::strict(View::local(k)),
        };
        Ok(affordable(inventory::learn(words, &class))?.map(|constraint| grammar(vec![constraint])))
    }

    /// The machine of a candidate for all the words, with a way of grading them.
    fn fit(&self, candidate: usize) -> Result<Option<Machine>> {
        let study = self.study;
        let (mut automaton, mut constraints) = (None, Vec::new());
        for part in self.candidates[candidate].parts.iter().map(|&at| &self.parts[at]) {
            let machine = match &part.recipe {
                Recipe::Rules(leniency) => Some(grammar(self.rules.finish(*leniency, study)?)),
                recipe if study.is_partial() => self.relearn(recipe, study.all, &study.chosen)?,
                _ => Some(part.machine.clone()),
            };
            match machine {
                None => return Ok(None),
                Some(Machine::Grammar(grammar)) => constraints.extend(grammar.constraints),
                other => automaton = other,
            }
        }
        let automaton = match automaton {
            Some(machine @ Machine::Probabilistic(_)) if constraints.is_empty() => {
                return Ok(Some(machine));
            }
            Some(Machine::Probabilistic(machine)) => Some(Automaton::new(machine.nfa().clone())),
            Some(Machine::Automaton(automaton)) => Some(automaton),
            _ => None,
        };
        // Beside an automaton, tiers would only tell part of its story again.
        let is_wanted = |view: &View| automaton.is_none() || view.tier.is_none();
        constraints.extend(self.rules.preferences(&study.chosen.sample, is_wanted));
        let grammar = Grammar { constraints };
        Ok(Some(match automaton {
            Some(automaton) => Machine::Intersection(Intersection { automaton, grammar }),
            None => Machine::Grammar(grammar),
        }))
    }
}

/// The distinct automata that the learners give, over symbols and over classes.
fn automata(study: &Study<'_>) -> Result<Vec<Part>> {
    let plain = ON_ANYTHING.iter().chain(ON_SYMBOLS).map(|&method| Merging {
        method,
        grouping: None,
        is_narrowed: false,
    });
    let grouped = classes::groupings(study.all).into_iter().flat_map(|grouping| {
        ON_ANYTHING.iter().map(move |&method| Merging {
            method,
            grouping: Some(grouping.clone()),
            is_narrowed: false,
        })
    });
    let (mut known, mut parts) = (Vec::new(), Vec::new());
    for (done, merging) in plain.chain(grouped).enumerate() {
        study.context.progress("learning automata", done as u64, None)?;
        parts.extend(merging.parts(&mut known, study)?.into_iter().flatten());
    }
    Ok(parts)
}

/// The strictly local languages of the words, as long as they are of a moderate size.
fn stretches(study: &Study<'_>) -> Result<Vec<Part>> {
    let (words, mut parts) = (&*study.chosen.words, Vec::new());
    for k in 2..=LONGEST_STRETCH {
        let Some(constraint) = affordable(inventory::learn(words, &Class::strict(View::local(k))))?
        else {
            break;
        };
        let machine = grammar(vec![constraint]);
        let Some(dfa) = automata::small_dfa(&machine, words, study.context)? else { break };
        let Usage { saving, allowed, growth } = Usage::of(&dfa, None, study);
        let (name, cost) = (
            format!("the stretches that occur (sl {k})"),
            automata::cost(dfa.as_nfa(), words.alphabet.len()),
        );
        parts.push(Part {
            name,
            recipe: Recipe::Stretches(k),
            machine,
            cost,
            saving,
            allowed,
            growth,
            is_misplaced: false,
            proof: None,
        });
    }
    Ok(parts)
}

/// Adds `all` the inventories, or the one that counts as far as that brings no more new
/// combinations.
///
/// If the data is interleaved, that inventory is trusted and nothing that depends on order is.
fn add_inventories(parts: &mut Vec<Part>, all: bool, study: &Study<'_>) -> Result<()> {
    let mut inventories = inventory::inventories(study)?;
    let gain = |each: &Inventory| each.part.saving - each.part.cost;
    inventories.retain(|each| gain(each) > 0.0);
    inventories.sort_by(|one, other| {
        one.singles.cmp(&other.singles).then(gain(other).total_cmp(&gain(one)))
    });
    if let Some(best) = inventories.first_mut()
        && inventory::is_interleaved(&study.chosen.words, best)
    {
        best.part.growth = 0.0;
        parts.iter_mut().for_each(|part| part.is_misplaced = true);
    }
    parts.extend(
        inventories.into_iter().take(if all { usize::MAX } else { 1 }).map(|each| each.part),
    );
    Ok(())
}
