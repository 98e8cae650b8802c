//! Filling in a row from some of its forms.

use indexmap::IndexMap;

use super::{NOTED, Responder, Row, filled_cells};
use crate::answer::{Alternative, ApplyOptions, Ranked};
use crate::machine::paradigms::stems::{Cell, Found};
use crate::report::{counted, listed};
use crate::symbol::Symbol;
use crate::text::{NO_OUTPUT, normalize};
use crate::{Error, Result};

/// One way to fill in a row.
pub(super) struct Filling {
    pub row: Row,
    /// The likeliest stem that gives it.
    stem: Vec<Symbol>,
    /// The lexeme whose row it is, if the lexicon has it.
    lexeme: Option<usize>,
    weight: f64,
}

/// The ways to fill in a row, the likeliest first.
#[derive(Default)]
pub(super) struct Fillings {
    pub all: Vec<Filling>,
    /// The columns of the given forms that the rules do not derive from the stem.
    irregular: Vec<usize>,
}

impl Fillings {
    /// Whether they disagree about a column.
    pub fn is_open(&self, column: usize) -> bool {
        self.all.iter().any(|filling| filling.row[column] != self.all[0].row[column])
    }
}

impl Responder<'_> {
    /// The lexemes that have these forms. A gloss tells homophones apart.
    fn lexemes_with(&self, given: &[Cell<'_>], gloss: Option<&str>) -> Vec<usize> {
        let lexicon = &self.paradigms.lexicon;
        let mut lexemes = match given.first() {
            Some(&(first, form)) => {
                let cells = self.cells.get(form).into_iter().flatten();
                cells.filter(|(_, column)| *column == first).map(|&(lexeme, _)| lexeme).collect()
            }
            None => gloss.and_then(|gloss| self.glosses.get(gloss)).cloned().unwrap_or_default(),
        };
        lexemes.retain(|&lexeme| {
            given.iter().all(|&(column, form)| self.rows[lexeme][column] == form)
        });
        let has_gloss =
            |&lexeme: &usize| gloss.is_some() && lexicon[lexeme].gloss.as_deref() == gloss;
        if lexemes.iter().any(has_gloss) {
            lexemes.retain(has_gloss);
        } else if gloss.is_some() && given.len() < self.paradigms.columns.len() {
            // Under a gloss of its own, it may be a new lexeme that sounds like a known one.
            lexemes.retain(|&lexeme| lexicon[lexeme].gloss.is_none());
        }
        // Of two rows that agree as far as they go, the one that has just these forms is meant.
        let has_only_these = |&lexeme: &usize| {
            let entry = &lexicon[lexeme];
            entry.gaps.len() + given.len() == self.paradigms.columns.len()
                && given.iter().all(|&(column, _)| entry.is_attested(column))
        };
        let is_in_table =
            |&lexeme: &usize| given.iter().all(|it| lexicon[lexeme].is_attested(it.0));
        lexemes.sort_by_key(|it| (!has_only_these(it), !is_in_table(it), &self.rows[*it]));
        lexemes
    }

    pub(super) fn fill(&mut self, given: &[Cell<'_>], gloss: Option<&str>) -> Result<Fillings> {
        let (mut fillings, mut irregular) = (Vec::new(), Vec::new());
        for lexeme in self.lexemes_with(given, gloss) {
            fillings.extend(self.fill_known(lexeme, given)?);
        }
        if fillings.is_empty() {
            let found = self.finder.find(given, &self.context)?;
            fillings = self.fill_from(&found, given)?;
            irregular = found.irregular;
        }
        let mut distinct: IndexMap<Row, Filling> = IndexMap::new();
        for filling in fillings {
            let weight = filling.weight;
            distinct
                .entry(filling.row.clone())
                .or_insert(Filling { weight: 0.0, ..filling })
                .weight += weight;
        }
        let mut all = Vec::from_iter(distinct.into_values());
        all.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        Ok(Fillings { all, irregular })
    }

    /// A lexeme's own row, and the other rows that its forms in the table would allow.
    fn fill_known(&mut self, lexeme: usize, given: &[Cell<'_>]) -> Result<Vec<Filling>> {
        let (entry, row) = (&self.paradigms.lexicon[lexeme], self.rows[lexeme].clone());
        let is_sure =
            |column: usize| entry.is_attested(column) || given.iter().any(|it| it.0 == column);
        let sure =
            Vec::from_iter((0..row.len()).filter(|&it| is_sure(it)).map(|it| (it, &row[it][..])));
        let mut fillings = Vec::new();
        if sure.len() < row.len() {
            let mut regular = sure.clone();
            regular.retain(|&(column, _)| entry.exception(column).is_none());
            let found = self.finder.find(&regular, &self.context)?;
            fillings = self.fill_from(&found, &sure)?;
        }
        // The lexicon's stem stays the best, whatever the others weigh.
        let total: f64 = fillings.iter().map(|filling| filling.weight).sum();
        fillings.iter_mut().for_each(|filling| filling.weight /= 2.0 * total);
        let weight = if fillings.is_empty() { 1.0 } else { 0.5 };
        fillings.insert(0, Filling { row, stem: entry.stem.clone(), lexeme: Some(lexeme), weight });
        Ok(fillings)
    }

    /// The row of each stem, with the given forms in their cells.
    fn fill_from(&mut self, found: &Found, given: &[Cell<'_>]) -> Result<Vec<Filling>> {
        let mut fillings = Vec::new();
        for weighed in &found.stems {
            let mut row = self.former.regular_row(&weighed.stem)?;
            given.iter().for_each(|&(column, form)| row[column] = form.to_vec());
            let weight = libm::exp(weighed.log_probability - found.stems[0].log_probability);
            fillings.push(Filling { row, stem: weighed.stem.clone(), lexeme: None, weight });
        }
        Ok(fillings)
    }

    /// Answers a line with a form or a gap for each column, and perhaps a gloss after them.
    pub(super) fn reinflect(&mut self, line: &str, options: &ApplyOptions) -> Result<Ranked> {
        let width = self.paradigms.columns.len();
        let texts = Vec::from_iter(line.split('\t'));
        if texts.len() > width + 1 {
            let columns = counted(width, "column");
            return Err(Error::data(format!(
                "the row has {} cells, and the model {columns}",
                texts.len()
            )));
        }
        let gloss = texts.get(width).map(|gloss| normalize(gloss)).filter(|it| !it.is_empty());
        let forms = self.read(&texts[..texts.len().min(width)])?;
        let given = filled_cells(&forms);
        let fillings = self.fill(&given, gloss.as_deref())?;
        let mut ranked = Ranked { notes: self.notes(&fillings, &forms), ..Ranked::default() };
        let total: f64 = fillings.all.iter().map(|filling| filling.weight).sum();
        for filling in fillings.all.iter().take(options.best.unwrap_or(1).max(1)) {
            let cell = |column: usize| match options.strict && fillings.is_open(column) {
                true => NO_OUTPUT.to_owned(),
                false => self.names().input(&filling.row[column]),
            };
            let text = Vec::from_iter((0..width).map(cell)).join("\t");
            let reason = if options.explain { self.reason(filling) } else { String::new() };
            let probability = filling.weight / total;
            ranked.alternatives.push(Alternative {
                reason,
                probability,
                ..Alternative::new(&text, None)
            });
        }
        if fillings.all.is_empty() && !given.is_empty() {
            let cell = |column: usize| match forms.get(column).filter(|form| !form.is_empty()) {
                Some(form) => self.names().input(form),
                None => NO_OUTPUT.to_owned(),
            };
            let text = Vec::from_iter((0..width).map(cell)).join("\t");
            ranked
                .alternatives
                .push(Alternative { reason: "no stem".into(), ..Alternative::new(&text, None) });
        }
        Ok(ranked)
    }

    fn reason(&self, filling: &Filling) -> String {
        match filling.lexeme {
            Some(lexeme) => {
                format!("{} is in the lexicon", self.paradigms.lexicon[lexeme].quote(self.own))
            }
            None => format!("a new stem, /{}/", self.names().quote(&filling.stem)),
        }
    }

    /// What the user should hear: which forms fit no stem, and which cells are left open.
    fn notes(&self, fillings: &Fillings, forms: &Row) -> Vec<String> {
        let (names, columns) = (self.names(), &self.paradigms.columns);
        let irregular = fillings.irregular.iter().map(|&column| names.quote(&forms[column]));
        let irregular = either(irregular);
        let mut notes = Vec::new();
        match fillings.all.first() {
            _ if irregular.is_empty() => {}
            Some(best) => notes.push(format!(
                "the rules do not derive {irregular} from /{}/",
                names.quote(&best.stem)
            )),
            None => notes.push(format!("the rules derive {irregular} from no stem")),
        }
        if fillings.all.len() > 1 {
            let stems = fillings.all.iter().map(|filling| match filling.lexeme {
                Some(lexeme) => self.paradigms.lexicon[lexeme].quote(names),
                None => format!("/{}/", names.quote(&filling.stem)),
            });
            let open = (0..columns.len()).filter(|&column| fillings.is_open(column));
            let open = Vec::from_iter(open.map(|column| &columns[column].name));
            let (stems, open) = (either(stems), listed(open, ", ", 3 * NOTED));
            notes.push(format!("the stem may be {stems}, which leaves open: {open}"));
        }
        notes
    }
}

/// The first few of some choices: `a or b or 3 others`.
fn either(choices: impl ExactSizeIterator<Item = String>) -> String {
    let others = choices.len().saturating_sub(NOTED);
    let others = (others > 0).then(|| counted(others, "other"));
    Vec::from_iter(choices.take(NOTED).chain(others)).join(" or ")
}
