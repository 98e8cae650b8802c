//! What a set of rules knows about its symbols: their features and classes, which of them are
//! boundaries, and which of them training saw.

use serde::{Deserialize, Serialize};

use super::{Class, is_default};
use crate::segments::ipa::{self, Tradition};
use crate::segments::{FeatureTable, Value};
use crate::symbol::{Alphabet, Symbol};

/// The morpheme boundary.
pub const MORPHEME_BOUNDARY: &str = "+";
/// The syllable boundary, as data marks it. Rules need no symbol for those that they work out.
pub const SYLLABLE_BOUNDARY: &str = ".";
/// The marks of primary and secondary stress.
pub const STRESS_MARKS: [&str; 2] = ["ˈ", "ˌ"];
/// Features of place that a table may have, beyond the built-in ones.
const PLACES: [&str; 9] = [
    "bilabial",
    "dental",
    "alveolar",
    "postalveolar",
    "alveopalatal",
    "palatal",
    "velar",
    "uvular",
    "glottal",
];

/// The symbols of a model, as saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inventory {
    /// The symbols of the training inputs, if the rules were learned. Any other makes an answer a
    /// guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attested: Option<Vec<Symbol>>,
    /// The names of the features.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// For each symbol, `+`, `-` or `0` for each feature; empty where the table lacks the symbol.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// If the features are the built-in ones, how symbols are read to find them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipa: Option<Tradition>,
    /// The symbols, in order, that are not the model's own but were added to run it on more words.
    #[serde(skip)]
    pub added: Vec<Symbol>,
    /// Classes with names. Each may use those before it. One named `V` or `C` says what that is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<NamedClass>,
    /// What `+`, `.` and the stress marks are.
    #[serde(skip_serializing_if = "is_default")]
    pub boundaries: Boundaries,
    /// Where syllables come from.
    #[serde(skip_serializing_if = "is_default")]
    pub syllables: Syllables,
    /// Whether a symbol outside the alphabet is in no class. Otherwise it is a segment with no
    /// features, and so in `any` and `C`.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: bool,
}

/// `N = {m, n, ŋ}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedClass {
    /// Letters, of which the first is a capital.
    pub name: String,
    /// Its members.
    pub class: Class,
}

/// What `+`, `.` and the stress marks are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Boundaries {
    /// They stand between segments, and `+` is removed after the last rule.
    #[default]
    Dropped,
    /// They stand between segments, and all stay in the output.
    Kept,
    /// They are segments like any other.
    Segments,
}

/// Where syllables come from.
///
/// Unless they are marked, they are worked out anew for each rule that mentions them: each vowel
/// is a nucleus, and takes the longest onset that is allowed. One consonant always is. A word that
/// has a `.` of its own is taken as marked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syllables {
    /// An onset rises in sonority.
    #[default]
    Sonority,
    /// These are the onsets of several consonants.
    Onsets(Vec<Vec<Symbol>>),
    /// Every boundary is written in the word, as `.` or as a stress mark.
    Marked,
}

impl Inventory {
    /// The inventory of `alphabet`, with the features that `table` gives its symbols.
    pub fn new(alphabet: &Alphabet, table: Option<&FeatureTable>) -> Self {
        let Some(table) = table else { return Self::default() };
        let row = |name| table.values(name).unwrap_or_default().iter().map(Value::as_ref).collect();
        let values = alphabet.names().map(row).collect();
        Self { features: table.features.clone(), values, ..Self::default() }
    }

    /// The inventory of `alphabet`, with the built-in features.
    pub fn built_in(alphabet: &Alphabet, tradition: Tradition) -> Self {
        let table = tradition.table(alphabet.names());
        Self { ipa: Some(tradition), ..Self::new(alphabet, Some(&table)) }
    }

    /// Adds the rows of any new symbols at the end of `alphabet`.
    pub(crate) fn describe(&mut self, alphabet: &Alphabet) {
        if !self.features.is_empty() {
            let values = |name| self.ipa.and_then(|tradition| tradition.values(name));
            let row = |name| values(name).unwrap_or_default().iter().map(Value::as_ref).collect();
            let rows: Vec<String> = alphabet.names().skip(self.values.len()).map(row).collect();
            self.values.extend(rows);
        }
    }

    /// Whether a feature or a class says which segments are `V`.
    pub fn has_vowels(&self) -> bool {
        self.classes.iter().any(|named| named.name == "V") || self.column("syl").is_some()
    }

    /// The column whose name is one of the usual names for the built-in feature `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        let wanted = ipa::feature(name)?;
        self.features.iter().position(|own| ipa::feature(own) == Some(wanted))
    }

    /// The columns that `[αplace]` copies: those with the usual names of features of place.
    pub fn place_features(&self) -> Vec<usize> {
        let built_in = ipa::place_features();
        let is_place = |name: &str| match ipa::feature(name) {
            Some(named) => built_in.contains(&named.feature),
            None => PLACES.contains(&name.to_lowercase().as_str()),
        };
        (0..self.features.len()).filter(|&column| is_place(&self.features[column])).collect()
    }

    /// Says which symbols are `V`, for want of a feature that does.
    pub fn declare_vowels(&mut self, vowels: impl IntoIterator<Item = Symbol>) {
        self.classes.push(NamedClass { name: "V".to_owned(), class: Class::listing(vowels) });
    }
}
