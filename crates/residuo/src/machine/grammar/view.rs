//! The ways of looking at a word as a collection of patterns.

use serde::{Deserialize, Serialize};

use super::patterns::{EDGE, mark};
use crate::symbol::Symbol;

/// The most symbols in one pattern.
pub const MAX_K: usize = 100;

/// Which patterns a word is taken to have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct View {
    /// The length of a pattern.
    pub k: usize,
    /// Whether the patterns are the subsequences of up to `k` symbols, at any distance.
    ///
    /// Otherwise they are the stretches of length `k` of the word with its two edges; a word too
    /// short for one is a pattern itself. With `k` = 1 there are no edges.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub piecewise: bool,
    /// The only symbols that are looked at, sorted; `None` for all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tier: Option<Vec<Symbol>>,
}

impl View {
    /// Stretches of `k` neighbours.
    pub(crate) fn local(k: usize) -> Self {
        Self { k, piecewise: false, tier: None }
    }

    /// Subsequences of up to `k` symbols.
    pub(crate) fn piecewise(k: usize) -> Self {
        Self { piecewise: true, ..Self::local(k) }
    }

    /// Stretches of `k` neighbours on a tier, which is part of an alphabet of so many symbols.
    pub(crate) fn on_tier(k: usize, tier: Vec<Symbol>, symbols: usize) -> Self {
        Self { tier: Some(tier).filter(|tier| tier.len() < symbols), ..Self::local(k) }
    }

    /// Whether `symbol` is looked at.
    pub fn sees(&self, symbol: Symbol) -> bool {
        self.tier.as_ref().is_none_or(|tier| tier.binary_search(&symbol).is_ok())
    }

    /// Whether patterns can hold the edges of a word.
    pub fn has_edges(&self) -> bool {
        !self.piecewise && self.k > 1
    }

    /// The position in `word` of the mark at `place`, as a [`Scanner`] counts; its length for the
    /// end.
    pub(super) fn position(&self, word: &[Symbol], place: usize) -> usize {
        let mut seen = (0..word.len()).filter(|&position| self.sees(word[position]));
        seen.nth(place.saturating_sub(usize::from(self.has_edges()))).unwrap_or(word.len())
    }
}

/// What a scan does after a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// Go on.
    Continue,
    /// Go on, but leave out the longer subsequences that start with this one.
    Prune,
    /// Stop.
    Stop,
}

/// Lists the patterns of words, with no allocation for each.
pub struct Scanner {
    view: View,
    on_tier: Option<Vec<bool>>,
    marks: Vec<Symbol>,
    /// The subsequences that can still grow, as spans of `pool`.
    growing: Vec<(usize, usize)>,
    pool: Vec<Symbol>,
    /// For each mark, how many of `growing` it has been appended to.
    appended: Vec<usize>,
}

impl Scanner {
    /// A scanner for the patterns of `view`.
    pub fn new(view: &View) -> Self {
        let on_tier = view.tier.as_ref().map(|tier| {
            let mut on_tier = vec![false; tier.last().map_or(0, |last| last.index() + 1)];
            tier.iter().for_each(|symbol| on_tier[symbol.index()] = true);
            on_tier
        });
        let (marks, growing, pool, appended) = Default::default();
        Self { view: view.clone(), on_tier, marks, growing, pool, appended }
    }

    /// Shows `visit` each pattern of `word` with the place of its last mark, from left to right.
    ///
    /// A stretch is shown each time it occurs, and a subsequence only the first time.
    #[inline]
    pub fn scan(&mut self, word: &[Symbol], mut visit: impl FnMut(&[Symbol], usize) -> Next) {
        self.project(word);
        if self.view.piecewise {
            return self.scan_subsequences(visit);
        }
        let width = self.view.k.min(self.marks.len()).max(1);
        for (first, stretch) in self.marks.windows(width).enumerate() {
            if visit(stretch, first + width - 1) == Next::Stop {
                return;
            }
        }
    }

    #[inline]
    fn project(&mut self, word: &[Symbol]) {
        let edge = self.view.has_edges().then_some(EDGE);
        self.marks.clear();
        self.marks.extend(edge);
        match &self.on_tier {
            None => self.marks.extend(word.iter().map(|&symbol| mark(symbol))),
            Some(on_tier) => {
                let seen = word.iter().filter(|symbol| on_tier.get(symbol.index()) == Some(&true));
                self.marks.extend(seen.map(|&symbol| mark(symbol)));
            }
        }
        self.marks.extend(edge);
    }

    fn scan_subsequences(&mut self, mut visit: impl FnMut(&[Symbol], usize) -> Next) {
        let Self { view, marks, growing, pool, appended, .. } = self;
        let bound = marks.iter().max().map_or(0, |largest| largest.index() + 1);
        appended.resize(bound.max(appended.len()), 0);
        marks.iter().for_each(|mark| appended[mark.index()] = 0);
        pool.clear();
        growing.clear();
        growing.push((0, 0));
        for (place, &mark) in marks.iter().enumerate() {
            let done = std::mem::replace(&mut appended[mark.index()], growing.len());
            for stem in done..growing.len() {
                let start = pool.len();
                pool.extend_from_within(growing[stem].0..growing[stem].1);
                pool.push(mark);
                match visit(&pool[start..], place) {
                    Next::Stop => return,
                    Next::Continue if pool.len() - start < view.k => {
                        growing.push((start, pool.len()));
                    }
                    _ => pool.truncate(start),
                }
            }
        }
    }
}
