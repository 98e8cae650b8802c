//! Learners of strictly local functions, whose state is the last k - 1 symbols read or written.

mod islfla;
mod oslfla;
mod windows;

pub use islfla::Islfla;
pub use oslfla::Oslfla;

use super::merging::outputs;
use super::{Learned, Training};
use crate::corpus::Pairs;
use crate::report::thousands;
use crate::symbol::Symbol;
use crate::transducer::{Direction, Transducer};
use crate::{Context, Error, Report, Result};

/// The window of a learner that is given none: one symbol of context, and the current one.
const USUAL_K: usize = 2;
/// The most symbols that a machine may write for its training inputs, beyond their outputs.
const MOST_WRITTEN: usize = 200_000_000;
/// What a poor fit means for these learners, which assume a complete sample.
const POOR_FIT: &str = "the data lacks short words that this learner needs, or does not fit this k";
const BETTER: &str = "fill and auto learn from an ordinary word list";

/// The model of the machine that `build` makes of the pairs, as they are read in `direction`.
fn learn(
    training: &Training<'_>,
    direction: Direction,
    as_published: bool,
    context: &Context,
    build: impl FnOnce(&Pairs) -> Result<Transducer>,
) -> Result<Learned> {
    let mut overruled = Report::default();
    let pairs = Pairs::read(training.rows, &mut overruled, context)?;
    let oriented = outputs::oriented(&pairs, direction);
    let transducer = build(&oriented)?;
    // With only long words, one arc can take a whole output and then repeat it for every symbol.
    let written = oriented.inputs.iter().map(|input| written_by_arcs(&transducer, input));
    if written.fold(0, usize::saturating_add) > MOST_WRITTEN + pairs.outputs.symbols().len() {
        let fault = format!("the machine would write over {} symbols", thousands(MOST_WRITTEN));
        return Err(Error::unfit(format!("{fault} too many: {POOR_FIT}; {BETTER}")));
    }
    let mut learned = outputs::finish(transducer, &pairs, as_published, context)?;
    if !learned.exceptions.is_empty() {
        learned.report.say("Note", format!("{POOR_FIT};\n{BETTER}"));
    }
    learned.report.append(overruled);
    Ok(learned)
}

/// How many symbols the arcs write while they read `input`.
fn written_by_arcs(transducer: &Transducer, input: &[Symbol]) -> usize {
    let lengths = input.iter().scan(Transducer::START, |state, &symbol| {
        let arc = transducer.arc(*state, symbol)?;
        *state = arc.target;
        Some(transducer.output(arc.output).len())
    });
    lengths.sum()
}
