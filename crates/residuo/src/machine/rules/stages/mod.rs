//! A lowered rule as subsequential transducers.
//!
//! A pass that looks only a few symbols ahead is one transducer, which holds symbols back until
//! their fate is settled (`holding`). Any other takes two: the first reads the word from the other
//! end and flags each position, and the second reads and drops the flags (`flagging`).

mod flagging;
mod holding;
mod steps;

use fixedbitset::FixedBitSet;
use steps::Tapes;

use super::Sweep;
use super::automaton::{Automaton, State};
use super::lowered::{Edit, Lowered, Pass};
use super::matcher::Bimachine;
use crate::error::within_limits;
use crate::symbol::Symbol;
use crate::transducer::{Direction, Transducer};
use crate::{Context, Result};

/// The most states of an automaton that follows a rule's contexts on one side.
const MAX_CONTEXT_STATES: usize = 50_000;
/// Over more symbols than this, holding them back multiplies the states of rules that are composed.
/// A rule is then read in the direction that holds fewer, or else flagged unless it stays small.
const FEW_SYMBOLS: usize = 64;
const FEW_STATES: usize = 16;
/// The most states of any transducer that holds symbols back.
const MOST_HOLDING_STATES: usize = 20_000;

/// The transducers that compute a rule over `count` symbols. Only the `sure` ones are no guess.
pub(super) fn of(
    rule: &Lowered,
    count: usize,
    sure: &FixedBitSet,
    context: &Context,
) -> Result<Vec<Transducer>> {
    let passes: Vec<&Pass> = rule.passes().collect();
    let mut transducers = Vec::new();
    for (position, pass) in passes.iter().enumerate() {
        let (is_first, is_last) = (position == 0, position + 1 == passes.len());
        let sure = is_first.then_some(sure);
        let tapes = Tapes { count, sure, reads_breaks: !is_first, writes_breaks: !is_last };
        transducers.extend(of_pass(pass, tapes, context)?);
    }
    Ok(transducers)
}

fn of_pass(pass: &Pass, tapes: Tapes<'_>, context: &Context) -> Result<Vec<Transducer>> {
    let is_long = |edit: &Edit| matches!(edit, Edit::Rewrite(slots) if slots.len() > 1);
    let may_turn =
        pass.sweep == Sweep::Simultaneous && !pass.cases.iter().any(|it| is_long(&it.edit));
    let mut ways = vec![Complete::new(pass, tapes.count, Bimachine::direction_of(pass), context)?];
    if may_turn {
        ways.push(Complete::new(pass, tapes.count, Direction::RightToLeft, context)?);
    }
    let mut bounded: Vec<(usize, &Complete)> =
        ways.iter().filter_map(|way| Some((holding::lookahead(way)?, way))).collect();
    if tapes.count > FEW_SYMBOLS {
        bounded.sort_by_key(|(lookahead, _)| *lookahead);
    }
    for (lookahead, way) in bounded {
        let is_costly = tapes.count > FEW_SYMBOLS && lookahead > 1;
        let most = if is_costly { FEW_STATES } else { MOST_HOLDING_STATES };
        let room = context.with_max_states(most.min(context.max_states));
        if let Some(transducer) = within_limits(holding::transducer(way, tapes, &room))? {
            return Ok(vec![transducer]);
        }
    }
    flagging::transducers(&ways[0], tapes, context)
}

/// A pass with every state of its automata made.
struct Complete {
    pass: Bimachine,
    ahead_states: Vec<State>,
}

/// How far a pass has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct History {
    behind: State,
    /// Inside a target, its case and the slot that comes next.
    within: Option<(usize, usize)>,
}

impl History {
    const START: Self = Self { behind: Automaton::START, within: None };
}

impl Complete {
    fn new(pass: &Pass, count: usize, direction: Direction, context: &Context) -> Result<Self> {
        let mut pass = Bimachine::new(pass, count, direction);
        let most = MAX_CONTEXT_STATES.min(context.max_states);
        pass.behind.complete(most, context)?;
        let ahead_states = pass.ahead.complete(most, context)?;
        Ok(Self { pass, ahead_states })
    }

    /// The case that starts at the next symbol, under this verdict on the rest of the word.
    fn case(&self, history: History, ahead: u32) -> Option<usize> {
        self.pass.case(history.behind, ahead).filter(|_| history.within.is_none())
    }

    /// Writes the next symbol, where `case` starts. `None` is the end of the word.
    fn write(
        &self,
        history: &mut History,
        case: Option<usize>,
        next: Option<Symbol>,
        to: &mut Vec<Symbol>,
    ) {
        let pass = &self.pass;
        let start = to.len();
        let is_passed =
            history.within.is_some() && next.is_some_and(|it| pass.between.contains(&it));
        let place = history.within.or(case.map(|case| (case, 0))).filter(|_| !is_passed);
        match (place.map(|(case, slot)| (&pass.edits[case], case, slot)), next) {
            (Some((Edit::Insert(symbols), ..)), _) => to.extend(symbols.iter().chain(&next)),
            (Some((Edit::Rewrite(slots), case, slot)), Some(next)) => {
                pass.write_slot(&slots[slot], next, to);
                history.within = (slot + 1 < slots.len()).then_some((case, slot + 1));
            }
            _ => to.extend(next),
        }
        for &symbol in if pass.iterates { &to[start..] } else { next.as_slice() } {
            history.behind =
                pass.behind.after(history.behind, pass.behind.partition().class(symbol));
        }
    }
}
