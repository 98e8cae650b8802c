//! Telling a mistake from a rare case of a rule.
//!
//! A transition that only one pair uses fits that pair whatever it says. Its change is believed
//! only if enough other changes resemble it.

use rustc_hash::FxHashMap;

use super::labelling::{Change, Labelling, copy_of};
use super::sample::Problem;
use crate::learn::structure::Transition;
use crate::symbol::{StateId, Symbol};
use crate::transducer::Word;

/// How many uses establish what a symbol usually does.
const ESTABLISHED: usize = 10;
/// Mistakes resemble each other by chance, so every so many pairs call for one more witness.
const PAIRS_PER_WITNESS: usize = 500;

/// A way in which changes resemble each other.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    /// The same symbol follows them, and they take back and write as many symbols.
    Before(Symbol, usize, usize),
    /// They happen in the same state, and write as many symbols.
    In(StateId, usize),
    /// They turn the same symbols into the same others.
    Rewrite(Word, Word),
}

fn likenesses(transition: Transition, Change { taken_back, written }: &Change) -> [Likeness; 2] {
    let mut from: Word = taken_back.iter().chain(copy_of(&transition.symbol)).copied().collect();
    let mut to = written.clone();
    while !from.is_empty() && from.last() == to.last() {
        from.pop();
        to.pop();
    }
    let place = match taken_back.len() {
        0 => Likeness::In(transition.source, written.len()),
        len => Likeness::Before(transition.symbol, len, written.len()),
    };
    [place, Likeness::Rewrite(from, to)]
}

/// For each transition, whether it breaks its symbol's habit in a way that too little supports.
pub(super) fn lone_changes(labelling: &Labelling, problem: Problem<'_>) -> Vec<bool> {
    let (uses, changes) = (problem.use_counts(), labelling.changes(problem.transitions));
    let labelled = (0..uses.len()).filter_map(|number| {
        Some((number, problem.transitions[number], changes[number].as_ref()?))
    });

    let mut support: FxHashMap<(Symbol, &Change), usize> = FxHashMap::default();
    for (number, transition, change) in labelled.clone() {
        *support.entry((transition.symbol, change)).or_default() += uses[number];
    }
    let mut habits: FxHashMap<Symbol, usize> = FxHashMap::default();
    for (&(symbol, _), &count) in &support {
        habits.entry(symbol).and_modify(|most| *most = count.max(*most)).or_insert(count);
    }
    let odd = labelled.filter(|&(_, Transition { symbol, .. }, change)| {
        let copies = change.taken_back.is_empty() && *change.written == *copy_of(&symbol);
        !copies && support[&(symbol, change)] < habits[&symbol]
    });
    let mut witnesses: FxHashMap<Likeness, usize> = FxHashMap::default();
    for (number, transition, change) in odd.clone() {
        for likeness in likenesses(transition, change) {
            *witnesses.entry(likeness).or_default() += uses[number];
        }
    }

    let needed = 2 + problem.examples.len() / PAIRS_PER_WITNESS;
    let mut lone = vec![false; uses.len()];
    for (number, transition, change) in odd {
        lone[number] = habits[&transition.symbol] >= ESTABLISHED
            && support[&(transition.symbol, change)] < 2
            && likenesses(transition, change).iter().all(|likeness| witnesses[likeness] < needed);
    }
    lone
}
