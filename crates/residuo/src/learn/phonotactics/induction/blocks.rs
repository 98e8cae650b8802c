//! Covering the evidence in a table with blocks, each some rows by some columns.
//!
//! A block is taken if its evidence exceeds the cost of naming its rows and its columns. The best
//! cover is hard to find, so blocks are grown from each column and from the strongest rows, and
//! taken greedily.

use std::collections::BinaryHeap;

use super::set::{Set, has, naming_cost};
use super::table::Table;

/// How many columns a block takes on one at a time, and how many of them with no gain.
const GROWN: usize = 8;
const PATIENCE: usize = 2;
/// How many of the rows start a search of their own.
const ROW_SEEDS: usize = 200;
/// Rows with less evidence than this are not worth a place in any block of a large table.
const FAINT: f64 = 0.3;

/// The short ways of naming rows and columns.
pub struct Naming<'a> {
    /// Sets of columns that have a name.
    pub classes: &'a [Set],
    /// The column that each row stands for, if each context is one symbol.
    pub row_columns: Option<&'a [usize]>,
}

/// Some rows by some columns, less any holes.
pub struct Block {
    pub cells: Vec<usize>,
    /// The nats that it takes to name them.
    pub cost: f64,
    /// The evidence that is left over.
    pub gain: f64,
}

/// The blocks whose `evidence` exceeds their cost by `caution` times as much again.
///
/// A cell with negative evidence is a hole in any block that it falls in.
pub fn find(table: &Table, evidence: Vec<f64>, naming: &Naming<'_>, caution: f64) -> Vec<Block> {
    let width = table.columns.len();
    let cells = |row: usize| row * width..(row + 1) * width;
    let mut rows: Vec<usize> = (0..table.rows()).collect();
    rows.retain(|&row| table.expected[cells(row)].iter().any(|&due| due > 0.0));
    let row_side = Side::new(rows.len(), naming.row_columns, naming.classes);
    if naming.row_columns.is_none() {
        rows.retain(|&row| evidence[cells(row)].iter().any(|&evidence| evidence > FAINT));
    }
    let slot_side = Side::new(width, Some(&table.columns), naming.classes);
    Search { evidence, rows, slots: (0..width).collect(), row_side, slot_side }.run(caution)
}

/// Some rows or some slots, with their evidence less the cost of naming them.
#[derive(Clone, Default)]
struct Choice {
    members: Vec<usize>,
    gain: f64,
    cost: f64,
}

/// The ways of naming some of the rows, or some of the slots.
struct Side {
    /// The cost of a set of each size.
    by_size: Vec<f64>,
    classes: Vec<Vec<usize>>,
    class_cost: f64,
}

impl Side {
    fn new(count: usize, columns: Option<&[usize]>, classes: &[Set]) -> Self {
        let within = |&class: &Set| -> Vec<usize> {
            let columns = columns.unwrap_or_default();
            (0..columns.len()).filter(|&at| has(class, columns[at])).collect()
        };
        let mut classes: Vec<_> = classes.iter().map(within).filter(|set| set.len() > 1).collect();
        classes.sort_unstable();
        classes.dedup();
        let by_size = (0..=count).map(|size| naming_cost(size, count)).collect();
        Self { by_size, class_cost: libm::log(2.0 * classes.len().max(1) as f64), classes }
    }

    /// The best set of some members, each with its evidence. It leaves them sorted, the best first.
    fn best_listed(&self, offers: &mut [(usize, f64)]) -> (usize, f64) {
        offers.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        let (mut sum, mut best) = (0.0, (0, f64::NEG_INFINITY));
        for (offer, (size, cost)) in offers.iter().zip(self.by_size.iter().enumerate().skip(1)) {
            sum += offer.1;
            if sum - cost > best.1 {
                best = (size, sum - cost);
            }
        }
        best
    }

    /// The best set, listed or a class, where `evidence` gives each member's.
    fn best(&self, among: &[usize], evidence: impl Fn(usize) -> f64) -> Choice {
        let offers = among.iter().map(|&member| (member, evidence(member)));
        let mut offers: Vec<_> = offers.filter(|offer| offer.1.is_finite()).collect();
        let (size, gain) = self.best_listed(&mut offers);
        let members = offers[..size].iter().map(|offer| offer.0).collect();
        let mut best = Choice { members, gain, cost: self.by_size[size] };
        let bound = self.classes.iter().flatten().max().map_or(0, |largest| largest + 1);
        let each: Vec<f64> = (0..bound).map(evidence).collect();
        for class in &self.classes {
            let gain = class.iter().map(|&member| each[member]).sum::<f64>() - self.class_cost;
            if gain > best.gain {
                best = Choice { members: class.clone(), gain, cost: self.class_cost };
            }
        }
        best
    }
}

