//! What counts as one character: a Unicode grapheme cluster, extended for the IPA.
//!
//! Graphemes alone would split each of `t͡ʃ`, `kʰ` and `øː` in two.

use std::borrow::Cow;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

/// The ties above and below, which join two letters into one segment.
pub(super) const TIES: [char; 2] = ['\u{361}', '\u{35C}'];
/// Marks of syllables and stress, which carry no length mark or superscript.
const BOUNDARIES: [char; 3] = ['.', 'ˈ', 'ˌ'];

/// The composed form (NFC) of `text`, in which canonically equivalent texts are equal.
#[inline]
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// The characters of `text`, with IPA ties, length marks and superscripts kept on their base.
pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    let mut graphemes = text.grapheme_indices(true).peekable();
    std::iter::from_fn(move || {
        let (start, mut last) = graphemes.next()?;
        let mut end = start + last.len();
        let is_base = !last.starts_with(|c: char| c.is_whitespace() || BOUNDARIES.contains(&c));
        while let Some((_, next)) = graphemes.next_if(|(_, next)| is_base && joins(last, next)) {
            (last, end) = (next, end + next.len());
        }
        Some(&text[start..end])
    })
}

fn joins(grapheme: &str, next: &str) -> bool {
    let mut accents = grapheme.chars().rev().take_while(|&c| canonical_combining_class(c) != 0);
    next.starts_with(is_modifier)
        || (accents.any(|c| TIES.contains(&c)) && !next.starts_with(char::is_whitespace))
}

/// Whether this is a length mark, a superscript, or the mark of an ejective or a rhotic vowel.
fn is_modifier(c: char) -> bool {
    matches!(c,
        'ʰ'..='ʸ' | 'ʼ' | 'ˀ' | 'ˁ' | 'ː' | 'ˑ' | '˞' | 'ˠ'..='ˤ' | '˭'
        | '¹' | '²' | '³' | '⁰' | 'ⁱ' | '⁴'..='⁹' | 'ⁿ'
        | 'ᴬ'..='ᵡ' | 'ᵸ' | 'ᶛ'..='ᶿ' | 'ꟸ' | 'ꟹ' | 'ꭜ'..='ꭟ' | '\u{10780}'..='\u{107BA}')
}

/// How a code point behaves towards its neighbours.
///
/// Text can be cut before any `Base` that no `Link` claims, and each piece then composes and
/// splits as it would in the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bond {
    /// It starts a character, and is already composed.
    Base,
    /// It may belong with what comes before it, as an accent does.
    Mark,
    /// It may also take in the next base, as a tie, a virama or a joiner does.
    Link,
}

impl Bond {
    /// Asks the Unicode tables, which is slow enough for callers to remember the answer.
    pub(super) fn of(c: char) -> Self {
        let graphemes = |text: String| text.graphemes(true).count();
        let is_mark = graphemes(format!("a{c}")) == 1;
        let links = if is_mark {
            // The conjuncts of Indic scripts, and sequences of emoji.
            TIES.contains(&c) || ['क', '😀'].iter().any(|a| graphemes(format!("{a}{c}{a}")) == 1)
        } else {
            // Prefixes, the parts of Hangul syllables, the halves of flags, and CR before LF.
            [c, 'क', '\n'].iter().any(|next| graphemes(format!("{c}{next}")) == 1)
        };
        let is_composed =
            canonical_combining_class(c) == 0 && is_nfc_quick([c].into_iter()) == IsNormalized::Yes;
        match (links, is_mark || is_modifier(c) || !is_composed) {
            (true, _) => Self::Link,
            (false, true) => Self::Mark,
            (false, false) => Self::Base,
        }
    }
}
