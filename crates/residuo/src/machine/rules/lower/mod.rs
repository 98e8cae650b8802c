//! From a rule as it is written to its [`Lowered`] form. This is where each construct gets its
//! meaning.
//!
//! A clause becomes a case for each value of its variables (`bindings`), and each side of an
//! environment a regular expression (`contexts`) that passes over boundaries (`junctures`).

mod bindings;
mod contexts;
mod junctures;
mod syllables;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

pub(super) use bindings::Name;
use bindings::{Binding, binds_alone, too_many_cases};
use contexts::Start;
use junctures::{Demands, Junctures};
use rustc_hash::FxHashMap;

use super::lowered::{Case, Edit, Lowered, Pass, Regex, Set, Slot, UNKNOWN};
use super::{Change, Class, Clause, Element, Environment, Piece, Rule, Segments, Side};
use crate::segments::Spec;
use crate::symbol::{Symbol, sorted_set};
use crate::{Error, Result};

/// The most cases that one rule may stand for.
pub const MAX_CASES: usize = 100_000;
/// The most steps that lowering a list of rules may take: about a second.
const MAX_STEPS: usize = 100_000_000;

/// A source, the values that it takes, and a symbol whose place it takes.
type Changing = (Symbol, Vec<Spec>, Option<Symbol>);

struct Lowering<'a> {
    segments: &'a Segments<'a>,
    junctures: Junctures,
    steps: &'a Cell<usize>,
    members: RefCell<FxHashMap<Class, Set>>,
    changed: RefCell<FxHashMap<Changing, Symbol>>,
}

/// The contexts that must all hold, on each side.
#[derive(Clone, Default)]
struct Surroundings {
    left: Vec<Regex>,
    right: Vec<Regex>,
}

/// Lowers rules in turn, within one limit on their work.
pub(super) fn each<'a>(
    rules: &'a [Rule],
    segments: &'a Segments<'a>,
) -> impl Iterator<Item = Result<Lowered>> {
    let steps = Cell::new(0);
    rules.iter().map(move |rule| lower(rule, segments, &steps))
}

/// The symbols that these rules would write, if only the alphabet had them.
pub(super) fn unlisted_results(
    rules: &[Rule],
    segments: &Segments<'_>,
) -> Result<BTreeSet<String>> {
    let (steps, mut unlisted) = (Cell::new(0), BTreeSet::new());
    let shifts = |piece: &Piece| !piece.values.is_empty() || !piece.variables.is_empty();
    for clause in rules.iter().flat_map(|rule| &rule.clauses) {
        let lowering = Lowering::new(segments, false, &steps);
        for change in clause.changes.iter().filter(|change| change.result.iter().any(shifts)) {
            for binding in lowering.bindings(clause)? {
                lowering.edit(std::slice::from_ref(change), &binding)?;
            }
        }
        for ((source, values, model), result) in lowering.changed.into_inner() {
            let name = match (result == source, segments.counterpart(source, &values)) {
                (false, _) => None,
                (true, None) => segments.spell_counterpart(source, &values),
                (true, Some(shifted)) => {
                    model.and_then(|it| segments.spell_counterpart_by_place(shifted, it))
                }
            };
            unlisted
                .extend(name.filter(|it| segments.alphabet.get(it).is_none()).map(String::from));
        }
    }
    Ok(unlisted)
}

impl Rule {
    /// What it does to words of these segments. This fails if that is too large to write out.
    pub fn lower(&self, segments: &Segments<'_>) -> Result<Lowered> {
        lower(self, segments, &Cell::new(0))
    }
}

fn lower(rule: &Rule, segments: &Segments<'_>, steps: &Cell<usize>) -> Result<Lowered> {
    let has_syllables = rule.needs_syllables();
    let lowering = Lowering::new(segments, has_syllables, steps);
    let mut cases = Vec::new();
    for clause in &rule.clauses {
        for binding in lowering.bindings(clause)? {
            lowering.add_cases(clause, &binding, &mut cases)?;
            if cases.len() > MAX_CASES {
                return Err(too_many_cases());
            }
        }
    }
    let main = Pass { sweep: rule.sweep, cases, between: lowering.between(rule) };
    let before = has_syllables.then(|| syllables::marking(segments));
    Ok(Lowered { before, main, after: has_syllables.then(syllables::unmarking) })
}

