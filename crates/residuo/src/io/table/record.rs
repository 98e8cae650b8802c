//! The cells of one row, and errors that say where they stand.

use crate::{Error, Message, Result};

/// How many rows make the head of a file.
pub(super) const HEAD_ROWS: usize = 1000;
/// The most cells in one row, as in a spreadsheet.
pub(super) const MAX_COLUMNS: usize = 16_384;

/// The cells of one row, without the spaces around them. A blank row has none.
pub(super) struct Record<'a> {
    pub line: u64,
    pub cells: &'a [&'a str],
    /// The same cells, except that a spreadsheet's numbers and dates are exact, not as shown.
    pub values: &'a [&'a str],
    /// Why a line that is not blank has no cells.
    pub unread: Option<Unread>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unread {
    /// The pattern for a raw log does not match it.
    Unmatched,
    /// It stands among JSON objects.
    NotAnObject,
}

impl<'a> Record<'a> {
    #[inline(always)]
    pub fn new(line: u64, cells: &'a [&'a str]) -> Self {
        let cells = if cells.iter().all(|cell| cell.is_empty()) { &[] } else { cells };
        Self { line, cells, values: cells, unread: None }
    }

    pub fn unread(line: u64, why: Unread) -> Self {
        Self { unread: Some(why), ..Self::new(line, &[]) }
    }
}

/// What is shown each record in turn.
pub(super) type Visit<'v> = &'v mut dyn FnMut(&Record<'_>) -> Result<()>;

/// A fault in the data on this line.
#[cold]
pub(super) fn fault(line: u64, message: impl Into<Message>) -> Error {
    Error::data(message).on_line(line)
}

#[cold]
pub(super) fn too_many_cells(line: u64) -> Error {
    Error::limit("cells in one row", MAX_COLUMNS).on_line(line)
}

/// Names the file in an error that was met while reading it.
pub(super) fn blame(mut error: Error, file: &str) -> Error {
    if let Error::Limit { what, .. } = &mut error {
        what.push(format!(" in {file}"));
    }
    error.in_file(file)
}
