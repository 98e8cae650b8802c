//! Looking for the tier that has most to tell.
//!
//! There are too many tiers to try them all. The search starts from likely ones, and improves the
//! best of these by putting one symbol on or taking one off.

use rustc_hash::FxHashMap;

use super::forecast::{Contexts, Forecast};
use super::sample::{END, Entry, Sample};
use super::set::{Set, has, members, naming_cost, set_of};
use crate::acceptor::Budget;
use crate::corpus::WordList;
use crate::learn::subregular::blockers::PathSearch;
use crate::symbol::Symbol;
use crate::{Context, Result};

/// The search tries tiers on this many places, and on fewer if there are many columns.
const PROBED_PLACES: usize = 16_000;
const PROBED_CELLS: usize = 900_000;
/// With up to this many symbols, every tier is a starting point.
const EXHAUSTIVE: usize = 5;
/// Each pair of the commonest so many symbols is a starting point.
const PAIRED: usize = 16;
/// How many of the tiers that blockers suggest are starting points.
const SUGGESTED: usize = 12;
/// How many starting points are improved, and how often each symbol is tried on each.
const CLIMBS: usize = 2;
const SWEEPS: usize = 3;
/// How many starting points are looked at again when a further tier is wanted.
const STARTS_KEPT: usize = 16;
/// A change must gain this many nats, so that rare symbols stay where the starting point had them.
const INERTIA: f64 = 2.0;

/// The starting points of the search.
pub struct Seeds {
    /// Tiers that the whole sample suggests.
    suggested: Vec<Set>,
    /// Tiers that are only worth a quick look.
    plain: Vec<Set>,
}

impl Seeds {
    pub fn new(sample: &Sample, classes: &[Set], context: &Context) -> Result<Self> {
        let mut common: Vec<usize> = (1..sample.width()).collect();
        common.sort_by(|&one, &other| {
            sample.column_shares[other].total_cmp(&sample.column_shares[one])
        });
        common.truncate(PAIRED);
        let mut plain: Vec<Set> = if common.len() <= EXHAUSTIVE {
            (1..1 << common.len()).map(|subset| subset << 1).collect()
        } else {
            let with_later = |at: usize| common[at..].iter().map(move |&other| (at, other));
            (0..common.len())
                .flat_map(with_later)
                .map(|(at, other)| set_of([common[at], other]))
                .collect()
        };
        plain.extend(classes);
        let neighbours = neighbours(sample);
        let vowels = alternating(&neighbours);
        let mut suggested = vec![vowels, sample.all() & !vowels];
        suggested.extend(from_blockers(sample, &neighbours, context)?);
        plain.iter_mut().chain(&mut suggested).for_each(|tier| *tier |= 1 << END);
        Ok(Self { suggested, plain })
    }
}

/// The nats that it takes to name a tier.
pub fn tier_cost(tier: Set, sample: &Sample) -> f64 {
    naming_cost(tier.count_ones() as usize - 1, sample.width() - 1)
}

/// The search for the tiers that are worth a table of `k` marks.
pub struct Search<'a> {
    k: usize,
    /// Where to start from, unless only known tiers are wanted.
    starts: Vec<Set>,
    /// The tiers to be weighed on the whole sample, each with its latest worth. Adding one table
    /// leaves less for the others to tell, so that is taken as a bound.
    finalists: Vec<(Set, f64)>,
    context: &'a Context,
}

impl<'a> Search<'a> {
    /// A search among the `known` tiers, and from the `seeds` if there are any.
    pub fn new(k: usize, seeds: Option<&Seeds>, known: &[Set], context: &'a Context) -> Self {
        let starts = seeds.map(|seeds| [&seeds.suggested, &seeds.plain, known].concat());
        let suggested = seeds.filter(|_| k == 2).into_iter().flat_map(|seeds| &seeds.suggested);
        let finalists = known.iter().chain(suggested).map(|&tier| (tier, f64::INFINITY)).collect();
        Self { k, starts: starts.unwrap_or_default(), finalists, context }
    }

    /// The tier that is now most worth a table, if any is, with its worth.  Those that are `done`
    /// are left out.
    pub fn best(
        &mut self,
        forecast: &Forecast<'_>,
        known: &[Set],
        done: &[Set],
    ) -> Result<Option<(Set, f64)>> {
        let mut probe = Probe::new(forecast, self.k, known, self.context);
        self.starts.retain(|tier| !done.contains(tier));
        let mut starts = ranked(std::mem::take(&mut self.starts), |tier| probe.worth(tier))?;
        // A tier that promises nothing at all gives no hint of a better one.
        starts.retain(|&(tier, worth)| worth > -probe.cost(tier));
        for &(start, _) in starts.iter().take(CLIMBS) {
            let top = probe.climb(start)?;
            if self.finalists.iter().all(|finalist| finalist.0 != top) {
                self.finalists.push((top, f64::INFINITY));
            }
        }
        self.starts = starts.iter().take(STARTS_KEPT).map(|start| start.0).collect();

        self.finalists.retain(|finalist| !done.contains(&finalist.0));
        self.finalists.sort_by(|one, other| other.1.total_cmp(&one.1));
        let (mut whole, mut best) = (
            Probe { words: &forecast.sample.words, tried: FxHashMap::default(), ..probe },
            (None, 0.0),
        );
        for (tier, bound) in &mut self.finalists {
            if *bound > best.1 {
                *bound = whole.worth(*tier)?;
                best = if *bound > best.1 { (Some(*tier), *bound) } else { best };
            }
        }
        Ok(best.0.map(|tier| (tier, best.1)))
    }
}

