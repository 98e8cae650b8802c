//! The search for the list of rules that describes a sample in the fewest bits.
//!
//! Rules are added one at a time, for the commonest errors first. After each, all are refitted.
//! Before a rule that explains little is let in, the list is reorganised, because such a rule is
//! often only a patch for one that stands in the wrong place or is half of a larger one.

mod reorganise;

use rustc_hash::{FxHashMap, FxHashSet};

use super::archiphonemes::Archiphonemes;
use super::draft::{Draft, Swap};
use super::judge::Judge;
use super::refine::{LEAST_SAVING, Start, refine};
use super::sample::spelt;
use super::set::GAP;
use super::slot::Slot;
use super::swaps::Company;
use super::triggers;
use super::wishes::{self, Wish};
use crate::{Context, Result};

/// The work after which a search settles for what it has.
const BUDGET: u64 = 1_400_000_000;
/// The work up to which a second way of searching is tried.
const SPARE_WORK: u64 = 100_000_000;
/// The most rules.
const MAX_RULES: usize = 40;
/// How many seeds in a row may fail before no more are tried.
const FAILURES: usize = 5;
/// A new rule that saves less than this share of the misfit may be a patch.
const PATCH_SHARE: f32 = 0.2;
/// A new rule that saves less than this share of the misfit is taken for chance.
const CHANCE_SHARE: f32 = 0.004;

/// Rules with their cost.
#[derive(Clone)]
pub struct Grammar {
    pub drafts: Vec<Draft>,
    /// The cost of the rules and of correcting their output.
    pub bits: f32,
    misfit: f32,
}

/// Swaps from which a rule may be grown, before the present rules or after them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Seed {
    swaps: Vec<Swap>,
    /// The opposite of a lone swap, if that is wished for too, as in harmony.
    reverse: Option<Swap>,
    first: bool,
}

struct Search<'a> {
    judge: &'a Judge<'a>,
    context: &'a Context,
    company: Company,
    budget: u64,
    best: Grammar,
    /// How often each seed was wished for when it failed.
    barren: FxHashMap<Seed, usize>,
    /// The lists of rules that were the start of an attempt already.
    attempted: FxHashSet<(Vec<Draft>, Vec<usize>)>,
}

/// The best rules that are found from nothing, in up to three ways.
pub fn search(judge: &Judge<'_>, context: &Context) -> Result<Grammar> {
    let run = |start, company| Search::new(judge, start, company, context).run(false);
    let empty = priced(judge, Vec::new());
    let mut found = vec![run(empty.clone(), Company::Mixed)?];
    if let Some(start) = Archiphonemes::new(judge).grammar(judge, context)? {
        found.insert(0, run(start, Company::Mixed)?);
    }
    let is_plain = found
        .iter()
        .any(|one| one.drafts.len() <= 1 && one.drafts.iter().all(|draft| draft.tests.len() <= 1));
    if !is_plain && judge.work() < SPARE_WORK {
        found.push(run(run(empty, Company::Alike)?, Company::Mixed)?);
    }
    Ok(cheapest(found).expect("a result"))
}

/// The best rules that are found from those of a search on most of the sample. They are
/// reorganised only if a rule turns out to be missing.
pub fn resume(
    judge: &Judge<'_>,
    start: Grammar,
    budget: u64,
    context: &Context,
) -> Result<Grammar> {
    Search { budget, ..Search::new(judge, start, Company::Mixed, context) }.run(true)
}

/// The first of the cheapest.
pub fn cheapest(grammars: impl IntoIterator<Item = Grammar>) -> Option<Grammar> {
    grammars.into_iter().min_by(|one, other| one.bits.total_cmp(&other.bits))
}

/// These rules with their cost.
pub fn priced(judge: &Judge<'_>, drafts: Vec<Draft>) -> Grammar {
    let misfit = Slot::new(judge, &[], &drafts).idle_misfit();
    let bits = misfit + drafts.iter().map(|draft| judge.book.bits(draft)).sum::<f32>();
    Grammar { drafts, bits, misfit }
}

impl<'a> Search<'a> {
    fn new(judge: &'a Judge<'a>, best: Grammar, company: Company, context: &'a Context) -> Self {
        let (barren, attempted) = Default::default();
        Self { judge, context, company, budget: BUDGET, best, barren, attempted }
    }

    fn run(mut self, mut settled: bool) -> Result<Grammar> {
        self.tidy()?;
        while !self.is_spent() {
            let longer = self.lengthened()?;
            let saving = longer.as_ref().map_or(0.0, |longer| self.best.bits - longer.bits);
            settled &= longer.is_none();
            // The last of the budget is kept for adding rules.
            let is_late = longer.is_some() && 3 * self.judge.work() > 2 * self.budget;
            if settled
                || is_late
                || saving > PATCH_SHARE * self.best.misfit
                || !self.reorganise()?
            {
                let Some(longer) = longer else { break };
                self.best = longer;
            }
            self.tidy()?;
        }
        Ok(self.best)
    }

    fn is_spent(&self) -> bool {
        self.judge.work() > self.budget
    }

    /// Takes these rules if they are better, and says whether they were.
    fn offer(&mut self, drafts: Vec<Draft>) -> bool {
        if drafts == self.best.drafts {
            return false;
        }
        let grammar = priced(self.judge, drafts);
        let better = grammar.bits < self.best.bits - LEAST_SAVING;
        if better {
            self.best = grammar;
        }
        better
    }

