//! Telling a mistake from a rare case of a rule.
//!
//! A transition that only one pair uses fits that pair whatever it says. Its change is believed
//! only if enough other changes resemble it.

use rustc_hash::FxHashMap;

use super::labelling::{Change, Labelling, copy_of};
use super::problem::Problem;
use super::tuning::{ESTABLISHING_USES, PAIRS_PER_WITNESS};
use crate::learn::structure::Transition;
use crate::symbol::{StateId, Symbol};
use crate::transducer::Word;

/// A way in which changes resemble each other.
#[derive(PartialEq, Eq, Hash)]
enum Similarity {
    /// The same symbol follows them, and they take back and write as many symbols.
    Before(Symbol, usize, usize),
    /// They happen in the same state, and write as many symbols.
    In(StateId, usize),
    /// They turn the same symbols into the same others.
    Rewrite(Word, Word),
}

fn similarities(transition: Transition, change: &Change) -> [Similarity; 2] {
    let Change { taken_back, written } = change;
    let mut from: Word = taken_back.iter().chain(copy_of(&transition.symbol)).copied().collect();
    let mut to = written.clone();
    while !from.is_empty() && from.last() == to.last() {
        from.pop();
        to.pop();
    }
    let place = match taken_back.len() {
        0 => Similarity::In(transition.source, written.len()),
        len => Similarity::Before(transition.symbol, len, written.len()),
    };
    [place, Similarity::Rewrite(from, to)]
}

/// For each transition, whether it is irregular in a way that too little supports.
pub fn find(labelling: &Labelling, problem: Problem<'_>) -> Vec<bool> {
    let uses = problem.use_counts();
    let changes = labelling.changes(problem.transitions);
    let labelled = (0..uses.len()).filter_map(|number| {
        Some((number, problem.transitions[number], changes[number].as_ref()?))
    });

    let mut support: FxHashMap<(Symbol, &Change), usize> = FxHashMap::default();
    for (number, transition, change) in labelled.clone() {
        *support.entry((transition.symbol, change)).or_default() += uses[number];
    }
    let mut usual_support: FxHashMap<Symbol, usize> = FxHashMap::default();
    for (&(symbol, _), &count) in &support {
        usual_support.entry(symbol).and_modify(|most| *most = count.max(*most)).or_insert(count);
    }
    let odd = labelled.filter(|&(_, Transition { symbol, .. }, change)| {
        let copies = change.taken_back.is_empty() && *change.written == *copy_of(&symbol);
        !copies && support[&(symbol, change)] < usual_support[&symbol]
    });
    let mut witnesses: FxHashMap<Similarity, usize> = FxHashMap::default();
    for (number, transition, change) in odd.clone() {
        for similarity in similarities(transition, change) {
            *witnesses.entry(similarity).or_default() += uses[number];
        }
    }

    let needed = 2 + problem.examples.len() / PAIRS_PER_WITNESS;
    let mut is_outlier = vec![false; uses.len()];
    for (number, transition, change) in odd {
        let is_unlike = |similarity| witnesses[similarity] < needed;
        is_outlier[number] = usual_support[&transition.symbol] >= ESTABLISHING_USES
            && support[&(transition.symbol, change)] < 2
            && similarities(transition, change).iter().all(is_unlike);
    }
    is_outlier
}
