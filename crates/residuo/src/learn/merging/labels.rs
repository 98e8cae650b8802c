//! The prefix tree of valid words and counter-examples, which `rpni` and `edsm` share.

use super::engine::{Evidence, Merger};
use crate::acceptor::Nfa;
use crate::corpus::{PrefixTree, WordList, Words};
use crate::learn::{Learned, Training};
use crate::machine::automaton::Automaton;
use crate::machine::{Exceptions, Machine};
use crate::report::counted;
use crate::symbol::StateId;
use crate::{Context, Error, Result};

/// Whether the words that end in a state are valid, if any do.
pub(super) type Label = Option<bool>;

/// Joining fails where a valid word and a counter-example would end in one state.
#[derive(Default)]
pub(super) struct Agreement {
    /// How many joins found the same label on both sides.
    pub matches: usize,
    /// How many joins were tried.
    pub steps: usize,
}

impl Evidence<Label> for Agreement {
    fn join_states(&mut self, merger: &mut Merger<Label>, kept: StateId, folded: StateId) -> bool {
        self.steps += 1;
        match (merger.note(kept), merger.note(folded)) {
            (Some(one), Some(other)) if one != other => return false,
            (Some(_), Some(_)) => self.matches += 1,
            (None, Some(label)) => *merger.note_mut(kept) = Some(label),
            (_, None) => {}
        }
        true
    }
}

/// The words for `learner`, which must have counter-examples that contradict no valid word.
pub(super) fn read(learner: &str, training: &Training<'_>, context: &Context) -> Result<Words> {
    let words = Words::read(training.rows, context)?.distinct();
    if words.invalid.is_empty() {
        return Err(Error::data(format!(
            "{learner} needs counter-examples, and no word is labelled as one; add a column of \
             TRUE and FALSE, or learn from valid words alone with auto, alergia or ktails"
        )));
    }
    let both_ways = words.invalid.iter().filter_map(|word| words.valid.find(word));
    let Some(at) = both_ways.min_by_key(|&at| words.lines[at]) else { return Ok(words) };
    let word = words.names().quote(&words.valid[at]);
    let fault = format!("{word} is labelled valid on {} and invalid on another", words.lines[at]);
    Err(Error::data(fault + "; correct or remove one of them"))
}

pub(super) fn prefix_tree(words: &Words) -> Merger<Label> {
    let all = words.valid.iter().chain(words.invalid.iter()).collect::<WordList>();
    let order = all.sorted_positions();
    let tree = PrefixTree::new(&all.select(order.iter().copied()));
    Merger::new(&tree, |node| tree.word(node).map(|word| order[word] < words.valid.len()))
}

/// The minimal automaton of the red states. One that no valid word ends in does not accept.
pub(super) fn automaton(merger: &Merger<Label>, context: &Context) -> Result<Automaton> {
    let (reds, numbers) = (merger.reds(), merger.numbers());
    let transitions = reds.iter().flat_map(|&red| merger.arcs(red)).filter_map(|arc| {
        Some((numbers[&merger.source(arc)], merger.symbol(arc), *numbers.get(&merger.target(arc))?))
    });
    let accepting = reds.iter().map(|&red| merger.note(red) == Some(true)).collect();
    let dfa = Nfa::new(vec![StateId(0)], accepting, transitions.collect()).minimal_dfa(context)?;
    Ok(Automaton::new(dfa.into_nfa()))
}

/// An automaton that agrees with every label, with its summary.
pub(super) fn learned(automaton: Automaton, words: &Words) -> Learned {
    let machine = Machine::Automaton(automaton);
    let mut learned = Learned::with_exceptions(machine, words, Exceptions::default());
    let rejected = counted(words.invalid.len(), "distinct counter-example");
    learned.report.say("Rejects", format!("every invalid training word ({rejected})"));
    learned
}
