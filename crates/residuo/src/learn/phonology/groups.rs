//! Classes that are found in the data when no table gives any.

use super::sample::{Sample, letter};
use super::set::{LETTERS, Letter, Set};

/// Splits the letters in two so that neighbours in a word tend to be on opposite sides, which in
/// most languages tells vowels from consonants.
///
/// It starts as Sukhotin's algorithm does, moving over the letter that gains most, and also lets
/// letters move back. Each move raises the number of neighbours that are split, so it ends.
pub fn alternating(sample: &Sample, letters: Set) -> [Set; 2] {
    let mut neighbours = vec![[0i64; LETTERS]; LETTERS];
    for word in sample.inputs.iter() {
        for pair in word.windows(2).filter(|pair| pair[0] != pair[1]) {
            let (one, other) = (usize::from(letter(pair[0])), usize::from(letter(pair[1])));
            neighbours[one][other] += 1;
            neighbours[other][one] += 1;
        }
    }
    let mut side = Set::EMPTY;
    loop {
        let gain = |moved: Letter| -> i64 {
            let pull = |other| {
                let count = neighbours[usize::from(moved)][usize::from(other)];
                if side.has(other) == side.has(moved) { count } else { -count }
            };
            letters.iter().map(pull).sum()
        };
        match letters.iter().map(|moved| (gain(moved), moved)).max() {
            Some((gain, moved)) if gain > 0 => side = side.toggled(moved),
            _ => return [side, letters - side],
        }
    }
}
