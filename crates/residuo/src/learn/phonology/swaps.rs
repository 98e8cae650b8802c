//! Finding what a rule changes, given where it applies.

use super::draft::{Agreement, Branch, Draft, Swap, shifted};
use super::sample::spelt;
use super::set::{GAP, LETTERS, Letter, OTHER, Set};
use super::sites::Layout;
use super::slot::{Spot, Trial};
use super::tiers::better;
use super::wishes;
use crate::machine::rules::{Output, agreement_values};

/// How many new outputs are tried for one target.
const OUTPUTS: usize = 4;
/// How many changes of features are tried for one branch.
const SHIFTS: usize = 4;

/// Which swaps may join a rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Company {
    /// Any that gains under its conditions. That pools the evidence for them soonest, but in a
    /// small sample it can tie together processes that only happen to meet.
    Mixed,
    /// Only those that change features as one of its own does, or delete as one of its own does.
    Alike,
}

/// The draft with the best swaps for its conditions.
pub fn refitted(trial: &Trial<'_>, draft: &Draft, company: Company) -> Draft {
    let layout = Layout::new(trial);
    let reach = || Reach { trial, spots: vec![Vec::new(); LETTERS] };
    let mut reaches: Vec<Reach<'_>> = draft.branches.iter().map(|_| reach()).collect();
    // A change cannot help a word that is right without it, so the other spots come first.
    let promising = |&spot: &Spot| !trial.is_right(spot.word) || trial.written(spot).is_some();
    for spot in trial.spots().filter(promising).chain(trial.spots().filter(|spot| !promising(spot)))
    {
        let site = layout.site(spot, draft.sweep, 0.0);
        if let Some(branch) = layout.branch(&site, draft, draft.tests.len()) {
            reaches[branch].spots[usize::from(site.target)].push((spot, promising(&spot)));
        }
    }
    let branches = match &draft.agreement {
        Some(agreement) => agreeing(agreement, &reaches),
        None => {
            let mut wished = wished(trial, draft);
            if company == Company::Alike {
                let book = trial.slot.judge.book;
                let kind = |swap: &Swap| (swap.1.is_empty(), book.shifts([swap]));
                let kinds: Vec<_> =
                    draft.swaps().map(kind).filter(|kind| *kind != (false, vec![])).collect();
                wished.retain(|swap| draft.targets().has(swap.0) || kinds.contains(&kind(swap)));
            }
            let branch = |(old, reach): (&Branch, &Reach<'_>)| Branch {
                triggers: old.triggers,
                swaps: reach.best_swaps(old.swaps.iter().chain(&wished)),
            };
            draft.branches.iter().zip(&reaches).map(branch).collect()
        }
    };
    Draft { branches, ..draft.clone() }
}

/// A few outputs for each target.
fn wished(trial: &Trial<'_>, draft: &Draft) -> Vec<Swap> {
    let mut wishes = wishes::of_inputs(trial);
    for ((target, output), count) in wishes::of_results(trial) {
        let sources = draft.swaps().filter(|swap| swap.1.as_slice() == [spelt(target)]);
        let targets = sources.map(|swap| swap.0).chain([target]);
        wishes.extend(targets.map(|target| ((target, output.clone()), count)));
    }
    wishes.sort_by_key(|wish| std::cmp::Reverse(wish.1));
    let mut by_target: Vec<Vec<Swap>> = vec![Vec::new(); LETTERS];
    for (swap, _) in wishes {
        let kept = &mut by_target[usize::from(swap.0)];
        let changes =
            if swap.0 == GAP { !swap.1.is_empty() } else { swap.1.as_slice() != [spelt(swap.0)] };
        if changes
            && (swap.0 == GAP) == trial.inserts
            && kept.len() < OUTPUTS
            && !kept.contains(&swap)
        {
            kept.push(swap);
        }
    }
    by_target.concat()
}

