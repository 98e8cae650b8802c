//! Testing each form of a table from the other forms of its row.

use super::{Responder, filled_cells};
use crate::answer::{Alternative, ApplyOptions, Task, Trial};
use crate::corpus::{Lexeme, Paradigms, Rows};
use crate::report::{Report, listed};
use crate::{Context, Error, Result};

impl Responder<'_> {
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
        let table = Paradigms::read(rows, &mut Report::default(), context)?;
        let own_column =
            |name: &String| self.paradigms.columns.iter().position(|it| it.name == *name);
        let columns = Vec::from_iter(table.columns.iter().map(own_column));
        let mut trials = Vec::new();
        for (lexeme, done) in table.lexemes.iter().zip(0..) {
            context.progress("testing", done, Some(table.lexemes.len() as u64))?;
            if lexeme.cells().count() > 1 {
                trials.extend(self.try_row(lexeme, &table, &columns, options.strict)?);
            }
        }
        if trials.is_empty() {
            return Err(Error::data("no row has two forms, so no form can be tested from another"));
        }
        Ok(trials)
    }

    /// `columns` has the model's column for each of the table's, if it has one.
    fn try_row(
        &mut self,
        lexeme: &Lexeme,
        table: &Paradigms,
        columns: &[Option<usize>],
        strict: bool,
    ) -> Result<Vec<Trial>> {
        let mut texts = vec![String::new(); self.paradigms.columns.len()];
        for (at, form) in lexeme.cells() {
            if let Some(column) = columns[at] {
                texts[column] = table.names().input(form);
            }
        }
        let forms = self.read(&Vec::from_iter(texts.iter().map(String::as_str)))?;
        let mut trials = Vec::new();
        for (at, form) in lexeme.cells() {
            let mut others = filled_cells(&forms);
            others.retain(|&(other, _)| Some(other) != columns[at]);
            let shown = listed(others.iter().map(|&(other, _)| &texts[other]), ", ", 2);
            let mut trial = Trial {
                line: lexeme.line,
                input: format!("{} of {shown}", table.columns[at]),
                expected: Alternative::new(&table.names().input(form), None),
                is_open: Some(false),
                ..Trial::default()
            };
            if let Some(column) = columns[at] {
                let fillings = self.fill(&others, lexeme.gloss.as_deref())?;
                let is_open = fillings.is_open(column);
                let best = fillings.all.first().filter(|_| !(strict && is_open));
                trial.got =
                    best.map(|it| Alternative::new(&self.names().input(&it.row[column]), None));
                trial.is_open = Some(is_open);
            } else {
                trial.unknown_features.push(table.columns[at].clone());
            }
            trials.push(trial);
        }
        Ok(trials)
    }
}
