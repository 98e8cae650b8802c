//! What the cells of each column are like. Nothing here depends on the order of the rows.

use super::cell::{is_number, label, number};

/// The most distinct values that make a handful.
const HANDFUL: usize = 12;
/// How many distinct values of a column are kept.
const KEPT: usize = 2 * HANDFUL;

/// What is true of all the filled cells of a column.
#[derive(Clone)]
pub struct Column {
    /// How many rows reach this column.
    present: u64,
    /// How many of those have something in it.
    filled: u64,
    pub all_labels: bool,
    pub all_numbers: bool,
    pub has_negative: bool,
    /// The least number between 0 and 1, or else 1.
    pub unit: f64,
    /// Whether one is a label of the option `positive`.
    pub has_positive: bool,
    /// Whether they are one text with different numbers in it, or long hexadecimal codes.
    all_ids: bool,
    /// The first distinct values.
    pub values: Vec<String>,
}

impl Column {
    const EMPTY: Self = Self {
        present: 0,
        filled: 0,
        all_labels: true,
        all_numbers: true,
        has_negative: false,
        unit: 1.0,
        has_positive: false,
        all_ids: true,
        values: Vec::new(),
    };

    #[inline]
    fn add(&mut self, cell: &str, value: &str, positive: &[String]) {
        self.present += 1;
        if cell.is_empty() {
            return;
        }
        self.filled += 1;
        if self.values.len() < KEPT {
            if self.values.iter().any(|known| known == cell) {
                return;
            }
            self.values.push(cell.to_owned());
        }
        self.all_labels = self.all_labels && label(cell).is_some();
        self.all_numbers = self.all_numbers && is_number(value);
        if matches!(
            value.as_bytes(),
            [b'0' | b'.', _, ..] | [b'1'..=b'9', .., b'-', _] | [b'1'..=b'9', .., b'-', _, _]
        ) {
            self.unit =
                number(value).filter(|&it| it > 0.0).map_or(self.unit, |it| it.min(self.unit));
        }
        self.has_negative |= value.starts_with('-');
        self.all_ids = self.all_ids && are_like_ids(cell, &self.values[0]);
        self.has_positive = self.has_positive || positive.iter().any(|label| label == cell);
    }

    pub fn is_filled(&self) -> bool {
        self.filled > 0
    }

    pub fn surely_lacks(&self, value: &String) -> bool {
        self.values.len() < KEPT && !self.values.contains(value)
    }

    pub fn is_text(&self) -> bool {
        !self.all_labels && !self.all_numbers
    }
}

/// Whether two cells look like ids of one kind: `blk_17` and `blk_-204`, or two UUIDs.
#[inline]
pub fn are_like_ids(one: &str, other: &str) -> bool {
    const SHORTEST_CODE: usize = 8;
    let is_code = |id: &str| {
        id.len() >= SHORTEST_CODE
            && id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
            && id.bytes().any(|byte| byte.is_ascii_digit())
    };
    stem(one).is_some_and(|shared| stem(other) == Some(shared)) || (is_code(one) && is_code(other))
}

/// What comes before the number that ends an id. `case 17` has a stem, and the trace `e5 e22` none.
#[inline]
fn stem(id: &str) -> Option<&str> {
    let stem = id.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_trace = stem.contains(' ') && stem.contains(|c: char| c.is_ascii_digit());
    (id.ends_with(|c: char| c.is_ascii_digit()) && !is_trace).then_some(stem)
}

/// The columns of some rows.
#[derive(Default)]
pub struct Profile {
    columns: Vec<Column>,
    pub rows: u64,
    first_width: usize,
    /// Whether some row has one text twice, as pairs do and labelled words do not.
    has_copy: bool,
}

impl Profile {
    /// Adds a row that is not blank.
    #[inline]
    pub fn add(&mut self, cells: &[&str], values: &[&str], positive: &[String]) {
        if self.columns.len() < cells.len() {
            self.columns.resize(cells.len(), Column::EMPTY);
        }
        if self.rows == 0 {
            self.first_width = cells.len();
        }
        self.rows += 1;
        self.has_copy = self.has_copy || matches!(cells, [one, other, ..] if one == other);
        for ((column, cell), value) in self.columns.iter_mut().zip(cells).zip(values) {
            column.add(cell, value, positive);
        }
    }

    /// Lets short rows stand for rows whose last cells are empty, as they do in a sheet.
    pub fn pad_rows(&mut self) {
        self.columns.iter_mut().for_each(|column| column.present = self.rows);
    }

    pub fn column(&self, at: usize) -> &Column {
        static EMPTY: Column = Column::EMPTY;
        self.columns.get(at).unwrap_or(&EMPTY)
    }

    /// How many cells the widest row has.
    pub fn widest(&self) -> usize {
        self.columns.len()
    }

    /// The columns that hold something, apart from those that only a few rows stray into.
    pub fn filled_columns(&self) -> Vec<usize> {
        let is_usual =
            |at: usize| 2 * self.columns[at].present + u64::from(at < self.first_width) > self.rows;
        (0..self.widest()).filter(|&at| self.columns[at].is_filled() && is_usual(at)).collect()
    }

    /// Whether the rows end in at least three different columns.
    pub fn is_ragged(&self) -> bool {
        let filled = self.columns.iter().filter(|column| column.is_filled());
        let mut reached: Vec<u64> = filled.map(|column| column.present).collect();
        reached.dedup();
        reached.len() > 2
    }

    /// Whether further rows could only agree with these, or be refused.
    pub fn is_settled(&self) -> bool {
        let is_free = |column: &Column| column.is_text() && column.values.len() == KEPT;
        match &self.columns[..] {
            [] => false,
            [_] => true,
            columns => !columns[0].all_ids && columns.iter().all(is_free),
        }
    }

    pub fn has_ids(&self, at: usize) -> bool {
        let column = self.column(at);
        column.all_ids && !self.has_copy && column.values.len() as u64 >= self.rows.min(2)
    }

    /// Whether many words share a few values in column `at`, which may then be labels.
    pub fn has_handful(&self, words: usize, at: usize) -> bool {
        let words = self.column(at).filled.min(self.column(words).values.len() as u64) as usize;
        let values = self.column(at).values.len();
        values <= HANDFUL && words > 2 && 2 * words >= 3 * values && !self.has_copy
    }
}
