//! Slots in columns: ordering them so that few links cross, and spacing them so that links run level.

use crate::io::draw::svg::{Point, point};
use crate::{Context, Result};

/// How many times the order of every column is revised, and then the heights.
const SWEEPS: usize = 24;
/// The room between two slots of a column.
const SPACING: f64 = 10.0;
/// The least that is left of it where that makes an edge straight.
const SQUEEZED: f64 = 4.0;
/// The least and the most room between two columns. Steep links need more.
const GUTTERS: (f64, f64) = (32.0, 130.0);

/// The room that a node, a label or a passing edge needs around the line on which it stands.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub width: f64,
    pub above: f64,
    pub below: f64,
}

struct Entry {
    slot: Slot,
    column: usize,
    /// The slots that it is linked to in the column on its left, and in that on its right.
    links: [Vec<usize>; 2],
    rank: usize,
    y: f64,
}

#[derive(Default)]
pub(super) struct Columns {
    entries: Vec<Entry>,
    /// The slots of each column, from top to bottom.
    columns: Vec<Vec<usize>>,
    /// The left and right edges of each column.
    spans: Vec<[f64; 2]>,
}

impl Columns {
    pub fn add(&mut self, column: usize, slot: Slot) -> usize {
        self.columns.resize(self.columns.len().max(column + 1), Vec::new());
        let (number, rank) = (self.entries.len(), self.columns[column].len());
        self.entries.push(Entry { slot, column, links: Default::default(), rank, y: 0.0 });
        self.columns[column].push(number);
        number
    }

    /// Links a slot to one in the next column.
    pub fn link(&mut self, left: usize, right: usize) {
        self.entries[left].links[1].push(right);
        self.entries[right].links[0].push(left);
    }

    /// Places every slot, and gives the size of the whole.
    pub fn arrange(&mut self, context: &Context) -> Result<Point> {
        self.order(context)?;
        for sweep in 0..SWEEPS {
            context.check()?;
            self.sweep(sweep).into_iter().for_each(|column| self.level(column));
        }
        self.straighten();
        let top =
            self.entries.iter().map(|entry| entry.y - entry.slot.above).fold(f64::MAX, f64::min);
        self.entries.iter_mut().for_each(|entry| entry.y -= top);
        let height =
            self.entries.iter().map(|entry| entry.y + entry.slot.below).fold(0.0, f64::max);
        Ok(point(self.spread(), height))
    }

    pub fn centre(&self, slot: usize) -> Point {
        let [left, right] = self.crossing(slot);
        (left + right) * 0.5
    }

    /// Where a level line through a slot enters its column and leaves it.
    pub fn crossing(&self, slot: usize) -> [Point; 2] {
        self.spans[self.entries[slot].column].map(|x| point(x, self.entries[slot].y))
    }

    /// The columns from left to right in even sweeps, and back again in odd ones.
    fn sweep(&self, number: usize) -> Vec<usize> {
        let all = 0..self.columns.len();
        if number.is_multiple_of(2) { all.collect() } else { all.rev().collect() }
    }

