//! The test and the order of the 1994 paper.

use smallvec::{SmallVec, smallvec};

use super::counts::{self, Adding, Counts};
use crate::corpus::Words;
use crate::learn::merging::engine::{Merger, unranked};
use crate::machine::probabilistic::Probabilistic;
use crate::symbol::StateId;
use crate::{Context, Result};

/// Merges each state, shortest prefix first, with the first earlier one that is compatible.
pub(super) fn learn(words: &Words, alpha: f64, context: &Context) -> Result<Probabilistic> {
    let mut merger = counts::prefix_tree(words)?;
    let width = (0.5 * libm::log(2.0 / alpha)).sqrt();
    merger.grow(context, unranked, |merger, blue| {
        match merger.reds().iter().find(|&&red| are_compatible(merger, red, blue, width)) {
            Some(&red) => merger.merge(red, blue, &mut Adding),
            None => merger.promote(blue),
        }
        Ok(())
    })?;
    Ok(Probabilistic::new(counts::red_states(&merger)))
}

/// Whether no frequency differs in two states, nor in any two that one word leads to from them.
///
/// By Hoeffding's bound, a frequency from a single visit may be `width` from its probability.
fn are_compatible(merger: &Merger<Counts>, red: StateId, blue: StateId, width: f64) -> bool {
    let mut pending: SmallVec<[(StateId, StateId); 32]> = smallvec![(red, blue)];
    while let Some((one, other)) = pending.pop() {
        let [visits, other_visits] = [one, other].map(|state| merger.note(state).visits as f64);
        if width >= other_visits.sqrt() {
            // No difference can show here, or further down the tree.
            continue;
        }
        let bound = width * (1.0 / visits.sqrt() + 1.0 / other_visits.sqrt());
        let differ = |count: u64, other_count: u64| {
            (count as f64 / visits - other_count as f64 / other_visits).abs() > bound
        };
        if differ(merger.note(one).ends, merger.note(other).ends) {
            return false;
        }
        for arc in merger.arcs(other) {
            let twin = merger.arc(one, merger.symbol(arc));
            if differ(twin.map_or(0, |twin| merger.note(twin).uses), merger.note(arc).uses) {
                return false;
            }
            pending.extend(twin.map(|twin| (merger.target(twin), arc)));
        }
        let lacks = |arc| merger.arc(other, merger.symbol(arc)).is_none();
        if merger.arcs(one).any(|arc| differ(merger.note(arc).uses, 0) && lacks(arc)) {
            return false;
        }
    }
    true
}
