//! A machine as a file lists it, and its way into a model.

use crate::acceptor::Nfa;
use crate::context::MAX_SYMBOLS;
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::model::Origin;
use crate::symbol::{Alphabet, StateId, Symbol, distinct};
use crate::text::{Segmentation, Spelling, characters, normalize};
use crate::transducer::{Builder, Direction, Relation, Support, Transducer};
use crate::{Context, Error, Model, Result};

/// What may stand between tokens that have spaces of their own.
const SEPARATORS: [&str; 4] = [",", ";", "|", "\u{b7}"];

/// A source, what is read, what is written, and a target.
type Arc = (StateId, Option<Symbol>, Option<Symbol>, StateId);

/// States, and arcs that read and write at most one symbol each.
#[derive(Default)]
pub(super) struct Graph {
    pub names: Vec<String>,
    pub initial: Vec<StateId>,
    pub accepting: Vec<bool>,
    /// Whether the file says that it is a transducer, even if every arc copies its input.
    pub writes: bool,
    arcs: Vec<Arc>,
    alphabet: Alphabet,
}

impl Graph {
    /// Adds an arc. An empty name reads or writes nothing.
    pub fn add_arc(
        &mut self,
        source: StateId,
        input: &str,
        output: &str,
        target: StateId,
    ) -> Result<()> {
        if [input, output].iter().any(|name| name.contains(['\n', '\r'])) {
            return Err(Error::data("a symbol has a line break in it"));
        }
        let mut intern =
            |name: &str| (!name.is_empty()).then(|| self.alphabet.intern(&normalize(name)));
        let arc = (source, intern(input), intern(output), target);
        self.arcs.push(arc);
        check_symbol_count(self.alphabet.len())
    }

    /// An acceptor if every arc writes what it reads, and otherwise a transducer.
    pub fn into_model(mut self, context: &Context) -> Result<Model> {
        let alphabet = Alphabet::of(self.alphabet.names());
        let renaming = self.alphabet.renaming(&alphabet);
        for (_, input, output, _) in &mut self.arcs {
            [input, output]
                .into_iter()
                .flatten()
                .for_each(|symbol| *symbol = renaming[symbol.index()]);
        }
        self.arcs.sort_unstable();
        self.arcs.dedup();
        let inputs = distinct(self.arcs.iter().filter_map(|arc| arc.1));
        let outputs = distinct(self.arcs.iter().filter_map(|arc| arc.2));
        let spelled =
            |symbols: &[Symbol]| segmentation(symbols.iter().map(|&symbol| alphabet.name(symbol)));
        let spelling = Spelling { input: spelled(&inputs), output: spelled(&outputs) };
        let machine = match self.writes || self.arcs.iter().any(|arc| arc.1 != arc.2) {
            true => Machine::Transducer(self.into_transducer(&inputs, context)?),
            false => Machine::Automaton(self.into_automaton(context)?),
        };
        Ok(Model::new(Origin::made_by("import"), spelling, alphabet, machine))
    }

    fn into_automaton(self, context: &Context) -> Result<Automaton> {
        let Self { mut names, initial, accepting, arcs, .. } = self;
        let reading =
            arcs.iter().filter_map(|&(source, input, _, target)| Some((source, input?, target)));
        let mut nfa = Nfa::new(initial, accepting, reading.collect());
        let empty: Vec<_> =
            arcs.iter().filter(|arc| arc.1.is_none()).map(|arc| (arc.0, arc.3)).collect();
        if !empty.is_empty() {
            nfa = nfa.with_empty_arcs(&empty, context)?;
            let depths = nfa.depths();
            let reached: Vec<_> =
                nfa.states().filter(|state| depths[state.index()].is_some()).collect();
            names = reached.iter().map(|state| std::mem::take(&mut names[state.index()])).collect();
            nfa = nfa.select(&reached);
        }
        let are_numbers =
            names.iter().enumerate().all(|(number, name)| *name == number.to_string());
        Ok(Automaton::named(nfa, if are_numbers { Vec::new() } else { names }))
    }

    fn into_transducer(mut self, inputs: &[Symbol], context: &Context) -> Result<Transducer> {
        let is_sequential = self.arcs.iter().all(|arc| arc.1.is_some())
            && self.arcs.is_sorted_by(|one, other| (one.0, one.1) < (other.0, other.1));
        if let (true, &[start]) = (is_sequential, &self.initial[..]) {
            return Ok(self.state_for_state(start));
        }
        let start = StateId::new(self.accepting.len());
        self.accepting.push(false);
        self.arcs.extend(self.initial.iter().map(|&state| (start, None, None, state)));
        let relation = Relation::from_transitions(start, &self.accepting, &self.arcs, context)?;
        relation.to_transducer(context)?.minimal(inputs, context)
    }

    /// A machine such as a Mealy machine, which can keep its states and their names.
    fn state_for_state(&self, start: StateId) -> Transducer {
        // The start must come first, so it changes places with state 0.
        let swapped = |state| match state {
            StateId(0) => start,
            _ if state == start => StateId(0),
            _ => state,
        };
        let mut builder = Builder::new(Direction::LeftToRight);
        for state in StateId::all(self.names.len()).map(swapped) {
            let added = builder.add_state(self.names[state.index()].as_str());
            if self.accepting[state.index()] {
                builder.set_ending(added, &[], Support::Attested);
            }
        }
        for &(source, input, output, target) in &self.arcs {
            if let Some(input) = input {
                builder.add_arc(
                    swapped(source),
                    input,
                    output.as_slice(),
                    swapped(target),
                    Support::Attested,
                );
            }
        }
        builder.finish()
    }
}

pub(super) fn check_symbol_count(count: usize) -> Result<()> {
    if count > MAX_SYMBOLS {
        return Err(Error::limit("distinct symbols", MAX_SYMBOLS));
    }
    Ok(())
}

/// Whether a symbol, such as an accent, would be read as part of the character before it.
pub(super) fn is_mark(name: &str) -> bool {
    !name.is_ascii() && characters(&format!("a{name}")).next() != Some("a")
}

/// The plainest way to write words of these symbols so that they can be read back.
pub(super) fn segmentation<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Segmentation {
    let all = |test: &dyn Fn(&str) -> bool| names.clone().all(test);
    let separator =
        || SEPARATORS.into_iter().find(|separator| all(&|name| !name.contains(separator)));
    if all(&|name| characters(name).count() == 1 && !is_mark(name)) {
        Segmentation::Chars
    } else if all(&|name| name.chars().count() == 1) {
        Segmentation::Codepoints
    } else if all(&|name| !name.contains(char::is_whitespace)) {
        Segmentation::Space
    } else if let Some(separator) = separator().filter(|_| all(&|name| name.trim() == name)) {
        Segmentation::Separator(separator.to_owned())
    } else {
        Segmentation::Inventory(names.map(str::to_owned).collect())
    }
}
