//! The data, divided so that models can be learned from it and tried on it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::classes;
use crate::corpus::{WordList, Words};
use crate::learn::phonotactics::induction::{Sample, Set};
use crate::machine::Recogniser;
use crate::segments::FeatureTable;
use crate::symbol::{Alphabet, Symbol};
use crate::{Context, Result};

/// Each trial holds out one in so many words.
const FOLDS: usize = 5;
/// No further trial is made once so many words have been held out.
const ENOUGH_HELD_OUT: usize = 2000;
/// The most counter-examples that take part in the choice.
const MAX_COUNTER_EXAMPLES: usize = 20_000;
/// So many counts have no common divisor by chance.
const TELLING_COUNTS: usize = 20;

/// Some distinct words with their sample.
pub(super) struct Data<'a> {
    pub words: Cow<'a, Words>,
    pub sample: Sample,
}

/// What every candidate is measured on.
pub(super) struct Study<'a> {
    /// All the words.
    pub all: &'a Words,
    /// Those on which the choice is made: all of them, or a bounded part.
    pub chosen: Data<'a>,
    /// The sets of columns that have a name.
    pub classes: Vec<Set>,
    pub context: &'a Context,
    /// For each trial, the words to learn from and the positions in `chosen` of those held out.
    trials: Vec<(Data<'a>, Vec<usize>)>,
    /// The share of the rows whose word is in no other row. By Good and Turing's argument, that is
    /// the chance that the next word is new; a word that is not new is never rejected.
    novelty: f64,
    /// The same share when repeats count only as far as they do in the sample.
    single_share: f64,
    /// The held-out words that have a symbol of their own, which any model would reject.
    pub strangers: BTreeSet<usize>,
}

/// The distinct words, over the symbols of the valid ones and any that belong with them.
///
/// Also returns how many counter-examples were left out because they are labelled as valid too.
pub(super) fn prepare(words: Words, features: Option<&FeatureTable>) -> (Words, usize) {
    let mut words = words.distinct();
    undo_copying(&mut words.counts);
    let mut is_used = vec![false; words.alphabet.len()];
    words.valid.symbols().iter().for_each(|symbol| is_used[symbol.index()] = true);
    let used = words.alphabet.names().zip(&is_used).filter(|(_, is_used)| **is_used);
    let used = Alphabet::of(used.map(|(name, _)| name));
    let (before, invalid) = (words.alphabet.clone(), std::mem::take(&mut words.invalid));
    if used.len() < before.len() {
        let renaming: Vec<Symbol> =
            before.names().map(|name| used.get(name).unwrap_or_default()).collect();
        words.valid.rename(&renaming);
        words.alphabet = used;
    }
    let unseen = classes::unseen_members(&words, features);
    if !unseen.is_empty() {
        words = words.with_symbols(unseen);
    }
    // A counter-example with a symbol that the model lacks is rejected as it is.
    let respelt = |word: &[Symbol]| -> Option<Vec<Symbol>> {
        word.iter().map(|&symbol| words.alphabet.get(before.name(symbol))).collect()
    };
    let (both, invalid): (Vec<_>, Vec<_>) =
        invalid.iter().filter_map(respelt).partition(|word| words.valid.find(word).is_some());
    words.invalid = invalid.into_iter().collect();
    (words, both.len())
}

/// Divides counts by their common divisor. Copies of a whole list are no more evidence than the
/// list, but would make it look as if no new word could come.
fn undo_copying(counts: &mut [u64]) {
    fn divisor(one: u64, other: u64) -> u64 {
        if other == 0 { one } else { divisor(other, one % other) }
    }
    if counts.len() >= TELLING_COUNTS {
        let copies = counts.iter().copied().fold(0, divisor).max(1);
        counts.iter_mut().for_each(|count| *count /= copies);
    }
}

