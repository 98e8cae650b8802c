//! Composing two transducers that read in the same direction.

use super::{Builder, Explorer, OTHER, Transducer};
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

impl Transducer {
    /// One machine that applies this one and then `next`, which reads in the same direction.
    ///
    /// `symbols` is sorted, and has every symbol that either machine names.
    pub fn then(&self, next: &Self, symbols: &[Symbol], context: &Context) -> Result<Self> {
        assert_eq!(self.direction, next.direction, "opposite directions form a cascade");
        let mut middle = Vec::new();
        let mut output = next.opening().to_vec();
        let Some(opened) = next.feed(Self::START, self.opening(), &mut output) else {
            return Ok(Builder::new(self.direction).finish());
        };
        let explorer = Explorer::new(self.direction, &output, (Self::START, opened.target))
            .barring(symbols.iter().copied());
        let label = |&(one, two): &(StateId, StateId)| match (self.label(one), next.label(two)) {
            ("", label) | (label, "") => label.to_owned(),
            (first, second) => format!("{first} & {second}"),
        };
        explorer.run("composing", context, label, |&(first, second), both| {
            for symbol in self.readable(first, symbols).into_iter().chain([OTHER]) {
                middle.clear();
                output.clear();
                let Some(one) = self.step(first, symbol, &mut middle) else { continue };
                let Some(two) = next.feed(second, &middle, &mut output) else { continue };
                let target = (one.target, two.target);
                match symbol {
                    OTHER => both.fallback(&output[..output.len() - 1], true, target),
                    _ => both.arc(symbol, &output, target, one.support.max(two.support)),
                }
            }
            output.clear();
            if let Some(one) = self.ending(first)
                && let Some(support) = next.finish(second, self.output(one.output), &mut output)
            {
                both.ending(&output, opened.support.max(one.support).max(support));
            }
            Ok(())
        })
    }
}
