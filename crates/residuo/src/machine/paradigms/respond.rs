//! What `apply` and `eval` ask of an analysis: to fill in a row, to inflect a stem, or to take a
//! word apart.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::stems::{Cell, Found, StemFinder};
use super::{Entry, Former, Paradigms};
use crate::answer::{Alternative, ApplyOptions, Ranked, Task, Trial};
use crate::corpus::{self, Rows, is_gap};
use crate::machine::Ranker;
use crate::report::{Report, counted, listed};
use crate::symbol::Symbol;
use crate::text::{NO_OUTPUT, Names, Splitter, normalize};
use crate::{Context, Error, Result};

/// How many stems, columns or analyses a note lists.
const NOTED: usize = 3;

/// A form for each column.
type Row = Vec<Vec<Symbol>>;

/// One way to fill in a row.
struct Filling {
    row: Row,
    /// The likeliest stem that gives it.
    stem: Vec<Symbol>,
    /// The lexeme whose row it is, if the lexicon has it.
    lexeme: Option<usize>,
    weight: f64,
}

/// The ways to fill in a row, the likeliest first.
#[derive(Default)]
struct Fillings {
    all: Vec<Filling>,
    /// The columns of the given forms that the rules do not derive from the stem.
    irregular: Vec<usize>,
}

