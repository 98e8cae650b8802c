//! Rules with nothing left to interpret: no features, variables, tiers, boundaries or syllables.
//!
//! This form is what a rule means. The matcher, the transducers and the scripts are made from it.

use std::sync::Arc;

use super::Sweep;
use crate::symbol::{Symbol, sorted_set};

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
    /// Which way it goes, and whether it iterates.
    pub sweep: Sweep,
    /// With none, the word is copied.
    pub cases: Vec<Case>,
    /// The symbols that may stand between the slots of a target, where they stay. Perhaps none.
    pub between: Vec<Symbol>,
}

/// An edit, and where it is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// What it does.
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

impl Pass {
    /// Whether its cases insert.
    pub fn inserts(&self) -> bool {
        self.cases.first().is_some_and(|case| matches!(case.edit, Edit::Insert(_)))
    }
}

impl Regex {
    /// The empty string.
    pub fn empty() -> Self {
        Self::Sequence([].into())
    }

    /// No string at all.
    pub fn never() -> Self {
        Self::Choice([].into())
    }

    /// Whether it is [`Regex::empty`].
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Sequence(parts) if parts.is_empty())
    }

    /// Whether it is [`Regex::never`]. The constructors leave no other way to match nothing.
    pub fn is_never(&self) -> bool {
        matches!(self, Self::Choice(options) if options.is_empty())
    }

    /// Any one of these symbols.
    pub fn set(symbols: impl IntoIterator<Item = Symbol>) -> Self {
        let symbols = sorted_set(symbols);
        if symbols.is_empty() { Self::never() } else { Self::Set(symbols.into()) }
    }

    /// Each of these in turn.
    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Sequence(inner) => flat.extend_from_slice(&inner),
                _ if part.is_never() => return part,
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Sequence(flat.into()) }
    }

    /// Any one of these.
    pub fn choice(options: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for option in options {
            match option {
                Self::Choice(inner) => flat.extend_from_slice(&inner),
                _ => flat.push(option),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Choice(flat.into()) }
    }

    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self::sequence([self, next])
    }

    /// This or `other`.
    pub fn or(self, other: Self) -> Self {
        Self::choice([self, other])
    }

    /// This any number of times.
    pub fn star(self) -> Self {
        match self {
            Self::Star(_) => self,
            _ if self.is_never() || self.is_empty() => Self::empty(),
            _ => Self::Star(self.into()),
        }
    }

    /// The same strings, back to front.
    pub fn reversed(&self) -> Self {
        match self {
            Self::Set(_) | Self::Edge => self.clone(),
            Self::Sequence(parts) => {
                Self::Sequence(parts.iter().rev().map(Self::reversed).collect())
            }
            Self::Choice(options) => Self::Choice(options.iter().map(Self::reversed).collect()),
            Self::Star(inner) => Self::Star(inner.reversed().into()),
        }
    }

    /// The expressions directly inside it.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Set(_) | Self::Edge => &[],
            Self::Sequence(parts) | Self::Choice(parts) => parts,
            Self::Star(inner) => std::slice::from_ref(inner),
        }
    }
}
