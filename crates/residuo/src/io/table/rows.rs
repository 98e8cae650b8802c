//! Making a row of each record, and checking it against the layout.

use memchr::memchr2;

use super::cell::{is_missing, label, number, quoted};
use super::record::{Record, fault};
use super::roles::Roles;
use crate::corpus::{Line, Row, Shape};
use crate::report::counted;
use crate::text::{EMPTY_WORD, Respeller};
use crate::{Error, Result};

/// How many rows are of some kind, and the first of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occurrences {
    pub count: u64,
    pub first_line: u64,
}

impl Occurrences {
    #[inline]
    fn add(&mut self, line: u64) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
    }
}

/// What was met while reading a file.
#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    pub rows: u64,
    pub invalid: u64,
    pub blank: u64,
    pub title: u64,
    pub repeated_headers: u64,
    pub totals: u64,
    pub empty_words: Occurrences,
    pub rounded_counts: Occurrences,
    pub zero_counts: Occurrences,
    /// Pairs or forms that are labelled as wrong, of which no learner can make use.
    pub left_out: Occurrences,
}

/// Makes rows of the records of one file.
pub(super) struct RowReader<'a> {
    roles: &'a Roles,
    file: u32,
    /// How many cells a row must have.
    needed: usize,
    respellers: [Option<Respeller>; 2],
    /// The sum of the counts so far.
    sum: u64,
    pub census: Census,
}

impl<'a> RowReader<'a> {
    pub fn new(roles: &'a Roles, file: u32, respellers: [Option<Respeller>; 2]) -> Self {
        let last = roles.used().into_iter().max().filter(|_| !roles.pads_rows);
        let needed = last.map_or(0, |last| last + 1);
        Self { roles, file, needed, respellers, sum: 0, census: Census::default() }
    }

