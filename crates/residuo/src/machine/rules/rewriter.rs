//! Running rules on words, and saying what each did.

use fixedbitset::FixedBitSet;

use super::{Pass, Rules, Scratch, Segments};
use crate::machine::Rewriter;
use crate::report::listed;
use crate::symbol::{Alphabet, Symbol, distinct};
use crate::text::Names;
use crate::transducer::Support;

/// The most items of one list that an explanation writes out.
const EXPLAINED: usize = 8;

/// Rules that are ready to run.
pub struct Deriver<'a> {
    rules: &'a Rules,
    passes: Vec<Pass>,
    attested: FixedBitSet,
    scratch: Scratch,
}

impl<'a> Deriver<'a> {
    /// Compiles rules over their alphabet.
    pub fn new(rules: &'a Rules, alphabet: &Alphabet) -> Self {
        let segments = Segments::new(alphabet, &rules.inventory);
        let passes = rules.rules.iter().map(|rule| rule.compile(&segments)).collect();
        Self { rules, passes, attested: segments.attested, scratch: Scratch::default() }
    }

    /// Rewrites `word`, and shows `applied` the position of each rule that applies, with its result.
    #[inline]
    pub fn derive(&mut self, word: &mut Vec<Symbol>, mut applied: impl FnMut(usize, &[Symbol])) {
        for (position, pass) in self.passes.iter().enumerate() {
            if pass.apply(word, &mut self.scratch) {
                applied(position, word);
            }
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
        (!unseen.is_empty()).then(|| format!("a guess, as no training input has {listed}"))
    }
}

impl Rewriter for Deriver<'_> {
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        input.clone_into(output);
        let mut attested = input.iter().all(|symbol| self.attested.contains(symbol.index()));
        let rules = &self.rules.rules;
        self.derive(output, |position, _| attested &= !rules[position].is_guess());
        Some(if attested { Support::Attested } else { Support::Guessed })
    }

    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String {
        let rules = self.rules;
        let mut steps = Vec::new();
        let notation = rules.notation(names, EXPLAINED);
        self.derive(&mut input.to_vec(), |position, result| {
            let formulas = notation.formulas(&rules.rules[position]).join("; ");
            let number = position + 1;
            let result = names.quote_output(result);
            let guess = if rules.rules[position].is_guess() { ", as a guess" } else { "" };
            steps.push(format!("rule {number} ({formulas}) gives {result}{guess}"));
        });
        if steps.is_empty() {
            steps.push("no rule applies".to_owned());
        }
        steps.extend(self.guesses(input, names));
        steps.join("; ")
    }
}
