//! Pairs traced through a structure.

use super::labelling::Labelling;
use crate::corpus::Pairs;
use crate::learn::structure::{EDGE, Structure, Transition, Unfolding, outside_structure};
use crate::stats::random_order;
use crate::symbol::Symbol;
use crate::transducer::Direction;
use crate::{Context, Result};

/// Up to this many pairs, the solvers see them all.
const SMALL_SAMPLE: usize = 4_000;
/// Beyond that they see enough to use each transition this often, which outvotes any likely noise.
const USES_WANTED: u32 = 16;

/// One pair, as the equation: the outputs along `path` spell `output`.
pub(super) struct Example<'a> {
    /// Its position among the pairs.
    pub(super) position: usize,
    /// Its transitions: one for the start of the word, one for each symbol, and one for the end.
    pub(super) path: Vec<u32>,
    pub(super) input: &'a [Symbol],
    pub(super) output: &'a [Symbol],
}

/// Equations to solve.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub(super) transitions: &'a [Transition],
    pub(super) state_count: usize,
    pub(super) examples: &'a [&'a Example<'a>],
}

impl<'a> Problem<'a> {
    /// The same unknowns, under other equations.
    pub(super) fn with<'b>(self, examples: &'b [&'b Example<'b>]) -> Problem<'b>
    where
        'a: 'b,
    {
        Problem { examples, ..self }
    }

    /// For each transition, how often the examples use it.
    pub(super) fn use_counts(self) -> Vec<usize> {
        let mut counts = vec![0; self.transitions.len()];
        self.examples
            .iter()
            .flat_map(|example| &example.path)
            .for_each(|&step| counts[step as usize] += 1);
        counts
    }

    /// How many steps all the paths have.
    pub(super) fn size(self) -> usize {
        self.examples.iter().map(|example| example.path.len() + example.output.len()).sum()
    }
}

/// All the pairs, and the core of them that the solvers see.
pub(super) struct Sample<'a> {
    /// The pairs, with both sides in the order in which the machine meets them.
    pub(super) pairs: &'a Pairs,
    pub(super) direction: Direction,
    pub(super) unfolding: Unfolding<'a>,
    pub(super) core: Vec<Example<'a>>,
}

impl<'a> Sample<'a> {
    pub(super) fn trace(
        structure: &'a Structure,
        pairs: &'a Pairs,
        direction: Direction,
        context: &Context,
    ) -> Result<Self> {
        let mut sample =
            Self { pairs, direction, unfolding: Unfolding::new(structure), core: Vec::new() };
        let (mut uses, mut path) = (Vec::new(), Vec::new());
        for (done, position) in random_order(pairs.len()).into_iter().enumerate() {
            if done % 4096 == 0 {
                context.progress("tracing pairs", done as u64, Some(pairs.len() as u64))?;
            }
            sample.find_path(position, &mut path)?;
            sample.unfolding.check_size(context)?;
            uses.resize(sample.unfolding.transitions.len(), 0);
            if done < SMALL_SAMPLE || path.iter().any(|&step| uses[step as usize] < USES_WANTED) {
                path.iter().for_each(|&step| uses[step as usize] += 1);
                sample.admit(position, &path);
            }
        }
        sample.core.sort_by_key(|example| (example.input.len(), example.position));
        Ok(sample)
    }

    /// Adds to the core up to `most` of the pairs that `labelling` misses, and says whether it found any.
    pub(super) fn admit_missed(
        &mut self,
        labelling: &Labelling,
        most: usize,
        context: &Context,
    ) -> Result<bool> {
        let (before, mut path) = (self.core.len(), Vec::new());
        for position in (0..self.pairs.len()).filter(|_| before < self.pairs.len()) {
            context.check()?;
            self.find_path(position, &mut path)?;
            if !labelling.spells(&path, &self.pairs.outputs[position])
                && self.core.len() < before + most
            {
                self.admit(position, &path);
            }
        }
        Ok(self.core.len() > before)
    }

    fn admit(&mut self, position: usize, path: &[u32]) {
        let (input, output) = (&self.pairs.inputs[position], &self.pairs.outputs[position]);
        self.core.push(Example { position, path: path.to_vec(), input, output });
    }

    fn find_path(&mut self, position: usize, path: &mut Vec<u32>) -> Result<()> {
        path.clear();
        path.push(0);
        let mut state = Unfolding::START;
        for &symbol in self.pairs.inputs[position].iter().chain([&EDGE]) {
            let Some(number) = self.unfolding.follow(state, symbol) else {
                let input =
                    self.pairs.names().quote(&self.as_written(&self.pairs.inputs[position]));
                return Err(
                    outside_structure(&input).on_line(self.pairs.lines[position].number.into())
                );
            };
            path.push(number as u32);
            state = self.unfolding.transitions[number].target;
        }
        Ok(())
    }

    /// One pair for a message, as it was written.
    pub(super) fn quote(&self, position: usize) -> String {
        let [input, output] =
            [&self.pairs.inputs, &self.pairs.outputs].map(|side| self.as_written(&side[position]));
        format!(
            "{}: {}",
            self.pairs.lines[position],
            self.pairs.names().quote_pair(&input, &output)
        )
    }

    fn as_written(&self, word: &[Symbol]) -> Vec<Symbol> {
        let mut word = word.to_vec();
        self.direction.orient(&mut word);
        word
    }
}
