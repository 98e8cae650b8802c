//! The search for the list of rules that describes a sample in the fewest bits.
//!
//! Rules are added one at a time, for the commonest errors first. After each, all are refitted.
//! Before a rule that explains little is let in, the list is reorganised, because such a rule is
//! often only a patch for one that stands in the wrong place or is half of a larger one.

mod reorganise;

use rustc_hash::{FxHashMap, FxHashSet};

use super::archiphonemes::Archiphonemes;
use super::hypothesis::{Hypothesis, Rewrite};
use super::proposals::{self, Proposal};
use super::refine::{Start, refine};
use super::rewrites::Pooling;
use super::rule_list::RuleList;
use super::scorer::Scorer;
use super::set::GAP;
use super::slot::Slot;
use super::triggers;
use super::tuning::{
    CHANCE_SHARE, LEAST_SAVING, MAX_RULES, PATCH_SHARE, SEARCH_WORK, SEEDS_TRIED, SPARE_WORK,
};
use crate::Result;

/// Rewrites from which a rule may be grown, before the present rules or after them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Seed {
    rewrites: Vec<Rewrite>,
    /// The opposite of a lone rewrite, if that is proposed too, as in harmony.
    reverse: Option<Rewrite>,
    /// Whether the rule is to come first.
    first: bool,
}

struct RuleSearch<'a> {
    scorer: &'a Scorer<'a>,
    pooling: Pooling,
    budget: u64,
    best: RuleList,
    /// How often each seed was proposed when it failed.
    failed: FxHashMap<Seed, usize>,
    /// The lists of rules that were the start of an attempt already.
    attempted: FxHashSet<(Vec<Hypothesis>, Vec<usize>)>,
}

/// The best rules that are found from nothing, in up to three ways.
pub fn search(scorer: &Scorer<'_>) -> Result<RuleList> {
    let run = |start, pooling| RuleSearch::new(scorer, start, pooling).run(false);
    let empty = RuleList::new(scorer, Vec::new());
    let mut found = vec![run(empty.clone(), Pooling::Mixed)?];
    if let Some(start) = Archiphonemes::new(scorer).start(scorer)? {
        found.insert(0, run(start, Pooling::Mixed)?);
    }
    let is_simple = |rules: &[Hypothesis]| rules.iter().all(|rule| rule.tests.len() <= 1);
    let is_plain = found.iter().any(|one| one.rules.len() <= 1 && is_simple(&one.rules));
    if !is_plain && scorer.work() < SPARE_WORK {
        found.push(run(run(empty, Pooling::Alike)?, Pooling::Mixed)?);
    }
    Ok(RuleList::cheapest(found).expect("a result"))
}

/// The best rules that are found from those of a search on most of the sample. They are
/// reorganised only if a rule turns out to be missing.
pub fn resume(scorer: &Scorer<'_>, start: RuleList, budget: u64) -> Result<RuleList> {
    RuleSearch { budget, ..RuleSearch::new(scorer, start, Pooling::Mixed) }.run(true)
}

impl<'a> RuleSearch<'a> {
    fn new(scorer: &'a Scorer<'a>, best: RuleList, pooling: Pooling) -> Self {
        let failed = FxHashMap::default();
        let attempted = FxHashSet::default();
        Self { scorer, pooling, budget: SEARCH_WORK, best, failed, attempted }
    }

    fn run(mut self, mut settled: bool) -> Result<RuleList> {
        self.tidy()?;
        while !self.is_spent() {
            let longer = self.lengthened()?;
            let saving = longer.as_ref().map_or(0.0, |longer| self.best.bits - longer.bits);
            settled &= longer.is_none();
            // The last of the budget is kept for adding rules.
            let is_late = longer.is_some() && 3 * self.scorer.work() > 2 * self.budget;
            let is_no_patch = saving > PATCH_SHARE * self.best.data_cost;
            if settled || is_late || is_no_patch || !self.reorganise()? {
                let Some(longer) = longer else { break };
                self.best = longer;
            }
            self.tidy()?;
        }
        Ok(self.best)
    }

    fn is_spent(&self) -> bool {
        self.scorer.work() > self.budget
    }

    /// Takes these rules if they are better, and says whether they were.
    fn offer(&mut self, rules: Vec<Hypothesis>) -> bool {
        if rules == self.best.rules {
            return false;
        }
        let list = RuleList::new(self.scorer, rules);
        let better = list.bits < self.best.bits - LEAST_SAVING;
        if better {
            self.best = list;
        }
        better
    }

    /// Refines the rules at these positions in turn, and drops those that are of no use.
    fn refined(
        &self,
        rules: Vec<Hypothesis>,
        positions: &[usize],
        start: Start,
    ) -> Result<Vec<Hypothesis>> {
        let mut rules: Vec<Option<Hypothesis>> = rules.into_iter().map(Some).collect();
        let present =
            |rules: &[Option<Hypothesis>]| rules.iter().flatten().cloned().collect::<Vec<_>>();
        for &at in positions.iter().take_while(|_| !self.is_spent()) {
            if let Some(rule) = &rules[at] {
                let slot =
                    Slot::new(self.scorer, &present(&rules[..at]), &present(&rules[at + 1..]));
                rules[at] = refine(&slot, rule, start, self.pooling)?;
            }
        }
        Ok(present(&rules))
    }

