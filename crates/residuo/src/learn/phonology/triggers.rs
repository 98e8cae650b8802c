//! Rules whose change depends on their trigger, such as harmony: making one from several plain
//! rules, and finding its tier and its triggers.

use super::codebook::Codebook;
use super::draft::{Agreement, Branch, Draft, Swap, Test, sweeps};
use super::sample::letter;
use super::set::{EDGE, Gains, LETTERS, Letter, Set};
use super::sites::{Layout, Site};
use super::slot::{Spot, Trial};
use super::tiers::{Trails, better};
use crate::machine::rules::{Place, Reach, Side, Sweep};
use crate::segments::{Sign, Spec};

/// The most branches that are made by joining rules.
pub const MAX_BRANCHES: usize = 8;
/// The most triggers of a rule that is suspected of copying or matching them.
const NARROW: usize = 4;
/// The most letters that one search moves on or off a tier.
const STEPS: usize = 6;

/// One rule with the branches of all of `family`, for each condition of `lead` as the trigger.
pub fn joined(lead: &Draft, family: &[&Draft]) -> Vec<Draft> {
    let mut branches: Vec<Branch> = Vec::new();
    for branch in family.iter().flat_map(|draft| &draft.branches) {
        if branches.iter().all(|other| other.swaps != branch.swaps) {
            branches.push(branch.clone());
        }
    }
    let possible = (2..=MAX_BRANCHES).contains(&branches.len());
    let draft =
        |tests| Draft { sweep: lead.sweep, tests, branches: branches.clone(), agreement: None };
    with_each_trigger(lead).filter(|_| possible).map(draft).collect()
}

/// The rules of agreement and disagreement of which `lead` may be a part.
pub fn agreements(lead: &Draft, book: &Codebook<'_>) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let branch = &lead.branches[0];
    for values in book.shifts(&branch.swaps).into_iter().take(2) {
        let features: Vec<usize> = values.iter().map(|spec| spec.feature).collect();
        let unspecified = book.all - book.having(Spec { feature: features[0], sign: Sign::Either });
        let two_way = (lead.targets() & unspecified).is_empty();
        let targets = if two_way { lead.targets() | lead.results() } else { lead.targets() };
        for tests in with_each_trigger(lead) {
            let triggers =
                if lead.is_branching() { branch.triggers & tests[0].class } else { tests[0].class };
            let triggers = triggers - unspecified.with(EDGE);
            let opposite = 2 * (triggers & book.having(values[0])).len() < triggers.len();
            let agreement = Agreement::Features { features: features.clone(), opposite };
            let branches = agreement.branches(targets, book);
            let draft = Draft { sweep: lead.sweep, tests, branches, agreement: Some(agreement) };
            drafts.extend((!triggers.is_empty()).then_some(draft));
        }
    }
    drafts
}

/// The rules that copy or match their trigger, and of which `lead` may be the case for one letter.
pub fn identities(lead: &Draft, book: &Codebook<'_>) -> Vec<Draft> {
    let generalised = |tests: Vec<Test>| {
        let Test { place, class, .. } = tests[0];
        let narrow = class.len() <= NARROW && (place.1 == Reach::Step(1) || lead.inserts());
        let (agreement, target) =
            lead.swaps().filter(|_| narrow).find_map(|(target, output)| match output[..] {
                [] if class.has(*target) => Some((Agreement::Twin, *target)),
                [result] if class.has(letter(result)) => Some((Agreement::Copy, *target)),
                _ => None,
            })?;
        let branches = agreement.branches(Set::EMPTY.with(target), book);
        Some(Draft { sweep: lead.sweep, tests, branches, agreement: Some(agreement) })
    };
    with_each_trigger(lead).filter(|_| lead.agreement.is_none()).filter_map(generalised).collect()
}

/// Rules with a branch for each outcome and no triggers yet, looking left and looking right.
pub fn seeds(outcomes: &[Swap], book: &Codebook<'_>) -> Vec<Draft> {
    let branch = |swap: &Swap| Branch { triggers: Set::EMPTY, swaps: vec![swap.clone()] };
    let mut kinds = vec![(outcomes.iter().map(branch).collect(), None)];
    for agreement in agreements_for(outcomes, book) {
        kinds.push((
            agreement.branches(outcomes.iter().map(|swap| swap.0).collect(), book),
            Some(agreement),
        ));
    }
    let on_both_sides = |(branches, agreement): (Vec<Branch>, Option<_>)| {
        [Side::Left, Side::Right].map(|side| Draft {
            sweep: Sweep::Simultaneous,
            tests: vec![Test {
                place: Place(side, Reach::Nearest),
                class: Set::EMPTY,
                tier: Set::EMPTY,
            }],
            branches: branches.clone(),
            agreement: agreement.clone(),
        })
    };
    kinds.into_iter().flat_map(on_both_sides).collect()
}

/// Agreement and disagreement in the features by which the commonest of these swaps differs.
fn agreements_for(swaps: &[Swap], book: &Codebook<'_>) -> Vec<Agreement> {
    let values = book.shifts(swaps).into_iter().next();
    let features = values.map(|values| values.iter().map(|spec| spec.feature).collect::<Vec<_>>());
    let both = |features: Vec<usize>| {
        [false, true].map(|opposite| Agreement::Features { features: features.clone(), opposite })
    };
    features.into_iter().flat_map(both).collect()
}

