//! Rules as version 1 of the model file saves them. `migrate` turns them into today's.

mod migrate;

use serde::Deserialize;

use super::{Side, Sweep};
use crate::segments::Spec;
use crate::symbol::Symbol;

/// The farthest that a local condition may look.
pub const MAX_STEP: u8 = 3;

/// The body of a machine of the kind `rules`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub rules: Vec<Rule>,
    pub inventory: Inventory,
}

/// The features of the symbols, and which of them training saw.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inventory {
    pub attested: Vec<Symbol>,
    pub features: Vec<String>,
    pub values: Vec<String>,
}

/// One rewriting of a whole word.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What it changes.
    pub effect: Effect,
    /// Where it does so: all of these must hold. The symbol that the first finds is the trigger.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// Whether it sees its own changes.
    #[serde(default)]
    pub sweep: Sweep,
    /// If there are any, it applies only after one of these at the start of the word; or before
    /// one at its end, if it sweeps from right to left. Its conditions take the stem for the edge.
    #[serde(default)]
    pub stems: Vec<Vec<Symbol>>,
    /// How many training pairs it helps to get right.
    pub support: u64,
    /// The input of one of those pairs.
    #[serde(default)]
    pub example: Option<Vec<Symbol>>,
}

/// What a rule changes.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Effect {
    /// The same changes, whatever the trigger.
    Changes(Vec<Change>),
    /// The changes of the first case that has the trigger.
    Cases(Vec<Case>),
    /// Each target takes the trigger's values of some features.
    Agree {
        /// The segments that change.
        targets: Class,
        /// The columns of those features. A trigger that lacks a value has no effect.
        features: Vec<usize>,
        /// Whether targets take the opposite values instead.
        opposite: bool,
    },
}

/// The changes that some triggers cause.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The triggers.
    pub triggers: Class,
    /// Their changes.
    pub changes: Vec<Change>,
}

/// What becomes of some symbols. Where two changes of a list share a target, the first counts.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Change {
    /// One symbol becomes a string.
    Replace(Symbol, Vec<Symbol>),
    /// A string appears between two symbols, or at an end of the word.
    Insert(Vec<Symbol>),
    /// The members of a class disappear.
    Delete(Class),
    /// Each member of a class becomes the segment that differs from it only in having these
    /// values, if there is one.
    Shift(Class, Vec<Spec>),
}

/// A demand on what stands to one side of a target.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Where to look.
    pub place: Place,
    /// What must be found there.
    pub class: Class,
    /// For a place on a tier, the symbols that are not passed over. By default, the class.
    #[serde(default)]
    pub tier: Option<Tier>,
}

/// The symbols that a long-distance condition stops at.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// Exactly these.
    Of(Class),
    /// The condition's class, and these as well.
    BlockedBy(Class),
}

/// A position relative to a target. Where the word has no such position, its edge is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Place {
    /// Which way to look.
    pub side: Side,
    /// How far.
    pub reach: Reach,
}

/// How far from a target to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// So many symbols away; 1 is the neighbour.
    Step(u8),
    /// At the nearest symbol that is on a tier.
    Nearest,
    /// At the farthest symbol that is on a tier.
    Farthest,
}

/// A set of symbols, and perhaps the edge of the word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    /// The symbols that have all these values. An empty list takes in every symbol.
    pub features: Option<Vec<Spec>>,
    /// More members.
    pub with: Vec<Symbol>,
    /// Symbols that are left out.
    pub without: Vec<Symbol>,
    /// Whether the edge of the word is a member.
    pub edge: bool,
}

impl Place {
    /// Whether it counts every symbol, not only those on a tier.
    pub fn is_local(self) -> bool {
        matches!(self.reach, Reach::Step(_))
    }
}
