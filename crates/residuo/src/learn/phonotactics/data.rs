//! The data, divided so that models can be learned from it and tried on it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::classes;
use super::induction::{Set, WordSample};
use super::tuning::{ENOUGH_HELD_OUT, FOLDS, MAX_CLASSES, MAX_COUNTER_EXAMPLES, TELLING_COUNTS};
use crate::Context;
use crate::corpus::{WordList, Words};
use crate::segments::{FeatureTable, Sign, natural_classes};
use crate::stats::{Folds, Groups};
use crate::symbol::{Alphabet, Symbol};

/// What every candidate is measured on.
pub(super) struct WordData<'a> {
    pub all: &'a Words,
    /// The words on which the choice is made: all of them, or a bounded part.
    pub words: Cow<'a, Words>,
    pub sample: WordSample,
    /// The sets of letters that have a name.
    pub classes: Vec<Set>,
    pub context: &'a Context,
    pub folds: Vec<Fold>,
    /// The held-out words that have a symbol of their own, which any model would reject.
    pub out_of_vocabulary: BTreeSet<usize>,
    /// The share of the rows whose word is in no other row. By Good and Turing's argument, that is
    /// the chance that the next word is new; a word that is not new is never rejected.
    pub unseen_mass: f64,
    /// The same share when repeats count only as far as they do in the sample. Popular words then
    /// do not drown the others, so a list with frequencies gives the model that the bare list does.
    pub capped_unseen_mass: f64,
}

/// Some words to learn from, and the positions in [`WordData::words`] of the others.
pub(super) struct Fold {
    pub words: Words,
    pub sample: WordSample,
    pub held_out: Vec<usize>,
}

/// The distinct words, over the symbols of the valid ones and any that belong with them.
///
/// Also returns how many counter-examples were left out because they are labelled as valid too.
pub(super) fn prepare(words: Words, features: Option<&FeatureTable>) -> (Words, usize) {
    let mut words = words.distinct();
    undo_copying(&mut words.counts);
    let invalid = std::mem::take(&mut words.invalid);
    let read = words.alphabet.clone();
    let used =
        read.names().zip(words.valid.symbol_counts(read.len())).filter(|&(_, count)| count > 0);
    words.alphabet = Alphabet::of(used.map(|(name, _)| name));
    let renaming = read.names().map(|name| words.alphabet.get(name).unwrap_or_default());
    words.valid.rename(&renaming.collect::<Vec<_>>());
    let unseen = match features {
        Some(table) => classes::unseen_segments(&words, table),
        None => classes::unseen_characters(&words),
    };
    words = words.with_symbols(unseen.iter().map(String::as_str));

    let mut conflicts = 0;
    for word in invalid.iter() {
        let respelt = word.iter().map(|&symbol| words.alphabet.get(read.name(symbol)));
        match respelt.collect::<Option<Vec<Symbol>>>() {
            Some(word) if words.valid.find(&word).is_some() => conflicts += 1,
            Some(word) => words.invalid.push(&word),
            // It has a symbol that the model lacks, so it is rejected as it is.
            None => {}
        }
    }
    (words, conflicts)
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

impl<'a> WordData<'a> {
    pub fn new(all: &'a Words, features: Option<&FeatureTable>, context: &'a Context) -> Self {
        let (words, sample) = bounded(all);
        let singles = sample.words.iter().filter(|word| word.is_single());
        let singles: Vec<usize> = singles.map(|word| word.position).collect();
        let plan = Folds { parts: FOLDS, most_tested: usize::MAX, enough_tested: ENOUGH_HELD_OUT };
        let mut folds = Vec::new();
        for split in Groups::singletons(singles.len()).folds(plan) {
            let held_out: Vec<usize> = split.tested.iter().map(|&at| singles[at]).collect();
            folds.extend((!held_out.is_empty()).then(|| Fold::new(&words, &sample, held_out)));
        }

        let counts = all.valid.symbol_counts(all.alphabet.len());
        let mut out_of_vocabulary = BTreeSet::new();
        // Where unseen symbols have joined the alphabet, one seen once would have joined too.
        if !counts.contains(&0) {
            out_of_vocabulary.extend(folds.iter().flat_map(|fold| &fold.held_out));
            let is_hapax = |symbol: &Symbol| counts[symbol.index()] == 1;
            out_of_vocabulary.retain(|&word: &usize| words.valid[word].iter().any(is_hapax));
        }
        let rows: f64 = all.counts.iter().map(|&count| count as f64).sum();
        Self {
            classes: named_sets(all, features, &sample),
            unseen_mass: all.counts.iter().filter(|&&count| count == 1).count() as f64 / rows,
            capped_unseen_mass: singles.len() as f64 / sample.weight(),
            all,
            words,
            sample,
            context,
            folds,
            out_of_vocabulary,
        }
    }

    /// Whether the choice is made on a part of the words.
    pub fn is_partial(&self) -> bool {
        matches!(self.words, Cow::Owned(_))
    }

    /// How many words are held out, over all folds.
    pub fn held_out(&self) -> usize {
        self.folds.iter().map(|fold| fold.held_out.len()).sum()
    }
}

impl Fold {
    fn new(words: &Words, sample: &WordSample, held_out: Vec<usize>) -> Self {
        let mut is_kept = vec![true; words.valid.len()];
        held_out.iter().for_each(|&position| is_kept[position] = false);
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&position| is_kept[position]).collect();
        let words = Words { invalid: words.invalid.clone(), ..words.select(&kept) };
        Self { words, sample: sample.select(&kept), held_out }
    }
}

/// As many of the words as a sample holds, with that sample.
fn bounded(all: &Words) -> (Cow<'_, Words>, WordSample) {
    let sample = WordSample::of(all);
    if sample.words.len() == all.valid.len() && all.invalid.len() <= MAX_COUNTER_EXAMPLES {
        return (Cow::Borrowed(all), sample);
    }
    let mut positions: Vec<usize> = sample.words.iter().map(|word| word.position).collect();
    positions.sort_unstable();
    let step = all.invalid.len().div_ceil(MAX_COUNTER_EXAMPLES).max(1);
    let invalid: WordList = all.invalid.iter().step_by(step).collect();
    (Cow::Owned(Words { invalid, ..all.select(&positions) }), sample.select(&positions))
}

/// The natural classes if there are features, or else the digits and the letters.
fn named_sets(words: &Words, features: Option<&FeatureTable>, sample: &WordSample) -> Vec<Set> {
    let alphabet = &words.alphabet;
    let Some(table) = features else {
        let classes = classes::character_classes(words).into_iter();
        return classes.filter(|class| !class.is_empty()).map(|it| sample.letters(it)).collect();
    };
    let having = |spec| {
        sample.letters(alphabet.symbols().filter(|&symbol| table.has(alphabet.name(symbol), spec)))
    };
    let signs = [Sign::Plus, Sign::Minus];
    let found =
        natural_classes::find(sample.all(), table.features.len(), &signs, having, MAX_CLASSES);
    found.into_iter().map(|class| class.members).collect()
}
