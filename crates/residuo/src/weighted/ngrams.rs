//! N-grams of steps (Bisani and Ney 2008), with modified Kneser-Ney smoothing (Chen and Goodman 1999).
//!
//! They are an automaton whose states are n-grams. Each is entered from its *history*, which lacks
//! its last step, and backs off to its *suffix*, which lacks its first. Those that read the same
//! units are stored together as a *block*, so a search for a word scans a few short arrays.
//!
//! Saved models hold their aligned words and not these, so they depend on every number here.

use std::ops::Range;

use super::steps::{Step, Steps, UNKNOWN, Unit};
use crate::symbol::Symbol;

/// Discounts are raised by this factor, which predicts new words better than the usual estimate.
const DISCOUNT_FACTOR: f32 = 1.15;
/// The least discount, and the least that a discount leaves of a count.
const LEAST_DISCOUNT: f32 = 0.1;
const LEAST_LEFT: f32 = 0.03;
/// Each step costs up to this much more, so that no two paths tie and every tool finds the same best.
const TIE_BREAK: f32 = 0.002;

/// The empty n-gram, and its block.
pub const ROOT: u32 = 0;
/// What stands for a step, and for its unit, at the two edges of a word.
const START: Step = Symbol(u32::MAX - 2);
pub const END: Step = Symbol(u32::MAX - 1);

#[derive(Clone, Copy, Debug, Default)]
pub struct Ngram {
    pub step: Step,
    pub history: u32,
    pub suffix: u32,
    block: u32,
    /// The negative log probability of its step after its history.
    pub cost: f32,
    /// The cost of going to its suffix.
    pub backoff: f32,
}

#[derive(Clone, Debug)]
struct Block {
    /// The last unit that its n-grams read.
    unit: Unit,
    /// They are sorted by history and then by step.
    ngrams: Range<u32>,
    /// The blocks that read one more unit, sorted by it.
    longer: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Ngrams {
    /// Shortest first.
    pub all: Vec<Ngram>,
    blocks: Vec<Block>,
    /// The state before the first step of a word.
    pub start: u32,
}

/// One way on from a state.
#[derive(Clone, Copy)]
pub struct Transition {
    pub cost: f32,
    pub target: u32,
}

/// A step in the text of all the paths, with the n-gram that ends just before it. Its fields are
/// packed into one number, which sorts quickly: by unit, history and step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence(u128);

impl Occurrence {
    #[inline]
    fn new(steps: &Steps, text: &[Step], position: usize, history: u32) -> Self {
        let step = text[position];
        let unit = if step >= START { step } else { steps.unit(step) };
        let fields = [unit.0, history, step.0, position as u32];
        Self(fields.into_iter().fold(0, |packed, field| packed << 32 | u128::from(field)))
    }

    #[inline]
    fn unit(self) -> Unit {
        Symbol((self.0 >> 96) as u32)
    }

    #[inline]
    fn history(self) -> u32 {
        (self.0 >> 64) as u32
    }

    #[inline]
    fn step(self) -> Step {
        Symbol((self.0 >> 32) as u32)
    }

    #[inline]
    fn position(self) -> usize {
        self.0 as u32 as usize
    }

    /// The same for all the occurrences of one n-gram.
    #[inline]
    fn ngram(self) -> u128 {
        self.0 >> 32
    }
}

impl Ngrams {
    /// The n-grams of up to `order` steps in these paths. An empty path is left out.
    pub fn count<Path: IntoIterator<Item = Step>>(
        steps: &Steps,
        paths: impl Iterator<Item = Path>,
        order: usize,
    ) -> Self {
        let mut text = Vec::new();
        for path in paths {
            text.push(START);
            text.extend(path);
            if text.pop_if(|last| *last == START).is_none() {
                text.push(END);
            }
        }
        if text.is_empty() {
            text.extend([START, END]);
        }
        let root = Block { unit: UNKNOWN, ngrams: 0..1, longer: 0..0 };
        let mut ngrams = Self { all: vec![Ngram::default()], blocks: vec![root], start: ROOT };
        let (counts, levels) = ngrams.collect(steps, &text, order);
        ngrams.start =
            ngrams.longer(ROOT, START).map_or(ROOT, |block| ngrams.of(block).start as u32);
        ngrams.smooth(counts, &levels);
        ngrams
    }

