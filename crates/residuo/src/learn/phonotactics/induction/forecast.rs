//! What is expected at each place of a sample, given everything found so far.

use std::ops::Range;

use super::sample::{END, Entry, Sample};
use super::set::{Set, has, members};
use super::table::Table;

/// The most cells in a table.
const MAX_CELLS: usize = 300_000;
/// How many positions at the start of a word are told apart.
const POSITIONS: usize = 12;

/// A way of sorting places into the rows of a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Contexts<'a> {
    /// By the last `k - 1` marks among these columns, which include [`END`].
    Tier { tier: Set, k: usize },
    /// By each subsequence of `k - 1` symbols that came before, so a place is in many rows.
    Subsequences { k: usize },
    /// By the number of symbols before, up to [`POSITIONS`].
    Positions,
    /// By a given row for each place.
    Given { rows: &'a [u32], count: usize },
}

impl Contexts<'_> {
    pub fn columns(self, sample: &Sample) -> Set {
        match self {
            Self::Tier { tier, .. } => tier,
            Self::Subsequences { .. } => sample.all() & !(1 << END),
            Self::Positions | Self::Given { .. } => sample.all(),
        }
    }

    /// How many cells the table has, if that is a number at all.
    pub fn cells(self, sample: &Sample) -> Option<usize> {
        let width = self.columns(sample).count_ones() as usize;
        match self {
            Self::Tier { k, .. } | Self::Subsequences { k } => width.checked_pow(k as u32),
            Self::Positions => Some((POSITIONS + 1) * width),
            Self::Given { count, .. } => count.checked_mul(width),
        }
    }

    /// Whether each context is one symbol.
    pub fn is_of_pairs(self) -> bool {
        matches!(self, Self::Tier { k: 2, .. } | Self::Subsequences { k: 2 })
    }

    /// Whether the table is small enough to make.
    pub fn fits(self, sample: &Sample) -> bool {
        self.cells(sample).is_some_and(|cells| cells <= MAX_CELLS)
    }

    /// Shows `visit` each row that some places of `word` are in, with those places.
    ///
    /// On a tier they run up to the next symbol of the tier, and include it.
    #[inline]
    fn spans(
        self,
        sample: &Sample,
        layout: &Layout,
        word: &Entry,
        mut visit: impl FnMut(usize, Range<usize>),
    ) {
        let Range { start, end } = word.places;
        let slot = |place: usize| layout.slots[usize::from(sample.events[place])].map(usize::from);
        match self {
            Self::Positions => {
                (start..end)
                    .for_each(|place| visit(POSITIONS.min(place - start), place..place + 1));
            }
            Self::Given { rows, .. } => {
                (start..end).for_each(|place| visit(rows[place] as usize, place..place + 1));
            }
            Self::Tier { k, .. } => {
                let (mut row, mut from, mut seen) = (0, start, 0);
                for place in start..end {
                    let Some(slot) = slot(place) else { continue };
                    // Shorter histories belong to the tables of smaller k.
                    if seen + 2 >= k {
                        visit(row, from..place + 1);
                    }
                    row = if k == 2 { slot } else { (row * layout.width + slot) % layout.rows };
                    (from, seen) = (place + 1, seen + 1);
                }
            }
            Self::Subsequences { k } => {
                let (mut stems, mut appended) = (vec![(0, 0)], [0; Set::BITS as usize]);
                for place in start..end {
                    let Some(slot) = slot(place) else { continue };
                    for stem in std::mem::replace(&mut appended[slot], stems.len())..stems.len() {
                        let (row, length) =
                            (stems[stem].0 * layout.width + slot, stems[stem].1 + 1);
                        if length + 1 == k {
                            visit(row, place + 1..end)
                        } else {
                            stems.push((row, length))
                        }
                    }
                }
            }
        }
    }

    /// Takes the `banned` cells of the table out of the columns that are `allowed` at each place.
    pub fn restrict(self, sample: &Sample, banned: &[bool], allowed: &mut [Set]) {
        let layout = Layout::new(self, sample);
        let sets = columns_by_row(banned, self.columns(sample));
        for word in &sample.words {
            self.spans(sample, &layout, word, |row, places| {
                if sets[row] != 0 {
                    allowed[places].iter_mut().for_each(|allowed| *allowed &= !sets[row]);
                }
            });
        }
    }
}

/// For each row of a table of these columns, those whose cells are marked.
pub fn columns_by_row(cells: &[bool], columns: Set) -> Vec<Set> {
    let marked = |row: &[bool]| -> Set {
        members(columns).zip(row).map(|(column, &is_marked)| Set::from(is_marked) << column).sum()
    };
    cells.chunks(columns.count_ones() as usize).map(marked).collect()
}

/// The shape of a table.
struct Layout {
    /// The slot of each column, if it has one.
    slots: [Option<u8>; 1 << u8::BITS],
    width: usize,
    rows: usize,
}

impl Layout {
    fn new(contexts: Contexts<'_>, sample: &Sample) -> Self {
        let (columns, mut slots) = (contexts.columns(sample), [None; _]);
        members(columns).zip(0..).for_each(|(column, slot)| slots[column] = Some(slot));
        let width = columns.count_ones() as usize;
        Self { slots, width, rows: contexts.cells(sample).expect("a table that fits") / width }
    }
}

/// The chance of each column at each place. Those of one place add up to 1.
pub struct Forecast<'a> {
    pub sample: &'a Sample,
    chances: Vec<f32>,
}

impl<'a> Forecast<'a> {
    /// What the frequencies of symbols and of lengths predict.
    pub fn new(sample: &'a Sample) -> Self {
        let mut chances = Vec::with_capacity(sample.events.len() * sample.width());
        for &hazard in sample.words.iter().flat_map(|word| &sample.hazards[..word.places.len()]) {
            chances.push(hazard as f32);
            let shares = sample.column_shares[1..].iter();
            chances.extend(shares.map(|share| (share * (1.0 - hazard)) as f32));
        }
        Self { sample, chances }
    }

