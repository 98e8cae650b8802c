//! A rule as it is written, shown and saved.

use serde::{Deserialize, Serialize};

use crate::segments::Spec;
use crate::symbol::Symbol;

/// The farthest that a local condition may look.
pub const MAX_STEP: u8 = 3;
/// The most features that one agreement may cover.
pub const MAX_AGREEING: usize = 4;
/// The most cases in one rule.
pub const MAX_CASES: usize = 256;

/// One rewriting of a whole word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What it changes.
    pub effect: Effect,
    /// Where it does so: all of these must hold. The symbol that the first finds is the trigger.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// Whether it sees its own changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sweep: Sweep,
    /// If there are any, it applies only after one of these at the start of the word; or before
    /// one at its end, if it sweeps from right to left. Its conditions take the stem for the edge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stems: Vec<Vec<Symbol>>,
    /// How many training pairs it helps to get right.
    pub support: u64,
    /// The input of one of those pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<Vec<Symbol>>,
}

/// The order in which a rule visits a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sweep {
    /// Everywhere at once: every condition reads the word as the rule found it.
    #[default]
    Simultaneous,
    /// Conditions on the left read what the rule has written.
    LeftToRight,
    /// Conditions on the right read what the rule has written.
    RightToLeft,
}

/// What a rule changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The triggers.
    pub triggers: Class,
    /// Their changes.
    pub changes: Vec<Change>,
}

/// What becomes of some symbols. Where two changes of a list share a target, the first counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Where to look.
    pub place: Place,
    /// What must be found there.
    pub class: Class,
    /// For a place on a tier, the symbols that are not passed over. By default, the class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
}

/// The symbols that a long-distance condition stops at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tier {
    /// Exactly these.
    Of(Class),
    /// The condition's class, and these as well.
    BlockedBy(Class),
}

/// A position relative to a target. Where the word has no such position, its edge is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "(Side, Reach)")]
pub struct Place {
    /// Which way to look.
    pub side: Side,
    /// How far.
    pub reach: Reach,
}

impl From<Place> for (Side, Reach) {
    fn from(place: Place) -> Self {
        (place.side, place.reach)
    }
}

/// One side of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// Earlier in the word.
    Left,
    /// Later in the word.
    Right,
}

/// How far from a target to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reach {
    /// So many symbols away; 1 is the neighbour.
    Step(u8),
    /// At the nearest symbol that is on a tier.
    Nearest,
    /// At the farthest symbol that is on a tier.
    Farthest,
}

/// A set of symbols, and perhaps the edge of the word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    /// The symbols that have all these values. An empty list takes in every symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub features: Option<Vec<Spec>>,
    /// More members.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Symbol>,
    /// Symbols that are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<Symbol>,
    /// Whether the edge of the word is a member.
    #[serde(skip_serializing_if = "is_default")]
    pub edge: bool,
}

impl Side {
    /// The other side.
    pub fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl Place {
    /// Whether it counts every symbol, not only those on a tier.
    pub fn is_local(self) -> bool {
        matches!(self.reach, Reach::Step(_))
    }
}

impl Class {
    /// Every symbol, and the edge.
    pub fn anything() -> Self {
        Self { features: Some(Vec::new()), edge: true, ..Self::default() }
    }
}

impl Rule {
    /// Each of its changes, in every case.
    pub fn changes(&self) -> Vec<&Change> {
        match &self.effect {
            Effect::Changes(changes) => changes.iter().collect(),
            Effect::Cases(cases) => cases.iter().flat_map(|case| &case.changes).collect(),
            Effect::Agree { .. } => Vec::new(),
        }
    }

    /// Whether it is a default that no training pair needs, so that what it does is a guess.
    pub fn is_guess(&self) -> bool {
        let rewrites = |change: &&Change| !matches!(change, Change::Insert(_));
        let everywhere = self.conditions.is_empty() && self.stems.is_empty();
        self.support == 0 && everywhere && self.changes().iter().all(rewrites)
    }

    /// Says what is wrong with a rule read from a file.
    pub(super) fn check(&self, symbols: usize, features: usize) -> Result<(), &'static str> {
        let reaches = |condition: &Condition| match condition.place.reach {
            Reach::Step(steps) => (1..=MAX_STEP).contains(&steps) && condition.tier.is_none(),
            Reach::Nearest | Reach::Farthest => true,
        };
        let has_trigger = !self.conditions.is_empty();
        let sound = match &self.effect {
            Effect::Changes(changes) => !changes.is_empty(),
            Effect::Cases(cases) => has_trigger && (1..=MAX_CASES).contains(&cases.len()),
            Effect::Agree { features, .. } => {
                has_trigger && (1..=MAX_AGREEING).contains(&features.len())
            }
        };
        let inserts = |change: &&Change| matches!(change, Change::Insert(_));
        let changes = self.changes();
        let mentions = Mentions::of(self);
        if mentions.symbols.iter().any(|symbol| symbol.index() >= symbols) {
            Err("uses a symbol that is not listed")
        } else if mentions.features.iter().any(|&column| column >= features) {
            Err("uses a feature that is not listed")
        } else if !self.conditions.iter().all(reaches) {
            Err("has a local condition that is out of reach or has a tier")
        } else if !sound {
            Err("has no trigger, or too few or too many changes, cases or features")
        } else if self.stems.iter().any(Vec::is_empty) {
            Err("has an empty stem")
        } else if changes.iter().any(inserts) && !changes.iter().all(inserts) {
            Err("both inserts and rewrites")
        } else {
            Ok(())
        }
    }
}

/// The symbols and the columns of the features that a rule mentions.
#[derive(Default)]
struct Mentions {
    symbols: Vec<Symbol>,
    features: Vec<usize>,
}

impl Mentions {
    fn of(rule: &Rule) -> Self {
        let mut all = Self::default();
        all.symbols.extend(rule.example.iter().chain(&rule.stems).flatten());
        match &rule.effect {
            Effect::Changes(_) => {}
            Effect::Cases(cases) => cases.iter().for_each(|case| all.add(&case.triggers, &[])),
            Effect::Agree { targets, features, .. } => {
                all.add(targets, &[]);
                all.features.extend(features);
            }
        }
        for change in rule.changes() {
            match change {
                Change::Replace(from, output) => all.symbols.extend(output.iter().chain([from])),
                Change::Insert(output) => all.symbols.extend(output),
                Change::Delete(targets) => all.add(targets, &[]),
                Change::Shift(targets, values) => all.add(targets, values),
            }
        }
        for Condition { class, tier, .. } in &rule.conditions {
            all.add(class, &[]);
            tier.iter().for_each(|(Tier::Of(class) | Tier::BlockedBy(class))| all.add(class, &[]));
        }
        all
    }

    fn add(&mut self, class: &Class, values: &[Spec]) {
        self.symbols.extend(class.with.iter().chain(&class.without));
        self.features.extend(class.features.iter().flatten().chain(values).map(|it| it.feature));
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
