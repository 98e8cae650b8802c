//! Changes to a list of rules that pay only once the rules concerned are fitted anew.

use super::{RuleSearch, moved, pairs};
use crate::Result;
use crate::learn::phonology::hypothesis::{Branch, Hypothesis, Rewrite, Test};
use crate::learn::phonology::refine::Start;
use crate::learn::phonology::rule_list::RuleList;
use crate::learn::phonology::triggers;

impl RuleSearch<'_> {
    /// Tries larger changes to the rules, and says whether any helped.
    pub(super) fn reorganise(&mut self) -> Result<bool> {
        let before = self.best.bits;
        for at in 0..self.best.rules.len() {
            if at < self.best.rules.len() {
                self.attempt(self.best.rules.clone(), vec![at])?;
            }
        }
        for change in [Self::merge, Self::hand_over, Self::reorder] {
            for (one, other) in pairs(self.best.rules.len()) {
                if one.max(other) < self.best.rules.len() && !self.is_spent() {
                    change(self, one, other)?;
                }
            }
        }
        for at in 0..self.best.rules.len() {
            if at < self.best.rules.len() {
                self.unite(at)?;
            }
        }
        Ok(self.best.bits < before)
    }

    /// Offers `rules` once the rules at `positions` are refined, unless that was tried before.
    fn attempt(&mut self, rules: Vec<Hypothesis>, positions: Vec<usize>) -> Result<bool> {
        if self.is_spent() || !self.attempted.insert((rules.clone(), positions.clone())) {
            return Ok(false);
        }
        let rules = self.refined(rules, &positions, Start::Afresh)?;
        Ok(self.offer(rules))
    }

    /// Lets the rule at `taker` do the part of the work of the one at `giver` that they share,
    /// whether the two make the same rewrites or one undoes or goes on from those of the other.
    fn hand_over(&mut self, giver: usize, taker: usize) -> Result<bool> {
        let mut rules = self.best.rules.clone();
        let given = &rules[giver];
        let taking = &rules[taker];
        let touched = taking.targets() | taking.results();
        let is_related = (taking.inserts() || given.inserts()) && given.results().meets(touched);
        let shared = if is_related { given.targets() } else { given.targets() & touched };
        if shared.is_empty() {
            return Ok(false);
        }
        let Some(rest) = given.clone().restricted(given.targets() - shared).trimmed() else {
            rules.remove(giver);
            return self.attempt(rules, vec![taker - usize::from(giver < taker)]);
        };
        rules[giver] = rest;
        self.attempt(rules, vec![taker, giver])
    }

    /// Gives the rewrites of one rule to another that looks at the same places.
    fn merge(&mut self, giver: usize, taker: usize) -> Result<bool> {
        let mut rules = self.best.rules.clone();
        let given = rules.remove(giver);
        let taker = taker - usize::from(giver < taker);
        let taking = &mut rules[taker];
        let overlap =
            |(one, other): (&Test, &Test)| one.place == other.place && one.class.meets(other.class);
        let alike = given.is_branching() == taking.is_branching()
            && given.tests.len() == taking.tests.len()
            && given.tests.iter().zip(&taking.tests).all(overlap);
        let plain = |rule: &Hypothesis| {
            rule.agreement.is_none()
                && rule.given.is_none()
                && rule.borrowed_output().is_none()
                && !rule.inserts()
        };
        if !alike || !plain(&given) || !plain(taking) || given.targets().meets(taking.targets()) {
            return Ok(false);
        }
        for Branch { triggers, rewrites } in given.branches {
            let nearest =
                taking.branches.iter_mut().max_by_key(|own| (own.triggers & triggers).len());
            let own = &mut nearest.expect("a branch").rewrites;
            own.extend(rewrites);
            own.sort_unstable();
            own.dedup_by_key(|rewrite| rewrite.target);
        }
        self.attempt(rules, vec![taker])
    }

    /// Moves a rule past one that it interacts with, and refits the two.
    fn reorder(&mut self, from: usize, to: usize) -> Result<bool> {
        let passed = if from < to { to - 1 } else { to + 1 };
        let rules = moved(&self.best.rules, from, to);
        let short_of_it = moved(&self.best.rules, from, passed);
        let data_cost = |rules| RuleList::new(self.scorer, rules).data_cost;
        if data_cost(rules.clone()) == data_cost(short_of_it) {
            return Ok(false);
        }
        self.attempt(rules, vec![to, passed])
    }

    /// Replaces a rule, and others that change the same letters, by one whose trigger decides.
    fn unite(&mut self, at: usize) -> Result<()> {
        let rules = self.best.rules.clone();
        let lead = &rules[at];
        if lead.given.is_some() || lead.borrowed_output().is_some() {
            return Ok(());
        }
        let book = self.scorer.book;
        let letters = |rule: &Hypothesis| rule.targets() | rule.results();
        let is_kin = |other: &Hypothesis| {
            other.inserts() == lead.inserts()
                && other.borrowed_output().is_none()
                && other.targets().meets(letters(lead))
                && lead.targets().meets(letters(other))
        };
        let sides =
            |rule: &Hypothesis| rule.tests.iter().map(|test| test.place.side).collect::<Vec<_>>();
        let undoes = |other: &Hypothesis| {
            lead.tests.len() == 1 && (other.targets() - lead.results()).is_empty()
        };
        let looks_alike = |other: &Hypothesis| {
            other.tests.is_empty() || sides(other) == sides(lead) || undoes(other)
        };
        let family: Vec<&Hypothesis> =
            rules.iter().filter(|other| is_kin(other) && looks_alike(other)).collect();
        let mut unions = Vec::new();
        if lead.agreement.is_none() {
            unions.extend(triggers::agreements(lead, book));
        }
        if family.len() > 1 && family.iter().all(|rule| rule.agreement.is_none()) {
            unions.extend(triggers::joined(lead, &family));
        }
        for union in unions {
            let makes = |rewrite: &Rewrite| union.rewrites().any(|own| own == rewrite);
            let is_covered = |other: &Hypothesis| {
                other == lead || (is_kin(other) && other.rewrites().all(makes))
            };
            let first = rules.iter().position(is_covered).unwrap_or(at);
            // A rule with no conditions may still be needed for targets that have no trigger.
            let stays = |other: &&Hypothesis| {
                !is_covered(other) || (other.tests.is_empty() && union.agreement.is_some())
            };
            let mut united: Vec<Hypothesis> = rules.iter().filter(stays).cloned().collect();
            united.insert(first, union.clone());
            let defaults = (first + 1..united.len()).filter(|&other| is_covered(&united[other]));
            let positions = [first].into_iter().chain(defaults).collect();
            if self.attempt(united, positions)? {
                break;
            }
        }
        Ok(())
    }
}
