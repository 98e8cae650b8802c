//! The candidates that list what occurs: stretches, or profiles of how often each symbol occurs.
//!
//! Profiles suit interleaved logs, in which several things go on at once: new orders of their
//! events never stop turning up, while the combinations of events soon do.

use super::automata;
use super::component::{Component, Fit, Hapaxes, Method};
use super::data::WordData;
use super::induction::{Set, WordSample};
use super::tuning::{LONGEST_PATTERN, MAX_PROFILES, THRESHOLDS};
use crate::Result;
use crate::corpus::Words;
use crate::error::within_limits;
use crate::learn::extension::{Census, Class};
use crate::machine::Machine;
use crate::machine::grammar::{Grammar, View, make_profile};
use crate::segments::letters::EDGE;
use crate::stats::code_length::subset_nats;
use crate::symbol::Symbol;

/// The smallest language of the class that has the words.
impl Method for Class {
    fn learn(&self, words: &Words, _: &WordSample, _: &WordData<'_>) -> Result<Option<Machine>> {
        let mut census = Census::new(self, words.alphabet.len());
        for (word, &count) in words.valid.iter().zip(&words.counts) {
            if within_limits(census.add(word, count, words.alphabet.len()))?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(Machine::Grammar(Grammar { constraints: vec![census.into_constraint(None)] })))
    }
}

/// The strictly local languages of the words, as long as they are of a moderate size.
pub(super) fn stretches(data: &WordData<'_>) -> Result<Vec<Component>> {
    let mut components = Vec::new();
    for k in 2..=LONGEST_PATTERN {
        let class = Class::strict(View::local(k));
        let Some(machine) = class.learn(&data.words, &data.sample, data)? else { break };
        let Some(dfa) = automata::small_dfa(&machine, &data.words, data.context)? else { break };
        components.push(Component {
            name: format!("the stretches that occur (sl {k})"),
            method: Box::new(class),
            machine,
            cost: automata::cost(dfa.as_nfa(), data.words.alphabet.len()),
            fit: Fit::of_automaton(&dfa, |symbol| symbol, data),
            identification: None,
        });
    }
    Ok(components)
}

/// A list of profiles, with how many of them are in one row only.
pub(super) struct Profiles {
    pub component: Component,
    hapaxes: usize,
}

/// The lists of profiles that repay their cost. The first counts as far as that brings no more new
/// combinations.
pub(super) fn profiles(data: &WordData<'_>) -> Result<Vec<Profiles>> {
    let WordData { words, sample, .. } = data;
    let mut found = Vec::new();
    for threshold in THRESHOLDS {
        let Some(profiles) = distinct_profiles(words, threshold, MAX_PROFILES) else { break };
        let class = Class::testable(View::local(1), threshold);
        let Some(machine) = class.learn(words, sample, data)? else { break };
        let mut sizes: Vec<usize> =
            profiles.patterns().map(|profile| profile.chunk_by(PartialEq::eq).count()).collect();
        sizes.sort_unstable();
        let cost = |size| {
            subset_nats(size, words.alphabet.len()) + size as f64 * libm::log(threshold as f64)
        };
        let quotas = profiles.patterns().map(|profile| quota(profile, threshold, sample));
        let allowed = allowed(&quotas.collect::<Vec<_>>(), threshold, data)?;
        let component = Component {
            name: match threshold {
                1 => "which symbols occur (lt 1)".to_owned(),
                _ => format!("how often symbols occur, up to {threshold} (ltt 1)"),
            },
            method: Box::new(class),
            machine,
            cost: sizes.into_iter().map(cost).sum(),
            fit: Fit { growth: profiles.growth(), ..Fit::of(allowed, sample) },
            identification: None,
        };
        found.push(Profiles { component, hapaxes: profiles.count() });
    }
    let gain = |each: &Profiles| each.component.fit.saving - each.component.cost;
    found.retain(|each| gain(each) > 0.0);
    found.sort_by(|one, other| {
        one.hapaxes.cmp(&other.hapaxes).then(gain(other).total_cmp(&gain(one)))
    });
    Ok(found)
}

/// Whether most of the words are others in another order, and more pairs of neighbours than
/// `profiles` are still new.
pub(super) fn is_interleaved(words: &Words, profiles: &Profiles) -> bool {
    if distinct_profiles(words, usize::MAX, words.valid.len() / 2).is_none() {
        return false;
    }
    let mut pairs = Hapaxes::new();
    for (position, word) in words.valid.iter().enumerate() {
        let mut previous = None;
        for next in word.iter().map(Some).chain([None]) {
            pairs.note((previous, next), position, words.counts[position] == 1);
            previous = next;
        }
    }
    pairs.count() > profiles.hapaxes.max(1)
}

/// The profiles of the words, unless there are more than `most`.
fn distinct_profiles(words: &Words, threshold: usize, most: usize) -> Option<Hapaxes<Vec<Symbol>>> {
    let mut profiles = Hapaxes::new();
    for (position, word) in words.valid.iter().enumerate() {
        let mut profile = word.to_vec();
        make_profile(&mut profile, threshold);
        profiles.note(profile, position, words.counts[position] == 1);
        if profiles.patterns().len() > most {
            return None;
        }
    }
    Some(profiles)
}

/// How often a profile has each letter, up to the threshold.
fn quota(profile: &[Symbol], threshold: usize, sample: &WordSample) -> Vec<usize> {
    let mut counts = vec![0; sample.width()];
    for &symbol in profile {
        let count = &mut counts[usize::from(sample.lettering.letter(symbol))];
        *count = threshold.min(*count + 1);
    }
    counts
}

/// What a word that has begun needs to fill a quota.
#[derive(Clone)]
struct Remainder<'a> {
    quota: &'a [usize],
    /// The letters that may still come, and those that must.
    possible: Set,
    owed: Set,
}

/// At each place, the letters that would leave the word within some quota.
fn allowed(quotas: &[Vec<usize>], threshold: usize, data: &WordData<'_>) -> Result<Vec<Set>> {
    let mut whole = Vec::new();
    for quota in quotas {
        let letters = data.sample.all().filter(|letter| quota[usize::from(letter)] > 0);
        whole.push(Remainder { quota, possible: letters, owed: letters });
    }
    let mut allowed = Vec::with_capacity(data.sample.events.len());
    for word in &data.sample.words {
        data.context.check()?;
        let mut open = whole.clone();
        let mut counts = vec![0; data.sample.width()];
        let mut next = next_letters(&open);
        for &letter in data.sample.events_of(word) {
            allowed.push(next);
            let count = &mut counts[usize::from(letter)];
            if *count == threshold {
                continue;
            }
            *count += 1;
            open.retain(|rest| rest.possible.has(letter));
            for rest in open.iter_mut().filter(|rest| rest.quota[usize::from(letter)] == *count) {
                rest.owed = rest.owed.without(letter);
                // A letter that has reached the threshold may come any number of times more.
                if *count < threshold {
                    rest.possible = rest.possible.without(letter);
                }
            }
            next = next_letters(&open);
        }
    }
    Ok(allowed)
}

fn next_letters(open: &[Remainder<'_>]) -> Set {
    let letters = open.iter().fold(Set::EMPTY, |letters, rest| letters | rest.possible);
    if open.iter().any(|rest| rest.owed.is_empty()) { letters.with(EDGE) } else { letters }
}