/// Each segment of the alphabet, and [`UNKNOWN`] for all others.
fn every_segment(segments: &Segments<'_>) -> impl Iterator<Item = Symbol> {
    segments.alphabet.symbols().filter(|&symbol| segments.is_segment(symbol)).chain([UNKNOWN])
}

impl<'a> Lowering<'a> {
    fn new(segments: &'a Segments<'a>, has_syllables: bool, steps: &'a Cell<usize>) -> Self {
        let junctures = Junctures::new(segments, has_syllables);
        let (members, changed) = Default::default();
        Self { segments, junctures, steps, members, changed }
    }

    fn add_cases(&self, clause: &Clause, binding: &Binding, cases: &mut Vec<Case>) -> Result<()> {
        let mut edits: Vec<Edit> = Vec::new();
        // Neighbouring changes of one segment share a case.
        for run in clause.changes.chunk_by(|a, b| a.target.len() == 1 && b.target.len() == 1) {
            edits.extend(self.edit(run, binding)?);
        }
        let surroundings = match edits.first() {
            None => return Ok(()),
            Some(Edit::Insert(_)) => self.around_insertion(clause, binding)?,
            Some(Edit::Rewrite(_)) => {
                let side = |side| self.side(clause, binding, side, Start::Reading(Demands::NONE));
                vec![Surroundings { left: side(Side::Left)?, right: side(Side::Right)? }]
            }
        };
        for edit in edits {
            for Surroundings { left, right } in surroundings.iter().cloned() {
                self.spend(1 + left.len() + right.len())?;
                if !left.iter().chain(&right).any(Regex::is_never) {
                    cases.push(Case { edit: edit.clone(), left, right });
                }
            }
        }
        Ok(())
    }

    /// The edit for changes whose targets have the same length, unless none can match.
    fn edit(&self, changes: &[Change], binding: &Binding) -> Result<Option<Edit>> {
        let length = changes[0].target.len();
        if length == 0 {
            let spelt = changes[0].result.iter().map(|piece| self.spell(piece, None, binding));
            return Ok(spelt.collect::<Option<_>>().map(Edit::Insert));
        }
        let mut slots: Vec<Slot> = Vec::new();
        for position in 0..length {
            let mut slot = BTreeMap::new();
            for Change { target, result } in changes {
                let count = if position + 1 == length { usize::MAX } else { 1 };
                for symbol in self.bound_members(&target[position], binding)? {
                    let pieces = result.iter().skip(position).take(count);
                    self.spend(pieces.len())?;
                    let output: Vec<Symbol> = pieces
                        .filter_map(|piece| self.spell(piece, Some(symbol), binding))
                        .collect();
                    // No finite machine can write two copies of a symbol that it does not know.
                    if output.iter().filter(|&&written| written == UNKNOWN).count() < 2 {
                        slot.entry(symbol).or_insert(output);
                    }
                }
            }
            if slot.is_empty() {
                return Ok(None);
            }
            slots.push(slot.into_iter().collect());
        }
        Ok(Some(Edit::Rewrite(slots)))
    }

    /// What a target of several segments passes over: all that no such target of the rule names.
    fn between(&self, rule: &Rule) -> Vec<Symbol> {
        let mut between = self.junctures.passed.clone();
        for change in rule.changes().filter(|change| change.target.len() > 1) {
            for segment in &change.target {
                let members = self.members(&segment.class);
                between.retain(|mark| members.binary_search(mark).is_err());
            }
        }
        between
    }

    /// The contexts on one side, of all the environments of a clause.
    fn side(
        &self,
        clause: &Clause,
        binding: &Binding,
        side: Side,
        start: Start,
    ) -> Result<Vec<Regex>> {
        let mut contexts = Vec::new();
        for environment in clause.environments.iter().filter(|it| !it.side(side).is_empty()) {
            contexts.push(self.context(clause, environment, binding, side, start)?);
        }
        if contexts.is_empty() && matches!(start, Start::Trusting(_)) {
            contexts.push(self.junctures.outside.clone());
        }
        contexts.retain(|context| !context.is_empty());
        Ok(contexts)
    }

