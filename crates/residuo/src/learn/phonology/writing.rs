//! The shortest way to write a draft as a rule. Its length in bits is what the search charges.

use super::codebook::{Choice, Codebook, DECISIVE};
use super::draft::{Agreement, Branch, Draft, Swap, Test, shifted};
use super::sample::letter;
use super::set::{EDGE, GAP, Letter, OTHER, Set};
use crate::machine::rules::{
    Case, Change, Class, Condition, Effect, Place, Reach, Rule, Sweep, Tier, agreement_values,
};
use crate::segments::Spec;

/// The cost of having one more rule.
const RULE_BITS: f32 = 6.0;
/// The cost of having one more condition, before its place. It keeps one stray pair from paying for one.
const CONDITION_BITS: f32 = 9.0;
/// The cost of saying that a change is by features. It keeps a change of one letter as it is.
const SHIFT_BITS: f32 = 3.0;
/// The cost of listing changes of vowels and of consonants together, which is seldom one process.
const MIXTURE_BITS: f32 = 20.0;
/// The cost of saying that a target copies or matches its trigger.
const IDENTITY_BITS: f32 = 8.0;
/// The cost of a choice between a few alternatives.
const CHOICE_BITS: f32 = 1.0;
/// What a class of targets loses for each member that the change cannot apply to.
const IDLE_BITS: f32 = 0.5;

/// Something written, with its cost.
type Priced<T> = (T, f32);

/// The cost of a condition at this place, before its classes.
pub fn place_bits(place: Place) -> f32 {
    CONDITION_BITS
        + match place.1 {
            Reach::Step(steps) => 3.0 * f32::from(steps),
            Reach::Nearest => 6.0,
            Reach::Farthest => 10.0,
        }
}

/// How a test's classes are named.
struct Naming {
    class: Choice,
    tier: Option<Choice>,
    /// Whether `tier` names only the blockers.
    blockers: bool,
}

impl Naming {
    fn bits(&self) -> f32 {
        self.class.bits + self.tier.map_or(0.0, |tier| tier.bits + CHOICE_BITS)
    }
}

