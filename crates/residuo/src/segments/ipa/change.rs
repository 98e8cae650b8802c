//! The segment that a change of features leads to.
//!
//! Features depend on one another: a stop that becomes `[+nasal]` becomes a sonorant too. So each
//! feature lists those that may follow it, and a change leads to the plainest segment that has the
//! new values and differs in nothing else but these.

use super::Tradition;
use super::chart::{ALVEOLAR, BILABIAL, CHART, Letter, VELAR};
use super::features::*;
use super::marks::{MARKS, UNMARKABLE};
use super::read::{Parts, read};
use super::write::write;

/// Features, and those that may change with them, the readiest first.
#[rustfmt::skip]
const FOLLOWERS: &[(Features, &[Features])] = &[
    (SYL, &[TENSE]),
    (SON, &[APPROX, STRIDENT, NASAL, VOICE, CONS]),
    (CONS | APPROX, &[APPROX, SON, CONS, STRIDENT, TRILL, TAP]),
    (CONT, &[STRIDENT, LABIODENTAL, DISTRIBUTED, DELREL]),
    (DELREL, &[STRIDENT, LABIODENTAL, DISTRIBUTED]),
    (STRIDENT, &[DISTRIBUTED, DELREL]),
    (NASAL, &[SON, STRIDENT, DELREL, VOICE]),
    (LATERAL, &[TRILL, TAP, STRIDENT, APPROX, CONT, SON, NASAL]),
    (TRILL | TAP, &[TRILL, TAP, APPROX, CONT, SON, VOICE, LATERAL]),
    (ARTICULATORS, &[STRIDENT, LABIODENTAL, DISTRIBUTED, RETROFLEX, ANTERIOR, DORSAL, CORONAL, LABIAL]),
    (ANTERIOR, &[DISTRIBUTED, RETROFLEX, LABIODENTAL, DORSAL, LABIAL]),
    (DISTRIBUTED, &[RETROFLEX, STRIDENT]),
    (RETROFLEX, &[ANTERIOR, DISTRIBUTED, TRILL, TAP]),
    (TONGUE_BODY, &[PHARYNGEAL, CENTRAL, REDUCED, TENSE, PALATALIZED, VELARIZED, LOW]),
    (LOW, &[HIGH]),
    (ROUND, &[PHARYNGEAL, CENTRAL, REDUCED, TENSE, LOW]),
    (TENSE | CENTRAL, &[REDUCED, CENTRAL]),
    (CENTRAL | PALATALIZED | VELARIZED, &[BACK]),
    (REDUCED, &[PHARYNGEAL, CENTRAL, TENSE, ROUND, BACK, HIGH, LOW]),
];

/// What a feature that follows costs, before its place in the list is added.
const FOLLOWING: u32 = 16;

/// What a segment is to become.
pub struct Goal {
    /// The values that it would have if nothing else had to change.
    wanted: Bundle,
    /// The features that must have just the wanted value.
    fixed: Features,
    /// The features that must not have the opposite of it. They may lose their value, as `[high]`
    /// does when `tʲ` becomes `t`.
    guarded: Features,
    /// The features that the change names.
    named: Features,
}

/// A letter with its marks, as a way to a goal.
struct Candidate {
    letter: &'static Letter,
    marks: Vec<usize>,
    bundle: Bundle,
    added_marks: usize,
    distance: u32,
}

impl Goal {
    pub fn exactly(wanted: Bundle) -> Self {
        Self { wanted, fixed: ALL, guarded: ALL, named: 0 }
    }

    /// The segment `from`, with the values of `change`.
    pub fn changing(from: Bundle, change: Bundle) -> Self {
        let named = change.specified();
        let turned = from.differences(change) & named;
        let mut wanted = from;
        // A new articulator replaces the old one, and a new accent the old accent.
        for place in [ALVEOLAR, VELAR, BILABIAL] {
            if from.has(CONS) && change.plus & turned & place.plus & ARTICULATORS != 0 {
                wanted = wanted.taking(PLACE, place);
            }
        }
        if turned & ACCENTS != 0 || turned & change.minus & SYL != 0 {
            wanted = wanted.without(ACCENTS);
        }
        let wanted = wanted.taking(named, change);
        let lists = FOLLOWERS.iter().filter(|(leaders, _)| leaders & turned != 0);
        let followers = lists.flat_map(|(_, list)| *list).fold(0, |all, one| all | one);
        let fixed = named & !from.specified();
        Self { wanted, fixed, guarded: ALL & !followers | named, named: turned }
    }

