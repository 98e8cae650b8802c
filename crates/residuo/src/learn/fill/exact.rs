//! A labelling that fits every example, or a proof that there is none.

use super::cuts::Cuts;
use super::labelling::Labelling;
use super::problem::Problem;
use super::search::{LONGEST_OUTPUT, search};
use super::{lengths, linear};
use crate::error::within_limits;
use crate::{Budget, Result};

pub enum Solvability {
    Fits(Labelling),
    Impossible,
    Undecided,
}

/// Runs `step` with a share of what is left of `budget`; `None` if that was not enough.
fn with_share<T>(
    budget: &mut Budget,
    divisor: usize,
    step: impl FnOnce(&mut Budget) -> Result<T>,
) -> Result<Option<T>> {
    let allowed = budget.left() / divisor;
    let mut share = Budget::of(allowed, "solving", budget.context());
    let result = step(&mut share);
    budget.spend(allowed - share.left())?;
    within_limits(result)
}

/// Solves the equations, keeping as close to `near` as is easy.
pub fn solve(problem: Problem<'_>, near: &Labelling, budget: &mut Budget) -> Result<Solvability> {
    let aligned = with_share(budget, 4, |budget| {
        settle(problem, lengths::estimate(problem, budget)?, false, budget)
    })?;
    match aligned.flatten() {
        Some(labelling) => Ok(Solvability::Fits(labelling)),
        None => decide(problem, near, budget),
    }
}

/// Like [`solve`], without first trying for the labelling that generalises best.
pub fn decide(problem: Problem<'_>, near: &Labelling, budget: &mut Budget) -> Result<Solvability> {
    let mut short = problem.examples.to_vec();
    short.retain(|example| example.output.len() <= LONGEST_OUTPUT);
    match with_share(budget, 2, |budget| search(problem.with(&short), &near.outputs, budget))? {
        Some(None) => return Ok(Solvability::Impossible),
        Some(Some(outputs)) => {
            let labelling = Labelling { outputs, held: near.held.clone() };
            if labelling.misses(problem) == 0 {
                return Ok(Solvability::Fits(labelling));
            }
        }
        None => {}
    }
    let verdict = with_share(budget, 1, |budget| match linear::solve(problem, budget)? {
        Some(lengths) => Ok(settle(problem, lengths, true, budget)?
            .map_or(Solvability::Undecided, Solvability::Fits)),
        None => Ok(Solvability::Impossible),
    });
    Ok(verdict?.unwrap_or(Solvability::Undecided))
}

/// The labelling with these lengths and the least delays, if there is one.
fn settle(
    problem: Problem<'_>,
    lengths: Vec<i64>,
    writing_ahead: bool,
    budget: &mut Budget,
) -> Result<Option<Labelling>> {
    let mut cuts = Cuts::new(problem, lengths);
    let is_settled = cuts.settle(writing_ahead, budget)?;
    Ok(is_settled.then(|| cuts.labelling(|number| cuts.pieces(number).next()?)))
}
