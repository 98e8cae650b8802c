//! A complete search for a labelling.
//!
//! A transition's candidates are the substrings of an output that uses it. A forward and a backward
//! pass over each example prune them, and the search branches on the transition with the fewest
//! candidates for its share of the failures, with restarts. It can take exponential time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::labelling::copy_of;
use super::problem::{Example, Problem};
use super::tuning::FIRST_RESTART;
use crate::symbol::{Symbol, sorted_set};
use crate::transducer::Word;
use crate::{Budget, Result};

/// A set of positions in an output.
type Positions = u128;
/// The longest output that the search can look at.
pub const LONGEST_OUTPUT: usize = Positions::BITS as usize - 1;

/// Outputs that fit every example, or `None` if there are none. `hints` are tried first.
pub fn search(
    problem: Problem<'_>,
    hints: &[Option<Word>],
    budget: &mut Budget,
) -> Result<Option<Vec<Option<Word>>>> {
    let mut search = Backtracking::new(problem, budget)?;
    let mut consistent = search.propagate((0..problem.examples.len()).collect(), budget)?;
    let mut choices: Vec<Choice<'_>> = Vec::new();
    let mut failures = 0;
    let mut allowance = FIRST_RESTART;
    loop {
        if consistent {
            budget.spend(search.unknowns.len())?;
            let Some(unknown) = search.most_constrained() else {
                return Ok(Some(search.outputs()));
            };
            let output = search.favourite(unknown, hints);
            choices.push(Choice { trail_len: search.trail.len(), unknown, output });
            consistent = search.restrict(unknown, |candidate| candidate == output, budget)?;
        } else if failures == allowance && !choices.is_empty() {
            search.undo(choices[0].trail_len);
            choices.clear();
            consistent = true;
            failures = 0;
            allowance += allowance / 2;
        } else {
            let Some(Choice { trail_len, unknown, output }) = choices.pop() else {
                return Ok(None);
            };
            failures += 1;
            search.undo(trail_len);
            consistent = search.restrict(unknown, |candidate| candidate != output, budget)?;
        }
    }
}

struct Choice<'a> {
    trail_len: usize,
    unknown: usize,
    output: &'a [Symbol],
}

/// A transition that some example uses.
struct Unknown<'a> {
    transition: usize,
    candidates: Vec<&'a [Symbol]>,
    examples: Vec<usize>,
    blame: u64,
}

struct Backtracking<'a> {
    problem: Problem<'a>,
    unknowns: Vec<Unknown<'a>>,
    /// For each example, its path as positions among the unknowns.
    paths: Vec<Vec<usize>>,
    /// The earlier candidates of each unknown that has been narrowed.
    trail: Vec<(usize, Vec<&'a [Symbol]>)>,
    waiting: Vec<bool>,
}

impl<'a> Backtracking<'a> {
    fn new(problem: Problem<'a>, budget: &mut Budget) -> Result<Self> {
        let mut unknowns: Vec<Unknown<'a>> = Vec::new();
        let mut paths = Vec::new();
        let mut numbers = rustc_hash::FxHashMap::default();
        for (index, example) in problem.examples.iter().enumerate() {
            let mut path = Vec::with_capacity(example.path.len());
            for &step in &example.path {
                let number = *numbers.entry(step).or_insert(unknowns.len());
                if number == unknowns.len() {
                    budget.spend(example.output.len().pow(2) * 4)?;
                    let candidates = substrings(example.output);
                    let transition = step as usize;
                    unknowns.push(Unknown {
                        transition,
                        candidates,
                        examples: Vec::new(),
                        blame: 0,
                    });
                }
                if unknowns[number].examples.last() != Some(&index) {
                    unknowns[number].examples.push(index);
                    unknowns[number].blame += 1;
                }
                path.push(number);
            }
            paths.push(path);
        }
        let waiting = vec![false; problem.examples.len()];
        Ok(Self { problem, unknowns, paths, trail: Vec::new(), waiting })
    }

    fn most_constrained(&self) -> Option<usize> {
        let choices = |number: usize| self.unknowns[number].candidates.len() as u64;
        let pressure = |one, other: usize| choices(one) * self.unknowns[other].blame;
        let open = (0..self.unknowns.len()).filter(|&number| choices(number) > 1);
        open.min_by(|&one, &other| pressure(one, other).cmp(&pressure(other, one)))
    }

