//! Covering the evidence in a table with blocks, each some rows by some columns.
//!
//! A block is taken if its evidence exceeds the cost of naming its rows and its columns. The best
//! cover is hard to find, so blocks are grown from each column and from the strongest rows, and
//! taken greedily.

use std::collections::BinaryHeap;

use super::contingency::ContingencyTable;
use super::sample::Set;
use crate::learn::phonotactics::tuning::{COLUMNS_GROWN, FAINT, PATIENCE, ROW_SEEDS};
use crate::segments::letters::Letter;
use crate::stats::code_length::subset_nats;
use crate::symbol::sorted_set;

/// Some rows by some columns, less any holes.
pub struct Block {
    pub cells: Vec<usize>,
    /// The nats that it takes to name them.
    pub cost: f64,
    /// The evidence that is left over.
    pub gain: f64,
}

/// Some rows or some columns, with their evidence less the cost of naming them.
struct Choice {
    members: Vec<usize>,
    gain: f64,
    cost: f64,
}

/// A row or a column, with its evidence.
struct Offer {
    member: usize,
    evidence: f64,
}

/// The rows or the columns, and the ways of naming some of them.
struct Axis {
    /// Those that can be part of a block.
    members: Vec<usize>,
    /// The cost of a set of each size.
    by_size: Vec<f64>,
    classes: Vec<Vec<usize>>,
}

impl Axis {
    /// `letters` has the letter of each row or column, or is empty if they are not single letters.
    fn new(members: Vec<usize>, letters: &[Letter], classes: &[Set]) -> Self {
        let within =
            |class: &Set| (0..letters.len()).filter(|&at| class.has(letters[at])).collect();
        let mut classes: Vec<Vec<usize>> = sorted_set(classes.iter().map(within));
        classes.retain(|class| class.len() > 1);
        let by_size = (0..=members.len()).map(|size| subset_nats(size, members.len())).collect();
        Self { members, by_size, classes }
    }

    /// The size and the gain of the best set of some offers. It leaves them sorted, the best first.
    fn best_listed(&self, offers: &mut Vec<Offer>) -> (usize, f64) {
        offers.retain(|offer| offer.evidence.is_finite());
        offers.sort_unstable_by(|one, other| {
            other.evidence.total_cmp(&one.evidence).then(one.member.cmp(&other.member))
        });
        let mut sum = 0.0;
        let mut best = (0, f64::NEG_INFINITY);
        for (offer, (size, cost)) in offers.iter().zip(self.by_size.iter().enumerate().skip(1)) {
            sum += offer.evidence;
            if sum - cost > best.1 {
                best = (size, sum - cost);
            }
        }
        best
    }

    /// The best set, listed or a class, where `evidence` gives each member's.
    fn best(&self, evidence: impl Fn(usize) -> f64) -> Choice {
        let offers =
            self.members.iter().map(|&member| Offer { member, evidence: evidence(member) });
        let mut offers: Vec<Offer> = offers.collect();
        let (size, gain) = self.best_listed(&mut offers);
        let members = offers[..size].iter().map(|offer| offer.member).collect();
        let mut best = Choice { members, gain, cost: self.by_size[size] };
        let Some(&last) = self.classes.iter().flatten().max() else { return best };
        let each: Vec<f64> = (0..=last).map(evidence).collect();
        let cost = libm::log(2.0 * self.classes.len() as f64);
        for class in &self.classes {
            let gain = class.iter().map(|&member| each[member]).sum::<f64>() - cost;
            if gain > best.gain {
                best = Choice { members: class.clone(), gain, cost };
            }
        }
        best
    }
}

/// Where the search for a block starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seed {
    Row(usize),
    Column(usize),
}

/// The evidence that no block has taken yet.
pub struct Cover {
    evidence: Vec<f64>,
    width: usize,
    rows: Axis,
    columns: Axis,
}

impl Cover {
    /// A cell with negative evidence is a hole in any block that it falls in. `classes` are cheap
    /// to name as columns, and as rows too in a table `of_pairs`.
    pub fn new(
        table: &ContingencyTable,
        evidence: Vec<f64>,
        classes: &[Set],
        of_pairs: bool,
    ) -> Self {
        let width = table.letters.len();
        let live = sorted_set(table.live_cells().map(|cell| cell / width));
        let mut rows = Axis::new(live, if of_pairs { &table.letters } else { &[] }, classes);
        if !of_pairs {
            rows.members
                .retain(|row| evidence[row * width..][..width].iter().any(|&it| it > FAINT));
        }
        let columns = Axis::new((0..width).collect(), &table.letters, classes);
        Self { evidence, width, rows, columns }
    }

