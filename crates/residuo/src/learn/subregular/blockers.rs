//! Multiple tiers, after McMullin, Aksënova and De Santo (2019).
//!
//! Each shortest pattern that never occurs gets a tier of its own: its symbols, and the blockers,
//! which stand in the way wherever it occurs at a distance. A path is the set of symbols in the way
//! of one such occurrence.
//!
//! The paper, which treats `k` = 2, takes a symbol off the tier only if each path with it also
//! occurs without it. That needs nearly every subset of the alphabet as a path, so here the
//! blockers are a minimal set that meets every path. On the paper's characteristic samples, where
//! each blocker is a path by itself, the two agree. The time is that of listing a word's
//! subsequences from each of its positions.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Class;
use super::stream::Stream;
use crate::acceptor::Budget;
use crate::corpus::WordList;
use crate::learn::Learned;
use crate::learn::phonotactics::induction::{Set, members};
use crate::machine::grammar::patterns::{EDGE, PatternIndex, mark, unmark};
use crate::machine::grammar::{Attested, Constraint, View};
use crate::symbol::Symbol;
use crate::{Error, Result};

/// The most symbols, so that a path fits in a [`Set`] of marks.
const MAX_SYMBOLS: usize = Set::BITS as usize - 1;
/// The steps allowed for each symbol of the data, beyond the usual budget.
const STEPS_PER_SYMBOL: usize = 200;

pub(in crate::learn) fn learn(k: usize, mut stream: Stream<'_>) -> Result<Learned> {
    let census = stream.census(&Class::strict(View::local(k)))?;
    let symbols = stream.alphabet()?.len();
    if symbols > MAX_SYMBOLS {
        let what = "symbols for mtsl to find tiers among (--tier gives them by hand)";
        return Err(Error::limit(what, MAX_SYMBOLS));
    }
    let (doing, context) = ("finding tiers", stream.context);
    let budget = &mut Budget::new(doing, context);
    let missing = Attested::new(&View::local(k), census.patterns(), budget)?
        .minimal_forbidden(symbols, budget)?;
    let size = census.counts.iter().fold(0, |sum: u64, &count| sum.saturating_add(count));
    let earned = (size.min(u32::MAX.into()) as usize).saturating_mul(STEPS_PER_SYMBOL);
    let budget = &mut Budget::of(budget.left().saturating_add(earned), doing, context);
    let mut search = PathSearch::new(&missing, k, symbols);
    stream.pass(|word, _, _| search.add(word.iter().map(|&symbol| mark(symbol)), budget))?;

    let mut by_tier: BTreeMap<(usize, Set), WordList> = BTreeMap::new();
    for (pattern, tier) in missing.iter().zip(search.tiers()) {
        by_tier.entry((pattern.len(), tier)).or_default().push(pattern);
    }
    let constraints = by_tier.iter().map(|(&(length, tier), patterns)| {
        let tier = members(tier).filter_map(|mark| unmark(Symbol::new(mark))).collect();
        Constraint::forbidding(View::on_tier(length, tier, symbols), patterns)
    });
    stream.finish(constraints.collect(), false)
}

/// Collects the paths of some patterns, whose marks are below [`Set::BITS`].
pub(in crate::learn) struct PathSearch {
    /// The patterns, and after them their beginnings.
    index: PatternIndex,
    /// For each pattern, the marks that are a path by themselves.
    lone: Vec<Set>,
    /// For each pattern, its other paths.
    paths: Vec<FxHashSet<Set>>,
    marks: Vec<Symbol>,
    pattern: Vec<Symbol>,
}

impl PathSearch {
    /// A search for `patterns` of up to `k` marks, none of which starts another.
    pub fn new(patterns: &WordList, k: usize, symbols: usize) -> Self {
        let mut index = PatternIndex::of(patterns, k, symbols);
        for pattern in patterns.iter() {
            (1..pattern.len()).for_each(|length| _ = index.intern(&pattern[..length]));
        }
        let (lone, paths) = (vec![0; patterns.len()], vec![FxHashSet::default(); patterns.len()]);
        Self { index, lone, paths, marks: Vec::new(), pattern: Vec::new() }
    }

    /// Takes in the paths of one word.
    pub fn add(
        &mut self,
        word: impl Iterator<Item = Symbol>,
        budget: &mut Budget<'_>,
    ) -> Result<()> {
        self.marks.clear();
        self.marks.extend([EDGE].into_iter().chain(word).chain([EDGE]));
        (0..self.marks.len() - 1).try_for_each(|first| self.extend(first, 0, 0, budget))
    }

    /// Takes the mark at `place` into the pattern, whose marks are `own`, past those in `path`.
    fn extend(&mut self, place: usize, own: Set, path: Set, budget: &mut Budget<'_>) -> Result<()> {
        self.pattern.push(self.marks[place]);
        match self.index.get(&self.pattern) {
            None => {}
            Some(number) if number >= self.lone.len() => {
                let (own, mut path) = (own | 1 << self.marks[place].0, path);
                for next in place + 1..self.marks.len() {
                    budget.spend(1)?;
                    let mark: Set = 1 << self.marks[next].0;
                    if path & mark == 0 {
                        self.extend(next, own, path, budget)?;
                    }
                    // The pattern's own symbols are on its tier, so they cannot be skipped.
                    if own & mark != 0 {
                        break;
                    }
                    path |= mark;
                }
            }
            Some(number) if path & self.lone[number] != 0 => {}
            Some(number) if path.is_power_of_two() => self.lone[number] |= path,
            Some(number) => _ = self.paths[number].insert(path),
        }
        self.pattern.pop();
        Ok(())
    }

    /// For each pattern, a minimal tier of marks on which it never occurs.
    pub fn tiers(&self) -> impl Iterator<Item = Set> {
        (0..self.lone.len()).map(|number| {
            let own =
                self.index.patterns()[number].iter().fold(0, |set: Set, mark| set | 1 << mark.0);
            let lone = self.lone[number];
            let open: Vec<Set> =
                self.paths[number].iter().copied().filter(|p| p & lone == 0).collect();
            own | lone | meeting_all(&open) | 1 << EDGE.0
        })
    }
}

/// A minimal set that meets each of `paths` but an empty one, taking the commonest members first.
fn meeting_all(paths: &[Set]) -> Set {
    let (mut chosen, mut open): (Set, Vec<Set>) = (0, paths.to_vec());
    open.retain(|&path| path != 0);
    while !open.is_empty() {
        let mut counts = [0; Set::BITS as usize];
        open.iter().flat_map(|&path| members(path)).for_each(|member| counts[member] += 1usize);
        let commonest = (0..counts.len()).max_by_key(|&member| counts[member]).unwrap_or(0);
        chosen |= 1 << commonest;
        open.retain(|path| path & chosen == 0);
    }
    for member in members(chosen) {
        if paths.iter().all(|path| path & chosen != 1 << member) {
            chosen &= !(1 << member);
        }
    }
    chosen
}
