//! The IPA chart, and the features that a letter has by its row and column there.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::features::*;

const fn consonant(features: Features) -> Bundle {
    Bundle::UNMARKED.with(CONS | features)
}

const fn coronal(features: Features) -> Bundle {
    consonant(CORONAL).without(DISTRIBUTED).with(features)
}

const fn with_tongue_body(bundle: Bundle, features: Features) -> Bundle {
    bundle.without(TONGUE_BODY).with(features)
}

pub const BILABIAL: Bundle = consonant(LABIAL | ANTERIOR);
const LIP_AND_TEETH: Bundle = BILABIAL.with(LABIODENTAL);
const DENTAL: Bundle = coronal(ANTERIOR | DISTRIBUTED);
pub const ALVEOLAR: Bundle = coronal(ANTERIOR);
const POSTALVEOLAR: Bundle = coronal(DISTRIBUTED);
pub const CURLED: Bundle = coronal(RETROFLEX);
const PALATAL: Bundle = with_tongue_body(POSTALVEOLAR, DORSAL | HIGH);
pub const VELAR: Bundle = with_tongue_body(consonant(DORSAL), HIGH | BACK);
const UVULAR: Bundle = VELAR.without(HIGH);
const LABIAL_VELAR: Bundle = VELAR.with(LABIAL);
const RADICAL: Bundle = with_tongue_body(consonant(PHARYNGEAL), LOW | BACK);
/// With no constriction in the mouth, these are glides in the tradition of Chomsky and Halle.
const GLOTTAL: Bundle = Bundle::UNMARKED.with(SON);

const PLOSIVE: Features = 0;
const FRICATIVE: Features = CONT;
const SIBILANT: Features = CONT | STRIDENT;
const NASAL_STOP: Features = SON | NASAL;
const LIQUID: Features = SON | CONT | APPROX;

/// The cells of one row of the consonant chart: a place, with its voiceless and voiced letters.
type Cells = &'static [(Bundle, &'static str, &'static str)];

