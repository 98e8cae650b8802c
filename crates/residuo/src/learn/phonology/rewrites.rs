//! Finding what a rule changes, given where it applies.

use super::hypothesis::{Agreement, Branch, Hypothesis, Rewrite, shifted};
use super::pass::{Output, agreement_values};
use super::proposals::{self, Proposal};
use super::scored::Scored;
use super::set::{GAP, Gains, LETTERS, Letter, OTHER, Set, spelt};
use super::sites::Environments;
use super::slot::{Spot, Trial};
use super::tuning::{OUTPUTS_TRIED, SHIFTS_TRIED};

/// Which rewrites may join a rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pooling {
    /// Any that gains under its conditions. That pools the evidence for them soonest, but in a
    /// small sample it can tie together processes that only happen to meet.
    Mixed,
    /// Only those that change features as one of its own does, or delete as one of its own does.
    Alike,
}

/// The rule with the best rewrites for its conditions.
pub fn refitted(trial: &Trial<'_>, rule: &Hypothesis, pooling: Pooling) -> Hypothesis {
    let environments = Environments::new(trial);
    let coverage = || Coverage { trial, spots: vec![Vec::new(); LETTERS] };
    let mut coverages: Vec<Coverage<'_>> = rule.branches.iter().map(|_| coverage()).collect();
    let promising = |&spot: &Spot| is_promising(trial, spot);
    let others = trial.spots().filter(|spot| !promising(spot));
    for spot in trial.spots().filter(promising).chain(others) {
        let site = environments.site(spot, rule.sweep, 0.0);
        if let Some(branch) = environments.branch(&site, rule, rule.tests.len()) {
            coverages[branch].spots[usize::from(site.target)].push(spot);
        }
    }
    let branches = match &rule.agreement {
        Some(agreement) => agreeing(agreement, &coverages),
        None => {
            let mut proposed = proposed(trial, rule);
            if pooling == Pooling::Alike {
                let book = trial.slot.scorer.book;
                let kind = |rewrite: &Rewrite| (rewrite.output.is_empty(), book.shifts([rewrite]));
                let kinds: Vec<_> =
                    rule.rewrites().map(kind).filter(|kind| *kind != (false, vec![])).collect();
                proposed.retain(|rewrite| {
                    rule.targets().has(rewrite.target) || kinds.contains(&kind(rewrite))
                });
            }
            let branch = |(old, coverage): (&Branch, &Coverage<'_>)| Branch {
                triggers: old.triggers,
                rewrites: coverage.best_rewrites(old.rewrites.iter().chain(&proposed)),
            };
            rule.branches.iter().zip(&coverages).map(branch).collect()
        }
    };
    Hypothesis { branches, ..rule.clone() }
}

/// A change cannot help a word that is right without it.
fn is_promising(trial: &Trial<'_>, spot: Spot) -> bool {
    !trial.is_right(spot.word) || trial.written(spot).is_some()
}

/// A few outputs for each target.
fn proposed(trial: &Trial<'_>, rule: &Hypothesis) -> Vec<Rewrite> {
    let mut proposals = proposals::of_inputs(trial);
    for Proposal { rewrite, count } in proposals::of_results(trial) {
        let sources = rule.rewrites().filter(|own| own.result() == Some(rewrite.target));
        for target in sources.map(|own| own.target).chain([rewrite.target]) {
            proposals.push(Proposal { rewrite: Rewrite::new(target, &rewrite.output), count });
        }
    }
    proposals.sort_by_key(|proposal| std::cmp::Reverse(proposal.count));
    let mut by_target: Vec<Vec<Rewrite>> = vec![Vec::new(); LETTERS];
    for Proposal { rewrite, .. } in proposals {
        let suits = match rewrite.target {
            GAP => trial.inserts && !rewrite.output.is_empty(),
            target => !trial.inserts && rewrite.result() != Some(target),
        };
        let kept = &mut by_target[usize::from(rewrite.target)];
        if suits && kept.len() < OUTPUTS_TRIED && !kept.contains(&rewrite) {
            kept.push(rewrite);
        }
    }
    by_target.concat()
}

