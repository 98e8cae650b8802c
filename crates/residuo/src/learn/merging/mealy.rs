//! Mealy machines, by state merging with each output fixed to its step.
//!
//! This is RPNI for runs (as in AALpy, Muškardin and others 2022), with two departures that help on
//! sparse data. The blue state that most runs pass through goes first. It joins the red state with
//! which it shares the most surprising outputs, and not just the first that agrees.
//!
//! There is one trial for each state and transition of the result.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::engine::{Evidence, Merger};
use crate::corpus::{Pairs, PrefixTree, Shape};
use crate::learn::held_out::{self, Estimate};
use crate::learn::{Learn, Learned, Training};
use crate::machine::Machine;
use crate::report::counted;
use crate::stats::{Folds, Groups};
use crate::symbol::{StateId, Symbol, distinct};
use crate::transducer::{Builder, Direction, Support, Transducer};
use crate::{Budget, Context, Error, Report, Result};

/// Each fold learns once more, so only small data has several.
const FOLDS: Folds = Folds { parts: 10, most_tested: 1000, enough_tested: 150 };
/// What a trial, and each arc that it folds, costs in the steps of a [`Budget`].
const COST_OF_A_STEP: usize = 5;
/// The steps that the learner may take for each symbol of the data, beyond the usual budget.
const STEPS_PER_SYMBOL: usize = 1000;
/// A missing transition is guessed only while the machine stays within this many.
const MOST_TRANSITIONS: usize = 1_000_000;

/// The options of `mealy`: it has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Mealy {}

impl Learn for Mealy {
    fn shape(&self) -> Option<Shape> {
        Some(Shape::Pairs)
    }

    fn learn(&self, training: &Training<'_>, context: &Context) -> Result<Learned> {
        let mut overruled = Report::default();
        let runs = Pairs::read(training.rows, &mut overruled, context)?;
        let allowance = STEPS_PER_SYMBOL.saturating_mul(runs.inputs.symbols().len());
        let mut learned =
            learn_mealy(&runs, &mut Budget::new("merging states", context).plus(allowance))?;
        learned.report.append(overruled);
        Ok(learned)
    }
}

/// What `mealy` learns, with its estimate for new runs.
pub(crate) fn learn_mealy(runs: &Pairs, budget: &mut Budget) -> Result<Learned> {
    check_lengths(runs)?;
    let context = budget.context().clone();
    let splits = Groups::singletons(runs.len()).folds(FOLDS);
    let mut wrong = 0;
    for split in &splits {
        let mut training = split.training.clone();
        training.sort_unstable();
        let machine = Machine::Transducer(merged(&runs.select(&training), budget)?);
        wrong += held_out::errors(&machine, runs, &split.tested, &context)?;
    }
    let machine = Machine::Transducer(merged(runs, budget)?);
    let mut learned = Learned::fitting_pairs(machine, runs, &context)?;
    learned.report.append(Estimate::new(runs, &splits, wrong).report());
    Ok(learned)
}

fn check_lengths(runs: &Pairs) -> Result<()> {
    let uneven = (0..runs.len()).filter(|&run| runs.inputs[run].len() != runs.outputs[run].len());
    let Some(run) = uneven.min_by_key(|&run| runs.lines[run]) else { return Ok(()) };
    let read = counted(runs.inputs[run].len(), "symbol");
    let written = runs.outputs[run].len();
    Err(Error::data(message!(
        "mealy needs one output for each input, and " (runs.quote(run)) " reads {read} and writes "
        "{written}; check how they are split (see " [symbols] "), or learn with auto"
    )))
}

/// What the arc into a node writes.
#[derive(Clone, Copy, Default)]
struct Written {
    output: Symbol,
    /// How many runs take the arc.
    runs: u32,
    /// The negative log probability of its output after its input, anywhere in the data.
    surprise: f32,
}

/// Joining fails where two arcs write different outputs.
#[derive(Default)]
struct Agreement {
    /// The surprise of all the arcs that agreed.
    evidence: f32,
    steps: usize,
}

impl Evidence<Written> for Agreement {
    fn join_states(&mut self, _: &mut Merger<Written>, _: StateId, _: StateId) -> bool {
        true
    }

    fn join_arcs(&mut self, merger: &mut Merger<Written>, kept: StateId, folded: StateId) -> bool {
        self.steps += 1;
        let Written { output, runs, surprise } = merger.note(folded);
        if merger.note(kept).output != output {
            return false;
        }
        self.evidence += surprise;
        let kept = merger.note_mut(kept);
        kept.runs = kept.runs.saturating_add(runs);
        true
    }
}

/// Where the settled transitions with each input and output lead.
#[derive(Default)]
struct Destinations {
    /// How many lead to each other state, or back to their own for `None`.
    counts: FxHashMap<(Symbol, Symbol, Option<StateId>), u32>,
}

impl Destinations {
    fn key(
        merger: &Merger<Written>,
        arc: StateId,
        target: StateId,
    ) -> (Symbol, Symbol, Option<StateId>) {
        (
            merger.symbol(arc),
            merger.note(arc).output,
            Some(target).filter(|&it| it != merger.source(arc)),
        )
    }

