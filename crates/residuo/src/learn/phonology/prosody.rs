//! What the letters are to a word's structure: vowels, boundaries and the starts of syllables.

use rustc_hash::FxHashSet;

use super::set::{Letter, Set, Word};
use crate::machine::rules::{Boundaries, Segments, Syllables};
use crate::segments::letters::Lettering;
use crate::symbol::Symbol;

/// The letters that give a word its shape.
pub struct Prosody {
    pub vowels: Set,
    pub long: Set,
    /// Boundaries and stress marks, which stand between segments.
    pub marks: Set,
    /// The marks that end a morpheme, and those that end a syllable.
    pub morpheme_marks: Set,
    pub syllable_marks: Set,
    /// The marks that are removed after the last rule.
    pub dropped: Set,
    /// The onsets of several consonants; `None` if the data marks its syllables.
    pub onsets: Option<FxHashSet<Word>>,
}

/// The positions in a word at which a segment starts a syllable. Those past 128 are not kept.
#[derive(Clone, Copy, Default)]
pub struct SyllableStarts(u128);

impl SyllableStarts {
    #[inline]
    pub fn has(self, position: usize) -> bool {
        position < u128::BITS as usize && self.0 >> position & 1 == 1
    }

    fn add(&mut self, position: usize) {
        self.0 |= 1u128.checked_shl(position as u32).unwrap_or(0);
    }
}

impl Prosody {
    /// What the inventory says of the symbols that have these letters.
    pub fn new(segments: &Segments<'_>, lettering: &Lettering, letters: Set) -> Self {
        let those =
            |is: &dyn Fn(Symbol) -> bool| letters.filter(|it| lettering.symbol(it).is_some_and(is));
        let marks = those(&|symbol| !segments.is_segment(symbol));
        let morpheme_marks = those(&|symbol| Some(symbol) == segments.morpheme_boundary);
        let spell = |onset: &Vec<Symbol>| onset.iter().map(|&it| lettering.letter(it)).collect();
        let is_dropped = segments.inventory.boundaries == Boundaries::Dropped;
        Self {
            vowels: those(&|symbol| segments.is_vowel(symbol)),
            long: those(&|symbol| segments.is_long(symbol)),
            marks,
            morpheme_marks,
            syllable_marks: marks - morpheme_marks,
            dropped: if is_dropped { morpheme_marks } else { Set::EMPTY },
            onsets: match &segments.inventory.syllables {
                Syllables::Onsets(onsets) => Some(onsets.iter().map(spell).collect()),
                _ => None,
            },
        }
    }

    #[inline]
    pub fn is_segment(&self, letter: Letter) -> bool {
        !self.marks.has(letter)
    }

    /// Removes the marks that no output has.
    #[inline]
    pub fn strip(&self, word: &mut Word) {
        if !self.dropped.is_empty() {
            word.retain(|&letter| !self.dropped.has(letter));
        }
    }

    /// A marked syllable starts after its mark, and any other with the longest onset that it can.
    pub fn syllable_starts(&self, word: &[Letter]) -> SyllableStarts {
        let mut starts = SyllableStarts::default();
        let mut follows_mark = true;
        // Where the consonants since the last vowel stand, until a mark settles their syllable.
        let mut cluster: Option<smallvec::SmallVec<[usize; 8]>> = None;
        for (position, &letter) in word.iter().enumerate() {
            if self.syllable_marks.has(letter) {
                follows_mark = true;
                cluster = None;
            }
            if !self.is_segment(letter) {
                continue;
            }
            if std::mem::take(&mut follows_mark) {
                starts.add(position);
            }
            if self.vowels.has(letter) {
                if let (Some(cluster), Some(onsets)) = (&cluster, &self.onsets) {
                    starts.add(longest_onset(word, cluster, onsets).unwrap_or(position));
                }
                cluster = Some(Default::default());
            } else if let Some(cluster) = &mut cluster {
                cluster.push(position);
            }
        }
        starts
    }
}

/// Where the longest onset at the end of a cluster starts.
fn longest_onset(word: &[Letter], cluster: &[usize], onsets: &FxHashSet<Word>) -> Option<usize> {
    let is_onset = |&skipped: &usize| {
        let letters = cluster[skipped..].iter().map(|&position| word[position]);
        letters.len() == 1
            || onsets.contains(&letters.collect::<smallvec::SmallVec<[Letter; 8]>>()[..])
    };
    (0..cluster.len()).find(is_onset).map(|skipped| cluster[skipped])
}
