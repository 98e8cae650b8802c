//! How unlike the rows under it a row is: the test for a header whose names are not the usual ones.

use super::cell::{is_number, label};
use crate::align::distance;
use crate::corpus::resemblance;

/// The most columns, and the most characters of a cell, that are compared.
const MOST_COLUMNS: usize = 50;
const MOST_CHARACTERS: usize = 200;
/// The most words and characters in the name of a column.
const NAME_WORDS: usize = 4;
const NAME_LENGTH: usize = 40;
/// Cyrillic, where the letters end that the IPA shares with Latin and Greek.
const FIRST_OTHER_SCRIPT: char = '\u{400}';
/// A run of this many letters is a word, and not a phone or a tag.
const WORD_LENGTH: usize = 4;

/// What sets a row apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Contrast {
    /// Whether a cell after the first is text, above nothing but numbers or labels.
    pub is_above_values: bool,
    /// How many cells alone in their columns have capitals, small letters, digits, a script or a word.
    pub in_kind: usize,
    /// How many cells have two Latin letters that the rest of their columns lack.
    pub in_letters: usize,
    /// Whether its first two cells have nothing in common, as those of no other row do.
    pub is_unrelated: bool,
    /// Whether its first two cells are nearly the same, as those of the other rows are.
    pub is_like_the_pairs: bool,
}

impl Contrast {
    pub fn of(row: &[&str], rest: &[Vec<&str>]) -> Self {
        let near_copies = rest.iter().filter(|cells| is_near_copy(cells)).count();
        let is_like_the_pairs = is_near_copy(row) && 3 * near_copies >= rest.len().max(1);
        let is_unrelated = rest.len() > 2
            && has_unrelated_words(row)
            && near_copies * 10 > rest.len() * 9
            && !rest.iter().any(|cells| has_unrelated_words(cells));
        let mut contrast = Self { is_like_the_pairs, is_unrelated, ..Self::default() };
        for (column, cell) in row.iter().enumerate().take(MOST_COLUMNS) {
            let below = rest.iter().filter_map(|cells| cells.get(column).copied());
            let below: Vec<&str> = below.filter(|cell| !cell.is_empty()).collect();
            if cell.is_empty() || below.len() < 2 {
                continue;
            }
            contrast.is_above_values |=
                column > 0 && !is_value(cell) && below.iter().all(|cell| is_value(cell));
            contrast.in_kind += usize::from(below.len() > 2 && novelty(cell, &below, kinds, 4) > 0);
            contrast.in_letters += usize::from(novelty(cell, &below, letters, 20) > 1);
        }
        contrast
    }

    /// How many things set it apart.
    pub fn signs(self) -> usize {
        2 * usize::from(self.is_above_values)
            + self.in_kind
            + self.in_letters
            + usize::from(self.is_unrelated)
    }
}

/// Whether each cell could be the name of a column.
pub(super) fn could_be_names(row: &[&str]) -> bool {
    let could_be_name = |cell: &&str| {
        cell.starts_with(char::is_alphabetic)
            && !is_value(cell)
            && cell.chars().count() <= NAME_LENGTH
            && cell.split(' ').count() <= NAME_WORDS
            && !cell.contains([';', '|', '=', '+', '\t'])
    };
    row.iter().filter(|cell| !cell.is_empty()).all(could_be_name)
}

/// How many traits `cell` has that none `below` has. It is 0 if more than one in `rarity` of those
/// has a trait to itself too, since that is then nothing special.
fn novelty(cell: &str, below: &[&str], traits: fn(&str) -> u32, rarity: usize) -> u32 {
    let sets: Vec<u32> = below.iter().map(|cell| traits(cell)).collect();
    let mut seen = 0;
    let mut shared = 0;
    for set in &sets {
        shared |= seen & set;
        seen |= set;
    }
    let singular = sets.iter().filter(|&set| set & !shared != 0).count();
    if singular * rarity > below.len() { 0 } else { (traits(cell) & !seen).count_ones() }
}

fn kinds(cell: &str) -> u32 {
    let mut kinds = 0;
    let mut run = 0;
    for c in cell.chars().take(MOST_CHARACTERS) {
        run = if c.is_alphabetic() { run + 1 } else { 0 };
        let is_other_script = c.is_alphabetic() && c >= FIRST_OTHER_SCRIPT;
        let has = [
            c.is_uppercase(),
            c.is_lowercase(),
            c.is_ascii_digit(),
            c.is_ascii_alphabetic(),
            is_other_script,
            run >= WORD_LENGTH,
        ];
        kinds |= has.iter().fold(0, |bits, &has| bits << 1 | u32::from(has));
    }
    kinds
}

fn letters(cell: &str) -> u32 {
    let letters = cell.bytes().take(MOST_CHARACTERS).filter(u8::is_ascii_alphabetic);
    letters.fold(0, |bits, letter| bits | 1 << (letter.to_ascii_lowercase() - b'a'))
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || label(cell).is_some()
}

fn is_near_copy(row: &[&str]) -> bool {
    let [one, other, ..] = row else { return false };
    // Numbered names, such as `V1` and `V2`, are no word and its copy.
    let digits = |c: char| c.is_ascii_digit();
    if one != other && one.trim_end_matches(digits) == other.trim_end_matches(digits) {
        return false;
    }
    let [one, other] = [one, other].map(|cell| Vec::from_iter(cell.chars().take(NAME_LENGTH)));
    !one.is_empty()
        && one.first() == other.first()
        && 2 * distance(&one, &other) <= one.len().max(other.len())
}

fn has_unrelated_words(row: &[&str]) -> bool {
    let [one, other, ..] = row else { return false };
    one.len().min(other.len()) > 2
        && one.chars().next() != other.chars().next()
        && resemblance(one, other) < 0.3
}
