//! From a rule as it is written to the tables that run it.

use fixedbitset::FixedBitSet;

use super::{
    Change, Class, Condition, Effect, Output, Pass, Place, Probe, Reach, Rule, Segments, Side,
    Tier, Verdict, agreement_values,
};
use crate::segments::Spec;
use crate::symbol::Symbol;

type Changes = Vec<(Option<Symbol>, Output)>;

impl Rule {
    /// The rule as tables over these segments.
    pub(super) fn compile(&self, segments: &Segments<'_>) -> Pass {
        let anything = |place| Condition { place, class: Class::anything(), tier: None };
        let skipped = self.skipped_places().into_iter().map(anything);
        let conditions = self.conditions.iter().cloned().chain(skipped);
        let mut probes: Vec<Probe> =
            conditions.map(|condition| condition.compile(segments)).collect();
        let cases = match &self.effect {
            Effect::Changes(changes) => vec![expand(changes, segments)],
            Effect::Cases(cases) => {
                let triggers: Vec<FixedBitSet> =
                    cases.iter().map(|case| segments.members(&case.triggers)).collect();
                select_cases(&mut probes[0], |trigger| {
                    let case = match trigger {
                        Some(symbol) => triggers.iter().position(|members| members[symbol.index()]),
                        None => cases.iter().position(|case| case.triggers.edge),
                    };
                    case.map(|case| case as u8)
                });
                cases.iter().map(|case| expand(&case.changes, segments)).collect()
            }
            Effect::Agree { targets, features, opposite } => {
                select_cases(&mut probes[0], |trigger| segments.agreement_case(trigger?, features));
                let cases = agreement_values(features, *opposite);
                cases.iter().map(|values| shifted(targets, values, segments)).collect()
            }
        };
        Pass::new(segments.alphabet.len(), self.sweep, probes, cases)
            .after_stems(self.stems.clone())
    }

    /// The places that a local context steps over, where any known symbol will do.
    ///
    /// An unknown symbol there ends the context, so a transducer need not hold one.
    pub(super) fn skipped_places(&self) -> Vec<Place> {
        let has = |place| self.conditions.iter().any(|condition| condition.place == place);
        let mut skipped = Vec::new();
        for side in [Side::Left, Side::Right] {
            let places =
                (1..=super::MAX_STEP).rev().map(|steps| Place { side, reach: Reach::Step(steps) });
            skipped.extend(places.skip_while(|&place| !has(place)).filter(|&place| !has(place)));
        }
        skipped
    }
}

impl Condition {
    fn compile(&self, segments: &Segments<'_>) -> Probe {
        let members = segments.members(&self.class);
        let tier = match &self.tier {
            None => members.clone(),
            Some(Tier::Of(tier)) => segments.members(tier),
            Some(Tier::BlockedBy(blockers)) => &members | &segments.members(blockers),
        };
        let holds = |member| if member { Verdict::Case(0) } else { Verdict::Fail };
        let verdict = |symbol: usize| {
            let is_on_tier = self.place.is_local() || tier[symbol];
            if is_on_tier { holds(members[symbol]) } else { Verdict::Skip }
        };
        let verdicts = (0..segments.alphabet.len()).map(verdict).collect();
        Probe { place: self.place, verdicts, at_edge: holds(self.class.edge) }
    }
}

/// Gives each symbol that meets a condition, and the edge (`None`), the case that it triggers.
fn select_cases(probe: &mut Probe, case: impl Fn(Option<Symbol>) -> Option<u8>) {
    let symbols = Symbol::all(probe.verdicts.len()).map(Some).zip(&mut probe.verdicts);
    for (trigger, verdict) in symbols.chain([(None, &mut probe.at_edge)]) {
        if *verdict == Verdict::Case(0) {
            *verdict = case(trigger).map_or(Verdict::Fail, Verdict::Case);
        }
    }
}

fn expand(changes: &[Change], segments: &Segments<'_>) -> Changes {
    let expand_one = |change: &Change| match change {
        Change::Replace(target, output) => vec![(Some(*target), output.as_slice().into())],
        Change::Insert(output) => vec![(None, output.as_slice().into())],
        Change::Delete(targets) => {
            let deleted = |target| (Some(Symbol::new(target)), Output::new());
            segments.members(targets).ones().map(deleted).collect()
        }
        Change::Shift(targets, values) => shifted(targets, values, segments),
    };
    changes.iter().flat_map(expand_one).collect()
}

fn shifted(targets: &Class, values: &[Spec], segments: &Segments<'_>) -> Changes {
    let change = |target| {
        let counterpart = segments.counterpart(target, values).filter(|&other| other != target)?;
        Some((Some(target), Output::from_slice(&[counterpart])))
    };
    segments.members(targets).ones().map(Symbol::new).filter_map(change).collect()
}
