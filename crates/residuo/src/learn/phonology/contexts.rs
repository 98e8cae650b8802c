//! Finding where a rule applies, given what it changes.
//!
//! Each site has a gain, so the task is to find the few conditions that keep the gaining sites and
//! shut out the losing ones. They are grown one at a time with the two kinds of site weighted
//! equally, because no single condition may pay for itself, and then polished at the true weights.

use super::draft::{Draft, Test, sweeps};
use super::judge::Judge;
use super::set::{LETTERS, Set};
use super::sites::{Layout, Site, thinned};
use super::slot::{Spot, Trial};
use super::tiers::{Trails, better};
use super::writing::place_bits;
use crate::machine::rules::{MAX_STEP, Output, Place, Reach, Side, Sweep};

/// The most conditions in one rule.
const MAX_TESTS: usize = 5;
/// The most rounds of polishing.
const ROUNDS: usize = 4;
/// Runs of like letters are ignored if other gaining spots are this many times as common.
const TWIN_RARITY: usize = 50;
/// How many gaining sites, and how many losing ones, a search for a new tier reads.
const TIER_SITES: usize = 300;

/// Versions of `draft` whose conditions are grown from nothing.
pub fn grown(trial: &Trial<'_>, draft: &Draft) -> Vec<Draft> {
    let bare = Fit { tests: Vec::new(), targets: draft.targets() };
    let grow = |fitter: &Fitter<'_>| {
        vec![fitter.grow(bare.targets, false), fitter.grow(bare.targets, true)]
    };
    let gains = gains(trial, draft);
    readings(trial, gains).iter().flat_map(|gains| fitted(trial, draft, gains, grow)).collect()
}

/// Versions of `draft` whose conditions are improved from its own.
pub fn polished(trial: &Trial<'_>, draft: &Draft) -> Vec<Draft> {
    let tests = draft.tests[usize::from(draft.is_branching())..].to_vec();
    let own = Fit { tests, targets: draft.targets() };
    fitted(trial, draft, &gains(trial, draft), |_| vec![own.clone()])
}

/// A spot at which a change matters, with what would be written there and what that gains.
type Stake<'a> = (Spot, &'a Output, f32);

fn gains<'a>(trial: &Trial<'_>, draft: &'a Draft) -> Vec<Stake<'a>> {
    let (targets, layout) = (draft.targets(), draft.is_branching().then(|| Layout::new(trial)));
    let stake = |spot: Spot| {
        let branch = match &layout {
            Some(layout) => layout.branch(&layout.site(spot, draft.sweep, 0.0), draft, 1)?,
            None => 0,
        };
        let output = draft.branches[branch].output(trial.target(spot))?;
        Some((spot, output, trial.gain(spot, output))).filter(|stake| stake.2 != 0.0)
    };
    trial.spots().filter(|&spot| targets.has(trial.target(spot))).filter_map(stake).collect()
}

/// Inserting a letter on either side of its like has one result, and so has deleting either of two
/// like letters. Where that is common, the gains are read twice: for the first and for the last.
fn readings<'a>(trial: &Trial<'_>, gains: Vec<Stake<'a>>) -> Vec<Vec<Stake<'a>>> {
    let are_twins = |(one, output, gain): &Stake<'_>, (other, ..): &Stake<'_>| {
        let input = &trial.slot.inputs[one.word];
        let adjacent = *gain > 0.0 && (one.word, one.at + 1) == (other.word, other.at);
        adjacent
            && match output.as_slice() {
                [] => input[one.at] == input[other.at],
                inserted => trial.inserts && inserted == [input[one.at]],
            }
    };
    let runs = || gains.chunk_by(are_twins);
    let gaining = runs().filter(|run| run[0].2 > 0.0).count();
    if TWIN_RARITY * runs().filter(|run| run.len() > 1).count() <= gaining {
        return vec![gains];
    }
    vec![runs().map(|run| run[0]).collect(), runs().map(|run| run[run.len() - 1]).collect()]
}

