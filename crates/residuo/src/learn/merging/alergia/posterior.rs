//! Giving each blue state its most probable target: a red state, or itself as a new one.
//!
//! The most visited blue state goes first, and each merge sends more traces on to the others. One
//! whose target is in doubt is put off until it has twice the visits, or nothing surer is left.
//!
//! The prior comes from the decisions so far, and the evidence from a [`Subtree`]. While the
//! machine is small every red state is compared; the effort for each decision then shrinks.

use std::cmp::Reverse;

use libm::{exp, log};
use rustc_hash::FxHashMap;

use super::bayes_factor::Subtree;
use super::counts::{self, Adding, Counts};
use super::earlier::EarlierMachine;
use super::prior::{Prior, log_gain};
use super::tuning::{
    DECISION_EFFORT, FEWEST_COMPARED, LEAST_NEW, MEMORY, MOST_NEW, NEGLIGIBLE, OLDEST_COMPARED,
    SAME_TARGET, SURE,
};
use crate::learn::merging::engine::Merger;
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// Merges or promotes every blue state, and says whether any decision was a doubtful one.
pub(super) fn merge_all(
    merger: &mut Merger<Counts>,
    prior: &Prior,
    mut earlier: Option<EarlierMachine>,
    context: &Context,
) -> Result<bool> {
    let mut history = History { novelty: MOST_NEW, ..History::default() };
    let mut doubted = false;
    let rank = |counts: Counts| (Reverse(counts.doubt()), counts.visits);
    merger.grow(context, rank, |merger, blue| {
        let patience = merger.note(blue).doubt();
        let (target, doubt) = match earlier.as_ref().map(|it| it.trusted_target(merger, blue)) {
            Some(Some(trusted)) => (trusted, 0),
            // What is trusted goes first, and brings the rest its traces.
            Some(None) if patience == 0 => (blue, 1),
            _ => history.decide(merger, blue, prior),
        };
        if doubt > patience {
            merger.note_mut(blue).put_off(doubt);
            return Ok(());
        }
        doubted |= doubt > 0;
        history.record(merger, blue, target);
        if target == blue {
            earlier.iter_mut().for_each(|earlier| earlier.promote(merger, blue));
            merger.promote(blue);
        } else {
            merger.merge(target, blue, &mut Adding);
        }
        Ok(())
    })?;
    Ok(doubted)
}

/// The decisions so far, which say what to expect of the next.
#[derive(Default)]
struct History {
    decisions: usize,
    /// The share of recent blue states that were new.
    novelty: f64,
    /// For each symbol, the red states whose arc for it is settled.
    readers: FxHashMap<Symbol, Vec<StateId>>,
    /// How many settled arcs read a symbol and enter a state.
    entrances: FxHashMap<(Symbol, StateId), u32>,
}

impl History {
    /// Notes where an arc is to lead: to a red state, or to its own blue one.
    fn record(&mut self, merger: &Merger<Counts>, arc: StateId, target: StateId) {
        let symbol = merger.symbol(arc);
        self.novelty += (f64::from(arc == target) - self.novelty) / MEMORY;
        self.readers.entry(symbol).or_default().push(merger.source(arc));
        *self.entrances.entry((symbol, target)).or_default() += 1;
    }

    /// The likeliest red state, or `blue` itself if it is probably none of them; and how far the
    /// log odds of that choice fall short of [`SURE`].
    fn decide(&mut self, merger: &Merger<Counts>, blue: StateId, prior: &Prior) -> (StateId, u8) {
        self.decisions += 1;
        let effort = DECISION_EFFORT / self.decisions;
        let mut subtree = Subtree::new(merger, blue, prior);
        let novelty = self.novelty.clamp(LEAST_NEW, MOST_NEW);
        let new = log(novelty / (1.0 - novelty));
        let oldest = &merger.reds()[..merger.reds().len().min(OLDEST_COMPARED)];
        let others = self.candidates(merger, blue, effort / subtree.breadth());
        let expectation = self.expectation(merger, merger.symbol(blue));
        let mut compared = Vec::new();
        let mut highest = new;
        for &red in oldest.iter().chain(others.iter().filter(|red| !oldest.contains(red))) {
            if subtree.counts_read > effort && compared.len() >= FEWEST_COMPARED {
                break;
            }
            let expected = log(expectation(red));
            let odds = expected + subtree.evidence(red, highest - NEGLIGIBLE - expected);
            highest = highest.max(odds);
            compared.push((red, odds));
        }
        let rest = odds_of_the_rest(merger, blue, prior, compared.len(), others.len());
        let any_red = compared.iter().map(|&(_, odds)| exp(odds - highest)).sum::<f64>()
            + rest * exp(-highest);
        let total = any_red + exp(new - highest);
        let best = compared.into_iter().rev().max_by(|(_, one), (_, other)| one.total_cmp(other));
        let (target, odds) = best.filter(|_| 2.0 * any_red >= total).unwrap_or((blue, new));
        let chance = exp(odds - highest) / total;
        (target, (SURE - log(chance / (1.0 - chance))).ceil() as u8)
    }

    /// For each red state, the probability that an arc for `symbol` which enters one enters it.
    fn expectation(&self, merger: &Merger<Counts>, symbol: Symbol) -> impl Fn(StateId) -> f64 {
        let any = 1.0 / merger.reds().len() as f64;
        let settled = self.readers.get(&symbol).map(|readers| readers.len() as f64);
        move |red| {
            let entrances = self.entrances.get(&(symbol, red)).copied().unwrap_or(0);
            let same = SAME_TARGET * f64::from(entrances);
            settled.map_or(any, |all| (1.0 - SAME_TARGET) * any + same / all)
        }
    }

    /// All the red states if they are at most `most`, or else those that read the blue state's
    /// commonest symbol.
    fn candidates<'a>(
        &'a self,
        merger: &'a Merger<Counts>,
        blue: StateId,
        most: usize,
    ) -> &'a [StateId] {
        let commonest = counts::events(merger, blue).max_by_key(|&(event, count)| (count, event));
        match commonest.filter(|_| merger.reds().len() > most) {
            Some((Some(symbol), _)) => self.readers.get(&symbol).map_or(&[], Vec::as_slice),
            _ => merger.reds(),
        }
    }
}

/// The odds of all the red states that were not compared.
///
/// A candidate that there was no time for counts as no better and no worse than a new state. Any
/// other counts as a state of middling size that has none of the blue one's events.
fn odds_of_the_rest(
    merger: &Merger<Counts>,
    blue: StateId,
    prior: &Prior,
    compared: usize,
    candidates: usize,
) -> f64 {
    let reds = merger.reds();
    let skipped = candidates.saturating_sub(compared);
    let others = reds.len() - candidates.max(compared);
    let [middling, visits] =
        [reds[reds.len() / 2], blue].map(|state| merger.note(state).visits as f64);
    let unlike = exp(-log_gain(prior.concentration, middling, visits).max(0.0));
    (skipped as f64 + others as f64 * unlike) / reds.len() as f64
}
