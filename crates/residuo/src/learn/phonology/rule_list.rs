//! Ordered rules with their description length.

use super::hypothesis::Hypothesis;
use super::scorer::Scorer;
use super::slot::Slot;

#[derive(Clone)]
pub struct RuleList {
    pub rules: Vec<Hypothesis>,
    /// The cost of the rules and the data cost together.
    pub bits: f32,
    pub data_cost: f32,
}

impl RuleList {
    pub fn new(scorer: &Scorer<'_>, rules: Vec<Hypothesis>) -> Self {
        let data_cost = Slot::new(scorer, &[], &rules).idle_data_cost();
        let bits = data_cost + rules.iter().map(|rule| scorer.book.bits(rule)).sum::<f32>();
        Self { rules, bits, data_cost }
    }

    /// The first of the cheapest.
    pub fn cheapest(lists: impl IntoIterator<Item = Self>) -> Option<Self> {
        lists.into_iter().min_by(|one, other| one.bits.total_cmp(&other.bits))
    }
}
