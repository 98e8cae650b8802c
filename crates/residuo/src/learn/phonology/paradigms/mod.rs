//! The stems, affixes and rules that describe a table of surface forms in the fewest bits.

use crate::corpus::{Lexeme, Paradigms};
pub(crate) use crate::machine::paradigms::Affixes;
use crate::machine::rules::{Inventory, Rules};
use crate::segments::FeatureTable;
use crate::symbol::{Alphabet, Symbol};
use crate::{Context, Error, Report, Result};

/// A table, with what the user knows of its analysis.
pub(crate) struct Problem<'a> {
    /// Its rows are sorted by their forms, so the order of the file changes nothing.
    pub table: &'a Paradigms,
    pub features: Option<&'a FeatureTable>,
    /// The text of a file of rules to keep.
    pub given: Option<&'a str>,
    /// For each row, its stem if that is known.
    pub stems: Vec<Option<Vec<Symbol>>>,
    /// For each column, its affixes if they are known.
    pub affixes: Vec<Option<Affixes>>,
}

/// One account of a table. A cell's underlying form is [`Affixes::around`] its stem.
pub(crate) struct Analysis {
    pub rules: Rules,
    /// For each column.
    pub affixes: Vec<Affixes>,
    /// For each row.
    pub stems: Vec<Vec<Symbol>>,
    /// The length of its description.
    pub bits: f32,
}

pub(crate) struct Solution {
    /// Sorted. It has the table's symbols, and every other that the analyses use.
    pub alphabet: Alphabet,
    pub best: Analysis,
    /// Others that are nearly as short, the best first.
    pub rivals: Vec<Analysis>,
    /// What the summary should add.
    pub notes: Report,
}

/// The analysis without rules: a stem is the longest stretch that its forms share, and a column's
/// affixes are what most often stands around it.
pub(crate) fn solve(problem: &Problem<'_>, context: &Context) -> Result<Solution> {
    context.check()?;
    if problem.given.is_some() {
        return Err(Error::option("given", "this search takes no rules"));
    }
    let Paradigms { alphabet, lexemes, .. } = problem.table;
    let stem = |(lexeme, known): (_, &Option<_>)| known.clone().unwrap_or_else(|| stretch(lexeme));
    let stems: Vec<Vec<Symbol>> = lexemes.iter().zip(&problem.stems).map(stem).collect();
    let mut affixes = Vec::new();
    for (column, known) in problem.affixes.iter().enumerate() {
        let around = |(lexeme, stem): (&Lexeme, &Vec<Symbol>)| {
            let form = lexeme.forms[column].as_ref()?;
            let start = (0..=form.len()).find(|&at| form[at..].starts_with(stem))?;
            let (prefix, suffix) = (form[..start].to_vec(), form[start + stem.len()..].to_vec());
            Some(Affixes { prefix, suffix })
        };
        let mut seen: Vec<Affixes> = lexemes.iter().zip(&stems).filter_map(around).collect();
        seen.sort_unstable();
        let commonest = seen.chunk_by(PartialEq::eq).max_by_key(|copies| copies.len());
        affixes.push(known.clone().or(commonest.map(|it| it[0].clone())).unwrap_or_default());
    }
    let rules = Rules { rules: Vec::new(), inventory: Inventory::new(alphabet, problem.features) };
    let best = Analysis { rules, affixes, stems, bits: 0.0 };
    Ok(Solution { alphabet: alphabet.clone(), best, rivals: Vec::new(), notes: Report::default() })
}

fn stretch(lexeme: &Lexeme) -> Vec<Symbol> {
    let first = lexeme.cells().next().map_or(&[][..], |(_, form)| form);
    let is_shared = |stretch: &&[Symbol]| {
        lexeme.cells().all(|(_, form)| form.windows(stretch.len()).any(|it| it == *stretch))
    };
    let mut stretches = (1..=first.len()).rev().flat_map(|length| first.windows(length));
    stretches.find(is_shared).unwrap_or(first).to_vec()
}
