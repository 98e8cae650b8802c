//! Segments described by phonological features.

use crate::symbol::Alphabet;

/// The value of one feature for one segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// `+`
    Plus,
    /// `-`
    Minus,
    /// `0` or `?`: the feature does not apply, or is left open.
    Unspecified,
}

/// A table with one row for each segment and one column for each feature.
#[derive(Clone, Debug, Default)]
pub struct FeatureTable {
    /// The names of the features.
    pub features: Vec<String>,
    /// The segments, in composed form and in the order of their rows.
    pub segments: Alphabet,
    /// For each segment, its value for each feature.
    pub rows: Vec<Vec<Value>>,
}

impl FeatureTable {
    /// The row of the segment with this name, if the table has it.
    pub fn values(&self, segment: &str) -> Option<&[Value]> {
        self.segments.get(segment).map(|symbol| self.rows[symbol.index()].as_slice())
    }
}
