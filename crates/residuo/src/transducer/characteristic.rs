//! Samples from which SOSFIA finds a given function.
//!
//! Each transition is reached by the least word that reaches its source, and is continued in one or
//! two ways whose outputs share no prefix. The common prefix of those pairs' outputs is then just
//! what the onward machine has written so far.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::completions::Completions;
use super::{Direction, Transducer};
use crate::corpus::WordList;
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

impl Transducer {
    /// Inputs whose pairs let SOSFIA, given this machine's states as its structure, find its function
    /// on the sorted `symbols`. There are at most two for each transition, and more pairs never hurt.
    pub fn characteristic_inputs(&self, symbols: &[Symbol], context: &Context) -> Result<WordList> {
        // The onward form is numbered breadth first, so each state is first met by its least word.
        let machine = self.onward(symbols, context)?;
        let completions = Completions::new(&machine);
        let mut access = vec![Vec::new()];
        let mut tails = Vec::new();
        let mut bulk = 0;
        for state in machine.states() {
            tails.push(diverging_continuations(&completions, state));
            for arc in machine.arcs(state) {
                if arc.target.index() == access.len() {
                    access.push([&access[state.index()][..], &[arc.input]].concat());
                }
            }
            bulk += access[state.index()].len()
                + tails[state.index()].iter().map(Vec::len).sum::<usize>();
            context.check_size("making a characteristic sample", 0, bulk)?;
        }
        let mut inputs = WordList::default();
        for (state, prefix) in machine.states().zip(&access) {
            if machine.ending(state).is_some() {
                inputs.push(prefix);
            }
            for arc in machine.arcs(state) {
                for tail in &tails[arc.target.index()] {
                    inputs.push(&[&prefix[..], &[arc.input], tail].concat());
                }
            }
            context.check_size("making a characteristic sample", 0, inputs.symbols().len())?;
        }
        if self.direction == Direction::RightToLeft {
            inputs.mirror();
        }
        Ok(inputs.distinct())
    }
}

/// One or two ways to finish a word from `state`, whose outputs have no common prefix.
fn diverging_continuations(completions: &Completions<'_>, state: StateId) -> Vec<Vec<Symbol>> {
    let machine = completions.machine;
    let shortest: Vec<Symbol> = completions.input(state).collect();
    let Some(first) = completions.output(state).next() else { return vec![shortest] };
    let diverges = |output| machine.output(output).first() != Some(&first);
    let mut seen = FxHashSet::from_iter([state]);
    let mut silent = VecDeque::from([(state, Vec::new())]);
    while let Some((state, prefix)) = silent.pop_front() {
        if machine.ending(state).is_some_and(|ending| diverges(ending.output)) {
            return vec![shortest, prefix];
        }
        for arc in machine.arcs(state).iter().filter(|arc| diverges(arc.output)) {
            let extended = prefix.iter().copied().chain([arc.input]);
            if !machine.output(arc.output).is_empty() {
                return vec![shortest, extended.chain(completions.input(arc.target)).collect()];
            } else if seen.insert(arc.target) {
                silent.push_back((arc.target, extended.collect()));
            }
        }
    }
    unreachable!("an onward state owes nothing, so two continuations diverge")
}
