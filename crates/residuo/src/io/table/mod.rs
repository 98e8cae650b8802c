//! The one door for data files.
//!
//! A file passes through these stages, each in a module of its own:
//!
//! 1. `source` gives bytes that can be read again, and `decode` makes blocks of lines of them.
//! 2. `format` says how lines hold cells, and `syntax` splits them. A `workbook`, or a table in
//!    `memory`, has cells already.
//! 3. `columns` finds the header, looks at the cells, and says what each column is for.
//! 4. `rows` makes a row of each line's cells, and `events` groups a log's rows into traces.
//! 5. `symbols` says how the words split.
//!
//! Decisions are taken from the head of a file where no later row could change them, and from a
//! pass over all of it otherwise. Every row is then checked against them.

mod cell;
mod columns;
mod dataset;
mod decode;
mod events;
mod format;
mod layout;
mod lengths;
mod memory;
mod options;
mod order;
mod part;
mod queries;
mod rows;
mod small;
mod source;
mod summary;
mod symbols;
mod syntax;
mod workbook;

pub use dataset::{Dataset, Expected};
pub use memory::Table;
pub use options::{Format, ReadOptions};
pub use queries::read_queries;
#[doc(hidden)]
pub use small::read_cells;
#[doc(hidden)]
pub use small::read_text;
pub use source::Source;

use crate::{Error, Result};

/// How many rows make the head of a file.
const HEAD_ROWS: usize = 1000;

/// The cells of one row, without the spaces around them. A blank row has none.
struct Record<'a> {
    line: u64,
    cells: &'a [&'a str],
    /// The same cells, except that a spreadsheet's numbers and dates are exact, not as shown.
    values: &'a [&'a str],
}

/// What is shown each record in turn.
type Visit<'v> = &'v mut dyn FnMut(&Record<'_>) -> Result<()>;

/// A fault in the data on this line.
#[cold]
fn fault(line: u64, message: impl Into<crate::Message>) -> Error {
    Error::data(message).on_line(line)
}

/// Names the file in an error that was met while reading it.
fn blame(mut error: Error, file: &str) -> Error {
    if let Error::Limit { what, .. } = &mut error {
        what.push(format!(" in {file}"));
    }
    error.in_file(file)
}