    /// Refines the rules at these positions in turn, and drops those that are of no use.
    fn refined(&self, drafts: Vec<Draft>, positions: &[usize], start: Start) -> Result<Vec<Draft>> {
        let mut drafts: Vec<Option<Draft>> = drafts.into_iter().map(Some).collect();
        let present =
            |drafts: &[Option<Draft>]| drafts.iter().flatten().cloned().collect::<Vec<_>>();
        for &at in positions.iter().take_while(|_| !self.is_spent()) {
            if let Some(draft) = &drafts[at] {
                let slot =
                    Slot::new(self.judge, &present(&drafts[..at]), &present(&drafts[at + 1..]));
                drafts[at] = refine(&slot, draft, start, self.company, self.context)?;
            }
        }
        Ok(present(&drafts))
    }

    /// Refits each rule, and moves each to its best position.
    fn tidy(&mut self) -> Result<()> {
        let all: Vec<usize> = (0..self.best.drafts.len()).collect();
        self.offer(self.refined(self.best.drafts.clone(), &all, Start::AsItIs)?);
        for (from, to) in pairs(self.best.drafts.len()) {
            self.context.check()?;
            if !self.is_spent() && to + 1 != from {
                self.offer(moved(&self.best.drafts, from, to));
            }
        }
        Ok(())
    }

    /// The rules with one more, if one is worth having.
    fn lengthened(&mut self) -> Result<Option<Grammar>> {
        let drafts = self.best.drafts.clone();
        if self.best.misfit == 0.0 || drafts.len() >= MAX_RULES {
            return Ok(None);
        }
        let mut ends = vec![(Slot::new(self.judge, &drafts, &[]), false)];
        ends.extend((!drafts.is_empty()).then(|| (Slot::new(self.judge, &[], &drafts), true)));
        let seeds: Vec<_> = ends.iter().map(|(slot, first)| self.seeds(slot, *first)).collect();
        let budget = self.budget;
        let needed = self.best.bits - (CHANCE_SHARE * self.best.misfit).max(LEAST_SAVING);
        for rank in (0..FAILURES + 2).take_while(|_| self.judge.work() <= budget) {
            let mut grown = Vec::new();
            for ((slot, first), seeds) in ends.iter().zip(&seeds) {
                let Some((seed, count)) = seeds.get(rank) else { continue };
                let with = |draft| {
                    let mut longer = drafts.clone();
                    longer.insert(if *first { 0 } else { drafts.len() }, draft);
                    priced(self.judge, longer)
                };
                let longer = cheapest(self.grown(slot, seed)?.into_iter().map(with));
                match longer.filter(|longer| longer.bits < needed) {
                    Some(longer) => grown.push(longer),
                    None => _ = self.barren.insert(seed.clone(), *count),
                }
            }
            if !grown.is_empty() {
                return Ok(cheapest(grown));
            }
        }
        Ok(None)
    }

    /// The rule that grows from a seed, any that says the same of every trigger, and any that
    /// works both ways.
    fn grown(&self, slot: &Slot<'_>, seed: &Seed) -> Result<Vec<Draft>> {
        let refined = |draft: &Draft, start| refine(slot, draft, start, self.company, self.context);
        let mut drafts =
            Vec::from_iter(refined(&Draft::unconditional(seed.swaps.clone()), Start::Seed)?);
        for general in drafts
            .first()
            .map_or_else(Vec::new, |draft| triggers::identities(draft, self.judge.book))
        {
            drafts.extend(refined(&general, Start::AsItIs)?);
        }
        if let Some(reverse) = &seed.reverse {
            for harmony in
                triggers::seeds(&[seed.swaps[0].clone(), reverse.clone()], self.judge.book)
            {
                drafts.extend(refined(&harmony, Start::AsItIs)?);
            }
        }
        Ok(drafts)
    }

    /// The commonest wishes one by one, and then all deletions and all replacements together, for
    /// a rule with many targets that are each rare.
    fn seeds(&self, slot: &Slot<'_>, first: bool) -> Vec<(Seed, usize)> {
        let wishes = wishes::of_inputs(&slot.vacant(false));
        let together = |deleting: bool| {
            let mut alike: Vec<&Wish> = wishes
                .iter()
                .filter(|((target, to), _)| *target != GAP && to.is_empty() == deleting)
                .collect();
            alike.sort_by_key(|((target, _), _)| *target);
            alike.dedup_by_key(|((target, _), _)| *target);
            let swaps: Vec<Swap> = alike.iter().map(|wish| wish.0.clone()).collect();
            (swaps.len() > 1).then(|| {
                (Seed { swaps, reverse: None, first }, alike.iter().map(|wish| wish.1).sum())
            })
        };
        let is_new = |(seed, count): &(Seed, usize)| {
            self.barren.get(seed).is_none_or(|before| 3 * before.abs_diff(*count) > *before)
        };
        let repeated = wishes.iter().filter(|wish| wish.1 > 1).take(4 * FAILURES);
        let reverse = |(target, output): &Swap| {
            let undoes = |((other, back), _): &&Wish| {
                output[..] == [spelt(*other)] && back[..] == [spelt(*target)]
            };
            repeated.clone().find(undoes).map(|wish| wish.0.clone())
        };
        let singles = repeated.clone().map(|(swap, count)| {
            (Seed { swaps: vec![swap.clone()], reverse: reverse(swap), first }, *count)
        });
        let groups = [false, true].into_iter().filter_map(together).filter(is_new);
        let groups = groups.filter(|_| self.company == Company::Mixed);
        singles.take(2 * FAILURES).filter(is_new).take(FAILURES).chain(groups).collect()
    }
}

/// Every ordered pair of different positions.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |one| {
        (0..count).filter(move |&other| other != one).map(move |other| (one, other))
    })
}

fn moved(drafts: &[Draft], from: usize, to: usize) -> Vec<Draft> {
    let mut drafts = drafts.to_vec();
    let draft = drafts.remove(from);
    drafts.insert(to, draft);
    drafts
}