    #[inline]
    fn at(&self, place: usize) -> &[f32] {
        &self.chances[place * self.sample.width()..][..self.sample.width()]
    }

    /// Counts what follows each context in `words`, and what was expected to.
    ///
    /// On a tier, the question is only which of its symbols comes next.
    pub fn tally(&self, contexts: Contexts<'_>, words: &[Entry]) -> Table {
        let (sample, layout) = (self.sample, Layout::new(contexts, self.sample));
        let mut table = Table::new(layout.rows, contexts.columns(sample));
        if matches!(contexts, Contexts::Subsequences { .. }) {
            words.iter().for_each(|word| self.tally_spans(contexts, &layout, word, &mut table));
            return table;
        }
        let Table { columns, observed, expected } = &mut table;
        let mut gathered = vec![0.0; layout.width];
        for word in words {
            contexts.spans(sample, &layout, word, |row, places| {
                let event = usize::from(sample.events[places.end - 1]);
                let chances = self.at(places.end - 1);
                // What has been forbidden already is an exception, and says nothing more.
                let (Some(slot), true) = (layout.slots[event], chances[event] > 0.0) else {
                    return;
                };
                observed[row * layout.width + usize::from(slot)] += word.weight;
                let cells = &mut expected[row * layout.width..][..layout.width];
                if layout.width == chances.len() {
                    return add_scaled(cells, chances, word.weight);
                }
                let mut total = 0.0;
                for slot in 0..gathered.len() {
                    gathered[slot] = chances[columns[slot]];
                    total += gathered[slot];
                }
                add_scaled(cells, &gathered, word.weight / f64::from(total));
            });
        }
        table
    }

    /// Tallies contexts that last to the end of the word, from sums over each of its suffixes.
    fn tally_spans(
        &self,
        contexts: Contexts<'_>,
        layout: &Layout,
        word: &Entry,
        table: &mut Table,
    ) {
        let (width, start) = (layout.width, word.places.start);
        let mut sums = vec![[0.0; 2]; (word.places.len() + 1) * width];
        for place in word.places.clone().rev() {
            let (here, later) = sums[(place - start) * width..].split_at_mut(width);
            let (event, chances) = (usize::from(self.sample.events[place]), self.at(place));
            for ((sum, later), &chance) in here.iter_mut().zip(&*later).zip(&chances[1..]) {
                *sum = [later[0], later[1] + chance];
            }
            if event != END && chances[event] > 0.0 {
                here[event - 1][0] += 1.0;
            }
        }
        contexts.spans(self.sample, layout, word, |row, places| {
            let cells =
                table.observed[row * width..].iter_mut().zip(&mut table.expected[row * width..]);
            for ((observed, expected), sum) in
                cells.zip(&sums[(places.start - start) * width..][..width])
            {
                *observed += word.weight * f64::from(sum[0]);
                *expected += word.weight * f64::from(sum[1]);
            }
        });
    }

    /// Multiplies the chances in each context by a factor for each cell. The table's columns keep
    /// their joint chance.
    pub fn correct(&mut self, contexts: Contexts<'_>, factors: &[f32]) {
        let (sample, layout) = (self.sample, Layout::new(contexts, self.sample));
        let columns = contexts.columns(sample);
        let inside: Vec<f32> = (0..sample.width()).map(|at| f32::from(has(columns, at))).collect();
        let mut spread = vec![0.0; layout.rows * sample.width()];
        for (wide, factors) in spread.chunks_mut(sample.width()).zip(factors.chunks(layout.width)) {
            members(columns).zip(factors).for_each(|(column, &factor)| wide[column] = factor);
        }
        for word in &sample.words {
            contexts.spans(sample, &layout, word, |row, places| {
                let factors = &spread[row * sample.width()..][..sample.width()];
                let span = places.start * sample.width()..places.end * sample.width();
                for chances in self.chances[span].chunks_exact_mut(sample.width()) {
                    let scale = dot(chances, &inside) / dot(chances, factors).max(TINY);
                    for ((chance, factor), inside) in chances.iter_mut().zip(factors).zip(&inside) {
                        *chance *= factor * scale + (1.0 - inside);
                    }
                }
            });
        }
    }

    /// Gives no chance to any column that is not `allowed` at its place.
    pub fn confine(&mut self, allowed: &[Set]) {
        let (all, width) = (self.sample.all(), self.sample.width());
        for (chances, &allowed) in self.chances.chunks_exact_mut(width).zip(allowed) {
            if allowed != all {
                members(all & !allowed).for_each(|column| chances[column] = 0.0);
                let scale = 1.0 / chances.iter().sum::<f32>().max(TINY);
                chances.iter_mut().for_each(|chance| *chance *= scale);
            }
        }
    }
}

/// Keeps a division finite where nothing has a chance.
const TINY: f32 = 1e-30;
/// Sums are kept in so many parts, which the processor adds at once.
const LANES: usize = 4;

#[inline]
fn add_scaled(cells: &mut [f64], chances: &[f32], scale: f64) {
    let chances = &chances[..cells.len()];
    for at in 0..cells.len() {
        cells[at] += scale * f64::from(chances[at]);
    }
}

#[inline]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let (other, whole, mut sums) = (&other[..one.len()], one.len() / LANES, [0.0; LANES]);
    for chunk in 0..whole {
        let (one, other) = (&one[chunk * LANES..][..LANES], &other[chunk * LANES..][..LANES]);
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    for at in whole * LANES..one.len() {
        sums[0] += one[at] * other[at];
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}
