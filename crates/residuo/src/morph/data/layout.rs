//! Which column of a file holds what.

use rustc_hash::FxHashSet;

use super::Bundle;
use crate::corpus::{Line, Rows};
use crate::morph::{MAX_LETTERS, Task};
use crate::text::EMPTY_WORD;
use crate::{Context, Error, Result};

/// How many distinct rows of a file decide its layout.
const SAMPLE: usize = 1000;

/// The columns of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Lemma, features, form.
    Inflection,
    /// Lemma, form, features.
    Unimorph,
    /// Form, then lemma and features (as two cells, or one with a space between them).
    Analysis,
    /// Features, form, other features, other form.
    Reinflection,
}

/// One row, whatever its layout.
#[derive(Clone, Debug)]
pub struct Record {
    /// Where it stands.
    pub line: Line,
    /// The layout of its file.
    pub layout: Layout,
    /// How often it occurred.
    pub count: u64,
    /// The lemma, or for reinflection the form to start from.
    pub source: String,
    /// The features of the form to start from; empty for a lemma.
    pub source_features: String,
    /// The features of the form.
    pub features: String,
    /// The form.
    pub form: String,
}

impl Layout {
    const ALL: [Self; 4] = [Self::Inflection, Self::Unimorph, Self::Analysis, Self::Reinflection];

    /// The task that its last column answers.
    pub fn task(self) -> Task {
        match self {
            Self::Inflection | Self::Unimorph => Task::Inflect,
            Self::Analysis => Task::Analyse,
            Self::Reinflection => Task::Reinflect,
        }
    }

    /// Its columns, in words.
    pub fn columns(self) -> &'static str {
        match self {
            Self::Inflection => "lemma, features, form",
            Self::Unimorph => "lemma, form, features",
            Self::Analysis => "form, lemma and features",
            Self::Reinflection => "features, form, new features, new form",
        }
    }

    /// The source, its features, the features and the form, if the row has the right cells.
    fn arrange<'a>(self, cells: &[&'a str]) -> Option<[&'a str; 4]> {
        match (self, cells) {
            (Self::Inflection, &[lemma, features, form])
            | (Self::Unimorph, &[lemma, form, features])
            | (Self::Analysis, &[form, lemma, features]) => Some([lemma, "", features, form]),
            (Self::Analysis, &[form, reading]) => {
                let (lemma, features) = unread(reading)?;
                Some([lemma, "", features, form])
            }
            (Self::Reinflection, &[source_features, source, features, form]) => {
                Some([source, source_features, features, form])
            }
            _ => None,
        }
    }

    /// The layout that a row names, if it is a header.
    fn of_header(cells: &[&str]) -> Option<Self> {
        let initial = |cell: &&str| {
            let name = cell.to_lowercase();
            match name.trim_end_matches(['1', '2', 's']).rsplit([' ', '_', '-']).next()? {
                "lemma" | "lexeme" | "citation" => Some('l'),
                "feature" | "feat" | "tag" | "msd" | "bundle" => Some('b'),
                "form" | "clause" | "word" | "wordform" | "inflected" | "surface" => Some('f'),
                "analysi" => Some('a'),
                _ => None,
            }
        };
        match cells.iter().map(initial).collect::<Option<String>>()?.as_str() {
            "lbf" => Some(Self::Inflection),
            "lfb" => Some(Self::Unimorph),
            "flb" | "fa" => Some(Self::Analysis),
            "bfbf" => Some(Self::Reinflection),
            _ => None,
        }
    }

    /// The layout that puts what looks most like features in its columns of features.
    fn of_rows(rows: &[Vec<&str>]) -> Option<Self> {
        let mut scored = Self::ALL.map(|layout| (layout, layout.evidence(rows)));
        scored.sort_by(|one, other| other.1.total_cmp(&one.1));
        let [(best, evidence), (second, rival), ..] = scored;
        let is_close = evidence < rival + 0.15;
        let is_either = |layout| [best, second].contains(&layout);
        if evidence > 0.3 && is_close && is_either(Self::Unimorph) && is_either(Self::Analysis) {
            // The same rows fit both, but lemmas repeat more than forms do.
            let variety = |column: usize| {
                rows.iter().filter_map(|row| row.get(column)).collect::<FxHashSet<_>>().len()
            };
            let is_analysis = variety(1) * 3 <= variety(0) * 2;
            return Some(if is_analysis { Self::Analysis } else { Self::Unimorph });
        }
        (evidence > 0.3 && !is_close).then_some(best)
    }

    /// How far the rows have features where this layout wants them, and forms like their lemmas.
    fn evidence(self, rows: &[Vec<&str>]) -> f64 {
        let weigh = |[source, source_features, features, form]: [&str; 4]| {
            let sourced = self != Self::Reinflection || looks_like_features(source_features);
            let listed = |cell: &str| f64::from(cell.contains(';'));
            f64::from(sourced && looks_like_features(features))
                + 0.4 * (listed(features) - listed(form))
                + resemblance(source, form)
        };
        let total: f64 = rows.iter().filter_map(|row| self.arrange(row)).map(weigh).sum();
        total / rows.len().max(1) as f64
    }
}

