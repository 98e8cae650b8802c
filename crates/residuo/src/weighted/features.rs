//! What units, and what steps, have in common, so that the rare ones learn from the rest.

use std::hash::Hash;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::lexicon::Lexicon;
use super::network::Features;
use super::steps::{Step, Steps, Unit};
use crate::corpus::WordList;
use crate::segments::vowels;
use crate::symbol::{Alphabet, Symbol};

/// How many symbols of a chunk, and code points of a symbol, are features of it.
const MOST_PARTS: usize = 4;

#[derive(PartialEq, Eq, Hash)]
enum OfUnit {
    Itself(Unit),
    InLowerCase(String),
    IsVowel(bool),
}

#[derive(PartialEq, Eq, Hash)]
enum OfStep<'a> {
    None,
    Itself(Step),
    Writes(&'a [Symbol]),
    Length(usize),
    Copies,
    HasSymbol(Symbol),
    /// Such as a mark of length or tone, or the letter under it.
    HasCodePoint(char),
    HasVowel(bool),
}

/// The features of the units and of the steps, each with a last row that stands for none.
pub fn of_units_and_steps(
    lexicon: &Lexicon,
    steps: &Steps,
    paths: &WordList,
    alphabet: &Alphabet,
) -> [Features; 2] {
    let names = &lexicon.units.names;
    let read = paths.iter().map(|path| Vec::from_iter(path.iter().map(|&step| steps.unit(step))));
    let read_vowels = vowels::find(read);
    let mut of_units = Vec::new();
    for unit in names.symbols() {
        let features = vec![
            OfUnit::Itself(unit),
            OfUnit::InLowerCase(names.name(unit).to_lowercase()),
            OfUnit::IsVowel(read_vowels.binary_search(&unit).is_ok()),
        ];
        of_units.push(features);
    }
    of_units.push(Vec::new());

    let written_vowels = vowels::find(lexicon.outputs.iter());
    let mut of_steps = Vec::new();
    for step in Step::all(steps.len()) {
        let chunk = steps.chunk(step);
        let has_vowel = chunk.iter().any(|symbol| written_vowels.binary_search(symbol).is_ok());
        let mut features = vec![
            OfStep::Itself(step),
            OfStep::Writes(chunk),
            OfStep::Length(chunk.len()),
            OfStep::HasVowel(has_vowel),
        ];
        if matches!(chunk, [only] if alphabet.name(*only) == names.name(steps.unit(step))) {
            features.push(OfStep::Copies);
        }
        for &symbol in chunk.iter().take(MOST_PARTS) {
            features.push(OfStep::HasSymbol(symbol));
            features.extend(alphabet.name(symbol).nfd().take(MOST_PARTS).map(OfStep::HasCodePoint));
        }
        of_steps.push(features);
    }
    of_steps.push(vec![OfStep::None]);
    [numbered(of_units), numbered(of_steps)]
}

fn numbered<Feature: Eq + Hash>(rows: Vec<Vec<Feature>>) -> Features {
    let mut known = IndexSet::new();
    let mut of_row = Vec::new();
    for row in rows {
        of_row.push(row.into_iter().map(|feature| known.insert_full(feature).0).collect());
    }
    Features { of_row, count: known.len() }
}
