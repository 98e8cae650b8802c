//! Reading a file for a model as its training file was read, if the two are alike.

use super::header::{Header, SEARCHED_ROWS};
use super::memory::Table;
use super::options::{Format, Purpose, ReadOptions, Reading};
use super::pattern::LinePattern;
use super::roles::Roles;
use super::separator::{self, data_lines, usual};
use super::sieve::filled;
use super::spaced::Spaced;
use super::syntax::{self, Syntax};
use super::{decode, json_lines::JsonLines, source};
use crate::corpus::{Schema, SchemaColumn, Shape, Use};

/// What a model should remember of a file, if another like it would not be read so by itself.
pub(super) fn schema(
    roles: &Roles,
    syntax: Option<&Syntax>,
    options: &ReadOptions,
) -> Option<Schema> {
    let mut schema = Schema {
        lines: options.format == Some(Format::Lines),
        dictionary: matches!(syntax, Some(Syntax::Spaced(Spaced::Headword))),
        no_header: options.no_header,
        file_order: options.file_order,
        sheet: options.sheet.clone(),
        pattern: options.pattern.clone(),
        time_format: options.time_format.clone(),
        positive: options.positive.clone(),
        filter: options.filter.clone(),
        ..Schema::default()
    };
    let has_own_names = roles.header.as_ref().is_some_and(|it| it.line > 0 && !it.is_usual());
    let is_told = options.need_columns() || options.format == Some(Format::Csv);
    let is_plain = !has_own_names && !is_told && roles.shape != Shape::Paradigms;
    if schema == Schema::default() && is_plain {
        return None;
    }
    schema.width = roles.width;
    for (used_as, column) in roles.uses() {
        let name = roles.name(column).filter(|name| name.parse::<usize>().is_err());
        schema.columns.push(SchemaColumn {
            used_as,
            number: column + 1,
            name: name.map(Into::into),
        });
    }
    Some(schema)
}

/// The reading of a text with this name and head.
pub(super) fn of_text<'a>(reading: &Reading<'a>, name: &str, head: &str) -> Reading<'a> {
    let Some(schema) = reading.schema().filter(|_| reading.options.pattern.is_none()) else {
        return reading.clone();
    };
    let top = decode::first_rows(head, 2 * SEARCHED_ROWS);
    let lines = data_lines(head);
    let mut recalled = reading.clone();
    let mut natural = separator::of_table(head);
    if reading.options.format.is_none() {
        let pattern = schema.pattern.as_deref().and_then(|it| LinePattern::new(it).ok());
        if let Some(pattern) = pattern.filter(|it| lines.iter().any(|line| it.matches(line))) {
            recalled.options.pattern.clone_from(&schema.pattern);
            return of_table(&recalled, &Table::with_columns(&pattern.columns));
        }
        if let Some(json) =
            JsonLines::recognise(&lines, &reading.wanted_names()).filter(|_| !schema.lines)
        {
            return of_table(reading, &Table::with_columns(&json.columns));
        }
        if !usual(head, b'\t') && schema.lines {
            recalled.options.format = Some(Format::Lines);
            natural = Syntax::Lines;
        } else if !usual(head, b'\t') && schema.dictionary && usual(head, b' ') {
            recalled.options.format = Some(Format::Dictionary);
            natural = Syntax::Spaced(Spaced::Headword);
        }
    }
    let table = |syntax: &Syntax| syntax::head(top, syntax, false).0;
    let mut syntaxes = std::iter::once(&natural).chain(&separator::WITH_HEADERS);
    let is_in_words = matches!(natural, Syntax::Separated { separator, .. }
        if reading.has_in_words(char::from(separator)) && source::ending(name) != "csv");
    syntaxes
        .find_map(|syntax| by_name(&recalled, schema, &table(syntax)))
        .or_else(|| by_number(&recalled, schema, &table(&natural)).filter(|_| !is_in_words))
        .unwrap_or(recalled)
}

/// The reading of a sheet or a table.
pub(super) fn of_table<'a>(reading: &Reading<'a>, table: &Table) -> Reading<'a> {
    let recalled =
        |schema| by_name(reading, schema, table).or_else(|| by_number(reading, schema, table));
    reading.schema().and_then(recalled).unwrap_or_else(|| reading.clone())
}

