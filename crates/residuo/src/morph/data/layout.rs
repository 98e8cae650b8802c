//! Rows and typed lines, as the lemmas, features and forms that they hold.

use super::Bundle;
use crate::corpus::{Entry, Layout, Line, Rows};
use crate::morph::{MAX_LETTERS, Task};
use crate::report::counted;
use crate::text::EMPTY_WORD;
use crate::{Context, Error, Message, Result};

/// A row that is kept. Its texts are those of an [`Entry`].
#[derive(Clone, Debug)]
pub struct Record {
    pub line: Line,
    /// The layout of its file.
    pub layout: Layout,
    pub count: u64,
    pub source: String,
    pub source_features: String,
    pub features: String,
    pub form: String,
}

impl Layout {
    /// The task that its last column answers.
    pub fn task(self) -> Task {
        match self {
            Self::Inflection | Self::Unimorph => Task::Inflect,
            Self::Analysis => Task::Analyse,
            Self::Reinflection => Task::Reinflect,
        }
    }
}

/// Reads every row. Each file has its own layout, unless `layout` gives one for all.
///
/// `remedy` says what to do about a file whose layout is not clear.
pub fn read(
    rows: &dyn Rows,
    layout: Option<Layout>,
    remedy: &Message,
    context: &Context,
) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let mut frequencies = Vec::new();
    rows.replay(context, &mut |row| {
        let layout = layout.or(row.layout).ok_or_else(|| {
            Error::data(message!(
                "cannot tell which columns hold the lemma, the features (such as V;PST) and the "
                "form; " (remedy.clone())
            ))
        })?;
        let entry =
            layout.entry(row.cells).ok_or_else(|| wrong_cells(layout.columns(), row.cells))?;
        check(entry)?;
        frequencies.push(row.frequency);
        records.push(Record {
            line: row.line,
            layout,
            count: row.count,
            source: entry.source.to_owned(),
            source_features: entry.source_features.to_owned(),
            features: entry.features.to_owned(),
            form: entry.form.to_owned(),
        });
        Ok(())
    })?;
    // Counts only weigh rival forms, so in hundredths they keep fractions and zeros in order.
    if frequencies.iter().any(Option::is_some) {
        for (record, frequency) in records.iter_mut().zip(frequencies) {
            record.count = (100.0 * frequency.unwrap_or(record.count as f64) + 1.0) as u64;
        }
    }
    Ok(records)
}

/// The source, its features and the features in a line for `apply`, and its answer if it has one.
///
/// For analysis the source is the form.
pub fn query(line: &str, task: Task) -> Result<([&str; 3], Option<String>)> {
    let cells = line.split('\t').map(str::trim);
    let cells: Vec<&str> = cells.map(|cell| if cell == EMPTY_WORD { "" } else { cell }).collect();
    let is_unimorph = || Layout::of_rows(std::slice::from_ref(&cells)) == Some(Layout::Unimorph);
    let (question, answer) = match (task, &cells[..]) {
        (Task::Inflect, &[lemma, _, features]) if is_unimorph() => {
            ([lemma, "", features], &cells[1..2])
        }
        (Task::Inflect, &[lemma, features] | &[lemma, features, _]) => {
            ([lemma, "", features], &cells[2..])
        }
        (Task::Reinflect, &[known, form, features] | &[known, form, features, _]) => {
            ([form, known, features], &cells[3..])
        }
        (Task::Analyse, &[form] | &[form, _] | &[form, _, _]) => ([form, "", ""], &cells[1..]),
        _ => return Err(wrong_cells(task.inputs(), &cells)),
    };
    let [source, source_features, features] = question;
    check(Entry { source, source_features, features, form: "" })?;
    Ok((question, Some(answer.join(" ")).filter(|answer| !answer.is_empty())))
}

fn wrong_cells(wanted: &str, cells: &[&str]) -> Error {
    let found = counted(cells.len(), "cell");
    Error::data(format!("expected {wanted}, with tabs between them, but found {found}"))
}

/// Refuses texts that are too long, and features that are malformed.
pub fn check(entry: Entry<'_>) -> Result<()> {
    if [entry.source, entry.form].iter().any(|text| text.chars().nth(MAX_LETTERS).is_some()) {
        return Err(Error::limit("characters in one lemma or form", MAX_LETTERS));
    }
    Bundle::check(entry.source_features)?;
    Bundle::check(entry.features)
}