fn agreeing(agreement: &Agreement, coverages: &[Coverage<'_>]) -> Vec<Branch> {
    let book = coverages[0].trial.slot.scorer.book;
    let possible = agreement.branches(book.all, book);
    let gain = |target| -> f32 {
        let branches = possible.iter().zip(coverages);
        branches.filter_map(|(branch, it)| Some(it.gain(target, branch.output(target)?))).sum()
    };
    let targets = match agreement {
        Agreement::Features { features, opposite } => {
            book.targets(&agreement_values(features, *opposite), gain).set
        }
        Agreement::Copy if coverages[0].trial.inserts => Set::EMPTY.with(GAP),
        Agreement::Copy => book.all.without(OTHER).filter(|target| gain(target) > book.letter_bits),
        Agreement::Degeminate => book.all,
    };
    agreement.branches(targets, book)
}

/// The spots at which one branch of a rule would apply.
struct Coverage<'a> {
    trial: &'a Trial<'a>,
    /// By target, with the promising ones first.
    spots: Vec<Vec<Spot>>,
}

impl Coverage<'_> {
    /// The gain of a rewrite. One that clearly loses is not counted to the end.
    fn gain(&self, target: Letter, output: &Output) -> f32 {
        let hopeless = -self.trial.slot.scorer.error_bits(2);
        let mut total = 0.0;
        for &spot in &self.spots[usize::from(target)] {
            if total < hopeless && !is_promising(self.trial, spot) {
                break;
            }
            total += self.trial.gain(spot, output);
        }
        total
    }

    /// The best of a plain list of rewrites, and of lists that are widened to a class of targets.
    fn best_rewrites<'s>(&self, candidates: impl Iterator<Item = &'s Rewrite>) -> Vec<Rewrite> {
        let book = self.trial.slot.scorer.book;
        let mut gaining: Vec<Scored<Rewrite>> = Vec::new();
        for rewrite in candidates {
            let worth = self.gain(rewrite.target, &rewrite.output);
            let new = Scored { value: rewrite.clone(), worth };
            match gaining.iter_mut().find(|other| other.value.target == rewrite.target) {
                Some(rival) if new.worth > rival.worth => *rival = new,
                None if new.worth > 0.0 => gaining.push(new),
                _ => {}
            }
        }
        gaining.sort_by(|one, other| other.worth.total_cmp(&one.worth));
        let mut best = self.completed(Vec::new(), [0.0; LETTERS], &gaining);
        if gaining.iter().any(|rewrite| rewrite.value.output.is_empty()) {
            let gains = book.all.without(OTHER).gains(|target| self.gain(target, &Output::new()));
            let deletions = book.choose(&gains).set.iter().map(|target| Rewrite::new(target, &[]));
            best = best.or_better(self.completed(deletions.collect(), gains, &gaining));
        }
        let shifts = book.shifts(gaining.iter().map(|rewrite| &rewrite.value));
        for values in shifts.into_iter().take(SHIFTS_TRIED) {
            let counterparts = book.counterparts(&values);
            let mut gains = [0.0; LETTERS];
            let class = book.targets(&[values], |target| {
                let at = usize::from(target);
                gains[at] = self.gain(target, &Output::from_slice(&[spelt(counterparts[at])]));
                gains[at]
            });
            let rewrites = shifted(class.set, &counterparts[..]);
            best = best.or_better(self.completed(rewrites, gains, &gaining));
        }
        best.value
    }

    /// Rewrites whose targets have these `gains`, with each of `more` that pays for being listed.
    fn completed(
        &self,
        mut rewrites: Vec<Rewrite>,
        mut gains: Gains,
        more: &[Scored<Rewrite>],
    ) -> Scored<Vec<Rewrite>> {
        let book = self.trial.slot.scorer.book;
        for Scored { value: rewrite, worth } in more {
            let at = usize::from(rewrite.target);
            let has_rival = rewrites.iter().any(|other| other.target == rewrite.target);
            if worth - if has_rival { gains[at] } else { 0.0 } > book.listing_bits(rewrite) {
                rewrites.retain(|other| other.target != rewrite.target);
                rewrites.push(rewrite.clone());
                gains[at] = *worth;
            }
        }
        let gain: f32 = rewrites.iter().map(|rewrite| gains[usize::from(rewrite.target)]).sum();
        rewrites.sort_unstable();
        Scored { worth: gain - book.changes(&rewrites).bits, value: rewrites }
    }
}