fn ranked(
    mut tiers: Vec<Set>,
    mut worth: impl FnMut(Set) -> Result<f64>,
) -> Result<Vec<(Set, f64)>> {
    tiers.sort_unstable();
    tiers.dedup();
    let tiers = tiers.into_iter().map(|tier| Ok((tier, worth(tier)?)));
    let mut tiers = tiers.collect::<Result<Vec<_>>>()?;
    tiers.sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok(tiers)
}

/// Tries tiers on some words of the sample: at first, on its first few.
struct Probe<'a> {
    forecast: &'a Forecast<'a>,
    k: usize,
    words: &'a [Entry],
    known: &'a [Set],
    tried: FxHashMap<Set, f64>,
    context: &'a Context,
}

impl<'a> Probe<'a> {
    fn new(forecast: &'a Forecast<'a>, k: usize, known: &'a [Set], context: &'a Context) -> Self {
        let (words, width) = (&forecast.sample.words, forecast.sample.width());
        let room = PROBED_PLACES.min(PROBED_CELLS / width);
        let words = &words[..words.partition_point(|word| word.places.start < room)];
        Self { forecast, k, words, known, tried: FxHashMap::default(), context }
    }

    fn cost(&self, tier: Set) -> f64 {
        if self.known.contains(&tier) { 0.0 } else { tier_cost(tier, self.forecast.sample) }
    }

    /// What the table of a tier promises, less the cost of naming the tier if it is new.
    fn worth(&mut self, tier: Set) -> Result<f64> {
        self.context.check()?;
        let (contexts, cost) = (Contexts::Tier { tier, k: self.k }, self.cost(tier));
        if tier == 1 << END || !contexts.fits(self.forecast.sample) {
            return Ok(f64::NEG_INFINITY);
        }
        let measure = || self.forecast.tally(contexts, self.words).promise() - cost;
        Ok(*self.tried.entry(tier).or_insert_with(measure))
    }

    /// Where exceptions leave no clean gaps, no single idle symbol costs enough to be taken off. So
    /// the climb is made again from just the symbols that matter.
    fn climb(&mut self, start: Set) -> Result<Set> {
        let top = self.sweep(start)?;
        let table = self.forecast.tally(Contexts::Tier { tier: top, k: self.k }, self.words);
        let core = table.telling_columns() | 1 << END;
        let rival = if self.k == 2 && core != top { self.sweep(core)? } else { top };
        Ok(if self.worth(rival)? > self.worth(top)? + INERTIA { rival } else { top })
    }

    fn sweep(&mut self, mut tier: Set) -> Result<Set> {
        for _ in 0..SWEEPS {
            for column in 1..self.forecast.sample.width() {
                if self.worth(tier ^ 1 << column)? > self.worth(tier)? + INERTIA {
                    tier ^= 1 << column;
                }
            }
        }
        Ok(tier)
    }
}

/// How often each column comes straight after each.
fn neighbours(sample: &Sample) -> Vec<Vec<f64>> {
    let mut counts = vec![vec![0.0; sample.width()]; sample.width()];
    for word in &sample.words {
        let events = sample.events[word.places.clone()].iter().map(|&event| usize::from(event));
        [END].into_iter().chain(events.clone()).zip(events).for_each(|(a, b)| counts[a][b] += 1.0);
    }
    counts
}

/// Symbols that tend to alternate with the rest, as vowels do, by Sukhotin's algorithm.
fn alternating(neighbours: &[Vec<f64>]) -> Set {
    let columns = 1..neighbours.len();
    let mut chosen: Set = 0;
    loop {
        let pull = |one: usize| -> f64 {
            let sign = |other| if has(chosen, other) { -1.0 } else { 1.0 };
            let others = columns.clone().filter(|&other| other != one);
            others
                .map(|other| sign(other) * (neighbours[one][other] + neighbours[other][one]))
                .sum()
        };
        let pulls = columns.clone().filter(|&column| !has(chosen, column)).map(|at| (pull(at), at));
        match pulls.max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((pull, column)) if pull > 0.0 => chosen |= 1 << column,
            _ => return chosen,
        }
    }
}

/// For the pairs that are never neighbours, the least tiers on which they never are either.
fn from_blockers(sample: &Sample, neighbours: &[Vec<f64>], context: &Context) -> Result<Vec<Set>> {
    let width = sample.width();
    let pairs = (1..width * width).map(|cell| [cell / width, cell % width]);
    let gaps: Vec<[usize; 2]> = pairs.filter(|&[a, b]| neighbours[a][b] == 0.0).collect();
    let patterns: WordList = gaps.iter().map(|gap| gap.map(Symbol::new)).collect();
    let mut search = PathSearch::new(&patterns, 2, width);
    let budget = &mut Budget::of(usize::MAX, "finding tiers", context);
    for word in sample.words.iter().take_while(|word| word.places.start < 8 * PROBED_PLACES) {
        let events = sample.events[word.places.clone()].iter().map(|&event| Symbol(event.into()));
        search.add(events.filter(|event| event.index() != END), budget)?;
    }
    let totals: Vec<f64> = neighbours.iter().map(|row| row.iter().sum()).collect();
    // What the gaps of a tier would be expected to hold, if the order on it were random.
    let mut expected: FxHashMap<Set, f64> = FxHashMap::default();
    for (&[first, second], tier) in gaps.iter().zip(search.tiers()) {
        if tier != set_of([END, first, second]) {
            let on_tier: f64 = members(tier).map(|column| totals[column]).sum();
            *expected.entry(tier).or_default() += totals[first] * totals[second] / on_tier;
        }
    }
    let net = |tier: Set| Ok(expected[&tier] - tier_cost(tier, sample));
    let tiers = ranked(expected.keys().copied().collect(), net)?;
    Ok(tiers.iter().take(SUGGESTED).map(|best| best.0).collect())
}
