//! Finding where a rule applies, given what it changes.
//!
//! Each site has a gain, so the task is to find the few conditions that keep the gaining sites and
//! shut out the losing ones. They are grown one at a time with the two kinds of site weighted
//! equally, because no single condition may pay for itself, and then polished at the true weights.

use super::hypothesis::{Hypothesis, Test, sweeps};
use super::pass::{MAX_STEP, Output, Place, Reach, Side};
use super::scored::Scored;
use super::set::{LETTERS, Set};
use super::sites::{Environments, Site, thinned};
use super::slot::{Spot, Trial};
use super::tiers::Projections;
use super::tuning::{
    COMMON_BITS, LEAST_SAVING, MAX_TESTS, POLISHING_ROUNDS, TIER_SITES, TWIN_RARITY,
};
use super::writing::place_bits;

/// Versions of `rule` whose conditions are grown from nothing.
pub fn grown(trial: &Trial<'_>, rule: &Hypothesis) -> Vec<Hypothesis> {
    let targets = rule.targets();
    let grow = |fitter: &Fitter<'_>| vec![fitter.grow(targets, false), fitter.grow(targets, true)];
    let gains = gains(trial, rule);
    readings(trial, gains).iter().flat_map(|gains| fitted(trial, rule, gains, grow)).collect()
}

/// Versions of `rule` whose conditions are improved from its own.
pub fn polished(trial: &Trial<'_>, rule: &Hypothesis) -> Vec<Hypothesis> {
    let tests = rule.tests[usize::from(rule.is_branching())..].to_vec();
    let own = Fit { tests, targets: rule.targets() };
    fitted(trial, rule, &gains(trial, rule), |_| vec![own.clone()])
}

/// A spot at which a change matters, with what would be written there and what that gains.
#[derive(Clone, Copy)]
struct Opportunity<'a> {
    spot: Spot,
    output: &'a Output,
    gain: f32,
}

fn gains<'a>(trial: &Trial<'_>, rule: &'a Hypothesis) -> Vec<Opportunity<'a>> {
    let targets = rule.targets();
    let environments = rule.is_branching().then(|| Environments::new(trial));
    let opportunity = |spot: Spot| {
        let branch = match &environments {
            Some(environments) => {
                environments.branch(&environments.site(spot, rule.sweep, 0.0), rule, 1)?
            }
            None => 0,
        };
        let output = rule.branches[branch].output(trial.target(spot))?;
        let gain = trial.gain(spot, output);
        (gain != 0.0).then_some(Opportunity { spot, output, gain })
    };
    trial.spots().filter(|&spot| targets.has(trial.target(spot))).filter_map(opportunity).collect()
}

/// Inserting a letter on either side of its like has one result, and so has deleting either of two
/// like letters. Where that is common, the gains are read twice: for the first and for the last.
fn readings<'a>(trial: &Trial<'_>, gains: Vec<Opportunity<'a>>) -> Vec<Vec<Opportunity<'a>>> {
    let are_twins = |one: &Opportunity<'_>, next: &Opportunity<'_>| {
        let Spot { word, at } = one.spot;
        let input = &trial.slot.inputs[word];
        match one.output.as_slice() {
            _ if one.gain <= 0.0 || (word, at + 1) != (next.spot.word, next.spot.at) => false,
            [] => input[at] == input[at + 1],
            inserted => trial.inserts && inserted == [input[at]],
        }
    };
    let runs = || gains.chunk_by(are_twins);
    let gaining = runs().filter(|run| run[0].gain > 0.0).count();
    if TWIN_RARITY * runs().filter(|run| run.len() > 1).count() <= gaining {
        return vec![gains];
    }
    vec![runs().map(|run| run[0]).collect(), runs().map(|run| run[run.len() - 1]).collect()]
}

