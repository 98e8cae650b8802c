//! The minimal DFA of a language or of its reverse, whichever is cheaper.

use crate::acceptor::{Dfa, Nfa};
use crate::{Budget, Context, Error, Result};

/// The states that a first try may make, beyond a few for each state of the automaton.
const FIRST_TRY: usize = 1000;
/// The steps that a try may take, for each state that it may make and each transition that it is given.
const STEPS_PER_ITEM: usize = 30;
/// The most steps of a try that is not the last resort.
const MOST_STEPS: usize = 30_000_000;

/// A minimal DFA for the questions that a language and its reverse answer alike.
///
/// One can be exponentially smaller than the other: `Σ*bΣ²⁰` needs two million states, and its
/// reverse 22.
#[derive(Clone, Debug)]
pub struct SmallerDfa {
    /// The minimal automaton, with no dead state.
    pub dfa: Dfa,
    /// Whether it is that of the reverse.
    pub reversed: bool,
}

impl SmallerDfa {
    /// Determinises in both directions, under limits that grow until one is enough.
    pub fn of(nfa: &Nfa, context: &Context) -> Result<Self> {
        let reverse = nfa.reverse();
        let size = |dfa: &Dfa| dfa.as_nfa().state_count();
        let mut limit = FIRST_TRY + 2 * nfa.state_count();
        loop {
            let is_last = limit >= context.max_states;
            let capped = context.with_max_states(limit.min(context.max_states));
            let mut smaller: Option<Self> = None;
            let mut refusal = None;
            for (nfa, reversed) in [(nfa, false), (&reverse, true)] {
                let steps =
                    STEPS_PER_ITEM.saturating_mul(limit.saturating_add(nfa.transition_count()));
                let mut budget = match is_last && smaller.is_none() {
                    true => Budget::new("determinising", &capped),
                    false => Budget::of(steps.min(MOST_STEPS), "determinising", &capped),
                };
                match nfa.minimal_dfa_within(&mut budget) {
                    Ok(dfa) if smaller.as_ref().is_some_and(|it| size(&it.dfa) <= size(&dfa)) => {}
                    Ok(dfa) => smaller = Some(Self { dfa, reversed }),
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    Err(error) => refusal = refusal.or(Some(error)),
                }
            }
            match (smaller, refusal) {
                (Some(smaller), _) => return Ok(smaller),
                (None, Some(refusal)) if is_last => return Err(refusal),
                (None, _) => limit = limit.saturating_mul(32),
            }
        }
    }

    /// Whether the language has a deterministic automaton whose reverse is deterministic too.
    pub fn is_bideterministic(&self) -> bool {
        self.dfa.as_nfa().reverse().is_deterministic()
    }
}
