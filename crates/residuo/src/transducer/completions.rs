//! Shortest ways from each state to the end of a word.

use super::{Arc, Transducer};
use crate::symbol::{StateId, Symbol};

/// The first step of a shortest completion.
#[derive(Clone, Copy)]
pub(super) enum Way {
    End,
    Through(Arc),
}

/// A tree of shortest completions, for a machine with no fallbacks.
pub(super) struct Completions<'a> {
    pub(super) machine: &'a Transducer,
    ways: Vec<Option<Way>>,
    /// For each state, the first state of its completion that writes something or ends.
    next_to_write: Vec<StateId>,
    /// The states from which a word can end, nearest first.
    pub(super) live: Vec<StateId>,
    /// For each state, the arcs into it with their sources.
    pub(super) incoming: Vec<Vec<(StateId, &'a Arc)>>,
}

impl<'a> Completions<'a> {
    pub(super) fn new(machine: &'a Transducer) -> Self {
        let mut incoming = vec![Vec::new(); machine.state_count()];
        let mut ways = vec![None; machine.state_count()];
        let mut live = Vec::new();
        for state in machine.states() {
            for arc in machine.arcs(state) {
                incoming[arc.target.index()].push((state, arc));
            }
            if machine.ending(state).is_some() {
                ways[state.index()] = Some(Way::End);
                live.push(state);
            }
        }
        let mut next_to_write: Vec<_> = machine.states().collect();
        let mut visited = 0;
        while let Some(&state) = live.get(visited) {
            visited += 1;
            for &(source, arc) in &incoming[state.index()] {
                if ways[source.index()].is_none() {
                    ways[source.index()] = Some(Way::Through(*arc));
                    if machine.output(arc.output).is_empty() {
                        next_to_write[source.index()] = next_to_write[state.index()];
                    }
                    live.push(source);
                }
            }
        }
        Self { machine, ways, next_to_write, live, incoming }
    }

    /// How the completion from `state` starts; `None` if no word can end from there.
    pub(super) fn way(&self, state: StateId) -> Option<Way> {
        self.ways[state.index()]
    }

    fn arc(&self, state: StateId) -> Option<Arc> {
        if let Way::Through(arc) = self.way(state)? { Some(arc) } else { None }
    }

    /// What the completion from `state` reads.
    pub(super) fn input(&self, state: StateId) -> impl Iterator<Item = Symbol> {
        std::iter::successors(self.arc(state), |arc| self.arc(arc.target)).map(|arc| arc.input)
    }

    /// What the completion from `state` writes.
    pub(super) fn output(&self, state: StateId) -> impl Iterator<Item = Symbol> {
        let onward =
            |&state: &StateId| self.arc(state).map(|arc| self.next_to_write[arc.target.index()]);
        std::iter::successors(Some(self.next_to_write[state.index()]), onward).flat_map(|state| {
            let ending = self.machine.ending(state).map(|ending| ending.output);
            let span = self.arc(state).map(|arc| arc.output).or(ending);
            self.machine.output(span.unwrap_or_default()).iter().copied()
        })
    }
}
