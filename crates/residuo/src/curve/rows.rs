//! Rows kept in memory, so that samples of them can be replayed.

use std::borrow::Cow;

use crate::corpus::{Layout, Line, Row, Rows, Shape};
use crate::text::{Spelling, normalize};
use crate::{Context, Error, Result};

pub(super) struct Store {
    pub shape: Shape,
    pub spelling: Spelling,
    /// Sorted, so that the order of the file changes nothing.
    rows: Vec<Stored>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stored {
    input: Box<str>,
    output: Box<str>,
    cells: Vec<String>,
    layout: Option<Layout>,
    valid: bool,
    count: u64,
    line: Line,
}

impl Store {
    pub fn read(source: &dyn Rows, context: &Context) -> Result<Self> {
        let mut rows = Vec::new();
        source.replay(context, &mut |&Row {
                                          input,
                                          output,
                                          cells,
                                          layout,
                                          valid,
                                          count,
                                          line,
                                          ..
                                      }| {
            // Two spellings of one input must fall on the same side of a split.
            let input = if cells.is_empty() { normalize(input) } else { cells[0].into() };
            let cells = cells.iter().map(|&cell| cell.to_owned()).collect();
            rows.push(Stored {
                input: input.into(),
                output: output.into(),
                cells,
                layout,
                valid,
                count,
                line,
            });
            Ok(())
        })?;
        rows.sort_unstable();
        Ok(Self { shape: source.shape(), spelling: source.spelling().clone(), rows })
    }

    /// Whether a model could be wrong by more than rejecting a valid word.
    pub fn has_answers(&self) -> bool {
        self.shape != Shape::Words || self.rows.iter().any(|row| !row.valid)
    }

    /// The positions of the training rows in a random order, and those of the held-out rows.
    pub fn split(
        &self,
        share: f64,
        random: &mut fastrand::Rng,
    ) -> Result<(Vec<usize>, Vec<usize>)> {
        let positions: Vec<usize> = (0..self.rows.len()).collect();
        let same_input =
            |&one: &usize, &other: &usize| self.rows[one].input == self.rows[other].input;
        let mut inputs: Vec<&[usize]> = positions.chunk_by(same_input).collect();
        if inputs.len() < 2 {
            return Err(Error::data("a learning curve needs at least two different inputs"));
        }
        random.shuffle(&mut inputs);
        let held = ((inputs.len() as f64 * share).ceil() as usize).min(inputs.len() - 1);
        let mut training = inputs[held..].concat();
        random.shuffle(&mut training);
        Ok((training, inputs[..held].concat()))
    }

    pub fn select<'a>(&'a self, positions: &'a [usize]) -> Selection<'a> {
        Selection { store: self, positions: positions.into() }
    }

    pub fn everything(&self) -> Selection<'_> {
        Selection { store: self, positions: (0..self.rows.len()).collect() }
    }
}

pub(super) struct Selection<'a> {
    store: &'a Store,
    positions: Cow<'a, [usize]>,
}

impl Rows for Selection<'_> {
    fn shape(&self) -> Shape {
        self.store.shape
    }

    fn spelling(&self) -> &Spelling {
        &self.store.spelling
    }

    fn replay(
        &self,
        context: &Context,
        visit: &mut dyn FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        self.positions.iter().try_for_each(|&position| {
            context.check()?;
            let &Stored { ref input, ref output, ref cells, layout, valid, count, line } =
                &self.store.rows[position];
            let cells = &Vec::from_iter(cells.iter().map(String::as_str));
            visit(&Row { line, input, output, cells, layout, count, valid, ..Row::default() })
                .map_err(|error| error.on_line(line.number.into()))
        })
    }
}
