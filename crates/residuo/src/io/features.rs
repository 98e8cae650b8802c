//! Reading a table of segments and their features.

use std::path::Path;

use super::table::{Source, read_features};
use crate::Result;
use crate::segments::FeatureTable;

/// Reads a table of segments and features from a TSV, CSV or xlsx file.
pub fn read(path: &Path) -> Result<FeatureTable> {
    read_source(&Source::Path(path.to_owned()))
}

/// Like [`read`], for a file that may be in memory.
pub fn read_source(source: &Source) -> Result<FeatureTable> {
    read_features(super::table::read_cells(source)?).map_err(|error| error.in_file(&source.name()))
}
