//! Structures: transducers with no outputs yet, which say what a function may remember.
//!
//! A state is a *memory*, and the next one is computed when it is needed, so a structure costs
//! only as much as the data uses of it.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::acceptor::{Dfa, Nfa, symbol_list};
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Direction, Explorer, Transducer, Word};
use crate::{Context, Error, Report, Result};

/// The widest window.
const MAX_K: usize = 64;
/// In a memory, the start of the word. As the symbol of a transition, its start or its end.
pub(super) const EDGE: Symbol = Symbol(u32::MAX);

pub(super) const DEFAULT: &str = "isl:2";
#[cfg(feature = "clap")]
pub(super) const HELP: &str = "What the function may remember: isl:K (the last K-1 symbols), \
    tier:K:a,b,... (the last K-1 of those symbols), first:a,b,... (the first of those symbols), \
    slots (the position, as in a morpheme template), or an acceptor as a file or re:PATTERN";

/// What a state remembers: recent symbols, or the number of an automaton's state.
pub(super) type Memory = Word;

/// The acceptor that `--structure` names, if it names one, with the names of its symbols.
pub(super) type Acceptor<'a> = Option<(&'a Alphabet, &'a Dfa)>;

/// A structure as `--structure` describes it.
pub(super) enum Description {
    Window { k: usize, tier: Option<Vec<String>> },
    First { tier: Vec<String> },
    Slots,
    Acceptor,
}

impl Description {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let refuse = |message: String| Error::option("structure", message);
        let window = |digits: &str| {
            let k = digits.trim().parse().ok().filter(|k| (1..=MAX_K).contains(k));
            k.ok_or_else(|| refuse(format!("in {text}, K must be a whole number from 1 to the limit of {MAX_K}, as in isl:2 or tier:2:s,ʃ")))
        };
        let tier = |list: &str| {
            // With a comma added, a list of one symbol is not taken apart into characters.
            let names = symbol_list(&format!("{list},"));
            Some(names).filter(|names| !names.is_empty()).ok_or_else(|| {
                refuse(format!("{text} lists no symbols; write them as in tier:2:s,ʃ or first:s,ʃ"))
            })
        };
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        match kind.to_ascii_lowercase().as_str() {
            "isl" => Ok(Self::Window { k: window(rest)?, tier: None }),
            "tier" => {
                let (digits, list) = rest.split_once(':').unwrap_or((rest, ""));
                Ok(Self::Window { k: window(digits)?, tier: Some(tier(list)?) })
            }
            "first" => Ok(Self::First { tier: tier(rest)? }),
            "slots" if rest.is_empty() => Ok(Self::Slots),
            _ if kind == "re" || text.contains(['.', '/']) => Ok(Self::Acceptor),
            _ => Err(refuse(format!(
                "{text} is not a structure; give isl:K, tier:K:a,b, first:a,b, slots, re:PATTERN, or a .json, .att or .dot file"
            ))),
        }
    }

    /// The text of `--structure`, if it names an acceptor.
    pub(super) fn acceptor(text: &str) -> Option<&str> {
        matches!(Self::parse(text), Ok(Self::Acceptor)).then_some(text)
    }

    fn tier(&self) -> &[String] {
        match self {
            Self::Window { tier: Some(tier), .. } | Self::First { tier } => tier,
            _ => &[],
        }
    }

    /// The symbols that the structure itself names.
    pub(super) fn names<'a>(&'a self, acceptor: Acceptor<'a>) -> impl Iterator<Item = &'a str> {
        self.tier()
            .iter()
            .map(String::as_str)
            .chain(acceptor.into_iter().flat_map(|(alphabet, _)| alphabet.names()))
    }

    /// The symbols of its tier that are not among the inputs. It is an error if that is all of them.
    pub(super) fn absent_from(&self, alphabet: &Alphabet, inputs: &[Symbol]) -> Result<Vec<&str>> {
        let is_absent = |name: &&str| {
            alphabet.get(name).is_none_or(|symbol| inputs.binary_search(&symbol).is_err())
        };
        let absent: Vec<&str> = self.tier().iter().map(String::as_str).filter(is_absent).collect();
        if !absent.is_empty() && absent.len() == self.tier().len() {
            let message = format!(
                "no input has the tier's symbols ({}); put commas between symbols, and check --symbols",
                absent.join(", ")
            );
            return Err(Error::option("structure", message));
        }
        Ok(absent)
    }

    /// The structure over `alphabet`, which has all of [`Description::names`].
    ///
    /// `slots` holds the positions of the inputs' symbols if the description is `slots`.
    pub(super) fn bind(
        &self,
        alphabet: &Alphabet,
        acceptor: Acceptor<'_>,
        slots: Slots,
    ) -> Result<Structure> {
        let mut on_tier = vec![false; alphabet.len()];
        self.tier()
            .iter()
            .filter_map(|name| alphabet.get(name))
            .for_each(|symbol| on_tier[symbol.index()] = true);
        let automaton =
            |nfa: Nfa| Structure::Automaton(Dfa::from_nfa(nfa).expect("a deterministic automaton"));
        match (self, acceptor) {
            (Self::Window { k, tier }, _) => {
                Ok(Structure::Window { width: k - 1, tier: tier.is_some().then_some(on_tier) })
            }
            (Self::First { .. }, _) => Ok(Structure::First { tier: on_tier }),
            (Self::Slots, _) => Ok(automaton(slots.into_chain())),
            (Self::Acceptor, Some((names, dfa))) if dfa.start().is_some() => {
                Ok(automaton(dfa.as_nfa().renamed(&names.renaming(alphabet))))
            }
            (Self::Acceptor, _) => Err(Error::option("structure", "the acceptor has no states")),
        }
    }
}

