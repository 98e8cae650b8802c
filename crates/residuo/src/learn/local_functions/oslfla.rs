//! Output strictly k-local functions, by the OSLFIA of Chandlee, Eyraud and Heinz (2015).
//!
//! A state is the last k - 1 symbols written. The learner goes breadth first from the start, and
//! reads each state's transitions off the shortest prefix that reaches it: a transition writes what
//! it adds to the common start of all the outputs. Time is linear in the data, for a given k.
//!
//! No other prefix is consulted, so the paper's machine can contradict a sample that is not
//! characteristic. By default the pairs that it misses become exceptions.

use serde::{Deserialize, Serialize};

use super::windows::Windows;
use crate::corpus::{Pairs, PrefixTree, Shape};
use crate::learn::merging::outputs::{self, Outputs};
use crate::learn::{Learn, Learned, Training};
use crate::symbol::StateId;
use crate::transducer::{Builder, Direction, Support, Transducer};
use crate::{Context, Result};

/// The options of `oslfla`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Oslfla {
    /// A change can depend on the current symbol and the last N - 1 symbols written.
    #[cfg_attr(feature = "clap", arg(short, value_name = "N", default_value_t = super::USUAL_K))]
    pub k: usize,
    /// Read each word from its end.
    #[cfg_attr(feature = "clap", arg(long))]
    pub right_to_left: bool,
    /// Give the paper's raw output, even where it contradicts the data.
    #[cfg_attr(feature = "clap", arg(long))]
    pub as_published: bool,
}

impl Default for Oslfla {
    fn default() -> Self {
        Self { k: super::USUAL_K, right_to_left: false, as_published: false }
    }
}

impl Learn for Oslfla {
    fn shape(&self) -> Option<Shape> {
        Some(Shape::Pairs)
    }

    fn learn(&self, training: &Training<'_>, context: &Context) -> Result<Learned> {
        let windows = Windows::new(self.k)?;
        let direction = Direction::from_flag(self.right_to_left);
        let build = |pairs: &Pairs| explore(pairs, windows, direction, context);
        super::learn(training, direction, self.as_published, context, build)
    }
}

fn explore(
    pairs: &Pairs,
    mut windows: Windows,
    direction: Direction,
    context: &Context,
) -> Result<Transducer> {
    let (tree, outputs) = (PrefixTree::new(&pairs.inputs), Outputs::of(pairs));
    let written = outputs::onward(&tree, pairs, true);
    let mut builder = Builder::new(direction);
    let opening = outputs.get(written[PrefixTree::ROOT.index()].arc);
    builder.set_opening(opening);
    windows.after(None, opening)?;
    let mut shortest_prefixes = vec![PrefixTree::ROOT];
    while let Some(&prefix) = shortest_prefixes.get(builder.state_count()) {
        let label = windows.label(StateId::new(builder.state_count()), direction, pairs.names());
        let state = builder.add_state(label);
        if let Some(ending) = written[prefix.index()].ending {
            builder.set_ending(state, outputs.get(ending), Support::Attested);
        }
        for child in tree.children(prefix) {
            let output = outputs.get(written[child.index()].arc);
            let (target, is_new) = windows.after(Some(state), output)?;
            builder.add_arc(state, tree.symbol(child), output, target, Support::Attested);
            shortest_prefixes.extend(is_new.then_some(child));
        }
        context.check_size("adding states", shortest_prefixes.len(), builder.arc_count())?;
    }
    Ok(builder.finish())
}
