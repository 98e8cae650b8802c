//! When no labelling fits: a few pairs that prove it, and a labelling for all but such pairs.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::exact::{self, Solvability};
use super::labelling::Labelling;
use super::problem::{Example, Problem};
use super::tuning::{NEIGHBOURS, SUSPECTS, question_work};
use crate::{Budget, Result};

/// Pairs that no labelling fits together.
pub struct Conflict {
    pub positions: Vec<usize>,
    /// Whether each of them is known to be needed.
    pub minimal: bool,
}

/// Asks whether subsets of the examples are impossible.
struct Oracle<'a> {
    problem: Problem<'a>,
    near: &'a Labelling,
    budget: &'a mut Budget,
    undecided: bool,
}

impl<'a> Oracle<'a> {
    fn is_impossible(&mut self, examples: &[&Example<'_>]) -> Result<bool> {
        let problem = self.problem.with(examples);
        if self.near.misses(problem) == 0 {
            return Ok(false);
        }
        let allowed = self.budget.left().min(question_work(problem.size()));
        let mut share = Budget::of(allowed, "finding a conflict", self.budget.context());
        let verdict = exact::decide(problem, self.near, &mut share)?;
        self.budget.spend((allowed - share.left() + problem.size()).min(self.budget.left()))?;
        self.undecided |= matches!(verdict, Solvability::Undecided);
        Ok(matches!(verdict, Solvability::Impossible))
    }

    /// Shrinks examples that are impossible together, keeping the earliest where there is a choice.
    fn shrink(&mut self, mut candidates: &[&'a Example<'a>]) -> Result<Vec<&'a Example<'a>>> {
        let mut needed: Vec<&Example<'_>> = Vec::new();
        while !candidates.is_empty() && !self.is_impossible(&needed)? {
            if self.budget.left() == 0 {
                self.undecided = true;
                return Ok([&needed, candidates].concat());
            }
            // The shortest prefix that completes the conflict, found by doubling and then halving.
            let mut enough = candidates.len();
            let mut too_few = 0;
            while enough - too_few > 1 {
                let trial = (2 * too_few + 1).min(too_few.midpoint(enough));
                if self.is_impossible(&[&needed, &candidates[..trial]].concat())? {
                    enough = trial;
                } else {
                    too_few = trial;
                }
            }
            needed.push(candidates[enough - 1]);
            candidates = &candidates[..enough - 1];
        }
        Ok(needed)
    }

    /// The examples, with those that have most of their transitions in common with `suspect` first.
    fn around(&self, suspect: &Example<'_>) -> Vec<&'a Example<'a>> {
        let steps: FxHashSet<u32> = suspect.path.iter().copied().collect();
        let mut examples = self.problem.examples.to_vec();
        examples.sort_by_cached_key(|example| {
            let shared = example.path.iter().filter(|step| steps.contains(step)).count();
            let overlap = 1024 * (shared - 1) / example.path.len();
            (example.position != suspect.position, Reverse(overlap))
        });
        examples
    }
}

/// A small conflict within a problem that is known to be impossible.
pub fn find(problem: Problem<'_>, near: &Labelling, budget: &mut Budget) -> Result<Conflict> {
    let mut oracle = Oracle { problem, near, budget, undecided: false };
    let suspects: Vec<_> =
        problem.examples.iter().filter(|example| !near.fits(example)).take(SUSPECTS).collect();
    let mut candidates = problem.examples.to_vec();
    let mut size = NEIGHBOURS;
    'widening: while size < problem.examples.len() {
        for suspect in &suspects {
            let neighbours = &oracle.around(suspect)[..size];
            if oracle.is_impossible(neighbours)? {
                candidates = neighbours.to_vec();
                break 'widening;
            }
        }
        size *= 4;
    }
    oracle.undecided = false;
    let needed = oracle.shrink(&candidates)?;
    let positions = needed.iter().map(|example| example.position).collect();
    Ok(Conflict { positions, minimal: !oracle.undecided })
}

/// Sets conflicts aside until the rest fits, and then takes back each pair that can be fitted too.
pub fn fit_the_rest(
    problem: Problem<'_>,
    first: &Conflict,
    near: &Labelling,
    budget: &mut Budget,
) -> Result<Option<Labelling>> {
    let mut kept = problem.examples.to_vec();
    let mut aside = Vec::new();
    let mut conflict = first.positions.clone();
    let mut labelling = loop {
        aside.extend(kept.extract_if(.., |example| conflict.contains(&example.position)));
        match exact::solve(problem.with(&kept), near, budget)? {
            Solvability::Fits(labelling) => break labelling,
            Solvability::Undecided => return Ok(None),
            Solvability::Impossible => match find(problem.with(&kept), near, budget)? {
                Conflict { positions, minimal: true } => conflict = positions,
                _ => return Ok(None),
            },
        }
    };
    // Those that fit already go first, so that they help to outvote the others.
    aside.sort_by_key(|example| !labelling.fits(example));
    for example in aside {
        kept.push(example);
        if !labelling.fits(example) {
            match exact::solve(problem.with(&kept), &labelling, budget)? {
                Solvability::Fits(wider) => labelling = wider,
                _ => _ = kept.pop(),
            }
        }
    }
    Ok(Some(labelling))
}
