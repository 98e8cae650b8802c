//! A model that `auto` could choose, and the one criterion that ranks them.

use std::collections::BTreeSet;

use super::automata::Merging;
use super::proof::Proof;
use super::rules::Leniency;
use super::study::Study;
use crate::Result;

use crate::learn::phonotactics::induction::Set;
use crate::machine::grammar::{Constraint, Grammar};
use crate::machine::{Language, Machine, Role};

/// A model's merit falls by a factor of e for each share of this size, of new valid words, that it
/// rejects. So rejecting 1% of them must buy a description that saves a sixth more.
pub(super) const REJECTION_SCALE: f64 = 0.06;
/// It falls by a factor of e for this much growth too, and past twice as much it is not tried.
const GROWTH_SCALE: f64 = 0.08;
/// So many patterns that were met only once can be luck.
const LUCKY_SINGLES: usize = 3;

/// How a part of a candidate is learned.
#[derive(Clone)]
pub(super) enum Recipe {
    /// The constraints that the data has evidence for.
    Rules(Leniency),
    /// The combinations of symbols that occur, each counted up to a threshold.
    Inventory(usize),
    /// The stretches of so many symbols that occur.
    Stretches(usize),
    /// An automaton.
    Automaton(Merging),
}

/// A model of one kind, learned from the chosen words.
pub(super) struct Part {
    pub name: String,
    pub recipe: Recipe,
    pub machine: Machine,
    /// The nats that it takes to state it.
    pub cost: f64,
    /// The nats that it saves in stating the valid words.
    pub saving: f64,
    /// The columns that it allows at each place of the sample.
    pub allowed: Vec<Set>,
    /// The share of its patterns that were met in one row only, which is the rate at which their
    /// number grows with the data. It is 0 where each gap has been weighed by itself.
    pub growth: f64,
    /// Whether it depends on order although the data is interleaved.
    pub is_misplaced: bool,
    /// How the words single it out, if they do.
    pub proof: Option<Proof>,
}

/// The intersection of some parts; of none, for the model that accepts everything.
pub(super) struct Candidate {
    /// Positions in the list of all parts.
    pub parts: Vec<usize>,
    /// The nats that it saves on the valid words and on the counter-examples.
    pub saving: f64,
    pub cost: f64,
    /// The held-out words that it rejects, once it has been tried out.
    pub missed: Option<BTreeSet<usize>>,
}

/// A learned machine as the language that it is.
pub(super) fn language(machine: &Machine) -> &dyn Language {
    let Role::Language(language) = machine.role() else { unreachable!("words give a language") };
    language
}

/// For each of some numbered patterns, whether it has been met in no row, in one or in several.
#[derive(Default)]
pub(super) struct Witnesses(Vec<Witness>);

#[derive(Clone, Copy, PartialEq)]
enum Witness {
    None,
    /// The position of the word.
    One(usize),
    Several,
}

impl Witnesses {
    /// Notes that the word at `position` has `pattern`, and whether it counts as a single row.
    #[inline]
    pub fn note(&mut self, pattern: usize, position: usize, is_single: bool) {
        if pattern >= self.0.len() {
            self.0.resize(pattern + 1, Witness::None);
        }
        let is_first = [Witness::None, Witness::One(position)].contains(&self.0[pattern]);
        self.0[pattern] =
            if is_first && is_single { Witness::One(position) } else { Witness::Several };
    }

    /// How many patterns were met in one row only.
    pub fn singles(&self) -> usize {
        self.0.iter().filter(|witness| matches!(witness, Witness::One(_))).count()
    }

    /// How many patterns were met.
    pub fn met(&self) -> usize {
        self.0.iter().filter(|&&witness| witness != Witness::None).count()
    }
}

/// The growth of a model of so many `patterns`, of which `singles` were met in one row only.
pub(super) fn growth(singles: usize, patterns: usize) -> f64 {
    singles.saturating_sub(LUCKY_SINGLES) as f64 / patterns.max(1) as f64
}

/// The machine of these constraints.
pub(super) fn grammar(constraints: Vec<Constraint>) -> Machine {
    Machine::Grammar(Grammar { constraints })
}

impl Candidate {
    pub fn new(chosen: Vec<usize>, parts: &[Part], study: &Study<'_>) -> Result<Self> {
        let (sample, words) = (&study.chosen.sample, &study.chosen.words);
        let mut saving = match chosen[..] {
            [one, other] => {
                let both = parts[one].allowed.iter().zip(&parts[other].allowed);
                sample.total_saving(&both.map(|(one, other)| one & other).collect::<Vec<_>>())
            }
            _ => chosen.iter().map(|&at| parts[at].saving).sum(),
        };
        // A counter-example that is rejected need not be spelt out as an exception.
        let recogniser = |&at: &usize| language(&parts[at].machine).recogniser(&words.alphabet);
        let mut recognisers: Vec<_> =
            chosen.iter().filter(|_| !words.invalid.is_empty()).map(recogniser).collect();
        for word in words.invalid.iter() {
            study.context.check()?;
            if recognisers.iter_mut().any(|recogniser| !recogniser.accepts(word)) {
                saving += sample.plain_cost(word);
            }
        }
        let cost = chosen.iter().map(|&at| parts[at].cost).sum();
        Ok(Self { parts: chosen, saving, cost, missed: None })
    }

    /// How much shorter it makes the description of the data, itself included.
    pub fn gain(&self) -> f64 {
        self.saving - self.cost
    }

    /// Its gain, discounted if it is still meeting new patterns.
    pub fn trusted_gain(&self, parts: &[Part]) -> f64 {
        let growth: f64 = self.parts.iter().map(|&at| parts[at].growth).sum();
        self.gain() * libm::exp(-growth / GROWTH_SCALE)
    }

    /// Its trusted gain, discounted for the new valid words that it will reject and others would
    /// not.
    pub fn merit(&self, parts: &[Part], study: &Study<'_>) -> f64 {
        if self.proof(parts).is_some() {
            return self.gain();
        }
        let missed = self.missed.as_ref().map_or(0, |missed| missed.len() - study.strangers.len());
        self.trusted_gain(parts)
            * libm::exp(-study.distinct_rejection_rate(missed) / REJECTION_SCALE)
    }

    /// The share of new valid words that it is expected to reject, once it has been tried out.
    pub fn rejection_rate(&self, study: &Study<'_>) -> Option<f64> {
        self.missed.as_ref().map(|missed| study.rejection_rate(missed.len()))
    }

    /// Why it is not trusted, if it is not.
    pub fn doubt(&self, parts: &[Part]) -> Option<&'static str> {
        self.parts.iter().find_map(|&at| match &parts[at] {
            part if part.is_misplaced => Some("events are interleaved"),
            part => (part.growth > 2.0 * GROWTH_SCALE).then_some("still meeting new patterns"),
        })
    }

    /// How the words single it out, if they do.
    pub fn proof(&self, parts: &[Part]) -> Option<Proof> {
        self.parts.iter().find_map(|&at| parts[at].proof)
    }

    pub fn name(&self, parts: &[Part]) -> String {
        let names: Vec<&str> = self.parts.iter().map(|&at| parts[at].name.as_str()).collect();
        if names.is_empty() { "no constraint".to_owned() } else { names.join(" + ") }
    }
}
