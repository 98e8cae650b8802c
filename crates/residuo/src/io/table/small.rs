//! Small files that are read whole, with the same decoding as data.

use super::decode::{self, Block, Blocks, Content};
use super::record::{Record, blame};
use super::source::Source;
use super::{separator, workbook};
use crate::text::normalize;
use crate::{Context, Error, Result};

/// The whole of a text file, such as an AT&T file, with LF for each line end.
pub fn read_text(source: &Source) -> Result<String> {
    let read = || match decode::open(source.open()?, None)? {
        Content::Text(blocks) => whole_text(blocks),
        Content::Workbook(_) => Err(Error::data("this is a workbook or an archive, not text")),
    };
    read().map_err(|error| blame(error, &source.name()))
}

/// The rows of a table, such as a feature table, each with its line. Blank rows are left out.
///
/// It may be TSV, CSV or the first sheet of a workbook.
pub fn read_cells(source: &Source) -> Result<Vec<(u64, Vec<String>)>> {
    let (mut rows, context) = (Vec::new(), Context::default());
    let visit = &mut |record: &Record<'_>| {
        if !record.cells.is_empty() {
            rows.push((record.line, record.cells.iter().map(|&cell| cell.to_owned()).collect()));
        }
        Ok(())
    };
    let mut read = || match source {
        Source::Table(table) => table.scan(&context, visit),
        _ => match decode::open(source.open()?, None)? {
            Content::Workbook(bytes) => {
                workbook::read(bytes, None, |_| true, &context)?.table.scan(&context, visit)
            }
            Content::Text(blocks) => {
                let text = &whole_text(blocks)?;
                let mut parser = separator::of_table(text).parser();
                parser.feed(Block { first_line: 1, text }, visit).and_then(|()| parser.finish())
            }
        },
    };
    read().map_err(|error| blame(error, &source.name()))?;
    Ok(rows)
}

fn whole_text(mut blocks: Blocks<'_>) -> Result<String> {
    let (mut text, context) = (String::new(), Context::default());
    blocks.advise_no_option();
    while let Some(block) = blocks.next(&context)? {
        text.push_str(&block.text.replace('\r', ""));
    }
    Ok(text)
}

/// The symbols that a file lists, sorted. Of a feature table they are the first column.
pub(super) fn read_inventory(path: &str) -> Result<Vec<String>> {
    let rows = read_cells(&Source::from_argument(path))?;
    let has_values = |(_, cells): &(u64, Vec<String>)| {
        cells.len() > 1
            && cells[1..].iter().all(|cell| ["+", "-", "0", ""].contains(&cell.as_str()))
    };
    let has_features = rows.len() > 1 && rows[1..].iter().all(has_values);
    let (header, width) =
        if has_features { (usize::from(!has_values(&rows[0])), 1) } else { (0, usize::MAX) };
    let cells = rows[header..].iter().flat_map(|(_, cells)| cells.iter().take(width));
    let names = cells.flat_map(|cell| cell.split_whitespace());
    let mut symbols: Vec<String> = names.map(|name| normalize(name).into_owned()).collect();
    symbols.sort_unstable();
    symbols.dedup();
    if symbols.is_empty() {
        return Err(Error::option("inventory", format!("{path} lists no symbols")));
    }
    Ok(symbols)
}
