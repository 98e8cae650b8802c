//! The least tier on which a pattern never occurs, after McMullin, Aksënova and De Santo (2019).
//!
//! That tier holds the pattern's own letters and its blockers, which stand in the way wherever it
//! occurs at a distance. A path is the set of letters in the way of one such occurrence.
//!
//! The paper, which treats `k` = 2, takes a symbol off the tier only if each path with it also
//! occurs without it. That needs nearly every subset of the alphabet as a path, so here the
//! blockers are a minimal set that meets every path. On the paper's characteristic samples, where
//! each blocker is a path by itself, the two agree. The time is that of listing a word's
//! subsequences from each of its positions.

use rustc_hash::FxHashSet;

use super::sample::{SHARED, Set};
use crate::corpus::WordList;
use crate::machine::grammar::patterns::PatternIndex;
use crate::segments::letters::{EDGE, Letter};
use crate::symbol::Symbol;
use crate::{Budget, Result};

/// Collects the paths of some patterns, whose marks are letters.
pub struct Paths {
    /// The patterns, and after them their beginnings.
    index: PatternIndex,
    /// For each pattern, the letters that are a path by themselves, and its other paths.
    lone: Vec<Set>,
    paths: Vec<FxHashSet<Set>>,
    word: Vec<Letter>,
    pattern: Vec<Symbol>,
}

impl Paths {
    /// The most symbols, so that a path fits in a [`Set`].
    pub const MAX_SYMBOLS: usize = SHARED as usize;

    /// No paths yet for `patterns` of up to `k` marks, none of which starts another.
    pub fn new(patterns: &WordList, k: usize, symbols: usize) -> Self {
        Self {
            index: PatternIndex::of(patterns, k, symbols).with_beginnings(),
            lone: vec![Set::EMPTY; patterns.len()],
            paths: vec![FxHashSet::default(); patterns.len()],
            word: Vec::new(),
            pattern: Vec::new(),
        }
    }

    /// Takes in the paths of one word.
    pub fn add(&mut self, word: impl Iterator<Item = Letter>, budget: &mut Budget) -> Result<()> {
        self.word.clear();
        self.word.extend([EDGE].into_iter().chain(word).chain([EDGE]));
        (0..self.word.len() - 1).try_for_each(|at| self.extend(at, Set::EMPTY, Set::EMPTY, budget))
    }

    /// Takes the letter at `place` into the pattern, whose letters are `own`, past those in `path`.
    fn extend(&mut self, place: usize, own: Set, mut path: Set, budget: &mut Budget) -> Result<()> {
        self.pattern.push(Symbol(self.word[place].into()));
        match self.index.get(&self.pattern) {
            None => {}
            Some(number) if number >= self.lone.len() => {
                let own = own.with(self.word[place]);
                for next in place + 1..self.word.len() {
                    budget.spend(1)?;
                    let letter = self.word[next];
                    if !path.has(letter) {
                        self.extend(next, own, path, budget)?;
                    }
                    // The pattern's own letters are on its tier, so they cannot be skipped.
                    if own.has(letter) {
                        break;
                    }
                    path = path.with(letter);
                }
            }
            Some(number) if path.meets(self.lone[number]) => {}
            Some(number) if path.len() == 1 => self.lone[number] = self.lone[number] | path,
            Some(number) => _ = self.paths[number].insert(path),
        }
        self.pattern.pop();
        Ok(())
    }

    /// For each pattern, a minimal tier on which it never occurs.
    pub fn tiers(&self) -> impl Iterator<Item = Set> {
        self.lone.iter().enumerate().map(|(number, &lone)| {
            let own: Set = self.index.patterns()[number].iter().map(|it| it.0 as Letter).collect();
            let paths = self.paths[number].iter().copied();
            let open: Vec<Set> =
                paths.filter(|path| !path.is_empty() && !path.meets(lone)).collect();
            own.with(EDGE) | lone | hitting_set(&open)
        })
    }
}

/// A minimal set that meets each of `paths`, taking the commonest letters first.
fn hitting_set(paths: &[Set]) -> Set {
    let mut chosen = Set::EMPTY;
    let mut open = paths.to_vec();
    while !open.is_empty() {
        let mut counts = [0usize; SHARED as usize + 1];
        open.iter().flat_map(|path| path.iter()).for_each(|it| counts[usize::from(it)] += 1);
        let commonest = (0..=SHARED).max_by_key(|&it| counts[usize::from(it)]);
        chosen = chosen.with(commonest.unwrap_or(EDGE));
        open.retain(|path| !path.meets(chosen));
    }
    for letter in chosen.iter() {
        if paths.iter().all(|path| path.meets(chosen.without(letter))) {
            chosen = chosen.without(letter);
        }
    }
    chosen
}
