//! Asking a model about one word. Each call compiles the model, so use an [`Applier`] for many.
//!
//! [`Applier`]: super::Applier

use std::borrow::Cow;

use super::{Answer, ApplyOptions, Model};
use crate::symbol::Alphabet;
use crate::text::{AsWord, EMPTY_WORD, Respeller, Splitter, Word};
use crate::{Error, Result};

impl Model {
    /// A transducer's output for a word, if it has one. For many words, use [`Model::applier`].
    pub fn apply(&self, word: impl AsWord) -> Result<Option<String>> {
        match self.applier(&ApplyOptions::default())?.answer(&self.spell(&word)?)? {
            Answer::Output(Some(EMPTY_WORD)) => Ok(Some(String::new())),
            Answer::Output(output) => Ok(output.map(str::to_owned)),
            _ => Err(self.needs("a transducer")),
        }
    }

    /// Like [`Model::apply`], with the output split into its symbols.
    pub fn apply_symbols(&self, word: impl AsWord) -> Result<Option<Vec<String>>> {
        let Some(output) = self.apply(word)? else { return Ok(None) };
        let mut splitter = Splitter::new(&self.spelling, Alphabet::default())?;
        let mut symbols = Vec::new();
        splitter.output(&output, &mut symbols)?;
        Ok(Some(symbols.iter().map(|&it| splitter.alphabet().name(it).to_owned()).collect()))
    }

    /// Whether an acceptor accepts a word.
    pub fn accepts(&self, word: impl AsWord) -> Result<bool> {
        match self.applier(&ApplyOptions::default())?.answer(&self.spell(&word)?)? {
            Answer::Verdict(accepted) => Ok(accepted),
            _ => Err(self.needs("an acceptor")),
        }
    }

    /// A number that is higher for more typical words.
    pub fn score(&self, word: impl AsWord) -> Result<f64> {
        let options = ApplyOptions { score: true, ..ApplyOptions::default() };
        match self.applier(&options)?.answer(&self.spell(&word)?)? {
            Answer::Score(score) => Ok(score),
            _ => Err(self.needs("an acceptor")),
        }
    }

    /// A word as this model reads it, ready for an applier.
    pub fn spell<'a>(&self, word: &'a (impl AsWord + ?Sized)) -> Result<Cow<'a, str>> {
        Ok(match word.as_word() {
            Word::Text(text) => text.into(),
            Word::Symbols(symbols) => {
                Respeller::of_symbols(&self.spelling.input)?.join(&symbols)?.to_owned().into()
            }
        })
    }

    /// The error for an operation that needs another kind of model.
    pub(super) fn needs(&self, kind: &str) -> Error {
        let own = self.machine.kind();
        Error::unsupported(format!("this needs {kind}, and the model's kind is {own}"))
    }
}
