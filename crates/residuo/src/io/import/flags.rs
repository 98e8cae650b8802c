//! Flag diacritics (Beesley and Karttunen 2003): arcs that set and test features along a path.
//!
//! They are eliminated by pairing each state with the settings under which it is reached.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::symbol::StateId;
use crate::transducer::{EPSILON, Move, Relation, Word};
use crate::{Context, Error, Result};

const DOING: &str = "eliminating flag diacritics";

/// Whether foma or HFST would take a name, such as `@U.CASE.NOM@`, for a flag diacritic.
pub(in crate::io) fn is_flag_diacritic(name: &str) -> bool {
    matches!(name.as_bytes(), [b'@', kind, b'.', .., b'@'] if b"PNRDCUE".contains(kind))
}

/// What a path has said of one feature. Values are numbered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Setting {
    Neutral,
    Is(u32),
    IsNot(u32),
}

#[derive(Clone, Copy)]
enum Operation {
    Set(Setting),
    /// The feature must have this value, or with `None` any setting.
    Require(Option<u32>),
    /// The opposite.
    Disallow(Option<u32>),
    Unify(u32),
}

impl Operation {
    /// The setting afterwards, if the path may go on.
    fn apply(self, setting: Setting) -> Option<Setting> {
        let has = |value: Option<u32>| match value {
            Some(value) => setting == Setting::Is(value),
            None => setting != Setting::Neutral,
        };
        match (self, setting) {
            (Self::Set(new), _) => Some(new),
            (Self::Require(value), _) => has(value).then_some(setting),
            (Self::Disallow(value), _) => (!has(value)).then_some(setting),
            (Self::Unify(value), Setting::Is(old)) if old != value => None,
            (Self::Unify(value), Setting::IsNot(old)) if old == value => None,
            (Self::Unify(value), _) => Some(Setting::Is(value)),
        }
    }
}

struct FlagArc {
    feature: usize,
    operation: Operation,
    target: StateId,
}

/// The arcs of a machine that hold flag diacritics.
#[derive(Default)]
pub(super) struct Flags {
    arcs: FxHashMap<StateId, Vec<FlagArc>>,
    features: IndexSet<String>,
    values: IndexSet<String>,
}

impl Flags {
    pub fn is_empty(&self) -> bool {
        self.arcs.is_empty()
    }

    /// Adds an arc whose label [is a flag diacritic](is_flag_diacritic).
    pub fn add(&mut self, source: StateId, flag: &str, target: StateId) -> Result<()> {
        let body = &flag["@P.".len()..flag.len() - 1];
        let (feature, value) = body.split_once('.').map_or((body, None), |(f, v)| (f, Some(v)));
        let value = value.map(|value| self.values.insert_full(value.to_owned()).0 as u32);
        let operation = match (&flag[1..2], value) {
            ("P", Some(value)) => Operation::Set(Setting::Is(value)),
            ("N", Some(value)) => Operation::Set(Setting::IsNot(value)),
            ("C", None) => Operation::Set(Setting::Neutral),
            ("R", value) => Operation::Require(value),
            ("D", value) => Operation::Disallow(value),
            ("U", Some(value)) => Operation::Unify(value),
            _ => {
                let why = "is a flag diacritic that foma and HFST do not read alike";
                return Err(Error::data(format!("{flag:.40} {why}")));
            }
        };
        let (feature, _) = self.features.insert_full(feature.to_owned());
        self.arcs.entry(source).or_default().push(FlagArc { feature, operation, target });
        Ok(())
    }

    /// The graph with these arcs added as empty ones, wherever their flags allow them.
    pub fn eliminate(&self, graph: &Relation, context: &Context) -> Result<Relation> {
        // Each combination of settings is kept once, and the first is neutral throughout.
        let mut combinations = IndexSet::from([vec![Setting::Neutral; self.features.len()]]);
        let starts = graph.openings().into_iter().map(|(state, output)| ((state, 0), output));
        Relation::explore(starts, DOING, context, |&(old, combination): &(_, usize), new| {
            new.ending = graph.ending(old).cloned();
            for step in graph.moves(old) {
                new.arcs.push(Move::new(
                    step.input,
                    step.output.clone(),
                    (step.target, combination),
                ));
            }
            for arc in self.arcs.get(&old).into_iter().flatten() {
                let before = &combinations[combination];
                let Some(setting) = arc.operation.apply(before[arc.feature]) else { continue };
                let mut after = before.clone();
                after[arc.feature] = setting;
                let (after, _) = combinations.insert_full(after);
                new.arcs.push(Move::new(EPSILON, Word::new(), (arc.target, after)));
                context.check_size(
                    DOING,
                    0,
                    combinations.len().saturating_mul(self.features.len()),
                )?;
            }
            Ok(())
        })
    }
}
