//! Comparing how often patterns occur with how often chance predicts.

use rustc_hash::FxHashMap;

use crate::learn::extension::Census;
use crate::machine::grammar::patterns::{EDGE, PatternIndex, without};
use crate::symbol::Symbol;

/// Sums of counts, by pattern. They are exact, so the order in which they are added is no matter.
type Totals<'a> = FxHashMap<&'a [Symbol], u128>;

/// For each pattern of `census`, whether it or a part occurs under `ratio` times as often as
/// expected.
///
/// A pattern is expected as often as if its first and last marks were independent, given the rest.
pub(super) fn rare(census: &Census, ratio: f64) -> Vec<bool> {
    let view = &census.class.view;
    let mut rare = PatternIndex::default();
    let mut shorter = Vec::new();
    for length in 2..=view.k {
        let parts = parts_of_length(census, length);
        let [mut lefts, mut rights, mut middles] = <[Totals<'_>; 3]>::default();
        for (&part, count) in &parts {
            *lefts.entry(&part[..length - 1]).or_default() += count;
            *rights.entry(&part[1..]).or_default() += count;
            *middles.entry(&part[1..length - 1]).or_default() += count;
        }
        for (part, count) in parts {
            let expected = lefts[&part[..length - 1]] as f64 * rights[&part[1..]] as f64
                / middles[&part[1..length - 1]] as f64;
            let mut droppable = (0..length).step_by(if view.piecewise { 1 } else { length - 1 });
            let has_rare_part = droppable.any(|position| {
                without(part, position, &mut shorter);
                rare.has(&shorter)
            });
            if has_rare_part || (count as f64) < ratio * expected {
                rare.intern(part);
            }
        }
    }
    census.patterns().iter().map(|pattern| rare.has(pattern)).collect()
}

/// How often the words have each pattern of `length` marks.
fn parts_of_length(census: &Census, length: usize) -> Totals<'_> {
    let mut parts = Totals::default();
    for (pattern, &count) in census.patterns().iter().zip(&census.counts) {
        // Each stretch of a word is the end of just one pattern, or else within its first.
        let taken = match census.class.view.piecewise {
            true => usize::from(pattern.len() == length),
            false if pattern[0] == EDGE => usize::MAX,
            false => 1,
        };
        for part in pattern.windows(length).rev().take(taken) {
            *parts.entry(part).or_default() += u128::from(count);
        }
    }
    parts
}
