//! The stems and affixes that the user knows, in rows of a kind, an owner and a form:
//!
//! ```text
//! suffix  plural  lar
//! stem    book    kitab
//! ```

use rustc_hash::FxHashMap;

use crate::corpus::Paradigms;
use crate::machine::paradigms::Affixes;
use crate::machine::rules::MORPHEME_BOUNDARY;
use crate::report::{counted, listed};
use crate::symbol::Symbol;
use crate::text::{EMPTY_WORD, Splitter, normalize};
use crate::{Error, Report, Result};

/// What is known of each row and each column.
pub(super) struct Known {
    pub stems: Vec<Option<Vec<Symbol>>>,
    pub affixes: Vec<Option<Affixes>>,
}

/// Where a morpheme belongs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Prefix { column: usize },
    Stem { row: usize },
    Suffix { column: usize },
}

impl Known {
    /// Reads the rows of a lexicon, and adds their symbols to the table's.
    pub fn read(
        rows: &[(u64, Vec<String>)],
        table: &mut Paradigms,
        report: &mut Report,
    ) -> Result<Self> {
        let mut known = Self {
            stems: vec![None; table.lexemes.len()],
            affixes: vec![None; table.columns.len()],
        };
        if rows.is_empty() {
            return Ok(known);
        }
        let mut splitter = Splitter::new(&table.spelling, table.alphabet.clone())?;
        let lexemes = lexemes_by_name(table);
        let mut morphemes: FxHashMap<Place, Vec<Symbol>> = FxHashMap::default();
        let mut strangers = Vec::new();
        for (line, cells) in rows {
            let cell = |at: usize| cells.get(at).map_or("", String::as_str);
            let (kind, owner) = (cell(0).to_lowercase(), normalize(cell(1)));
            let fault = |message: String| Error::data(message).on_line(*line);
            let column = || column_named(&owner, table).map_err(fault);
            let places = match kind.as_str() {
                "kind" => continue,
                "prefix" => vec![Place::Prefix { column: column()? }],
                "suffix" => vec![Place::Suffix { column: column()? }],
                "stem" if cells.len() > 2 => {
                    let rows = lexemes.get(&*owner).into_iter().flatten();
                    rows.map(|&row| Place::Stem { row }).collect()
                }
                _ => {
                    return Err(fault(
                        "expected prefix, suffix or stem, then its column or its lexeme, and then \
                         its form, with tabs between them"
                            .to_owned(),
                    ));
                }
            };
            if places.len() > 1 {
                return Err(fault(format!(
                    "{owner} names several lexemes; write its row, as in: row 3"
                )));
            }
            strangers.extend(places.is_empty().then(|| owner.to_string()));
            for place in places {
                let form =
                    morpheme(cell(2), &mut splitter).map_err(|error| error.on_line(*line))?;
                if morphemes.insert(place, form.clone()).is_some_and(|earlier| earlier != form) {
                    return Err(fault(format!("{owner} has another {kind} above; keep one")));
                }
            }
        }
        if !strangers.is_empty() {
            let (count, names) = (counted(strangers.len(), "stem"), listed(strangers, ", ", 5));
            report.say(
                "Lexicon",
                format!("{count} left out, as the table has no such lexeme: {names}"),
            );
        }
        *table = std::mem::take(table).with_symbols(splitter.alphabet().names());
        let renaming = splitter.alphabet().renaming(&table.alphabet);
        for (place, form) in morphemes {
            let form = form.iter().map(|symbol| renaming[symbol.index()]).collect();
            match place {
                Place::Prefix { column } => {
                    known.affixes[column].get_or_insert_default().prefix = form
                }
                Place::Stem { row } => known.stems[row] = Some(form),
                Place::Suffix { column } => {
                    known.affixes[column].get_or_insert_default().suffix = form
                }
            }
        }
        Ok(known)
    }
}

/// The rows that each name stands for: `row 3`, else a gloss, else a surface form.
fn lexemes_by_name(table: &Paradigms) -> FxHashMap<String, Vec<usize>> {
    let mut by_form: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    let mut by_gloss = by_form.clone();
    for (row, lexeme) in table.lexemes.iter().enumerate() {
        for (_, form) in lexeme.cells() {
            let rows = by_form.entry(table.names().input(form)).or_default();
            rows.extend((rows.last() != Some(&row)).then_some(row));
        }
        if let Some(gloss) = &lexeme.gloss {
            by_gloss.entry(gloss.clone()).or_default().push(row);
        }
    }
    by_form.extend(by_gloss);
    by_form.extend((0..table.lexemes.len()).map(|row| (format!("row {}", row + 1), vec![row])));
    by_form
}

fn column_named(name: &str, table: &Paradigms) -> Result<usize, String> {
    let columns = || table.columns.iter();
    let exact = columns().position(|own| own == name);
    let numbered = name.parse().ok().filter(|number| (1..=table.columns.len()).contains(number));
    let found = exact.or(columns().position(|own| own.to_lowercase() == name.to_lowercase()));
    found.or(numbered.map(|number: usize| number - 1)).ok_or_else(|| {
        format!("the table has no column {name}; its columns are {}", listed(columns(), ", ", 20))
    })
}

/// The symbols of a morpheme, as people write it: `lar`, `-lar`, `/-lar/`, or `∅`.
fn morpheme(text: &str, splitter: &mut Splitter) -> Result<Vec<Symbol>> {
    let is_mark = |c: char| {
        c == ' '
            || ("/-–+".contains(c)
                && (c == '+' || splitter.alphabet().get(&c.to_string()).is_none()))
    };
    let text = text.trim_matches(is_mark);
    let is_nothing =
        ["∅", "Ø", "0", EMPTY_WORD].contains(&text) && splitter.alphabet().get(text).is_none();
    let mut form = Vec::new();
    if !is_nothing {
        splitter.input(text, &mut form)?;
    }
    Paradigms::check_length(&form)?;
    let boundary = splitter.alphabet().get(MORPHEME_BOUNDARY);
    form.retain(|&symbol| Some(symbol) != boundary);
    Ok(form)
}
