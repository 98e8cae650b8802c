//! The machine itself: flat sorted arrays, with every output a span of one pool.

use serde::{Deserialize, Serialize};

use crate::symbol::{StateId, Symbol, distinct};

/// The end of the word at which a machine starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// From the first symbol to the last.
    #[default]
    LeftToRight,
    /// From the last symbol to the first. The output is written back to front too.
    RightToLeft,
}

impl Direction {
    /// The direction that a `right_to_left` option asks for.
    pub fn from_flag(right_to_left: bool) -> Self {
        if right_to_left { Self::RightToLeft } else { Self::LeftToRight }
    }

    /// Turns a word as written into the word as read in this direction, or back again.
    #[inline]
    pub fn orient<T>(self, word: &mut [T]) {
        if self == Self::RightToLeft {
            word.reverse();
        }
    }
}

impl std::fmt::Display for Direction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::LeftToRight { "left to right" } else { "right to left" })
    }
}

/// What a step or an answer rests on. A path rests on the weakest of its steps, the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Support {
    /// The training data.
    Attested,
    /// A guess about something that the training data never showed.
    Guessed,
}

/// A stretch of a transducer's pool of output symbols. Equal outputs have equal spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

/// A transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arc {
    /// The symbol read.
    pub input: Symbol,
    /// What is written.
    pub output: Span,
    /// The next state.
    pub target: StateId,
    /// Whether the data showed it.
    pub support: Support,
}

/// What a state writes if the word ends there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    /// What is written.
    pub output: Span,
    /// Whether the data showed it.
    pub support: Support,
}

/// What a state does with a symbol for which it has no arc. It is always a guess.
///
/// Fallbacks keep a machine as small as its data, and give symbols never seen somewhere to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fallback {
    /// What is written first.
    pub output: Span,
    /// If true the symbol is then copied, and `target` is the next state. If false `target`
    /// reads the symbol instead; such fallbacks never form a cycle.
    pub copies: bool,
    /// The state that takes over.
    pub target: StateId,
}

/// The result of reading one symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The next state.
    pub target: StateId,
    /// Whether the data showed this step.
    pub support: Support,
}

/// A deterministic transducer that may write before the first symbol and after the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transducer {
    pub(super) direction: Direction,
    pub(super) opening: Span,
    pub(super) first_arc: Vec<u32>,
    pub(super) arcs: Vec<Arc>,
    pub(super) endings: Vec<Option<Ending>>,
    pub(super) fallbacks: Vec<Option<Fallback>>,
    /// Symbols that take no fallback, sorted: without an arc they have no output.
    pub(super) barred: Vec<Symbol>,
    pub(super) labels: Vec<String>,
    pub(super) pool: Vec<Symbol>,
}

impl Transducer {
    /// The state in which every word starts.
    pub const START: StateId = StateId(0);

    /// The end of the word at which it starts.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// How many states there are.
    pub fn state_count(&self) -> usize {
        self.endings.len()
    }

    /// How many arcs there are.
    pub fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    /// Every state.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + use<> {
        StateId::all(self.state_count())
    }

    /// What is written before the first symbol is read.
    pub fn opening(&self) -> &[Symbol] {
        self.output(self.opening)
    }

    /// The arcs from `state`, sorted by input.
    #[inline]
    pub fn arcs(&self, state: StateId) -> &[Arc] {
        let at = state.index();
        &self.arcs[self.first_arc[at] as usize..self.first_arc[at + 1] as usize]
    }

    /// The arc that reads `symbol` from `state`, leaving fallbacks aside.
    #[inline]
    pub fn arc(&self, state: StateId, symbol: Symbol) -> Option<&Arc> {
        let arcs = self.arcs(state);
        arcs.binary_search_by_key(&symbol, |arc| arc.input).ok().map(|found| &arcs[found])
    }

    /// What `state` writes at the end of a word, if a word may end there.
    #[inline]
    pub fn ending(&self, state: StateId) -> Option<Ending> {
        self.endings[state.index()]
    }

    /// What `state` does with symbols for which it has no arc.
    #[inline]
    pub fn fallback(&self, state: StateId) -> Option<Fallback> {
        self.fallbacks[state.index()]
    }

    /// What the learner called `state`, such as the context that it remembers; it may be empty.
    pub fn label(&self, state: StateId) -> &str {
        &self.labels[state.index()]
    }

    /// The symbols of an output, in the order in which they are written.
    #[inline]
    pub fn output(&self, span: Span) -> &[Symbol] {
        &self.pool[span.start as usize..][..span.len as usize]
    }

    /// The symbols that some arc reads, sorted.
    pub fn input_symbols(&self) -> Vec<Symbol> {
        distinct(self.arcs.iter().map(|arc| arc.input))
    }

    /// The symbols that some output holds, sorted.
    pub fn output_symbols(&self) -> Vec<Symbol> {
        distinct(self.pool.iter().copied())
    }

    /// Reads one symbol, following fallbacks, and appends what is written to `output`.
    #[inline]
    pub fn step(&self, from: StateId, symbol: Symbol, output: &mut Vec<Symbol>) -> Option<Step> {
        let mut step = Step { target: from, support: Support::Attested };
        loop {
            if let Some(arc) = self.arc(step.target, symbol) {
                output.extend_from_slice(self.output(arc.output));
                return Some(Step { target: arc.target, support: step.support.max(arc.support) });
            }
            let fallback = self.fallback(step.target)?;
            self.barred.binary_search(&symbol).err()?;
            output.extend_from_slice(self.output(fallback.output));
            step = Step { target: fallback.target, support: Support::Guessed };
            if fallback.copies {
                output.push(symbol);
                return Some(step);
            }
        }
    }

    /// Reads several symbols, and appends what is written to `output`.
    #[inline]
    pub(super) fn feed<'a>(
        &self,
        from: StateId,
        input: impl IntoIterator<Item = &'a Symbol>,
        output: &mut Vec<Symbol>,
    ) -> Option<Step> {
        let mut so_far = Step { target: from, support: Support::Attested };
        for &symbol in input {
            let step = self.step(so_far.target, symbol, output)?;
            so_far = Step { support: step.support.max(so_far.support), ..step };
        }
        Some(so_far)
    }

    /// Reads the rest of a word and ends it, and appends what is written to `output`.
    #[inline]
    pub(super) fn finish<'a>(
        &self,
        from: StateId,
        rest: impl IntoIterator<Item = &'a Symbol>,
        output: &mut Vec<Symbol>,
    ) -> Option<Support> {
        let last = self.feed(from, rest, output)?;
        let ending = self.ending(last.target)?;
        output.extend_from_slice(self.output(ending.output));
        Some(last.support.max(ending.support))
    }

    /// Replaces `output` by the output for `input`, and says what it rests on; `None` if it has none.
    pub fn rewrite(&self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        output.clear();
        output.extend_from_slice(self.opening());
        let support = match self.direction {
            Direction::LeftToRight => self.finish(Self::START, input, output),
            Direction::RightToLeft => self.finish(Self::START, input.iter().rev(), output),
        };
        self.direction.orient(output);
        support
    }

    /// The output for `input`, if it has one.
    pub fn apply(&self, input: &[Symbol]) -> Option<Vec<Symbol>> {
        let mut output = Vec::new();
        self.rewrite(input, &mut output).map(|_| output)
    }
}
