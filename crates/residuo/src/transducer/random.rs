//! Random walks through a transducer.

use super::Transducer;
use super::completions::Completions;
use crate::stats::pick;
use crate::symbol::Symbol;
use crate::{Context, Result};

impl Transducer {
    /// Random inputs that have outputs, each a walk of up to `longest` steps and then the shortest
    /// way to an end. They go to `visit` until it answers false.
    ///
    /// There are none if no word of the sorted `symbols` has an output.
    pub fn random_inputs(
        &self,
        symbols: &[Symbol],
        longest: usize,
        seed: u64,
        context: &Context,
        visit: &mut dyn FnMut(&[Symbol]) -> Result<bool>,
    ) -> Result<()> {
        let machine = self.expanded(symbols, context)?;
        let completions = Completions::new(&machine);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut word = Vec::new();
        while completions.way(Self::START).is_some() {
            context.check()?;
            word.clear();
            let mut state = Self::START;
            for _ in 0..random.u64(1..=longest.max(1) as u64) {
                let chosen = pick(machine.arcs(state), &mut random);
                let Some(arc) = chosen.filter(|arc| completions.way(arc.target).is_some()) else {
                    break;
                };
                word.push(arc.input);
                state = arc.target;
            }
            word.extend(completions.input(state));
            self.direction.orient(&mut word);
            if !visit(&word)? {
                break;
            }
        }
        Ok(())
    }
}
