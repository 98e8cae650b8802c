//! A pass as two transducers. The first reads against the sweep, and writes before each symbol,
//! and after the last, the verdict of the automaton ahead. Symbols serve as the digits of that flag.

use super::steps::{Steps, Tapes, explore, too_few_symbols};
use super::{Complete, History};
use crate::machine::rules::automaton::{Automaton, State};
use crate::symbol::Symbol;
use crate::transducer::{Direction, Transducer};
use crate::{Context, Result};

pub fn transducers(way: &Complete, tapes: Tapes<'_>, context: &Context) -> Result<Vec<Transducer>> {
    if tapes.count < 2 {
        return Err(too_few_symbols());
    }
    let highest = way.pass.ahead.verdict_count() - 1;
    let flags = Flags { way, base: tapes.count, digits: highest.max(1).ilog(tapes.count) + 1 };
    let forth = way.pass.direction;
    let back = Direction::from_flag(forth == Direction::LeftToRight);
    let breaks = tapes.reads_breaks;
    let first = explore(&Flagging(flags), back, Tapes { writes_breaks: breaks, ..tapes }, context)?;
    Ok(vec![first, explore(&Flagged(flags), forth, Tapes { sure: None, ..tapes }, context)?])
}

#[derive(Clone, Copy)]
struct Flags<'a> {
    way: &'a Complete,
    base: usize,
    digits: u32,
}

/// Writes the flags, lowest digit first.
struct Flagging<'a>(Flags<'a>);

impl Steps for Flagging<'_> {
    type State = State;

    fn start(&self) -> State {
        Automaton::START
    }

    fn read(&self, state: &mut State, symbol: Symbol, output: &mut Vec<Symbol>) -> bool {
        self.end(*state, output);
        output.push(symbol);
        let ahead = &self.0.way.pass.ahead;
        *state = ahead.after(*state, ahead.partition().class(symbol));
        true
    }

    fn end(&self, state: State, output: &mut Vec<Symbol>) -> bool {
        let Flags { way, base, digits } = self.0;
        let verdict = way.pass.ahead.verdict(state) as usize;
        output.extend((0..digits).map(|place| Symbol::new(verdict / base.pow(place) % base)));
        true
    }
}

/// Reads them from the other end, and so highest digit first.
struct Flagged<'a>(Flags<'a>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Flag {
    Partial {
        value: usize,
        digits: u32,
    },
    /// With the case that it selects.
    Whole(Option<usize>),
}

impl Flag {
    const UNREAD: Self = Self::Partial { value: 0, digits: 0 };
}

impl Steps for Flagged<'_> {
    type State = (History, Flag);

    fn start(&self) -> Self::State {
        (History::START, Flag::UNREAD)
    }

    fn read(
        &self,
        (history, flag): &mut Self::State,
        symbol: Symbol,
        output: &mut Vec<Symbol>,
    ) -> bool {
        let Flags { way, base, digits: width } = self.0;
        match *flag {
            Flag::Whole(case) => {
                way.write(history, case, Some(symbol), output);
                *flag = Flag::UNREAD;
            }
            Flag::Partial { .. } if symbol.index() >= base => return false,
            Flag::Partial { value, digits } => {
                let (value, digits) = (value * base + symbol.index(), digits + 1);
                if value.saturating_mul(base.pow(width - digits)) >= way.pass.ahead.verdict_count()
                {
                    return false;
                }
                *flag = match digits == width {
                    true => Flag::Whole(way.case(*history, value as u32)),
                    false => Flag::Partial { value, digits },
                };
            }
        }
        true
    }

    fn end(&self, (mut history, flag): Self::State, output: &mut Vec<Symbol>) -> bool {
        let Flag::Whole(case) = flag else { return false };
        self.0.way.write(&mut history, case, None, output);
        true
    }
}
