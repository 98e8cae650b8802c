//! Exceptional stems: those whose affixes harmonise as if the stem had another trigger.
//!
//! One irregular form of a stem predicts its other forms, where one stray mistake predicts
//! nothing. So exceptions are put down to their stems only if the sample's other words bear that
//! out, or if there are very few and hardly any is contradicted.

use std::collections::BTreeMap;

use super::hypothesis::{Hypothesis, Rewrite, Test};
use super::pass::{Pass, Place, Reach, Rule, Scratch, Side, Sweep};
use super::scorer::Scorer;
use super::set::{EDGE, Letter, Set, letter, spelt};
use super::slot::{Slot, Spot, Trial};
use super::tuning::{STEM_WORDS, STEMS_PER_CONFIRMED, UNCONFIRMED_STEMS};
use crate::symbol::Symbol;

/// A stem, and what the nearest abstract letter after it becomes.
struct Stem {
    /// In the order of the word.
    letters: Vec<Symbol>,
    /// The side of its affixes on which it stands.
    side: Side,
    tier: Set,
    rewrites: Vec<Rewrite>,
}

/// Rules for the exceptional stems, which go before all of `rules`.
pub fn rules(rules: &[Hypothesis], abstract_letters: Set, scorer: &Scorer<'_>) -> Vec<Rule> {
    let harmonies = Harmonies::new(rules, abstract_letters, scorer);
    if harmonies.tests.is_empty() {
        return Vec::new();
    }
    let slot = Slot::new(scorer, &[], rules);
    let trial = slot.vacant(false);
    let mut stems: Vec<Stem> = Vec::new();
    let mut confirmed = 0;
    let mut contradicted = 0;
    for word in (0..slot.inputs.len()).filter(|&word| !trial.is_right(word)).take(STEM_WORDS) {
        let mut spots = (0..slot.inputs[word].len()).map(|at| Spot { word, at });
        let Some(stem) = spots.find_map(|spot| harmonies.blame(&trial, spot)) else { continue };
        if stems.iter().all(|other| other.letters != stem.letters) {
            let gains = stem.gains(&trial);
            if gains.iter().any(|&gain| gain < 0.0) {
                contradicted += 1;
            } else {
                confirmed += usize::from(gains.iter().filter(|&&gain| gain > 0.0).count() > 1);
                stems.push(stem);
            }
        }
    }
    let lexical = contradicted <= confirmed + 1
        && stems.len() <= UNCONFIRMED_STEMS + STEMS_PER_CONFIRMED * confirmed;
    if lexical { written(stems, scorer) } else { Vec::new() }
}

/// One rule for the stems that behave alike.
fn written(stems: Vec<Stem>, scorer: &Scorer<'_>) -> Vec<Rule> {
    let mut groups: BTreeMap<_, Vec<Stem>> = BTreeMap::new();
    for stem in stems {
        groups.entry((stem.side, stem.tier, stem.rewrites.clone())).or_default().push(stem);
    }
    let rule = |((side, tier, rewrites), stems): ((_, _, _), Vec<Stem>)| {
        let place = Place { side, reach: Reach::Nearest };
        let test = Test { place, class: Set::EMPTY.with(EDGE), tier };
        let rule = Hypothesis { tests: vec![test], ..Hypothesis::unconditional(rewrites) };
        let symbols = |stem: &Stem| {
            stem.letters.iter().map(|&item| scorer.book.lettering.symbol(letter(item))).collect()
        };
        let mut stems: Vec<Vec<Symbol>> = stems.iter().filter_map(symbols).collect();
        stems.sort_unstable();
        let sweep = if side == Side::Left { Sweep::Simultaneous } else { Sweep::RightToLeft };
        (!stems.is_empty()).then(|| Rule { stems, sweep, ..scorer.book.written(&rule).text })
    };
    groups.into_iter().filter_map(rule).collect()
}

impl Stem {
    /// The gain of the stem's rule in each word of the sample that it would change.
    fn gains(&self, trial: &Trial<'_>) -> Vec<f32> {
        let gain = |(word, input): (usize, &[Symbol])| {
            let stem = &self.letters[..];
            let stops = |item: &Symbol| self.tier.has(letter(*item));
            let at = match self.side {
                Side::Left => input.strip_prefix(stem)?.iter().position(stops)? + stem.len(),
                Side::Right => input.strip_suffix(stem)?.iter().rposition(stops)?,
            };
            let rewrite =
                self.rewrites.iter().find(|rewrite| rewrite.target == letter(input[at]))?;
            Some(trial.gain(Spot { word, at }, &rewrite.output))
        };
        trial.slot.inputs.iter().enumerate().filter_map(gain).collect()
    }
}

/// The abstract letters that are settled by the nearest letter on a tier.
struct Harmonies {
    passes: Vec<Pass>,
    /// Each letter with that test. Every such letter is on every tier, and none is a trigger.
    tests: Vec<(Letter, Test)>,
}

impl Harmonies {
    fn new(rules: &[Hypothesis], abstract_letters: Set, scorer: &Scorer<'_>) -> Self {
        let test = |target: Letter| {
            let settling = rules.iter().filter(|rule| rule.targets().has(target));
            let test = settling.flat_map(|rule| &rule.tests).next()?;
            (test.place.reach == Reach::Nearest).then_some((target, *test))
        };
        let mut tests: Vec<(Letter, Test)> = abstract_letters.iter().filter_map(test).collect();
        let letters: Set = tests.iter().map(|(target, _)| *target).collect();
        for (_, test) in &mut tests {
            test.class = test.tier - letters;
            test.tier = test.tier | letters;
        }
        let passes = rules.iter().map(|rule| rule.pass(scorer.book)).collect();
        Self { passes, tests }
    }

    /// The stem to blame, if another trigger would give a better result at this spot. A stem
    /// reaches from its end of the word to one letter past its trigger.
    fn blame(&self, trial: &Trial<'_>, spot: Spot) -> Option<Stem> {
        let &(target, test) =
            self.tests.iter().find(|(target, _)| *target == trial.target(spot))?;
        let input = &trial.slot.inputs[spot.word];
        let side = test.place.side;
        let mut inwards = match side {
            Side::Left => input[..spot.at].to_vec(),
            Side::Right => input[spot.at + 1..].iter().rev().copied().collect(),
        };
        let at = inwards.iter().rposition(|&item| test.tier.has(letter(item)));
        let at = at.filter(|&at| test.class.has(letter(inwards[at])))?;
        inwards.truncate(at + 2);
        if side == Side::Right {
            inwards.reverse();
        }
        let helps = |&other: &Letter| {
            self.outcome(other, target, side)
                .is_some_and(|rewrite| trial.gain(spot, &rewrite.output) > 0.0)
        };
        let model = test.class.iter().find(helps)?;
        let alike = self.tests.iter().filter(|(_, other)| other.place == test.place);
        let rewrites = alike.filter_map(|&(other, _)| self.outcome(model, other, side)).collect();
        Some(Stem { letters: inwards, side, tier: test.tier, rewrites })
    }

    /// What the rules make of an abstract letter with only a trigger beside it.
    fn outcome(&self, trigger: Letter, target: Letter, side: Side) -> Option<Rewrite> {
        let mut word = vec![spelt(trigger); 2];
        let at = usize::from(side == Side::Left);
        word[at] = spelt(target);
        self.passes.iter().for_each(|pass| _ = pass.apply(&mut word, &mut Scratch::default()));
        (word.len() == 2 && word[at] != spelt(target)).then(|| Rewrite::new(target, &word[at..=at]))
    }
}