impl<'a> Study<'a> {
    pub fn new(all: &'a Words, features: Option<&FeatureTable>, context: &'a Context) -> Self {
        let chosen = Self::choose(all);
        let words = &*chosen.words;
        let singles = chosen.sample.words.iter().filter(|word| word.is_single());
        let singles: Vec<usize> = singles.map(|word| word.position).collect();
        let single_share = singles.len() as f64 / chosen.sample.weight();
        let held_out = |fold| singles.iter().copied().skip(fold).step_by(FOLDS).collect::<Vec<_>>();
        let folds =
            (ENOUGH_HELD_OUT * FOLDS).div_ceil(singles.len().max(1)).min(FOLDS).min(singles.len());
        let trials: Vec<_> =
            (0..folds).map(held_out).map(|out| (chosen.without(&out), out)).collect();

        let rows: f64 = all.counts.iter().map(|&count| count as f64).sum();
        let novelty = all.counts.iter().filter(|&&count| count == 1).count() as f64 / rows;
        let mut users = vec![0u8; all.alphabet.len()];
        for word in all.valid.iter() {
            word.iter()
                .for_each(|symbol| users[symbol.index()] = users[symbol.index()].saturating_add(1));
        }
        // Where unseen symbols have joined the alphabet, one seen once would have joined too.
        let is_closed = !users.contains(&0);
        let is_stranger = |&position: &usize| {
            is_closed && words.valid[position].iter().any(|symbol| users[symbol.index()] == 1)
        };
        let strangers =
            trials.iter().flat_map(|trial| &trial.1).copied().filter(is_stranger).collect();
        let classes = classes::named_sets(all, features, &chosen.sample);
        Self { all, chosen, classes, context, trials, novelty, single_share, strangers }
    }

    fn choose(all: &'a Words) -> Data<'a> {
        let mut sample = Sample::of(all);
        if sample.words.len() == all.valid.len() && all.invalid.len() <= MAX_COUNTER_EXAMPLES {
            return Data { words: Cow::Borrowed(all), sample };
        }
        let mut positions: Vec<usize> = sample.words.iter().map(|word| word.position).collect();
        positions.sort_unstable();
        for word in &mut sample.words {
            word.position = positions.partition_point(|&position| position < word.position);
        }
        let step = all.invalid.len().div_ceil(MAX_COUNTER_EXAMPLES).max(1);
        let invalid: WordList = all.invalid.iter().step_by(step).collect();
        Data { words: Cow::Owned(Words { invalid, ..all.select(&positions) }), sample }
    }

    /// Whether the choice is made on a part of the words.
    pub fn is_partial(&self) -> bool {
        matches!(self.chosen.words, Cow::Owned(_))
    }

    /// The held-out words that are rejected by what `learn` makes of the others.
    ///
    /// `learn` calls its second argument with the model that it has learned, if it could learn one.
    pub fn try_out(
        &self,
        learn: impl Fn(&Data<'_>, &mut dyn FnMut(&mut dyn Recogniser)) -> Result<()>,
    ) -> Result<BTreeSet<usize>> {
        let mut missed = self.strangers.clone();
        for (data, held_out) in &self.trials {
            let mut rejected = held_out.clone();
            if !data.words.valid.is_empty() {
                let valid = &self.chosen.words.valid;
                learn(data, &mut |model| rejected.retain(|&at| !model.accepts(&valid[at])))?;
            }
            missed.extend(rejected);
        }
        Ok(missed)
    }

    /// The share of new valid words that a model will reject, if it rejected `missed` held-out
    /// ones.
    pub fn rejection_rate(&self, missed: usize) -> f64 {
        self.novelty * missed as f64 / self.held_out().max(1) as f64
    }

    /// Like [`Study::rejection_rate`], but popular words do not drown the others. A list of words
    /// with their frequencies should give the model that the bare list does.
    pub fn distinct_rejection_rate(&self, missed: usize) -> f64 {
        self.single_share * missed as f64 / self.held_out().max(1) as f64
    }

    /// How many words are held out, over all trials.
    pub fn held_out(&self) -> usize {
        self.trials.iter().map(|trial| trial.1.len()).sum()
    }
}

impl Data<'_> {
    /// The same data without the words at these positions.
    fn without(&self, positions: &[usize]) -> Data<'static> {
        let mut is_kept = vec![true; self.words.valid.len()];
        positions.iter().for_each(|&position| is_kept[position] = false);
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&position| is_kept[position]).collect();
        let words = Words { invalid: self.words.invalid.clone(), ..self.words.select(&kept) };
        let sample = self.sample.keeping(|position| kept.binary_search(&position).ok());
        Data { words: Cow::Owned(words), sample }
    }
}
