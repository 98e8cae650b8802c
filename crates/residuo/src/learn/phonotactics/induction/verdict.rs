//! Which cells of a table to forbid.
//!
//! The evidence against a cell is how surprising its count would be if it were permitted, given how
//! much the permitted cells scatter. Cells are taken in blocks (`blocks`), so one gap needs a large
//! expected count, while many small gaps that line up support one another.

use super::blocks::{self, Block, Naming};
use super::table::{Table, high_estimate, surprise};

/// A pattern that does occur can be forbidden only if it is surely this much rarer than expected.
pub const RARE: f64 = 0.2;
/// How much rarer than expected a pattern is, typically, if only exceptions have it.
const EXCEPTIONAL: f64 = 0.05;
/// Scatter is measured without the cells that are expected this often and occur a tenth as often.
const SUSPECT_FROM: f64 = 3.0;
const SUSPECT_RATIO: f64 = 0.1;
/// A block may have holes, at a price, for patterns that occur no more often than this.
const HOLE: f64 = 4.0;
/// Where counts scatter wildly, as in a lexicon whose words share roots and affixes, gaps come in
/// clusters too. Evidence must then exceed its cost by up to this many times as much again: the
/// less, the steadier the first table and its own are.
const CAUTION: f64 = 3.0;

/// What is known about a table besides its counts.
pub struct Terms<'a> {
    /// Whether the cell at a row and column may be forbidden at all.
    pub eligible: &'a dyn Fn(usize, usize) -> bool,
    /// The nats for listing one word as an exception.
    pub exception_price: f64,
    /// The nats that the blocks must repay together before any is taken.
    pub entry_cost: f64,
    /// The steadiness of the first table, unless this is the first.
    pub first_steadiness: Option<f64>,
    pub naming: Naming<'a>,
}

/// What a table shows.
pub struct Verdict {
    /// Whether each cell is forbidden.
    pub banned: Vec<bool>,
    /// The nats that it takes to name those.
    pub cost: f64,
    /// How closely the other cells keep to what is expected.
    pub steadiness: f64,
    /// Further cells that could be forbidden at the price of some exceptions.
    pub rare: Vec<Rare>,
}

/// Some cells that occur, but far less than expected.
pub struct Rare {
    pub cells: Vec<usize>,
    /// A high estimate of how often they occur, as a share of how often they are expected to.
    pub ratio: f64,
}

pub fn judge(table: &Table, terms: &Terms<'_>) -> Verdict {
    let Table { observed, expected, .. } = table;
    let cells = 0..observed.len();
    let suspect =
        |at: usize| expected[at] >= SUSPECT_FROM && observed[at] <= expected[at] * SUSPECT_RATIO;
    let steadiness = table.steadiness(&cells.clone().map(suspect).collect::<Vec<_>>());
    let both = (terms.first_steadiness.unwrap_or(steadiness) * steadiness).sqrt();
    let caution = CAUTION / (1.0 + both);
    let if_permitted = |at: usize| {
        if expected[at] > 0.0 { surprise(observed[at], expected[at], steadiness) } else { 0.0 }
    };

    let as_gap = |at: usize| {
        let is_rare = observed[at] == 0.0 || high_estimate(observed[at]) <= expected[at] * RARE;
        is_rare.then(|| if_permitted(at) - observed[at] * terms.exception_price)
    };
    // In the first table the scatter itself, which no earlier one has lessened, is caution enough.
    let gaps = find(
        table,
        terms,
        terms.first_steadiness.map_or(0.0, |_| caution),
        terms.entry_cost,
        as_gap,
    );
    let mut banned = vec![false; observed.len()];
    gaps.iter().flat_map(|block| &block.cells).for_each(|&cell| banned[cell] = true);
    let (cost, entry_cost) = match gaps.is_empty() {
        true => (0.0, terms.entry_cost),
        false => (terms.entry_cost + gaps.iter().map(|block| block.cost).sum::<f64>(), 0.0),
    };

    let as_exceptional = |at: usize| match banned[at] || expected[at] == 0.0 {
        true => Some(0.0),
        false => (observed[at] < expected[at] / 2.0)
            .then(|| if_permitted(at) - surprise(observed[at], EXCEPTIONAL * expected[at], 1.0)),
    };
    let blocks = find(table, terms, caution, entry_cost, as_exceptional)
        .into_iter()
        .map(|block| block.cells);
    let is_low = |&at: &usize| {
        !banned[at] && observed[at] > 0.0 && high_estimate(observed[at]) < expected[at]
    };
    let rare = blocks.chain(cells.filter(is_low).map(|cell| vec![cell])).map(|mut cells| {
        let total = |counts: &[f64]| cells.iter().map(|&cell| counts[cell]).sum::<f64>();
        let ratio = high_estimate(total(observed)) / total(expected);
        cells.retain(|&cell| !banned[cell]);
        Rare { cells, ratio }
    });
    Verdict { rare: rare.collect(), banned, cost, steadiness }
}

/// The blocks that repay their cost, where `evidence` gives that of each cell that could be in one.
fn find(
    table: &Table,
    terms: &Terms<'_>,
    caution: f64,
    entry_cost: f64,
    evidence: impl Fn(usize) -> Option<f64>,
) -> Vec<Block> {
    let hole_price = libm::log(table.live_cells().count().max(2) as f64);
    let weigh = |cell: usize| {
        let ((row, column), seen) = (table.locate(cell), table.observed[cell]);
        let as_hole = if seen <= HOLE { -hole_price - seen } else { f64::NEG_INFINITY };
        match evidence(cell).filter(|&evidence| evidence >= 0.0) {
            Some(evidence) if evidence == 0.0 || (terms.eligible)(row, column) => evidence,
            _ => as_hole,
        }
    };
    let blocks =
        blocks::find(table, (0..table.observed.len()).map(weigh).collect(), &terms.naming, caution);
    let is_repaid =
        blocks.iter().map(|block| block.gain).sum::<f64>() > entry_cost * (1.0 + caution);
    if is_repaid { blocks } else { Vec::new() }
}
