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
    /// How many words of the sample the rules get wrong.
    pub errors: usize,
}

impl RuleList {
    pub fn new(scorer: &Scorer<'_>, rules: Vec<Hypothesis>) -> Self {
        let slot = Slot::new(scorer, &[], &rules);
        let data_cost = slot.idle_data_cost();
        let errors = slot.idle_errors();
        let rule_bits: f32 = rules.iter().map(|rule| scorer.book.bits(rule)).sum();
        let bits = data_cost + slot.variation_bits + rule_bits;
        Self { rules, bits, data_cost, errors }
    }

    /// The first of the cheapest.
    pub fn cheapest(lists: impl IntoIterator<Item = Self>) -> Option<Self> {
        lists.into_iter().min_by(|one, other| one.bits.total_cmp(&other.bits))
    }
}