    /// The segment `from`, with the place of `other`.
    pub fn moving(from: Bundle, other: Bundle) -> Self {
        // A secondary articulation is not a place.
        let other = if other.has(DORSAL) { other } else { other.taking(TONGUE_BODY, ALVEOLAR) };
        let other = if other.has(PALATALIZED) && other.lacks(CORONAL) && other.has(DORSAL) {
            other.with(BACK)
        } else {
            other
        };
        let wanted = from.taking(PLACE, other);
        let guarded = ALL & !(PLACE | STRIDENT) | other.plus & ARTICULATORS;
        Self { wanted, fixed: 0, guarded, named: 0 }
    }

    /// How far a segment is from the goal, if it will do at all.
    pub fn distance(&self, bundle: Bundle) -> Option<u32> {
        if self.faults(bundle) != 0 {
            return None;
        }
        let clashes = self.wanted.clashes(bundle);
        let mut distance = (self.wanted.differences(bundle) & !clashes).count_ones();
        for feature in (0..FEATURES.len()).map(|column| 1 << column).filter(|it| clashes & it != 0)
        {
            let lists = FOLLOWERS.iter().filter(|(leaders, _)| leaders & self.named != 0);
            let rank =
                lists.filter_map(|(_, list)| list.iter().position(|&it| it == feature)).min();
            distance += FOLLOWING + rank.unwrap_or(0) as u32;
        }
        Some(distance)
    }

    /// The plainest symbol that meets the goal, in the style of `like`.
    pub fn spelling(&self, like: &Parts, tradition: Tradition) -> Option<String> {
        let mut candidates: Vec<Candidate> =
            CHART.iter().filter_map(|letter| self.candidate(letter, like)).collect();

        candidates.sort_by_key(|it| {
            (it.added_marks, it.distance, it.marks.len().abs_diff(like.marks.len()))
        });
        candidates.iter().find_map(|candidate| {
            let symbol = write(candidate.letter, &candidate.marks, like, tradition);
            (read(&symbol, tradition)?.bundle == candidate.bundle).then_some(symbol)
        })
    }

    fn faults(&self, bundle: Bundle) -> Features {
        self.wanted.differences(bundle) & self.fixed | self.wanted.clashes(bundle) & self.guarded
    }

    /// The letter with the marks of `like` that help, and with any more that it needs.
    fn candidate(&self, letter: &'static Letter, like: &Parts) -> Option<Candidate> {
        if self.faults(letter.bundle) & UNMARKABLE != 0 {
            return None;
        }
        let mut marks = Vec::new();
        let mut bundle = like.marked(letter.bundle, &marks);
        let lack = |bundle| (self.faults(bundle), self.wanted.differences(bundle).count_ones());
        for &mark in &like.marks {
            let marked = (MARKS[mark].effect)(bundle);
            let ((faults, differences), (new_faults, new_differences)) =
                (lack(bundle), lack(marked));
            if new_faults & !faults == 0 && (new_faults != faults || new_differences < differences)
            {
                marks.push(mark);
                bundle = marked;
            }
        }
        let kept = marks.len();
        for (position, mark) in MARKS.iter().enumerate() {
            let faults = self.faults(bundle);
            if faults == 0 {
                break;
            }
            let marked = (mark.effect)(bundle);
            let new_faults = self.faults(marked);
            if (mark.suits)(bundle) && new_faults != faults && new_faults & !faults == 0 {
                marks.insert(marks.iter().take_while(|&&it| it < position).count(), position);
                bundle = marked;
            }
        }
        let distance = self.distance(bundle)?;
        Some(Candidate { letter, added_marks: marks.len() - kept, marks, bundle, distance })
    }
}