/// Which symbols stand at each position of the inputs, and where inputs end.
#[derive(Default)]
pub(super) struct Slots {
    filled: IndexSet<(u32, Symbol), FxBuildHasher>,
    ends: Vec<bool>,
}

impl Slots {
    /// Adds an input, in the order in which it is read.
    pub(super) fn add(&mut self, input: &[Symbol]) {
        self.filled.extend((0..).zip(input.iter().copied()));
        self.ends.resize(self.ends.len().max(input.len() + 1), false);
        self.ends[input.len()] = true;
    }

    pub(super) fn rename(&mut self, renaming: &[Symbol]) {
        self.filled =
            self.filled.iter().map(|&(slot, symbol)| (slot, renaming[symbol.index()])).collect();
    }

    fn into_chain(mut self) -> Nfa {
        self.ends.resize(self.ends.len().max(1), false);
        let transitions = self
            .filled
            .into_iter()
            .map(|(slot, symbol)| (StateId(slot), symbol, StateId(slot + 1)));
        Nfa::new(vec![StateId(0)], self.ends, transitions.collect())
    }
}

/// A deterministic machine with no outputs.
#[derive(Clone, Debug)]
pub enum Structure {
    /// It remembers the last few symbols.
    Window {
        /// How many: K − 1.
        width: usize,
        /// For each symbol, whether it counts; `None` if all do.
        tier: Option<Vec<bool>>,
    },
    /// It remembers the first symbol on a tier.
    First {
        /// For each symbol, whether it is on the tier.
        tier: Vec<bool>,
    },
    /// It is this automaton, which has a start state.
    Automaton(Dfa),
}

impl Structure {
    /// The structure that `text` describes, if that is `isl`, `tier` or `first`.
    pub fn of_memory(text: &str, alphabet: &Alphabet) -> Option<Self> {
        let description = Description::parse(text)
            .ok()
            .filter(|description| !matches!(description, Description::Slots))?;
        description.bind(alphabet, None, Slots::default()).ok()
    }

    pub(super) fn start(&self) -> Memory {
        match self {
            Self::Window { width: 0, .. } => Memory::new(),
            Self::Window { .. } | Self::First { .. } => Memory::from_slice(&[EDGE]),
            Self::Automaton(dfa) => dfa.start().map(|state| Symbol(state.0)).into_iter().collect(),
        }
    }

    /// The memory after `symbol`, if the structure can read it.
    pub(super) fn next(&self, memory: &[Symbol], symbol: Symbol) -> Option<Memory> {
        let on = |tier: &[bool]| tier.get(symbol.index()) == Some(&true);
        match self {
            Self::Window { width, tier } if tier.as_deref().is_none_or(on) => Some(
                memory
                    .iter()
                    .copied()
                    .chain([symbol])
                    .skip((memory.len() + 1).saturating_sub(*width))
                    .collect(),
            ),
            Self::First { tier } if on(tier) && memory == [EDGE] => {
                Some(Memory::from_slice(&[symbol]))
            }
            Self::Window { .. } | Self::First { .. } => Some(memory.into()),
            Self::Automaton(dfa) => dfa
                .next(StateId(memory[0].0), symbol)
                .map(|state| Memory::from_slice(&[Symbol(state.0)])),
        }
    }

    pub(super) fn may_end(&self, memory: &[Symbol]) -> bool {
        match self {
            Self::Automaton(dfa) => dfa.as_nfa().is_accepting(StateId(memory[0].0)),
            _ => true,
        }
    }

    pub(super) fn accepts(&self, input: &[Symbol]) -> bool {
        let last =
            input.iter().try_fold(self.start(), |memory, &symbol| self.next(&memory, symbol));
        last.is_some_and(|memory| self.may_end(&memory))
    }

