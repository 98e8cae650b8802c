//! What a set of rules knows about its symbols: their features, and which of them training saw.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Class;
use crate::align::distance;
use crate::segments::{FeatureTable, Sign, Spec, Value};
use crate::symbol::{Alphabet, Symbol};

/// The features of a model's symbols, as saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inventory {
    /// The symbols of the training inputs. Any other makes an answer a guess.
    pub attested: Vec<Symbol>,
    /// The names of the features.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// For each symbol, `+`, `-` or `0` for each feature; empty where the table lacks the symbol.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

impl Inventory {
    /// The inventory of `alphabet`, with the features that `table` gives its symbols.
    pub(crate) fn new(
        alphabet: &Alphabet,
        attested: Vec<Symbol>,
        table: Option<&FeatureTable>,
    ) -> Self {
        let Some(table) = table else { return Self { attested, ..Self::default() } };
        let row = |name| table.values(name).unwrap_or_default().iter().map(Value::as_ref).collect();
        let values = alphabet.names().map(row).collect();
        Self { attested, features: table.features.clone(), values }
    }

    /// Says what is wrong with an inventory read from a file.
    pub(super) fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        let is_row = |row: &String| {
            (row.is_empty() || row.len() == self.features.len())
                && row.bytes().all(|sign| b"+-0".contains(&sign))
        };
        let rows = if self.features.is_empty() { 0 } else { alphabet.len() };
        if self.attested.iter().any(|symbol| symbol.index() >= alphabet.len()) {
            Err("an attested symbol is not listed".to_owned())
        } else if self.values.len() != rows || !self.values.iter().all(is_row) {
            Err("the feature table does not have one value for each symbol and feature".to_owned())
        } else {
            Ok(())
        }
    }
}

/// An [`Inventory`] that is ready to answer questions.
pub struct Segments<'a> {
    pub alphabet: &'a Alphabet,
    pub inventory: &'a Inventory,
    /// The symbols of the training inputs.
    pub attested: FixedBitSet,
    by_values: FxHashMap<&'a [u8], Vec<Symbol>>,
}

impl<'a> Segments<'a> {
    /// Indexes the inventory of `alphabet`.
    pub fn new(alphabet: &'a Alphabet, inventory: &'a Inventory) -> Self {
        let mut attested = FixedBitSet::with_capacity(alphabet.len());
        attested.extend(inventory.attested.iter().map(|symbol| symbol.index()));
        let mut by_values: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (symbol, row) in alphabet.symbols().zip(&inventory.values) {
            by_values.entry(row.as_bytes()).or_default().push(symbol);
        }
        Self { alphabet, inventory, attested, by_values }
    }

    /// The value of one feature of a symbol, if it has one.
    pub fn sign(&self, symbol: Symbol, feature: usize) -> Option<Sign> {
        match self.row(symbol).get(feature) {
            Some(b'+') => Some(Sign::Plus),
            Some(b'-') => Some(Sign::Minus),
            _ => None,
        }
    }

    /// Whether a symbol has a value.
    pub fn has(&self, symbol: Symbol, Spec { feature, sign: wanted }: Spec) -> bool {
        self.sign(symbol, feature).is_some_and(|sign| sign == wanted || wanted == Sign::Either)
    }

    /// The symbols of a class.
    pub fn members(&self, class: &Class) -> FixedBitSet {
        let mut members = FixedBitSet::with_capacity(self.alphabet.len());
        if let Some(specs) = &class.features {
            let matches = |&symbol: &Symbol| specs.iter().all(|&spec| self.has(symbol, spec));
            members.extend(self.alphabet.symbols().filter(matches).map(Symbol::index));
        }
        members.extend(class.with.iter().map(|symbol| symbol.index()));
        class.without.iter().for_each(|symbol| members.remove(symbol.index()));
        members
    }

    /// The segment that is like `symbol` but has these values. Among several, an attested one
    /// comes first, and then the one whose name is most alike.
    pub fn counterpart(&self, symbol: Symbol, values: &[Spec]) -> Option<Symbol> {
        if values.iter().all(|&spec| self.has(symbol, spec)) {
            return Some(symbol);
        }
        let mut row = self.row(symbol).to_vec();
        for &Spec { feature, sign } in values {
            *row.get_mut(feature)? = if sign == Sign::Plus { b'+' } else { b'-' };
        }
        let letters = |symbol| self.alphabet.name(symbol).chars().collect::<Vec<_>>();
        match self.by_values.get(row.as_slice())?.as_slice() {
            &[only] => Some(only),
            several => several.iter().copied().min_by_key(|&other| {
                (!self.attested[other.index()], distance(&letters(symbol), &letters(other)))
            }),
        }
    }

    /// Which case of an agreement `trigger` selects, if it has a value for each feature.
    pub fn agreement_case(&self, trigger: Symbol, features: &[usize]) -> Option<u8> {
        features.iter().rev().try_fold(0, |case, &feature| {
            Some(2 * case + u8::from(self.sign(trigger, feature)? == Sign::Plus))
        })
    }

    fn row(&self, symbol: Symbol) -> &[u8] {
        self.inventory.values.get(symbol.index()).map_or(&[], String::as_bytes)
    }
}

/// For each case of an agreement, the values that it gives its targets.
pub fn agreement_values(features: &[usize], opposite: bool) -> Vec<Vec<Spec>> {
    let values = |case: usize| {
        let sign = |bit| if (case >> bit & 1 == 1) != opposite { Sign::Plus } else { Sign::Minus };
        let spec = |(bit, &feature): (usize, _)| Spec { feature, sign: sign(bit) };
        features.iter().enumerate().map(spec).collect()
    };
    (0..1 << features.len()).map(values).collect()
}
