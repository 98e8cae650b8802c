//! Inflecting an underlying stem.

use super::Responder;
use crate::answer::{Alternative, ApplyOptions, Ranked};
use crate::machine::paradigms::Entry;
use crate::report::listed;
use crate::text::{Names, normalize};
use crate::{Error, Result};

impl Responder<'_> {
    /// Answers an underlying stem with its row, or a stem and the name of a column with one form.
    pub(super) fn inflect(&mut self, line: &str, options: &ApplyOptions) -> Result<Ranked> {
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
}
