//! Rules with nothing left to interpret: no features, variables, tiers, boundaries or syllables.
//!
//! This form is what a rule means. The matcher, the transducers and the scripts are made from it.

use std::sync::Arc;

use super::Sweep;
use crate::symbol::Symbol;

/// Stands for every symbol outside the alphabet. In an output it is a copy of the one that was read.
pub const UNKNOWN: Symbol = Symbol(u32::MAX);
/// A syllable boundary that a rule has worked out. Its first pass writes it and its last removes it.
pub const BREAK: Symbol = Symbol(u32::MAX - 1);

/// Symbols in increasing order, perhaps with [`BREAK`] and [`UNKNOWN`]. Never empty.
pub type Set = Arc<[Symbol]>;

/// A rule as passes that apply in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    /// Marks the syllables, if the rule needs them.
    pub before: Option<Pass>,
    /// The rule itself. If the rule is optional, so is this pass, at each place by itself.
    pub main: Pass,
    /// Removes what `before` wrote.
    pub after: Option<Pass>,
}

/// One sweep over a word, from the right for [`Sweep::RightToLeft`] and otherwise from the left.
///
/// At each position the first case that matches applies, and the sweep goes on after its target.
/// Contexts read the input, except that those behind a sweep that iterates read the output.
/// Either every case inserts or none does, and there is at most one insertion at each position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pass {
    pub sweep: Sweep,
    /// With none, the word is copied.
    pub cases: Vec<Case>,
    /// The symbols that may stand between the slots of a target, where they stay. Perhaps none.
    pub between: Vec<Symbol>,
}

/// An edit, and where it is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub edit: Edit,
    /// Each matches some end of what is before the target, with [`Regex::Edge`] before that.
    pub left: Vec<Regex>,
    /// Each matches some start of what is after the target, with [`Regex::Edge`] after that.
    pub right: Vec<Regex>,
}

/// What a case does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Writes these symbols between two others, or at an end of the word.
    Insert(Vec<Symbol>),
    /// Rewrites one symbol for each slot. If there are several, none reads a symbol of `between`.
    Rewrite(Vec<Slot>),
}

/// The symbols that one segment of a target may be, in increasing order, with what each becomes.
/// One that stays as it is still matches, and so keeps later cases from applying. Never empty.
pub type Slot = Arc<[(Symbol, Vec<Symbol>)]>;

/// A regular expression, in the order of the word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Regex {
    /// Any one of these symbols.
    Set(Set),
    /// The one mark beyond the end of the word.
    Edge,
    /// Each in turn. With none, the empty string.
    Sequence(Arc<[Regex]>),
    /// Any one of them. No case has a choice of none.
    Choice(Arc<[Regex]>),
    /// Any number of times.
    Star(Arc<Regex>),
}

impl Lowered {
    /// Its passes, in order.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.before.iter().chain([&self.main]).chain(&self.after)
    }
}
