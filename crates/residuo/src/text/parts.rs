//! The parts of characters, in the scripts where one character spells several sounds.
//!
//! A Hangul block is its jamo. A cluster of an abugida, or a pointed letter of an abjad, is its code
//! points. A syllabary's sign is a consonant and a vowel. All other text splits into characters,
//! except that a raised nasal goes with the stop after it. Saved models depend on all of this.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::characters::{TIES, characters, normalize};
use super::syllables::{SIGNS, join_signs, split_sign};

const RAISED_NASALS: [char; 7] = ['ᵐ', 'ᶬ', 'ⁿ', 'ᶯ', 'ᶮ', 'ᵑ', 'ᶰ'];
/// Plosives, implosives, clicks, and the ligatures of affricates.
const STOPS: &str = "pbtdʈɖcɟkgɡqɢʡʔɓɗᶑʄɠʛʘǀǃǂǁʦʣʧʤʨʥčǰǯṭḍ";
/// The other consonants that can be prenasalised: fricatives and trills, and `j` as an affricate.
const CONTINUANTS: &str = "ɸβfvθðszʃʒʂʐɕʑçʝxɣχʁɬɮšžʙrɽj";

/// Whether each code point of this one's script is a symbol.
fn stands_alone(c: char) -> bool {
    is_block(c)
        || SIGNS.contains(&c)
        || matches!(c,
            // Hebrew to Myanmar, then the jamo
            '\u{590}'..='\u{109F}' | '\u{1100}'..='\u{11FF}'
            // Tagalog to Khmer, Limbu to Tai Tham, Balinese to Lepcha, and the Vedic signs
            | '\u{1700}'..='\u{17FF}' | '\u{1900}'..='\u{1AAF}' | '\u{1B00}'..='\u{1C4F}'
            | '\u{1CD0}'..='\u{1CFF}'
            // Syloti Nagri to Meetei Mayek, and the old jamo
            | '\u{A800}'..='\u{AAFF}' | '\u{ABC0}'..='\u{ABFF}' | '\u{D7B0}'..='\u{D7FF}'
            // Kharoshthi, Brahmi to Kawi, and Gurung Khema
            | '\u{10A00}'..='\u{10A5F}' | '\u{11000}'..='\u{11F5F}' | '\u{16100}'..='\u{1613F}')
}

/// Whether this is a whole syllable of Hangul.
pub(crate) fn is_block(c: char) -> bool {
    matches!(c, '\u{AC00}'..='\u{D7A3}')
}

/// Whether this is a block or a sign that has several parts.
pub(crate) fn is_whole_syllable(c: char) -> bool {
    is_block(c) || split_sign(c).is_some()
}

/// Whether this is a jamo that would join the one before it in a block.
pub(crate) fn is_joining_jamo(c: char) -> bool {
    matches!(c, '\u{1161}'..='\u{1175}' | '\u{11A8}'..='\u{11C2}')
}

/// Whether `text` has anything that splits otherwise into parts than into characters.
pub(crate) fn has_parts(text: &str) -> bool {
    // Latin, Greek, Cyrillic and most of the IPA have no byte so high, which is quick to see.
    if text.bytes().fold(0, u8::max) < 0xD6 {
        return false;
    }
    let mut previous = ' ';
    text.char_indices().any(|(at, c)| {
        let before = std::mem::replace(&mut previous, c);
        if stands_alone(c) {
            is_whole_syllable(c) || is_joining_jamo(c) || is_combining_mark(c)
        } else {
            RAISED_NASALS.contains(&c) && nasal_onset(before, &text[at..]) > 0
        }
    })
}

/// Whether this is a part that may be written in one code point with its neighbour.
pub(crate) fn may_compose(c: char) -> bool {
    is_joining_jamo(c) || SIGNS.contains(&c)
}

/// The length of the raised nasals that start `text`, if they belong to the consonant after them.
fn nasal_onset(previous: char, text: &str) -> usize {
    let is_in_onset = |c| RAISED_NASALS.contains(&c) || TIES.contains(&c);
    if !text.starts_with(RAISED_NASALS) || is_in_onset(previous) {
        return 0;
    }
    let rest = text.trim_start_matches(is_in_onset);
    let is_among = |letters: &str, c: char| c.to_lowercase().any(|c| letters.contains(c));
    // After a stop the nasal is its release, unless another stop follows.
    let claims = |c| is_among(STOPS, c) || is_among(CONTINUANTS, c) && !is_among(STOPS, previous);
    if rest.starts_with(claims) { text.len() - rest.len() } else { 0 }
}

/// The symbols of composed text, but with blocks and signs still whole.
pub(crate) fn segments(mut text: &str) -> impl Iterator<Item = &str> {
    let mut run = "";
    std::iter::from_fn(move || {
        if run.is_empty() {
            (run, text) = text.split_at(run_length(text));
        }
        if run.starts_with(stands_alone) {
            return Some(std::mem::take(&mut run));
        }
        let onset = nasal_onset(' ', run);
        let segment;
        (segment, run) = run.split_at(onset + characters(&run[onset..]).next()?.len());
        Some(segment)
    })
}

/// The length of the text before the first place at which characters would not be cut as parts are.
fn run_length(text: &str) -> usize {
    let mut neighbours = text.chars().zip(text.char_indices().skip(1));
    let cut = neighbours.find(|&(previous, (at, c))| {
        stands_alone(previous) || stands_alone(c) || nasal_onset(previous, &text[at..]) > 0
    });
    cut.map_or(text.len(), |(_, (at, _))| at)
}

/// The jamo of a block, the consonant and vowel of a sign, or else `c` itself.
pub(super) fn decompose(c: char) -> SmallVec<[char; 3]> {
    let mut parts = SmallVec::new();
    match split_sign(c) {
        Some(both) => parts.extend(both),
        None if is_block(c) => decompose_canonical(c, |jamo| parts.push(jamo)),
        None => parts.push(c),
    }
    parts
}

/// A vowel sign, a virama or a point on the dotted circle that stands for its consonant.
pub(super) fn on_circle(part: &str) -> Option<&'static str> {
    static SHOWN: LazyLock<FxHashMap<char, String>> = LazyLock::new(|| {
        let marks = ('\0'..'\u{20000}').filter(|&c| stands_alone(c) && is_combining_mark(c));
        marks.map(|mark| (mark, format!("◌{mark}"))).collect()
    });
    SHOWN.get(&part.parse().ok()?).map(String::as_str)
}

/// The text with its parts put together, as people write it.
pub(crate) fn compose(text: &str) -> String {
    join_signs(&normalize(text))
}
