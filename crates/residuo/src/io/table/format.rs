//! Telling from the start of a text how its lines hold cells.

use super::cell::quoted;
use super::decode::first_rows;
use super::header::{Header, SEARCHED_ROWS};
use super::lengths::Lengths;
use super::options::{Format, Purpose, Reading};
use super::profile::are_like_ids;
use super::record::fault;
use super::separator::{COMMAS, QUOTED_TSV, SEMICOLONS, filled_lines, separator, usual};
use super::syntax::{Syntax, head};
use crate::corpus::Shape;
use crate::{Error, Result};

/// The syntax of the file with this name and head.
pub(super) fn choose(name: &str, text: &str, reading: &Reading<'_>) -> Result<Syntax> {
    let options = reading.options;
    if options.sheet.is_some() || options.format == Some(Format::Xlsx) {
        let option =
            if options.sheet.is_some() { message!([sheet]) } else { message!([format = "xlsx"]) };
        return Err(Error::data(message!("this is text, not a workbook; leave out "(option))));
    }
    let stated = |labelled| Ok(Syntax::Lengths(Lengths { labelled, check_total: false }));
    let is_csv = match options.format {
        Some(Format::Lines) => return Ok(Syntax::Lines),
        Some(Format::Abbadingo) => return stated(true),
        Some(Format::Pautomac) => return stated(false),
        Some(Format::Tsv) => {
            return Ok(
                with_header(text, &[Syntax::TSV, QUOTED_TSV], reading).unwrap_or(Syntax::TSV)
            );
        }
        Some(_) => true,
        None => name.to_lowercase().trim_end_matches(".gz").ends_with(".csv"),
    };
    if options.format.is_none()
        && let Some(lengths) = Lengths::recognise(text)
    {
        return Ok(Syntax::Lengths(Lengths {
            check_total: reading.purpose != Purpose::Apply,
            ..lengths
        }));
    }
    let has_tabs = usual(text, b'\t');
    let all = [Syntax::TSV, QUOTED_TSV, COMMAS, SEMICOLONS];
    let candidates = if has_tabs && !is_csv { &all[..2] } else { &all[..] };
    if let Some(syntax) = with_header(text, candidates, reading) {
        return Ok(syntax);
    }
    let syntax = match separator(text) {
        Some(b'\t') => Syntax::TSV,
        separator if is_csv => Syntax::csv(separator.unwrap_or(b',')),
        Some(separator) if options.need_columns() => Syntax::csv(separator),
        _ => Syntax::TSV,
    };
    let holds_words = reading.shape != Some(Shape::Pairs) && !options.need_columns();
    match syntax {
        Syntax::Separated { separator, .. }
            if holds_words && reading.splits_words_at(separator) =>
        {
            Ok(Syntax::Lines)
        }
        Syntax::TSV if !has_tabs && !reading.splits_words_at(b',') => {
            refuse_ids(text).map(|()| syntax)
        }
        _ => Ok(syntax),
    }
}

/// The first syntax under which the text has a header of several cells.
fn with_header(text: &str, candidates: &[Syntax], reading: &Reading<'_>) -> Option<Syntax> {
    let top = first_rows(text, 2 * SEARCHED_ROWS);

    candidates.iter().copied().find(|&syntax| {
        let header = Header::recognise(&head(top, syntax, false).0, reading.options);
        header.is_some_and(|header| header.names.len() > 1)
    })
}

/// Refuses rows such as `blk_17,5 22 9`, whose ids would otherwise be read as symbols.
fn refuse_ids(text: &str) -> Result<()> {
    let rows = filled_lines(text).map(|(row, line)| Some((row.split_once(',')?, line)));
    let rows: Vec<((&str, &str), u64)> = rows.collect::<Option<_>>().unwrap_or_default();
    let Some(&((first, _), line)) = rows.first() else { return Ok(()) };
    let is_like_thousands = |rest: &str| rest.trim().bytes().all(|byte| byte.is_ascii_digit());
    let all_ids = rows.iter().all(|((id, rest), _)| are_like_ids(id, first) && !rest.contains(','));
    let mut cells = rows.iter().map(|(cells, _)| cells);
    if all_ids
        && cells.clone().any(|(id, _)| *id != first)
        && cells.any(|(_, rest)| !is_like_thousands(rest))
    {
        let id = quoted(first);
        return Err(fault(
            line,
            message!(
                "{id} and its comma look like an id for the row; pass " [id_column = 1] " if so, and "
                [format = "lines"] " if it is part of the word"
            ),
        ));
    }
    Ok(())
}