    /// Refits each rule, and moves each to its best position.
    fn tidy(&mut self) -> Result<()> {
        let all: Vec<usize> = (0..self.best.rules.len()).collect();
        self.offer(self.refined(self.best.rules.clone(), &all, Start::AsItIs)?);
        for (from, to) in pairs(self.best.rules.len()) {
            self.scorer.context.check()?;
            if !self.is_spent() && to + 1 != from {
                self.offer(moved(&self.best.rules, from, to));
            }
        }
        Ok(())
    }

    /// The rules with one more, if one is worth having.
    fn lengthened(&mut self) -> Result<Option<RuleList>> {
        let rules = self.best.rules.clone();
        if self.best.data_cost == 0.0 || rules.len() >= MAX_RULES {
            return Ok(None);
        }
        let mut ends = vec![(Slot::new(self.scorer, &rules, &[]), false)];
        ends.extend((!rules.is_empty()).then(|| (Slot::new(self.scorer, &[], &rules), true)));
        let seeds: Vec<_> = ends.iter().map(|(slot, first)| self.seeds(slot, *first)).collect();
        let budget = self.budget;
        let needed = self.best.bits - (CHANCE_SHARE * self.best.data_cost).max(LEAST_SAVING);
        for rank in (0..SEEDS_TRIED + 2).take_while(|_| self.scorer.work() <= budget) {
            let mut grown = Vec::new();
            for ((slot, first), seeds) in ends.iter().zip(&seeds) {
                let Some((seed, count)) = seeds.get(rank) else { continue };
                let with = |rule| {
                    let mut longer = rules.clone();
                    longer.insert(if *first { 0 } else { rules.len() }, rule);
                    RuleList::new(self.scorer, longer)
                };
                let longer = RuleList::cheapest(self.grown(slot, seed)?.into_iter().map(with));
                match longer.filter(|longer| longer.bits < needed) {
                    Some(longer) => grown.push(longer),
                    None => _ = self.failed.insert(seed.clone(), *count),
                }
            }
            if !grown.is_empty() {
                return Ok(RuleList::cheapest(grown));
            }
        }
        Ok(None)
    }

    /// The rule that grows from a seed, any that says the same of every trigger, and any that
    /// works both ways.
    fn grown(&self, slot: &Slot<'_>, seed: &Seed) -> Result<Vec<Hypothesis>> {
        let refined = |rule: &Hypothesis, start| refine(slot, rule, start, self.pooling);
        let book = self.scorer.book;
        let plain = refined(&Hypothesis::unconditional(seed.rewrites.clone()), Start::Seed)?;
        let mut starts =
            plain.as_ref().map_or_else(Vec::new, |rule| triggers::identities(rule, book));
        if let Some(reverse) = &seed.reverse {
            starts.extend(triggers::seeds(&[seed.rewrites[0].clone(), reverse.clone()], book));
        }
        let mut rules = Vec::from_iter(plain);
        for start in starts {
            rules.extend(refined(&start, Start::AsItIs)?);
        }
        Ok(rules)
    }

    /// The commonest proposals one by one, and then all replacements and all deletions together,
    /// for a rule with many targets that are each rare. Each comes with how often it is proposed.
    fn seeds(&self, slot: &Slot<'_>, first: bool) -> Vec<(Seed, usize)> {
        let proposals = proposals::of_inputs(&slot.vacant(false));
        // A seed that failed gets another try once its count has changed by a third.
        let is_new = |(seed, count): &(Seed, usize)| {
            self.failed.get(seed).is_none_or(|before| 3 * before.abs_diff(*count) > *before)
        };
        let repeated = proposals.iter().filter(|one| one.count > 1).take(4 * SEEDS_TRIED);
        let singles = repeated.clone().take(2 * SEEDS_TRIED).map(|Proposal { rewrite, count }| {
            let reverse = repeated.clone().map(|other| &other.rewrite).find(|other| {
                rewrite.result() == Some(other.target) && other.result() == Some(rewrite.target)
            });
            (Seed { rewrites: vec![rewrite.clone()], reverse: reverse.cloned(), first }, *count)
        });
        let mut seeds: Vec<_> = singles.filter(is_new).take(SEEDS_TRIED).collect();
        for deleting in [false, true] {
            let mut alike: Vec<&Proposal> = proposals.iter().collect();
            alike.retain(|one| {
                one.rewrite.target != GAP && one.rewrite.output.is_empty() == deleting
            });
            alike.sort_by_key(|one| one.rewrite.target);
            alike.dedup_by_key(|one| one.rewrite.target);
            if self.pooling == Pooling::Mixed && alike.len() > 1 {
                let rewrites = alike.iter().map(|one| one.rewrite.clone()).collect();
                let count = alike.iter().map(|one| one.count).sum();
                seeds.extend(Some((Seed { rewrites, reverse: None, first }, count)).filter(is_new));
            }
        }
        seeds
    }
}

/// Every ordered pair of different positions.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |one| {
        (0..count).filter(move |&other| other != one).map(move |other| (one, other))
    })
}

fn moved(rules: &[Hypothesis], from: usize, to: usize) -> Vec<Hypothesis> {
    let mut rules = rules.to_vec();
    let rule = rules.remove(from);
    rules.insert(to, rule);
    rules
}