/// The rules that are reached from some starts, and the best of them with each other sweep.
fn fitted(
    trial: &Trial<'_>,
    rule: &Hypothesis,
    gains: &[Opportunity<'_>],
    starts: impl Fn(&Fitter<'_>) -> Vec<Fit>,
) -> Vec<Hypothesis> {
    // An iterative rule is fitted to the words as it should write them, not as it does so far.
    let mut ideal = trial.clone();
    for &Opportunity { spot, output, gain } in gains {
        ideal.set(spot, (gain > 0.0).then_some(output));
    }
    let environments = Environments::new(&ideal);
    let fitter = |sweep| Fitter {
        environments: &environments,
        sites: gains.iter().map(|at| environments.site(at.spot, sweep, at.gain)).collect(),
        own: (rule.targets() | rule.results()) & environments.scorer.book.all,
    };
    let with = |sweep, fit: &Fit| {
        let tests = [&rule.tests[..usize::from(rule.is_branching())], &fit.tests].concat();
        Hypothesis { sweep, tests, ..rule.clone() }.restricted(fit.targets)
    };
    let first = fitter(rule.sweep);
    let fits = first.fits(starts(&first));
    let mut rules: Vec<Hypothesis> = fits.iter().map(|fit| with(rule.sweep, fit)).collect();
    if !rule.is_branching() {
        for sweep in sweeps(&fits[0].tests).filter(|&sweep| sweep != rule.sweep) {
            rules.push(with(sweep, &fitter(sweep).polish(fits[0].clone(), false).value));
        }
    }
    rules
}

/// Conditions, and the targets that gain under them.
#[derive(Clone, PartialEq)]
struct Fit {
    tests: Vec<Test>,
    targets: Set,
}

struct Fitter<'a> {
    environments: &'a Environments<'a>,
    sites: Vec<Site>,
    /// The letters that the rule reads and writes, which are a likely tier.
    own: Set,
}

impl Fitter<'_> {
    /// The distinct results of polishing `starts`, best first.
    fn fits(&self, mut starts: Vec<Fit>) -> Vec<Fit> {
        starts.dedup();
        let mut fits: Vec<_> = starts.into_iter().map(|fit| self.polish(fit, false)).collect();
        fits.sort_by(|one, other| other.worth.total_cmp(&one.worth));
        fits[0] = self.polish(fits[0].value.clone(), true);
        fits.dedup_by(|one, other| one.value == other.value);
        fits.into_iter().map(|fit| fit.value).collect()
    }

    fn matching(&self, fit: &Fit) -> Vec<Site> {
        self.environments.scorer.spend(self.sites.len() * (1 + fit.tests.len()));
        let matches = |site: &&Site| {
            fit.targets.has(site.target) && self.environments.meets(site, &fit.tests)
        };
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
            let test = self.best_test(&sites, &fit.tests, None, distant);
            let fewer = gaining_targets(&sites, fit.targets);
            let listing = self.environments.scorer.book.letter_bits
                * (fit.targets - fewer.value).len() as f32;
            match test.value {
                _ if fewer.worth - listing > test.worth + LEAST_SAVING => fit.targets = fewer.value,
                Some(test) => fit.tests.push(test),
                None => break,
            }
        }
        fit.targets = targets;
        fit.targets = gaining_targets(&self.matching(&fit), targets).value;
        fit
    }

    /// Replaces, drops and adds conditions while that helps.
    /// `distant` also looks for new tiers, which is slow.
    fn polish(&self, mut fit: Fit, distant: bool) -> Scored<Fit> {
        for round in 0..POLISHING_ROUNDS {
            let before = fit.clone();
            let distant = distant && round == 0;
            for position in (0..fit.tests.len()).rev() {
                let old = fit.tests.remove(position);
                let new = self.best_test(&self.matching(&fit), &fit.tests, Some(old), distant);
                fit.tests.splice(position..position, new.value);
            }
            if fit.tests.len() < MAX_TESTS {
                let new = self.best_test(&self.matching(&fit), &fit.tests, None, distant);
                fit.tests.extend(new.value);
            }
            fit.targets = gaining_targets(&self.matching(&fit), fit.targets).value;
            if fit == before {
                break;
            }
        }
        fit.tests.sort_by_key(|test| (test.place.reach, test.place.side));
        let gain: f32 = self.matching(&fit).iter().map(|site| site.gain).sum();
        let bits: f32 =
            fit.tests.iter().map(|test| self.environments.scorer.book.test_bits(test)).sum();
        Scored { value: fit, worth: gain - bits }
    }

    /// The best condition to add to `others`, or none.
    fn best_test(
        &self,
        sites: &[Site],
        others: &[Test],
        old: Option<Test>,
        distant: bool,
    ) -> Scored<Option<Test>> {
        let book = self.environments.scorer.book;
        let (gained, lost) = masses(sites);
        let mut best = Scored { value: None, worth: gained - lost };
        let offer = |best: &mut Scored<_>, Scored { value: test, worth }: Scored<Test>| {
            if !test.class.is_empty() {
                *best = best.or_better(Scored { value: Some(test), worth });
            }
        };
        let projections = |sites: &[Site], place| Projections::new(self.environments, sites, place);
        if let Some(old) = old.filter(|old| !old.place.is_local()) {
            offer(&mut best, projections(sites, old.place).improve(old));
        }
        let hopeful =
            |best: &Scored<_>, place| gained - place_bits(place) - COMMON_BITS > best.worth;
        let both_sides = |reach| [Side::Left, Side::Right].map(|side| Place { side, reach });
        for place in (1..=MAX_STEP).map(Reach::Step).flat_map(both_sides) {
            if hopeful(&best, place) && others.iter().all(|other| other.place != place) {
                let gains = self.environments.tally(sites, place, &Set::EMPTY);
                let class = book.choose(&gains);
                let test = Test { place, class: class.set, tier: Set::EMPTY };
                let worth = class.set.total(&gains) - class.bits - place_bits(place);
                offer(&mut best, Scored { value: test, worth });
            }
        }
        if distant {
            let few = thinned(sites, TIER_SITES);
            let places = [Reach::Nearest, Reach::Farthest].into_iter().flat_map(both_sides);
            let search = |place| projections(&few, place).search(self.own);
            let found = places.filter(|&place| hopeful(&best, place)).map(search);
            if let Some(mut found) = found.reduce(Scored::or_better) {
                if few.len() < sites.len() {
                    found = projections(sites, found.value.place).improve(found.value);
                }
                offer(&mut best, found);
            }
        }
        best
    }
}

/// What the gaining sites gain, and what the others lose.
fn masses(sites: &[Site]) -> (f32, f32) {
    let gained = sites.iter().map(|site| site.gain.max(0.0)).sum();
    let lost = sites.iter().map(|site| (-site.gain).max(0.0)).sum();
    (gained, lost)
}

/// Those of `targets` that do not lose, and what they gain.
fn gaining_targets(sites: &[Site], targets: Set) -> Scored<Set> {
    let mut gains = [0.0; LETTERS];
    sites.iter().for_each(|site| gains[usize::from(site.target)] += site.gain);
    let kept = targets.filter(|target| gains[usize::from(target)] >= 0.0);
    Scored { value: if kept.is_empty() { targets } else { kept }, worth: kept.total(&gains) }
}