    /// Adds the n-grams one length at a time. Gives their counts, and those of each length.
    fn collect(
        &mut self,
        steps: &Steps,
        text: &[Step],
        order: usize,
    ) -> (Vec<u32>, Vec<Range<usize>>) {
        let mut counts = vec![0];
        let mut levels = Vec::new();
        let occurrence = |position, history| Occurrence::new(steps, text, position, history);
        let mut occurrences = Vec::from_iter((0..text.len()).map(|at| occurrence(at, ROOT)));
        // The longest n-gram so far that ends at each position.
        let mut ending_at = vec![ROOT; text.len()];
        let mut next = Vec::with_capacity(text.len());
        for _ in 0..order {
            let first = self.all.len();
            // The occurrences whose histories are in one block lie together.
            let mut rest = &mut occurrences[..];
            while let Some(leader) = rest.first() {
                let shorter = self.block(leader.history()) as usize;
                let end = self.blocks[shorter].ngrams.end;
                let size = rest.iter().take_while(|it| it.history() < end).count();
                let (alike, others) = rest.split_at_mut(size);
                rest = others;
                alike.sort_unstable_by_key(|it| it.ngram());
                let first_block = self.blocks.len();
                for same in alike.chunk_by(|one, other| one.ngram() == other.ngram()) {
                    let number = self.add(same[0], ending_at[same[0].position()], first_block);
                    counts.push(same.len() as u32);
                    for found in same {
                        ending_at[found.position()] = number;
                        if found.step() != END {
                            next.push(occurrence(found.position() + 1, number));
                        }
                    }
                }
                self.blocks[shorter].longer = first_block as u32..self.blocks.len() as u32;
            }
            levels.push(first..self.all.len());
            std::mem::swap(&mut occurrences, &mut next);
            next.clear();
        }
        (counts, levels)
    }

    /// Adds an n-gram to the last of the blocks from `first_block` on, or to a new one.
    #[inline]
    fn add(&mut self, found: Occurrence, suffix: u32, first_block: usize) -> u32 {
        let number = self.all.len() as u32;
        match self.blocks[first_block..].last_mut() {
            Some(block) if block.unit == found.unit() => block.ngrams.end += 1,
            _ => self.blocks.push(Block {
                unit: found.unit(),
                ngrams: number..number + 1,
                longer: 0..0,
            }),
        }
        let block = self.blocks.len() as u32 - 1;
        let (step, history) = (found.step(), found.history());
        self.all.push(Ngram { step, history, suffix, block, ..Ngram::default() });
        number
    }

    fn smooth(&mut self, mut counts: Vec<u32>, levels: &[Range<usize>]) {
        // An n-gram that is a suffix of others counts once for each of them.
        let mut extensions = vec![0; counts.len()];
        self.all[1..].iter().for_each(|ngram| extensions[ngram.suffix as usize] += 1);
        for (count, extended) in counts.iter_mut().zip(extensions) {
            *count = if extended > 0 { extended } else { *count };
        }
        counts[self.start as usize] = 1;
        // For each history, the counts of what follows it, and how much of them is discounted.
        let mut totals = vec![0u32; counts.len()];
        let mut spared = vec![0f32; counts.len()];
        // Until the last loop, a cost holds its probability.
        self.all[0].cost = 1.0 / levels[0].len() as f32;
        for level in levels {
            let discounts = discounts(&counts[level.clone()]);
            let discount = |count: u32| discounts[count.min(3) as usize - 1];
            for at in level.clone() {
                let history = self.all[at].history as usize;
                totals[history] += counts[at];
                spared[history] += discount(counts[at]);
            }
            for at in level.clone() {
                let Ngram { history, suffix, .. } = self.all[at];
                let shared = spared[history as usize] * self.all[suffix as usize].cost;
                let own = counts[at] as f32 - discount(counts[at]);
                self.all[at].cost = (own + shared) / totals[history as usize] as f32;
            }
        }
        for ((ngram, total), spared) in self.all.iter_mut().zip(totals).zip(spared) {
            // Multiples of the golden ratio are spread evenly.
            let spread = ngram.step.0.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
            ngram.cost = TIE_BREAK * spread - libm::logf(ngram.cost.min(1.0));
            ngram.backoff = if total > 0 { -libm::logf(spared / total as f32) } else { 0.0 };
        }
    }

