//! What a transducer does, in as few words as possible, for tables and pictures.
//!
//! Symbols that do the same form one group, and a state that mostly acts as the busiest state does
//! lists only where it differs.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use crate::symbol::{StateId, Symbol};
use crate::transducer::{Arc, Transducer};
use crate::{Context, Result};

/// The most transitions that are spelt out in order to minimise a machine for display.
const MAX_EXPANSION: usize = 500_000;

/// The minimal form of a machine, unless it is too large to find just for showing it.
pub(crate) fn minimal_for_display(
    machine: &Transducer,
    context: &Context,
) -> Result<Option<Transducer>> {
    let inputs = machine.input_symbols();
    let falls_back = machine.states().any(|state| machine.fallback(state).is_some());
    let cells = machine.state_count().saturating_mul(inputs.len());
    let expansion = if falls_back { cells } else { machine.arc_count() };
    let is_small = expansion <= MAX_EXPANSION && machine.state_count() <= context.max_states;
    is_small.then(|| machine.minimal(&inputs, context)).transpose()
}

/// A state's number, and its label if that is at most `widest`.
pub(crate) fn state_title(machine: &Transducer, state: StateId, widest: usize) -> String {
    match machine.label(state) {
        label if label.is_empty() || label.width() > widest => state.0.to_string(),
        label => format!("{} [{label}]", state.0),
    }
}

pub(crate) struct Outline<'a> {
    machine: &'a Transducer,
    /// The state that most arcs enter.
    pub busiest: StateId,
    /// Whether every arc is listed, even where the busiest state could stand for it.
    whole: bool,
}

/// What the symbols of one group do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Action<'a> {
    /// They write this, then themselves, and go to that state.
    Copy(&'a [Symbol], StateId),
    /// They write this and go to that state.
    Write(&'a [Symbol], StateId),
}

/// The arcs of one state.
pub(crate) struct StateOutline<'a> {
    /// The arcs that are listed, with the smallest group first.
    pub groups: IndexMap<Action<'a>, Vec<&'a Arc>>,
    /// What the other arcs write before they act as the busiest state does, if there are any.
    pub held: Option<&'a [Symbol]>,
    /// Those other arcs.
    pub usual: Vec<&'a Arc>,
}

impl<'a> Outline<'a> {
    pub fn new(machine: &'a Transducer, whole: bool) -> Self {
        let mut entering = vec![0; machine.state_count()];
        let arcs = machine.states().flat_map(|state| machine.arcs(state));
        arcs.for_each(|arc| entering[arc.target.index()] += 1);
        let busiest = machine.states().rev().max_by_key(|state| entering[state.index()]);
        Self { machine, busiest: busiest.unwrap_or_default(), whole }
    }

    pub fn state(&self, state: StateId) -> StateOutline<'a> {
        let machine = self.machine;
        let held = self.held_before_acting_as_busiest(state);
        let (usual, special): (Vec<&Arc>, Vec<&Arc>) =
            machine.arcs(state).iter().partition(|arc| held.is_some() && self.lead(arc) == held);
        let mut groups: IndexMap<Action<'_>, Vec<&Arc>> = IndexMap::new();
        for arc in special {
            let action = match machine.output(arc.output) {
                [before @ .., last] if *last == arc.input => Action::Copy(before, arc.target),
                output => Action::Write(output, arc.target),
            };
            groups.entry(action).or_default().push(arc);
        }
        groups.sort_by_cached_key(|_, arcs| arcs.len());
        StateOutline { groups, held, usual }
    }

    /// What `arc` writes before doing just what the busiest state does on its symbol, if it does that.
    fn lead(&self, arc: &Arc) -> Option<&'a [Symbol]> {
        let usual =
            self.machine.arc(self.busiest, arc.input).filter(|usual| usual.target == arc.target)?;
        self.machine.output(arc.output).strip_suffix(self.machine.output(usual.output))
    }

    /// The lead that most arcs of `state` share, if that shortens its outline.
    fn held_before_acting_as_busiest(&self, state: StateId) -> Option<&'a [Symbol]> {
        let arcs = self.machine.arcs(state);
        let usual = self.machine.arcs(self.busiest);
        let same_symbols = arcs.iter().map(|arc| arc.input).eq(usual.iter().map(|arc| arc.input));
        if self.whole || state == self.busiest || !same_symbols {
            return None;
        }
        let mut votes: IndexMap<&[Symbol], usize> = IndexMap::new();
        for lead in arcs.iter().filter_map(|arc| self.lead(arc)) {
            *votes.entry(lead).or_default() += 1;
        }
        let (lead, count) = votes.into_iter().max_by_key(|&(_, count)| count)?;
        (count > 1 && 2 * count > arcs.len()).then_some(lead)
    }
}
