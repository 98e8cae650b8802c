//! Pairs as equations between strings, whose unknowns are the outputs of the transitions.

use crate::learn::structure::Transition;
use crate::symbol::Symbol;

/// One pair, as the equation: the outputs along `path` spell `output`.
pub struct Example<'a> {
    /// Its position among the pairs.
    pub position: usize,
    /// Its transitions: one for the start of the word, one for each symbol, and one for the end.
    pub path: Vec<u32>,
    pub input: &'a [Symbol],
    pub output: &'a [Symbol],
}

impl Example<'_> {
    /// How much longer the output is than the input.
    pub fn gain(&self) -> i64 {
        self.output.len() as i64 - self.input.len() as i64
    }
}

/// Equations to solve.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub transitions: &'a [Transition],
    pub state_count: usize,
    pub examples: &'a [&'a Example<'a>],
}

impl<'a> Problem<'a> {
    /// The same unknowns, under other equations.
    pub fn with(self, examples: &'a [&'a Example<'a>]) -> Self {
        Problem { examples, ..self }
    }

    /// For each transition, how often the examples use it.
    pub fn use_counts(self) -> Vec<usize> {
        let mut counts = vec![0; self.transitions.len()];
        for &step in self.examples.iter().flat_map(|example| &example.path) {
            counts[step as usize] += 1;
        }
        counts
    }

    /// How many steps all the paths have.
    pub fn size(self) -> usize {
        self.examples.iter().map(|example| example.path.len() + example.output.len()).sum()
    }
}