/// Where the search for a block starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seed {
    Row(usize),
    Slot(usize),
}

struct Search {
    evidence: Vec<f64>,
    /// The rows that can be part of a block, and all the slots.
    rows: Vec<usize>,
    slots: Vec<usize>,
    row_side: Side,
    slot_side: Side,
}

impl Search {
    #[inline]
    fn at(&self, row: usize, slot: usize) -> f64 {
        self.evidence[row * self.slots.len() + slot]
    }

    /// Takes blocks, the best first. Taking one only lowers the others, so few are looked at again.
    fn run(mut self, caution: f64) -> Vec<Block> {
        let strength =
            |row| self.slots.iter().map(|&slot| self.at(row, slot).max(0.0)).sum::<f64>();
        let rank = |gain: f64| (gain * 1000.0) as i64;
        let mut strong = self.rows.clone();
        strong.sort_by_cached_key(|&row| -rank(strength(row)));
        let seeds = strong.into_iter().take(ROW_SEEDS).map(Seed::Row);
        let seeds = seeds.chain(self.slots.iter().copied().map(Seed::Slot));
        let mut queue: BinaryHeap<(i64, Seed)> = seeds.map(|seed| (i64::MAX, seed)).collect();
        let mut blocks = Vec::new();
        while let Some((_, seed)) = queue.pop() {
            let (rows, slots) = self.block_from(seed);
            let cost = rows.cost + slots.cost;
            let gain = slots.gain - rows.cost - caution * cost;
            if rank(gain) <= 0 {
                continue;
            }
            if queue.peek().is_none_or(|next| next.0 <= rank(gain)) {
                let starts = rows.members.iter().map(|row| row * self.slots.len());
                let cells =
                    starts.flat_map(|start| slots.members.iter().map(move |slot| start + slot));
                let cells: Vec<usize> = cells.filter(|&cell| self.evidence[cell] >= 0.0).collect();
                cells.iter().for_each(|&cell| self.evidence[cell] = 0.0);
                blocks.push(Block { cells, cost, gain });
            }
            queue.push((rank(gain), seed));
        }
        blocks
    }

    /// A block that neither other rows nor other slots would improve: its rows and its slots.
    fn block_from(&self, seed: Seed) -> (Choice, Choice) {
        let slots_for = |rows: &[usize]| {
            let evidence = |slot| rows.iter().map(|&row| self.at(row, slot)).sum();
            self.slot_side.best(&self.slots, evidence)
        };
        let rows_for = |slots: &[usize]| {
            let evidence = |row| slots.iter().map(|&slot| self.at(row, slot)).sum();
            self.row_side.best(&self.rows, evidence)
        };
        let first = match seed {
            Seed::Row(row) => slots_for(&[row]).members,
            Seed::Slot(slot) => self.grow(slot),
        };
        let rows = rows_for(&slots_for(&rows_for(&first).members).members);
        let slots = slots_for(&rows.members);
        (rows, slots)
    }

    /// Adds to one slot the few others that do most for a block, one at a time.
    fn grow(&self, first: usize) -> Vec<usize> {
        let mut offers: Vec<(usize, f64)> = self.rows.iter().map(|&row| (row, 0.0)).collect();
        let (mut slots, mut best, mut next) = (Vec::new(), (1, f64::NEG_INFINITY), Some(first));
        while let Some(slot) = next.filter(|_| slots.len() < GROWN.min(best.0 + PATIENCE)) {
            slots.push(slot);
            offers.iter_mut().for_each(|(row, sum)| *sum += self.at(*row, slot));
            offers.retain(|offer| offer.1.is_finite());
            let (rows, gain) = self.row_side.best_listed(&mut offers);
            if gain - self.slot_side.by_size[slots.len()] > best.1 {
                best = (slots.len(), gain - self.slot_side.by_size[slots.len()]);
            }
            offers.truncate(ROW_SEEDS);
            // A row is worth what it has beyond the rough price of naming one more.
            let price = libm::log(self.row_side.by_size.len() as f64 / (rows + 1) as f64);
            let mut worth = vec![0.0; self.slots.len()];
            for &(row, sum) in &offers {
                let cells = worth.iter_mut().zip(&self.evidence[row * self.slots.len()..]);
                cells.for_each(|(worth, evidence)| *worth += (sum + evidence - price).max(0.0));
            }
            let others = self.slots.iter().copied().filter(|slot| !slots.contains(slot));
            next = others.max_by(|&one, &other| worth[one].total_cmp(&worth[other]));
        }
        slots.truncate(best.0);
        slots
    }
}
