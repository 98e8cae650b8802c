//! The sets of letters that a few feature values pick out.

use rustc_hash::FxHashSet;

use super::letters::LetterSet;
use super::{Sign, Spec};

/// The most feature values that define one class.
pub const MAX_SPECS: usize = 3;

/// Some letters, with a shortest list of values that they alone all have.
pub struct NaturalClass<const WORDS: usize> {
    pub members: LetterSet<WORDS>,
    /// Sorted.
    pub specs: Vec<Spec>,
}

/// Up to `most` distinct classes of two or more, but not `all`, of the letters. Those with fewest
/// values come first.
///
/// They are made of each of `signs` for each of so many `features`, and `having` gives the letters
/// that have such a value. [`Sign::Either`] only ever starts a class.
pub fn find<const WORDS: usize>(
    all: LetterSet<WORDS>,
    features: usize,
    signs: &[Sign],
    having: impl Fn(Spec) -> LetterSet<WORDS>,
    most: usize,
) -> Vec<NaturalClass<WORDS>> {
    let specs =
        signs.iter().flat_map(|&sign| (0..features).map(move |feature| Spec { feature, sign }));
    let values: Vec<_> = specs.map(|spec| (spec, having(spec))).collect();
    let mut known = FxHashSet::from_iter([all]);
    // Each class is narrowed in turn, starting from that of no values.
    let mut classes = vec![NaturalClass { members: all, specs: Vec::new() }];
    let mut next = 0;
    while next < classes.len() && classes.len() <= most && classes[next].specs.len() < MAX_SPECS {
        for &(spec, letters) in &values {
            let members = classes[next].members & letters;
            if (next == 0 || spec.sign != Sign::Either)
                && members.len() > 1
                && known.insert(members)
            {
                let mut specs = [&classes[next].specs[..], &[spec]].concat();
                specs.sort_unstable();
                classes.push(NaturalClass { members, specs });
            }
        }
        next += 1;
    }
    classes.into_iter().skip(1).take(most).collect()
}