/// The share of the pairs of adjacent characters in the shorter text that the other has too.
fn resemblance(one: &str, other: &str) -> f64 {
    let mut texts = [one, other].map(|text| text.chars().take(40).collect::<Vec<char>>());
    texts.sort_by_key(Vec::len);
    let shared = texts[0].windows(2).filter(|pair| texts[1].windows(2).any(|it| it == *pair));
    shared.count() as f64 / texts[0].len().max(2).saturating_sub(1) as f64
}

/// The lemma and the features in a cell that has both. Spaces inside brackets do not count.
pub fn unread(reading: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let (lemma, features) = reading.rsplit_once(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0 && character == ' '
    })?;
    Some((lemma.trim_end(), features))
}

/// Whether a cell is a list with semicolons, or a tag in capitals such as `PST` or `3SG`.
fn looks_like_features(cell: &str) -> bool {
    let in_tag = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || ".,()+_-/".contains(c);
    let tag = cell.chars().all(in_tag) && cell.contains(|c: char| c.is_ascii_uppercase());
    tag || (cell.contains(';') && cell.split(';').all(|item| !item.trim().contains(' ')))
}

/// Whether these first rows of a file, as cells, hold lemmas, features and forms.
pub fn recognises(rows: &[Vec<&str>]) -> bool {
    if rows.first().is_some_and(|header| Layout::of_header(header).is_some()) {
        return true;
    }
    // A tag in capitals could be a label or an id, so most bundles must have several features.
    Layout::of_rows(rows).is_some_and(|layout| {
        let arranged = rows.iter().filter_map(|row| layout.arrange(row));
        arranged.filter(|cells| cells[2].contains(';')).count() * 2 > rows.len()
    })
}

/// Reads every row. Each file has its own layout, unless `layout` gives one for all.
///
/// `remedy` says what to do about a file whose layout is not clear.
pub fn read(
    rows: &dyn Rows,
    layout: Option<Layout>,
    remedy: &str,
    context: &Context,
) -> Result<Vec<Record>> {
    let mut lines: Vec<(Line, u64, String)> = Vec::new();
    rows.replay(context, &mut |row| {
        lines.push((row.line, row.count, row.input.to_owned()));
        Ok(())
    })?;
    let mut records = Vec::with_capacity(lines.len());
    for file in lines.chunk_by(|one, other| one.0.file == other.0.file) {
        let header = Layout::of_header(&cells(&file[0].2));
        let body = &file[usize::from(header.is_some())..];
        let found = layout.or(header).or_else(|| Layout::of_rows(&sample(body)));
        let layout = found.ok_or_else(|| unclear(file[0].0, remedy))?;
        for (line, count, text) in body {
            let [source, source_features, features, form] =
                arranged(layout, text).map_err(|error| blame(error, *line))?.map(str::to_owned);
            let (line, count) = (*line, *count);
            records.push(Record { line, layout, count, source, source_features, features, form });
        }
    }
    Ok(records)
}

/// Distinct rows from all over a file, chosen in a way that ignores their order.
fn sample(lines: &[(Line, u64, String)]) -> Vec<Vec<&str>> {
    let texts = crate::morph::tally::distinct(lines.iter().map(|line| line.2.as_str()));
    texts.iter().step_by(texts.len() / SAMPLE + 1).map(|text| cells(text)).collect()
}

fn unclear(first: Line, remedy: &str) -> Error {
    let file = if first.file == 0 { "the data".to_owned() } else { format!("file {}", first.file) };
    Error::data(format!(
        "cannot tell which columns of {file} hold the lemma, the features (such as V;PST) and the form; {remedy}"
    ))
}

fn blame(error: Error, line: Line) -> Error {
    match line.file {
        0 => error.on_line(line.number.into()),
        file => error.on_line(line.number.into()).in_file(&format!("file {file}")),
    }
}

fn cells(line: &str) -> Vec<&str> {
    line.split('\t').map(str::trim).map(|cell| if cell == EMPTY_WORD { "" } else { cell }).collect()
}

fn arranged(layout: Layout, line: &str) -> Result<[&str; 4]> {
    let cells = cells(line);
    checked(layout.arrange(&cells).ok_or_else(|| wrong_cells(layout.columns(), cells.len()))?)
}

/// The source, its features and the features in a line for `apply`, and its answer if it has one.
///
/// For analysis the source is the form.
pub fn query(line: &str, task: Task) -> Result<([&str; 3], Option<String>)> {
    let cells = cells(line);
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
        _ => return Err(wrong_cells(task.inputs(), cells.len())),
    };
    checked([question[0], question[1], question[2], ""])?;
    Ok((question, Some(answer.join(" ")).filter(|answer| !answer.is_empty())))
}

fn wrong_cells(wanted: &str, found: usize) -> Error {
    let found = crate::report::counted(found, "cell");
    Error::data(format!("expected {wanted}, with tabs between them, but found {found}"))
}

pub fn checked(cells: [&str; 4]) -> Result<[&str; 4]> {
    let [source, source_features, features, form] = cells;
    if [source, form].iter().any(|text| text.chars().nth(MAX_LETTERS).is_some()) {
        let what = "characters in one lemma or form";
        return Err(Error::limit(what, MAX_LETTERS));
    }
    Bundle::check(source_features)?;
    Bundle::check(features)?;
    Ok(cells)
}
