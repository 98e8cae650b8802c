//! One file of a dataset, with its layout decided.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::columns::{Evidence, Header};
use super::decode::{self, Blocks, Content, Start};
use super::events::Traces;
use super::layout::Layout;
use super::options::Reading;
use super::rows::{RowReader, Tally};

use super::source::Replayable;
use super::syntax::Syntax;
use super::{HEAD_ROWS, Source, Table, Visit, events, format, summary, workbook};
use crate::corpus::{Row, Shape};
use crate::report::counted;
use crate::text::{Respeller, Segmentation, Spelling};
use crate::{Context, Error, Result};

/// Records that can be read any number of times.
pub(super) enum Body {
    Text { bytes: Replayable, encoding: Option<&'static Encoding>, syntax: Syntax },
    Table(Arc<Table>),
}

impl Body {
    pub fn scan(&self, context: &Context, visit: Visit<'_>) -> Result<()> {
        match self {
            Self::Table(table) => table.scan(context, visit),
            Self::Text { bytes, encoding, syntax } => {
                let (mut blocks, mut parser) = (reopen(bytes, *encoding)?, syntax.parser());
                while let Some(block) = blocks.next(context)? {
                    parser.feed(block, visit)?;
                }
                parser.finish()
            }
        }
    }

    /// Whether `text` is anywhere in it. This is far quicker than reading its rows.
    pub fn contains(&self, text: &str, context: &Context) -> Result<bool> {
        match self {
            Self::Table(table) => Ok(table.contains(text)),
            Self::Text { bytes, encoding, .. } => {
                let mut blocks = reopen(bytes, *encoding)?;
                while let Some(block) = blocks.next(context)? {
                    if memchr::memmem::find(block.text.as_bytes(), text.as_bytes()).is_some() {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }
}

fn reopen<'a>(bytes: &'a Replayable, encoding: Option<&'static Encoding>) -> Result<Blocks<'a>> {
    match decode::open(bytes.open()?, encoding)? {
        Content::Text(blocks) => Ok(blocks),
        Content::Workbook(_) => Err(changed()),
    }
}

pub(super) fn changed() -> Error {
    Error::data("the file changed while it was being read; try again on a copy")
}

/// A file, a sheet or a table.
pub(super) struct Part {
    pub name: String,
    pub body: Body,
    pub layout: Layout,
    /// How its inputs, and its outputs, are written, where they are tokens by their nature.
    pub tokens: [Option<Segmentation>; 2],
    /// What kind of file it is, for the summary.
    pub format: String,
    /// What the summary says of its columns.
    pub notes: Vec<String>,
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
        let layout = text_layout(&start, syntax, whole, reading, context)?;
        let (format, mut notes) = summary::of_text(syntax, &layout);
        notes.extend(summary::hint(start.head(), &layout, reading));
        let tokens = [matches!(syntax, Syntax::Lengths(_)).then_some(Segmentation::Space), None];
        Self { name, body, layout, tokens, format, notes }.grouped(context)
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
        let others =
            summary::other_sheets(&sheet.others).filter(|_| reading.options.sheet.is_none());
        let part = Self::of_table(name, Arc::new(sheet.table), format, reading, context);
        let mut part = part.map_err(|mut error| {
            if let (Error::Data { message, .. }, Some(others)) = (&mut error, &others) {
                message.push(format!("\n  this is sheet {}; {others}", sheet.name));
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
        let mut layout =
            Evidence { header, head: &head, whole, is_sheet }.decide(reading, context)?;
        layout.may_hold_breaks = !reading.splits_words_at(b'\t');
        let side = |side: usize| match layout.words.get(side) {
            Some(&column) if layout.shape != Shape::Morphology => table.segmentation(column),
            _ => Ok(None),
        };
        let (tokens, notes) = ([side(0)?, side(1)?], summary::columns(&layout));
        let format = summary::with_header(&format, &layout);
        Self { name, body, layout, tokens, format, notes }.grouped(context)
    }

    pub fn of_traces(name: String, traces: Traces) -> Result<Self> {
        let (tokens, layout) = ([traces.table.segmentation(1)?, None], traces.layout);
        let body = Body::Table(Arc::new(traces.table));
        Ok(Self { name, body, layout, tokens, format: String::new(), notes: Vec::new() })
    }

    /// The same part with a trace on each row, if it has an event on each.
    fn grouped(mut self, context: &Context) -> Result<Self> {
        if !self.layout.is_log {
            return Ok(self);
        }
        let traces = events::group(&self.layout, |visit| self.body.scan(context, visit), context)?;
        let format = format!("a log of {} in {}", counted(traces.tally.rows, "event"), self.format);
        self.notes.extend(summary::skipped(&traces.tally));
        Ok(Self { format, notes: self.notes, ..Self::of_traces(self.name, traces)? })
    }

    /// Shows each row to `visit`.
    pub fn replay(
        &self,
        file: u32,
        respellers: [Option<Respeller>; 2],
        context: &Context,
        visit: &mut (impl FnMut(&Row<'_>) -> Result<()> + ?Sized),
    ) -> Result<Tally> {
        let mut reader = RowReader::new(&self.layout, file, respellers);
        self.body.scan(context, &mut |record| reader.read(record, visit))?;
        Ok(reader.tally)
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
pub(super) fn text_layout(
    start: &Start,
    syntax: Syntax,
    whole: Option<&Body>,
    reading: &Reading<'_>,
    context: &Context,
) -> Result<Layout> {
    if let Syntax::Lengths(lengths) = syntax {
        return lengths.layout(reading);
    }
    let (head, parsed) = format::head(start.head(), syntax, start.is_whole());
    let head = &parsed.map(|()| head)?;
    let header = Header::find(head, false, reading)?;
    let mut layout = Evidence { header, head, whole, is_sheet: false }.decide(reading, context)?;
    layout.may_hold_breaks = syntax != Syntax::TSV && !reading.splits_words_at(b'\t');
    Ok(layout)
}
