//! What a machine does with symbols that it does not name, such as those that training never saw.

use rustc_hash::FxHashMap;

use super::{Arc, Explorer, Move, OTHER, Relation, Transducer};
use crate::error::within_limits;
use crate::symbol::{Alphabet, StateId, Symbol};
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

/// Two names that `alphabet` lacks. Two unknown symbols show every way in which machines can treat
/// them differently.
pub(crate) fn unknown_names(alphabet: &Alphabet) -> Vec<String> {
    let letters = ('a'..='z').chain('À'..=char::MAX).map(String::from);
    letters.filter(|name| alphabet.get(name).is_none()).take(2).collect()
}

impl Relation {
    /// Whether some move reads [`OTHER`].
    pub(crate) fn is_open(&self) -> bool {
        self.all_moves().any(|step| step.input == OTHER)
    }

    /// The same relation with these `new` symbols, and no others, in the place of [`OTHER`].
    pub(crate) fn closed(mut self, new: &[Symbol], context: &Context) -> Result<Self> {
        let mut added = 0;
        for state in &mut self.states {
            let open: Vec<Move> = state.arcs.extract_if(.., |step| step.input == OTHER).collect();
            for step in open {
                added += new.len();
                context.check_size("naming unknown symbols", 0, added)?;
                for &input in new {
                    let output = step.output.iter().map(|&it| if it == OTHER { input } else { it });
                    state.arcs.push(Move::new(input, output.collect(), step.target));
                }
            }
        }
        Ok(self.sorted())
    }

    /// The minimal subsequential machine for the same function on the sorted `named` symbols, with
    /// fallbacks for the others. `None` if the state limit allows none.
    pub(crate) fn subsequential(
        &self,
        named: &[Symbol],
        context: &Context,
    ) -> Result<Option<Transducer>> {
        // Determinising takes all unknown symbols for one, which is sound if each is copied.
        if self.all_moves().any(|step| step.input == OTHER && !step.output.contains(&OTHER)) {
            return Ok(None);
        }
        let Some(machine) = within_limits(self.to_transducer(context))? else { return Ok(None) };
        let minimal = machine.minimal(&[named, &[OTHER]].concat(), context)?;
        if self.is_open() { minimal.falling_back(named, context) } else { Ok(Some(minimal)) }
    }
}

impl Transducer {
    /// The same machine with fallbacks for its arcs on [`OTHER`], if each ends by copying it.
    fn falling_back(&self, named: &[Symbol], context: &Context) -> Result<Option<Self>> {
        let explorer = Explorer::new(self.direction, self.opening(), Self::START);
        let explorer = explorer.barring(named.iter().copied());
        let no_label = |_: &StateId| String::new();
        let machine = explorer.run("determinising", context, no_label, |&state, machine| {
            for arc in self.arcs(state) {
                match (arc.input, self.output(arc.output)) {
                    (OTHER, [before @ .., OTHER]) => machine.fallback(before, true, arc.target),
                    (input, output) => machine.arc(input, output, arc.target, arc.support),
                }
            }
            if let Some(ending) = self.ending(state) {
                machine.ending(self.output(ending.output), ending.support);
            }
            Ok(())
        })?;
        Ok(Some(machine).filter(|machine| machine.check_symbols(OTHER.index()).is_ok()))
    }
}