    fn add(&mut self, merger: &Merger<Written>, arc: StateId, target: StateId) {
        *self.counts.entry(Self::key(merger, arc, target)).or_default() += 1;
    }

    /// The log odds that an arc leads to `target`. They decide where few runs go on from it.
    fn log_odds(&self, merger: &Merger<Written>, arc: StateId, target: StateId) -> f32 {
        const UNSEEN: f32 = 0.1;
        let key = Self::key(merger, arc, target);
        let loops = f32::from(target == merger.source(arc));
        libm::logf(UNSEEN + loops + self.counts.get(&key).copied().unwrap_or(0) as f32)
    }
}

fn merged(runs: &Pairs, budget: &mut Budget) -> Result<Transducer> {
    let context = budget.context().clone();
    let mut merger = prefix_tree(runs);
    let mut destinations = Destinations::default();
    merger.grow(
        &context,
        |arc| arc.runs,
        |merger, blue| {
            let mut best: Option<(StateId, f32)> = None;
            for position in 0..merger.reds().len() {
                let red = merger.reds()[position];
                let mut agreement = Agreement::default();
                if merger.try_merge(red, blue, &mut agreement) {
                    merger.undo();
                    let score = agreement.evidence + destinations.log_odds(merger, blue, red);
                    best = best.filter(|&(_, highest)| highest >= score).or(Some((red, score)));
                }
                budget.spend(COST_OF_A_STEP * (1 + agreement.steps))?;
            }
            destinations.add(merger, blue, best.map_or(blue, |(red, _)| red));
            match best {
                Some((red, _)) => merger.merge(red, blue, &mut Agreement::default()),
                None => merger.promote(blue),
            }
            Ok(())
        },
    )?;
    Ok(transducer(&merger, &distinct(runs.inputs.symbols().iter().copied())))
}

/// The tree of the runs. Where runs that read alike write differently, the majority stays.
fn prefix_tree(runs: &Pairs) -> Merger<Written> {
    let tree = PrefixTree::new(&runs.inputs);
    let mut written = vec![Written::default(); tree.node_count()];
    let arcs_of = |node: StateId| {
        let run = tree.word(node).map_or(&[][..], |run| &runs.outputs[run]);
        std::iter::successors(Some(node), |&node| Some(tree.parent(node))).zip(run.iter().rev())
    };
    // The majority vote of Boyer and Moore, with its lead in `runs`.
    for (arc, &output) in StateId::all(tree.node_count()).flat_map(arcs_of) {
        let leader = &mut written[arc.index()];
        if leader.runs == 0 {
            leader.output = output;
        }
        leader.runs = if leader.output == output { leader.runs + 1 } else { leader.runs - 1 };
    }
    let mut of_input = vec![0u32; runs.alphabet.len()];
    let mut of_label: FxHashMap<(Symbol, Symbol), u32> = FxHashMap::default();
    for arc in StateId::all(tree.node_count()).skip(1) {
        of_input[tree.symbol(arc).index()] += 1;
        *of_label.entry((tree.symbol(arc), written[arc.index()].output)).or_default() += 1;
    }
    let surprise = |(label @ (input, _), count): ((Symbol, Symbol), u32)| {
        (label, libm::logf(of_input[input.index()] as f32 / count as f32))
    };
    let surprises: FxHashMap<_, _> = of_label.into_iter().map(surprise).collect();
    Merger::new(&tree, |arc| {
        let own = written[arc.index()];
        Written {
            surprise: surprises.get(&(tree.symbol(arc), own.output)).copied().unwrap_or(0.0),
            ..own
        }
    })
}

/// The red states. One that no run left by some input is guessed to do what most states do on it.
fn transducer(merger: &Merger<Written>, inputs: &[Symbol]) -> Transducer {
    let numbers = merger.numbers();
    let mut builder = Builder::new(Direction::LeftToRight);
    // For each input, how many states give each output and target; `None` is their own.
    let mut votes: BTreeMap<Symbol, BTreeMap<(Symbol, Option<StateId>), usize>> = BTreeMap::new();
    for &red in merger.reds() {
        let state = builder.add_state("");
        builder.set_ending(state, &[], Support::Attested);
        for arc in merger.arcs(red) {
            let (input, output) = (merger.symbol(arc), merger.note(arc).output);
            let target = numbers[&merger.target(arc)];
            builder.add_arc(state, input, &[output], target, Support::Attested);
            let behaviour = (output, Some(target).filter(|&target| target != state));
            *votes.entry(input).or_default().entry(behaviour).or_default() += 1;
        }
    }
    if numbers.len().saturating_mul(inputs.len()) > MOST_TRANSITIONS {
        return builder.finish();
    }
    for (input, votes) in votes {
        let Some(((output, target), _)) =
            votes.into_iter().min_by_key(|&(_, count)| Reverse(count))
        else {
            continue;
        };
        for red in merger.reds().iter().filter(|&&red| merger.arc(red, input).is_none()) {
            let state = numbers[red];
            builder.add_arc(state, input, &[output], target.unwrap_or(state), Support::Guessed);
        }
    }
    builder.finish()
}
