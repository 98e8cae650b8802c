//! Segments described by phonological features.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::report::{counted, listed};
use crate::symbol::Alphabet;
use crate::text::normalize;
use crate::{Error, Result};

/// How many columns or segments a note lists.
const LISTED: usize = 12;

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

impl Value {
    /// The value that a cell of a table spells, in any of the usual ways.
    pub fn parse(cell: &str) -> Option<Self> {
        match cell {
            "+" | "+1" | "1" => Some(Self::Plus),
            "-" | "−" | "–" | "-1" => Some(Self::Minus),
            "0" | "?" | "±" | "+/-" | "NA" | "" => Some(Self::Unspecified),
            // A contour such as `+,-` changes within the segment, so it has neither value.
            _ if cell.contains(',')
                && cell.split(',').all(|it| Self::parse(it.trim()).is_some()) =>
            {
                Some(Self::Unspecified)
            }
            _ => None,
        }
    }
}

/// `+`, `-` or `0`.
impl AsRef<str> for Value {
    fn as_ref(&self) -> &str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Unspecified => "0",
        }
    }
}

/// A feature specification, such as `-voice`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "(usize, Sign)")]
pub struct Spec {
    /// A column of the feature table.
    pub feature: usize,
    /// The value that is asked for.
    pub sign: Sign,
}

impl From<Spec> for (usize, Sign) {
    fn from(spec: Spec) -> Self {
        (spec.feature, spec.sign)
    }
}

/// The value that a [`Spec`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Sign {
    /// `+`
    #[serde(rename = "+")]
    Plus,
    /// `-`
    #[serde(rename = "-")]
    Minus,
    /// Either of them, as against no value.
    #[serde(rename = "±")]
    Either,
}

/// A table with one row for each segment and one column for each feature.
///
/// ```
/// use residuo::segments::{FeatureTable, Value};
///
/// let table = FeatureTable::new(&["son", "voi"], [("t", ["-", "-"]), ("d", ["-", "+"])])?;
/// assert_eq!(table.values("d"), Some(&[Value::Minus, Value::Plus][..]));
/// # Ok::<(), residuo::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FeatureTable {
    /// The names of the features.
    pub features: Vec<String>,
    /// The segments, in composed form and in the order of their rows.
    pub segments: Alphabet,
    /// For each segment, its value for each feature.
    pub rows: Vec<Vec<Value>>,
    /// The columns and lines of its file that hold no features.
    pub(crate) unused: Vec<String>,
    /// The segments that its file gives two different rows, each with the line of the second.
    pub(crate) conflicts: BTreeMap<String, u64>,
}

impl FeatureTable {
    /// A table of these features, in which each segment has its values as [`Value`]s or as text.
    pub fn new<Cell: AsRef<str>>(
        features: &[impl AsRef<str>],
        segments: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[Cell]>)>,
    ) -> Result<Self> {
        let mut table = Self::of_features(features)?;
        for (segment, values) in segments {
            table.add(segment.as_ref(), values.as_ref())?;
        }
        Ok(table)
    }

    /// A table with no segments yet. Each feature must have a name of its own.
    pub fn of_features(features: &[impl AsRef<str>]) -> Result<Self> {
        let features: Vec<String> = features.iter().map(|name| name.as_ref().to_owned()).collect();
        let mut seen = Alphabet::default();
        for (column, name) in features.iter().enumerate() {
            if name.is_empty() {
                return Err(Error::data("a feature has no name; name it, or remove its column"));
            }
            if seen.intern(name).index() != column {
                return Err(Error::data(format!("two features are named {name}; rename one")));
            }
        }
        Ok(Self { features, ..Self::default() })
    }

    /// Adds a segment. Values that are missing at the end are unspecified.
    pub fn add(&mut self, segment: &str, values: &[impl AsRef<str>]) -> Result<()> {
        match self.add_unless_different(segment, values)? {
            true => Ok(()),
            false => Err(conflict(segment)),
        }
    }

    /// Adds a segment, and says whether the table now has these values for it.
    pub(crate) fn add_unless_different(
        &mut self,
        segment: &str,
        values: &[impl AsRef<str>],
    ) -> Result<bool> {
        let segment = normalize(segment);
        if segment.is_empty() {
            return Err(Error::data("the row has no segment in its first cell"));
        }
        if values.len() > self.features.len() {
            return Err(Error::data(format!(
                "{segment} has {}, but the table names {}",
                counted(values.len(), "value"),
                counted(self.features.len(), "feature")
            )));
        }
        let mut row = Vec::new();
        for (column, feature) in self.features.iter().enumerate() {
            let cell = values.get(column).map_or("", AsRef::as_ref);
            row.push(Value::parse(cell).ok_or_else(|| {
                Error::data(format!(
                    "{segment} has the value {cell:?} for {feature}; write +, -, or 0 where it has none"
                ))
            })?);
        }
        let position = self.segments.intern(&segment).index();
        if position == self.rows.len() {
            self.rows.push(row.clone());
        }
        Ok(self.rows[position] == row)
    }

    /// The table for data with these symbols, and what the user should hear about it.
    ///
    /// It loses the segments whose rows conflict, and gains the other spelling of any `g`.
    pub(crate) fn fitted_to(&self, symbols: &Alphabet) -> Result<(Self, Vec<String>)> {
        if let Some((segment, &line)) =
            self.conflicts.iter().find(|(it, _)| symbols.get(it).is_some())
        {
            return Err(conflict(segment).on_line(line));
        }
        let mut fitted = Self { features: self.features.clone(), ..Self::default() };
        for (segment, row) in self.segments.names().zip(&self.rows) {
            if !self.conflicts.contains_key(segment) {
                fitted.add(segment, row)?;
                let twins = [segment.replace('ɡ', "g"), segment.replace('g', "ɡ")];
                for twin in twins.iter().filter(|twin| self.values(twin).is_none()) {
                    if twin == "g" || symbols.get(twin).is_some() {
                        fitted.add_unless_different(twin, row)?;
                    }
                }
            }
        }
        let mut notes = Vec::new();
        if !self.unused.is_empty() {
            notes.push(format!(
                "not used, as they hold no features: {}",
                listed(&self.unused, ", ", LISTED)
            ));
        }
        if !self.conflicts.is_empty() {
            let segments = listed(self.conflicts.keys(), " ", LISTED);
            notes.push(format!(
                "left out, as their rows disagree and the data lacks them: {segments}"
            ));
        }
        Ok((fitted, notes))
    }

    /// The row of the segment with this name, if the table has it.
    pub fn values(&self, segment: &str) -> Option<&[Value]> {
        self.rows.get(self.segments.get(segment)?.index()).map(Vec::as_slice)
    }

    /// Whether the table has this segment, with a value that meets `spec`.
    pub fn has(&self, segment: &str, spec: Spec) -> bool {
        match self.values(segment).and_then(|row| row.get(spec.feature)) {
            Some(Value::Plus) => spec.sign != Sign::Minus,
            Some(Value::Minus) => spec.sign != Sign::Plus,
            _ => false,
        }
    }
}

fn conflict(segment: &str) -> Error {
    Error::data(format!("{segment} has an earlier row with other values; remove one of the two"))
}
