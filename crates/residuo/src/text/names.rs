//! Writing symbols and words for people to read.

use super::parts::on_circle;
use super::{EMPTY_WORD, Segmentation, Spelling, compose};
use crate::symbol::{Alphabet, Symbol};

/// The most symbols of one word that a message quotes.
const LONGEST_QUOTE: usize = 60;

/// An alphabet with the way that its words are written.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    /// The symbols.
    pub alphabet: &'a Alphabet,
    /// How they are joined.
    pub spelling: &'a Spelling,
}

impl<'a> Names<'a> {
    /// One symbol as it is shown in a list, where a space or a bare vowel sign would be lost.
    pub fn symbol(&self, symbol: Symbol) -> &'a str {
        match self.alphabet.name(symbol) {
            " " => "␣",
            name if self.spelling.input.composes() => on_circle(name).unwrap_or(name),
            name => name,
        }
    }

    /// One symbol among others, in quotes if a space in it would hide where it ends.
    pub fn item(&self, symbol: Symbol) -> String {
        match self.symbol(symbol) {
            name if name.contains(' ') => format!("\"{name}\""),
            name => name.to_owned(),
        }
    }

    /// A word or an input in full, as `learn` and `apply` would read it.
    pub fn input(&self, word: &[Symbol]) -> String {
        self.joined(word, &self.spelling.input)
    }

    /// An output in full.
    pub fn output(&self, word: &[Symbol]) -> String {
        self.joined(word, &self.spelling.output)
    }

    /// A word or an input for a message, cut short if it is very long.
    pub fn quote(&self, word: &[Symbol]) -> String {
        self.shortened(word, &self.spelling.input)
    }

    /// An output for a message, cut short if it is very long.
    pub fn quote_output(&self, word: &[Symbol]) -> String {
        self.shortened(word, &self.spelling.output)
    }

    /// A pair for a message: `hand → hant`.
    pub fn quote_pair(&self, input: &[Symbol], output: &[Symbol]) -> String {
        format!("{} → {}", self.quote(input), self.quote_output(output))
    }

    /// Appends a word to `text`.
    pub fn write(&self, word: &[Symbol], segmentation: &Segmentation, text: &mut String) {
        let Some((&first, rest)) = word.split_first() else {
            return text.push_str(EMPTY_WORD);
        };
        let joiner = segmentation.joiner();
        let start = text.len();
        text.push_str(self.alphabet.name(first));
        for &symbol in rest {
            text.push_str(joiner);
            text.push_str(self.alphabet.name(symbol));
        }
        if segmentation.composes() {
            let composed = compose(&text[start..]);
            text.replace_range(start.., &composed);
        }
    }

    fn joined(&self, word: &[Symbol], segmentation: &Segmentation) -> String {
        let mut text = String::new();
        self.write(word, segmentation, &mut text);
        text
    }

    fn shortened(&self, word: &[Symbol], segmentation: &Segmentation) -> String {
        let shown = &word[..word.len().min(LONGEST_QUOTE)];
        self.joined(shown, segmentation) + if shown.len() < word.len() { "…" } else { "" }
    }
}
