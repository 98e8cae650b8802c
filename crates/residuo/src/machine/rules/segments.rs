//! Questions about symbols: which are in a class, and what a change of features makes of one.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{
    Base, Boundaries, Class, Inventory, MORPHEME_BOUNDARY, STRESS_MARKS, SYLLABLE_BOUNDARY, Term,
};
use crate::align::distance;
use crate::segments::{Sign, Spec, Value, ipa};
use crate::symbol::{Alphabet, Symbol};

/// An [`Inventory`] that is ready to answer questions.
pub struct Segments<'a> {
    /// The symbols.
    pub alphabet: &'a Alphabet,
    /// What is known of them.
    pub inventory: &'a Inventory,
    /// The symbols of the training inputs, or all of them if the rules were typed.
    pub attested: FixedBitSet,
    /// `+`, if it is a boundary and the alphabet has it.
    pub morpheme_boundary: Option<Symbol>,
    /// `.`, likewise.
    pub syllable_boundary: Option<Symbol>,
    /// `ˈ` and `ˌ`, likewise.
    pub stress_marks: Vec<Symbol>,
    /// The columns that `[αplace]` copies.
    pub place: Vec<usize>,
    any: Members,
    vowels: Members,
    consonants: Members,
    named: Vec<Members>,
    pub(super) by_values: FxHashMap<&'a [u8], Vec<Symbol>>,
}

/// A bit for each symbol of the alphabet, and a last one for all those outside it.
type Members = FixedBitSet;

impl<'a> Segments<'a> {
    /// Indexes the inventory of `alphabet`.
    pub fn new(alphabet: &'a Alphabet, inventory: &'a Inventory) -> Self {
        let count = alphabet.len();
        let mut attested = FixedBitSet::with_capacity(count);
        match &inventory.attested {
            Some(symbols) => attested.extend(symbols.iter().map(|symbol| symbol.index())),
            None => attested.insert_range(..),
        }
        let mut by_values: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (symbol, row) in alphabet.symbols().zip(&inventory.values) {
            by_values.entry(row.as_bytes()).or_default().push(symbol);
        }
        let mark =
            |name| alphabet.get(name).filter(|_| inventory.boundaries != Boundaries::Segments);
        let mut segments = Self {
            alphabet,
            inventory,
            attested,
            morpheme_boundary: mark(MORPHEME_BOUNDARY),
            syllable_boundary: mark(SYLLABLE_BOUNDARY),
            stress_marks: STRESS_MARKS.into_iter().filter_map(mark).collect(),
            place: inventory.place_features(),
            any: Members::with_capacity(count + 1),
            vowels: Members::with_capacity(count + 1),
            consonants: Members::new(),
            named: Vec::new(),
            by_values,
        };
        segments.any.insert_range(..count + usize::from(!inventory.closed));
        for mark in segments.marks() {
            segments.any.remove(mark.index());
        }
        segments.name_classes();
        segments
    }

    fn name_classes(&mut self) {
        if let Some(feature) = self.inventory.column("syl") {
            let syllabic = Class::with_values(vec![Spec { feature, sign: Sign::Plus }]);
            self.vowels = self.members_with_unknown(&syllabic);
        }
        self.consonants = self.segments_but(&self.vowels);
        let mut has_consonants = false;
        for named in &self.inventory.classes {
            let members = self.members_with_unknown(&named.class);
            if named.name == "C" {
                self.consonants = members.clone();
                has_consonants = true;
            } else if named.name == "V" {
                self.vowels = members.clone();
                if !has_consonants {
                    self.consonants = self.segments_but(&members);
                }
            }
            self.named.push(members);
        }
    }

    fn segments_but(&self, others: &Members) -> Members {
        let mut rest = self.any.clone();
        rest.difference_with(others);
        rest
    }

    /// The boundaries and stress marks of the alphabet, which stand between segments.
    pub fn marks(&self) -> Vec<Symbol> {
        let boundaries = self.morpheme_boundary.iter().chain(&self.syllable_boundary);
        boundaries.chain(&self.stress_marks).copied().collect()
    }

