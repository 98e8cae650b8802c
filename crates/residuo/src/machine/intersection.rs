//! An automaton and a grammar that must both accept.

use serde::{Deserialize, Serialize};

use super::automaton::Automaton;
use super::grammar::{Grammar, PENALTY};
use super::{Kind, Language, Recogniser, ShowOptions, Size};
use crate::acceptor::Nfa;
use crate::symbol::{Alphabet, Symbol};
use crate::text::Names;
use crate::{Context, Report, Result};

/// The words that both an automaton and a grammar accept. The grammar also grades them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Intersection {
    /// Its states and transitions.
    pub automaton: Automaton,
    /// Its constraints, which may only grade words.
    pub grammar: Grammar,
}

impl Kind for Intersection {
    fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        self.automaton.check(alphabet)?;
        self.grammar.check(alphabet)
    }

    fn size(&self) -> Option<Size> {
        self.automaton.size().filter(|_| self.grammar.is_free())
    }

    fn headline(&self, names: Names<'_>) -> String {
        let automaton = self.automaton.headline(names);
        if self.grammar.is_free() {
            return automaton;
        }
        format!("{automaton}, with {}", self.grammar.headline(names))
    }

    fn describe(
        &self,
        names: Names<'_>,
        options: &ShowOptions,
        context: &Context,
    ) -> Result<Report> {
        let mut report = self.automaton.describe(names, options, context)?;
        report.append(self.grammar.describe(names, options, context)?);
        Ok(report)
    }
}

impl Language for Intersection {
    fn recogniser(&self, alphabet: &Alphabet) -> Box<dyn Recogniser + '_> {
        let automaton = self.automaton.recogniser(alphabet);
        let grammar = self.grammar.recogniser(alphabet);
        Box::new(Both { automaton, grammar })
    }

    fn to_nfa(&self, alphabet: &Alphabet, context: &Context) -> Result<Nfa> {
        if self.grammar.is_free() {
            return Ok(self.automaton.nfa().clone());
        }
        self.automaton.nfa().intersection(&self.grammar.to_nfa(alphabet, context)?, context)
    }
}

struct Both<'a> {
    automaton: Box<dyn Recogniser + 'a>,
    grammar: Box<dyn Recogniser + 'a>,
}

impl Recogniser for Both<'_> {
    fn accepts(&mut self, word: &[Symbol]) -> bool {
        self.automaton.accepts(word) && self.grammar.accepts(word)
    }

    fn score(&mut self, word: &[Symbol]) -> f64 {
        self.grammar.score(word) - if self.automaton.accepts(word) { 0.0 } else { PENALTY }
    }

    fn explain(&mut self, word: &[Symbol], names: Names<'_>) -> String {
        if self.automaton.accepts(word) && !self.grammar.accepts(word) {
            self.grammar.explain(word, names)
        } else {
            self.automaton.explain(word, names)
        }
    }
}
