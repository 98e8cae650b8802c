//! The values that the variables and indices of a clause can take, and what they make of it.

use super::{Lowering, MAX_CASES};
use crate::machine::rules::lowered::UNKNOWN;
use crate::machine::rules::{Clause, Feature, Piece, Segment, Source, Variable};
use crate::segments::{Sign, Spec};
use crate::symbol::{Symbol, sorted_set};
use crate::{Error, Result};

/// A variable or an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Sign(u8),
    Place(u8),
    Index(u8),
}

/// What one stands for.
#[derive(Clone, Copy)]
enum Value {
    Plus(bool),
    /// The symbol itself for an index, and for a place a symbol that has it.
    Symbol(Symbol),
}

/// A value for each name of a clause.
#[derive(Clone, Default)]
pub struct Binding(Vec<(Name, Value)>);

impl Name {
    pub fn of(variable: &Variable) -> Self {
        match variable.feature {
            Feature::Column(_) => Self::Sign(variable.letter),
            Feature::Place => Self::Place(variable.letter),
        }
    }

    pub fn in_segment(segment: &Segment) -> impl Iterator<Item = Self> {
        segment.variables.iter().map(Self::of).chain(segment.index.map(Self::Index))
    }

    pub fn in_piece(piece: &Piece) -> impl Iterator<Item = Self> {
        let index = if let Source::Index(index) = piece.source { Some(index) } else { None };
        piece.variables.iter().map(Self::of).chain(index.map(Self::Index))
    }
}

/// Whether a segment has a variable or an index that no other segment of its clause has.
pub fn binds_alone(clause: &Clause, segment: &Segment) -> bool {
    let has = |other: &Segment, name| Name::in_segment(other).any(|own| own == name);
    Name::in_segment(segment).any(|name| clause.segments().filter(|it| has(it, name)).count() == 1)
}

impl Binding {
    fn value(&self, name: Name) -> Option<Value> {
        self.0.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    fn symbol(&self, name: Name) -> Option<Symbol> {
        if let Value::Symbol(symbol) = self.value(name)? { Some(symbol) } else { None }
    }

    fn spec(&self, variable: &Variable) -> Option<Spec> {
        let (Feature::Column(feature), Value::Plus(is_plus)) =
            (variable.feature, self.value(Name::of(variable))?)
        else {
            return None;
        };
        Some(Spec {
            feature,
            sign: if is_plus != variable.opposite { Sign::Plus } else { Sign::Minus },
        })
    }
}

impl Lowering<'_> {
    /// Every binding of a clause: `+` before `-`, and symbols in the order of their names.
    pub fn bindings(&self, clause: &Clause) -> Result<Vec<Binding>> {
        let mut bindings = vec![Binding::default()];
        for name in sorted_set(clause.segments().flat_map(Name::in_segment)) {
            let values = self.values(clause, name);
            if bindings.len().saturating_mul(values.len()) > MAX_CASES {
                return Err(too_many_cases());
            }
            let with =
                |binding: &Binding, value| Binding([&binding.0[..], &[(name, value)]].concat());
            let longer =
                bindings.iter().flat_map(|it| values.iter().map(move |&value| with(it, value)));
            bindings = longer.collect();
        }
        Ok(bindings)
    }

    fn values(&self, clause: &Clause, name: Name) -> Vec<Value> {
        if let Name::Sign(_) = name {
            return vec![Value::Plus(true), Value::Plus(false)];
        }
        let bearers = clause.segments().filter(|it| Name::in_segment(it).any(|own| own == name));
        let mut symbols = sorted_set(bearers.flat_map(|segment| self.possible_members(segment)));
        symbols.sort_by_key(|&symbol| self.segments.alphabet.name(symbol));
        if let Name::Place(_) = name {
            let mut seen = rustc_hash::FxHashSet::default();
            symbols.retain(|&symbol| seen.insert(self.segments.place_of(symbol)));
        }
        symbols.into_iter().map(Value::Symbol).collect()
    }

    /// The symbols that a segment may be under some binding.
    pub fn possible_members(&self, segment: &Segment) -> Vec<Symbol> {
        let has_value = |symbol: Symbol, variable: &Variable| match variable.feature {
            Feature::Column(feature) => self.segments.sign(symbol, feature).is_some(),
            Feature::Place => self.segments.place_of(symbol).is_some(),
        };
        let mut symbols = self.members(&segment.class).to_vec();
        symbols.retain(|&symbol| {
            (symbol != UNKNOWN || segment.is_plain())
                && segment.variables.iter().all(|variable| has_value(symbol, variable))
        });
        symbols
    }

    /// The symbols that it may be under this one.
    pub fn bound_members(&self, segment: &Segment, binding: &Binding) -> Result<Vec<Symbol>> {
        let members = self.members(&segment.class);
        let mut symbols: Vec<Symbol> = match segment.index {
            Some(index) => {
                let symbol = binding.symbol(Name::Index(index));
                symbol.filter(|symbol| members.binary_search(symbol).is_ok()).into_iter().collect()
            }
            None => members.to_vec(),
        };
        self.spend(1 + symbols.len())?;
        for variable in &segment.variables {
            if let Some(spec) = binding.spec(variable) {
                symbols.retain(|&symbol| self.segments.has(symbol, spec));
            } else if let Some(model) = binding.symbol(Name::of(variable)) {
                let place = self.segments.place_of(model);
                symbols.retain(|&symbol| self.segments.place_of(symbol) == place);
            }
        }
        Ok(symbols)
    }

    /// The symbol that a piece of a result is, in the place of `target`.
    pub fn spell(
        &self,
        piece: &Piece,
        target: Option<Symbol>,
        binding: &Binding,
    ) -> Option<Symbol> {
        let source = match piece.source {
            Source::Symbol(symbol) => symbol,
            Source::Target => target?,
            Source::Index(index) => binding.symbol(Name::Index(index))?,
        };
        let mut values = piece.values.clone();
        values.extend(piece.variables.iter().filter_map(|variable| binding.spec(variable)));
        let model = piece.variables.iter().find_map(|variable| binding.symbol(Name::of(variable)));
        let changed = || {
            let shifted = self.segments.counterpart(source, &values)?;
            model.map_or(Some(shifted), |model| self.segments.counterpart_by_place(shifted, model))
        };
        if source == UNKNOWN || values.is_empty() && model.is_none() {
            return Some(source);
        }
        let key = (source, values.clone(), model);
        Some(*self.changed.borrow_mut().entry(key).or_insert_with(|| changed().unwrap_or(source)))
    }
}

pub fn too_many_cases() -> Error {
    Error::limit("cases in one rule, counting each value of its variables and indices", MAX_CASES)
}
