//! Classes of symbols that constraints may cover as a whole: digits, letters and natural classes.

use std::collections::BTreeSet;

use crate::corpus::Words;
use crate::learn::phonotactics::induction::{Sample, Set};
use crate::segments::{FeatureTable, Value};
use crate::symbol::{Alphabet, Symbol};

const DIGITS: &str = "0123456789";
const SMALL_LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// A class with a member that is seen this seldom may well have others that were not seen at all.
const SELDOM: u64 = 3;
/// A table of features is taken for the language's inventory if the data has this share of it.
const INVENTORY_SHARE: f64 = 0.8;
/// How many feature values define a natural class, and how many classes are kept.
const FEATURES_PER_CLASS: usize = 3;
const MAX_CLASSES: usize = 1000;

/// Which of the digits, small letters and capitals are read as one symbol: each kind gets the
/// number of its class, or 0 to keep its symbols apart.
const GROUPINGS: [(&str, [u8; 3]); 4] = [
    ("digits", [1, 0, 0]),
    ("digits, a-z, A-Z", [1, 2, 3]),
    ("digits, letters", [1, 2, 2]),
    ("alphanumerics", [1, 1, 1]),
];

/// An alphabet divided into classes.
#[derive(Clone)]
pub(super) struct Grouping {
    pub name: &'static str,
    /// For each symbol, the first of its class.
    pub leaders: Vec<Symbol>,
}

/// The symbols that the words lack, but that belong with those that they have.
pub(super) fn unseen_members<'a>(
    words: &Words,
    features: Option<&'a FeatureTable>,
) -> Vec<&'a str> {
    let is_unseen = |name: &&str| words.alphabet.get(name).is_none();
    if let Some(table) = features {
        let unseen: Vec<&str> = table.segments.names().filter(is_unseen).collect();
        let is_inventory =
            unseen.len() as f64 <= (1.0 - INVENTORY_SHARE) * table.segments.len() as f64;
        // Text that is not written with separators could not be split into longer segments.
        let is_written = |name: &&str| {
            !words.spelling.input.joiner().is_empty() || crate::text::characters(name).count() == 1
        };
        return unseen.into_iter().filter(is_written).filter(|_| is_inventory).collect();
    }
    let mut counts = vec![0u64; words.alphabet.len()];
    for (word, &count) in words.valid.iter().zip(&words.counts) {
        word.iter().for_each(|symbol| counts[symbol.index()] += count.min(SELDOM + 1));
    }
    let classes = [DIGITS, SMALL_LETTERS, CAPITALS].into_iter().filter(|_| has_characters(words));
    let unseen = classes.flat_map(|class| {
        let names = (0..class.len()).map(|at| &class[at..=at]);
        let seen: Vec<Symbol> = names.clone().filter_map(|name| words.alphabet.get(name)).collect();
        let has_tail = seen.iter().any(|symbol| counts[symbol.index()] <= SELDOM);
        names.filter(is_unseen).filter(move |_| has_tail && 2 * seen.len() > class.len())
    });
    unseen.collect()
}

/// The distinct ways of reading digits and letters as classes.
pub(super) fn groupings(words: &Words) -> Vec<Grouping> {
    let mut found: Vec<Grouping> = Vec::new();
    for (name, classes) in GROUPINGS.into_iter().filter(|_| has_characters(words)) {
        let mut firsts = [None; 4];
        let leader =
            |symbol: Symbol| match kind(words.alphabet.name(symbol)).map(|kind| classes[kind]) {
                None | Some(0) => symbol,
                Some(class) => *firsts[usize::from(class)].get_or_insert(symbol),
            };
        let leaders: Vec<Symbol> = words.alphabet.symbols().map(leader).collect();
        let joins_any = !leaders.iter().copied().eq(words.alphabet.symbols());
        if joins_any && found.iter().all(|other| other.leaders != leaders) {
            found.push(Grouping { name, leaders });
        }
    }
    found
}

/// The sets of columns that have a name: natural classes if there are features, or else the
/// digits and the letters.
pub(super) fn named_sets(
    words: &Words,
    features: Option<&FeatureTable>,
    sample: &Sample,
) -> Vec<Set> {
    let alphabet = &words.alphabet;
    let Some(table) = features else {
        let of_kinds = |kinds: &[usize]| {
            columns_where(alphabet, sample, |name| {
                kind(name).is_some_and(|kind| kinds.contains(&kind))
            })
        };
        let sets = [&[0][..], &[1], &[2], &[1, 2]].map(of_kinds);
        return sets.into_iter().filter(|&set| set != 0 && has_characters(words)).collect();
    };
    let values = (0..table.features.len()).flat_map(|at| [(at, Value::Plus), (at, Value::Minus)]);
    let with = |(at, value): (usize, Value)| {
        columns_where(alphabet, sample, |name| {
            table.values(name).is_some_and(|row| row[at] == value)
        })
    };
    let simple: BTreeSet<Set> = values.map(with).collect();
    let mut sets = simple.clone();
    for _ in 1..FEATURES_PER_CLASS {
        let narrower = sets.iter().flat_map(|set| simple.iter().map(move |other| set & other));
        let narrower: BTreeSet<Set> = narrower.collect();
        if narrower.len() > MAX_CLASSES {
            break;
        }
        sets = narrower;
    }
    sets.into_iter().filter(|set| set.count_ones() > 1).take(MAX_CLASSES).collect()
}

fn columns_where(alphabet: &Alphabet, sample: &Sample, test: impl Fn(&str) -> bool) -> Set {
    sample.columns(alphabet.symbols().filter(|&symbol| test(alphabet.name(symbol))))
}

/// Whether symbols are characters of text, and not tokens such as the events `5` and `22`.
fn has_characters(words: &Words) -> bool {
    words.spelling.input.joiner().is_empty()
}

/// 0 for a digit, 1 for a small letter and 2 for a capital.
fn kind(name: &str) -> Option<usize> {
    let first = name.chars().next()?;
    [first.is_ascii_digit(), first.is_lowercase(), first.is_uppercase()].iter().position(|&is| is)
}
