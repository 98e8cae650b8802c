//! The swaps that the words still wrong ask for.
//!
//! Alignments only suggest swaps. Whether one helps, and where, is settled by trying it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::draft::Swap;
use super::sample::{letter, spelt};
use super::set::{GAP, OTHER};
use super::slot::Trial;
use crate::align::Alignment;
use crate::machine::rules::Output;
use crate::symbol::Symbol;

/// The most wrong words that are aligned.
const ALIGNED: usize = 1000;
/// The longest stretch of edits in which every pairing of letters is suggested.
const AMBIGUOUS: usize = 3;

/// A swap, and how often it is asked for.
pub type Wish = (Swap, usize);

/// What the words ask of the slot's input that they do not get already, commonest first.
pub fn of_inputs(trial: &Trial<'_>) -> Vec<Wish> {
    count(trial, |word, result, wanted| {
        let input = &trial.slot.inputs[word];
        let mut swaps = suggested(input, wanted, false);
        for granted in suggested(input, result, false) {
            if let Some(at) = swaps.iter().position(|swap| *swap == granted) {
                swaps.swap_remove(at);
            }
        }
        swaps
    })
}

/// What the words ask of the final output, commonest first. An insertion is also suggested as a
/// longer output for the letter before it.
pub fn of_results(trial: &Trial<'_>) -> Vec<Wish> {
    count(trial, |_, result, wanted| suggested(result, wanted, true))
}

fn count(trial: &Trial<'_>, swaps: impl Fn(usize, &[Symbol], &[Symbol]) -> Vec<Swap>) -> Vec<Wish> {
    let (judge, mut counts) = (trial.slot.judge, FxHashMap::<Swap, usize>::default());
    for word in (0..trial.slot.inputs.len()).filter(|&word| !trial.is_right(word)).take(ALIGNED) {
        let wanted = &judge.sample.wanted[word];
        judge.spend(40 * wanted.len());
        for swap in swaps(word, &trial.result(word), wanted) {
            *counts.entry(swap).or_default() += 1;
        }
    }
    let nameable =
        |((target, output), _): &Wish| *target != OTHER && !output.contains(&spelt(OTHER));
    let mut wishes: Vec<Wish> = counts.into_iter().filter(nameable).collect();
    wishes
        .sort_unstable_by(|one, other| (Reverse(one.1), &one.0).cmp(&(Reverse(other.1), &other.0)));
    wishes
}

fn suggested(from: &[Symbol], to: &[Symbol], lengthen: bool) -> Vec<Swap> {
    let (mut swaps, mut previous) = (Vec::new(), None);
    if from == to {
        return swaps;
    }
    for run in Alignment::new(from, to).runs() {
        if !run.is_kept {
            suggest_for_run(run.input, run.output, &mut swaps);
        }
        if let (Some(before), []) = (previous, run.input)
            && (lengthen || run.output == [before])
        {
            swaps.push((letter(before), [before].iter().chain(run.output).copied().collect()));
        }
        previous = run.input.last().copied();
    }
    swaps
}

/// Suggests swaps for a stretch in which `read` becomes `written`.
fn suggest_for_run(read: &[Symbol], written: &[Symbol], swaps: &mut Vec<Swap>) {
    let single = |item: &Symbol| Output::from_slice(&[*item]);
    let (targets, outputs) = (read.iter().copied().map(letter), written.iter().map(single));
    if read.len() == written.len() || read.len().max(written.len()) > AMBIGUOUS {
        swaps.extend(targets.clone().zip(outputs.clone()));
    } else {
        swaps
            .extend(targets.clone().flat_map(|target| outputs.clone().map(move |to| (target, to))));
    }
    if read.len() > written.len() {
        swaps.extend(targets.clone().map(|target| (target, Output::new())));
    } else if read.len() < written.len() && written.len() <= AMBIGUOUS {
        swaps.extend(outputs.map(|output| (GAP, output)));
    }
    if read.len() <= 1 && written.len() > 1 {
        swaps.push((targets.clone().next().unwrap_or(GAP), Output::from_slice(written)));
    }
    swaps.retain(|(target, output)| output.as_slice() != [spelt(*target)]);
}
