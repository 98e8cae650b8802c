//! Constraints on which symbols occur in a word and how often, whatever their order.
//!
//! They suit interleaved logs, in which several things go on at once: new orders of their events
//! never stop turning up, while the combinations of events soon do.

use rustc_hash::FxHashMap;

use super::candidate::{Part, Recipe, Witnesses, grammar, growth};
use super::study::Study;
use crate::Result;
use crate::corpus::Words;
use crate::learn::phonotactics::induction::{END, Sample, Set, has, naming_cost, set_of};
use crate::learn::subregular::{Census, Class};
use crate::machine::grammar::patterns::PatternIndex;
use crate::machine::grammar::{Constraint, Next, Scanner, View, make_profile};
use crate::symbol::Symbol;

/// How far each symbol may be counted.
const THRESHOLDS: [usize; 6] = [1, 2, 3, 4, 6, 10];
/// The most combinations that are worth listing.
const MAX_PROFILES: usize = 300;

/// The distinct profiles of some words, each with how many rows have it.
type Profiles = FxHashMap<Vec<Symbol>, u64>;

/// An inventory, with how many of its combinations are in one row only.
pub(super) struct Inventory {
    pub part: Part,
    pub singles: usize,
}

/// The inventory for each threshold at which there are few combinations.
pub(super) fn inventories(study: &Study<'_>) -> Result<Vec<Inventory>> {
    let (words, sample) = (&*study.chosen.words, &study.chosen.sample);
    let mut found: Vec<Inventory> = Vec::new();
    for threshold in THRESHOLDS {
        let Some(profiles) = profiles(words, threshold, MAX_PROFILES) else { break };
        let (allowed, symbols) = (allowed(&profiles, threshold, study)?, words.alphabet.len());
        let cost = |profile: &Vec<Symbol>| {
            let distinct = profile.chunk_by(PartialEq::eq).count();
            naming_cost(distinct, symbols) + distinct as f64 * libm::log(threshold as f64)
        };
        let mut costs: Vec<f64> = profiles.keys().map(cost).collect();
        costs.sort_by(f64::total_cmp);
        let singles = profiles.values().filter(|&&rows| rows == 1).count();
        let part = Part {
            name: match threshold {
                1 => "which symbols occur (lt 1)".to_owned(),
                _ => format!("how often symbols occur, up to {threshold} (ltt 1)"),
            },
            recipe: Recipe::Inventory(threshold),
            machine: grammar(vec![learn(words, &Class::testable(View::local(1), threshold))?]),
            cost: costs.iter().sum(),
            saving: sample.total_saving(&allowed),
            allowed,
            growth: growth(singles, profiles.len()),
            is_misplaced: false,
            proof: None,
        };

        found.push(Inventory { part, singles });
    }
    Ok(found)
}

/// The smallest language of `class` that has the words.
pub(super) fn learn(words: &Words, class: &Class) -> Result<Constraint> {
    let mut census = Census::new(class, words.alphabet.len());
    for (word, &count) in words.valid.iter().zip(&words.counts) {
        census.add(word, count, words.alphabet.len())?;
    }
    Ok(census.into_constraint(None))
}

/// Whether most of the words are others in another order, and more pairs of neighbours than
/// combinations of symbols are still new.
pub(super) fn is_interleaved(words: &Words, inventory: &Inventory) -> bool {
    if profiles(words, usize::MAX, words.valid.len() / 2).is_none() {
        return false;
    }
    let (mut pairs, mut witnesses) = (PatternIndex::default(), Witnesses::default());
    let mut scanner = Scanner::new(&View::local(2));
    for (position, word) in words.valid.iter().enumerate() {
        scanner.scan(word, |pair, _| {
            witnesses.note(pairs.intern(pair), position, words.counts[position] == 1);
            Next::Continue
        });
    }
    witnesses.singles() > inventory.singles.max(1)
}

/// The profiles of the words, unless there are more than `most`.
fn profiles(words: &Words, threshold: usize, most: usize) -> Option<Profiles> {
    let mut profiles = Profiles::default();
    for (word, &count) in words.valid.iter().zip(&words.counts) {
        let mut profile = word.to_vec();
        make_profile(&mut profile, threshold);
        let rows = profiles.entry(profile).or_default();
        *rows = rows.saturating_add(count);
        if profiles.len() > most {
            return None;
        }
    }
    Some(profiles)
}

/// At each place, the columns that would leave the word within some profile.
fn allowed(profiles: &Profiles, threshold: usize, study: &Study<'_>) -> Result<Vec<Set>> {
    let sample = &study.chosen.sample;
    let quotas: Vec<Quota> =
        profiles.keys().map(|each| Quota::new(each, threshold, sample)).collect();
    let mut allowed = Vec::with_capacity(sample.events.len());
    for word in &sample.words {
        study.context.check()?;
        let mut open: Vec<(&Quota, Set, Set)> =
            quotas.iter().map(|each| (each, each.has, each.has)).collect();
        let (mut counts, mut set) = ([0; Set::BITS as usize], None);
        for column in sample.events[word.places.clone()].iter().map(|&event| usize::from(event)) {
            let union = |set: Set, &(_, room, owed): &(_, Set, Set)| {
                set | room | Set::from(owed == 0) << END
            };
            allowed.push(*set.get_or_insert_with(|| open.iter().fold(0, union)));
            if counts[column] < threshold {
                counts[column] += 1;
                open.retain(|&(_, room, _)| has(room, column));
                for (quota, room, owed) in
                    open.iter_mut().filter(|each| each.0.counts[column] == counts[column])
                {
                    *owed &= !(1 << column);
                    *room &= !(1 << column) | quota.unbounded;
                }
                set = None;
            }
        }
    }
    Ok(allowed)
}

/// A profile, by columns.
struct Quota {
    counts: [usize; Set::BITS as usize],
    has: Set,
    /// The columns that reach the threshold, and so may occur any number of times.
    unbounded: Set,
}

impl Quota {
    fn new(profile: &[Symbol], threshold: usize, sample: &Sample) -> Self {
        let mut counts = [0; Set::BITS as usize];
        for column in profile.iter().map(|&symbol| sample.column(symbol)) {
            counts[column] = threshold.min(counts[column] + 1);
        }
        let reaching = |least| set_of((0..counts.len()).filter(|&column| counts[column] >= least));
        Self { has: reaching(1), unbounded: reaching(threshold), counts }
    }
}