    /// The symbols that a state can read, where `inputs` are all those of the data.
    pub(super) fn readable<'a>(
        &self,
        memory: &[Symbol],
        inputs: &'a [Symbol],
    ) -> std::borrow::Cow<'a, [Symbol]> {
        match self {
            Self::Automaton(dfa) => {
                dfa.as_nfa().arcs(StateId(memory[0].0)).iter().map(|arc| arc.0).collect()
            }
            _ => inputs.into(),
        }
    }

    /// What a state remembers, in the order of the written word. `⋊` and `⋉` are its two ends.
    pub(super) fn label(
        &self,
        memory: &[Symbol],
        direction: Direction,
        names: Names<'_>,
    ) -> String {
        let edge = if direction == Direction::LeftToRight { "⋊" } else { "⋉" };
        if matches!(self, Self::Automaton(_)) {
            return String::new();
        }
        let mut parts: Vec<&str> = memory
            .iter()
            .map(|&symbol| if symbol == EDGE { edge } else { names.symbol(symbol) })
            .collect();
        direction.orient(&mut parts);
        parts.join(names.spelling.input.joiner())
    }

    /// The same function, on states that also keep this structure's memory. Fallbacks are left out.
    pub fn refine(&self, machine: &Transducer, context: &Context) -> Result<Transducer> {
        let explorer = Explorer::new(
            machine.direction(),
            machine.opening(),
            (Transducer::START, self.start()),
        );
        explorer.run(
            "expanding a structure",
            context,
            |_| String::new(),
            |(state, memory), refined| {
                for arc in machine.arcs(*state) {
                    if let Some(next) = self.next(memory, arc.input) {
                        refined.arc(
                            arc.input,
                            machine.output(arc.output),
                            (arc.target, next),
                            arc.support,
                        );
                    }
                }
                if let Some(ending) = machine.ending(*state).filter(|_| self.may_end(memory)) {
                    refined.ending(machine.output(ending.output), ending.support);
                }
                Ok(())
            },
        )
    }
}

/// A transition of a structure. The first enters it, and those that read [`EDGE`] later leave it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transition {
    pub(super) source: StateId,
    pub(super) symbol: Symbol,
    pub(super) target: StateId,
}

/// The part of a structure that some words have visited, with its states and transitions numbered.
pub(super) struct Unfolding<'a> {
    pub(super) structure: &'a Structure,
    /// The memory of each state; [`Unfolding::OUTSIDE`] has a dummy.
    memories: IndexSet<Memory, FxBuildHasher>,
    numbers: FxHashMap<(StateId, Symbol), u32>,
    pub(super) transitions: Vec<Transition>,
}

impl<'a> Unfolding<'a> {
    /// Where a word is before its start is read, and after its end is.
    pub(super) const OUTSIDE: StateId = StateId(0);
    /// The state after the start of a word, which transition 0 enters.
    pub(super) const START: StateId = StateId(1);

    pub(super) fn new(structure: &'a Structure) -> Self {
        let memories = [Memory::from_slice(&[EDGE, EDGE]), structure.start()].into_iter().collect();
        let opening = Transition { source: Self::OUTSIDE, symbol: EDGE, target: Self::START };
        Self { structure, memories, numbers: FxHashMap::default(), transitions: vec![opening] }
    }

    pub(super) fn state_count(&self) -> usize {
        self.memories.len()
    }

    pub(super) fn memory(&self, state: StateId) -> &Memory {
        &self.memories[state.index()]
    }

    /// The state with this memory, if a word has visited it.
    pub(super) fn state(&self, memory: &[Symbol]) -> Option<StateId> {
        self.memories.get_index_of(memory).map(StateId::new)
    }

    /// The number of the transition on `symbol` or [`EDGE`], if the structure has one.
    #[inline]
    pub(super) fn follow(&mut self, source: StateId, symbol: Symbol) -> Option<usize> {
        self.numbers
            .get(&(source, symbol))
            .map(|&number| number as usize)
            .or_else(|| self.unfold(source, symbol))
    }

    #[cold]
    fn unfold(&mut self, source: StateId, symbol: Symbol) -> Option<usize> {
        let target = if symbol == EDGE {
            self.structure.may_end(self.memory(source)).then_some(Self::OUTSIDE)?
        } else {
            let memory = self.structure.next(self.memory(source), symbol)?;
            StateId::new(self.memories.insert_full(memory).0)
        };
        self.numbers.insert((source, symbol), self.transitions.len() as u32);
        self.transitions.push(Transition { source, symbol, target });
        Some(self.transitions.len() - 1)
    }

    pub(super) fn check_size(&self, context: &Context) -> Result<()> {
        context.check_size("expanding a structure", self.state_count() - 1, self.transitions.len())
    }
}

/// The error for an input that the structure cannot read.
pub(super) fn outside_structure(input: &str) -> Error {
    Error::data(format!(
        "the structure does not accept the input {input}; correct the row or widen --structure"
    ))
}

/// Names the symbols of a tier that the data lacks, since they may be misspelt.
pub(super) fn report_absent(absent: &[&str], report: &mut Report) {
    if !absent.is_empty() {
        report.say("Tier", format!("no input has {}", absent.join(", ")));
    }
}
