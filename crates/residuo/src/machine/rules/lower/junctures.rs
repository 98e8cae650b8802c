//! What may stand between two segments, and the demands that a pattern makes on it.

use std::ops::{BitOr, Sub};

use crate::machine::rules::Segments;
use crate::machine::rules::lowered::{BREAK, Regex};
use crate::symbol::Symbol;

/// What a pattern asks of one juncture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Demands(u8);

impl Demands {
    pub const NONE: Self = Self(0);
    pub const MORPHEME: Self = Self(1);
    pub const SYLLABLE: Self = Self(2);
    /// It has a stress mark.
    pub const STRESSED: Self = Self(4);
    /// It has none.
    pub const UNSTRESSED: Self = Self(8);
    /// It is the end of the word that lies away from the target.
    pub const EDGE: Self = Self(16);
    /// No demand, but a note that this is the juncture next to the target.
    pub const FIRST: Self = Self(32);
    /// Those that an edge of the word meets.
    pub const BOUNDARIES: Self = Self(Self::MORPHEME.0 | Self::SYLLABLE.0);

    /// Every combination of those that symbols can meet, with each after its subsets.
    pub fn combinations() -> impl Iterator<Item = Self> {
        (0..(Self::STRESSED | Self::UNSTRESSED).0).map(Self)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Demands {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Demands {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The junctures of the words that one rule reads.
#[derive(Clone)]
pub struct Junctures {
    /// The symbols that may be passed over.
    pub passed: Vec<Symbol>,
    pub morpheme: Vec<Symbol>,
    pub syllable: Vec<Symbol>,
    pub stress: Vec<Symbol>,
    /// What lies just outside a whole juncture: a segment, or the edge.
    pub outside: Regex,
}

impl Junctures {
    pub fn new(segments: &Segments<'_>, has_breaks: bool) -> Self {
        let breaks = has_breaks.then_some(BREAK);
        let mut passed = segments.marks();
        passed.extend(breaks);
        passed.sort_unstable();
        let outside = if passed.is_empty() {
            Regex::empty()
        } else {
            Regex::set(super::every_segment(segments)).or(Regex::Edge)
        };
        Self {
            passed,
            morpheme: segments.morpheme_boundary.into_iter().collect(),
            syllable: segments.syllable_boundary.into_iter().chain(breaks).collect(),
            stress: segments.stress_marks.clone(),
            outside,
        }
    }

    /// A juncture that meets these demands, and has a segment beyond it.
    pub fn inner(&self, demands: Demands) -> Regex {
        if demands.has(Demands::EDGE) || demands.has(Demands::STRESSED | Demands::UNSTRESSED) {
            return Regex::never();
        }
        let is_barred = |it: &Symbol| demands.has(Demands::UNSTRESSED) && self.stress.contains(it);
        let run = Regex::set(self.passed.iter().copied().filter(|it| !is_barred(it))).star();
        let kinds = [
            (Demands::MORPHEME, &self.morpheme),
            (Demands::SYLLABLE, &self.syllable),
            (Demands::STRESSED, &self.stress),
        ];
        let mut orders = Vec::new();
        for (kind, symbols) in kinds.into_iter().filter(|(kind, _)| demands.has(*kind)) {
            orders.push(Regex::set(symbols.iter().copied()).then(self.inner(demands - kind)));
        }
        if orders.is_empty() { run } else { run.then(Regex::choice(orders)) }
    }

    /// The juncture at which a pattern ends, read away from the target.
    pub fn outer(&self, mut demands: Demands) -> Regex {
        if self.stress.is_empty() {
            demands = demands - Demands::UNSTRESSED;
        }
        if demands == Demands::NONE {
            return Regex::empty();
        }
        let at_edge = self.inner(demands - Demands::EDGE - Demands::BOUNDARIES).then(Regex::Edge);
        let mut within = self.inner(demands);
        if demands.has(Demands::UNSTRESSED) {
            within = within.then(self.outside.clone());
        }
        within.or(at_edge)
    }
}
