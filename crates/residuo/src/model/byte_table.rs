//! A small transducer run straight on text, for words whose symbols are single bytes.
//!
//! It splits, rewrites and joins in one loop. It answers only what it is sure of, and leaves every
//! other word to the general path.

use super::Model;
use crate::machine::Machine;
use crate::symbol::Symbol;
use crate::text::{EMPTY_WORD, Segmentation};
use crate::transducer::{Direction, Ending, Support, Transducer};

/// Larger machines would take longer to tabulate than to load.
const MAX_STATES: usize = 1024;
/// A row has a cell for each byte. That of the line break, which no word has, holds the ending.
const ROW: usize = 256;
const END: u8 = b'\n';
/// Each output is padded to this many bytes, so that it is copied without a branch.
const WIDTH: usize = 8;
/// The most bytes in the output of a word.
const LONGEST_OUTPUT: usize = 512;

#[derive(Clone, Copy)]
struct Cell {
    next_row: u32,
    text: [u8; WIDTH],
    len: u8,
}

pub(super) struct ByteTable {
    cells: Vec<Option<Cell>>,
    written: [u8; LONGEST_OUTPUT],
}

impl ByteTable {
    /// The table for a model that allows one. With `strict`, it leaves out the guesses.
    pub(super) fn new(model: &Model, strict: bool) -> Option<Self> {
        let Machine::Transducer(machine) = &model.machine else { return None };
        let suits = machine.direction() == Direction::LeftToRight
            && machine.state_count() <= MAX_STATES
            && machine.opening().is_empty()
            && model.exceptions.is_empty()
            && matches!(model.spelling.input, Segmentation::Chars | Segmentation::Codepoints)
            && model.spelling.output.concatenates();
        suits.then(|| Self::tabulate(machine, model, strict))
    }

    fn tabulate(machine: &Transducer, model: &Model, strict: bool) -> Self {
        let mut cells = vec![None; machine.state_count() * ROW];
        let mut add = |slot: usize, output: &[Symbol], next_row: usize, support| {
            let names = output.iter().take(WIDTH + 1).map(|&symbol| model.alphabet.name(symbol));
            let spelt: String = names.collect();
            if spelt.len() <= WIDTH && (support == Support::Attested || !strict) {
                let mut text = [0; WIDTH];
                text[..spelt.len()].copy_from_slice(spelt.as_bytes());
                cells[slot] =
                    Some(Cell { next_row: next_row as u32, text, len: spelt.len() as u8 });
            }
        };
        let symbol_of = |c: char| Some((c as usize, model.alphabet.get(&c.to_string())?));
        let printable: Vec<_> = (' '..='~').filter_map(symbol_of).collect();
        let past_the_end = machine.state_count() * ROW;
        let mut output = Vec::new();
        for state in machine.states() {
            let row = state.index() * ROW;
            for &(byte, symbol) in &printable {
                output.clear();
                if let Some(step) = machine.step(state, symbol, &mut output) {
                    add(row + byte, &output, step.target.index() * ROW, step.support);
                }
            }
            if let Some(Ending { output, support }) = machine.ending(state) {
                add(row + usize::from(END), machine.output(output), past_the_end, support);
            }
        }
        Self { cells, written: [0; LONGEST_OUTPUT] }
    }

    /// The output for `word`, if the table has one that is not empty.
    #[inline]
    pub(super) fn rewrite(&mut self, word: &str) -> Option<&str> {
        if word == EMPTY_WORD || word.len() > LONGEST_OUTPUT {
            return None;
        }
        let mut step = |(row, len): (usize, usize), byte: u8| {
            let cell = self.cells.get(row + usize::from(byte))?.as_ref()?;
            self.written.get_mut(len..len + WIDTH)?.copy_from_slice(&cell.text);
            Some((cell.next_row as usize, len + usize::from(cell.len)))
        };
        let last = word.bytes().try_fold((0, 0), &mut step)?;
        let (_, len) = step(last, END)?;
        str::from_utf8(&self.written[..len]).ok().filter(|output| !output.is_empty())
    }
}
