//! Telling what stands between the cells of a text.

use super::cell::trimmed;
use super::syntax::{Syntax, head};

pub(super) const QUOTED_TSV: Syntax = Syntax::csv(b'\t');
pub(super) const COMMAS: Syntax = Syntax::csv(b',');
pub(super) const SEMICOLONS: Syntax = Syntax::csv(b';');

/// The syntax of a text that is known to be a table.
pub(super) fn of_table(text: &str) -> Syntax {
    match separator(text) {
        Some(b'\t') | None => Syntax::TSV,
        Some(separator) => Syntax::csv(separator),
    }
}

pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (&str, u64)> + Clone {
    text.lines().zip(1..).filter(|(line, _)| !trimmed(line).is_empty())
}

/// Whether most lines have this separator.
pub(super) fn usual(text: &str, separator: u8) -> bool {
    let has_it = |(line, _): &(&str, u64)| line.trim_end().as_bytes().contains(&separator);
    2 * filled_lines(text).filter(has_it).count() > filled_lines(text).count()
}

/// The likeliest separator, if most lines have one.
pub(super) fn separator(text: &str) -> Option<u8> {
    match [b'\t', b',', b';'].map(|separator| usual(text, separator)) {
        [true, ..] => Some(b'\t'),
        [_, true, true] if evenness(text, SEMICOLONS) > evenness(text, COMMAS) => Some(b';'),
        [_, true, true]
            if text.split(',').skip(1).all(|rest| rest.starts_with(char::is_numeric)) =>
        {
            Some(b';')
        }
        [_, true, _] => Some(b','),
        [_, _, true] => Some(b';'),
        _ => None,
    }
}

/// How many rows have the commonest number of cells, where that is more than one.
fn evenness(text: &str, syntax: Syntax) -> usize {
    let (table, _) = head(text, syntax, false);
    let widths = table.filled_rows().map(|(_, cells)| cells.len());
    let mut widths: Vec<usize> = widths.filter(|&width| width > 1).collect();
    widths.sort_unstable();
    widths.chunk_by(PartialEq::eq).map(<[usize]>::len).max().unwrap_or(0)
}
