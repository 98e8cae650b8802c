//! Telling what stands between the cells of a text.

use super::cell::trimmed;
use super::syntax::{Syntax, head};

const COMMAS: Syntax = Syntax::csv(b',');
const SEMICOLONS: Syntax = Syntax::csv(b';');
/// The syntaxes that a header can show, with those of tabs first.
pub(super) static WITH_HEADERS: [Syntax; 6] =
    [Syntax::TSV, Syntax::csv(b'\t'), COMMAS, SEMICOLONS, Syntax::csv(b'|'), Syntax::csv(b' ')];

/// The syntax of a text that is known to be a table.
pub(super) fn of_table(text: &str) -> Syntax {
    match separator(text) {
        Some(b'\t')
            if data_lines(text).iter().all(|it| it.starts_with('"') && it.contains("\"\t")) =>
        {
            Syntax::csv(b'\t')
        }
        Some(b'\t') | None => Syntax::TSV,
        Some(separator) => Syntax::csv(separator),
    }
}

/// The lines that are not blank, without any that may be comments beside others.
pub(super) fn data_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().filter(|line| !trimmed(line).is_empty()).collect();
    let is_plain = |line: &&str| !line.starts_with('#') && !line.starts_with(";;; ");
    if lines.iter().any(is_plain) {
        lines.retain(is_plain);
    }
    lines.into_iter().map(str::trim_end).collect()
}

/// Whether most lines have this separator.
pub(super) fn usual(text: &str, separator: u8) -> bool {
    let lines = data_lines(text);
    2 * lines.iter().filter(|line| line.as_bytes().contains(&separator)).count() > lines.len()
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
    let (table, _) = head(text, &syntax, false);
    let widths = table.filled_rows().map(|(_, cells)| cells.len());
    let mut widths: Vec<usize> = widths.filter(|&width| width > 1).collect();
    widths.sort_unstable();
    widths.chunk_by(PartialEq::eq).map(<[usize]>::len).max().unwrap_or(0)
}
