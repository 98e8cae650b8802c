//! How much a string looks like a lemma.
//!
//! Several n-gram models with Witten–Bell smoothing each give a probability, and their logs are
//! averaged. They read forwards and backwards; some back off from letters to their classes, and
//! some see only the pattern that is left when all consonants are made alike.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::morph::data::{Letter, Script, Sound};
use crate::morph::forest::Hash64;
use crate::morph::tuning::{BACKOFF, PATTERN_WEIGHT, UNSEEN_LETTER};

/// Stands before and after a lemma.
const EDGE: Letter = 0;

/// The training lemmas, as a model of new ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LemmaPrior {
    pub all: Vec<Vec<Letter>>,
    #[serde(skip)]
    counts: OnceLock<Counts>,
}

#[derive(Clone, Debug, Default)]
struct Counts {
    /// For each history, how many letters follow it, and how many different ones.
    histories: FxHashMap<Hash64, (f64, f64)>,
    letters: FxHashMap<(Hash64, Letter), f64>,
}

impl LemmaPrior {
    pub fn new(all: Vec<Vec<Letter>>) -> Self {
        Self { all, counts: OnceLock::new() }
    }

    /// The natural log of the probability of a lemma.
    pub fn log_probability(&self, lemma: &[Letter], script: &Script) -> f64 {
        let counts = self.counts.get_or_init(|| self.count(script));
        let mut total = 0.0;
        events(lemma, script, |letter, histories, weight| {
            let mut probability = UNSEEN_LETTER;
            for history in histories {
                let Some((total, kinds)) = counts.histories.get(history) else { break };
                let kinds = kinds * BACKOFF;
                let seen = counts.letters.get(&(*history, letter)).unwrap_or(&0.0);
                probability = (seen + kinds * probability) / (total + kinds);
            }
            total += weight * libm::log(probability);
        });
        total
    }

    fn count(&self, script: &Script) -> Counts {
        let mut counts = Counts::default();
        for lemma in &self.all {
            events(lemma, script, |letter, histories, _| {
                for &history in histories {
                    let seen = counts.letters.entry((history, letter)).or_default();
                    let (total, kinds) = counts.histories.entry(history).or_default();
                    *total += 1.0;
                    *kinds += f64::from(*seen == 0.0);
                    *seen += 1.0;
                }
            });
        }
        counts
    }
}

/// Shows `visit` each thing to be predicted, with its histories from the vaguest, and its weight.
fn events(lemma: &[Letter], script: &Script, mut visit: impl FnMut(Letter, &[Hash64], f64)) {
    let spelled = |&letter: &Letter| {
        let sound = script.sound(letter);
        [letter, 1 + sound as u32, if sound == Sound::Consonant { 1 } else { letter }]
    };
    let mut letters: Vec<[u32; 3]> = lemma.iter().map(spelled).collect();
    for direction in 0..2 {
        let mut before = [[EDGE; 3]; 6];
        for &[letter, class, pattern] in letters.iter().chain(&[[EDGE; 3]]) {
            let chain = |model: u32, facts: &[u32]| -> SmallVec<[Hash64; 8]> {
                let start = Hash64::of(&[direction, model]);
                let longer = facts.iter().scan(start, |hash, &fact| {
                    *hash = hash.and(fact);
                    Some(*hash)
                });
                [start].into_iter().chain(longer).collect()
            };
            let [first, second, third, ..] = before;
            let history = [first[1], second[1], first[0], third[1], second[0], third[0]];
            visit(letter, &chain(0, &history), (1.0 - PATTERN_WEIGHT) / 2.0);
            visit(pattern, &chain(1, &before.map(|it| it[2])), PATTERN_WEIGHT / 2.0);
            if pattern != letter {
                visit(letter, &chain(2, &[first[2]]), PATTERN_WEIGHT / 2.0);
            }
            before.rotate_right(1);
            before[0] = [letter, class, pattern];
        }
        letters.reverse();
    }
}