#[rustfmt::skip]
const CONSONANTS: &[(Features, Cells)] = &[
    (PLOSIVE, &[
        (BILABIAL, "p", "b"), (ALVEOLAR, "t", "d"), (VELAR, "k", "g"), (CURLED, "ʈ", "ɖ"),
        (PALATAL, "c", "ɟ"), (UVULAR, "q", "ɢ"), (RADICAL, "ʡ", ""),
        (GLOTTAL.with(CONSTRICTED), "ʔ", ""), (LABIAL_VELAR, "kp", "gb"),
        (ALVEOLAR.with(LABIAL), "pt", "bd"),
    ]),
    (NASAL_STOP, &[
        (BILABIAL, "", "m"), (ALVEOLAR, "", "n"), (VELAR, "", "ŋ"), (PALATAL, "", "ɲ"),
        (LIP_AND_TEETH, "", "ɱ"), (CURLED, "", "ɳ"), (UVULAR, "", "ɴ"), (LABIAL_VELAR, "", "ŋm"),
    ]),
    (SIBILANT, &[
        (ALVEOLAR, "s", "z"), (POSTALVEOLAR, "ʃ", "ʒ"), (CURLED, "ʂ", "ʐ"), (PALATAL, "ɕ", "ʑ"),
    ]),
    (FRICATIVE, &[
        (LIP_AND_TEETH, "f", "v"), (BILABIAL, "ɸ", "β"), (DENTAL, "θ", "ð"), (VELAR, "x", "ɣ"),
        (PALATAL, "ç", "ʝ"), (UVULAR, "χ", "ʁ"), (RADICAL, "ħ", "ʕ"),
        (GLOTTAL.with(SPREAD), "h", "ɦ"), (PALATAL.with(BACK), "ɧ", ""),
    ]),
    (FRICATIVE | LATERAL, &[(ALVEOLAR, "ɬ", "ɮ")]),
    (FRICATIVE | TRILL, &[(RADICAL, "ʜ", "ʢ")]),
    (DELREL | STRIDENT, &[
        (ALVEOLAR, "ts", "dz"), (POSTALVEOLAR, "tʃ", "dʒ"), (CURLED, "ʈʂ", "ɖʐ"),
        (PALATAL, "tɕ", "dʑ"),
    ]),
    (DELREL, &[
        (LIP_AND_TEETH, "pf", "bv"), (BILABIAL, "pɸ", "bβ"), (DENTAL, "tθ", "dð"),
        (VELAR, "kx", "gɣ"), (PALATAL, "cç", "ɟʝ"), (UVULAR, "qχ", "ɢʁ"),
    ]),
    (DELREL | LATERAL, &[(ALVEOLAR, "tɬ", "dɮ")]),
    (LIQUID | TRILL, &[(ALVEOLAR, "", "r"), (UVULAR, "", "ʀ"), (BILABIAL, "", "ʙ")]),
    (LIQUID | TAP, &[(ALVEOLAR, "", "ɾ"), (CURLED, "", "ɽ"), (LIP_AND_TEETH, "", "ⱱ")]),
    (LIQUID | LATERAL, &[
        (ALVEOLAR, "", "l"), (PALATAL, "", "ʎ"), (CURLED, "", "ɭ"), (VELAR, "", "ʟ"),
        (ALVEOLAR.with(VELARIZED | HIGH | BACK), "", "ɫ"),
    ]),
    (LIQUID | LATERAL | TAP, &[(ALVEOLAR, "", "ɺ")]),
    (LIQUID, &[
        (ALVEOLAR.without(CONS), "", "ɹ"), (CURLED.without(CONS), "", "ɻ"),
        (LIP_AND_TEETH.without(CONS), "", "ʋ"),
    ]),
    (CONSTRICTED, &[
        (BILABIAL, "", "ɓ"), (ALVEOLAR, "", "ɗ"), (CURLED, "", "ᶑ"), (PALATAL, "", "ʄ"),
        (VELAR, "", "ɠ"), (UVULAR, "", "ʛ"),
    ]),
    (CLICK, &[(BILABIAL, "ʘ", ""), (DENTAL, "ǀ", ""), (ALVEOLAR, "ǃ", ""), (PALATAL, "ǂ", "")]),
    (CLICK | LATERAL, &[(ALVEOLAR, "ǁ", "")]),
];

const VOWEL: Bundle =
    Bundle::UNMARKED.without(TONGUE_BODY | TENSE).with(SYL | SON | CONT | APPROX | VOICE | DORSAL);

const FRONT: Features = 0;
/// Central vowels pattern with the back ones in harmony.
const MIDDLE: Features = BACK | CENTRAL;

/// The vowel chart: a height and a backness, with the unrounded and the rounded letter.
#[rustfmt::skip]
const VOWELS: &[(Features, &str, &str)] = &[
    (HIGH | TENSE | FRONT, "i", "y"), (HIGH | TENSE | BACK, "ɯ", "u"), (HIGH | TENSE | MIDDLE, "ɨ", "ʉ"),
    (HIGH | FRONT, "ɪ", "ʏ"), (HIGH | BACK, "", "ʊ"), (HIGH | MIDDLE, "ᵻ", "ᵿ"),
    (TENSE | FRONT, "e", "ø"), (TENSE | BACK, "ɤ", "o"), (TENSE | MIDDLE, "ɘ", "ɵ"),
    (FRONT, "ɛ", "œ"), (BACK, "ʌ", "ɔ"), (MIDDLE, "ɜ", "ɞ"), (MIDDLE | REDUCED, "ə", ""),
    // Phonologists write `a` for the plain low vowel, and count it as back.
    (LOW | FRONT, "æ", "ɶ"), (LOW | BACK, "a", "ɒ"), (LOW | BACK | PHARYNGEAL, "ɑ", ""),
    (LOW | MIDDLE | REDUCED, "ɐ", ""),
    (MIDDLE | REDUCED | RETROFLEX, "ɚ", ""), (MIDDLE | RETROFLEX, "ɝ", ""),
];

/// Glides are high vowels that are not syllabic.
const GLIDES: &[(Features, &str, &str)] = &[(FRONT, "j", "ɥ"), (BACK, "ɰ", "w")];

