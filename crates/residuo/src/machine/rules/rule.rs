//! A rule as it is written, shown and saved: `target → result / left _ right`.

use serde::{Deserialize, Serialize};

use super::{Class, Element, Segment, Variable, is_default};
use crate::segments::Spec;
use crate::symbol::Symbol;

/// One pass over a word. At each position the first clause that matches applies.
///
/// Either every change of a rule inserts, or none does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// At least one clause.
    pub clauses: Vec<Clause>,
    /// Whether it sees its own changes.
    #[serde(skip_serializing_if = "is_default")]
    pub sweep: Sweep,
    /// How often it applies where it could, if it is optional.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
    /// Whether it is a default that no training pair needs, so that what it does is a guess.
    #[serde(skip_serializing_if = "is_default")]
    pub guess: bool,
    /// How many training pairs it helps to get right.
    #[serde(skip_serializing_if = "is_default")]
    pub support: u64,
    /// The input of one of those pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Vec<Symbol>>,
}

/// The order in which a rule visits a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sweep {
    /// Every environment reads the word as the rule found it. Of two targets that overlap, the
    /// one on the left changes.
    #[default]
    Simultaneous,
    /// The left side of an environment reads what the rule has written.
    LeftToRight,
    /// The right side does, and of two targets that overlap, the one on the right changes.
    RightToLeft,
}

/// The chance that an optional rule applies at one place, in thousandths from 1 to 999.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rate(pub u16);

/// Changes that share their environments: `p → b, t → d / V _ V`.
///
/// A clause with variables or indices stands for one clause for each of their values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clause {
    /// At least one change. The first whose target is there counts.
    pub changes: Vec<Change>,
    /// All of these must hold. With none, the clause applies everywhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<Environment>,
}

/// What stands on the two sides of an arrow.
///
/// Each piece of the result takes the place of one segment of the target, and any left over follow
/// the last. Boundaries inside the target stay where they are.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The segments that change; none for an insertion.
    pub target: Vec<Segment>,
    /// What they become; nothing for a deletion.
    pub result: Vec<Piece>,
}

/// One segment of a result: `t`, `[-voice]`, `[αplace]`, `C₁` or `V₂[-long]`.
///
/// With features, it is the segment that differs from its source in just those. If there is none,
/// it is the source itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// The segment that it starts from.
    pub source: Source,
    /// The values that it takes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Spec>,
    /// The values that it takes from the target or an environment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Variable>,
}

/// Where a [`Piece`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// This symbol.
    Symbol(Symbol),
    /// The segment of the target whose place it takes.
    Target,
    /// The segment with this index.
    Index(u8),
}

/// What must stand around a target: `left _ right`. Both sides are in the order of the word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// What ends where the target starts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Element>,
    /// What starts where the target ends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub right: Vec<Element>,
    /// What it may pass over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
}

/// What limits an environment that reaches over a distance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// `on the tier T`: both sides see only these segments, and `…` stands for the others.
    Of(Class),
    /// `blocked by B`: `…` holds none of these.
    BlockedBy(Class),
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

impl Rule {
    /// An obligatory rule that applies everywhere at once.
    pub fn new(clauses: Vec<Clause>) -> Self {
        Self { clauses, ..Self::default() }
    }

    /// Each of its changes, in every clause.
    pub fn changes(&self) -> impl Iterator<Item = &Change> + Clone {
        self.clauses.iter().flat_map(|clause| &clause.changes)
    }

    /// Whether it inserts, rather than rewrites.
    pub fn inserts(&self) -> bool {
        self.changes().any(|change| change.target.is_empty())
    }

    /// Whether it is applied in the likeliest derivation: it is not optional, or is at least as
    /// likely to apply as not.
    pub fn is_usual(&self) -> bool {
        self.rate.is_none_or(|rate| rate >= Rate::EVEN)
    }

    /// Whether it mentions syllables or their boundaries.
    pub fn needs_syllables(&self) -> bool {
        let mut elements = self.clauses.iter().flat_map(Clause::elements);
        elements.any(|element| matches!(element, Element::SyllableEdge | Element::Syllable(_)))
    }
}

impl Rate {
    /// As likely as not.
    pub const EVEN: Self = Self(500);

    /// The rate nearest to a probability.
    pub fn of(probability: f64) -> Self {
        Self(((probability * 1000.0).round() as u16).clamp(1, 999))
    }

    /// The rate as a probability.
    pub fn probability(self) -> f64 {
        f64::from(self.0) / 1000.0
    }
}

impl Clause {
    /// These changes, wherever all of these environments hold.
    pub fn new(changes: Vec<Change>, environments: Vec<Environment>) -> Self {
        Self { changes, environments }
    }

    /// Every element of its environments, at any depth.
    pub fn elements(&self) -> Vec<&Element> {
        let sides = self.environments.iter().flat_map(|it| it.left.iter().chain(&it.right));
        let mut all: Vec<&Element> = sides.collect();
        let mut next = 0;
        while let Some(&element) = all.get(next) {
            all.extend(element.patterns().iter().flatten());
            next += 1;
        }
        all
    }

    /// Every segment of its targets and its environments.
    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        let targets = self.changes.iter().flat_map(|change| &change.target);
        targets.chain(self.elements().into_iter().filter_map(Element::as_segment))
    }
}

impl Change {
    /// `target → result`.
    pub fn new(target: impl Into<Segment>, result: impl IntoIterator<Item: Into<Piece>>) -> Self {
        Self { target: vec![target.into()], result: result.into_iter().map(Into::into).collect() }
    }

    /// `∅ → result`.
    pub fn insert(result: impl IntoIterator<Item: Into<Piece>>) -> Self {
        Self { target: Vec::new(), result: result.into_iter().map(Into::into).collect() }
    }

    /// `target → ∅`.
    pub fn delete(target: impl Into<Segment>) -> Self {
        Self { target: vec![target.into()], result: Vec::new() }
    }
}

impl Piece {
    /// `[-voice]`: the target with these values.
    pub fn shifted(values: Vec<Spec>) -> Self {
        Self { source: Source::Target, values, variables: Vec::new() }
    }

    /// `[αback]`: the target with the values of these variables.
    pub fn agreeing(variables: Vec<Variable>) -> Self {
        Self { source: Source::Target, values: Vec::new(), variables }
    }

    /// `C₁`: a copy of the segment with this index.
    pub fn copy(index: u8) -> Self {
        Self { source: Source::Index(index), values: Vec::new(), variables: Vec::new() }
    }
}

impl From<Symbol> for Piece {
    fn from(symbol: Symbol) -> Self {
        Self { source: Source::Symbol(symbol), values: Vec::new(), variables: Vec::new() }
    }
}

impl Environment {
    /// `left _ right`.
    pub fn new(left: Vec<Element>, right: Vec<Element>) -> Self {
        Self { left, right, tier: None }
    }

    /// An environment with only one side, whose elements are given from the target outwards.
    pub fn outwards(side: Side, mut elements: Vec<Element>) -> Self {
        if side == Side::Left {
            elements.reverse();
            Self::new(elements, Vec::new())
        } else {
            Self::new(Vec::new(), elements)
        }
    }

    /// The same environment with a tier or with blockers.
    pub fn limited(self, tier: Tier) -> Self {
        Self { tier: Some(tier), ..self }
    }

    /// The elements on one side, in the order of the word.
    pub fn side(&self, side: Side) -> &[Element] {
        if side == Side::Left { &self.left } else { &self.right }
    }
}

impl Side {
    /// The other side.
    pub fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}
