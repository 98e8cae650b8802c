//! The built-in features, their other names, and a segment's values as two sets of bits.

use crate::segments::{Sign, Spec, Value};

/// A set of features, with one bit for each.
pub type Features = u64;

macro_rules! features {
    ($($constant:ident $name:literal $($alias:literal)*;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Column { $($constant),* }
        $(pub const $constant: Features = 1 << Column::$constant as u32;)*
        /// The names of the built-in features, in the order of a row's values.
        pub const FEATURES: &[&str] = &[$($name),*];
        const ALIASES: &[&[&str]] = &[$(&[$($alias),*]),*];
    };
}

features! {
    SYL "syl" "syll" "syllabic" "vowel" "voc" "vocalic";
    CONS "cons" "consonantal";
    SON "son" "sonor" "sonorant";
    CONT "cont" "contin" "continuant";
    VOICE "voice" "voi" "voiced" "vcd" "vce";
    NASAL "nasal" "nas" "nasalized" "nasalised";
    HIGH "high" "hi";
    LOW "low" "lo";
    BACK "back" "bk";
    ROUND "round" "rd" "rnd" "rounded" "labialized" "labialised";
    TENSE "tense" "tns" "atr";
    LONG "long" "length" "geminate";
    STRESS "stress" "stressed" "accent" "hightone" "hitone";
    LABIAL "labial" "lab";
    CORONAL "coronal" "cor";
    DORSAL "dorsal" "dor" "dors";
    ANTERIOR "anterior" "ant";
    LATERAL "lateral" "lat";
    STRIDENT "strident" "strid" "sibilant" "sib";
    SPREAD "spread" "sg" "spreadglottis" "spreadgl" "asp" "aspirated" "breathy";
    CONSTRICTED "constricted" "cg" "constr" "constrictedglottis" "constrgl" "glottalized" "glottalised" "creaky";
    DELREL "delrel" "dr" "delayedrelease" "affricate";
    APPROX "approx" "approximant";
    PALATALIZED "palatalized" "palatalised" "pal" "sharp";
    RETROFLEX "retroflex" "retro";
    DISTRIBUTED "distributed" "distr" "dist";
    LABIODENTAL "labiodental";
    PHARYNGEAL "pharyngeal" "phar" "pharyngealized" "pharyngealised" "emphatic";
    VELARIZED "velarized" "velarised";
    TRILL "trill";
    TAP "tap" "flap";
    CENTRAL "central";
    REDUCED "reduced";
    DIPHTHONG "diphthong";
    PRENASAL "prenasal" "prenasalized" "prenasalised";
    UNRELEASED "unreleased";
    CLICK "click" "velaric";
    SECONDARY "secondary" "secondarystress";
    LOWTONE "lowtone" "lotone";
    RISING "rising" "risingtone";
    FALLING "falling" "fallingtone";
    EXTRATONE "extratone";
}

/// Names for the absence of a feature.
const OPPOSITES: &[(&str, Features)] = &[
    ("front", BACK),
    ("obstruent", SON),
    ("obs", SON),
    ("voiceless", VOICE),
    ("oral", NASAL),
    ("unrounded", ROUND),
    ("lax", TENSE),
    ("rtr", TENSE),
    ("short", LONG),
    ("unstressed", STRESS),
];

pub const ALL: Features = (1 << FEATURES.len()) - 1;
pub const ARTICULATORS: Features = LABIAL | CORONAL | DORSAL;
pub const TONGUE_BODY: Features = HIGH | LOW | BACK;
pub const PLACE: Features =
    ARTICULATORS | TONGUE_BODY | ANTERIOR | DISTRIBUTED | RETROFLEX | LABIODENTAL;
pub const ACCENTS: Features = STRESS | SECONDARY | LOWTONE | RISING | FALLING | EXTRATONE;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named {
    /// A position in [`FEATURES`].
    pub feature: usize,
    /// Whether the name has the other sign, as `[+front]` is `[-back]`.
    pub opposite: bool,
}

/// The feature with this name or usual abbreviation, whatever its case, dots and spaces.
pub fn feature(name: &str) -> Option<Named> {
    let name = name.to_lowercase().replace([' ', '.', '_', '-'], "");
    let is_named =
        |&column: &usize| FEATURES[column] == name || ALIASES[column].contains(&name.as_str());
    if let Some(feature) = (0..FEATURES.len()).find(is_named) {
        return Some(Named { feature, opposite: false });
    }
    let &(_, bit) = OPPOSITES.iter().find(|(opposite, _)| *opposite == name)?;
    Some(Named { feature: bit.trailing_zeros() as usize, opposite: true })
}

/// The positions in [`FEATURES`] of those that `[αplace]` copies.
pub fn place_features() -> Vec<usize> {
    (0..FEATURES.len()).filter(|column| PLACE >> column & 1 == 1).collect()
}

/// Values for some of the features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub plus: Features,
    pub minus: Features,
}

impl Bundle {
    /// Minus for all but the features that only some segments have a value for.
    pub const UNMARKED: Self = Self { plus: 0, minus: ALL & !(TONGUE_BODY | TENSE | DISTRIBUTED) };

    pub fn of_values(values: &[Value]) -> Self {
        let mut bundle = Self::default();
        for (column, value) in values.iter().enumerate().take(FEATURES.len()) {
            match value {
                Value::Plus => bundle.plus |= 1 << column,
                Value::Minus => bundle.minus |= 1 << column,
                Value::Unspecified => {}
            }
        }
        bundle
    }

    pub fn of_specs(specs: &[Spec]) -> Self {
        let known = specs.iter().filter(|spec| spec.feature < FEATURES.len());
        known.fold(Self::default(), |bundle, spec| {
            bundle.with_value(1 << spec.feature, spec.sign == Sign::Plus)
        })
    }

    pub fn values(self) -> Vec<Value> {
        let value = |column: usize| match (self.has(1u64 << column), self.lacks(1u64 << column)) {
            (true, _) => Value::Plus,
            (_, true) => Value::Minus,
            _ => Value::Unspecified,
        };
        (0..FEATURES.len()).map(value).collect()
    }

    /// Whether all of these are plus.
    pub fn has(self, features: Features) -> bool {
        self.plus & features == features
    }

    /// Whether all of these are minus.
    pub fn lacks(self, features: Features) -> bool {
        self.minus & features == features
    }

    pub fn specified(self) -> Features {
        self.plus | self.minus
    }

    pub const fn with(self, features: Features) -> Self {
        Self { plus: self.plus | features, minus: self.minus & !features }
    }

    pub const fn without(self, features: Features) -> Self {
        Self { plus: self.plus & !features, minus: self.minus | features }
    }

    pub const fn with_value(self, features: Features, is_plus: bool) -> Self {
        if is_plus { self.with(features) } else { self.without(features) }
    }

    /// With the values that `other` has, or leaves open, for these features.
    pub fn taking(self, features: Features, other: Self) -> Self {
        Self {
            plus: self.plus & !features | other.plus & features,
            minus: self.minus & !features | other.minus & features,
        }
    }

    /// The features for which the two differ in any way.
    pub fn differences(self, other: Self) -> Features {
        (self.plus ^ other.plus) | (self.minus ^ other.minus)
    }

    /// The features that are plus in one and minus in the other.
    pub fn clashes(self, other: Self) -> Features {
        (self.plus & other.minus) | (self.minus & other.plus)
    }

    /// Whether it is a vowel, syllabic or not.
    pub fn is_vocoid(self) -> bool {
        self.specified() & TENSE != 0
    }
}
