//! From the transducers of other tools to subsequential ones.
//!
//! Empty input labels are removed first. Then comes the subset construction with delayed outputs
//! (Mohri 1997), which ends exactly when the function is subsequential in the direction tried.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Direction, Explorer, Move, Relation, Support, Transducer, Word};
use crate::symbol::{StateId, Symbol, common_prefix};
use crate::{Context, Error, Result};

/// A source, the symbol read, the symbol written, and a target.
type Transition = (StateId, Option<Symbol>, Option<Symbol>, StateId);
/// States, each with the output that is still owed on the way to it.
type Subset = Vec<(StateId, Word)>;

/// The work that determinising may do, for each state that the limit allows.
const WORK_PER_STATE: usize = 32;

fn ambiguous() -> Error {
    Error::data("the transducer gives some input more than one output, so it is not a function")
}

impl Relation {
    /// The relation of a machine with one state for each entry of `accepting`, whose transitions
    /// read and write at most one symbol each.
    pub fn from_transitions(
        start: StateId,
        accepting: &[bool],
        transitions: &[Transition],
        context: &Context,
    ) -> Result<Self> {
        let mut outgoing = vec![Vec::new(); accepting.len()];
        transitions.iter().for_each(|transition| outgoing[transition.0.index()].push(*transition));
        // A chain of states that only write is one long output.
        let follow_chain = |mut state: StateId, output: &mut Word| {
            for _ in 0..accepting.len() {
                let (&[(_, None, written, target)], false) =
                    (&outgoing[state.index()][..], accepting[state.index()])
                else {
                    break;
                };
                output.extend(written);
                state = target;
            }
            state
        };
        let mut opening = Word::new();
        let start = follow_chain(start, &mut opening);
        let mut work = 0;
        let relation = Self::explore([(start, opening)], context, |&state, moves| {
            let (mut reached, mut pending, mut ending) =
                (FxHashMap::default(), vec![(state, Word::new())], None);
            while let Some((state, written)) = pending.pop() {
                work += 1 + written.len();
                context.check_size("removing empty transitions", 0, work)?;
                match reached.entry(state) {
                    Entry::Occupied(earlier) if *earlier.get() == written => continue,
                    Entry::Occupied(_) => return Err(ambiguous()),
                    Entry::Vacant(slot) => _ = slot.insert(written.clone()),
                }
                for &(_, input, symbol, target) in &outgoing[state.index()] {
                    let mut output: Word = written.iter().copied().chain(symbol).collect();
                    let target = follow_chain(target, &mut output);
                    work += output.len();
                    match input {
                        Some(input) => moves.push(Move { input, target, output }),
                        None => pending.push((target, output)),
                    }
                }
                if accepting[state.index()]
                    && *ending.get_or_insert_with(|| written.clone()) != written
                {
                    return Err(ambiguous());
                }
            }
            Ok(ending)
        });
        relation?.trimmed(context)
    }

    /// A subsequential machine for the same function, reading in whichever direction allows one.
    pub fn to_transducer(&self, context: &Context) -> Result<Transducer> {
        let mirrored = self.reversed(context)?;
        let sides = [
            (mirrored.reversed(context)?, Direction::LeftToRight),
            (mirrored, Direction::RightToLeft),
        ];
        let most = context.max_states.saturating_mul(WORK_PER_STATE);
        // The wrong direction never ends, so both are tried with budgets that grow.
        for budget in [most >> 9, most >> 6, most >> 3, most] {
            for (relation, direction) in &sides {
                match relation.determinize(*direction, budget, context) {
                    Err(Error::Undecided(_) | Error::Limit { .. }) => {}
                    result => return result,
                }
            }
        }
        let what = "states while determinising a transducer, which may not be subsequential in either direction";
        Err(Error::Limit {
            what: what.into(),
            limit: context.max_states,
            option: Some("max_states"),
        })
    }

    fn determinize(
        &self,
        direction: Direction,
        mut budget: usize,
        context: &Context,
    ) -> Result<Transducer> {
        let (opening, start) = factor(self.openings().to_vec())?;
        Explorer::new(direction, &opening, start).run(
            "determinising",
            context,
            |_| String::new(),
            |subset, machine| {
                let mut moves = Vec::new();
                for (state, owed) in subset {
                    for step in self.moves(*state) {
                        let output: Word = owed.iter().chain(&step.output).copied().collect();
                        budget = budget
                            .checked_sub(1 + output.len())
                            .ok_or(Error::Undecided(Default::default()))?;
                        moves.push(Move { output, ..*step });
                    }
                }
                moves.sort_unstable();
                for alike in moves.chunk_by(|one, other| one.input == other.input) {
                    let (output, target) = factor(
                        alike.iter().map(|step| (step.target, step.output.clone())).collect(),
                    )?;
                    machine.arc(alike[0].input, &output, target, Support::Attested);
                }
                let mut endings = subset
                    .iter()
                    .filter_map(|(state, owed)| Some([&owed[..], self.ending(*state)?].concat()));
                if let Some(ending) = endings.next() {
                    if endings.any(|other| other != ending) {
                        return Err(ambiguous());
                    }
                    machine.ending(&ending, Support::Attested);
                }
                Ok(())
            },
        )
    }
}

/// Splits off the output that all the members owe.
fn factor(mut subset: Subset) -> Result<(Word, Subset)> {
    subset.sort_unstable();
    subset.dedup();
    if subset.windows(2).any(|members| members[0].0 == members[1].0) {
        return Err(ambiguous());
    }
    let mut common = subset.first().map(|(_, owed)| owed.clone()).unwrap_or_default();
    subset.iter().for_each(|(_, owed)| common.truncate(common_prefix(&common, owed)));
    subset.iter_mut().for_each(|(_, owed)| _ = owed.drain(..common.len()));
    Ok((common, subset))
}
