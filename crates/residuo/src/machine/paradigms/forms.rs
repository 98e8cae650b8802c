//! From stems to their surface forms.

use super::{Affixes, Column, Entry};
use crate::machine::Rewriter;
use crate::machine::rules::{Deriver, MORPHEME_BOUNDARY, Rules};
use crate::symbol::{Alphabet, Symbol};
use crate::text::Names;
use crate::{Error, Result};

/// Affixes and rules that are ready to inflect stems.
pub(crate) struct Former<'a> {
    columns: &'a [Column],
    deriver: Deriver<'a>,
    pub boundary: Symbol,
}

/// A surface form in its parts.
pub(super) struct Allomorphs {
    pub stem: Vec<Symbol>,
    pub affixes: Affixes,
}

impl<'a> Former<'a> {
    pub fn new(rules: &'a Rules, columns: &'a [Column], alphabet: &Alphabet) -> Result<Self> {
        let lacks_boundary = || Error::unsupported("the model's symbols lack +");
        let boundary = alphabet.get(MORPHEME_BOUNDARY).ok_or_else(lacks_boundary)?;
        let mut deriver = Deriver::new(rules, alphabet);
        deriver.check_limits()?;
        Ok(Self { columns, deriver, boundary })
    }

    /// The model's symbols, followed by the others that its rules can now read and write.
    pub fn alphabet(&self) -> &Alphabet {
        self.deriver.symbols()
    }

    /// Lets the rules know these symbols too. That renumbers all but the model's own.
    pub(super) fn admit<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> Result<()> {
        let mut alphabet = self.alphabet().clone();
        let symbols = Vec::from_iter(names.map(|name| alphabet.intern(name)));
        self.deriver.admit(&symbols, &alphabet).map(drop)
    }

    pub fn underlying(&self, stem: &[Symbol], column: usize) -> Vec<Symbol> {
        self.columns[column].affixes.around(stem, self.boundary)
    }

    /// What the rules make of a stem in a column.
    pub fn regular(&mut self, stem: &[Symbol], column: usize) -> Result<Vec<Symbol>> {
        let mut form = self.underlying(stem, column);
        self.deriver.derive(&mut form, |_, _| {});
        self.deriver.check_limits()?;
        form.retain(|&symbol| symbol != self.boundary);
        Ok(form)
    }

    /// What they make of it in every column.
    pub fn regular_row(&mut self, stem: &[Symbol]) -> Result<Vec<Vec<Symbol>>> {
        (0..self.columns.len()).map(|column| self.regular(stem, column)).collect()
    }

    /// Every form of a lexeme, with its gaps filled.
    pub fn row(&mut self, entry: &Entry) -> Result<Vec<Vec<Symbol>>> {
        let mut row = self.regular_row(&entry.stem)?;
        entry.exceptions.iter().for_each(|listed| row[listed.column].clone_from(&listed.form));
        Ok(row)
    }

    /// The rules that apply to a stem in a column, each with its result, in one line.
    pub fn explain(&mut self, stem: &[Symbol], column: usize, names: Names<'_>) -> String {
        self.deriver.explain(&self.underlying(stem, column), names)
    }

    /// What each morpheme of a regular form comes out as, unless the rules move their boundaries.
    pub(super) fn allomorphs(&mut self, stem: &[Symbol], column: usize) -> Option<Allomorphs> {
        let mut last = self.underlying(stem, column);
        self.deriver.derive(&mut last.clone(), |_, result| result.clone_into(&mut last));
        let mut parts = last.split(|&symbol| symbol == self.boundary);
        let mut part_for = |morpheme: &[Symbol]| match morpheme {
            [] => Some(Vec::new()),
            _ => parts.next().map(<[Symbol]>::to_vec),
        };
        let Affixes { prefix, suffix } = &self.columns[column].affixes;
        let [prefix, mut own, mut ending] = [part_for(prefix)?, part_for(stem)?, part_for(suffix)?];
        // What is inserted between a stem and its suffix is usually counted with the suffix.
        if !suffix.is_empty() && own.starts_with(stem) {
            ending.splice(..0, own.drain(stem.len()..));
        }
        let affixes = Affixes { prefix, suffix: ending };
        parts.next().is_none().then_some(Allomorphs { stem: own, affixes })
    }
}
