//! The steps of aligned words: each reads one unit and writes a chunk of the output.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::corpus::WordList;
use crate::symbol::Symbol;

/// What a step reads: an input symbol, or a letter or a mark of one. It has its own numbers.
pub type Unit = Symbol;
/// The number of a step. A word of steps is a *path*.
pub type Step = Symbol;

/// A unit that training never saw, and the step that copies it.
pub const UNKNOWN: Symbol = Symbol(u32::MAX);

/// Every step that the training data takes, sorted by unit and then by chunk.
#[derive(Clone, Debug)]
pub struct Steps {
    units: Vec<Unit>,
    chunks: WordList,
    /// Where the steps of each unit start, and where the last end.
    starts: Vec<usize>,
}

impl Steps {
    /// The steps among these, and the number of each of these.
    pub fn collect<'a>(
        unit_count: usize,
        taken: impl Iterator<Item = (Unit, &'a [Symbol])>,
    ) -> (Self, Vec<Step>) {
        let mut arrivals: FxHashMap<(Unit, &[Symbol]), Step> = FxHashMap::default();
        let mut numbers = Vec::new();
        for step in taken {
            let next = Step::new(arrivals.len());
            numbers.push(*arrivals.entry(step).or_insert(next));
        }
        let mut sorted = Vec::from_iter(arrivals);
        sorted.sort_unstable();
        let mut renaming = vec![UNKNOWN; sorted.len()];
        let mut units = Vec::new();
        let mut chunks = WordList::default();
        for ((unit, chunk), arrival) in sorted {
            renaming[arrival.index()] = Step::new(units.len());
            units.push(unit);
            chunks.push(chunk);
        }
        numbers.iter_mut().for_each(|step| *step = renaming[step.index()]);
        let start = |unit| units.partition_point(|&other| other < unit);
        let starts = Unit::all(unit_count + 1).map(start).collect();
        (Self { units, chunks, starts }, numbers)
    }

    pub fn len(&self) -> usize {
        self.units.len()
    }

    pub fn unit_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// What a step reads.
    #[inline]
    pub fn unit(&self, step: Step) -> Unit {
        self.units[step.index()]
    }

    /// What a step writes.
    #[inline]
    pub fn chunk(&self, step: Step) -> &[Symbol] {
        &self.chunks[step.index()]
    }

    /// The numbers of the steps that read a unit. An unknown one has none.
    #[inline]
    pub fn of(&self, unit: Unit) -> Range<usize> {
        if unit == UNKNOWN {
            0..0
        } else {
            self.starts[unit.index()]..self.starts[unit.index() + 1]
        }
    }
}