    /// Shows `visit` the row that a record holds, if it holds one.
    #[inline]
    pub fn read(
        &mut self,
        record: &Record<'_>,
        visit: &mut (impl FnMut(&Row<'_>) -> Result<()> + ?Sized),
    ) -> Result<()> {
        let (roles, &Record { line, cells, values }) = (self.roles, record);
        if cells.is_empty() || (roles.header.is_some() && self.is_heading(record)) {
            self.census.blank += u64::from(cells.is_empty() && roles.is_data(line));
            return Ok(());
        }
        if cells.len() < self.needed || cells.len() > roles.widest {
            self.check_width(record)?;
        }
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let value = |column: usize| values.get(column).copied().unwrap_or_default();
        let valid = roles.label.map_or(Ok(true), |column| self.valid(cell(column), line))?;
        if !valid && roles.shape != Shape::Words {
            self.census.left_out.add(line);
            return Ok(());
        }
        let count = roles.count.map_or(Ok(1), |column| self.count(value(column), line))?;
        if roles.count.is_some() && self.is_total(count, cells) {
            return Ok(());
        }
        let rating = roles.rating.map_or(Ok(None), |column| rating(value(column), line))?;
        if roles.may_hold_breaks {
            roles
                .words
                .iter()
                .chain(&roles.id)
                .try_for_each(|&at| refuse_breaks(cell(at), line))?;
        }
        let mut entry = Vec::new();
        let (mut input, mut output, has_gap) = match roles.words[..] {
            _ if roles.shape == Shape::Morphology => {
                entry = entry_cells(roles, cells);
                ("", "", false)
            }
            [input, output] => {
                (cell(input), cell(output), cell(input).is_empty() || cell(output).is_empty())
            }
            _ => (cell(roles.words[0]), "", cell(roles.words[0]).is_empty()),
        };
        if has_gap {
            self.census.empty_words.add(line);
        }
        let on_line = |error: Error| error.on_line(line);
        let [inputs, outputs] = &mut self.respellers;
        if let Some(respeller) = inputs {
            input = respeller.respell(input).map_err(on_line)?;
        }
        if let Some(respeller) = outputs {
            output = respeller.respell(output).map_err(on_line)?;
        }
        self.census.rows += 1;
        self.census.invalid += u64::from(!valid);
        let line = Line { file: self.file, number: line.try_into().unwrap_or(u32::MAX) };
        let id = roles.id.map(cell);
        visit(&Row {
            line,
            input,
            output,
            cells: &entry,
            layout: roles.layout,
            count,
            valid,
            id,
            rating,
        })
        .map_err(on_line)
    }

    /// Counts a title, the header, or a copy of the header such as joining files leaves.
    #[inline]
    fn is_heading(&mut self, record: &Record<'_>) -> bool {
        let is_above = !self.roles.is_data(record.line);
        let is_copy = !is_above
            && self.roles.header.as_ref().is_some_and(|it| it.is_repeated_by(record.cells));
        self.census.title += u64::from(!self.roles.is_data(record.line + 1));
        self.census.repeated_headers += u64::from(is_copy);
        is_above || is_copy
    }

    /// Counts the row that a spreadsheet has under its data, with the sum of the counts above it.
    #[inline]
    fn is_total(&mut self, count: u64, cells: &[&str]) -> bool {
        let is_caption =
            |cell: &&str| ["Total", "TOTAL", "Sum", "SUM"].contains(&cell.trim_end_matches(':'));
        let is_total = count == self.sum && self.census.rows > 1 && cells.iter().any(is_caption);
        self.sum = self.sum.saturating_add(count);
        self.census.totals += u64::from(is_total);
        is_total
    }

    fn check_width(&self, &Record { line, cells, .. }: &Record<'_>) -> Result<()> {
        let (roles, found) = (self.roles, cells.len());
        if found < self.needed {
            let (found, needed) = (counted(found, "cell"), self.needed);
            let advice = "add the missing separator; an empty word is written <eps>";
            return Err(fault(
                line,
                format!("this row has {found} where {needed} are expected; {advice}"),
            ));
        }
        let Some(last) = cells[roles.widest..].iter().rposition(|cell| !cell.is_empty()) else {
            return Ok(());
        };
        let (found, widest) = (roles.widest + last + 1, roles.widest);
        let others = if roles.header.is_some() { "the header has" } else { "other rows have" };
        Err(fault(
            line,
            message!(
                "this row has {found} cells where {others} {widest}; correct it, or pick the columns "
                "to read with " [columns]
            ),
        ))
    }

    #[inline]
    fn valid(&self, cell: &str, line: u64) -> Result<bool> {
        if !self.roles.positive.is_empty() {
            return Ok(self.roles.positive.iter().any(|label| label == cell));
        }
        label(cell).ok_or_else(|| {
            fault(line, message!(
                "the label " (quoted(cell)) " is not TRUE/FALSE, 1/0, +/-, yes/no or accept/reject; "
                "list the labels of valid words with " [positive]
            ))
        })
    }

    #[inline]
    fn count(&mut self, cell: &str, line: u64) -> Result<u64> {
        if let Ok(count @ 1..) = cell.parse() {
            return Ok(count);
        }
        match if is_missing(cell) { Some(0.0) } else { number(cell) } {
            Some(0.0) => self.census.zero_counts.add(line),
            Some(count) if count > 0.0 => {
                if count.fract() != 0.0 || count > u64::MAX as f64 {
                    self.census.rounded_counts.add(line);
                }
                return Ok((count.round() as u64).max(1));
            }
            _ => return Err(self.not_a_count(cell, line)),
        }
        Ok(1)
    }

    #[cold]
    fn not_a_count(&self, cell: &str, line: u64) -> Error {
        let roles = self.roles;
        let words = roles.option_value(&roles.words);
        let mut advice = message!("correct it, or read without counts by "[columns = words]);
        if roles.shape == Shape::Words && number(cell).is_some() {
            advice.push(message!("; " [positive] " makes the column labels, and " [rating_column] " ratings"));
        }
        fault(line, message!((quoted(cell)) " is not a count; " (advice)))
    }
}

fn rating(cell: &str, line: u64) -> Result<Option<f64>> {
    match number(cell) {
        None if !is_missing(cell) => Err(fault(
            line,
            format!("the rating {} is not a number; correct or empty it", quoted(cell)),
        )),
        rating => Ok(rating),
    }
}

#[inline]
fn refuse_breaks(cell: &str, line: u64) -> Result<()> {
    if memchr2(b'\t', b'\n', cell.as_bytes()).is_none() {
        return Ok(());
    }
    Err(fault(
        line,
        message!(
            (quoted(cell)) " has a tab or a line break in it; remove it, or pass " [format = "tsv"]
            " if tabs separate the columns"
        ),
    ))
}

/// The cells of a row of morphology.
fn entry_cells<'c>(roles: &Roles, cells: &[&'c str]) -> Vec<&'c str> {
    let cell = |at: usize| cells.get(at).copied().filter(|&cell| cell != EMPTY_WORD).unwrap_or("");
    if !roles.words.is_empty() {
        return roles.words.iter().map(|&at| cell(at)).collect();
    }
    let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    (0..filled).filter(|&at| Some(at) != roles.id).map(cell).collect()
}
