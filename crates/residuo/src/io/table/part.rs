//! One file of a dataset, with its layout decided.

use std::sync::Arc;

use super::body::Body;
use super::columns::Evidence;
use super::decode::{self, Content, Start};
use super::events::{self, Traces};
use super::header::Header;
use super::lengths::Lengths;
use super::memory::Table;
use super::options::{Purpose, Reading};
use super::record::HEAD_ROWS;
use super::replay::Replayable;
use super::roles::Roles;
use super::rows::{Census, RowReader};
use super::source::Source;
use super::syntax::{self, Syntax};
use super::{format, notes, workbook};
use crate::corpus::{Row, Shape};
use crate::report::counted;
use crate::text::{Respeller, Segmentation, Spelling};
use crate::{Context, Error, Message, Result};

/// A file, a sheet or a table.
pub(super) struct Part {
    pub name: String,
    pub body: Body,
    pub roles: Roles,
    /// How its inputs, and its outputs, are written, where they are tokens by their nature.
    pub tokens: [Option<Segmentation>; 2],
    /// What kind of file it is, for the summary.
    pub format: String,
    /// What the summary says of its columns.
    pub notes: Vec<Message>,
}

impl Part {
    pub fn open(source: &Source, reading: &Reading<'_>, context: &Context) -> Result<Self> {
        if let Source::Table(table) = source {
            return Self::of_table(
                source.name(),
                table.clone(),
                "a table".to_owned(),
                reading,
                context,
            );
        }
        let (bytes, name) = (Replayable::new(source, context)?, source.name());
        let start = match decode::open(bytes.open()?, reading.encoding)? {
            Content::Workbook(bytes) => return Self::of_workbook(name, bytes, reading, context),
            Content::Text(mut blocks) => blocks.start(context)?,
        };
        let syntax = format::choose(&name, start.head(), reading)?;
        let body = Body::Text { bytes, encoding: reading.encoding, syntax };
        let whole = Some(&body).filter(|_| !start.is_whole());
        let roles = text_roles(&start, syntax, whole, reading, context)?;
        let (format, mut notes) = notes::of_text(syntax, &roles);
        notes.extend(notes::hint(start.head(), &roles, reading));
        let tokens = [matches!(syntax, Syntax::Lengths(_)).then_some(Segmentation::Space), None];
        Self { name, body, roles, tokens, format, notes }.grouped(context)
    }

    pub fn of_workbook(
        name: String,
        bytes: Vec<u8>,
        reading: &Reading<'_>,
        context: &Context,
    ) -> Result<Self> {
        let has_header = |table: &Table| Header::opens_sheet(table, reading.options);
        let sheet = workbook::read(bytes, reading.options.sheet.as_deref(), has_header, context)?;
        let format = format!("xlsx, sheet {}", sheet.name);
        let others = notes::other_sheets(&sheet.others).filter(|_| reading.options.sheet.is_none());
        let part = Self::of_table(name, Arc::new(sheet.table), format, reading, context);
        let mut part = part.map_err(|mut error| {
            if let (Error::Data { message, .. }, Some(others)) = (&mut error, &others) {
                message.push(message!("\n  this is sheet " (&sheet.name) "; " (others.clone())));
            }
            error
        })?;
        part.notes.extend(others);
        Ok(part)
    }

    fn of_table(
        name: String,
        table: Arc<Table>,
        format: String,
        reading: &Reading<'_>,
        context: &Context,
    ) -> Result<Self> {
        let (head, is_sheet) = (table.head(HEAD_ROWS), table.values.is_some());
        let header = match &table.columns {
            Some(names) if !names.is_empty() => Some(Header { line: 0, names: names.clone() }),
            _ if is_sheet => Header::find(&head, true, reading)?,
            _ => None,
        };
        let body = Body::Table(table.clone());
        let whole = Some(&body).filter(|_| table.len() > HEAD_ROWS);
        let mut roles =
            Evidence { header, head: &head, whole, is_sheet }.decide(reading, context)?;
        roles.may_hold_breaks = !reading.splits_words_at(b'\t');
        let side = |side: usize| match roles.words.get(side) {
            Some(&column) if roles.shape != Shape::Morphology => table.segmentation(column),
            _ => Ok(None),
        };
        let (tokens, notes) = ([side(0)?, side(1)?], notes::columns(&roles));
        let format = notes::with_header(&format, &roles);
        Self { name, body, roles, tokens, format, notes }.grouped(context)
    }

