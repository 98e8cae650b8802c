//! What a learned transducer does with symbols that training never saw.

use rustc_hash::FxHashMap;

use super::{Arc, Transducer};
use crate::symbol::StateId;
use crate::{Context, Result};

impl Transducer {
    /// If this machine mostly copies its input, the same machine copying symbols that no arc reads.
    ///
    /// In each state an unknown symbol does what most of the copied symbols do there.
    pub fn copying_unknown(self, context: &Context) -> Result<Self> {
        if 2 * self.arcs.iter().filter(|arc| self.passes_on(arc)).count() <= self.arc_count() {
            return Ok(self);
        }
        let classes = self.state_classes(context)?;
        let mut builder = self.rebuild(|symbol| symbol);
        builder.bar_from_fallbacks(self.input_symbols());
        for state in self.states() {
            if let Some(arc) = self.typical_copy(state, &classes) {
                let output = self.output(arc.output);
                builder.set_fallback(state, &output[..output.len() - 1], true, arc.target);
            } else {
                let held = self.ending(state).map(|ending| ending.output).unwrap_or_default();
                builder.set_fallback(state, self.output(held), true, Self::START);
            }
        }
        Ok(builder.finish())
    }

    /// Whether an arc's symbol is written, at once or by the next step.
    fn passes_on(&self, arc: &Arc) -> bool {
        let ending = self.ending(arc.target).map(|ending| ending.output);
        let later = ending.or(self.arcs(arc.target).first().map(|next| next.output));
        self.output(arc.output).contains(&arc.input)
            || self.output(later.unwrap_or_default()).first() == Some(&arc.input)
    }

    fn typical_copy(&self, state: StateId, classes: &[StateId]) -> Option<&Arc> {
        let copies = self.arcs(state).iter().filter_map(|arc| {
            let (_, before) =
                self.output(arc.output).split_last().filter(|(last, _)| **last == arc.input)?;
            Some((arc, (before, classes[arc.target.index()])))
        });
        let mut votes: FxHashMap<_, usize> = FxHashMap::default();
        copies.clone().for_each(|(_, behaviour)| *votes.entry(behaviour).or_default() += 1);
        let stays = |arc: &Arc| classes[arc.target.index()] == classes[state.index()];
        copies.max_by_key(|(arc, behaviour)| (votes[behaviour], stays(arc))).map(|(arc, _)| arc)
    }
}
