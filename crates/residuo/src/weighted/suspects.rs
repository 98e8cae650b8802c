//! The entries of a lexicon that the rest make least likely, which are often its mistakes.

use serde::{Deserialize, Serialize};

use super::decoder::Decoder;
use super::lexicon::Lexicon;
use super::steps::{Step, UNKNOWN};
use super::tuning::{BEAM, LEAST_SURPRISE, MOST_SUSPECTS};
use crate::symbol::{Alphabet, Symbol};

/// An entry for which n-grams that had not seen it expected another output.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suspect {
    pub entry: usize,
    pub expected: Vec<Symbol>,
    /// The natural log of how many times likelier they found that.
    pub surprise: f32,
}

impl Suspect {
    /// Tries an entry, whose path this is, on n-grams that were counted without it.
    pub fn find(
        entry: usize,
        path: &[Step],
        lexicon: &Lexicon,
        rest: Decoder<'_>,
        alphabet: &Alphabet,
    ) -> Option<Self> {
        if path.is_empty() {
            return None;
        }
        let input = &lexicon.inputs[entry];
        let reading = lexicon.units.read(input, alphabet);
        let best = rest.best(input, &reading, BEAM);
        // The rest have nothing to say of a symbol that they lack.
        if best.output == lexicon.outputs[entry] || best.path.contains(&UNKNOWN) {
            return None;
        }
        let surprise = rest.counted.forward.cost(&reading.units, path) - best.cost;
        (surprise >= LEAST_SURPRISE).then_some(Self { entry, expected: best.output, surprise })
    }
}

/// The most surprising few, in that order.
pub fn worst(mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    suspects.sort_by(|one, other| {
        other.surprise.total_cmp(&one.surprise).then(one.entry.cmp(&other.entry))
    });
    suspects.truncate(MOST_SUSPECTS);
    suspects
}
