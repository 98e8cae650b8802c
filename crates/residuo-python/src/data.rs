//! Python's data as the library's sources.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyString};
use residuo::io::table::{self, Source};
use residuo::text::{AsWord, EMPTY_WORD};

use crate::errors::raise;

/// How many rows are copied between looks for a signal.
const BATCH: usize = 1 << 14;

/// A file, or rows in memory.
#[derive(FromPyObject)]
pub enum Data {
    Table(Py<Table>),
    Path(PathBuf),
}

pub fn sources(data: Vec<Data>) -> Vec<Source> {
    let source = |data| match data {
        Data::Table(table) => table.get().0.clone(),
        Data::Path(path) => Source::Path(path),
    };
    data.into_iter().map(source).collect()
}

/// A word as text, or as a sequence of symbols.
#[derive(FromPyObject)]
pub enum Word {
    Text(String),
    Symbols(Vec<String>),
}

impl AsWord for Word {
    fn as_word(&self) -> residuo::text::Word<'_> {
        match self {
            Self::Text(text) => text.trim().as_word(),
            Self::Symbols(symbols) => symbols.as_word(),
        }
    }
}

/// Rows in memory. Each holds cells, or else is one word.
#[pyclass(frozen, module = "residuo._native")]
pub struct Table(Source);

#[pymethods]
impl Table {
    #[new]
    fn new(
        rows: &Bound<'_, PyAny>,
        has_cells: bool,
        columns: Option<Vec<String>>,
    ) -> PyResult<Self> {
        // A frame may hold `""` for a blank in any column, and elsewhere it is the empty word.
        let is_frame = columns.as_ref().is_some_and(|names| names != &["input", "output"]);
        let mut table = columns.map(table::Table::with_columns).unwrap_or_default();
        for (position, row) in rows.try_iter()?.enumerate() {
            let (row, line) = (row?, position as u64 + 1);
            if has_cells && !row.is_instance_of::<PyString>() {
                row.try_iter()?.try_for_each(|cell| push(&cell?, line, is_frame, &mut table))?;
            } else {
                push(&row, line, is_frame, &mut table)?;
            }
            table.end_row();
            if position % BATCH == 0 {
                rows.py().check_signals()?;
            }
        }
        Ok(Self(table.into()))
    }
}

fn push(
    cell: &Bound<'_, PyAny>,
    line: u64,
    is_frame: bool,
    table: &mut table::Table,
) -> PyResult<()> {
    if let Ok(text) = cell.cast::<PyString>() {
        let text = text.to_str()?;
        table.push_text(if text.is_empty() && !is_frame { EMPTY_WORD } else { text });
    } else if cell.is_instance_of::<PyBytes>() || cell.len().is_ok() {
        let tokens = tokens(cell)?;
        let tokens: Vec<&str> =
            tokens.iter().map(|token| token.to_str()).collect::<PyResult<_>>()?;
        table.push_tokens(tokens).map_err(|error| raise(error.on_line(line)))?;
    } else if cell.is_none() || is_missing(cell)? {
        table.push_text("");
    } else {
        match cell.cast::<PyFloat>().map(|number| number.value()) {
            Ok(missing) if missing.is_nan() => table.push_text(""),
            // Rust writes 3.0 as 3, which a column of whole numbers with gaps in it needs.
            Ok(number) => table.push_text(&number.to_string()),
            Err(_) => table.push_text(cell.str()?.to_str()?),
        }
    }
    Ok(())
}

/// Whether this is one of pandas' marks for a missing value.
fn is_missing(cell: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(matches!(cell.get_type().name()?.to_str()?, "NAType" | "NaTType"))
}

/// The symbols of a word that is given as a sequence of strings or whole numbers.
pub fn tokens<'py>(word: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyString>>> {
    let refuse = |found: &Bound<'_, PyAny>| {
        PyTypeError::new_err(format!(
            "a word is a string, or a sequence of strings or integers, not {found:?}"
        ))
    };
    let token = |token: PyResult<Bound<'py, PyAny>>| match token?.cast_into::<PyString>() {
        Ok(text) => Ok(text),
        Err(other) => match other.into_inner() {
            number if number.extract::<i128>().is_ok() => number.str(),
            other => Err(refuse(&other)),
        },
    };
    let symbols = word.try_iter().ok().filter(|_| !word.is_instance_of::<PyBytes>());
    symbols.ok_or_else(|| refuse(word))?.map(token).collect()
}