impl Fillings {
    /// Whether they disagree about a column.
    fn is_open(&self, column: usize) -> bool {
        self.all.iter().any(|filling| filling.row[column] != self.all[0].row[column])
    }
}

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

    fn fill(&mut self, given: &[Cell<'_>], gloss: Option<&str>) -> Result<Fillings> {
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
    fn reinflect(&mut self, line: &str, options: &ApplyOptions) -> Result<Ranked> {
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

    /// Answers an underlying stem with its row, or a stem and the name of a column with one form.
    fn inflect(&mut self, line: &str, options: &ApplyOptions) -> Result<Ranked> {
        let (stem, wanted) =
            line.split_once('\t').map_or((line, None), |(stem, name)| (stem, Some(name)));
        let columns = match wanted {
            Some(name) => vec![self.column(name)?],
            None => (0..self.paradigms.columns.len()).collect(),
        };
        let bare = stem.strip_prefix('/').and_then(|it| it.strip_suffix('/'));
        let stem = self.read(&[bare.unwrap_or(stem)])?.remove(0);
        if stem.is_empty() {
            return Ok(Ranked::default());
        }
        let lexicon = self.paradigms.lexicon.iter().filter(|entry| entry.stem == stem);
        let known = lexicon.min_by_key(|entry| (entry.exceptions.len(), &entry.gloss));
        let entry = known.cloned().unwrap_or(Entry { stem, ..Entry::default() });
        let row = self.former.row(&entry)?;
        let names = Names { alphabet: self.splitter.alphabet(), spelling: self.own.spelling };
        let mut reasons = Vec::new();
        for &column in columns.iter().filter(|_| options.explain) {
            let steps = match entry.exception(column) {
                Some(_) => "a listed exception".to_owned(),
                None => self.former.explain(&entry.stem, column, names),
            };
            reasons.push(format!("{}: {steps}", self.paradigms.columns[column].name));
        }
        let text =
            Vec::from_iter(columns.iter().map(|&column| names.input(&row[column]))).join("\t");
        let only = Alternative {
            probability: 1.0,
            reason: reasons.join("; "),
            ..Alternative::new(&text, None)
        };
        Ok(Ranked { alternatives: vec![only], ..Ranked::default() })
    }

    fn column(&self, name: &str) -> Result<usize> {
        let names = self.paradigms.columns.iter().map(|column| &column.name);
        names.clone().position(|own| *own == normalize(name)).ok_or_else(|| {
            let names = listed(names, ", ", 20);
            Error::data(format!("the model has no column {name}; its columns are {names}"))
        })
    }

    /// Answers a word with its underlying morphemes and its column: those of the lexicon if there
    /// are any, and otherwise those with new stems.
    fn analyse(&mut self, line: &str, options: &ApplyOptions) -> Result<Ranked> {
        let word = self.read(&[line])?.remove(0);
        let mut ranked = Ranked::default();
        let mut cells = self.cells.get(&word).cloned().unwrap_or_default();
        let lexicon = &self.paradigms.lexicon;
        cells.sort_by_key(|&(lexeme, column)| {
            (!lexicon[lexeme].is_attested(column), column, &lexicon[lexeme].stem)
        });
        for &(lexeme, column) in &cells {
            let entry = &lexicon[lexeme];
            let steps = match entry.exception(column) {
                _ if !options.explain => String::new(),
                Some(_) => "a listed exception".to_owned(),
                None => {
                    let names = Names { alphabet: self.splitter.alphabet(), ..self.own };
                    self.former.explain(&entry.stem, column, names)
                }
            };
            let reason = format!("{} is in the lexicon; {steps}", entry.quote(self.own));
            ranked.alternatives.push(Alternative {
                probability: 1.0,
                reason,
                ..self.analysis(&entry.stem, column)
            });
        }
        if cells.is_empty() && !options.strict && !word.is_empty() {
            ranked.alternatives = self.guess_analyses(&word, options)?;
        }
        let total: f64 = ranked.alternatives.iter().map(|it| it.probability).sum();
        ranked.alternatives.iter_mut().for_each(|it| it.probability /= total);
        let rivals = ranked.alternatives.iter().skip(1);
        let rivals = Vec::from_iter(
            rivals.filter(|it| it.probability * 10.0 >= ranked.alternatives[0].probability),
        );
        if options.best.is_none() && !rivals.is_empty() {
            let word = self.names().quote(&word);
            ranked.notes.push(format!("{word} may also be {}", listed(rivals, ", ", NOTED)));
        }
        Ok(ranked)
    }

    fn guess_analyses(
        &mut self,
        word: &[Symbol],
        options: &ApplyOptions,
    ) -> Result<Vec<Alternative>> {
        let mut guesses = Vec::new();
        for column in 0..self.paradigms.columns.len() {
            let found = self.finder.find(&[(column, word)], &self.context)?;
            guesses.extend(found.stems.into_iter().map(|weighed| (weighed, column)));
        }
        guesses
            .sort_by(|(one, _), (other, _)| other.log_probability.total_cmp(&one.log_probability));
        let mut analyses = Vec::new();
        for (weighed, column) in &guesses {
            let mut analysis = self.analysis(&weighed.stem, *column);
            analysis.probability =
                libm::exp(weighed.log_probability - guesses[0].0.log_probability);
            if options.explain && analyses.len() < options.best.unwrap_or(1) {
                let names =
                    Names { alphabet: self.splitter.alphabet(), spelling: self.own.spelling };
                let steps = self.former.explain(&weighed.stem, *column, names);
                analysis.reason = format!("a guess, with a new stem; {steps}");
            }
            analyses.push(analysis);
        }
        Ok(analyses)
    }

    fn analysis(&self, stem: &[Symbol], column: usize) -> Alternative {
        let underlying = self.names().input(&self.former.underlying(stem, column));
        Alternative::new(&underlying, Some(self.paradigms.columns[column].name.clone()))
    }

    /// Each form of a table beside what the other forms of its row predict.
    pub fn trials(
        &mut self,
        rows: &dyn Rows,
        options: &ApplyOptions,
        context: &Context,
    ) -> Result<Vec<Trial>> {
        if options.task.is_some_and(|task| task != Task::Reinflect) {
            let message =
                "a table has no stems to score against, so its forms are tested from one another";
            return Err(Error::option("task", message));
        }
        self.context = context.clone();
        let table = corpus::Paradigms::read(rows, &mut Report::default(), context)?;
        let columns: Vec<usize> =
            table.columns.iter().map(|name| self.column(name)).collect::<Result<_>>()?;
        let mut trials = Vec::new();
        for (lexeme, done) in table.lexemes.iter().zip(0..) {
            context.progress("testing", done, Some(table.lexemes.len() as u64))?;
            let mut texts = vec![String::new(); self.paradigms.columns.len()];
            lexeme
                .cells()
                .for_each(|(column, form)| texts[columns[column]] = table.names().input(form));
            let forms = self.read(&Vec::from_iter(texts.iter().map(String::as_str)))?;
            let cells = filled_cells(&forms);
            for &(column, _) in cells.iter().filter(|_| cells.len() > 1) {
                let others = Vec::from_iter(cells.iter().copied().filter(|cell| cell.0 != column));
                let fillings = self.fill(&others, lexeme.gloss.as_deref())?;
                let best =
                    fillings.all.first().filter(|_| !(options.strict && fillings.is_open(column)));
                let shown = listed(others.iter().map(|cell| &texts[cell.0]), ", ", 2);
                trials.push(Trial {
                    line: lexeme.line,
                    input: format!("{} of {shown}", self.paradigms.columns[column].name),
                    expected: Alternative::new(&texts[column], None),
                    got: best
                        .map(|best| Alternative::new(&self.names().input(&best.row[column]), None)),
                    is_open: Some(fillings.is_open(column)),
                    ..Trial::default()
                });
            }
        }
        if trials.is_empty() {
            return Err(Error::data("no row has two forms, so no form can be tested from another"));
        }
        Ok(trials)
    }
}

/// The first few of some choices: `a or b or 3 others`.
fn either(choices: impl ExactSizeIterator<Item = String>) -> String {
    let others = choices.len().saturating_sub(NOTED);
    let others = (others > 0).then(|| counted(others, "other"));
    Vec::from_iter(choices.take(NOTED).chain(others)).join(" or ")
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
