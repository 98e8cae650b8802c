//! A machine as a file lists it, and its way into a model.

use crate::context::MAX_SYMBOLS;
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::model::Origin;
use crate::symbol::{Alphabet, StateId, Symbol, distinct};
use crate::text::{Segmentation, Spelling, characters, normalize};
use crate::transducer::{
    Builder, Direction, EPSILON, Move, Relation, State, Support, Transducer, Word,
};
use crate::{Context, Error, Model, Result};

/// What may stand between tokens that have spaces of their own.
const SEPARATORS: [&str; 4] = [",", ";", "|", "\u{b7}"];

/// A graph, with the names that its file gives to its states and symbols.
#[derive(Default)]
pub(super) struct Listing {
    /// Whether the file says that it is a transducer, even if every arc copies its input.
    pub writes: bool,
    graph: Relation,
    names: Vec<String>,
    alphabet: Alphabet,
}

impl Listing {
    pub fn add_state(&mut self, name: String) -> &mut State {
        self.names.push(name);
        self.graph.states.push_mut(State::default())
    }

    pub fn state(&mut self, state: StateId) -> &mut State {
        &mut self.graph.states[state.index()]
    }

    /// Adds an arc. An empty name reads or writes nothing.
    pub fn add_arc(&mut self, from: StateId, input: &str, output: &str, to: StateId) -> Result<()> {
        if [input, output].iter().any(|name| name.contains(['\n', '\r'])) {
            return Err(Error::data("a symbol has a line break in it"));
        }
        self.writes |= input != output && normalize(input) != normalize(output);
        let input = self.symbol(input).unwrap_or(EPSILON);
        let output = Word::from_iter(self.symbol(output));
        self.state(from).arcs.push(Move::new(input, output, to));
        check_symbol_count(self.alphabet.len())
    }

    fn symbol(&mut self, name: &str) -> Option<Symbol> {
        (!name.is_empty()).then(|| self.alphabet.intern(&normalize(name)))
    }

    /// An acceptor if every arc writes what it reads, and otherwise a transducer.
    pub fn into_model(mut self, context: &Context) -> Result<Model> {
        let alphabet = Alphabet::of(self.alphabet.names());
        let renaming = self.alphabet.renaming(&alphabet);
        for arc in self.graph.moves_mut() {
            for symbol in arc.output.iter_mut().chain([&mut arc.input]) {
                *symbol = renaming.get(symbol.index()).copied().unwrap_or(*symbol);
            }
        }
        let arcs = || self.graph.states.iter().flat_map(|state| &state.arcs);
        let inputs = distinct(arcs().map(|arc| arc.input).filter(|&input| input != EPSILON));
        let outputs = distinct(arcs().flat_map(|arc| arc.output.iter().copied()));
        let spelled = |side: &[Symbol]| segmentation(side.iter().map(|&it| alphabet.name(it)));
        let spelling = Spelling { input: spelled(&inputs), output: spelled(&outputs) };
        let machine = match self.writes {
            true => Machine::Transducer(self.into_transducer(&inputs, context)?),
            false => Machine::Automaton(self.into_automaton(context)?),
        };
        Ok(Model::new(Origin::made_by("import"), spelling, alphabet, machine))
    }

    fn into_automaton(self, context: &Context) -> Result<Automaton> {
        let Self { mut graph, mut names, .. } = self;
        let mut empty = Vec::new();
        for (source, state) in StateId::all(names.len()).zip(&mut graph.states) {
            let slides = state.arcs.extract_if(.., |arc| arc.input == EPSILON);
            empty.extend(slides.map(|arc| (source, arc.target)));
        }
        let mut nfa = graph.domain();
        if !empty.is_empty() {
            nfa = nfa.with_empty_arcs(&empty, context)?;
            let depths = nfa.depths();
            let reached: Vec<_> = nfa.states().filter(|it| depths[it.index()].is_some()).collect();
            names = reached.iter().map(|state| std::mem::take(&mut names[state.index()])).collect();
            nfa = nfa.select(&reached);
        }
        let are_numbers = names.iter().zip(0_u32..).all(|(name, at)| *name == at.to_string());
        Ok(Automaton::named(nfa, if are_numbers { Vec::new() } else { names }))
    }

    fn into_transducer(mut self, inputs: &[Symbol], context: &Context) -> Result<Transducer> {
        let mut graph = self.graph.sorted();
        let is_deterministic = graph.states.iter().all(|State { arcs, .. }| {
            arcs.is_sorted_by(|one, other| one.input < other.input)
                && arcs.iter().all(|arc| arc.input != EPSILON)
        });
        let (true, [(start, _)]) = (is_deterministic, &graph.openings()[..]) else {
            let relation = graph.without_empty_moves(context)?;
            return relation.to_transducer(context)?.minimal(inputs, context);
        };
        // One such as a Mealy machine keeps its states and their names.
        self.names[..=start.index()].rotate_right(1);
        graph.put_first(*start);
        let mut builder = Builder::new(Direction::LeftToRight);
        for (name, state) in self.names.into_iter().zip(&graph.states) {
            let source = builder.add_state(name);
            for arc in &state.arcs {
                builder.add_arc(source, arc.input, &arc.output, arc.target, Support::Attested);
            }
            if let Some(output) = &state.ending {
                builder.set_ending(source, output, Support::Attested);
            }
        }
        Ok(builder.finish())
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
