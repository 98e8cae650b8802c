//! Exceptional stems: those whose affixes harmonise as if the stem had another trigger.
//!
//! One irregular form of a stem predicts its other forms, where one stray mistake predicts
//! nothing. So exceptions are put down to their stems only if the sample's other words bear that
//! out, or if there are very few and hardly any is contradicted.

use std::collections::BTreeMap;

use super::archiphonemes::Archiphonemes;
use super::draft::{Draft, Swap, Test};
use super::judge::Judge;
use super::sample::{letter, spelt};
use super::set::{EDGE, Letter, Set};
use super::slot::{Slot, Spot, Trial};
use crate::machine::rules::{Pass, Place, Reach, Rule, Scratch, Side, Sweep};
use crate::symbol::Symbol;

/// How many stems are taken on the word of one pair each.
const UNCONFIRMED: usize = 4;
/// How many more are taken for each that a second pair confirms.
const PER_CONFIRMED: usize = 4;
/// The most wrong words that are looked at.
const EXAMINED: usize = 300;

/// A stem, and what the nearest abstract letter after it becomes.
struct Stem {
    /// In the order of the word.
    letters: Vec<Symbol>,
    /// The side of its affixes on which it stands.
    side: Side,
    tier: Set,
    swaps: Vec<Swap>,
}

/// Rules for the exceptional stems, which go before all of `drafts`.
pub fn rules(drafts: &[Draft], archiphonemes: &Archiphonemes, judge: &Judge<'_>) -> Vec<Rule> {
    let harmonies = Harmonies::new(drafts, archiphonemes, judge);
    if harmonies.tests.is_empty() {
        return Vec::new();
    }
    let slot = Slot::new(judge, &[], drafts);
    let trial = slot.vacant(false);
    let (mut stems, mut confirmed, mut contradicted) = (Vec::<Stem>::new(), 0, 0);
    for word in (0..slot.inputs.len()).filter(|&word| !trial.is_right(word)).take(EXAMINED) {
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
    let lexical =
        contradicted <= confirmed + 1 && stems.len() <= UNCONFIRMED + PER_CONFIRMED * confirmed;
    if lexical { written(stems, judge) } else { Vec::new() }
}

/// One rule for the stems that behave alike.
fn written(stems: Vec<Stem>, judge: &Judge<'_>) -> Vec<Rule> {
    let mut groups: BTreeMap<_, Vec<Stem>> = BTreeMap::new();
    for stem in stems {
        groups.entry((stem.side, stem.tier, stem.swaps.clone())).or_default().push(stem);
    }
    let rule = |((side, tier, swaps), stems): ((_, _, _), Vec<Stem>)| {
        let test = Test { place: Place(side, Reach::Nearest), class: Set::EMPTY.with(EDGE), tier };
        let draft = Draft { tests: vec![test], ..Draft::unconditional(swaps) };
        let symbols = |stem: &Stem| {
            stem.letters.iter().map(|&item| judge.book.lettering.symbol(letter(item))).collect()
        };
        let mut stems: Vec<Vec<Symbol>> = stems.iter().filter_map(symbols).collect();
        stems.sort_unstable();
        let sweep = if side == Side::Left { Sweep::Simultaneous } else { Sweep::RightToLeft };
        (!stems.is_empty()).then(|| Rule { stems, sweep, ..judge.book.rule(&draft).0 })
    };
    groups.into_iter().filter_map(rule).collect()
}

impl Stem {
    /// The gain of the stem's rule in each word of the sample that it would change.
    fn gains(&self, trial: &Trial<'_>) -> Vec<f32> {
        let gain = |(word, input): (usize, &[Symbol])| {
            let stops = |item: &Symbol| self.tier.has(letter(*item));
            let at = match self.side {
                Side::Left => {
                    self.letters.len()
                        + input.strip_prefix(&self.letters[..])?.iter().position(stops)?
                }
                Side::Right => input.strip_suffix(&self.letters[..])?.iter().rposition(stops)?,
            };
            let swap = self.swaps.iter().find(|swap| swap.0 == letter(input[at]))?;
            Some(trial.gain(Spot { word, at }, &swap.1))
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
    fn new(drafts: &[Draft], archiphonemes: &Archiphonemes, judge: &Judge<'_>) -> Self {
        let test = |target: Letter| {
            let settling = drafts.iter().filter(|draft| draft.targets().has(target));
            let test = settling.flat_map(|draft| &draft.tests).next()?;
            (test.place.1 == Reach::Nearest).then_some((target, *test))
        };
        let mut tests: Vec<(Letter, Test)> =
            archiphonemes.letters().iter().filter_map(test).collect();
        let letters: Set = tests.iter().map(|(target, _)| *target).collect();
        for (_, test) in &mut tests {
            (test.tier, test.class) = (test.tier | letters, test.tier - letters);
        }
        let passes = drafts.iter().map(|draft| draft.pass(judge.book.lettering.size())).collect();
        Self { passes, tests }
    }

    /// The stem to blame, if another trigger would give a better result at this spot. A stem
    /// reaches from its end of the word to one letter past its trigger.
    fn blame(&self, trial: &Trial<'_>, spot: Spot) -> Option<Stem> {
        let &(target, test) =
            self.tests.iter().find(|(target, _)| *target == trial.target(spot))?;
        let (input, side) = (&trial.slot.inputs[spot.word], test.place.0);
        let mut inwards = if side == Side::Left {
            input[..spot.at].to_vec()
        } else {
            input[spot.at + 1..].iter().rev().copied().collect()
        };
        let at = inwards.iter().rposition(|&item| test.tier.has(letter(item)));
        let at = at.filter(|&at| test.class.has(letter(inwards[at])))?;
        inwards.truncate(at + 2);
        if side == Side::Right {
            inwards.reverse();
        }
        let helps = |&other: &Letter| {
            self.outcome(other, target, side).is_some_and(|swap| trial.gain(spot, &swap.1) > 0.0)
        };
        let model = test.class.iter().find(helps)?;
        let alike = self.tests.iter().filter(|(_, other)| other.place == test.place);
        let swaps = alike.filter_map(|&(other, _)| self.outcome(model, other, side)).collect();
        Some(Stem { letters: inwards, side, tier: test.tier, swaps })
    }

    /// What the rules make of an abstract letter with only a trigger beside it.
    fn outcome(&self, trigger: Letter, target: Letter, side: Side) -> Option<Swap> {
        let (mut word, at) = (vec![spelt(trigger); 2], usize::from(side == Side::Left));
        word[at] = spelt(target);
        self.passes.iter().for_each(|pass| _ = pass.apply(&mut word, &mut Scratch::default()));
        (word.len() == 2 && word[at] != spelt(target)).then(|| (target, word[at..=at].into()))
    }
}
