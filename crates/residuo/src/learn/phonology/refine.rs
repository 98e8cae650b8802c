//! Improving one rule in its slot, by turns: where it applies, and what it changes.

use super::draft::Draft;
use super::slot::Slot;
use super::swaps::Company;
use super::{contexts, swaps, triggers};
use crate::{Context, Result};

/// The most turns.
const TURNS: usize = 6;
/// The least saving that counts as one. It is above the error of rounding.
pub const LEAST_SAVING: f32 = 0.1;

/// Where a refinement starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Start {
    /// From the rule as it is.
    AsItIs,
    /// From the rule as it is, and from conditions that are grown anew.
    Afresh,
    /// From its swaps alone, with the slot empty.
    Seed,
}

#[derive(Clone, Copy)]
enum Step {
    Triggers,
    Contexts,
    Swaps,
}

/// The best rule that is found near `draft`; `None` if the slot is better left empty.
pub fn refine(
    slot: &Slot<'_>,
    draft: &Draft,
    start: Start,
    company: Company,
    context: &Context,
) -> Result<Option<Draft>> {
    let mut best = Best { slot, draft: draft.clone(), bits: f32::MAX };
    if start != Start::Seed {
        best.bits = best.price(draft);
    }
    if start != Start::AsItIs && !draft.is_branching() {
        best.consider(contexts::grown(&slot.vacant(draft.inserts()), draft));
    }
    // Freshly grown conditions are polished already.
    let steps = match (draft.is_branching(), start) {
        (true, _) => &[Step::Triggers, Step::Contexts, Step::Swaps][..],
        (false, Start::Seed) => &[Step::Swaps, Step::Contexts],
        (false, _) => &[Step::Contexts, Step::Swaps],
    };
    let (mut trial, mut idle_steps) = (slot.trial(&best.draft), 0);
    for step in steps.iter().cycle().take(TURNS * steps.len()) {
        context.check()?;
        let candidates = match step {
            Step::Triggers if !best.draft.is_branching() => Vec::new(),
            Step::Triggers => triggers::candidates(&trial, &best.draft),
            Step::Contexts => contexts::polished(&trial, &best.draft),
            Step::Swaps => vec![swaps::refitted(&trial, &best.draft, company)],
        };
        if best.consider(candidates) {
            (trial, idle_steps) = (slot.trial(&best.draft), 0);
        } else {
            idle_steps += 1;
        }
        if idle_steps == steps.len() {
            break;
        }
    }
    Ok((best.bits < slot.idle_misfit()).then_some(best.draft))
}

/// The best rule so far for a slot, with its cost and the misfit that it leaves.
struct Best<'a> {
    slot: &'a Slot<'a>,
    draft: Draft,
    bits: f32,
}

impl Best<'_> {
    fn price(&self, draft: &Draft) -> f32 {
        self.slot.judge.book.bits(draft) + self.slot.misfit(draft)
    }

    /// Takes the best of `candidates` if it is better, and says whether it was.
    fn consider(&mut self, candidates: Vec<Draft>) -> bool {
        let before = self.bits;
        for candidate in candidates.into_iter().filter_map(Draft::trimmed) {
            let known = candidate == self.draft && self.bits < f32::MAX;
            let bits = if known { self.bits } else { self.price(&candidate) };
            if bits < self.bits - LEAST_SAVING {
                (self.draft, self.bits) = (candidate, bits);
            }
        }
        self.bits < before
    }
}