/// The remembered columns, if the table has a header that names those that matter.
fn by_name<'a>(reading: &Reading<'a>, schema: &Schema, table: &Table) -> Option<Reading<'a>> {
    let mut rows = table.filled_rows().take(SEARCHED_ROWS).map(|(_, cells)| cells).peekable();
    let header: Vec<&str> = match &table.columns {
        Some(names) => names.iter().map(String::as_str).collect(),
        None => {
            let first = rows.next().filter(|_| !reading.options.no_header)?;
            // A lone word is a query, even if a column had that name.
            let first = Some(first).filter(|cells| filled(cells) > 1 || rows.peek().is_some())?;
            let is_title = |cells: &[&str]| filled(cells) == 1 || cells[0].starts_with("# ");
            if is_title(&first) {
                rows.find(|cells| !is_title(cells)).unwrap_or(first)
            } else {
                first
            }
        }
    };
    let is_there = |name: &String| {
        header.iter().any(|it| it == name || (header.len() > 1 && it.eq_ignore_ascii_case(name)))
    };
    with_columns(
        reading,
        schema,
        |column| column.name.clone().filter(is_there),
        |name| is_there(&name.into()),
    )
}

/// The remembered columns, if the table is as wide as the training file and does not name its own.
fn by_number<'a>(reading: &Reading<'a>, schema: &Schema, table: &Table) -> Option<Reading<'a>> {
    let last_filled = |cells: Vec<&str>| cells.iter().rposition(|cell| !cell.is_empty());
    let rows =
        table.filled_rows().take(2 * SEARCHED_ROWS).filter(|(_, it)| !it[0].starts_with("# "));
    let width = rows.filter_map(|(_, cells)| last_filled(cells)).max()? + 1;
    let is_named =
        table.columns.is_some() || Header::recognise(table, &ReadOptions::default()).is_some();
    if width != schema.width || is_named {
        return None;
    }
    let mut recalled = match width {
        1 => reading.clone(),
        _ => with_columns(
            reading,
            schema,
            |it| Some(it.number.to_string()),
            |it| it.parse::<usize>().is_ok(),
        )?,
    };
    recalled.options.no_header |= schema.no_header && !reading.options.header;
    Some(recalled)
}

/// Fills in the options that the user left out. `find` gives a column as an option would name it.
fn with_columns<'a>(
    reading: &Reading<'a>,
    schema: &Schema,
    find: impl Fn(&SchemaColumn) -> Option<String>,
    has_column: impl Fn(&str) -> bool,
) -> Option<Reading<'a>> {
    let found = |used_as| schema.columns.iter().filter(move |it| it.used_as == used_as).map(&find);
    let all = |used_as| {
        let names: Vec<String> = found(used_as).collect::<Option<_>>()?;
        (!names.is_empty()).then(|| names.join(","))
    };
    let mut recalled = reading.clone();
    let options = &mut recalled.options;
    let is_log = options.case_column.is_some() || options.event_column.is_some();
    if !options.columns.is_empty() || (is_log && found(Use::Event).count() == 0) {
        return None;
    }
    if found(Use::Event).count() > 0 {
        options.case_column = Some(options.case_column.take().or_else(|| all(Use::Case))?);
        options.event_column = Some(options.event_column.take().or_else(|| all(Use::Event))?);
        if options.order_column.is_none() && !options.file_order {
            options.order_column = all(Use::Order);
            options.file_order = schema.file_order;
        }
        options.time_format = options.time_format.take().or(schema.time_format.clone());
    } else if reading.model.is_none_or(|model| model.shape() != Shape::Paradigms) {
        // Only the input is needed to give an answer.
        let needed = if reading.purpose == Purpose::Apply { 1 } else { usize::MAX };
        found(Use::Word).take(needed).collect::<Option<Vec<_>>>()?;
        options.columns = found(Use::Word).flatten().collect();
        options.id_column = options.id_column.take().or_else(|| all(Use::Id));
        options.count_column = options.count_column.take().or_else(|| all(Use::Count));
        options.rating_column = options.rating_column.take().or_else(|| all(Use::Rating));
    }
    options.label_column = options.label_column.take().or_else(|| all(Use::Label));
    if options.positive.is_empty() && options.label_column.is_some() {
        options.positive.clone_from(&schema.positive);
    }
    if options.filter.is_empty() {
        let applies =
            |it: &&String| it.split_once('=').is_some_and(|(name, _)| has_column(name.trim()));
        options.filter = schema.filter.iter().filter(applies).cloned().collect();
    }
    Some(recalled)
}
