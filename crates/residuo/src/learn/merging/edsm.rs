//! Evidence-driven state merging, in its blue-fringe form (Lang, Pearlmutter and Price 1998).
//!
//! Every blue state is tried with every red one. A blue state that fits none is promoted, the
//! shallowest first. Otherwise the merge is made that joins the most words with the same label,
//! as it is the least likely to be consistent by chance.
//!
//! A merge that fails once always fails, so only the others are tried again. That is still a trial
//! for each blue and red state at each step, so two bounds depart from the paper on large problems:
//! only the shallowest blue states compete, and after much work only the very shallowest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::engine::Merger;
use super::labels::{self, Agreement, Label};
use crate::corpus::{Shape, Words};
use crate::learn::{Learn, Learned, Training};
use crate::machine::automaton::Automaton;
use crate::symbol::StateId;
use crate::{Budget, Context, Result};

/// The most blue states that compete.
const WINDOW: usize = 256;
/// After this many steps of folding, and [`STEPS_PER_NODE`] more, blue states stop competing.
const STEPS: usize = 100_000_000;
const STEPS_PER_NODE: usize = 500;
/// What a step of folding costs in the steps of a [`Budget`].
const COST_OF_A_STEP: usize = 5;

/// The options of `edsm`: it has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Edsm {}

impl Learn for Edsm {
    fn shape(&self) -> Option<Shape> {
        Some(Shape::Words)
    }

    fn learn(&self, training: &Training<'_>, context: &Context) -> Result<Learned> {
        let words = labels::read("edsm", training, context)?;
        let mut merger = labels::prefix_tree(&words);
        let narrowed =
            merge_by_evidence(&mut merger, &mut Budget::of(usize::MAX, "merging states", context))?;
        let mut learned = labels::learned(labels::automaton(&merger, context)?, &words);
        if narrowed {
            let note = "ran long, so the last states were taken in order, each with its best merge";
            learned.report.say("Search", note);
        }
        Ok(learned)
    }
}

/// What `edsm` learns from [`Words::distinct`] words, none of them labelled both ways.
pub fn learn_edsm(words: &Words, budget: &mut Budget) -> Result<Automaton> {
    let mut merger = labels::prefix_tree(words);
    merge_by_evidence(&mut merger, budget)?;
    labels::automaton(&merger, budget.context())
}

/// The merges that are still open to one blue state.
#[derive(Default)]
struct Choices {
    /// The red states that it agreed with, and the evidence for each.
    open: Vec<(StateId, usize)>,
    /// How many red states it has been tried with.
    tried: usize,
    /// How many merges had been made when the evidence was counted.
    merges: usize,
}

impl Choices {
    fn update(
        &mut self,
        merger: &mut Merger<Label>,
        blue: StateId,
        merges: usize,
        agreement: &mut Agreement,
    ) {
        let mut doubtful = Vec::new();
        if std::mem::replace(&mut self.merges, merges) != merges {
            doubtful.extend(self.open.drain(..).map(|(red, _)| red));
        }
        doubtful.extend(&merger.reds()[self.tried..]);
        self.tried = merger.reds().len();
        for red in doubtful {
            agreement.matches = 0;
            if merger.try_merge(red, blue, agreement) {
                merger.undo();
                self.open.push((red, agreement.matches));
            }
        }
    }
}

/// Places every blue state, and says whether they had to stop competing.
fn merge_by_evidence(merger: &mut Merger<Label>, budget: &mut Budget) -> Result<bool> {
    let limit = STEPS_PER_NODE.saturating_mul(merger.node_count()).saturating_add(STEPS);
    let mut blues: BTreeMap<StateId, Choices> = BTreeMap::new();
    let (mut agreement, mut merges) = (Agreement::default(), 0);
    loop {
        for &blue in &merger.changed_blues {
            blues.entry(blue).or_default();
        }
        let window = if agreement.steps > limit { 1 } else { WINDOW };
        let mut best = None;
        for (&blue, choices) in blues.iter_mut().take(window) {
            let before = agreement.steps;
            choices.update(merger, blue, merges, &mut agreement);
            budget.spend(COST_OF_A_STEP * (1 + agreement.steps - before))?;
            let rank =
                |&(red, evidence): &(StateId, usize)| (evidence, Reverse(blue), Reverse(Some(red)));
            let Some(choice) = choices.open.iter().map(rank).max() else {
                best = Some((0, Reverse(blue), Reverse(None)));
                break;
            };
            best = best.max(Some(choice));
        }
        let Some((_, Reverse(blue), Reverse(red))) = best else { return Ok(window == 1) };
        blues.remove(&blue);
        match red {
            Some(red) => {
                merger.merge(red, blue, &mut agreement);
                merges += 1;
            }
            None => merger.promote(blue),
        }
        budget.context().progress("merging states", merges as u64, None)?;
    }
}
