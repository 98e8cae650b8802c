//! Putting a transducer together.

use rustc_hash::FxHashMap;

use super::{Arc, Direction, Ending, Fallback, Span, Support, Transducer};
use crate::symbol::{StateId, Symbol, distinct};

/// Collects states and arcs in any order. The first state added is the start.
///
/// Outputs are given in the order in which the machine writes them, so back to front for a
/// machine that reads from right to left.
#[derive(Default)]
pub struct Builder {
    direction: Direction,
    opening: Span,
    arcs: Vec<(StateId, Arc)>,
    endings: Vec<Option<Ending>>,
    fallbacks: Vec<Option<Fallback>>,
    barred: Vec<Symbol>,
    labels: Vec<String>,
    pool: Vec<Symbol>,
    spans: FxHashMap<Box<[Symbol]>, Span>,
}

impl Builder {
    /// A builder with no states yet.
    pub fn new(direction: Direction) -> Self {
        Self { direction, ..Self::default() }
    }

    /// How many states have been added.
    pub fn state_count(&self) -> usize {
        self.endings.len()
    }

    /// How many arcs have been added.
    pub fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    /// Adds a state. Its label is only for people to read, and may be empty.
    pub fn add_state(&mut self, label: impl Into<String>) -> StateId {
        self.labels.push(label.into());
        self.fallbacks.push(None);
        self.endings.push(None);
        StateId::new(self.endings.len() - 1)
    }

    /// Sets what is written before the first symbol is read.
    pub fn set_opening(&mut self, output: &[Symbol]) {
        self.opening = self.span(output);
    }

    /// Adds the one arc that reads `input` from `source`.
    pub fn add_arc(
        &mut self,
        source: StateId,
        input: Symbol,
        output: &[Symbol],
        target: StateId,
        support: Support,
    ) {
        let output = self.span(output);
        self.arcs.push((source, Arc { input, output, target, support }));
    }

    /// Lets a word end in `state`, which then writes `output`.
    pub fn set_ending(&mut self, state: StateId, output: &[Symbol], support: Support) {
        self.endings[state.index()] = Some(Ending { output: self.span(output), support });
    }

    /// Says what `state` does with a symbol for which it has no arc: see [`Fallback`].
    pub fn set_fallback(&mut self, from: StateId, output: &[Symbol], copies: bool, to: StateId) {
        let output = self.span(output);
        self.fallbacks[from.index()] = Some(Fallback { output, copies, target: to });
    }

    /// Keeps these symbols from taking fallbacks, so that without an arc they have no output.
    pub fn bar_from_fallbacks(&mut self, symbols: impl IntoIterator<Item = Symbol>) {
        self.barred = distinct(symbols);
    }

    /// The finished machine. With no states added, it gives no word an output.
    pub fn finish(mut self) -> Transducer {
        if self.endings.is_empty() {
            self.add_state("");
        }
        self.arcs.sort_by_key(|(source, arc)| (*source, arc.input));
        let mut first_arc = vec![0; self.endings.len() + 1];
        for (source, _) in &self.arcs {
            first_arc[source.index() + 1] += 1;
        }
        for state in 0..self.endings.len() {
            first_arc[state + 1] += first_arc[state];
        }
        let Self { direction, opening, endings, fallbacks, barred, labels, pool, .. } = self;
        let arcs = self.arcs.into_iter().map(|(_, arc)| arc).collect();
        Transducer { direction, opening, first_arc, arcs, endings, fallbacks, barred, labels, pool }
    }

    /// How large the machine is so far, counting its arcs and the symbols of its distinct outputs.
    pub(super) fn bulk(&self) -> usize {
        self.arcs.len() + self.pool.len()
    }

    fn span(&mut self, output: &[Symbol]) -> Span {
        if output.is_empty() {
            return Span::default();
        }
        self.spans.get(output).copied().unwrap_or_else(|| {
            let span = Span { start: self.pool.len() as u32, len: output.len() as u32 };
            self.pool.extend_from_slice(output);
            self.spans.insert(output.into(), span);
            span
        })
    }
}

impl Transducer {
    /// A builder that holds this machine, with each symbol replaced by what `rename` gives.
    pub(super) fn rebuild(&self, rename: impl Fn(Symbol) -> Symbol) -> Builder {
        let renamed = |span| self.output(span).iter().copied().map(&rename).collect::<Vec<_>>();
        let mut builder = Builder::new(self.direction);
        builder.set_opening(&renamed(self.opening));
        builder.bar_from_fallbacks(self.barred.iter().copied().map(&rename));
        for state in self.states() {
            builder.add_state(self.label(state));
            for &Arc { input, output, target, support } in self.arcs(state) {
                builder.add_arc(state, rename(input), &renamed(output), target, support);
            }
            if let Some(ending) = self.ending(state) {
                builder.set_ending(state, &renamed(ending.output), ending.support);
            }
            if let Some(Fallback { output, copies, target }) = self.fallback(state) {
                builder.set_fallback(state, &renamed(output), copies, target);
            }
        }
        builder
    }

    /// The same machine with each symbol replaced by its entry in `renaming`.
    pub fn renamed(&self, renaming: &[Symbol]) -> Self {
        self.rebuild(|symbol| renaming[symbol.index()]).finish()
    }
}
