//! Splitting lines into cells.

use memchr::memchr;

use super::cell::trimmed;
use super::decode::{Block, MAX_ROW_BYTES, row_too_long};
use super::json_lines::JsonLines;
use super::lengths::{LengthParser, Lengths};
use super::memory::Table;
use super::pattern::LinePattern;
use super::record::{MAX_COLUMNS, Record, Visit, fault, too_many_cells};
use super::spaced::Spaced;
use crate::{Error, Result};

/// How the lines of a text hold cells.
#[derive(Clone, Debug)]
pub(super) enum Syntax {
    /// Each line is one cell.
    Lines,
    /// A separator stands between cells, and double quotes may protect it.
    Separated {
        separator: u8,
        quotes: bool,
    },
    /// Each row states its length, as in Abbadingo and PAutomaC.
    Lengths(Lengths),
    Spaced(Spaced),
    Json(JsonLines),
    Pattern(LinePattern),
}

impl Syntax {
    pub const TSV: Self = Self::Separated { separator: b'\t', quotes: false };

    pub const fn csv(separator: u8) -> Self {
        Self::Separated { separator, quotes: true }
    }

    /// The names of the columns, where the syntax itself gives them.
    pub fn columns(&self) -> Option<Vec<String>> {
        match self {
            Self::Json(json) => Some(json.columns.iter().cloned().collect()),
            Self::Pattern(pattern) => Some(pattern.columns.clone()),
            _ => None,
        }
    }

    pub fn parser(&self) -> Parser<'_> {
        match *self {
            Self::Spaced(spaced) => Parser::Spaced(spaced),
            Self::Json(ref json) => Parser::Json(json),
            Self::Pattern(ref pattern) => Parser::Pattern(pattern),
            Self::Lines => Parser::Plain(b'\n'),
            Self::Separated { separator, quotes: false } => Parser::Plain(separator),
            Self::Separated { separator, quotes: true } => {
                Parser::Quoted(QuoteParser { separator, ..Default::default() })
            }
            Self::Lengths(lengths) => Parser::Lengths(LengthParser::new(lengths)),
        }
    }
}

/// The rows of the first lines of a file, up to the first fault, and that fault.
pub(super) fn head(text: &str, syntax: &Syntax, is_whole: bool) -> (Table, Result<()>) {
    let (mut table, mut parser) = (Table::default(), syntax.parser());
    let parsed = parser.feed(Block { first_line: 1, text }, &mut |record| {
        table.push_row(record.line, record.cells);
        Ok(())
    });
    (table, parsed.and_then(|()| if is_whole { parser.finish() } else { Ok(()) }))
}

/// Makes records of the blocks that it is given in turn.
pub(super) enum Parser<'a> {
    Spaced(Spaced),
    Json(&'a JsonLines),
    Pattern(&'a LinePattern),
    Plain(u8),
    Quoted(QuoteParser),
    Lengths(LengthParser),
}

impl Parser<'_> {
    pub fn feed(&mut self, block: Block<'_>, visit: Visit<'_>) -> Result<()> {
        let mut lines = block.text.split_terminator('\n').zip(block.first_line..);
        match self {
            Self::Spaced(spaced) => {
                lines.try_for_each(|(text, line)| visit(&Record::new(line, &spaced.cells(text))))
            }
            Self::Json(json) => lines.try_for_each(|(text, line)| json.feed(text, line, visit)),
            Self::Pattern(pattern) => {
                lines.try_for_each(|(text, line)| pattern.feed(text, line, visit))
            }
            Self::Plain(separator) => split_plain(block, *separator, visit),
            Self::Quoted(parser) if !parser.is_open && !block.text.contains('"') => {
                split_plain(block, parser.separator, visit)
            }
            Self::Quoted(parser) => {
                lines.try_for_each(|(text, line)| parser.feed(text, line, visit))
            }
            Self::Lengths(parser) => {
                lines.try_for_each(|(text, line)| parser.feed(text, line, visit))
            }
        }
    }

    /// Checks that the text may end here.
    pub fn finish(&self) -> Result<()> {
        match self {
            Self::Quoted(parser) if parser.is_open => Err(parser.bad_quote("is never closed")),
            Self::Lengths(parser) => parser.finish(),
            _ => Ok(()),
        }
    }
}

