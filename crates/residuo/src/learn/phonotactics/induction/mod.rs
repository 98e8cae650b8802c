//! Finding the constraints that the data has evidence for, with their tiers and their lengths.
//!
//! A [`Forecast`] says what is expected at each place of the words. It starts from the frequencies
//! of symbols. Each step sorts the places by one kind of context, such as the last symbol on a
//! tier, and compares what followed with the forecast. Gaps that are too large for chance are
//! forbidden (`verdict`), the other differences become preferences, and both correct the forecast.
//! So a later step is credited only with what the earlier ones leave unexplained.
//!
//! The comparison of observed and expected counts is that of Hayes and Wilson (2008). Here a gap is
//! weighed against how much the other counts scatter, and tiers are searched for, not given.

mod blocks;
mod finding;
mod forecast;
mod sample;
mod search;
mod set;
mod table;
mod verdict;

pub(in crate::learn) use finding::Finding;
pub(in crate::learn) use forecast::{Contexts, Forecast};
pub(in crate::learn) use sample::{END, Sample};
use search::{Search, Seeds};
pub(in crate::learn) use set::{Set, has, members, naming_cost, set_of};
pub(in crate::learn) use verdict::{RARE, Rare};

use crate::corpus::Words;
use crate::symbol::Symbol;
use crate::{Context, Result};

/// The longest patterns that are looked for.
const LONGEST: usize = 6;
/// The most tiers with patterns of one length, and the most of them that forbid nothing.
const TIERS_PER_LENGTH: usize = 8;
const IDLE_TIERS: usize = 3;
/// How many times as much as all neighbours a tier must tell to go before them.
const FAR_MORE: f64 = 2.0;
/// For patterns longer than two, new tiers are looked for only if there are no more patterns than
/// this.
const SEARCHED_CELLS: usize = 100_000;
/// The most words times cells for a table of subsequences.
const SUBSEQUENCE_WORK: usize = 60_000_000;

/// The search for constraints in one sample.
pub(in crate::learn) struct Induction<'a> {
    forecast: Forecast<'a>,
    /// Sets of columns that are cheap to name.
    classes: &'a [Set],
    context: &'a Context,
    /// The factors by which the forecast allows for positions, while it does.
    by_position: Option<Vec<f32>>,
    pub findings: Vec<Finding<'static>>,
}

impl<'a> Induction<'a> {
    pub fn new(sample: &'a Sample, classes: &'a [Set], context: &'a Context) -> Self {
        Self {
            forecast: Forecast::new(sample),
            classes,
            context,
            by_position: None,
            findings: Vec::new(),
        }
    }

    /// Tries neighbours, then subsequences, then tiers, with ever longer patterns.
    pub fn explore(&mut self) -> Result<()> {
        let sample = self.forecast.sample;
        if sample.width() == 1 {
            return Ok(());
        }
        let seeds = Seeds::new(sample, self.classes, self.context)?;
        self.adopt_pairs(&seeds)?;
        for k in 2..=LONGEST {
            let cells = Contexts::Subsequences { k }.cells(sample).unwrap_or(usize::MAX);
            let is_cheap = cells.saturating_mul(sample.words.len()) <= SUBSEQUENCE_WORK;
            if k == 2 || (is_cheap && cells <= sample.events.len()) {
                self.adopt(Contexts::Subsequences { k })?;
            }
        }
        for k in 2..=LONGEST {
            self.adopt_tiers(k, &seeds)?;
        }
        Ok(())
    }

    /// Adds the table of these contexts.
    pub fn adopt(&mut self, contexts: Contexts<'static>) -> Result<()> {
        self.context.progress("looking for constraints", self.findings.len() as u64, None)?;
        // A symbol that keeps to the start of words follows few others, whatever they are. So
        // subsequences are judged against positions too. Other tables must not be: on a tier, what
        // may start a word is a constraint.
        let wants_positions = matches!(contexts, Contexts::Subsequences { .. });
        match (wants_positions, self.by_position.take()) {
            (true, None) => self.by_position = Some(self.allow_for_positions()),
            (false, Some(factors)) => {
                let inverse: Vec<f32> = factors.iter().map(|factor| factor.recip()).collect();
                self.forecast.correct(Contexts::Positions, &inverse);
            }
            (_, factors) => self.by_position = factors,
        }
        self.findings.push(Finding::make(
            &mut self.forecast,
            contexts,
            self.classes,
            &self.findings,
        ));
        Ok(())
    }

