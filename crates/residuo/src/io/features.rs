//! Reading a table of segments and their features.
//!
//! The first row names the features. Its first cell, above the segments, may hold anything, be
//! empty or be left out. Every other row holds a segment and then one value for each feature.

use std::path::Path;

use super::table::{Source, read_cells};
use crate::report::counted;
use crate::segments::{FeatureTable, Value};
use crate::text::normalize;
use crate::{Error, Result};

/// Reads a table of segments and features from a TSV, CSV or xlsx file.
pub fn read(path: &Path) -> Result<FeatureTable> {
    let rows = read_cells(&Source::Path(path.to_owned()))?;
    parse(rows).map_err(|error| error.in_file(&path.display().to_string()))
}

fn parse(mut rows: Vec<(u64, Vec<String>)>) -> Result<FeatureTable> {
    for (_, cells) in &mut rows {
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }
    rows.retain(|(_, cells)| !cells.is_empty());
    let Some(((line, header), body)) = rows.split_first().filter(|(_, body)| !body.is_empty())
    else {
        return Err(Error::data(
            "a feature table needs a row of feature names, and then one row for each segment",
        ));
    };
    let lacks_corner = body.iter().all(|(_, cells)| cells.len() == header.len() + 1);
    let features = &header[usize::from(!lacks_corner)..];
    check_names(features).map_err(|error| error.on_line(*line))?;
    let mut table = FeatureTable { features: features.to_vec(), ..FeatureTable::default() };
    for (line, cells) in body {
        add_segment(&mut table, cells).map_err(|error| error.on_line(*line))?;
    }
    Ok(table)
}

fn check_names(features: &[String]) -> Result<()> {
    if features.iter().all(|name| value(name).is_some()) {
        return Err(Error::data(
            "the first row of a feature table must name the features, with tabs or commas between them",
        ));
    }
    let mut sorted: Vec<&String> = features.iter().collect();
    sorted.sort_unstable();
    if sorted[0].is_empty() {
        return Err(Error::data("a feature has no name; name it, or remove its column"));
    }
    match sorted.windows(2).find(|names| names[0] == names[1]) {
        Some(twice) => Err(Error::data(format!("two features are named {}; rename one", twice[0]))),
        None => Ok(()),
    }
}

fn add_segment(table: &mut FeatureTable, cells: &[String]) -> Result<()> {
    let (segment, cells) = (normalize(&cells[0]), &cells[1..]);
    if segment.is_empty() {
        return Err(Error::data("the row has no segment in its first cell"));
    }
    if cells.len() > table.features.len() {
        return Err(Error::data(format!(
            "{segment} has {}, but the first row names {}",
            counted(cells.len(), "value"),
            counted(table.features.len(), "feature")
        )));
    }
    let read_value = |(column, feature): (usize, &String)| {
        let cell = cells.get(column).map_or("", String::as_str);
        value(cell).ok_or_else(|| {
            Error::data(format!(
                "{segment} has the value {cell:?} for {feature}; write +, -, or 0 where it has none"
            ))
        })
    };
    let row: Vec<Value> =
        table.features.iter().enumerate().map(read_value).collect::<Result<_>>()?;
    match table.rows.get(table.segments.intern(&segment).index()) {
        None => table.rows.push(row),
        Some(earlier) if *earlier == row => {}
        Some(_) => {
            return Err(Error::data(format!(
                "{segment} has an earlier row with other values; remove one of the two"
            )));
        }
    }
    Ok(())
}

fn value(cell: &str) -> Option<Value> {
    match cell {
        "+" | "+1" | "1" => Some(Value::Plus),
        "-" | "−" | "–" | "-1" => Some(Value::Minus),
        "0" | "?" | "±" | "" => Some(Value::Unspecified),
        _ => None,
    }
}
