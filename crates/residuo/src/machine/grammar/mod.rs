//! Subregular grammars: languages given by the short patterns that their words may have.
//!
//! A grammar is a list of constraints that must all hold. Each takes a [`View`] of a word, which
//! gives a collection of patterns, and puts that to a [`Test`]. These are the string extension
//! grammars of Heinz (2010), and they are applied as they stand, with no automaton.

mod describe;
mod explain;
mod judge;
mod minimal;
pub(crate) mod patterns;
mod to_dfa;
mod view;
mod wording;

pub(super) use judge::PENALTY;
pub(crate) use judge::{make_profile, surplus};
pub(crate) use minimal::Attested;
use serde::{Deserialize, Serialize};
pub use view::{MAX_K, View};
pub(crate) use view::{Next, Scanner};

use self::patterns::EDGE;
use super::{Language, Recogniser};
use crate::acceptor::{Dfa, Nfa};
use crate::corpus::WordList;
use crate::symbol::{Alphabet, Symbol};
use crate::{Context, Result};

/// Constraints that a word must all meet. With none, it accepts every word over its alphabet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grammar {
    pub(crate) constraints: Vec<Constraint>,
}

/// One test of the patterns that a word has.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Constraint {
    /// Which patterns a word is taken to have.
    pub view: View,
    /// What is asked of them.
    pub test: Test,
    /// In dictionary order, and written in marks.
    pub(crate) patterns: WordList,
    /// What each of the patterns adds to a word's score; empty if they add nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<f32>,
}

/// What a constraint asks of a word's patterns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Test {
    /// Each of them is listed.
    Permitted,
    /// None of them is listed. The listed patterns all have `k` marks.
    Forbidden,
    /// Together they make one of some profiles.
    Profiles {
        /// How far each pattern is counted.
        threshold: usize,
        /// In dictionary order. Each holds the positions of a word's patterns in the list, sorted,
        /// each as often as the word has it but at most `threshold` times.
        profiles: WordList,
    },
    /// Nothing: the patterns only add to the score.
    Preferred,
}

impl Grammar {
    /// Its constraints, with those that only grade words.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The constraints that can reject a word.
    pub(crate) fn binding(&self) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().filter(|constraint| !matches!(constraint.test, Test::Preferred))
    }

    /// Whether it accepts every word over its alphabet, for want of constraints.
    pub(crate) fn is_free(&self) -> bool {
        self.binding().next().is_none()
    }
}

impl Constraint {
    /// The patterns that it lists, in dictionary order. `None` stands for an edge of the word.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = Vec<Option<Symbol>>> {
        self.patterns.iter().map(|pattern| pattern.iter().copied().map(patterns::unmark).collect())
    }

    /// A constraint against these patterns, which come in any order.
    pub(crate) fn forbidding(view: View, patterns: &WordList) -> Self {
        Self { view, test: Test::Forbidden, patterns: patterns.distinct(), weights: Vec::new() }
    }

    /// A constraint that only scores: each pattern adds its weight.
    pub(crate) fn preferring(view: View, patterns: &WordList, weights: &[f64]) -> Self {
        let order = patterns.sorted_positions();
        let weights = order.iter().map(|&at| rounded(weights[at])).collect();
        Self { view, test: Test::Preferred, patterns: patterns.select(order), weights }
    }

    /// A constraint that scores each symbol by the logarithm of its share of `counts`.
    pub(crate) fn of_frequencies(counts: &[f64]) -> Self {
        let total = counts.iter().sum::<f64>() + counts.len() as f64;
        let weights: Vec<f64> = counts.iter().map(|n| libm::log((n + 1.0) / total)).collect();
        let symbols = Symbol::all(counts.len()).map(|symbol| [patterns::mark(symbol)]).collect();
        Self::preferring(View::local(1), &symbols, &weights)
    }

    fn check(&self, symbols: usize) -> Result<(), &'static str> {
        let Self { view, test, patterns, weights } = self;
        let ensure = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let ordered = |list: &WordList| list.iter().is_sorted_by(|one, other| one < other);
        ensure((1..=MAX_K).contains(&view.k), "has a k out of range")?;
        let tier = view.tier.as_deref().unwrap_or_default();
        let known = tier.last().is_none_or(|last| last.index() < symbols);
        ensure(known && tier.is_sorted_by(|one, other| one < other), "has a damaged tier")?;
        ensure(ordered(patterns), "has patterns out of order")?;
        let sound = patterns.iter().all(|pattern| self.could_list(pattern, symbols));
        ensure(sound, "has a pattern that no word could have")?;
        let counted = weights.is_empty() || weights.len() == patterns.len();
        ensure(counted && weights.iter().all(|weight| weight.is_finite()), "has damaged weights")?;
        let Test::Profiles { threshold, profiles } = test else { return Ok(()) };
        ensure(*threshold == 1 || (*threshold > 1 && !view.piecewise), "has a bad threshold")?;
        let sound = |profile: &[Symbol]| {
            profile.is_sorted() && profile.last().is_none_or(|last| last.index() < patterns.len())
        };
        ensure(ordered(profiles) && profiles.iter().all(sound), "has a damaged profile")
    }

    fn could_list(&self, pattern: &[Symbol], symbols: usize) -> bool {
        let view = &self.view;
        let whole_word = pattern.len() > 1 && pattern[0] == EDGE && pattern.ends_with(&[EDGE]);
        let may_be_short = (view.piecewise || whole_word) && !matches!(self.test, Test::Forbidden);
        let fits = |(place, &mark): (usize, &Symbol)| match patterns::unmark(mark) {
            Some(symbol) => symbol.index() < symbols && view.sees(symbol),
            None => view.has_edges() && (place == 0 || place + 1 == pattern.len()),
        };
        (if may_be_short { 1 } else { view.k }..=view.k).contains(&pattern.len())
            && pattern.iter().enumerate().all(fits)
    }
}

/// A weight with no more digits than mean anything.
pub(crate) fn rounded(weight: f64) -> f32 {
    ((weight * 1000.0).round() / 1000.0 + 0.0) as f32
}

impl Language for Grammar {
    fn recogniser(&self, alphabet: &Alphabet) -> Box<dyn Recogniser + '_> {
        Box::new(judge::Judge::new(self, alphabet.len()))
    }

    fn to_nfa(&self, alphabet: &Alphabet, context: &Context) -> Result<Nfa> {
        to_dfa::convert(self, alphabet.len(), context).map(Dfa::into_nfa)
    }
}
