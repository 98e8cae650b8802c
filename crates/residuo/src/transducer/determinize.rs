//! From the transducers of other tools to subsequential ones.
//!
//! Empty input labels are removed first. Then comes the subset construction with delayed outputs
//! (Mohri 1997), which ends exactly when the function is subsequential in the direction tried.

use rustc_hash::FxHashMap;

use super::{Direction, EPSILON, Explorer, Move, Relation, State, Support, Transducer, Word};
use crate::error::within_limits;
use crate::symbol::{StateId, Symbol, common_prefix};
use crate::{Budget, Context, Error, Result};

/// States, each with the output that is still owed on the way to it.
type Subset = Vec<(StateId, Word)>;

/// The work that determinising may do, for each state that the limit allows.
const WORK_PER_STATE: usize = 32;

fn ambiguous() -> Error {
    Error::data("the transducer gives some input more than one output, so it is not a function")
}

impl Relation {
    /// The relation of a machine with one state for each entry of `accepting`. Each transition is
    /// a source, the symbol read, the symbol written, and a target.
    pub fn from_transitions(
        start: StateId,
        accepting: &[bool],
        transitions: &[(StateId, Option<Symbol>, Option<Symbol>, StateId)],
        context: &Context,
    ) -> Result<Self> {
        let state = |&accepts: &bool| State { ending: accepts.then(Word::new), ..State::default() };
        let mut states: Vec<State> = accepting.iter().map(state).collect();
        states[start.index()].opening = Some(Word::new());
        for &(source, input, output, target) in transitions {
            let step = Move::new(input.unwrap_or(EPSILON), Word::from_iter(output), target);
            states[source.index()].arcs.push(step);
        }
        Self { states }.without_empty_moves(context)
    }

    /// The same function, in which every move reads a symbol and every state is of use.
    pub(crate) fn without_empty_moves(&self, context: &Context) -> Result<Self> {
        const DOING: &str = "removing empty transitions";
        // Paths that lead nowhere may disagree freely.
        let is_useful = self.domain().useful();
        let mut starts = self.openings();
        starts.retain(|(state, _)| is_useful[state.index()]);
        let mut work = 0;
        let relation = Self::explore(starts, DOING, context, |&from, closed| {
            let mut reached = FxHashMap::default();
            let mut pending = vec![(from, Word::new())];
            while let Some((state, written)) = pending.pop() {
                work += 1 + written.len();
                context.check_size(DOING, 0, work)?;
                match reached.insert(state, written.clone()) {
                    Some(earlier) if earlier == written => continue,
                    Some(_) => return Err(ambiguous()),
                    None => {}
                }
                for step in self.moves(state).iter().filter(|step| is_useful[step.target.index()]) {
                    let mut output = joined(&written, &step.output);
                    let target = self.follow_chain(step.target, &mut output);
                    work += output.len();
                    match step.input {
                        EPSILON => pending.push((target, output)),
                        input => closed.arcs.push(Move::new(input, output, target)),
                    }
                }
                if let Some(last) = self.ending(state) {
                    agree(&mut closed.ending, joined(&written, last))?;
                }
            }
            Ok(())
        });
        Ok(relation?.sorted())
    }

    /// Passes the states that only write, whose chain is one long output.
    fn follow_chain(&self, mut state: StateId, output: &mut Word) -> StateId {
        for _ in 0..self.state_count() {
            let ([step @ Move { input: EPSILON, .. }], None) =
                (self.moves(state), self.ending(state))
            else {
                break;
            };
            output.extend_from_slice(&step.output);
            state = step.target;
        }
        state
    }

    /// A subsequential machine for the same function, reading in whichever direction allows one.
    pub fn to_transducer(&self, context: &Context) -> Result<Transducer> {
        let mirrored = self.reversed(context)?;
        let trimmed = mirrored.reversed(context)?;
        let sides = [(trimmed, Direction::LeftToRight), (mirrored, Direction::RightToLeft)];
        let most = context.max_states.saturating_mul(WORK_PER_STATE);
        // The wrong direction never ends, so both are tried with budgets that grow.
        for steps in [most >> 9, most >> 6, most >> 3, most] {
            for (side, direction) in &sides {
                let budget = Budget::of(steps, "determinising", context);
                if let Some(machine) = within_limits(side.determinize(*direction, budget))? {
                    return Ok(machine);
                }
            }
        }
        let what = "states while determinising a transducer, which may not be subsequential in either direction";
        let limit = context.max_states;
        Err(Error::Limit { what: what.into(), limit, option: Some("max_states") })
    }

    fn determinize(&self, direction: Direction, mut budget: Budget) -> Result<Transducer> {
        let (opening, start) = factor(self.openings())?;
        let explorer = Explorer::new(direction, &opening, start);
        let no_label = |_: &Subset| String::new();
        let context = budget.context().clone();
        explorer.run("determinising", &context, no_label, |subset, machine| {
            let mut moves = Vec::new();
            let mut ending = None;
            for (state, owed) in subset {
                for step in self.moves(*state) {
                    budget.spend(1 + owed.len() + step.output.len())?;
                    moves.push(Move::new(step.input, joined(owed, &step.output), step.target));
                }
                if let Some(last) = self.ending(*state) {
                    agree(&mut ending, joined(owed, last))?;
                }
            }
            moves.sort_by_key(|step| step.input);
            for alike in moves.chunk_by(|one, other| one.input == other.input) {
                let members = alike.iter().map(|step| (step.target, step.output.clone()));
                let (output, target) = factor(members.collect())?;
                machine.arc(alike[0].input, &output, target, Support::Attested);
            }
            ending.inspect(|output| machine.ending(output, Support::Attested));
            Ok(())
        })
    }
}

fn joined(first: &[Symbol], second: &[Symbol]) -> Word {
    first.iter().chain(second).copied().collect()
}

/// Sets an ending that several paths may give, and on which they must agree.
fn agree(ending: &mut Option<Word>, output: Word) -> Result<()> {
    if *ending.get_or_insert_with(|| output.clone()) == output { Ok(()) } else { Err(ambiguous()) }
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