    #[inline]
    fn row(&self, row: usize) -> &[f64] {
        &self.evidence[row * self.width..][..self.width]
    }

    /// The blocks whose evidence exceeds their cost by `caution` times as much again, the best
    /// first. Taking one only lowers the others, so few are looked at again.
    pub fn blocks(mut self, caution: f64) -> Vec<Block> {
        let rank = |gain: f64| (gain * 1000.0) as i64;
        let mut strong = self.rows.members.clone();
        strong.sort_by_cached_key(|&row| -rank(self.row(row).iter().map(|it| it.max(0.0)).sum()));
        let seeds = strong.into_iter().take(ROW_SEEDS).map(Seed::Row);
        let seeds = seeds.chain((0..self.width).map(Seed::Column));
        let mut queue: BinaryHeap<(i64, Seed)> = seeds.map(|seed| (i64::MAX, seed)).collect();
        let mut blocks = Vec::new();
        while let Some((_, seed)) = queue.pop() {
            let (rows, columns) = self.block_from(seed);
            let cost = rows.cost + columns.cost;
            let gain = columns.gain - rows.cost - caution * cost;
            if rank(gain) <= 0 {
                continue;
            }
            if queue.peek().is_none_or(|&(bound, _)| bound <= rank(gain)) {
                let mut cells = Vec::new();
                for row in rows.members {
                    cells.extend(columns.members.iter().map(|column| row * self.width + column));
                }
                cells.retain(|&cell| self.evidence[cell] >= 0.0);
                cells.iter().for_each(|&cell| self.evidence[cell] = 0.0);
                blocks.push(Block { cells, cost, gain });
            }
            queue.push((rank(gain), seed));
        }
        blocks
    }

    /// A block that neither other rows nor other columns would improve: its rows and its columns.
    fn block_from(&self, seed: Seed) -> (Choice, Choice) {
        let first = match seed {
            Seed::Row(row) => self.columns_for(&[row]).members,
            Seed::Column(column) => self.grow(column),
        };
        let second = self.columns_for(&self.rows_for(&first).members);
        let rows = self.rows_for(&second.members);
        let columns = self.columns_for(&rows.members);
        (rows, columns)
    }

    fn columns_for(&self, rows: &[usize]) -> Choice {
        self.columns
            .best(|column| rows.iter().map(|row| self.evidence[row * self.width + column]).sum())
    }

    fn rows_for(&self, columns: &[usize]) -> Choice {
        self.rows.best(|row| columns.iter().map(|&column| self.row(row)[column]).sum())
    }

    /// Adds to one column the few others that do most for a block, one at a time.
    fn grow(&self, first: usize) -> Vec<usize> {
        let offers = self.rows.members.iter().map(|&member| Offer { member, evidence: 0.0 });
        let mut offers: Vec<Offer> = offers.collect();
        let mut columns = Vec::new();
        let mut best_size = 1;
        let mut best_gain = f64::NEG_INFINITY;
        let mut next = Some(first);
        while let Some(column) = next
            && columns.len() < COLUMNS_GROWN.min(best_size + PATIENCE)
        {
            columns.push(column);
            offers.iter_mut().for_each(|row| row.evidence += self.row(row.member)[column]);
            let (rows, gain) = self.rows.best_listed(&mut offers);
            let gain = gain - self.columns.by_size[columns.len()];
            if gain > best_gain {
                best_size = columns.len();
                best_gain = gain;
            }
            offers.truncate(ROW_SEEDS);
            // A row is worth what it has beyond the rough price of naming one more.
            let price = libm::log(self.rows.by_size.len() as f64 / (rows + 1) as f64);
            let mut worth = vec![0.0; self.width];
            for row in &offers {
                for (worth, evidence) in worth.iter_mut().zip(self.row(row.member)) {
                    *worth += (row.evidence + evidence - price).max(0.0);
                }
            }
            let others = (0..self.width).filter(|column| !columns.contains(column));
            next = others.max_by(|&one, &other| worth[one].total_cmp(&worth[other]));
        }
        columns.truncate(best_size);
        columns
    }
}
