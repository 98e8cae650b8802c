//! Changes to a list of rules that pay only once the rules concerned are fitted anew.

use super::{Search, moved, pairs, priced};
use crate::Result;
use crate::learn::phonology::draft::{Branch, Draft, Swap, Test};
use crate::learn::phonology::refine::Start;
use crate::learn::phonology::triggers;

impl Search<'_> {
    /// Tries larger changes to the rules, and says whether any helped.
    pub(super) fn reorganise(&mut self) -> Result<bool> {
        let before = self.best.bits;
        for at in 0..self.best.drafts.len() {
            if at < self.best.drafts.len() {
                self.attempt(self.best.drafts.clone(), vec![at])?;
            }
        }
        for change in [Self::merge, Self::hand_over, Self::reorder] {
            for (one, other) in pairs(self.best.drafts.len()) {
                if one.max(other) < self.best.drafts.len() && !self.is_spent() {
                    change(self, one, other)?;
                }
            }
        }
        for at in 0..self.best.drafts.len() {
            if at < self.best.drafts.len() {
                self.unite(at)?;
            }
        }
        Ok(self.best.bits < before)
    }

    /// Offers `drafts` once the rules at `positions` are refined, unless that was tried before.
    fn attempt(&mut self, drafts: Vec<Draft>, positions: Vec<usize>) -> Result<bool> {
        if self.is_spent() || !self.attempted.insert((drafts.clone(), positions.clone())) {
            return Ok(false);
        }
        let drafts = self.refined(drafts, &positions, Start::Afresh)?;
        Ok(self.offer(drafts))
    }

    /// Lets the rule at `taker` do the part of the work of the one at `giver` that they share,
    /// whether the two make the same swaps or one undoes or goes on from those of the other.
    fn hand_over(&mut self, giver: usize, taker: usize) -> Result<bool> {
        let mut drafts = self.best.drafts.clone();
        let (given, taking) = (&drafts[giver], &drafts[taker]);
        let mut shared = given.targets() & (taking.targets() | taking.results());
        if taking.inserts() || given.inserts() {
            let related = given.results() & (taking.targets() | taking.results());
            shared = if related.is_empty() { shared } else { given.targets() };
        }
        if shared.is_empty() || given.is_by_identity() || taking.is_by_identity() {
            return Ok(false);
        }
        match given.clone().restricted(given.targets() - shared).trimmed() {
            Some(rest) => {
                drafts[giver] = rest;
                self.attempt(drafts, vec![taker, giver])
            }
            None => {
                drafts.remove(giver);
                self.attempt(drafts, vec![taker - usize::from(giver < taker)])
            }
        }
    }

    /// Gives the swaps of one rule to another that looks at the same places.
    fn merge(&mut self, giver: usize, taker: usize) -> Result<bool> {
        let mut drafts = self.best.drafts.clone();
        let given = drafts.remove(giver);
        let taker = taker - usize::from(giver < taker);
        let taking = &mut drafts[taker];
        let overlap = |(one, other): (&Test, &Test)| {
            one.place == other.place && !(one.class & other.class).is_empty()
        };
        let alike = given.tests.len() == taking.tests.len()
            && given.tests.iter().zip(&taking.tests).all(overlap);
        let plain = |draft: &Draft| draft.agreement.is_none() && !draft.inserts();
        let disjoint = (given.targets() & taking.targets()).is_empty();
        if !(alike
            && given.is_branching() == taking.is_branching()
            && plain(&given)
            && plain(taking)
            && disjoint)
        {
            return Ok(false);
        }
        for Branch { triggers, swaps } in given.branches {
            let nearest =
                taking.branches.iter_mut().max_by_key(|own| (own.triggers & triggers).len());
            let own = &mut nearest.expect("a branch").swaps;
            own.extend(swaps);
            own.sort_unstable();
            own.dedup_by_key(|swap| swap.0);
        }
        self.attempt(drafts, vec![taker])
    }

    /// Moves a rule past one that it interacts with, and refits the two.
    fn reorder(&mut self, from: usize, to: usize) -> Result<bool> {
        let passed = if from < to { to - 1 } else { to + 1 };
        let drafts = moved(&self.best.drafts, from, to);
        let short_of_it = moved(&self.best.drafts, from, passed);
        if priced(self.judge, drafts.clone()).misfit == priced(self.judge, short_of_it).misfit {
            return Ok(false);
        }
        self.attempt(drafts, vec![to, passed])
    }

    /// Replaces a rule, and others that change the same letters, by one whose trigger decides.
    fn unite(&mut self, at: usize) -> Result<()> {
        let drafts = self.best.drafts.clone();
        let (lead, book) = (&drafts[at], self.judge.book);
        let letters = |draft: &Draft| draft.targets() | draft.results();
        let is_kin = |other: &Draft| {
            let common = other.targets() & letters(lead);
            other.inserts() == lead.inserts()
                && !common.is_empty()
                && !(lead.targets() & letters(other)).is_empty()
        };
        let sides = |draft: &Draft| draft.tests.iter().map(|test| test.place.0).collect::<Vec<_>>();
        let undoes =
            |other: &Draft| lead.tests.len() == 1 && (other.targets() - lead.results()).is_empty();
        let looks_alike =
            |other: &Draft| other.tests.is_empty() || sides(other) == sides(lead) || undoes(other);
        let family: Vec<&Draft> =
            drafts.iter().filter(|other| is_kin(other) && looks_alike(other)).collect();
        let mut unions = Vec::new();
        if lead.agreement.is_none() {
            unions.extend(triggers::agreements(lead, book));
            unions.extend(triggers::identities(lead, book));
        }
        if family.len() > 1 && family.iter().all(|draft| draft.agreement.is_none()) {
            unions.extend(triggers::joined(lead, &family));
        }
        for union in unions {
            let makes = |swap: &Swap| union.swaps().any(|own| own == swap);
            let is_covered = |other: &Draft| {
                other == lead
                    || ((is_kin(other)
                        || union.is_by_identity() && !triggers::identities(other, book).is_empty())
                        && other.swaps().all(makes))
            };
            let first = drafts.iter().position(is_covered).unwrap_or(at);
            // A rule with no conditions may still be needed for targets that have no trigger.
            let stays = |other: &&Draft| {
                !is_covered(other) || (other.tests.is_empty() && union.agreement.is_some())
            };
            let mut united: Vec<Draft> = drafts.iter().filter(stays).cloned().collect();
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
