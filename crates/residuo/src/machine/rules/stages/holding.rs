//! A pass as one transducer, which holds back a few symbols until it knows what becomes of them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::steps::{Steps, Tapes, explore};
use super::{Complete, History};
use crate::machine::rules::automaton::{Automaton, State};
use crate::machine::rules::lowered::UNKNOWN;
use crate::symbol::{Symbol, sorted_set};
use crate::transducer::Transducer;
use crate::{Context, Result};

/// The most symbols that are held back.
const MOST_HELD: usize = 5;
/// The most steps that are spent on finding how many must be.
const MOST_STEPS: usize = 20_000_000;

type Held = SmallVec<[Symbol; MOST_HELD]>;

/// How many symbols settle what happens at the first of them, if a few always do.
pub fn lookahead(way: &Complete) -> Option<usize> {
    let ahead = &way.pass.ahead;
    let image =
        |states: &[State], class| sorted_set(states.iter().map(|&it| ahead.after(it, class)));
    // An unknown symbol cannot be held, so nothing beyond one may matter.
    if image(&way.ahead_states, ahead.partition().class(UNKNOWN)).len() > 1 {
        return None;
    }
    let is_open = |states: &Vec<State>| {
        states.iter().any(|&it| ahead.verdict(it) != ahead.verdict(states[0]))
    };
    let mut images = BTreeSet::from([way.ahead_states.clone()]);
    let mut steps = 0;
    for length in 0..=MOST_HELD {
        if !images.iter().any(is_open) {
            return Some(length);
        }
        steps += images.iter().map(Vec::len).sum::<usize>() * ahead.partition().classes().len();
        if steps > MOST_STEPS {
            break;
        }
        let longer =
            images.iter().flat_map(|it| ahead.partition().classes().map(|class| image(it, class)));
        images = longer.filter(|states| states.len() > 1).collect();
    }
    None
}

/// The transducer of a pass that has a [`lookahead`].
pub fn transducer(way: &Complete, tapes: Tapes<'_>, context: &Context) -> Result<Transducer> {
    explore(&Holding { way, verdicts: RefCell::default() }, way.pass.direction, tapes, context)
}

struct Holding<'a> {
    way: &'a Complete,
    /// For the classes of some held symbols, the verdicts that the rest of the word may lead to.
    verdicts: RefCell<FxHashMap<Vec<u32>, Vec<u32>>>,
}

impl Holding<'_> {
    /// The verdict on the held symbols, if the automaton ahead comes to them in `state`.
    fn verdict(&self, state: State, classes: &[u32]) -> u32 {
        let ahead = &self.way.pass.ahead;
        ahead.verdict(classes.iter().rev().fold(state, |state, &class| ahead.after(state, class)))
    }

    fn classes(&self, held: &[Symbol]) -> Vec<u32> {
        held.iter().map(|&symbol| self.way.pass.ahead.partition().class(symbol)).collect()
    }

    /// The case at the first held symbol, once what follows them can make no difference.
    fn settled(&self, history: History, held: &[Symbol]) -> Option<Option<usize>> {
        let mut known = self.verdicts.borrow_mut();
        let verdicts = known.entry(self.classes(held)).or_insert_with_key(|classes| {
            sorted_set(self.way.ahead_states.iter().map(|&state| self.verdict(state, classes)))
        });
        let mut cases = verdicts.iter().map(|&verdict| self.way.case(history, verdict));
        cases.next().filter(|&first| cases.all(|case| case == first))
    }
}

impl Steps for Holding<'_> {
    type State = (History, Held);

    fn start(&self) -> Self::State {
        (History::START, Held::new())
    }

    fn read(
        &self,
        (history, held): &mut Self::State,
        symbol: Symbol,
        output: &mut Vec<Symbol>,
    ) -> bool {
        held.push(symbol);
        while !held.is_empty()
            && let Some(case) = self.settled(*history, held)
        {
            self.way.write(history, case, Some(held.remove(0)), output);
        }
        true
    }

    fn end(&self, (mut history, held): Self::State, output: &mut Vec<Symbol>) -> bool {
        for at in 0..=held.len() {
            let verdict = self.verdict(Automaton::START, &self.classes(&held[at..]));
            let case = self.way.case(history, verdict);
            self.way.write(&mut history, case, held.get(at).copied(), output);
        }
        true
    }
}