    fn allow_for_positions(&mut self) -> Vec<f32> {
        let table = self.forecast.tally(Contexts::Positions, &self.forecast.sample.words);
        let none = vec![false; table.observed.len()];
        let rates = table.rates(&none, table.steadiness(&none));
        let factors: Vec<f32> = rates.into_iter().map(|rate| rate as f32).collect();
        self.forecast.correct(Contexts::Positions, &factors);
        factors
    }

    /// The tiers that have a table of `k` marks, in the order in which they were found.
    fn tiers(&self, k: usize) -> Vec<Set> {
        let tier = |finding: &Finding<'_>| match finding.contexts {
            Contexts::Tier { tier, k: length } if length == k => Some(tier),
            _ => None,
        };
        self.findings.iter().filter_map(tier).collect()
    }

    /// Adds the table of all neighbours. A tier that tells far more than neighbours or subsequences
    /// do goes first, as they would otherwise take some of its patterns for their own.
    fn adopt_pairs(&mut self, seeds: &Seeds) -> Result<()> {
        let sample = self.forecast.sample;
        let neighbours = Contexts::Tier { tier: sample.all(), k: 2 };
        let mut search = Search::new(2, Some(seeds), &[], self.context);
        while self.findings.len() < IDLE_TIERS {
            let promise = |contexts| self.forecast.tally(contexts, &sample.words).promise();
            let to_beat =
                (FAR_MORE * promise(neighbours)).max(promise(Contexts::Subsequences { k: 2 }));
            // No tier is likely to outdo neighbours that tell this much, so the search is spared.
            if to_beat > sample.events.len() as f64 {
                break;
            }
            let done = [self.tiers(2), vec![sample.all()]].concat();
            match search.best(&self.forecast, &[], &done)? {
                Some((tier, worth)) if worth > to_beat && tier != sample.all() => {
                    self.adopt(Contexts::Tier { tier, k: 2 })?
                }
                _ => break,
            }
        }
        self.adopt(neighbours)
    }

    fn adopt_tiers(&mut self, k: usize, seeds: &Seeds) -> Result<()> {
        let width = self.forecast.sample.width();
        let is_searched = k == 2 || width.pow(k as u32) <= SEARCHED_CELLS;
        let mut search = Search::new(k, is_searched.then_some(seeds), &self.tiers(2), self.context);
        let mut idle = 0;
        while self.tiers(k).len() < TIERS_PER_LENGTH && idle < IDLE_TIERS {
            let best = search.best(&self.forecast, &self.tiers(2), &self.tiers(k))?;
            let Some((tier, _)) = best else { break };
            for k in 2..=k {
                if !self.tiers(k).contains(&tier) {
                    self.adopt(Contexts::Tier { tier, k })?;
                }
            }
            idle +=
                usize::from(self.findings.last().is_some_and(|last| !last.banned.contains(&true)));
        }
        Ok(())
    }
}

/// The tiers on which patterns of up to `k` marks tell most about some distinct words, the best
/// first.
pub(in crate::learn) fn likeliest_tiers(
    words: &Words,
    k: usize,
    context: &Context,
) -> Result<Vec<Vec<Symbol>>> {
    if words.alphabet.is_empty() {
        return Ok(Vec::new());
    }
    let sample = Sample::of(words);
    let mut induction = Induction::new(&sample, &[], context);
    let seeds = Seeds::new(&sample, &[], context)?;
    induction.adopt_pairs(&seeds)?;
    for k in 2..=k.min(LONGEST) {
        induction.adopt_tiers(k, &seeds)?;
    }
    // A tier is as good as what it rules out, or nearly so.
    let strength = |tier: Set| -> f64 {
        let on_tier =
            induction.findings.iter().filter(|each| each.contexts.columns(&sample) == tier);
        on_tier.map(Finding::shortfall).sum()
    };
    let mut tiers = induction.tiers(2);
    tiers.retain(|&tier| tier != sample.all());
    tiers.sort_by(|&one, &other| strength(other).total_cmp(&strength(one)));
    Ok(tiers.into_iter().map(|tier| sample.symbols(tier)).collect())
}