fn split_plain(block: Block<'_>, separator: u8, visit: Visit<'_>) -> Result<()> {
    let (text, bytes) = (block.text, block.text.as_bytes());
    let (mut cells, mut start, mut line) = (Vec::new(), 0, block.first_line);
    for offset in (0..bytes.len()).step_by(8) {
        let mut ends = ends_among_eight(&bytes[offset..], separator);
        while ends != 0 {
            let end = offset + ends.trailing_zeros() as usize / 8;
            ends &= ends - 1;
            cells.push(trimmed(&text[start..end]));
            start = end + 1;
            if bytes[end] == b'\n' {
                visit(&Record::new(line, &cells))?;
                cells.clear();
                line += 1;
            } else if cells.len() >= MAX_COLUMNS {
                return Err(too_many_cells(line));
            }
        }
    }
    if start < text.len() || !cells.is_empty() {
        cells.push(trimmed(&text[start..]));
        visit(&Record::new(line, &cells))?;
    }
    Ok(())
}

/// The top bit of each of the first eight bytes that ends a cell.
///
/// Cells are short, so this is quicker than starting a search for each.
#[inline(always)]
fn ends_among_eight(bytes: &[u8], separator: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7F; 8]);
    let eight = match bytes.first_chunk() {
        Some(&eight) => u64::from_le_bytes(eight),
        None => bytes.iter().rfold(0, |eight, &byte| eight << 8 | u64::from(byte)),
    };
    let equal_to = |byte: u8| {
        let difference = eight ^ u64::from_le_bytes([byte; 8]);
        !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
    };
    equal_to(b'\n') | equal_to(separator)
}

/// Reads the quotes of RFC 4180 strictly.
///
/// A lenient parser would drop a stray quote, such as X-SAMPA's stress mark, or let it swallow
/// the rows that follow.
#[derive(Default)]
pub(super) struct QuoteParser {
    separator: u8,
    /// The line on which the row began.
    line: u64,
    /// The cells of the row so far, end to end.
    text: String,
    ends: Vec<usize>,
    /// Whether the latest line ended inside quotes.
    is_open: bool,
}

impl QuoteParser {
    fn feed(&mut self, mut rest: &str, line: u64, visit: Visit<'_>) -> Result<()> {
        if !self.is_open && rest.starts_with("# ") && rest.contains('"') {
            // The quotes of a comment need not follow any rules.
            return visit(&Record::new(line, &[trimmed(rest)]));
        }
        if !self.is_open {
            self.line = line;
            self.text.clear();
            self.ends.clear();
        }
        while let Some(after) = self.read_cell(rest)? {
            self.ends.push(self.text.len());
            if self.ends.len() > MAX_COLUMNS {
                return Err(too_many_cells(self.line));
            }
            if after.is_empty() {
                let mut start = 0;
                let cell = |&end| trimmed(&self.text[std::mem::replace(&mut start, end)..end]);
                let cells: smallvec::SmallVec<[_; 16]> = self.ends.iter().map(cell).collect();
                return visit(&Record::new(self.line, &cells));
            }
            rest = &after[1..];
        }
        self.text.push('\n');
        if self.text.len() > MAX_ROW_BYTES {
            Err(row_too_long().on_line(self.line))
        } else {
            Ok(())
        }
    }

    /// Reads a cell and gives the text from its separator on, unless the line ends inside quotes.
    fn read_cell<'t>(&mut self, mut rest: &'t str) -> Result<Option<&'t str>> {
        let separator = self.separator;
        let cut =
            |text: &'t str| text.split_at(memchr(separator, text.as_bytes()).unwrap_or(text.len()));
        if !self.is_open {
            let Some(inside) = rest.trim_start_matches([' ', '\u{FEFF}']).strip_prefix('"') else {
                let (cell, after) = cut(rest);
                self.text.push_str(cell);
                return Ok(Some(after));
            };
            (rest, self.is_open) = (inside, true);
        }
        while let Some((inside, after)) = rest.split_once('"') {
            self.text.push_str(inside);
            let Some(after_doubled) = after.strip_prefix('"') else {
                self.is_open = false;
                let (padding, after) = cut(after);
                if !trimmed(padding).is_empty() {
                    return Err(self.bad_quote("closes before the cell ends"));
                }
                return Ok(Some(after));
            };
            self.text.push('"');
            rest = after_doubled;
        }
        self.text.push_str(rest);
        Ok(None)
    }

    fn bad_quote(&self, what: &str) -> Error {
        let advice = "if \" is a symbol, write the cell as \"\"\"word\" or save the file as TSV";
        fault(self.line, format!("a cell starts with a quote that {what}; {advice}"))
    }
}
