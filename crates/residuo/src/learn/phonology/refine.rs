//! Improving one rule in its slot, by turns: where it applies, and what it changes.

use super::hypothesis::Hypothesis;
use super::rewrites::Pooling;
use super::slot::Slot;
use super::tuning::{LEAST_SAVING, REFINING_TURNS};
use super::{contexts, rewrites, triggers};
use crate::Result;

/// Where a refinement starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Start {
    /// From the rule as it is.
    AsItIs,
    /// From the rule as it is, and from conditions that are grown anew.
    Afresh,
    /// From its rewrites alone, with the slot empty.
    Seed,
}

#[derive(Clone, Copy)]
enum Step {
    Triggers,
    Contexts,
    Rewrites,
}

/// The best rule that is found near `rule`; `None` if the slot is better left empty.
pub fn refine(
    slot: &Slot<'_>,
    rule: &Hypothesis,
    start: Start,
    pooling: Pooling,
) -> Result<Option<Hypothesis>> {
    let mut best = Best { slot, rule: rule.clone(), bits: f32::MAX };
    if start != Start::Seed {
        best.bits = slot.price(rule);
    }
    if start != Start::AsItIs && !rule.is_branching() {
        best.consider(contexts::grown(&slot.vacant(rule.inserts()), rule));
    }
    // Freshly grown conditions are polished already.
    let steps = match (rule.is_branching(), start) {
        (true, _) => &[Step::Triggers, Step::Contexts, Step::Rewrites][..],
        (false, Start::Seed) => &[Step::Rewrites, Step::Contexts],
        (false, _) => &[Step::Contexts, Step::Rewrites],
    };
    let mut trial = slot.trial(&best.rule);
    let mut idle_steps = 0;
    for step in steps.iter().cycle().take(REFINING_TURNS * steps.len()) {
        slot.scorer.context.check()?;
        let candidates = match step {
            Step::Triggers if !best.rule.is_branching() => Vec::new(),
            Step::Triggers => triggers::candidates(&trial, &best.rule),
            Step::Contexts => contexts::polished(&trial, &best.rule),
            Step::Rewrites => vec![rewrites::refitted(&trial, &best.rule, pooling)],
        };
        if best.consider(candidates) {
            trial = slot.trial(&best.rule);
            idle_steps = 0;
        } else {
            idle_steps += 1;
        }
        if idle_steps == steps.len() {
            break;
        }
    }
    Ok((best.bits < slot.idle_data_cost()).then_some(best.rule))
}

/// The best rule so far for a slot, with its cost and the data cost that it leaves.
struct Best<'a> {
    slot: &'a Slot<'a>,
    rule: Hypothesis,
    bits: f32,
}

impl Best<'_> {
    /// Takes the best of `candidates` if it is better, and says whether it was.
    fn consider(&mut self, candidates: Vec<Hypothesis>) -> bool {
        let before = self.bits;
        for candidate in candidates.into_iter().filter_map(Hypothesis::trimmed) {
            let known = candidate == self.rule && self.bits < f32::MAX;
            let bits = if known { self.bits } else { self.slot.price(&candidate) };
            if bits < self.bits - LEAST_SAVING {
                self.rule = candidate;
                self.bits = bits;
            }
        }
        self.bits < before
    }
}