/// The drafts that are reached from some starts, and the best of them with each other sweep.
fn fitted(
    trial: &Trial<'_>,
    draft: &Draft,
    gains: &[Stake<'_>],
    starts: impl Fn(&Fitter<'_>) -> Vec<Fit>,
) -> Vec<Draft> {
    // An iterative rule is fitted to the words as it should write them, not as it does so far.
    let mut ideal = trial.clone();
    gains.iter().for_each(|&(spot, output, gain)| ideal.set(spot, (gain > 0.0).then_some(output)));
    let (judge, layout) = (trial.slot.judge, Layout::new(&ideal));
    let fitter = |sweep| Fitter {
        judge,
        layout: &layout,
        sites: gains.iter().map(|&(spot, _, gain)| layout.site(spot, sweep, gain)).collect(),
        own: (draft.targets() | draft.results()) & judge.book.all,
    };
    let first = fitter(draft.sweep);
    let mut fits: Vec<_> =
        first.fits(starts(&first)).into_iter().map(|fit| (draft.sweep, fit)).collect();
    if !draft.is_branching() {
        let best = fits[0].1.clone();
        let other_sweeps = sweeps(&best.tests).filter(|&sweep| sweep != draft.sweep);
        fits.extend(other_sweeps.map(|sweep| (sweep, fitter(sweep).polish(best.clone(), false).0)));
    }
    let redrafted = |(sweep, fit): (Sweep, Fit)| {
        let tests = [&draft.tests[..usize::from(draft.is_branching())], &fit.tests].concat();
        Draft { sweep, tests, ..draft.clone() }.restricted(fit.targets)
    };
    fits.into_iter().map(redrafted).collect()
}

/// Conditions, and the targets that gain under them.
#[derive(Clone, PartialEq)]
struct Fit {
    tests: Vec<Test>,
    targets: Set,
}

struct Fitter<'a> {
    judge: &'a Judge<'a>,
    layout: &'a Layout<'a>,
    sites: Vec<Site>,
    /// The letters that the rule reads and writes, which are a likely tier.
    own: Set,
}

impl Fitter<'_> {
    /// The distinct results of polishing `starts`, best first.
    fn fits(&self, mut starts: Vec<Fit>) -> Vec<Fit> {
        starts.dedup();
        let mut fits: Vec<(Fit, f32)> =
            starts.into_iter().map(|fit| self.polish(fit, false)).collect();
        fits.sort_by(|one, other| other.1.total_cmp(&one.1));
        fits[0] = self.polish(fits[0].0.clone(), true);
        fits.dedup_by(|one, other| one.0 == other.0);
        fits.into_iter().map(|fit| fit.0).collect()
    }

    fn matching(&self, fit: &Fit) -> Vec<Site> {
        self.judge.spend(self.sites.len() * (1 + fit.tests.len()));
        let matches =
            |site: &&Site| fit.targets.has(site.target) && self.layout.meets(site, &fit.tests);
        self.sites.iter().filter(matches).copied().collect()
    }

    fn grow(&self, targets: Set, distant: bool) -> Fit {
        let mut fit = Fit { tests: Vec::new(), targets };
        for _ in 0..MAX_TESTS {
            let mut sites = self.matching(&fit);
            let (gained, lost) = masses(&sites);
            for site in sites.iter_mut().filter(|site| site.gain < 0.0) {
                site.gain *= (gained / lost).min(1.0);
            }
            let (test, worth) = self.best_test(&sites, &fit.tests, None, distant);
            let (targets, targets_worth) = gaining_targets(&sites, fit.targets);
            let listing = self.judge.book.letter_bits * (fit.targets - targets).len() as f32;
            match test {
                _ if targets_worth - listing > worth + 0.1 => fit.targets = targets,
                Some(test) => fit.tests.push(test),
                None => break,
            }
        }
        fit.targets = targets;
        fit.targets = gaining_targets(&self.matching(&fit), targets).0;
        fit
    }

    /// Replaces, drops and adds conditions while that helps, and returns their gain less their cost.
    /// `distant` also looks for new tiers, which is slow.
    fn polish(&self, mut fit: Fit, distant: bool) -> (Fit, f32) {
        for round in 0..ROUNDS {
            let (before, distant) = (fit.clone(), distant && round == 0);
            for position in (0..fit.tests.len()).rev() {
                let old = fit.tests.remove(position);
                let (new, _) = self.best_test(&self.matching(&fit), &fit.tests, Some(old), distant);
                fit.tests.splice(position..position, new);
            }
            if fit.tests.len() < MAX_TESTS {
                fit.tests.extend(self.best_test(&self.matching(&fit), &fit.tests, None, distant).0);
            }
            fit.targets = gaining_targets(&self.matching(&fit), fit.targets).0;
            if fit == before {
                break;
            }
        }
        fit.tests.sort_by_key(|test| (test.place.1, test.place.0));
        let gain: f32 = self.matching(&fit).iter().map(|site| site.gain).sum();
        let bits: f32 = fit.tests.iter().map(|test| self.judge.book.test_bits(test)).sum();
        (fit, gain - bits)
    }

    /// The best condition to add to `others`, or none, with the gain that is left less its cost.
    fn best_test(
        &self,
        sites: &[Site],
        others: &[Test],
        old: Option<Test>,
        distant: bool,
    ) -> (Option<Test>, f32) {
        let book = self.judge.book;
        let (gained, lost) = masses(sites);
        let mut best = (None, gained - lost);
        let offer = |best: &mut (Option<Test>, f32), (test, worth): (Test, f32)| {
            if !test.class.is_empty() {
                *best = better(*best, (Some(test), worth));
            }
        };
        let trails = |sites: &[Site], place| Trails::new(self.judge, self.layout, sites, place);
        if let Some(old) = old.filter(|old| !old.place.is_local()) {
            offer(&mut best, trails(sites, old.place).improve(old));
        }
        let hopeful = |best: &(_, f32), place| gained - place_bits(place) - 2.0 > best.1;
        let both_sides = |reach| [Place(Side::Left, reach), Place(Side::Right, reach)];
        for place in (1..=MAX_STEP).map(Reach::Step).flat_map(both_sides) {
            if hopeful(&best, place) && others.iter().all(|other| other.place != place) {
                let gains = self.layout.tally(sites, place, &Set::EMPTY);
                let class = book.choose(&gains);
                let test = Test { place, class: class.set, tier: Set::EMPTY };
                offer(&mut best, (test, class.set.total(&gains) - class.bits - place_bits(place)));
            }
        }
        if distant {
            let few = thinned(sites, TIER_SITES);
            let places = [Reach::Nearest, Reach::Farthest].into_iter().flat_map(both_sides);
            let found = places
                .filter(|&place| hopeful(&best, place))
                .map(|place| trails(&few, place).search(self.own));
            match found.reduce(better) {
                Some(found) if few.len() == sites.len() => offer(&mut best, found),
                Some((test, _)) => offer(&mut best, trails(sites, test.place).improve(test)),
                None => {}
            }
        }
        best
    }
}

/// What the gaining sites gain, and what the others lose.
fn masses(sites: &[Site]) -> (f32, f32) {
    let add = |(gained, lost): (f32, f32), site: &Site| {
        (gained + site.gain.max(0.0), lost - site.gain.min(0.0))
    };
    sites.iter().fold((0.0, 0.0), add)
}

/// Those of `targets` that do not lose, and what they gain.
fn gaining_targets(sites: &[Site], targets: Set) -> (Set, f32) {
    let mut gains = [0.0; LETTERS];
    sites.iter().for_each(|site| gains[usize::from(site.target)] += site.gain);
    let kept = targets.filter(|target| gains[usize::from(target)] >= 0.0);
    (if kept.is_empty() { targets } else { kept }, kept.total(&gains))
}
