//! The analysis of a table, as a lexicon to edit and as a transducer.
//!
//! The transducer reads an underlying stem and a tag such as `+plural`, and writes the surface form.
//! Run the other way, it analyses.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Network;
use crate::acceptor::Dfa;
use crate::corpus::WordList;
use crate::machine::paradigms::{Affixes, Column, Former, Paradigms};
use crate::symbol::{Alphabet, Symbol};
use crate::text::{EMPTY_WORD, Names};
use crate::transducer::{Move, Relation, Word};
use crate::{Context, Result};

/// The affixes and the stems, as the learner's option `lexicon` reads them.
pub(super) fn lexicon(paradigms: &Paradigms, names: Names<'_>) -> Result<String> {
    let mut text = "kind\tof\tform\n".to_owned();
    for Column { name, affixes: Affixes { prefix, suffix } } in &paradigms.columns {
        if !prefix.is_empty() {
            _ = writeln!(text, "prefix\t{name}\t{}", names.input(prefix));
        }
        if !suffix.is_empty() || prefix.is_empty() {
            _ = writeln!(text, "suffix\t{name}\t{}", names.input(suffix));
        }
    }
    for (entry, name) in paradigms.lexicon.iter().zip(lexeme_names(paradigms, names)?) {
        _ = writeln!(text, "stem\t{name}\t{}", names.input(&entry.stem));
    }
    Ok(text)
}

/// What tells each lexeme from the others: its gloss, else one of its forms, else its row.
fn lexeme_names(paradigms: &Paradigms, names: Names<'_>) -> Result<Vec<String>> {
    let mut former = Former::new(&paradigms.rules, &paradigms.columns, names.alphabet)?;
    let mut choices: Vec<IndexSet<String>> = Vec::new();
    let mut bearers: FxHashMap<String, usize> = FxHashMap::default();
    for entry in &paradigms.lexicon {
        let mut own = IndexSet::from_iter(entry.gloss.clone());
        for (column, form) in former.row(entry)?.iter().enumerate() {
            let names = Names { alphabet: former.alphabet(), ..names };
            own.extend(entry.is_attested(column).then(|| names.input(form)));
        }
        own.iter().for_each(|name| *bearers.entry(name.clone()).or_default() += 1);
        choices.push(own);
    }
    let tells =
        |name: &String| bearers[name] == 1 && name != EMPTY_WORD && !name.starts_with("row ");
    let best = |(own, row): (IndexSet<String>, usize)| {
        own.into_iter().find(tells).unwrap_or_else(|| format!("row {row}"))
    };
    Ok(choices.into_iter().zip(1..).map(best).collect())
}

/// A symbol for each column that the alphabet does not have.
pub(super) fn tags(paradigms: &Paradigms, alphabet: &Alphabet) -> IndexSet<String> {
    let mut tags = IndexSet::new();
    for column in &paradigms.columns {
        // The tools' commands end a word at a space, and give the other signs meanings.
        let is_awkward = |c: char| c.is_whitespace() || ":;@\"\\".contains(c);
        let mut tag = format!("+{}", column.name.replace(is_awkward, "_"));
        while alphabet.get(&tag).is_some() || !tags.insert(tag.clone()) {
            tag.push('_');
        }
    }
    tags
}

/// Every cell of the table, with its gaps filled, as one small machine.
pub(super) fn network(
    paradigms: &Paradigms,
    names: Names<'_>,
    context: &Context,
) -> Result<Network> {
    let mut former = Former::new(&paradigms.rules, &paradigms.columns, names.alphabet)?;
    let mut alphabet = former.alphabet().clone();
    let tags = Vec::from_iter(tags(paradigms, &alphabet).iter().map(|tag| alphabet.intern(tag)));
    // A path is a word over steps, each of which reads one symbol and writes a few.
    let mut steps: IndexSet<(Symbol, Word)> = IndexSet::new();
    let mut paths = WordList::default();
    for entry in &paradigms.lexicon {
        context.check()?;
        for (form, &tag) in former.row(entry)?.into_iter().zip(&tags) {
            let mut written = form.into_iter();
            let mut path = Vec::new();
            for &read in &entry.stem {
                path.push(Symbol::new(
                    steps.insert_full((read, written.next().into_iter().collect())).0,
                ));
            }
            path.push(Symbol::new(steps.insert_full((tag, written.collect())).0));
            paths.push(&path);
        }
    }
    let paths = Dfa::of_words(&paths.distinct()).minimize(context)?;
    let starts = paths.start().map(|start| (start, Word::new()));
    let graph = Relation::explore(starts, "writing out the paradigms", context, |&at, state| {
        for &(step, target) in paths.as_nfa().arcs(at) {
            let (input, output) = steps[step.index()].clone();
            state.arcs.push(Move::new(input, output, target));
        }
        state.ending = paths.as_nfa().is_accepting(at).then(Word::new);
        Ok(())
    })?;
    let spelling = names.spelling.clone();
    Ok(Network {
        alphabet,
        spelling,
        is_acceptor: false,
        has_separators: false,
        graph: graph.sorted(),
    })
}
