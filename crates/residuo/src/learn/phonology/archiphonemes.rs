//! Letters that hardly ever reach the output, such as the capitals of an underlying form.
//!
//! Each must become one of a few letters, so its rule can be sought whole, with all its cases at
//! once. Found one case at a time, it tends to be tangled with the rules for other letters.

use std::cell::LazyCell;

use super::hypothesis::{Hypothesis, Rewrite};
use super::proposals;
use super::refine::{Start, refine};
use super::rewrites::Pooling;
use super::rule_list::RuleList;
use super::scorer::Scorer;
use super::set::{LETTERS, Letter, Set, letter};
use super::slot::Slot;
use super::triggers;
use super::tuning::{ABSTRACT_RATIO, MAX_ARCHIPHONEMES, MAX_BRANCHES, OUTCOME_RARITY};
use crate::{Context, Result};

pub struct Archiphonemes {
    /// For each abstract letter, what it becomes, commonest first.
    outcomes: Vec<Vec<Rewrite>>,
}

impl Archiphonemes {
    pub fn new(scorer: &Scorer<'_>) -> Self {
        let mut uses = [[0; 2]; LETTERS];
        for (side, words) in [&scorer.sample.inputs, &scorer.sample.wanted].into_iter().enumerate()
        {
            words.symbols().iter().for_each(|&item| uses[usize::from(letter(item))][side] += 1);
        }
        let proposals = proposals::of_inputs(&Slot::new(scorer, &[], &[]).vacant(false));
        let outcomes = |target: Letter| {
            let [read, written] = uses[usize::from(target)];
            let own = || proposals.iter().filter(move |proposal| proposal.rewrite.target == target);
            let commonest =
                own().next().filter(|_| read > 1 && read > ABSTRACT_RATIO * written)?.count;
            let common = own()
                .filter(|proposal| OUTCOME_RARITY * proposal.count > commonest)
                .take(MAX_BRANCHES);
            Some(common.map(|proposal| proposal.rewrite.clone()).collect::<Vec<Rewrite>>())
        };
        let mut letters: Vec<_> = scorer.book.all.iter().filter_map(outcomes).collect();
        // A letter with few outcomes depends on less, so it is likelier to be settled first.
        letters.sort_by_key(Vec::len);
        Self { outcomes: letters }
    }

    /// The abstract letters.
    pub fn letters(&self) -> Set {
        self.outcomes.iter().map(|outcomes| outcomes[0].target).collect()
    }

    /// A branching rule for each letter, or one plain rule for another alphabet, as a start for the
    /// search; `None` if there is none.
    pub fn start(&self, scorer: &Scorer<'_>, context: &Context) -> Result<Option<RuleList>> {
        if self.outcomes.len() > MAX_ARCHIPHONEMES {
            let mut rewrites: Vec<Rewrite> =
                self.outcomes.iter().map(|outcomes| outcomes[0].clone()).collect();
            rewrites.sort_unstable();
            return Ok(Some(RuleList::new(scorer, vec![Hypothesis::unconditional(rewrites)])));
        }
        let mut rules: Vec<Hypothesis> = Vec::new();
        for outcomes in self.outcomes.iter().filter(|outcomes| outcomes.len() > 1) {
            if rules.iter().any(|rule| rule.targets().has(outcomes[0].target)) {
                continue;
            }
            let slot = Slot::new(scorer, &rules, &[]);
            let mut found = Vec::new();
            for seed in triggers::seeds(outcomes, scorer.book) {
                if let Some(rule) = refine(&slot, &seed, Start::AsItIs, Pooling::Mixed, context)? {
                    found.extend(self.without_half_served(rule, outcomes[0].target));
                }
            }
            let by_price = |one: &Hypothesis, other: &Hypothesis| {
                slot.price(one).total_cmp(&slot.price(other))
            };
            rules.extend(found.into_iter().min_by(by_price));
        }
        Ok((!rules.is_empty()).then(|| {
            rules.extend(self.defaults(&rules, scorer));
            RuleList::new(scorer, rules)
        }))
    }

    /// A rule for `own` without the other targets to which it cannot give all their outcomes.
    fn without_half_served(&self, rule: Hypothesis, own: Letter) -> Option<Hypothesis> {
        let is_half_served = |outcomes: &&Vec<Rewrite>| {
            let given = outcomes
                .iter()
                .filter(|&outcome| rule.rewrites().any(|rewrite| rewrite == outcome));
            given.count() < outcomes.len()
        };
        let half_served: Set =
            self.outcomes.iter().filter(is_half_served).map(|some| some[0].target).collect();
        let served = rule.targets() - half_served.without(own);
        rule.restricted(served).trimmed()
    }

    /// A last rule that gives the commonest outcome to each letter that `rules` change, but not
    /// everywhere, unless that spoils a pair. Left alone, such a letter would be wrong for certain.
    pub fn defaults(&self, rules: &[Hypothesis], scorer: &Scorer<'_>) -> Option<Hypothesis> {
        let slot = LazyCell::new(|| Slot::new(scorer, rules, &[]));
        let is_open = |rewrite: &&Rewrite| {
            rules.iter().any(|rule| rule.targets().has(rewrite.target))
                && !rules.iter().any(|rule| rule.always_changes(rewrite.target, scorer.book.all))
                && slot.data_cost(&Hypothesis::unconditional(vec![(*rewrite).clone()]))
                    <= slot.idle_data_cost()
        };
        let mut rewrites: Vec<Rewrite> =
            self.outcomes.iter().map(|own| &own[0]).filter(is_open).cloned().collect();
        rewrites.sort_unstable();
        (!rewrites.is_empty()).then(|| Hypothesis::unconditional(rewrites))
    }
}