    pub fn of_traces(name: String, traces: Traces) -> Result<Self> {
        let (tokens, roles) = ([traces.table.segmentation(1)?, None], traces.roles);
        let body = Body::Table(Arc::new(traces.table));
        Ok(Self { name, body, roles, tokens, format: String::new(), notes: Vec::new() })
    }

    /// The same part with a trace on each row, if it has an event on each.
    fn grouped(mut self, context: &Context) -> Result<Self> {
        if !self.roles.is_log {
            return Ok(self);
        }
        let traces = events::group(&self.roles, |visit| self.body.scan(context, visit), context)?;
        let format =
            format!("a log of {} in {}", counted(traces.census.rows, "event"), self.format);
        self.notes.extend(notes::skipped(&traces.census));
        Ok(Self { format, notes: self.notes, ..Self::of_traces(self.name, traces)? })
    }

    /// Shows each row to `visit`.
    pub fn replay(
        &self,
        file: u32,
        respellers: [Option<Respeller>; 2],
        context: &Context,
        visit: &mut (impl FnMut(&Row<'_>) -> Result<()> + ?Sized),
    ) -> Result<Census> {
        let mut reader = RowReader::new(&self.roles, file, respellers);
        self.body.scan(context, &mut |record| reader.read(record, visit))?;
        Ok(reader.census)
    }
}

/// Each part with the number that its lines carry, which is 0 for an only file.
pub(super) fn numbered(parts: &[Part]) -> impl Iterator<Item = (u32, &Part)> + Clone {
    (u32::from(parts.len() > 1)..).zip(parts)
}

/// What rewrites each side that is `written` in another way than `wanted`.
pub(super) fn respellers(
    written: &[Option<Segmentation>; 2],
    wanted: &Spelling,
) -> Result<[Option<Respeller>; 2]> {
    let side = |written: &Option<Segmentation>, wanted| {
        let other = written.as_ref().filter(|&written| written != wanted);
        other.map(|written| Respeller::new(written, wanted)).transpose()
    };
    Ok([side(&written[0], &wanted.input)?, side(&written[1], &wanted.output)?])
}

/// The layout of a text. `whole` is all of it, where there is more than `start` to consult.
pub(super) fn text_roles(
    start: &Start,
    syntax: Syntax,
    whole: Option<&Body>,
    reading: &Reading<'_>,
    context: &Context,
) -> Result<Roles> {
    if let Syntax::Lengths(lengths) = syntax {
        return roles_of_lengths(lengths, reading);
    }
    let (head, parsed) = syntax::head(start.head(), syntax, start.is_whole());
    let head = &parsed.map(|()| head)?;
    let header = Header::find(head, false, reading)?;
    let mut roles = Evidence { header, head, whole, is_sheet: false }.decide(reading, context)?;
    roles.may_hold_breaks = syntax != Syntax::TSV && !reading.splits_words_at(b'\t');
    Ok(roles)
}

fn roles_of_lengths(lengths: Lengths, reading: &Reading<'_>) -> Result<Roles> {
    let name = lengths.name();
    if let Some((option, _)) = reading.options.named_columns().next() {
        let option = Message::option(option, None);
        return Err(Error::data(message!("{name} files have no columns; leave out "(option))));
    }
    if reading.shape.is_some_and(|shape| shape != Shape::Words) {
        return Err(Error::data(format!("{name} files hold words, which only an acceptor takes")));
    }
    let label = (lengths.labelled && reading.purpose != Purpose::Apply).then_some(1);
    Ok(Roles { label, positive: reading.options.positive.clone(), ..Roles::words() })
}
