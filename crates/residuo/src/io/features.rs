//! Reading a table of segments and their features.
//!
//! The first row names the features. Its first cell, above the segments, may hold anything, be
//! empty or be left out. Every other row holds a segment and then one value for each feature.

use std::path::Path;

use super::table::{Source, read_cells};
use crate::segments::{FeatureTable, Value};
use crate::{Error, Result};

/// Reads a table of segments and features from a TSV, CSV or xlsx file.
pub fn read(path: &Path) -> Result<FeatureTable> {
    read_source(&Source::Path(path.to_owned()))
}

/// Like [`read`], for a file that may be in memory.
pub fn read_source(source: &Source) -> Result<FeatureTable> {
    parse(read_cells(source)?).map_err(|error| error.in_file(&source.name()))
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
    if features.iter().all(|name| Value::parse(name).is_some()) {
        let message = "the first row of a feature table must name the features, with tabs or commas between them";
        return Err(Error::data(message).on_line(*line));
    }
    let mut table = FeatureTable::of_features(features).map_err(|error| error.on_line(*line))?;
    for (line, cells) in body {
        table.add(&cells[0], &cells[1..]).map_err(|error| error.on_line(*line))?;
    }
    Ok(table)
}
