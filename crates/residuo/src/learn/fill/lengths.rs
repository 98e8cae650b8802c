//! How many symbols each transition adds to the output, found by greedy descent.
//!
//! Every transition starts by writing one symbol for each that it reads. Alignments say where pairs
//! depart from that, and one is added to or taken from a transition, or from all those on a symbol,
//! while the total error falls. Lengths may be negative: a delay then makes room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::labelling::copy_of;
use super::problem::{Example, Problem};
use crate::align::{Alignment, Edit};
use crate::symbol::Symbol;
use crate::transducer::structure::EDGE;
use crate::{Budget, Result};

/// A stretch of a path, with the symbols that it gains.
#[derive(PartialEq, Eq, Hash)]
struct Block<'a> {
    path: &'a [u32],
    gain: i64,
}

/// How often each block occurs.
type Equations<'a> = IndexMap<Block<'a>, i64, FxBuildHasher>;

/// The length of each transition.
pub fn estimate<'a>(problem: Problem<'a>, budget: &mut Budget) -> Result<Vec<i64>> {
    let mut extra = vec![0; problem.transitions.len()];
    if problem.examples.iter().any(|example| example.gain() != 0) {
        let mut blocks = Equations::default();
        for example in problem.examples {
            budget.context().check()?;
            add_aligned_blocks(example, &mut blocks);
        }
        let whole =
            |example: &&'a Example<'a>| (Block { path: &example.path, gain: example.gain() }, 1);
        let words = problem.examples.iter().map(whole).collect();
        for equations in [blocks, words] {
            Descent::new(problem, &equations, &mut extra).run(budget)?;
        }
    }
    Ok(with_copies(problem, extra))
}

/// Whole lengths, from what each transition writes beyond a copy of its symbol.
pub fn with_copies(problem: Problem<'_>, extra: Vec<i64>) -> Vec<i64> {
    let copies = problem.transitions.iter().map(|transition| copy_of(&transition.symbol).len());
    copies.zip(extra).map(|(copied, extra)| copied as i64 + extra).collect()
}

/// Splits a path along an alignment: a kept symbol stands alone, and a run of edits takes the
/// transition after it too, since that may be what causes them.
fn add_aligned_blocks<'a>(example: &'a Example<'a>, equations: &mut Equations<'a>) {
    let mut add = |path, gain| *equations.entry(Block { path, gain }).or_default() += 1;
    add(&example.path[..1], 0);
    let mut start = 1;
    let mut gained = 0;
    let alignment = Alignment::new(example.input, example.output);
    for step in alignment.steps().filter(|step| step.edit == Edit::Keep) {
        // A path starts with the edge, so this symbol is read by the transition at `read + 1`.
        let end = step.read + 2;
        let gain = step.written as i64 - step.read as i64;
        add(&example.path[start..end], gain - gained);
        start = end;
        gained = gain;
    }
    add(&example.path[start..], example.gain() - gained);
}

/// Transitions whose lengths change together. Moves on a whole symbol are tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Group {
    Symbol(Symbol),
    Transition(u32),
}

#[derive(Default)]
struct Members {
    transitions: Vec<u32>,
    /// The equations that use the group, and how often each does.
    uses: Vec<(usize, i64)>,
    /// Breaks ties in favour of the end of the word, and then of the start of a block.
    lateness: i64,
}

struct Descent<'a> {
    groups: IndexMap<Group, Members, FxBuildHasher>,
    /// For each equation, what is still unexplained, and how often it occurs.
    residuals: Vec<i64>,
    weights: Vec<i64>,
    extra: &'a mut [i64],
}

impl<'a> Descent<'a> {
    fn new(problem: Problem<'_>, equations: &Equations<'_>, extra: &'a mut [i64]) -> Self {
        let explained = |path: &[u32]| path.iter().map(|&step| extra[step as usize]).sum::<i64>();
        let residuals: Vec<i64> =
            equations.keys().map(|block| block.gain - explained(block.path)).collect();
        let weights = equations.values().copied().collect();
        let mut groups: IndexMap<Group, Members, FxBuildHasher> = IndexMap::default();
        if residuals.iter().all(|&residual| residual == 0) {
            return Self { groups, residuals, weights, extra };
        }
        let mut listed = FxHashSet::default();
        for (equation, block) in equations.keys().enumerate() {
            for (place, &step) in (0..).zip(block.path) {
                let symbol = problem.transitions[step as usize].symbol;
                let is_new = listed.insert(step);
                let whole_symbol = (step != 0).then_some(Group::Symbol(symbol));
                for group in whole_symbol.into_iter().chain([Group::Transition(step)]) {
                    let members = groups.entry(group).or_default();
                    members.transitions.extend(is_new.then_some(step));
                    match members.uses.last_mut() {
                        Some((last, times)) if *last == equation => *times += 1,
                        _ => members.uses.push((equation, 1)),
                    }
                    if residuals[equation] != 0 {
                        members.lateness += if symbol == EDGE { -1 } else { place };
                    }
                }
            }
        }
        Self { groups, residuals, weights, extra }
    }

    /// By how much the total error would fall.
    fn gain(&self, group: usize, step: i64) -> i64 {
        let fall = |&(equation, times): &(usize, i64)| {
            let residual = self.residuals[equation];
            self.weights[equation] * (residual.abs() - (residual - step * times).abs())
        };
        self.groups[group].uses.iter().map(fall).sum()
    }

    fn run(mut self, budget: &mut Budget) -> Result<()> {
        loop {
            let mut moves = BinaryHeap::new();
            for (index, (group, members)) in self.groups.iter().enumerate() {
                budget.spend(members.uses.len())?;
                let rank =
                    Reverse((matches!(group, Group::Transition(_)), members.lateness, *group));
                for step in [-1, 1] {
                    let gain = self.gain(index, step);
                    moves.extend((gain > 0).then_some((gain, rank, index, step)));
                }
            }
            if moves.is_empty() {
                return Ok(());
            }
            // Gains go stale as moves are made, so each is checked when its turn comes.
            while let Some((promised, rank, index, step)) = moves.pop() {
                let members = &self.groups[index];
                budget.spend(members.uses.len() + members.transitions.len())?;
                if self.gain(index, step) == promised {
                    for &member in &members.transitions {
                        self.extra[member as usize] += step;
                    }
                    for &(equation, times) in &members.uses {
                        self.residuals[equation] -= step * times;
                    }
                }
                let gain = self.gain(index, step);
                moves.extend((gain > 0).then_some((gain, rank, index, step)));
            }
        }
    }
}
