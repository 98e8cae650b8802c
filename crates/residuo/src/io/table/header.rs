//! Finding the row that names the columns.

use super::cell::{is_number, label, quoted};
use super::memory::Table;
use super::names::{self, Role, key, role, usual_names};
use super::options::{Purpose, ReadOptions, Reading};
use super::profile::Profile;
use super::record::fault;
use crate::corpus::Shape;
use crate::report::listed;
use crate::{Error, Message, Result};

/// How many rows are searched for a header under a title.
pub const SEARCHED_ROWS: usize = 25;

/// The names of the columns.
#[derive(Clone, Debug)]
pub struct Header {
    /// Its line; 0 where the names come with a table in memory.
    pub line: u64,
    pub names: Vec<String>,
}

impl Header {
    fn new(line: u64, names: &[&str]) -> Self {
        Self { line, names: names.iter().map(|&name| name.to_owned()).collect() }
    }

    /// The first row that has all the columns that the options name, or else two usual names.
    pub fn recognise(head: &Table, options: &ReadOptions) -> Option<Self> {
        let wanted: Vec<&str> = wanted_names(options).map(|(_, name)| name).collect();
        let rows = head.filled_rows().take(if options.no_header { 0 } else { SEARCHED_ROWS });
        rows.map(|(line, cells)| Self::new(line, &cells)).find(|header| {
            let cells: Vec<&str> = header.names.iter().map(String::as_str).collect();
            if !wanted.is_empty() {
                return wanted.iter().all(|name| header.position(name).is_some());
            }
            let mut roles = header.names.iter().filter_map(|name| role(name));
            roles.next().is_some_and(|first| roles.any(|other| other != first))
                || names::layout(&cells).is_some()
        })
    }

    /// Whether a sheet has a header with usual names, or with the names that the options give.
    pub fn opens_sheet(sheet: &Table, options: &ReadOptions) -> bool {
        let mut first = sheet.filled_rows().take(1).flat_map(|(_, cells)| cells);
        first.any(|cell| role(cell).is_some()) || Self::recognise(sheet, options).is_some()
    }

    /// The header of a file that starts with `head`, if it has one.
    pub fn find(head: &Table, is_sheet: bool, reading: &Reading<'_>) -> Result<Option<Self>> {
        let options = reading.options;
        let first = head.filled_rows().next().filter(|_| !options.no_header);
        let Some((line, cells)) = first else { return Ok(None) };
        if let Some(header) = Self::recognise(head, options) {
            return Ok(Some(header));
        }
        let has_usual_name = cells.iter().any(|cell| role(cell).is_some());
        let caption = caption(head, reading.shape);
        // A name that is not there is reported against the first row.
        let is_asked_for = options.header || wanted_names(options).next().is_some();
        // Without a header, so many columns could not be read at all.
        let is_wide = cells.iter().filter(|cell| !cell.is_empty()).count() > 3;
        let is_captioned = caption.is_some() && (has_usual_name || is_wide);
        if is_asked_for || is_captioned || (has_usual_name && is_sheet) {
            return Ok(Some(Self::new(line, &cells)));
        }
        match caption {
            Some(caption) if reading.purpose != Purpose::Apply => Err(fault(
                line,
                message!(
                    (quoted(caption)) " stands above numbers or labels, so this row may name the "
                    "columns; pass " [header] " if it does, and " [no_header] " if it is data"
                ),
            )),
            _ => Ok(None),
        }
    }

    /// The column with this name, in any letter case.
    pub fn position(&self, wanted: &str) -> Option<usize> {
        let exact = self.names.iter().position(|name| name == wanted);
        exact
            .or_else(|| self.names.iter().position(|it| it.to_lowercase() == wanted.to_lowercase()))
    }

    /// Whether a filled row is a copy of this header. In a single column, that may be a word.
    #[inline]
    pub fn is_repeated_by(&self, cells: &[&str]) -> bool {
        let starts_alike = cells[0].bytes().next() == self.names[0].bytes().next();
        starts_alike && self.line > 0 && {
            let is_filled = |text: &&str| !text.is_empty();
            let mut names = self.names.iter().map(String::as_str).filter(is_filled);
            cells.iter().copied().filter(is_filled).eq(names.clone()) && names.nth(1).is_some()
        }
    }

    /// The columns whose names suit a role, the best first.
    pub fn columns(&self, wanted: Role) -> Vec<usize> {
        let keys: Vec<String> = self.names.iter().map(|name| key(name)).collect();
        let keys = &keys;
        usual_names(wanted)
            .flat_map(|name| (0..keys.len()).filter(move |&at| keys[at] == name))
            .collect()
    }

    /// Moves names that a stray separator has pushed off their columns back over them.
    pub fn close_gaps(&mut self, profile: &Profile) {
        let filled = profile.filled_columns();
        let names: Vec<&String> = self.names.iter().filter(|name| !name.is_empty()).collect();
        let mut columns = self.names.iter().enumerate();
        let is_off = columns.any(|(at, name)| role(name).is_some() && !filled.contains(&at));
        // An unnamed first column under a full header is an index, as pandas writes.
        let has_index = self.names[0].is_empty() && profile.widest() >= self.names.len();
        if is_off && !has_index && names.len() == filled.len() {
            let mut moved = vec![String::new(); self.names.len().max(profile.widest())];
            filled.iter().zip(names).for_each(|(&at, name)| moved[at].clone_from(name));
            self.names = moved;
        }
    }
}

/// The columns that options give by name, not by number.
fn wanted_names(options: &ReadOptions) -> impl Iterator<Item = (&'static str, &str)> {
    options.named_columns().filter(|(_, name)| name.parse::<usize>().is_err())
}

/// A cell of the first row that is text, where all the cells under it are numbers or labels.
fn caption(head: &Table, shape: Option<Shape>) -> Option<&str> {
    let rows: Vec<Vec<&str>> = head.filled_rows().map(|(_, cells)| cells).collect();
    let (first, rest) = rows.split_first().filter(|(_, rest)| rest.len() > 1)?;
    let is_value = |cell: &str| !cell.is_empty() && (is_number(cell) || label(cell).is_some());
    let words = if shape == Some(Shape::Pairs) { 2 } else { 1 };
    let mut cells = first.iter().enumerate().skip(words);
    let found = cells.find(|&(at, cell)| {
        cell.starts_with(char::is_alphabetic)
            && !is_value(cell)
            && rest.iter().all(|row| row.get(at).is_some_and(|cell| is_value(cell)))
    });
    found.map(|(_, &cell)| cell)
}

/// The column that an option gives by name or by number.
pub fn resolve(option: &str, name: &str, header: Option<&Header>) -> Result<usize> {
    let message = match (name.parse::<usize>(), header) {
        (Ok(0), _) => "columns are numbered from 1".to_owned(),
        (Ok(number), _) => return Ok(number - 1),
        (Err(_), None) => format!("there is no header in which to find {name}; give a number"),
        (Err(_), Some(header)) => {
            if let Some(column) = header.position(name) {
                return Ok(column);
            }
            let names: Vec<String> = header.names.iter().map(|name| quoted(name)).collect();
            format!("there is no column {name}; the columns are {}", listed(names, ", ", 20))
        }
    };
    Err(Error::data(message!((Message::option(option, None)) ": {message}")))
}