    /// An insertion goes to one end of its juncture, so all of that lies on its near side. That
    /// side must then also meet what the far side asks of the juncture.
    fn around_insertion(&self, clause: &Clause, binding: &Binding) -> Result<Vec<Surroundings>> {
        let follows = clause.environments.iter().any(|it| self.ends_in_boundary(&it.left));
        let (near, far) =
            if follows { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
        let placed = |near: Vec<Regex>, far: Vec<Regex>| match follows {
            true => Surroundings { left: near, right: far },
            false => Surroundings { left: far, right: near },
        };
        let asks = |it: &&Element| {
            matches!(it, Element::MorphemeEdge | Element::SyllableEdge | Element::Syllable(_))
        };
        let asks_for_boundaries = clause.elements().iter().any(asks);
        let near_side = self.side(clause, binding, near, Start::Reading(Demands::NONE))?;
        let mut all = Vec::new();
        let mut found: Vec<(Demands, Vec<Regex>)> = Vec::new();
        for met in Demands::combinations().filter(|&it| asks_for_boundaries || it == Demands::NONE)
        {
            let far_side = self.side(clause, binding, far, Start::Trusting(met))?;
            if !found.iter().any(|(fewer, same)| met.has(*fewer) && *same == far_side) {
                let juncture = self.junctures.outer(met);
                let juncture = if follows { juncture.reversed() } else { juncture };
                let mut near_side = near_side.clone();
                near_side.extend((!juncture.is_empty()).then_some(juncture));
                all.push(placed(near_side, far_side.clone()));
                found.push((met, far_side));
            }
        }
        // At the far end of the word, the edge meets every demand for a boundary.
        let sides = || clause.environments.iter().map(|it: &Environment| it.side(far));
        let asks_for_edge = clause.elements().contains(&&Element::WordEdge);
        if sides().all(may_be_bare)
            && (asks_for_boundaries || asks_for_edge && sides().any(|it| !it.is_empty()))
        {
            let near_side =
                self.side(clause, binding, near, Start::Reading(Demands::BOUNDARIES))?;
            all.push(placed(near_side, vec![Regex::Edge]));
        }
        Ok(all)
    }

    fn ends_in_boundary(&self, pattern: &[Element]) -> bool {
        match pattern.last() {
            None | Some(Element::Stretch | Element::Optional(_) | Element::Repeated(_)) => false,
            Some(Element::Choice(patterns)) => patterns.iter().all(|it| self.ends_in_boundary(it)),
            Some(Element::Segment(segment)) => {
                let members = self.members(&segment.class);
                !members.is_empty() && members.iter().all(|&it| !self.segments.is_segment(it))
            }
            Some(_) => true,
        }
    }

    /// The members of a class, in order.
    fn members(&self, class: &Class) -> Set {
        if let Some(symbol) = class.as_symbol() {
            return sorted_set([symbol].into_iter().chain(self.segments.twin(symbol))).into();
        }
        if let Some(members) = self.members.borrow().get(class) {
            return members.clone();
        }
        let count = self.segments.alphabet.len();
        let symbol = |index| if index == count { UNKNOWN } else { Symbol::new(index) };
        let members: Set = self.segments.members_with_unknown(class).ones().map(symbol).collect();
        self.members.borrow_mut().insert(class.clone(), members.clone());
        members
    }

    fn spend(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MAX_STEPS {
            return Err(Error::limit("steps in writing out what the rules mean", MAX_STEPS));
        }
        Ok(())
    }
}

/// Whether a pattern can match with no segment.
fn may_be_bare(pattern: &[Element]) -> bool {
    pattern.iter().all(|element| match element {
        Element::Segment(_) | Element::Syllable(_) => false,
        Element::Choice(patterns) => patterns.iter().any(|pattern| may_be_bare(pattern)),
        _ => true,
    })
}