/// The conditions of a rule, with each that may be the trigger put first.
fn with_each_trigger(draft: &Draft) -> impl Iterator<Item = Vec<Test>> {
    let candidates = if draft.is_branching() { 1 } else { draft.tests.len() };
    (0..candidates).map(|position| {
        let mut tests = draft.tests.clone();
        tests[..=position].rotate_right(1);
        tests
    })
}

/// Versions of a branching rule with the best tier and triggers for each sweep.
pub fn candidates(trial: &Trial<'_>, draft: &Draft) -> Vec<Draft> {
    let (judge, targets) = (trial.slot.judge, draft.targets());
    let actual = Layout::new(trial);
    let (mut ideal, mut spots, mut gains) = (trial.clone(), Vec::new(), Vec::new());
    for spot in trial.spots().filter(|&spot| targets.has(trial.target(spot))) {
        if actual.meets(&actual.site(spot, draft.sweep, 0.0), &draft.tests[1..]) {
            let mut best =
                (trial.written(spot), trial.written(spot).map_or(0.0, |now| trial.gain(spot, now)));
            best = better(best, (None, 0.0));
            for branch in &draft.branches {
                let output = branch.output(trial.target(spot));
                let gain = output.map_or(0.0, |output| trial.gain(spot, output));
                best = better(best, (output, gain));
                gains.push(gain);
            }
            ideal.set(spot, best.0);
            spots.push(spot);
        }
    }
    let layout = Layout::new(&ideal);
    let best_for = |sweep| {
        let site = |&spot: &Spot| layout.site(spot, sweep, 0.0);
        let sites: Vec<Site> = spots.iter().map(site).collect();
        let draft = Draft { sweep, ..draft.clone() };
        let old = draft.tests[0];
        let distant =
            if old.place.is_local() { Place(old.place.0, Reach::Nearest) } else { old.place };
        let trails = Trails::new(judge, &layout, &sites, distant);
        let assign = |place, tier, found: &mut dyn Iterator<Item = Letter>| {
            let mut tallies = vec![[0.0; LETTERS]; draft.branches.len()];
            for (trigger, gains) in found.zip(gains.chunks_exact(tallies.len())) {
                tallies
                    .iter_mut()
                    .zip(gains)
                    .for_each(|(tally, gain)| tally[usize::from(trigger)] += gain);
            }
            judge.spend(gains.len());
            assigned(&draft, Test { place, class: Set::EMPTY, tier }, &tallies, judge.book)
        };
        let near =
            if old.place.is_local() { old.place } else { Place(old.place.0, Reach::Step(1)) };
        let mut neighbours = sites.iter().map(|site| layout.find(site, near, &Set::EMPTY));
        let local = assign(near, Set::EMPTY, &mut neighbours);
        if draft.is_by_identity() && !draft.inserts() {
            return local.0;
        }
        let own = [old.tier, (targets | draft.results()) & judge.book.all];
        better(
            local,
            best_tier(own, judge.book, |tier| assign(distant, tier, &mut trails.found(tier))),
        )
        .0
    };
    sweeps(&draft.tests[..1]).map(best_for).collect()
}

/// Climbs from the best of some likely tiers, one letter at a time.
fn best_tier(own: [Set; 2], book: &Codebook<'_>, on: impl Fn(Set) -> (Draft, f32)) -> (Draft, f32) {
    let starts = own.into_iter().chain(book.broad_classes());
    let mut best = starts.map(&on).reduce(better).expect("a tier");
    for _ in 0..STEPS {
        let before = best.1;
        for letter in book.all.iter() {
            let next = on(best.0.tests[0].tier.toggled(letter));
            best = better(best, next);
        }
        if best.1 == before {
            break;
        }
    }
    best
}

/// The draft with the best triggers for `test`, given each branch's gain by trigger, and its worth.
fn assigned(draft: &Draft, mut test: Test, tallies: &[Gains], book: &Codebook<'_>) -> (Draft, f32) {
    let mut draft = draft.clone();
    let mut open = test.stops(book.all);
    if draft.agreement.is_some() {
        let branch = |trigger| draft.branch_for(trigger);
        open = open.filter(|trigger| branch(trigger).is_some());
        let gain = |trigger| branch(trigger).map_or(0.0, |at| tallies[at][usize::from(trigger)]);
        test.class = book.choose(&open.gains(gain)).set & open;
    } else {
        for (position, branch) in draft.branches.iter_mut().enumerate() {
            let lead = |trigger| {
                let later = tallies[position + 1..].iter().map(|tally| tally[usize::from(trigger)]);
                tallies[position][usize::from(trigger)] - later.fold(0.0, f32::max)
            };
            branch.triggers = book.choose(&open.gains(lead)).set & open;
            (open, test.class) = (open - branch.triggers, test.class | branch.triggers);
        }
    }
    let gain = |(branch, tally): (&Branch, &Gains)| (branch.triggers & test.class).total(tally);
    let gain: f32 = draft.branches.iter().zip(tallies).map(gain).sum();
    draft.tests[0] = test;
    let worth = gain - book.trigger_bits(&draft);
    (draft, worth)
}
