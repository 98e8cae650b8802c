//! The onward form, in which all output is written as early as possible.
//!
//! Each state owes the longest common prefix of all that can still be written from it. That prefix
//! is a prefix of what its shortest completion writes, so only its length is kept, and lengths
//! fall until no arc contradicts them.

use std::collections::VecDeque;

use super::completions::{Completions, Way};
use super::{Arc, Explorer, Transducer};
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

impl Transducer {
    /// The onward form on words of the sorted `symbols`, less the states that lead to no output.
    pub fn onward(&self, symbols: &[Symbol], context: &Context) -> Result<Self> {
        let machine = self.expanded(symbols, context)?;
        let completions = Completions::new(&machine);
        let owed = owed_lengths(&completions, context)?;
        let ahead = |state: StateId| completions.output(state).take(owed[state.index()]);
        let is_live = |state| completions.way(state).is_some();

        let opening = machine.opening().iter().copied().filter(|_| is_live(Self::START));
        let opening: Vec<Symbol> = opening.chain(ahead(Self::START)).collect();
        let label = |&state: &StateId| machine.label(state).to_owned();
        let explorer = Explorer::new(self.direction, &opening, Self::START);
        explorer.run("making a transducer onward", context, label, |&state, onward| {
            let paid = owed[state.index()];
            for arc in machine.arcs(state).iter().filter(|arc| is_live(arc.target)) {
                let written = machine.output(arc.output);
                let mut output = Vec::new();
                if written.len() + owed[arc.target.index()] > paid {
                    output.extend(written.iter().copied().chain(ahead(arc.target)).skip(paid));
                }
                onward.arc(arc.input, &output, arc.target, arc.support);
            }
            if let Some(ending) = machine.ending(state) {
                onward.ending(&machine.output(ending.output)[paid..], ending.support);
            }
            Ok(())
        })
    }
}

fn owed_lengths(completions: &Completions<'_>, context: &Context) -> Result<Vec<usize>> {
    let machine = completions.machine;
    let mut owed = vec![0; machine.state_count()];
    for &state in &completions.live {
        owed[state.index()] = match completions.way(state) {
            Some(Way::Through(arc)) => machine.output(arc.output).len() + owed[arc.target.index()],
            _ => completions.output(state).count(),
        };
    }
    let allowed = |source: StateId, arc: &Arc, owed: &[usize]| {
        let written = machine.output(arc.output);
        let most = owed[source.index()].min(written.len() + owed[arc.target.index()]);
        if matches!(completions.way(source), Some(Way::Through(own)) if own == *arc) {
            return most;
        }
        let through = written.iter().copied().chain(completions.output(arc.target));
        let both = through.zip(completions.output(source)).take(most);
        both.take_while(|(one, other)| one == other).count()
    };
    let mut queue: VecDeque<StateId> = completions.live.iter().copied().collect();
    let mut waiting = vec![true; machine.state_count()];
    while let Some(state) = queue.pop_front() {
        context.check()?;
        waiting[state.index()] = false;
        for &(source, arc) in &completions.incoming[state.index()] {
            let length = allowed(source, arc, &owed);
            if length < owed[source.index()] {
                owed[source.index()] = length;
                if !std::mem::replace(&mut waiting[source.index()], true) {
                    queue.push_back(source);
                }
            }
        }
    }
    Ok(owed)
}
