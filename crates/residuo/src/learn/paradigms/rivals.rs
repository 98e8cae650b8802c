//! Telling how another analysis differs from the best.

use crate::machine::paradigms::{Paradigms, Rival};
use crate::report::{counted, listed};
use crate::text::Names;

/// How many stems, affixes or rules of a rival are listed.
const LISTED: usize = 4;

/// What `rival` has in place of what `best` has, unless they read the same.
pub(super) fn tell(
    rival: &Paradigms,
    best: &Paradigms,
    extra_bits: f32,
    names: Names<'_>,
) -> Option<Rival> {
    let mut differences = of_rules(rival, best, names);
    let mut affixes = Vec::new();
    for (own, other) in rival.columns.iter().zip(&best.columns).filter(|(own, other)| own != other)
    {
        let [instead, usual] = [own, other].map(|column| column.affixes.text(names));
        affixes.push(format!("{} {instead} for {usual}", own.name));
    }
    let mut stems = Vec::new();
    for (own, other) in
        rival.lexicon.iter().zip(&best.lexicon).filter(|(own, other)| own.stem != other.stem)
    {
        stems.push(format!("/{}/ for /{}/", names.quote(&own.stem), names.quote(&other.stem)));
    }
    for (label, changes) in [("affixes", affixes), ("stems", stems)] {
        differences.extend(
            (!changes.is_empty()).then(|| format!("{label} {}", listed(changes, ", ", LISTED))),
        );
    }
    let (own, other) = (rival.exception_count(), best.exception_count());
    if own != other {
        differences.push(format!("{}, not {other}", counted(own, "exception")));
    }
    (!differences.is_empty()).then_some(Rival { extra_bits: extra_bits.max(0.0), differences })
}

fn of_rules(rival: &Paradigms, best: &Paradigms, names: Names<'_>) -> Vec<String> {
    let [own, other] = [rival, best].map(|Paradigms { rules, .. }| {
        Vec::from_iter(rules.rules.iter().map(|rule| rule.text(names, &rules.inventory)))
    });
    let added = own.iter().filter(|rule| !other.contains(rule));
    let mut lines = Vec::from_iter(added.map(|rule| format!("with {rule}")));
    let dropped = (1..).zip(&other).filter(|(_, rule)| !own.contains(rule));
    let dropped = Vec::from_iter(dropped.map(|(number, _)| number));
    if !dropped.is_empty() {
        let noun = if dropped.len() == 1 { "rule" } else { "rules" };
        lines.push(format!("without {noun} {}", listed(dropped, ", ", usize::MAX)));
    }
    let kept = Vec::from_iter(
        own.iter().filter_map(|rule| Some(other.iter().position(|it| it == rule)? + 1)),
    );
    if !kept.is_sorted() {
        lines.push(format!("rules in the order {}", listed(kept, ", ", usize::MAX)));
    }
    lines
}
