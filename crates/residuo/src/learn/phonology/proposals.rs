//! The rewrites that would put right the words that are still wrong.
//!
//! Alignments only propose rewrites. Whether one helps, and where, is settled by trying it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::hypothesis::Rewrite;
use super::set::{GAP, OTHER, letter, spelt};
use super::slot::Trial;
use super::tuning::{ALIGNED_WORDS, ALIGNING_WORK, AMBIGUOUS_RUN};
use crate::align::Alignment;
use crate::symbol::Symbol;

/// A rewrite, and how often alignments propose it.
pub struct Proposal {
    pub rewrite: Rewrite,
    pub count: usize,
}

/// What the words ask of the slot's input that they do not get already, commonest first.
pub fn of_inputs(trial: &Trial<'_>) -> Vec<Proposal> {
    count(trial, |word, result, wanted| {
        let input = &trial.slot.inputs[word];
        let mut rewrites = suggested(input, wanted, false);
        for granted in suggested(input, result, false) {
            if let Some(at) = rewrites.iter().position(|rewrite| *rewrite == granted) {
                rewrites.swap_remove(at);
            }
        }
        rewrites
    })
}

/// What the words ask of the final output, commonest first. An insertion is also suggested as a
/// longer output for the letter before it.
pub fn of_results(trial: &Trial<'_>) -> Vec<Proposal> {
    count(trial, |_, result, wanted| suggested(result, wanted, true))
}

fn count(
    trial: &Trial<'_>,
    rewrites: impl Fn(usize, &[Symbol], &[Symbol]) -> Vec<Rewrite>,
) -> Vec<Proposal> {
    let scorer = trial.slot.scorer;
    let mut counts = BTreeMap::<Rewrite, usize>::new();
    let wrong = (0..trial.slot.inputs.len()).filter(|&word| !trial.is_right(word));
    for word in wrong.take(ALIGNED_WORDS) {
        let wanted = &scorer.sample.wanted[word];
        scorer.spend(ALIGNING_WORK * wanted.len());
        for rewrite in rewrites(word, &trial.result(word), wanted) {
            *counts.entry(rewrite).or_default() += 1;
        }
    }
    counts.retain(|rewrite, _| rewrite.target != OTHER && !rewrite.output.contains(&spelt(OTHER)));
    let mut proposals =
        Vec::from_iter(counts.into_iter().map(|(rewrite, count)| Proposal { rewrite, count }));
    proposals.sort_by_key(|proposal| Reverse(proposal.count));
    proposals
}

fn suggested(from: &[Symbol], to: &[Symbol], lengthen: bool) -> Vec<Rewrite> {
    let mut rewrites = Vec::new();
    let mut previous = None;
    if from == to {
        return rewrites;
    }
    for run in Alignment::new(from, to).runs() {
        if !run.is_kept {
            suggest_for_run(run.input, run.output, &mut rewrites);
        }
        if let (Some(before), []) = (previous, run.input)
            && (lengthen || run.output == [before])
        {
            rewrites.push(Rewrite::new(letter(before), &[&[before], run.output].concat()));
        }
        previous = run.input.last().copied();
    }
    rewrites
}

/// Suggests rewrites for a stretch in which `read` becomes `written`.
fn suggest_for_run(read: &[Symbol], written: &[Symbol], rewrites: &mut Vec<Rewrite>) {
    let targets = read.iter().copied().map(letter);
    let outputs = written.chunks(1);
    if read.len() == written.len() || read.len().max(written.len()) > AMBIGUOUS_RUN {
        rewrites
            .extend(targets.clone().zip(outputs.clone()).map(|(from, to)| Rewrite::new(from, to)));
    } else {
        for target in targets.clone() {
            rewrites.extend(outputs.clone().map(|output| Rewrite::new(target, output)));
        }
    }
    if read.len() > written.len() {
        rewrites.extend(targets.clone().map(|target| Rewrite::new(target, &[])));
    } else if read.len() < written.len() && written.len() <= AMBIGUOUS_RUN {
        rewrites.extend(outputs.map(|output| Rewrite::new(GAP, output)));
    }
    if read.len() <= 1 && written.len() > 1 {
        rewrites.push(Rewrite::new(targets.clone().next().unwrap_or(GAP), written));
    }
    rewrites.retain(|rewrite| rewrite.result() != Some(rewrite.target));
}
