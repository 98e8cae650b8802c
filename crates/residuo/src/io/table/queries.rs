//! The inputs of `apply`, which are answered as they arrive.

use super::decode::{self, Blocks, Content};
use super::options::{Purpose, ReadOptions, Reading};
use super::part::{Part, respellers, text_roles};
use super::record::{Record, Visit, blame};
use super::rows::RowReader;
use super::source::{BLOCK, Source};
use super::syntax::Syntax;
use super::{events, format};
use crate::corpus::Row;
use crate::model::Query;
use crate::text::{Respeller, Segmentation};
use crate::{Context, Model, Result};

type Answer<'a> = &'a mut dyn FnMut(&[Query<'_>]) -> Result<()>;

/// Streams the inputs for `model`, a batch at a time, as soon as they can be read.
///
/// Each line is one query, and a blank line is the empty word. A title and a header are not
/// queries, and a log of events has one for each trace.
pub fn read_queries(
    source: &Source,
    options: &ReadOptions,
    model: &Model,
    context: &Context,
    visit: &mut dyn FnMut(&[Query<'_>]) -> Result<()>,
) -> Result<()> {
    let reading =
        Reading::new(options, Purpose::Apply, Some(model.shape()), Some(&model.spelling))?;
    reading.check_symbols(model.shape())?;
    let mut queries = Queries { reading, model, context, batch: Batch::default(), visit };
    let read = queries.read(source);
    // The lines before a fault get their answers.
    queries.batch.flush(queries.visit).and(read).map_err(|error| blame(error, &source.name()))
}

struct Queries<'a> {
    reading: Reading<'a>,
    model: &'a Model,
    context: &'a Context,
    batch: Batch,
    visit: Answer<'a>,
}

impl Queries<'_> {
    fn read(&mut self, source: &Source) -> Result<()> {
        let (reading, context) = (&self.reading, self.context);
        let part = match source {
            Source::Table(_) => Part::open(source, reading, context)?,
            _ => match decode::open(source.open()?, reading.encoding)? {
                Content::Text(blocks) => return self.stream(&source.name(), blocks),
                Content::Workbook(bytes) => {
                    Part::of_workbook(source.name(), bytes, reading, context)?
                }
            },
        };
        self.read_part(&part)
    }

    fn read_part(&mut self, part: &Part) -> Result<()> {
        let respellers = self.respellers(part.tokens[0].clone())?;
        let mut add = |row: &Row<'_>| {
            self.batch.push(row);
            if self.batch.is_full() { self.batch.flush(self.visit) } else { Ok(()) }
        };
        part.replay(0, respellers, self.context, &mut add).map(drop)
    }

    fn stream(&mut self, name: &str, mut blocks: Blocks<'_>) -> Result<()> {
        let context = self.context;
        let start = blocks.start(context)?;
        let syntax = format::choose(name, start.head(), &self.reading)?;
        let roles = text_roles(&start, syntax, None, &self.reading, context)?;
        let mut parser = syntax.parser();
        if roles.is_log {
            let scan = |visit: Visit<'_>| {
                parser.feed(start.block(), visit)?;
                while let Some(block) = blocks.next(context)? {
                    parser.feed(block, visit)?;
                }
                parser.finish()
            };
            let traces = events::group(&roles, scan, context)?;
            return self.read_part(&Part::of_traces(name.to_owned(), traces)?);
        }
        let tokens = matches!(syntax, Syntax::Lengths(_)).then_some(Segmentation::Space);
        let mut reader = RowReader::new(&roles, 0, self.respellers(tokens)?);
        let mut next = Some(start.block());
        while let Some(block) = next {
            let batch = &mut self.batch;
            parser.feed(block, &mut |record @ &Record { line, cells, .. }| {
                if cells.is_empty() && roles.is_data(line) {
                    batch.ends.push((line, batch.text.len(), batch.text.len()));
                }
                reader.read(record, &mut |row: &Row<'_>| {
                    batch.push(row);
                    Ok(())
                })
            })?;
            batch.flush(self.visit)?;
            next = blocks.next(context)?;
        }
        parser.finish()
    }

    fn respellers(&self, tokens: Option<Segmentation>) -> Result<[Option<Respeller>; 2]> {
        respellers(&[tokens.or(self.reading.given[0].clone()), None], &self.model.spelling)
    }
}

/// Queries that wait to be answered.
#[derive(Default)]
struct Batch {
    /// The id and the text of each, end to end.
    text: String,
    /// The line of each, where its id ends, and where its text ends.
    ends: Vec<(u64, usize, usize)>,
}

impl Batch {
    #[inline]
    fn push(&mut self, row: &Row<'_>) {
        self.text.extend(row.id);
        let id_end = self.text.len();
        self.text.push_str(row.input);
        if !row.cells.is_empty() {
            self.text.push_str(&row.cells.join("\t"));
        }
        self.ends.push((row.line.number.into(), id_end, self.text.len()));
    }

    fn is_full(&self) -> bool {
        self.text.len() + self.ends.len() >= BLOCK
    }

    fn flush(&mut self, visit: Answer<'_>) -> Result<()> {
        let mut start = 0;
        let query = |(line, id_end, end)| {
            let id = (start < id_end).then(|| &self.text[start..id_end]);
            start = end;
            Query { line, id, text: &self.text[id_end..end] }
        };
        let queries: Vec<Query<'_>> = self.ends.drain(..).map(query).collect();
        let answered = if queries.is_empty() { Ok(()) } else { visit(&queries) };
        self.text.clear();
        answered
    }
}
