//! Diacritics, and what each does to the features of its base.

use super::chart::CURLED;
use super::features::*;

/// A diacritic.
pub struct Mark {
    pub sign: char,
    /// Whether it stands before its base.
    pub leads: bool,
    pub effect: fn(Bundle) -> Bundle,
    /// The bases to which a change of features may add it.
    pub suits: fn(Bundle) -> bool,
}

const fn mark(sign: char, effect: fn(Bundle) -> Bundle, suits: fn(Bundle) -> bool) -> Mark {
    Mark { sign, leads: false, effect, suits }
}

/// Another way to write something, which is kept where it is found and never added.
const fn kept(sign: char, effect: fn(Bundle) -> Bundle) -> Mark {
    mark(sign, effect, |_| false)
}

const fn leading(mark: Mark) -> Mark {
    Mark { leads: true, ..mark }
}

pub const RING_BELOW: char = '\u{325}';
pub const RING_ABOVE: char = '\u{30A}';
/// The nasal before a stop, which is written to agree with it.
pub const PRENASAL_SIGN: char = 'ⁿ';
pub const LENGTH: char = 'ː';

/// The features that no diacritic changes.
pub const UNMARKABLE: Features =
    CONS | SON | CONT | DELREL | APPROX | LATERAL | STRIDENT | TRILL | TAP | ARTICULATORS | LOW;

/// In the order in which they are written.
pub static MARKS: &[Mark] = &[
    leading(kept('ˈ', |it| it.with(STRESS))),
    leading(mark('ˌ', |it| it.with(STRESS | SECONDARY), is_syllabic)),
    leading(mark(PRENASAL_SIGN, |it| it.with(PRENASAL), |it| it.lacks(SON))),
    leading(kept('ʰ', |it| it.with(SPREAD))),
    leading(kept('ˀ', |it| it.with(CONSTRICTED))),
    // Through and below the letter.
    kept('\u{334}', velarized),
    kept('\u{328}', |it| it.with(NASAL)),
    mark('\u{32A}', dental, |it| it.has(CORONAL | ANTERIOR)),
    kept('\u{323}', dotted),
    mark(RING_BELOW, |it| it.without(VOICE), |it| it.has(SON)),
    kept('\u{32C}', |it| it.with(VOICE)),
    mark('\u{329}', |it| it.with(SYL), |it| !it.is_vocoid()),
    mark('\u{32F}', non_syllabic, Bundle::is_vocoid),
    mark('\u{324}', |it| it.with(SPREAD), is_syllabic),
    mark('\u{330}', |it| it.with(CONSTRICTED), is_syllabic),
    kept('\u{318}', |it| if it.is_vocoid() { it.with(TENSE) } else { it }),
    kept('\u{319}', |it| if it.is_vocoid() { it.without(TENSE) } else { it }),
    // Above it.
    kept(RING_ABOVE, |it| it.without(VOICE)),
    kept('\u{30D}', |it| it.with(SYL)),
    kept('\u{311}', non_syllabic),
    kept('\u{313}', |it| it.with(CONSTRICTED)),
    kept('\u{308}', |it| if it.is_vocoid() { it.with(BACK | CENTRAL) } else { it }),
    kept('\u{306}', |it| it.with(REDUCED)),
    kept('\u{304}', |it| it.with(LONG)),
    mark('\u{303}', |it| it.with(NASAL), |it| it.has(SON)),
    mark('\u{301}', acute, bears_tone),
    mark('\u{300}', |it| it.with(LOWTONE), bears_tone),
    mark('\u{30C}', |it| if bears_tone(it) { it.with(RISING) } else { it }, bears_tone),
    mark('\u{302}', |it| it.with(FALLING), bears_tone),
    mark('\u{30B}', |it| it.with(STRESS | EXTRATONE), bears_tone),
    mark('\u{30F}', |it| it.with(LOWTONE | EXTRATONE), bears_tone),
    mark('\u{31A}', |it| it.with(UNRELEASED), |it| it.lacks(CONT)),
    // After it.
    mark('˞', |it| it.with(RETROFLEX), |it| it.is_vocoid() && is_syllabic(it)),
    mark('ʲ', palatalized, |it| !it.is_vocoid()),
    mark('ʷ', |it| it.with(ROUND), |it| !it.is_vocoid()),
    kept('ᶣ', |it| palatalized(it).with(ROUND)),
    mark('ˠ', velarized, |it| !it.is_vocoid()),
    mark('ˤ', |it| it.with(PHARYNGEAL), |_| true),
    kept('ˁ', |it| it.with(PHARYNGEAL)),
    mark('ʰ', |it| it.with(SPREAD), |it| !is_syllabic(it)),
    kept('ʱ', |it| it.with(SPREAD)),
    mark('ʼ', |it| it.with(CONSTRICTED), |it| it.lacks(SYL | VOICE)),
    kept('’', |it| it.with(CONSTRICTED)),
    kept('\'', |it| it.with(CONSTRICTED)),
    mark('ˀ', |it| it.with(CONSTRICTED), |it| !is_syllabic(it)),
    mark(LENGTH, |it| it.with(LONG), |_| true),
    kept(':', |it| it.with(LONG)),
    kept('ˑ', |it| it.with(LONG)),
    kept('·', |it| it.with(LONG)),
];

/// The position in [`MARKS`] of this sign.
pub fn find(sign: char, leads: bool) -> Option<usize> {
    MARKS.iter().position(|mark| mark.sign == sign && mark.leads == leads)
}

/// Whether this is a diacritic for detail finer than the features, such as `̞` or a tone number.
pub fn is_detail(sign: char) -> bool {
    matches!(sign,
        '\u{300}'..='\u{36F}' | '\u{1DC4}'..='\u{1DC9}' | '˥'..='˩' | '˭' | 'ⁿ' | 'ˡ' | 'ᵊ'
        | '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

fn is_syllabic(base: Bundle) -> bool {
    base.has(SYL)
}

fn bears_tone(base: Bundle) -> bool {
    base.has(SYL) || base.has(SON)
}

fn non_syllabic(base: Bundle) -> Bundle {
    if base.is_vocoid() { base.without(SYL) } else { base }
}

fn dental(base: Bundle) -> Bundle {
    match (base.has(CORONAL), base.has(LABIAL)) {
        (true, _) => base.with(ANTERIOR | DISTRIBUTED),
        (_, true) => base.with(LABIODENTAL),
        _ => base,
    }
}

/// A dot below makes a vowel lax, a coronal retroflex, and a velar uvular.
fn dotted(base: Bundle) -> Bundle {
    if base.is_vocoid() {
        base.without(TENSE)
    } else if base.has(CORONAL) {
        base.taking(ANTERIOR | DISTRIBUTED | RETROFLEX, CURLED)
    } else if base.has(DORSAL) {
        base.without(HIGH)
    } else {
        base
    }
}

/// An obstruent cannot be stressed: `ś` and `ḱ` are palatal.
fn acute(base: Bundle) -> Bundle {
    if bears_tone(base) { base.with(STRESS) } else { palatalized(base) }
}

fn palatalized(base: Bundle) -> Bundle {
    if base.is_vocoid() { base } else { raised(base).without(BACK) }.with(PALATALIZED)
}

fn velarized(base: Bundle) -> Bundle {
    if base.is_vocoid() { base } else { raised(base).with(BACK) }.with(VELARIZED)
}

/// With a high tongue body, unless the base has a height of its own.
fn raised(base: Bundle) -> Bundle {
    if base.lacks(HIGH) { base } else { base.with(HIGH) }
}