impl Codebook<'_> {
    pub fn bits(&self, draft: &Draft) -> f32 {
        self.rule(draft).1
    }

    pub fn test_bits(&self, test: &Test) -> f32 {
        place_bits(test.place) + self.naming(test, self.all).bits()
    }

    /// The part of a branching rule's cost that depends on its tier and triggers.
    pub fn trigger_bits(&self, draft: &Draft) -> f32 {
        let test = &draft.tests[0];
        if draft.agreement.is_some() {
            return place_bits(test.place) + self.naming(test, draft.triggers()).bits();
        }
        let mut unclaimed = test.stops(self.all);
        let mut claim = |branch: &Branch| {
            let bits = self.name(branch.triggers & test.class, unclaimed).bits;
            unclaimed = unclaimed - branch.triggers;
            bits + CHOICE_BITS
        };
        let tier_bits =
            if test.place.is_local() { 0.0 } else { self.name(test.tier, self.all).bits };
        place_bits(test.place) + tier_bits + draft.branches.iter().map(&mut claim).sum::<f32>()
    }

    pub fn swap_bits(&self, swaps: &[Swap]) -> f32 {
        self.changes(swaps).1
    }

    /// The cost of listing one swap.
    pub fn listing_bits(&self, (_, output): &Swap) -> f32 {
        self.letter_bits * (1 + output.len()) as f32
    }

    /// The rule, with no support or example yet.
    pub fn rule(&self, draft: &Draft) -> Priced<Rule> {
        let ordinary = &draft.tests[usize::from(draft.is_branching())..];
        let mut conditions: Vec<Condition> =
            ordinary.iter().map(|test| self.condition(test, self.all)).collect();
        let (effect, mut bits) = match (&draft.agreement, draft.branches.as_slice()) {
            (_, [only]) => {
                let (changes, bits) = self.changes(&only.swaps);
                (Effect::Changes(changes), bits)
            }
            (Some(Agreement::Features { features, opposite }), _) => {
                let mut trigger = self.condition(&draft.tests[0], draft.triggers());
                if !trigger.place.is_local() && trigger.tier.is_none() {
                    let tier = std::mem::replace(&mut trigger.class, Class::anything());
                    trigger.tier = Some(Tier::Of(Class { edge: false, ..tier }));
                }
                conditions.insert(0, trigger);
                self.agreement(features.clone(), *opposite, draft.targets())
            }
            _ => {
                let Test { place, tier, .. } = draft.tests[0];
                let tier =
                    (!place.is_local()).then(|| Tier::Of(self.write(self.name(tier, self.all))));
                conditions.insert(0, Condition { place, class: Class::anything(), tier });
                if draft.is_by_identity() {
                    self.identity(draft)
                } else {
                    self.cases(&draft.branches, &draft.tests[0])
                }
            }
        };
        bits += RULE_BITS + ordinary.iter().map(|test| self.test_bits(test)).sum::<f32>();
        bits += if draft.is_branching() { self.trigger_bits(draft) } else { 0.0 };
        bits += if draft.sweep == Sweep::Simultaneous { 0.0 } else { CHOICE_BITS };
        (
            Rule {
                effect,
                conditions,
                sweep: draft.sweep,
                stems: Vec::new(),
                support: 0,
                example: None,
            },
            bits,
        )
    }

    /// Names a test's classes. Only the letters of `triggers` can meet it, whatever its class.
    fn naming(&self, test: &Test, triggers: Set) -> Naming {
        let class_within = |scope: Set| self.name(test.class, (scope & triggers).with(EDGE));
        if test.place.is_local() {
            return Naming { class: class_within(self.all), tier: None, blockers: false };
        }
        let tier = Some(self.name(test.tier, self.all));
        let by_tier = Naming { class: class_within(test.tier), tier, blockers: false };
        let blockers = test.tier - test.class;
        let by_blockers = Naming {
            class: self.name(test.class, self.all.with(EDGE)),
            tier: (!blockers.is_empty()).then(|| self.name(blockers, self.all - test.class)),
            blockers: true,
        };
        if by_tier.bits() <= by_blockers.bits() { by_tier } else { by_blockers }
    }

    fn condition(&self, test: &Test, triggers: Set) -> Condition {
        let naming = self.naming(test, triggers);
        let kind = if naming.blockers { Tier::BlockedBy } else { Tier::Of };
        let tier = naming.tier.map(|tier| kind(self.write(tier)));
        Condition {
            place: test.place,
            class: self.write_natural_or(naming.class, test.class, test.place),
            tier,
        }
    }

    /// A class by its features, or else as a list of just the `members` that matter.
    fn write_natural_or(&self, class: Choice, members: Set, place: Place) -> Class {
        let nearly_all = (self.all - class.set).len() < members.len() / 2;
        let named = self.is_natural(class)
            || nearly_all && (place.is_local() || 2 * members.len() > self.all.len());
        self.write(if named { class } else { Choice::listing(members) })
    }

    /// The cases, priced without their triggers. Each names its own triggers in full, so that a
    /// reader need not subtract the earlier ones.
    fn cases(&self, branches: &[Branch], test: &Test) -> Priced<Effect> {
        let (mut cases, mut bits) = (Vec::new(), 0.0);
        for branch in branches {
            let triggers = branch.triggers & test.class;
            let (changes, change_bits) = self.changes(&branch.swaps);
            let named = self.name(triggers, test.stops(self.all));
            cases.push(Case {
                triggers: self.write_natural_or(named, triggers, test.place),
                changes,
            });
            bits += change_bits;
        }
        (Effect::Cases(cases), bits)
    }

    /// A case for each trigger that is copied or matched. They are priced as the one statement
    /// that they are.
    fn identity(&self, draft: &Draft) -> Priced<Effect> {
        let applies = |branch: &&Branch| {
            !branch.swaps.is_empty() && !(branch.triggers & draft.tests[0].class).is_empty()
        };
        let case = |branch: &Branch| Case {
            triggers: self.write(Choice::listing(branch.triggers)),
            changes: self.list(&branch.swaps).0,
        };
        let targets = match draft.agreement {
            Some(Agreement::Copy) => self.name(draft.targets(), self.all).bits,
            _ => 0.0,
        };
        (
            Effect::Cases(draft.branches.iter().filter(applies).map(case).collect()),
            IDENTITY_BITS + targets,
        )
    }

    fn agreement(&self, features: Vec<usize>, opposite: bool, targets: Set) -> Priced<Effect> {
        let class = self.targets(&agreement_values(&features, opposite), |target| {
            if targets.has(target) { DECISIVE } else { -DECISIVE }
        });
        let bits = SHIFT_BITS + self.spec_bits * features.len() as f32 + class.bits;
        (Effect::Agree { targets: self.write(class), features, opposite }, bits)
    }

    /// The best class of targets for a change to any of these lists of values, given the gain of
    /// each letter that would change.
    pub fn targets(&self, changes: &[Vec<Spec>], mut gain: impl FnMut(Letter) -> f32) -> Choice {
        let tables: Vec<_> = changes.iter().map(|values| self.counterparts(values)).collect();
        self.choose(&self.all.gains(|target| {
            let results = tables.iter().map(|table| table[usize::from(target)]);
            if results.clone().any(|result| result != EDGE && result != target) {
                gain(target)
            } else if results.clone().all(|result| result == target) {
                0.0
            } else {
                -IDLE_BITS
            }
        }))
    }

    /// The different ways in which these swaps change features.
    pub fn shifts<'s>(&self, swaps: impl IntoIterator<Item = &'s Swap>) -> Vec<Vec<Spec>> {
        let mut shifts = Vec::new();
        for (target, output) in swaps {
            if let &[result] = output.as_slice()
                && let Some(values) = self.difference(*target, letter(result))
                && !shifts.contains(&values)
            {
                shifts.push(values);
            }
        }
        shifts
    }

    fn changes(&self, swaps: &[Swap]) -> Priced<Vec<Change>> {
        let (deletions, others): (Vec<Swap>, Vec<Swap>) =
            swaps.iter().cloned().partition(|swap| swap.1.is_empty());
        let by_features = self.shifts(&others).into_iter().filter_map(|to| self.shift(&others, to));
        let (mut changes, mut bits) = by_features
            .fold(self.list(&others), |best, next| if next.1 < best.1 { next } else { best });
        let targets: Set = swaps.iter().map(|swap| swap.0).collect();
        let straddles = !(targets & self.group).is_empty() && !(targets - self.group).is_empty();
        bits += if straddles && changes.len() + deletions.len().min(1) > 1 {
            MIXTURE_BITS
        } else {
            0.0
        };
        if !deletions.is_empty() {
            let class = self.name(deletions.iter().map(|swap| swap.0).collect(), self.all);
            changes.insert(0, Change::Delete(self.write(class)));
            bits += class.bits + CHOICE_BITS;
        }
        (changes, bits)
    }

    /// The swaps as a change to `values`, after a list of those that it does not explain.
    fn shift(&self, swaps: &[Swap], values: Vec<Spec>) -> Option<Priced<Vec<Change>>> {
        let possible = shifted(self.all, &self.counterparts(&values)[..]);
        let (regular, irregular): (Vec<Swap>, Vec<Swap>) =
            swaps.iter().cloned().partition(|swap| possible.contains(swap));
        if regular.len() < 2 {
            return None;
        }
        let class = self.targets(std::slice::from_ref(&values), |target| {
            let has = |swaps: &[Swap]| swaps.iter().any(|swap| swap.0 == target);
            if has(&irregular) {
                0.0
            } else if has(&regular) {
                DECISIVE
            } else {
                -DECISIVE
            }
        });
        let (mut changes, bits) = self.list(&irregular);
        let bits = bits + SHIFT_BITS + self.spec_bits * values.len() as f32 + class.bits;
        changes.push(Change::Shift(self.write(class), values));
        Some((changes, bits))
    }

    fn list(&self, swaps: &[Swap]) -> Priced<Vec<Change>> {
        let change = |(target, output): &Swap| {
            let symbols = output.iter().map(|&item| self.lettering.symbol(letter(item)));
            let output = symbols.collect::<Option<_>>()?;
            match *target {
                GAP => Some(Change::Insert(output)),
                OTHER => None,
                target => Some(Change::Replace(self.lettering.symbol(target)?, output)),
            }
        };
        let bits = swaps.iter().map(|swap| self.listing_bits(swap)).sum();
        (swaps.iter().filter_map(change).collect(), bits)
    }
}