fn agreeing(agreement: &Agreement, reaches: &[Reach<'_>]) -> Vec<Branch> {
    let book = reaches[0].trial.slot.judge.book;
    let possible = agreement.branches(book.all, book);
    let gain = |target| -> f32 {
        let gain = |(branch, reach): (&Branch, &Reach<'_>)| {
            Some(reach.gain(target, branch.output(target)?))
        };
        possible.iter().zip(reaches).filter_map(gain).sum()
    };
    let targets = match agreement {
        Agreement::Features { features, opposite } => {
            book.targets(&agreement_values(features, *opposite), gain).set
        }
        Agreement::Copy if reaches[0].trial.inserts => Set::EMPTY.with(GAP),
        Agreement::Copy => book.all.without(OTHER).filter(|target| gain(target) > book.letter_bits),
        Agreement::Twin => book.all,
    };
    agreement.branches(targets, book)
}

/// The spots at which one branch of a rule would apply.
struct Reach<'a> {
    trial: &'a Trial<'a>,
    /// By target, each with whether a change there could gain.
    spots: Vec<Vec<(Spot, bool)>>,
}

impl Reach<'_> {
    /// The gain of a swap. One that clearly loses is not counted to the end.
    fn gain(&self, target: Letter, output: &Output) -> f32 {
        let (hopeless, mut total) = (-self.trial.slot.judge.error_bits(2), 0.0);
        for &(spot, promising) in &self.spots[usize::from(target)] {
            if !promising && total < hopeless {
                break;
            }
            total += self.trial.gain(spot, output);
        }
        total
    }

    /// The best of a plain list of swaps, and of lists that are widened to a class of targets.
    fn best_swaps<'s>(&self, candidates: impl Iterator<Item = &'s Swap>) -> Vec<Swap> {
        let book = self.trial.slot.judge.book;
        let mut gaining: Vec<(Swap, f32)> = Vec::new();
        for swap in candidates {
            let gain = self.gain(swap.0, &swap.1);
            match gaining.iter_mut().find(|(other, _)| other.0 == swap.0) {
                Some(rival) if gain > rival.1 => *rival = (swap.clone(), gain),
                None if gain > 0.0 => gaining.push((swap.clone(), gain)),
                _ => {}
            }
        }
        gaining.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut cores = vec![Vec::new()];
        if gaining.iter().any(|(swap, _)| swap.1.is_empty()) {
            let gains = book.all.without(OTHER).gains(|target| self.gain(target, &Output::new()));
            let deleted = |target| ((target, Output::new()), gains[usize::from(target)]);
            cores.push(book.choose(&gains).set.iter().map(deleted).collect());
        }
        for values in book.shifts(gaining.iter().map(|(swap, _)| swap)).into_iter().take(SHIFTS) {
            let (counterparts, mut gains) = (book.counterparts(&values), [0.0; LETTERS]);
            let class = book.targets(&[values], |target| {
                let at = usize::from(target);
                gains[at] = self.gain(target, &Output::from_slice(&[spelt(counterparts[at])]));
                gains[at]
            });
            let swaps = shifted(class.set, &counterparts[..]).into_iter();
            cores.push(swaps.map(|swap| (swap.clone(), gains[usize::from(swap.0)])).collect());
        }
        let lists = cores.into_iter().map(|core| self.completed(core, &gaining));
        lists.reduce(better).expect("the plain list").0
    }

    /// `core` with each of the `gaining` swaps that pays for being listed, and their worth.
    fn completed(&self, mut core: Vec<(Swap, f32)>, gaining: &[(Swap, f32)]) -> (Vec<Swap>, f32) {
        let book = self.trial.slot.judge.book;
        for (swap, gain) in gaining {
            let rival = core.iter().position(|(other, _)| other.0 == swap.0);
            if gain - rival.map_or(0.0, |at| core[at].1) > book.listing_bits(swap) {
                core.retain(|(other, _)| other.0 != swap.0);
                core.push((swap.clone(), *gain));
            }
        }
        let gain: f32 = core.iter().map(|swap| swap.1).sum();
        let mut swaps: Vec<Swap> = core.into_iter().map(|swap| swap.0).collect();
        swaps.sort_unstable();
        let worth = gain - book.swap_bits(&swaps);
        (swaps, worth)
    }
}
