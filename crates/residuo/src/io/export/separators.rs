//! Making the separators between a word's symbols into symbols themselves.

use super::Network;
use crate::symbol::{StateId, Symbol};
use crate::transducer::{EPSILON, Move, Relation, Word};
use crate::{Context, Result};

/// What was read last.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum After {
    #[default]
    Nothing,
    Symbol,
    Separator,
}

/// A state, what was read last, and whether the next symbol written needs a separator before it.
type Place = (StateId, After, bool);

impl Network {
    /// The machine that reads and writes words as the model spells them, separators and all.
    pub(super) fn with_separators(mut self, context: &Context) -> Result<Self> {
        let mut symbol = |joiner: &str| (!joiner.is_empty()).then(|| self.alphabet.intern(joiner));
        let read = symbol(self.spelling.input.joiner());
        let written = if self.is_acceptor { None } else { symbol(self.spelling.output.joiner()) };
        if read.is_none() && written.is_none() {
            return Ok(self);
        }
        let starts = self.graph.openings().into_iter().map(|(state, output)| -> (Place, _) {
            let (output, begun) = separated(&output, written, false);
            ((state, After::Nothing, begun), output)
        });
        let after_symbol = if read.is_some() { After::Symbol } else { After::Nothing };
        let graph = Relation::explore(starts, "adding separators", context, |place, new| {
            let &(number, after, begun) = place;
            let old = &self.graph.states[number.index()];
            if after != After::Separator {
                new.ending = old.ending.as_ref().map(|word| separated(word, written, begun).0);
                new.end_probability = old.end_probability;
            }
            for &Move { input, ref output, target, probability } in &old.arcs {
                if after != After::Symbol || input == EPSILON {
                    let (output, begun) = separated(output, written, begun);
                    let target =
                        (target, if input == EPSILON { after } else { after_symbol }, begun);
                    new.arcs.push(Move { input, output, target, probability });
                }
            }
            if let Some(input) = read.filter(|_| after == After::Symbol && !old.arcs.is_empty()) {
                new.arcs.push(Move::new(input, Word::new(), (number, After::Separator, begun)));
            }
            Ok(())
        })?;
        Ok(Self { graph, has_separators: true, ..self })
    }
}

/// The word with separators, and whether a symbol written after it would need one.
fn separated(word: &[Symbol], separator: Option<Symbol>, mut begun: bool) -> (Word, bool) {
    let mut written = Word::new();
    for &symbol in word {
        written.extend(separator.filter(|_| begun));
        written.push(symbol);
        begun = separator.is_some();
    }
    (written, begun)
}
