//! Features for any symbol of the International Phonetic Alphabet, derived from its chart.
//!
//! A letter has its features by its place and manner, or by its height, backness and rounding.
//! Diacritics then apply to it, in any number and order.
//!
//! ```
//! use residuo::segments::ipa::{self, Tradition};
//! use residuo::segments::{Sign, Spec, Value};
//!
//! let voice = ipa::feature("voi").unwrap().feature;
//! assert_eq!(Tradition::Ipa.values("bʲː").unwrap()[voice], Value::Plus);
//! let devoicing = [Spec { feature: voice, sign: Sign::Minus }];
//! assert_eq!(Tradition::Ipa.changed("bʲː", &devoicing).unwrap(), "pʲː");
//! assert_eq!(Tradition::Ipa.changed("ž", &devoicing).unwrap(), "š");
//! assert_eq!(Tradition::Ipa.values("AH0"), None);
//! ```

mod change;
mod chart;
mod features;
mod listing;
mod marks;
mod read;
mod write;

use change::Goal;
use features::Bundle;
pub use features::{FEATURES, Named, feature, place_features};
pub use listing::{FeatureOptions, listing};
use read::{Parts, read};
use serde::{Deserialize, Serialize};

use super::{FeatureTable, Spec, Value};
use crate::text::normalize;

/// How symbols are read and written. Either way `š`, `č`, `ü` and their like are understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tradition {
    /// `y` is a vowel.
    #[default]
    Ipa,
    /// `y` is the glide, and new segments are written with Americanist letters.
    Americanist,
}

impl Tradition {
    /// The value of a symbol for each of [`FEATURES`], if it is one segment.
    pub fn values(self, symbol: &str) -> Option<Vec<Value>> {
        Some(read(symbol, self)?.bundle.values())
    }

    /// The table of all the features, for those of these symbols that are segments.
    pub fn table<'a>(self, symbols: impl IntoIterator<Item = &'a str>) -> FeatureTable {
        let features = FEATURES.iter().map(|&name| name.to_owned()).collect();
        let mut table = FeatureTable { features, ..FeatureTable::default() };
        for symbol in symbols {
            if let Some(row) = self.values(symbol)
                && table.segments.intern(&normalize(symbol)).index() == table.rows.len()
            {
                table.rows.push(row);
            }
        }
        table
    }

    /// The segments of the chart, with no diacritics. No two have the same values.
    pub fn chart(self) -> Vec<String> {
        let plain = Parts::default();
        chart::CHART.iter().map(|letter| write::write(letter, &[], &plain, self)).collect()
    }

    /// A symbol with just these values, in the style of `like`: with its kind of tie, its sign for
    /// length, and any diacritics of its that change no feature.
    pub fn spell(self, values: &[Value], like: &str) -> Option<String> {
        let like = read(like, self).unwrap_or_default();
        Goal::exactly(Bundle::of_values(values)).spelling(&like, self)
    }

    /// What a symbol becomes when it takes these values, in its own style.
    ///
    /// Features that depend on them follow: `d` with `[+nasal]` is `n`, which is also `[+son]`.
    pub fn changed(self, symbol: &str, change: &[Spec]) -> Option<String> {
        let parts = read(symbol, self)?;
        let change = Bundle::of_specs(change);
        if parts.bundle.differences(change) & change.specified() == 0 {
            return Some(symbol.to_owned());
        }
        Goal::changing(parts.bundle, change).spelling(&parts, self)
    }

    /// The segment like `symbol` that is nearest in place to one with the values `other`.
    pub fn moved(self, symbol: &str, other: &[Value]) -> Option<String> {
        let parts = read(symbol, self)?;
        let other = Bundle::of_values(other);
        if parts.bundle.differences(other) & features::PLACE == 0 {
            return Some(symbol.to_owned());
        }
        if other.plus & features::ARTICULATORS == 0 {
            return None;
        }
        Goal::moving(parts.bundle, other).spelling(&parts, self)
    }
}

/// How well `to` serves as the result of changing `from`: 0 if it differs in just those features,
/// more for each that had to follow, and `None` if it differs in any other way.
///
/// A language with `ɨ` and no `ɯ` has that as the `[+back]` partner of `i`.
pub fn distance(from: &[Value], change: &[Spec], to: &[Value]) -> Option<u32> {
    let goal = Goal::changing(Bundle::of_values(from), Bundle::of_specs(change));
    goal.distance(Bundle::of_values(to))
}

/// The sonority of a segment with these values: 0 for stops and affricates, then fricatives,
/// nasals, liquids and glides, and 5 for vowels.
pub fn sonority(values: &[Value]) -> u8 {
    use features::{APPROX, CONS, CONT, NASAL, SYL};
    let bundle = Bundle::of_values(values);
    if bundle.has(APPROX) {
        3 + u8::from(bundle.lacks(CONS)) + u8::from(bundle.lacks(CONS) && bundle.has(SYL))
    } else if bundle.has(CONT) {
        1
    } else if bundle.has(NASAL) {
        2
    } else {
        0
    }
}
