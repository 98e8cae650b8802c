//! The form of a transducer that `apply` runs: a dense table, filled in as it is used.

use super::{Direction, Step, Support, Transducer};
use crate::Error;
use crate::context::MAX_OUTPUT_LENGTH;
use crate::symbol::{StateId, Symbol};

/// The most cells in a table, which is 64 MB. States past that search their sorted arcs.
const MAX_CELLS: usize = 1 << 22;
/// The most output symbols that a cell holds.
const INLINE: usize = 2;

/// A machine that repeats a huge output would otherwise fill memory.
pub(crate) fn output_too_long() -> Error {
    Error::limit("symbols in one output", MAX_OUTPUT_LENGTH)
}

/// A step that is known, and whose output is short.
#[derive(Clone, Copy)]
struct Cell {
    /// Where the next state's row starts.
    next_row: u32,
    output: [Symbol; INLINE],
    len: u8,
    guessed: bool,
}

/// A transducer that is ready to rewrite many words.
pub struct Compiled<'a> {
    machine: &'a Transducer,
    symbols: usize,
    /// A row has `1 << shift` cells.
    shift: u32,
    /// Row by row, for the states up to the highest that was visited.
    cells: Vec<Option<Cell>>,
    /// Whether an output has been given up for its length.
    pub(crate) overflowed: bool,
}

impl<'a> Compiled<'a> {
    /// Compiles a machine whose alphabet has this many symbols.
    pub fn new(machine: &'a Transducer, symbols: usize) -> Self {
        let shift = symbols.next_power_of_two().ilog2();
        Self { machine, symbols, shift, cells: Vec::new(), overflowed: false }
    }

    /// The machine.
    pub fn machine(&self) -> &'a Transducer {
        self.machine
    }

    /// Does what [`Transducer::rewrite`] does, but gives up past [`MAX_OUTPUT_LENGTH`].
    #[inline]
    pub fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        if self.machine.direction == Direction::LeftToRight {
            return self.run(input.iter(), output);
        }
        self.run(input.iter().rev(), output).inspect(|_| output.reverse())
    }

    #[inline]
    fn run<'w>(
        &mut self,
        input: impl Iterator<Item = &'w Symbol>,
        output: &mut Vec<Symbol>,
    ) -> Option<Support> {
        // The buffer lives in a local, so that its length stays in a register.
        let mut written = std::mem::take(output);
        written.clear();
        self.machine.opening().iter().for_each(|&symbol| written.push(symbol));
        let (mut row, mut guessed) = (0, false);
        for &symbol in input {
            if symbol.index() < self.symbols
                && let Some(Some(cell)) = self.cells.get(row + symbol.index())
                && written.capacity() - written.len() >= INLINE
            {
                // Writing a fixed number of symbols and cutting back needs no branch on the length.
                let len = written.len() + usize::from(cell.len);
                written.extend_from_slice(&cell.output);
                written.truncate(len);
                row = cell.next_row as usize;
                guessed |= cell.guessed;
            } else {
                let step;
                (written, step) = self.step_slowly(row, symbol, written);
                row = step?.target.index() << self.shift;
                guessed |= step?.support == Support::Guessed;
            }
        }
        *output = written;
        let ending = self.machine.ending(StateId::new(row >> self.shift))?;
        self.machine.output(ending.output).iter().for_each(|&symbol| output.push(symbol));
        self.check_length(output)?;
        Some(if guessed { Support::Guessed } else { ending.support })
    }

    #[cold]
    fn step_slowly(
        &mut self,
        row: usize,
        symbol: Symbol,
        mut output: Vec<Symbol>,
    ) -> (Vec<Symbol>, Option<Step>) {
        let start = output.len();
        let step = self.machine.step(StateId::new(row >> self.shift), symbol, &mut output);
        let (slot, written) = (row + symbol.index(), &output[start..]);
        if let Some(step) = step
            && let Ok(next_row) = u32::try_from(step.target.index() << self.shift)
            && symbol.index() < self.symbols
            && slot < MAX_CELLS
            && written.len() <= INLINE
        {
            let guessed = step.support == Support::Guessed;
            let len = written.len() as u8;
            let mut cell = Cell { next_row, output: [symbol; INLINE], len, guessed };
            cell.output[..written.len()].copy_from_slice(written);
            self.cells.resize(self.cells.len().max(slot + 1), None);
            self.cells[slot] = Some(cell);
        }
        output.reserve(INLINE);
        let step = self.check_length(&output).and(step);
        (output, step)
    }

    #[inline]
    fn check_length(&mut self, output: &[Symbol]) -> Option<()> {
        if output.len() > MAX_OUTPUT_LENGTH {
            self.overflowed = true;
            return None;
        }
        Some(())
    }
}
