//! The lengths of the transitions, solved exactly by Gaussian elimination.
//!
//! It works modulo a prime. Equations with no solution there have none in whole numbers either.

use std::collections::BTreeMap;

use super::lengths::with_copies;
use super::problem::Problem;
use super::tuning::ELIMINATION_WORK;
use crate::{Budget, Result};

const PRIME: i64 = (1 << 31) - 1;
/// The key of an equation's right-hand side, which sorts after every unknown.
const TOTAL: u64 = u64::MAX;

/// The factor of each unknown. The low half of its key is its transition.
type Equation = BTreeMap<u64, i64>;

/// Lengths that add up in every example modulo the prime, or `None` if there are none.
///
/// Where the examples leave a choice, the commonest transitions write one symbol for each read.
pub fn solve(problem: Problem<'_>, budget: &mut Budget) -> Result<Option<Vec<i64>>> {
    // Eliminating the rarest transitions first keeps the equations short.
    let uses = problem.use_counts();
    let key = |step: u32| (uses[step as usize] as u64) << 32 | u64::from(step);
    let transition = |key: u64| key as u32 as usize;

    let mut pivots: BTreeMap<u64, Equation> = BTreeMap::new();
    for example in problem.examples {
        let mut equation = Equation::new();
        example.path.iter().for_each(|&step| add(&mut equation, key(step), 1));
        add(&mut equation, TOTAL, example.gain());
        while let Some((unknown, factor)) = equation.pop_first() {
            match pivots.get(&unknown) {
                _ if unknown == TOTAL => return Ok(None),
                Some(pivot) => {
                    budget.spend(ELIMINATION_WORK * pivot.len())?;
                    for (&other, value) in pivot {
                        add(&mut equation, other, -factor * value);
                    }
                }
                None => {
                    let scale = inverse(factor);
                    equation.values_mut().for_each(|value| *value = *value * scale % PRIME);
                    pivots.insert(unknown, equation);
                    break;
                }
            }
        }
    }
    let mut extra = vec![0; uses.len()];
    for (unknown, equation) in pivots.iter().rev() {
        let term = |(&other, &value): (&u64, &i64)| {
            if other == TOTAL { value } else { -value * extra[transition(other)] % PRIME }
        };
        let value = equation.iter().map(term).sum::<i64>().rem_euclid(PRIME);
        extra[transition(*unknown)] = if value > PRIME / 2 { value - PRIME } else { value };
    }
    Ok(Some(with_copies(problem, extra)))
}

fn add(equation: &mut Equation, unknown: u64, amount: i64) {
    match (equation.get(&unknown).unwrap_or(&0) + amount).rem_euclid(PRIME) {
        0 => equation.remove(&unknown),
        sum => equation.insert(unknown, sum),
    };
}

/// By Fermat's little theorem.
fn inverse(value: i64) -> i64 {
    (0..31).rev().fold(1, |power, bit| {
        power * power % PRIME * if (PRIME - 2) >> bit & 1 == 1 { value } else { 1 } % PRIME
    })
}
