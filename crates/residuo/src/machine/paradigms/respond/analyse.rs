//! Taking a word apart into its morphemes.

use super::{NOTED, Responder};
use crate::Result;
use crate::answer::{Alternative, ApplyOptions, Ranked};
use crate::report::listed;
use crate::symbol::Symbol;
use crate::text::Names;

impl Responder<'_> {
    /// Answers a word with its underlying morphemes and its column: those of the lexicon if there
    /// are any, and otherwise those with new stems.
    pub(super) fn analyse(&mut self, line: &str, options: &ApplyOptions) -> Result<Ranked> {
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
}
