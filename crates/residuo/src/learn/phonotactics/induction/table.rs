//! How often each symbol follows each context, against how often it was expected to.

use super::set::{Set, members, set_of};

/// The shapes of the gamma distribution that are tried: from wild scatter to next to none.
const STEADINESSES: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 24.0, 100.0, 2000.0];
/// A cell that is expected less often than this says next to nothing about scatter.
const NEGLIGIBLE: f64 = 0.1;

/// Counts by row (a context) and by slot (one of some columns).
pub struct Table {
    /// The column of each slot.
    pub columns: Vec<usize>,
    pub observed: Vec<f64>,
    pub expected: Vec<f64>,
}

impl Table {
    pub fn new(rows: usize, columns: Set) -> Self {
        let columns: Vec<usize> = members(columns).collect();
        let cells = rows * columns.len();
        Self { columns, observed: vec![0.0; cells], expected: vec![0.0; cells] }
    }

    pub fn rows(&self) -> usize {
        self.observed.len() / self.columns.len()
    }

    /// The row and the column of a cell.
    pub fn locate(&self, cell: usize) -> (usize, usize) {
        (cell / self.columns.len(), self.columns[cell % self.columns.len()])
    }

    /// The cells in which something could have happened.
    pub fn live_cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.expected.len()).filter(|&cell| self.expected[cell] > 0.0)
    }

    /// A quick measure of what the table has to tell: the nats that are saved by correcting the
    /// cells that are worth naming.
    pub fn promise(&self) -> f64 {
        self.gains().map(|(_, gain)| gain).sum()
    }

    /// The columns of the cells that are worth naming.
    pub fn telling_columns(&self) -> Set {
        set_of(self.gains().filter(|&(_, gain)| gain > 0.0).map(|(cell, _)| self.locate(cell).1))
    }

    /// Each cell in which something could have happened, with the nats saved by correcting it.
    fn gains(&self) -> impl Iterator<Item = (usize, f64)> {
        let price = libm::log(self.live_cells().count().max(2) as f64);
        let gain = move |cell: usize| {
            let (observed, expected) = (self.observed[cell], self.expected[cell]);
            if observed == 0.0 {
                return (expected - price).max(0.0);
            }
            // This bounds the gain from above, and spares most cells a logarithm.
            if (observed - expected).powi(2) < price * expected {
                return 0.0;
            }
            // A rate has to be stated as well, which a zero does not need.
            (observed * libm::log(observed / expected) - observed + expected - 2.0 * price).max(0.0)
        };
        self.live_cells().map(move |cell| (cell, gain(cell)))
    }

    /// For each cell, how many times likelier it is than expected, shrunk towards 1 as far as it
    /// is uncertain.
    pub fn rates(&self, banned: &[bool], steadiness: f64) -> Vec<f64> {
        let cells = self.observed.iter().zip(self.expected_without(banned));
        cells.map(|(seen, due)| (seen + steadiness) / (due + steadiness)).collect()
    }

    /// What is expected of each cell once the `banned` ones have passed their share to their row.
    fn expected_without(&self, banned: &[bool]) -> Vec<f64> {
        let (width, mut expected) = (self.columns.len(), self.expected.clone());
        for (row, cells) in expected.chunks_mut(width).enumerate() {
            let open = (row * width..(row + 1) * width).filter(|&cell| !banned[cell]);
            let wanted: f64 = open.clone().map(|cell| self.observed[cell]).sum();
            let offered: f64 = open.map(|cell| self.expected[cell]).sum();
            for (slot, cell) in cells.iter_mut().enumerate() {
                let is_open = offered > 0.0 && !banned[row * width + slot];
                *cell *= if is_open { wanted / offered } else { 1.0 };
            }
        }
        expected
    }

    /// How closely the cells that are not `banned` keep to what is expected of them.
    ///
    /// Each is taken to have a rate of its own, from a gamma distribution with mean 1 and this
    /// shape.
    pub fn steadiness(&self, banned: &[bool]) -> f64 {
        let expected = self.expected_without(banned);
        let telling =
            self.live_cells().filter(|&cell| !banned[cell] && expected[cell] > NEGLIGIBLE);
        let cells: Vec<(f64, f64)> = telling.map(|at| (self.observed[at], expected[at])).collect();
        let fit = |shape| cells.iter().map(|&(seen, due)| -surprise(seen, due, shape)).sum::<f64>();
        // The likelihood has one peak.
        let mut best = (f64::NEG_INFINITY, 0.0);
        for shape in STEADINESSES {
            match fit(shape) {
                likelihood if likelihood < best.0 => break,
                likelihood => best = (likelihood, shape),
            }
        }
        best.1
    }
}

/// A count that is surely no less than the true mean behind `count`.
pub fn high_estimate(count: f64) -> f64 {
    count + 3.0 * count.sqrt() + 4.0
}

/// Minus the log probability of a count, for a permitted cell in a table of this steadiness.
pub fn surprise(observed: f64, expected: f64, steadiness: f64) -> f64 {
    let of_none = steadiness * libm::log1p(expected / steadiness);
    if observed == 0.0 {
        return of_none;
    }
    let ways = libm::lgamma(steadiness + observed)
        - libm::lgamma(steadiness)
        - libm::lgamma(observed + 1.0);
    of_none + observed * libm::log1p(steadiness / expected) - ways
}
