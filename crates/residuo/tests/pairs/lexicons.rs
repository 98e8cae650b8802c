//! Made-up pairs, and ways to score a model on them.

use std::collections::BTreeSet;

use fastrand::Rng;
use residuo::model::{Alternative, Answer, ApplyOptions};
use residuo::{Model, Source};

use crate::support::pair_file;

pub type Pair = (String, String);

/// Distinct words of two or three syllables, in a random order.
pub fn spellings(count: usize, seed: u64) -> Vec<String> {
    let onsets = ["p", "t", "c", "ch", "s", "m", "l", "x", "ph", "h"];
    let rhymes = ["a", "e", "i", "o", "ou", "an", "é"];
    let mut random = Rng::with_seed(seed);
    let mut seen = BTreeSet::new();
    let mut words = Vec::new();
    while words.len() < count {
        let mut word = String::new();
        for _ in 0..random.usize(2..4) {
            word.extend([random.choice(onsets).unwrap(), random.choice(rhymes).unwrap()]);
        }
        words.extend(seen.insert(word.clone()).then_some(word));
    }
    words
}

/// The sounds of a word, in capitals with spaces between them.
pub fn pronounce(word: &str) -> String {
    let mut word = word.strip_suffix('e').unwrap_or(word).to_owned();
    if word.ends_with('c') {
        word = format!("{}s", &word[..word.len() - 1]);
    }
    let changes = [("ch", "J"), ("ph", "f"), ("h", ""), ("ce", "se"), ("ci", "si"), ("c", "k")];
    for (letters, sound) in changes.into_iter().chain([("x", "ks"), ("ou", "u"), ("é", "y")]) {
        word = word.replace(letters, sound);
    }
    Vec::from_iter(word.to_uppercase().chars().map(String::from)).join(" ")
}

pub fn dictionary(count: usize, seed: u64) -> Vec<Pair> {
    spellings(count, seed).into_iter().map(|word| (word.clone(), pronounce(&word))).collect()
}

/// A dictionary in which the first `A` of a word is `O` three times in ten, for no reason.
pub fn irregular_dictionary(count: usize, seed: u64) -> Vec<Pair> {
    let mut random = Rng::with_seed(seed);
    let mut pairs = dictionary(count, seed);
    for (_, sounds) in pairs.iter_mut().filter(|_| random.f64() < 0.3) {
        *sounds = sounds.replacen('A', "O", 1);
    }
    pairs
}

pub fn file(pairs: &[Pair]) -> String {
    pair_file(pairs.iter().cloned())
}

pub fn accuracy(model: &Model, pairs: &[Pair]) -> f64 {
    model.test(Source::text(&file(pairs))).unwrap().accuracy
}

/// The best few outputs of a word.
pub fn best(model: &Model, word: &str, count: usize) -> Vec<Alternative> {
    let options = ApplyOptions { best: Some(count), ..ApplyOptions::default() };
    match model.applier(&options).unwrap().answer(word).unwrap() {
        Answer::Alternatives(alternatives) => alternatives.to_vec(),
        other => panic!("expected alternatives, not {other:?}"),
    }
}
