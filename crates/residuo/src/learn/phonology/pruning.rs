//! Dropping the conditions that one irregular stem has put into a rule.
//!
//! Some cheap condition will often set one stem apart by accident, and cost less than an exception.
//! A rule that many stems follow should not be narrowed for the sake of one.

use super::hypothesis::Hypothesis;
use super::scorer::Scorer;
use super::slot::Slot;
use super::tuning::WELL_ATTESTED_STEMS;

/// The rules without any condition that only keeps one stem from a well attested rule.
pub fn pruned(mut rules: Vec<Hypothesis>, scorer: &Scorer<'_>) -> Vec<Hypothesis> {
    for at in 0..rules.len() {
        let slot = Slot::new(scorer, &rules[..at], &rules[at + 1..]);
        let mut rule = rules[at].clone();
        let own = slot.stems_affected(&rule);
        let first = usize::from(rule.is_branching());
        for position in (first..rule.tests.len()).rev() {
            let mut wider = rule.clone();
            // What is copied or moved keeps its class.
            let place = wider.tests.remove(position).place;
            let is_source = rule.borrowed_output().is_some_and(|it| it.sources().contains(&place));
            let Some(wider) = wider.trimmed().filter(|_| !is_source) else { continue };
            let other = slot.stems_affected(&wider);
            let spoilt = other.wrong.difference(&own.wrong).count();
            if own.helped.len() >= WELL_ATTESTED_STEMS && spoilt <= 1 && other.helped == own.helped
            {
                rule = wider;
            }
        }
        drop(slot);
        rules[at] = rule;
    }
    rules
}