    /// Sorts each column by the mean rank of its links, and keeps the best order met.
    fn order(&mut self, context: &Context) -> Result<()> {
        let mut best = (self.crossings(), self.columns.clone());
        for sweep in 0..SWEEPS {
            context.check()?;
            for column in self.sweep(sweep) {
                let mean_rank = |&slot: &usize| {
                    let links = &self.entries[slot].links[sweep % 2];
                    let ranks = links.iter().map(|&other| self.entries[other].rank as f64);
                    mean(ranks).unwrap_or(self.entries[slot].rank as f64)
                };
                let mut slots = self.columns[column].clone();
                // Turning the ties round now and then shakes the order out of a rut.
                if sweep % 4 >= 2 {
                    slots.reverse();
                }
                slots.sort_by(|one, other| mean_rank(one).total_cmp(&mean_rank(other)));
                slots.iter().enumerate().for_each(|(rank, &slot)| self.entries[slot].rank = rank);
                self.columns[column] = slots;
            }
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.columns.clone());
            }
        }
        self.columns = best.1;
        Ok(())
    }

    fn crossings(&self) -> usize {
        let mut count = 0;
        for column in &self.columns {
            let mut ranks_above: Vec<usize> = Vec::new();
            for &slot in column {
                let ranks =
                    self.entries[slot].links[1].iter().map(|&other| self.entries[other].rank);
                let place = |ranks: &[usize], rank| ranks.partition_point(|&other| other <= rank);
                let crossed = |rank| ranks_above.len() - place(&ranks_above, rank);
                count += ranks.clone().map(crossed).sum::<usize>();
                ranks.for_each(|rank| ranks_above.insert(place(&ranks_above, rank), rank));
            }
        }
        count
    }

    /// Moves a column's slots as near to the mean height of their links as their order allows.
    ///
    /// This is isotonic regression: slots that would overlap are pooled, and move as one.
    fn level(&mut self, column: usize) {
        let (mut offsets, mut used) = (Vec::new(), 0.0);
        let mut pools: Vec<(f64, usize)> = Vec::new();
        for &slot in &self.columns[column] {
            let Entry { slot: Slot { above, below, .. }, links, y, .. } = &self.entries[slot];
            let wanted =
                mean(links.iter().flatten().map(|&other| self.entries[other].y)).unwrap_or(*y);
            offsets.push(used + above);
            let (mut sum, mut count) = (wanted - used - above, 1);
            used += above + below + SPACING;
            while let Some(pool) = pools.pop_if(|pool| pool.0 / pool.1 as f64 > sum / count as f64)
            {
                (sum, count) = (sum + pool.0, count + pool.1);
            }
            pools.push((sum, count));
        }
        let shifts =
            pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        for ((&slot, offset), shift) in self.columns[column].iter().zip(offsets).zip(shifts) {
            self.entries[slot].y = offset + shift;
        }
    }

    /// Takes the small steps out of long edges, by lining each slot up with the one before it.
    fn straighten(&mut self) {
        for column in &self.columns {
            // Slots block one another, so they are moved from the top and then from the bottom.
            for rank in (0..column.len()).chain((0..column.len()).rev()) {
                let Entry { slot, links: [before, after], .. } = &self.entries[column[rank]];
                let ([before], [_]) = (&before[..], &after[..]) else { continue };
                let neighbour = |rank: usize| column.get(rank).map(|&other| &self.entries[other]);
                let (upper, lower) = (rank.checked_sub(1).and_then(neighbour), neighbour(rank + 1));
                let wanted = self.entries[*before].y;
                let clears = |it: &Entry| it.y + it.slot.below + SQUEEZED <= wanted - slot.above;
                let is_cleared =
                    |it: &Entry| wanted + slot.below + SQUEEZED <= it.y - it.slot.above;
                let fits = upper.is_none_or(clears) && lower.is_none_or(is_cleared);
                if fits && self.entries[*before].links[1].len() == 1 {
                    self.entries[column[rank]].y = wanted;
                }
            }
        }
    }

    /// Gives each column its place from left to right, and returns the whole width.
    fn spread(&mut self) -> f64 {
        let (mut left, mut right) = (0.0, 0.0);
        for column in &self.columns {
            let entries = || column.iter().map(|&slot| &self.entries[slot]);
            right = left + entries().map(|entry| entry.slot.width).fold(0.0, f64::max);
            self.spans.push([left, right]);
            let climbs = entries().flat_map(|entry| {
                entry.links[1].iter().map(|&other| (self.entries[other].y - entry.y).abs())
            });
            left = right + (0.5 * climbs.fold(0.0, f64::max)).clamp(GUTTERS.0, GUTTERS.1);
        }
        right
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