/// Letters of the Americanist tradition, each with the IPA's. Any other letter with a dot below is
/// read through that mark.
#[rustfmt::skip]
pub const AMERICANIST: &[(&str, &str)] = &[
    ("š", "ʃ"), ("ž", "ʒ"), ("č", "tʃ"), ("ǰ", "dʒ"), ("ǯ", "dʒ"), ("ñ", "ɲ"), ("ň", "ɲ"),
    ("ř", "ɾ"), ("ł", "ɬ"), ("ƛ", "tɬ"), ("ṭ", "ʈ"), ("ḍ", "ɖ"), ("ṣ", "ʂ"), ("ẓ", "ʐ"),
    ("ṇ", "ɳ"), ("ḷ", "ɭ"), ("ḥ", "ħ"), ("ṅ", "ŋ"), ("ü", "y"), ("ö", "ø"), ("ä", "æ"), ("ï", "ɨ"),
];

pub const LIGATURES: &[(&str, &str)] =
    &[("ʦ", "ts"), ("ʣ", "dz"), ("ʧ", "tʃ"), ("ʤ", "dʒ"), ("ʨ", "tɕ"), ("ʥ", "dʑ")];

/// The release of an affricate, as in `tˢ`.
pub const SUPERSCRIPTS: &[(&str, &str)] = &[
    ("ˢ", "s"),
    ("ᶻ", "z"),
    ("ᶴ", "ʃ"),
    ("ᶾ", "ʒ"),
    ("ᶠ", "f"),
    ("ᵛ", "v"),
    ("ˣ", "x"),
    ("ᶿ", "θ"),
];

/// Older and looser spellings, which are read and never written.
#[rustfmt::skip]
pub const VARIANTS: &[(&str, &str)] = &[
    ("ɡ", "g"), ("ǝ", "ə"), ("ɩ", "ɪ"), ("ɷ", "ʊ"), ("ı", "ɯ"), ("ɉ", "ɟ"), ("ȵ", "ɲ"),
    ("tʂ", "ʈʂ"), ("dʐ", "ɖʐ"), ("cɕ", "tɕ"), ("ɟʑ", "dʑ"),
];

/// A segment of the chart.
pub struct Letter {
    /// One letter, or two with no tie.
    pub name: &'static str,
    pub bundle: Bundle,
}

/// The chart, with the commoner letters of each kind first.
pub static CHART: LazyLock<Vec<Letter>> = LazyLock::new(|| {
    let mut chart = Vec::new();
    let mut add_pair = |bundle: Bundle, contrast, minus, plus| {
        chart.push(Letter { name: minus, bundle });
        chart.push(Letter { name: plus, bundle: bundle.with(contrast) });
    };
    for &(manner, cells) in CONSONANTS {
        for &(place, voiceless, voiced) in cells {
            add_pair(place.with(manner), VOICE, voiceless, voiced);
        }
    }
    let glide = VOWEL.with(HIGH | TENSE).without(SYL);
    for &(backness, unrounded, rounded) in GLIDES {
        add_pair(glide.with(backness), ROUND, unrounded, rounded);
    }
    add_pair(glide.with(BACK).without(VOICE), ROUND, "", "ʍ");
    for &(position, unrounded, rounded) in VOWELS {
        add_pair(VOWEL.with(position), ROUND, unrounded, rounded);
    }
    chart.retain(|letter| !letter.name.is_empty());
    chart
});

/// The segment of the chart with this name, or with one of its [`VARIANTS`].
pub fn letter(name: &str) -> Option<&'static Letter> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Letter>> =
        LazyLock::new(|| CHART.iter().map(|letter| (letter.name, letter)).collect());
    BY_NAME.get(in_ipa(VARIANTS, name).unwrap_or(name)).copied()
}

/// The IPA's spelling of one from this list.
pub fn in_ipa(list: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    list.iter().find(|(other, _)| *other == name).map(|&(_, ipa)| ipa)
}

/// This list's spelling of one from the IPA.
pub fn from_ipa(list: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    list.iter().find(|(_, ipa)| *ipa == name).map(|&(other, _)| other)
}