    /// The block that reads the units of `block` and then `unit`.
    #[inline]
    pub fn longer(&self, block: u32, unit: Unit) -> Option<u32> {
        let Range { start, end } = self.blocks[block as usize].longer;
        let blocks = &self.blocks[start as usize..end as usize];
        Some(start + blocks.binary_search_by_key(&unit, |block| block.unit).ok()? as u32)
    }

    /// The n-grams of a block.
    #[inline]
    pub fn of(&self, block: u32) -> Range<usize> {
        let Range { start, end } = self.blocks[block as usize].ngrams;
        start as usize..end as usize
    }

    /// The block of a state.
    pub fn block(&self, state: u32) -> u32 {
        self.all[state as usize].block
    }

    /// Sets the way on from `state` by each of the `steps` that read `unit`, backing off only for
    /// those that it lacks. A step that was never counted has none.
    pub fn transitions(
        &self,
        mut state: u32,
        unit: Unit,
        steps: Range<usize>,
        found: &mut Vec<Option<Transition>>,
    ) {
        found.clear();
        found.resize(steps.len(), None);
        let mut backed_off = 0.0;
        loop {
            let here = &self.all[state as usize];
            let block = self.longer(here.block, unit).map_or(0..0, |block| self.of(block));
            let first =
                block.start + self.all[block.clone()].partition_point(|it| it.history < state);
            for target in (first..block.end).take_while(|&at| self.all[at].history == state) {
                let Ngram { step, cost, .. } = self.all[target];
                let transition = Transition { cost: backed_off + cost, target: target as u32 };
                found[step.index() - steps.start].get_or_insert(transition);
            }
            if state == ROOT {
                return;
            }
            backed_off += here.backoff;
            state = here.suffix;
        }
    }

    /// The cost of ending a word in `state`.
    pub fn ending(&self, state: u32) -> f32 {
        let mut found = Vec::new();
        self.transitions(state, END, END.index()..END.index() + 1, &mut found);
        found[0].map_or(0.0, |transition| transition.cost)
    }
}

/// What is taken from a count of one, of two, and of more.
fn discounts(counts: &[u32]) -> [f32; 3] {
    let mut with_count = [1u32; 5];
    counts.iter().filter(|&&count| count < 5).for_each(|&count| with_count[count as usize] += 1);
    let with_count = with_count.map(|number| number as f32);
    let base = with_count[1] / (with_count[1] + 2.0 * with_count[2]);
    [1, 2, 3].map(|count| {
        let whole = count as f32;
        let usual = whole - (whole + 1.0) * base * with_count[count + 1] / with_count[count];
        (DISCOUNT_FACTOR * usual).clamp(LEAST_DISCOUNT, whole - LEAST_LEFT)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_ngram_is_counted_once_and_each_state_has_a_distribution() {
        let mut random = fastrand::Rng::with_seed(1);
        let chunks = [[Symbol(0)], [Symbol(1)]];
        let (steps, _) =
            Steps::collect(3, (0..6).map(|at| (Symbol(at / 2), &chunks[at as usize % 2][..])));
        let mut path = |_| Vec::from_iter((0..random.u32(1..7)).map(|_| Symbol(random.u32(..6))));
        let paths = Vec::from_iter((0..80).map(&mut path));
        for order in 1..6 {
            let ngrams = Ngrams::count(&steps, paths.iter().cloned(), order);
            let mut plain = BTreeSet::new();
            for path in &paths {
                let text = [&[START], &path[..], &[END]].concat();
                plain
                    .extend((1..=order).flat_map(|length| text.windows(length)).map(<[_]>::to_vec));
            }
            assert_eq!(ngrams.all.len(), plain.len() + 1);
            for state in 0..ngrams.all.len() as u32 {
                let mut total = libm::expf(-ngrams.ending(state));
                let mut found = Vec::new();
                for unit in Unit::all(3) {
                    ngrams.transitions(state, unit, steps.of(unit), &mut found);
                    total += found.iter().flatten().map(|it| libm::expf(-it.cost)).sum::<f32>();
                }
                // A little is lost to the start, which is counted as a step but never taken.
                assert!((0.9..=1.0).contains(&total), "order {order}, state {state}: {total}");
            }
        }
    }
}
