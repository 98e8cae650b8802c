//! What stands around each spot, laid out so that a condition can be tried in a few instructions.

use std::ops::Range;

use super::hypothesis::{Hypothesis, Test};
use super::pass::{MAX_STEP, Place, Reach, Side, Sweep};
use super::scorer::Scorer;
use super::set::{EDGE, Gains, LETTERS, Letter, Set, letter};
use super::slot::{Spot, Trial};

const MARGIN: [Letter; MAX_STEP as usize] = [EDGE; MAX_STEP as usize];

/// A spot with its surroundings, and the gain of changing it.
#[derive(Clone, Copy)]
pub struct Site {
    pub gain: f32,
    pub target: Letter,
    /// Where its two neighbours stand among the letters.
    left: u32,
    right: u32,
}

/// Every word before and after a rule, with edges between them.
pub struct Environments<'a> {
    pub scorer: &'a Scorer<'a>,
    trial: &'a Trial<'a>,
    letters: Vec<Letter>,
    /// Where each word starts as the rule finds it.
    starts: Vec<u32>,
    /// For each spot, where what is written for it starts and ends.
    spans: Vec<Range<u32>>,
}

impl<'a> Environments<'a> {
    pub fn new(trial: &'a Trial<'a>) -> Self {
        let mut letters = MARGIN.to_vec();
        let mut starts = Vec::new();
        let mut spans =
            Vec::with_capacity(trial.slot.inputs.symbols().len() + trial.slot.inputs.len());
        for (word, input) in trial.slot.inputs.iter().enumerate() {
            starts.push(letters.len() as u32);
            letters.extend(input.iter().copied().map(letter));
            letters.extend(MARGIN);
            for at in 0..=input.len() {
                let start = letters.len() as u32;
                let own = input.get(at).copied().map(letter);
                match trial.written(Spot { word, at }) {
                    Some(output) => letters.extend(output.iter().copied().map(letter)),
                    None => letters.extend(own.filter(|_| !trial.inserts)),
                }
                spans.push(start..letters.len() as u32);
                letters.extend(own.filter(|_| trial.inserts));
            }
            letters.extend(MARGIN);
        }
        trial.slot.scorer.spend(2 * letters.len());
        Self { scorer: trial.slot.scorer, trial, letters, starts, spans }
    }

    /// A spot as a rule with this sweep sees it.
    #[inline]
    pub fn site(&self, spot: Spot, sweep: Sweep, gain: f32) -> Site {
        let at = self.starts[spot.word] + spot.at as u32;
        let Range { start, end } = self.spans[self.trial.index(spot)];
        let left = if sweep == Sweep::LeftToRight { start } else { at } - 1;
        let right =
            if sweep == Sweep::RightToLeft { end } else { at + u32::from(!self.trial.inserts) };
        Site { gain, target: self.trial.target(spot), left, right }
    }

    /// The letters on one side of a site, from the nearest outwards.
    #[inline]
    pub fn outwards(&self, site: &Site, side: Side) -> impl Iterator<Item = Letter> {
        let (mut at, step) = match side {
            Side::Left => (site.left as usize, -1),
            Side::Right => (site.right as usize, 1),
        };
        std::iter::from_fn(move || {
            let found = Some(self.letters[at]).filter(|&found| found != EDGE)?;
            at = at.wrapping_add_signed(step);
            Some(found)
        })
    }

    /// The letter at a place, or [`EDGE`].
    #[inline]
    pub fn find(&self, site: &Site, Place { side, reach }: Place, tier: &Set) -> Letter {
        let mut on_tier = self.outwards(site, side).filter(|&found| tier.has(found));
        match reach {
            Reach::Step(steps) => match side {
                Side::Left => self.letters[site.left as usize + 1 - usize::from(steps)],
                Side::Right => self.letters[site.right as usize + usize::from(steps) - 1],
            },
            Reach::Nearest => on_tier.next().unwrap_or(EDGE),
            Reach::Farthest => on_tier.last().unwrap_or(EDGE),
        }
    }

    #[inline]
    pub fn meets(&self, site: &Site, tests: &[Test]) -> bool {
        tests.iter().all(|test| test.class.has(self.find(site, test.place, &test.tier)))
    }

    /// The branch of `rule` that a site's trigger selects, if the first `tests` of it are met.
    #[inline]
    pub fn branch(&self, site: &Site, rule: &Hypothesis, tests: usize) -> Option<usize> {
        if !self.meets(site, &rule.tests[..tests]) {
            return None;
        }
        let trigger = rule.tests.first().filter(|_| rule.is_branching());
        trigger.map_or(Some(0), |test| rule.branch_for(self.find(site, test.place, &test.tier)))
    }

    /// The gains of the sites, by the letter that each has at a place.
    pub fn tally(&self, sites: &[Site], place: Place, tier: &Set) -> Gains {
        let mut gains = [0.0; LETTERS];
        for site in sites {
            gains[usize::from(self.find(site, place, tier))] += site.gain;
        }
        self.scorer.spend(sites.len());
        gains
    }
}

/// At most `most` of the sites that gain and as many that lose, weighted to stand for them all.
pub fn thinned(sites: &[Site], most: usize) -> Vec<Site> {
    let mut kept = Vec::new();
    for gaining in [true, false] {
        let alike = sites.iter().filter(|site| (site.gain > 0.0) == gaining);
        let stride = alike.clone().count().div_ceil(most).max(1);
        let weighted = |site: &Site| Site { gain: site.gain * stride as f32, ..*site };
        kept.extend(alike.step_by(stride).map(weighted));
    }
    kept
}
