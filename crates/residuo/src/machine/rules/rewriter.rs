//! Running rules on words, and saying what each did.

use fixedbitset::FixedBitSet;

use super::{Boundaries, Matcher, Rules, Segments, lower};
use crate::context::MAX_OUTPUT_LENGTH;
use crate::machine::Rewriter;
use crate::report::listed;
use crate::symbol::{Alphabet, Symbol, distinct};
use crate::text::Names;
use crate::transducer::{Support, output_too_long};
use crate::{Error, Result};

/// The most items of one list that an explanation writes out.
const EXPLAINED: usize = 8;

/// Rules that are ready to run.
pub struct Deriver<'a> {
    rules: &'a Rules,
    matchers: Vec<Matcher>,
    attested: FixedBitSet,
    /// The boundary that is removed after the last rule.
    dropped: Option<Symbol>,
    /// The limit that the rules, or else the latest word, went past.
    failure: Option<Error>,
}

impl<'a> Deriver<'a> {
    /// Compiles rules over their alphabet. If they are too large, no word has an output, and
    /// [`Rewriter::check_limits`] says why.
    pub fn new(rules: &'a Rules, alphabet: &Alphabet) -> Self {
        let segments = Segments::new(alphabet, &rules.inventory);
        let compile = |(lowered, rule): (Result<_>, &super::Rule)| {
            Ok(Matcher::of_lowered(&lowered?, alphabet.len(), rule.is_usual()))
        };
        let compiled =
            lower::each(&rules.rules, &segments).zip(&rules.rules).map(compile).collect();
        let (matchers, failure) = match compiled {
            Ok(matchers) => (matchers, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let drops = rules.inventory.boundaries == Boundaries::Dropped;
        let dropped = segments.morpheme_boundary.filter(|_| drops);
        Self { rules, matchers, attested: segments.attested, dropped, failure }
    }

    /// Rewrites `word`, and shows `applied` the position of each rule that changes it, with its
    /// result. It says whether it came to the end within the limits.
    #[inline]
    pub fn derive(
        &mut self,
        word: &mut Vec<Symbol>,
        mut applied: impl FnMut(usize, &[Symbol]),
    ) -> bool {
        for (position, matcher) in self.matchers.iter_mut().enumerate() {
            if matcher.apply(word) {
                if word.len() > MAX_OUTPUT_LENGTH {
                    self.failure = Some(output_too_long());
                    return false;
                }
                applied(position, word);
            }
        }
        self.finish(word);
        self.matchers.len() == self.rules.rules.len()
    }

    /// Removes the boundaries that are not in the output.
    #[inline]
    fn finish(&self, word: &mut Vec<Symbol>) {
        if let Some(dropped) = self.dropped
            && word.contains(&dropped)
        {
            word.retain(|&symbol| symbol != dropped);
        }
    }

    fn guesses(&self, input: &[Symbol], names: Names<'_>) -> Option<String> {
        let is_unseen = |symbol: &Symbol| !self.attested.contains(symbol.index());
        let unseen = distinct(input.iter().copied().filter(is_unseen));
        let name = |symbol: &Symbol| match self.rules.inventory.values.get(symbol.index()) {
            Some(row) if !row.is_empty() => {
                format!("{} (known by its features)", names.item(*symbol))
            }
            _ => names.item(*symbol),
        };
        let listed = listed(unseen.iter().map(name), ", ", EXPLAINED);
        (!unseen.is_empty()).then(|| match self.rules.inventory.attested {
            Some(_) => format!("a guess, as no training input has {listed}"),
            None => format!("a guess, as the rules know nothing of {listed}"),
        })
    }
}

impl Rewriter for Deriver<'_> {
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        input.clone_into(output);
        let mut attested = input.iter().all(|symbol| self.attested.contains(symbol.index()));
        let rules = &self.rules.rules;
        let is_done = self.derive(output, |position, _| attested &= !rules[position].guess);
        is_done.then_some(if attested { Support::Attested } else { Support::Guessed })
    }

    fn check_limits(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String {
        let rules = self.rules;
        let mut steps = Vec::new();
        let notation = rules.notation(names, EXPLAINED);
        self.derive(&mut input.to_vec(), |position, result| {
            let formula = notation.formula(&rules.rules[position]);
            let number = position + 1;
            let result = names.quote_output(result);
            let guess = if rules.rules[position].guess { ", as a guess" } else { "" };
            steps.push(format!("rule {number} ({formula}) gives {result}{guess}"));
        });
        if steps.is_empty() {
            steps.push("no rule applies".to_owned());
        }
        steps.extend(self.guesses(input, names));
        steps.join("; ")
    }
}
