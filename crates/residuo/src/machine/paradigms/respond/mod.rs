//! What `apply` and `eval` ask of an analysis: to fill in a row, to inflect a stem, or to take a
//! word apart.

mod analyse;
mod fill;
mod inflect;
mod trials;

use rustc_hash::FxHashMap;

use super::stems::{Cell, StemFinder};
use super::{Former, Paradigms};
use crate::answer::{ApplyOptions, Ranked, Task};
use crate::corpus::{self, is_gap};
use crate::machine::Ranker;
use crate::symbol::Symbol;
use crate::text::{Names, Splitter};
use crate::{Context, Error, Result};

/// How many stems, columns or analyses a note lists.
const NOTED: usize = 3;

/// A form for each column.
type Row = Vec<Vec<Symbol>>;

pub(super) struct Responder<'a> {
    paradigms: &'a Paradigms,
    /// The model's own symbols.
    own: Names<'a>,
    splitter: Splitter,
    former: Former<'a>,
    finder: StemFinder<'a>,
    /// The forms of each lexeme, with its gaps filled.
    rows: Vec<Row>,
    /// The lexeme and the column of each cell that has a form.
    cells: FxHashMap<Vec<Symbol>, Vec<(usize, usize)>>,
    glosses: FxHashMap<&'a str, Vec<usize>>,
    context: Context,
}

impl<'a> Responder<'a> {
    pub fn new(paradigms: &'a Paradigms, own: Names<'a>) -> Result<Self> {
        let former = Former::new(&paradigms.rules, &paradigms.columns, own.alphabet)?;
        let mut glosses: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (lexeme, entry) in paradigms.lexicon.iter().enumerate() {
            if let Some(gloss) = &entry.gloss {
                glosses.entry(gloss.as_str()).or_default().push(lexeme);
            }
        }
        let mut responder = Self {
            paradigms,
            own,
            splitter: Splitter::new(own.spelling, former.alphabet().clone())?,
            finder: StemFinder::new(paradigms, own.alphabet, &former)?,
            former,
            rows: Vec::new(),
            cells: FxHashMap::default(),
            glosses,
            context: Context::default(),
        };
        responder.index_forms()?;
        Ok(responder)
    }

    fn index_forms(&mut self) -> Result<()> {
        let lexicon = self.paradigms.lexicon.iter();
        self.rows = lexicon.map(|entry| self.former.row(entry)).collect::<Result<_>>()?;
        self.cells.clear();
        for (lexeme, row) in self.rows.iter().enumerate() {
            for (column, form) in row.iter().enumerate() {
                self.cells.entry(form.clone()).or_default().push((lexeme, column));
            }
        }
        Ok(())
    }

    /// The model's symbols, with any unknown ones of the current input.
    fn names(&self) -> Names<'_> {
        Names { alphabet: self.splitter.alphabet(), spelling: self.own.spelling }
    }

    /// Makes these texts the current input.
    fn read(&mut self, texts: &[&str]) -> Result<Row> {
        let mut words = self.split(texts)?;
        let (rules, alphabet) = (&self.paradigms.rules, self.splitter.alphabet());
        let new = words.iter().flatten().filter(|symbol| symbol.index() >= self.own.alphabet.len());
        // A segment that the table lacks may come from another that it lacks.
        let needed = rules.sources_of(new.map(|&symbol| alphabet.name(symbol)));
        if needed
            .iter()
            .any(|name| self.former.alphabet().get(name).is_none() && rules.has_use_for(name))
        {
            self.former.admit(needed.iter().map(String::as_str))?;
            self.splitter = Splitter::new(self.own.spelling, self.former.alphabet().clone())?;
            self.finder = StemFinder::new(self.paradigms, self.own.alphabet, &self.former)?;
            self.index_forms()?;
            words = self.split(texts)?;
        }
        self.finder.start_row(&needed, self.splitter.alphabet());
        Ok(words)
    }

    fn split(&mut self, texts: &[&str]) -> Result<Row> {
        self.splitter.forget_after(self.former.alphabet().len());
        let mut words = vec![Vec::new(); texts.len()];
        for (text, word) in texts.iter().zip(&mut words).filter(|(text, _)| !is_gap(text.trim())) {
            self.splitter.input(text.trim(), word)?;
            word.retain(|&symbol| symbol != self.former.boundary);
            corpus::Paradigms::check_length(word)?;
        }
        Ok(words)
    }
}

fn filled_cells(forms: &Row) -> Vec<Cell<'_>> {
    forms.iter().map(Vec::as_slice).enumerate().filter(|(_, form)| !form.is_empty()).collect()
}

impl Ranker for Responder<'_> {
    fn rank(&mut self, input: &str, options: &ApplyOptions) -> Result<Ranked> {
        if options.score {
            return Err(Error::option("score", "a model of paradigms gives forms, not scores"));
        }
        match options.task.unwrap_or(Task::Reinflect) {
            Task::Reinflect => self.reinflect(input, options),
            Task::Inflect => self.inflect(input, options),
            Task::Analyse => self.analyse(input, options),
        }
    }
}