    /// Whether a symbol is a segment, rather than a boundary or a stress mark.
    pub fn is_segment(&self, symbol: Symbol) -> bool {
        self.any.contains(symbol.index()) || symbol.index() >= self.alphabet.len()
    }

    /// Whether a symbol is in `V`.
    pub fn is_vowel(&self, symbol: Symbol) -> bool {
        self.vowels.contains(symbol.index().min(self.alphabet.len()))
    }

    /// Whether a symbol of the alphabet is `[+long]`, or with no such value, has a length mark.
    pub fn is_long(&self, symbol: Symbol) -> bool {
        self.long().contains(symbol.index())
    }

    pub(super) fn long(&self) -> FixedBitSet {
        let column = self.inventory.column("long");
        let is_long = |&symbol: &Symbol| match column.and_then(|long| self.sign(symbol, long)) {
            Some(sign) => sign == Sign::Plus,
            None => self.alphabet.name(symbol).contains('ː'),
        };
        self.alphabet.symbols().filter(is_long).map(Symbol::index).collect()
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

    /// The symbols of the alphabet that are in a class.
    pub fn members(&self, class: &Class) -> FixedBitSet {
        let count = self.alphabet.len();
        let mut members = FixedBitSet::with_capacity(count);
        members.extend(self.members_with_unknown(class).ones().filter(|&symbol| symbol < count));
        members
    }

    /// The same, with one more bit that says whether it has the symbols outside the alphabet.
    pub(super) fn members_with_unknown(&self, class: &Class) -> Members {
        let mut members = Members::with_capacity(self.alphabet.len() + 1);
        for (terms, is_in) in [(&class.terms, true), (&class.except, false)] {
            for Term { base, values } in terms {
                let consider = |symbol: usize| {
                    if values.iter().all(|&spec| self.has(Symbol::new(symbol), spec)) {
                        members.set(symbol, is_in);
                    }
                };
                match *base {
                    Base::Symbol(symbol) => [symbol]
                        .into_iter()
                        .chain(self.twin(symbol))
                        .map(Symbol::index)
                        .for_each(consider),
                    Base::Any => self.any.ones().for_each(consider),
                    Base::Vowel => self.vowels.ones().for_each(consider),
                    Base::Consonant => self.consonants.ones().for_each(consider),
                    Base::Named(position) => self.named[position].ones().for_each(consider),
                }
            }
        }
        members
    }

    /// The segment that is like `symbol` but has these values. With the built-in features, others
    /// that depend on them may follow.
    pub fn counterpart(&self, symbol: Symbol, values: &[Spec]) -> Option<Symbol> {
        if values.iter().all(|&spec| self.has(symbol, spec)) {
            return Some(symbol);
        }
        if self.inventory.ipa.is_some() {
            return self.alphabet.get(&self.spell_counterpart(symbol, values)?);
        }
        let mut row = self.row(symbol).to_vec();
        for &Spec { feature, sign } in values {
            *row.get_mut(feature)? = if sign == Sign::Plus { b'+' } else { b'-' };
        }
        self.likest(symbol, self.by_values.get(row.as_slice())?.iter().map(|&other| (0, other)))
    }

    /// The values of a symbol for the features of place, if it has any.
    pub fn place_of(&self, symbol: Symbol) -> Option<Vec<u8>> {
        let row = self.row(symbol);
        let place: Vec<u8> =
            self.place.iter().map(|&at| row.get(at).copied()).collect::<Option<_>>()?;
        place.iter().any(|&value| value != b'0').then_some(place)
    }

    /// The segment that is like `symbol` but has the place of `model`, or else is nearest to it.
    pub fn counterpart_by_place(&self, symbol: Symbol, model: Symbol) -> Option<Symbol> {
        let (own, wanted) = (self.row(symbol), self.row(model));
        if own.is_empty() || wanted.is_empty() {
            return None;
        }
        if self.inventory.ipa.is_some() {
            return self.alphabet.get(&self.spell_counterpart_by_place(symbol, model)?);
        }
        let near = |other: Symbol| {
            let mut differences = 0;
            for (column, value) in self.row(other).iter().enumerate() {
                if self.place.contains(&column) {
                    differences += u32::from(*value != wanted[column]);
                } else if *value != own[column] {
                    return None;
                }
            }
            // Where another is no nearer, it stays as it is.
            Some((2 * differences + u32::from(other != symbol), other))
        };
        self.likest(symbol, self.described().filter_map(near))
    }

    /// Of the nearest candidates, an attested one, and then the one whose name is most alike.
    pub(super) fn likest(
        &self,
        symbol: Symbol,
        candidates: impl Iterator<Item = (u32, Symbol)>,
    ) -> Option<Symbol> {
        let candidates: Vec<(u32, Symbol)> = candidates.collect();
        if let [(_, only)] = candidates[..] {
            return Some(only);
        }
        let letters = |symbol| self.alphabet.name(symbol).chars().collect::<Vec<_>>();
        let rank = |&(far, other): &(u32, Symbol)| {
            let unlike = distance(&letters(symbol), &letters(other));
            (far, !self.attested[other.index()], unlike, self.alphabet.name(other))
        };
        candidates.into_iter().min_by_key(rank).map(|(_, other)| other)
    }

    /// The same symbol with the other spelling of `g`, unless training told the two apart.
    pub(super) fn twin(&self, symbol: Symbol) -> Option<Symbol> {
        let name = self.alphabet.name(symbol);
        if self.inventory.closed || !name.contains(['g', 'ɡ']) {
            return None;
        }
        let other =
            if name.contains('g') { name.replace('g', "ɡ") } else { name.replace('ɡ', "g") };
        let is_apart =
            |twin: &Symbol| self.inventory.attested.is_some() && self.attested[twin.index()];
        self.alphabet.get(&other).filter(|twin| !is_apart(twin))
    }

    /// The sonority of each symbol, as [`ipa::sonority`] gives it, if its features say.
    pub fn sonorities(&self) -> Vec<Option<u8>> {
        let [son, cont, nasal, cons] =
            ["son", "cont", "nasal", "cons"].map(|name| self.inventory.column(name));
        let sonority = |symbol: Symbol| {
            let is = |column: Option<usize>, sign| {
                self.sign(symbol, column.unwrap_or(usize::MAX)) == Some(sign)
            };
            if self.inventory.ipa.is_none() && is(son, Sign::Minus) {
                Some(u8::from(is(cont, Sign::Plus)))
            } else if self.inventory.ipa.is_none() && is(son, Sign::Plus) {
                Some(if is(nasal, Sign::Plus) { 2 } else { 3 + u8::from(is(cons, Sign::Minus)) })
            } else {
                let tradition = self.inventory.ipa.unwrap_or_default();
                Some(ipa::sonority(&tradition.values(self.alphabet.name(symbol))?))
            }
        };
        self.alphabet.symbols().map(sonority).collect()
    }

    /// The clusters of consonants with which these words begin, in order.
    pub fn onsets<'w>(&self, words: impl IntoIterator<Item = &'w [Symbol]>) -> Vec<Vec<Symbol>> {
        let mut onsets = BTreeSet::new();
        for word in words {
            let Some(nucleus) = word.iter().position(|&it| self.is_vowel(it)) else { continue };
            let onset = word[..nucleus].iter().copied().filter(|&it| self.is_segment(it));
            if onset.clone().count() > 1 {
                onsets.insert(onset.collect());
            }
        }
        onsets.into_iter().collect()
    }

    /// The symbols that have features.
    pub(super) fn described(&self) -> impl Iterator<Item = Symbol> {
        self.alphabet.symbols().filter(|&symbol| !self.row(symbol).is_empty())
    }

    pub(super) fn values(&self, symbol: Symbol) -> Vec<Value> {
        let value = |sign: &u8| match sign {
            b'+' => Value::Plus,
            b'-' => Value::Minus,
            _ => Value::Unspecified,
        };
        self.row(symbol).iter().map(value).collect()
    }

    fn row(&self, symbol: Symbol) -> &[u8] {
        self.inventory.values.get(symbol.index()).map_or(&[], String::as_bytes)
    }
}