    /// The candidate to try first: the hint, or else the nearest to a copy.
    fn favourite(&self, unknown: usize, hints: &[Option<Word>]) -> &'a [Symbol] {
        let Unknown { transition, candidates, .. } = &self.unknowns[unknown];
        let hint = hints[*transition].as_deref();
        let copy = copy_of(&self.problem.transitions[*transition].symbol);
        let oddness = |candidate: &&[Symbol]| {
            (Some(*candidate) != hint, *candidate != copy, candidate.len().abs_diff(copy.len()))
        };
        candidates.iter().copied().min_by_key(oddness).unwrap_or_default()
    }

    fn outputs(&self) -> Vec<Option<Word>> {
        let mut outputs = vec![None; self.problem.transitions.len()];
        for unknown in &self.unknowns {
            outputs[unknown.transition] = Some(unknown.candidates[0].into());
        }
        outputs
    }

    fn narrow(&mut self, unknown: usize, candidates: Vec<&'a [Symbol]>) {
        let before = std::mem::replace(&mut self.unknowns[unknown].candidates, candidates);
        self.trail.push((unknown, before));
    }

    fn undo(&mut self, trail_len: usize) {
        for (unknown, candidates) in self.trail.drain(trail_len..).rev() {
            self.unknowns[unknown].candidates = candidates;
        }
    }

    fn restrict(
        &mut self,
        unknown: usize,
        keep: impl Fn(&[Symbol]) -> bool,
        budget: &mut Budget,
    ) -> Result<bool> {
        let mut candidates = self.unknowns[unknown].candidates.clone();
        candidates.retain(|candidate| keep(candidate));
        self.narrow(unknown, candidates);
        self.propagate(self.unknowns[unknown].examples.clone(), budget)
    }

    /// Prunes until nothing changes, and says whether every example can still be spelt.
    fn propagate(&mut self, examples: Vec<usize>, budget: &mut Budget) -> Result<bool> {
        examples.iter().for_each(|&example| self.waiting[example] = true);
        let mut queue: BinaryHeap<Reverse<usize>> = examples.into_iter().map(Reverse).collect();
        while let Some(Reverse(example)) = queue.pop() {
            self.waiting[example] = false;
            let trail_len = self.trail.len();
            if !self.prune(example, budget)? {
                self.paths[example].iter().for_each(|&unknown| self.unknowns[unknown].blame += 1);
                queue.into_iter().for_each(|Reverse(example)| self.waiting[example] = false);
                return Ok(false);
            }
            for (narrowed, _) in &self.trail[trail_len..] {
                let users = &self.unknowns[*narrowed].examples;
                budget.spend(users.len() / 4)?;
                for &user in users {
                    if !std::mem::replace(&mut self.waiting[user], true) {
                        queue.push(Reverse(user));
                    }
                }
            }
        }
        Ok(true)
    }

    /// Keeps only the candidates that are part of some way to spell one example.
    fn prune(&mut self, index: usize, budget: &mut Budget) -> Result<bool> {
        let example: &Example<'_> = self.problem.examples[index];
        let mut reached: Vec<Positions> = vec![1];
        for &unknown in &self.paths[index] {
            let here = reached[reached.len() - 1];
            let candidates = &self.unknowns[unknown].candidates;
            budget.spend(2 * candidates.len() * (1 + here.count_ones() as usize))?;
            reached.push(candidates.iter().fold(0, |after, candidate| {
                after | occurrences(candidate, example.output, here) << candidate.len()
            }));
        }
        let mut goal: Positions = 1 << example.output.len();
        for place in (0..self.paths[index].len()).rev() {
            let unknown = self.paths[index][place];
            let mut before = 0;
            let mut serves = |candidate: &&[Symbol]| {
                let possible = reached[place] & goal >> candidate.len();
                let starts = occurrences(candidate, example.output, possible);
                before |= starts;
                starts != 0
            };
            let kept: smallvec::SmallVec<[_; 4]> =
                self.unknowns[unknown].candidates.iter().copied().filter(&mut serves).collect();
            if kept.is_empty() {
                return Ok(false);
            }
            if kept.len() < self.unknowns[unknown].candidates.len() {
                self.narrow(unknown, kept.into_vec());
            }
            goal = before;
        }
        Ok(true)
    }
}

/// Those of the positions `among` at which `part` occurs in `output`.
fn occurrences(part: &[Symbol], output: &[Symbol], mut among: Positions) -> Positions {
    let mut found = 0;
    while among != 0 {
        let rest = &output[among.trailing_zeros() as usize..];
        if part.len() <= rest.len() && part.iter().zip(rest).all(|(one, other)| one == other) {
            found |= among & among.wrapping_neg();
        }
        among &= among - 1;
    }
    found
}

fn substrings(word: &[Symbol]) -> Vec<&[Symbol]> {
    sorted_set((1..=word.len()).flat_map(|len| word.windows(len)).chain([&word[..0]]))
}
