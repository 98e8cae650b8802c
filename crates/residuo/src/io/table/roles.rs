//! What each column of a file is for.

use super::header::Header;
use crate::corpus::{Layout, Shape};

/// What each column is for. Columns are counted from 0.
#[derive(Clone, Debug)]
pub(super) struct Roles {
    pub shape: Shape,
    pub header: Option<Header>,
    /// The word; the input and the output; or the cells of morphology, where none means all.
    pub words: Vec<usize>,
    /// What the cells of morphology hold, if that is clear.
    pub layout: Option<Layout>,
    /// In a log, this is the case.
    pub id: Option<usize>,
    pub count: Option<usize>,
    pub label: Option<usize>,
    pub rating: Option<usize>,
    /// Whether each row is one event of a trace.
    pub is_log: bool,
    pub order: Option<usize>,
    pub ignored: Vec<usize>,
    /// The labels of valid words, where they are not the usual ones.
    pub positive: Vec<String>,
    /// Those of them that no row has.
    pub unseen_positive: Vec<String>,
    /// Any cell past this many must be empty.
    pub widest: usize,
    /// Whether a short row stands for one whose last cells are empty.
    pub pads_rows: bool,
    /// Whether a cell could hold a tab or a line break, which must not pass for a symbol.
    pub may_hold_breaks: bool,
}

impl Roles {
    /// One word on each row.
    pub fn words() -> Self {
        Self {
            shape: Shape::Words,
            header: None,
            words: vec![0],
            layout: None,
            id: None,
            count: None,
            label: None,
            rating: None,
            is_log: false,
            order: None,
            ignored: Vec::new(),
            positive: Vec::new(),
            unseen_positive: Vec::new(),
            widest: usize::MAX,
            pads_rows: false,
            may_hold_breaks: false,
        }
    }

    pub fn used(&self) -> Vec<usize> {
        let others = [self.id, self.count, self.label, self.rating, self.order];
        self.words.iter().copied().chain(others.into_iter().flatten()).collect()
    }

    /// Whether a line is below the title and the header.
    #[inline]
    pub fn is_data(&self, line: u64) -> bool {
        self.header.as_ref().is_none_or(|header| line > header.line)
    }

    pub fn name(&self, column: usize) -> Option<&str> {
        let name = self.header.as_ref()?.names.get(column)?;
        Some(name.as_str()).filter(|name| !name.is_empty())
    }

    /// Columns as an option takes them: by their names, where those need no quotes, or by number.
    pub fn option_value(&self, columns: &[usize]) -> String {
        let is_plain = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let spelt = |&at: &usize| {
            self.name(at).filter(is_plain).map_or_else(|| (at + 1).to_string(), str::to_owned)
        };
        columns.iter().map(spelt).collect::<Vec<_>>().join(",")
    }

    /// Leaves out the answers, so that nothing in them can stop `apply`.
    pub fn keep_only_inputs(&mut self, is_picked: bool) {
        (self.count, self.label, self.rating, self.pads_rows) = (None, None, None, true);
        if self.widest > 1 || self.shape == Shape::Morphology {
            self.widest = usize::MAX;
        }
        match self.shape {
            Shape::Morphology if self.header.is_none() && !is_picked => self.words.clear(),
            Shape::Morphology => {}
            _ => self.words.resize(1, usize::from(self.id == Some(0))),
        }
    }
}
