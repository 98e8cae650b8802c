//! From what a machine does in each state to a transducer over the model's alphabet.
//!
//! The alphabet has no [`BREAK`], so between two transducers it is spelt with the first two
//! symbols, as `0 1 0`, and the first symbol is doubled. That reads the same from either end.

use std::hash::Hash;

use fixedbitset::FixedBitSet;

use crate::machine::rules::lowered::{BREAK, UNKNOWN};
use crate::symbol::Symbol;
use crate::transducer::{Direction, Explorer, Support, Transducer};
use crate::{Context, Error, Result};

const ESCAPE: Symbol = Symbol(0);
const ESCAPED_BREAK: Symbol = Symbol(1);

/// What a transducer reads and writes.
#[derive(Clone, Copy)]
pub struct Tapes<'a> {
    /// The size of the alphabet.
    pub count: usize,
    /// The symbols whose arcs are no guess; `None` for all of them.
    pub sure: Option<&'a FixedBitSet>,
    pub reads_breaks: bool,
    pub writes_breaks: bool,
}

/// A transducer given by what it does in a state.
pub trait Steps {
    type State: Clone + Eq + Hash;

    fn start(&self) -> Self::State;

    /// Reads a symbol, and says whether it can come here.
    fn read(&self, state: &mut Self::State, symbol: Symbol, output: &mut Vec<Symbol>) -> bool;

    /// Ends the word, and says whether it can end here.
    fn end(&self, state: Self::State, output: &mut Vec<Symbol>) -> bool;
}

/// How much of an escape has been read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Escape {
    Outside,
    Opened,
    Closing,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Spelt<State> {
    inner: State,
    escape: Escape,
    /// What follows an unknown symbol, which must be the last that its step writes.
    owed: Vec<Symbol>,
}

pub fn too_few_symbols() -> Error {
    Error::unsupported("the alphabet is too small to write a rule as transducers")
}

pub fn explore<Machine: Steps>(
    steps: &Machine,
    direction: Direction,
    tapes: Tapes<'_>,
    context: &Context,
) -> Result<Transducer> {
    if tapes.writes_breaks && tapes.count <= ESCAPED_BREAK.index() {
        return Err(too_few_symbols());
    }
    let start = Spelt { inner: steps.start(), escape: Escape::Outside, owed: Vec::new() };
    let explorer = Explorer::new(direction, &[], start);
    let unnamed = |_: &_| String::new();
    let spelt = |owed: &[Symbol], written: &[Symbol]| {
        let mut output = owed.to_vec();
        for &symbol in written {
            match symbol {
                BREAK => output.extend([ESCAPE, ESCAPED_BREAK, ESCAPE]),
                ESCAPE if tapes.writes_breaks => output.extend([ESCAPE, ESCAPE]),
                _ => output.push(symbol),
            }
        }
        output
    };
    explorer.run("expanding a rule", context, unnamed, |state, machine| {
        for symbol in Symbol::all(tapes.count).chain([UNKNOWN]) {
            let (escape, meant) = match (state.escape, symbol) {
                (Escape::Outside, ESCAPE) if tapes.reads_breaks => (Escape::Opened, None),
                (Escape::Outside, _) | (Escape::Opened, ESCAPE) => (Escape::Outside, Some(symbol)),
                (Escape::Opened, ESCAPED_BREAK) => (Escape::Closing, None),
                (Escape::Closing, ESCAPE) => (Escape::Outside, Some(BREAK)),
                _ => continue,
            };
            let mut target = Spelt { inner: state.inner.clone(), escape, owed: Vec::new() };
            let mut written = Vec::new();
            if meant.is_some_and(|meant| !steps.read(&mut target.inner, meant, &mut written)) {
                continue;
            }
            let output = spelt(&state.owed, &written);
            if symbol != UNKNOWN {
                let is_sure = tapes.sure.is_none_or(|sure| sure.contains(symbol.index()));
                let support = if is_sure { Support::Attested } else { Support::Guessed };
                machine.arc(symbol, &output, target, support);
            } else if let Some(at) = output.iter().position(|&it| it == UNKNOWN) {
                target.owed = output[at + 1..].to_vec();
                machine.fallback(&output[..at], true, target);
            }
        }
        let mut written = Vec::new();
        if state.escape == Escape::Outside && steps.end(state.inner.clone(), &mut written) {
            machine.ending(&spelt(&state.owed, &written), Support::Attested);
        }
        Ok(())
    })
}
