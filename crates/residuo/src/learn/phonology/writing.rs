//! The shortest way to write a rule as a rule. Its length in bits is what the search charges.

use super::codebook::{Choice, Codebook, DECISIVE};
use super::hypothesis::{Agreement, Branch, Hypothesis, Rewrite, Test, shifted};
use super::pass::{
    Case, Change, Class, Condition, Effect, Place, Reach, Rule, Sweep, Tier, agreement_values,
};
use super::set::{EDGE, GAP, Letter, OTHER, Set, letter};
use super::tuning::{
    CHOICE_BITS, CONDITION_BITS, FARTHEST_BITS, IDENTITY_BITS, IDLE_BITS, MIXTURE_BITS,
    NEAREST_BITS, RULE_BITS, SHIFT_BITS, STEP_BITS,
};
use crate::segments::Spec;

/// Something written, with its cost.
pub struct Priced<T> {
    pub text: T,
    pub bits: f32,
}

/// The cost of a condition at this place, before its classes.
pub fn place_bits(place: Place) -> f32 {
    CONDITION_BITS
        + match place.reach {
            Reach::Step(steps) => STEP_BITS * f32::from(steps),
            Reach::Nearest => NEAREST_BITS,
            Reach::Farthest => FARTHEST_BITS,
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
    pub fn bits(&self, rule: &Hypothesis) -> f32 {
        self.written(rule).bits
    }

    pub fn test_bits(&self, test: &Test) -> f32 {
        place_bits(test.place) + self.naming(test, self.all).bits()
    }

    /// The part of a branching rule's cost that depends on its tier and triggers.
    pub fn trigger_bits(&self, rule: &Hypothesis) -> f32 {
        let test = &rule.tests[0];
        if rule.agreement.is_some() {
            return place_bits(test.place) + self.naming(test, rule.triggers()).bits();
        }
        let mut unclaimed = test.stops(self.all);
        let mut claim = |branch: &Branch| {
            let bits = self.name(branch.triggers & test.class, unclaimed).bits;
            unclaimed = unclaimed - branch.triggers;
            bits + CHOICE_BITS
        };
        let tier_bits =
            if test.place.is_local() { 0.0 } else { self.name(test.tier, self.all).bits };
        place_bits(test.place) + tier_bits + rule.branches.iter().map(&mut claim).sum::<f32>()
    }

    /// The cost of listing one rewrite.
    pub fn listing_bits(&self, rewrite: &Rewrite) -> f32 {
        self.letter_bits * (1 + rewrite.output.len()) as f32
    }

    /// The rule, with no support or example yet.
    pub fn written(&self, rule: &Hypothesis) -> Priced<Rule> {
        let ordinary = &rule.tests[usize::from(rule.is_branching())..];
        let mut conditions: Vec<Condition> =
            ordinary.iter().map(|test| self.condition(test, self.all)).collect();
        let Priced { text: effect, mut bits } = match (&rule.agreement, rule.branches.as_slice()) {
            (_, [only]) => {
                let Priced { text, bits } = self.changes(&only.rewrites);
                Priced { text: Effect::Changes(text), bits }
            }
            (Some(Agreement::Features { features, opposite }), _) => {
                let mut trigger = self.condition(&rule.tests[0], rule.triggers());
                if !trigger.place.is_local() && trigger.tier.is_none() {
                    let tier = std::mem::replace(&mut trigger.class, Class::anything());
                    trigger.tier = Some(Tier::Of(Class { edge: false, ..tier }));
                }
                conditions.insert(0, trigger);
                self.agreement(features.clone(), *opposite, rule.targets())
            }
            _ => {
                let Test { place, tier, .. } = rule.tests[0];
                let tier =
                    (!place.is_local()).then(|| Tier::Of(self.write(self.name(tier, self.all))));
                conditions.insert(0, Condition { place, class: Class::anything(), tier });
                if rule.is_by_identity() {
                    self.identity(rule)
                } else {
                    self.cases(&rule.branches, &rule.tests[0])
                }
            }
        };
        bits += RULE_BITS + ordinary.iter().map(|test| self.test_bits(test)).sum::<f32>();
        bits += if rule.is_branching() { self.trigger_bits(rule) } else { 0.0 };
        bits += if rule.sweep == Sweep::Simultaneous { 0.0 } else { CHOICE_BITS };
        let sweep = rule.sweep;
        let text = Rule { effect, conditions, sweep, stems: Vec::new(), support: 0, example: None };
        Priced { text, bits }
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
        let class = self.write_natural_or(naming.class, test.class, test.place);
        Condition { place: test.place, class, tier }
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
        let mut cases = Vec::new();
        let mut bits = 0.0;
        for branch in branches {
            let members = branch.triggers & test.class;
            let named = self.name(members, test.stops(self.all));
            let triggers = self.write_natural_or(named, members, test.place);
            let changes = self.changes(&branch.rewrites);
            cases.push(Case { triggers, changes: changes.text });
            bits += changes.bits;
        }
        Priced { text: Effect::Cases(cases), bits }
    }

    /// A case for each trigger that is copied or matched. They are priced as the one statement
    /// that they are.
    fn identity(&self, rule: &Hypothesis) -> Priced<Effect> {
        let applies = |branch: &&Branch| {
            !branch.rewrites.is_empty() && branch.triggers.meets(rule.tests[0].class)
        };
        let case = |branch: &Branch| Case {
            triggers: self.write(Choice::listing(branch.triggers)),
            changes: self.list(&branch.rewrites).text,
        };
        let targets = match rule.agreement {
            Some(Agreement::Copy) => self.name(rule.targets(), self.all).bits,
            _ => 0.0,
        };
        let cases = rule.branches.iter().filter(applies).map(case).collect();
        Priced { text: Effect::Cases(cases), bits: IDENTITY_BITS + targets }
    }

    fn agreement(&self, features: Vec<usize>, opposite: bool, targets: Set) -> Priced<Effect> {
        let class = self.targets(&agreement_values(&features, opposite), |target| {
            if targets.has(target) { DECISIVE } else { -DECISIVE }
        });
        let bits = SHIFT_BITS + self.spec_bits * features.len() as f32 + class.bits;
        Priced { text: Effect::Agree { targets: self.write(class), features, opposite }, bits }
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

    /// The different ways in which these rewrites change features.
    pub fn shifts<'s>(&self, rewrites: impl IntoIterator<Item = &'s Rewrite>) -> Vec<Vec<Spec>> {
        let mut shifts = Vec::new();
        for rewrite in rewrites {
            if let Some(result) = rewrite.result()
                && let Some(values) = self.difference(rewrite.target, result)
                && !shifts.contains(&values)
            {
                shifts.push(values);
            }
        }
        shifts
    }

    /// The cheapest way to write these rewrites.
    pub fn changes(&self, rewrites: &[Rewrite]) -> Priced<Vec<Change>> {
        let (deletions, others): (Vec<Rewrite>, Vec<Rewrite>) =
            rewrites.iter().cloned().partition(|rewrite| rewrite.output.is_empty());
        let by_features = self.shifts(&others).into_iter().filter_map(|to| self.shift(&others, to));
        let cheaper =
            |best: Priced<_>, next: Priced<_>| if next.bits < best.bits { next } else { best };
        let mut changes = by_features.fold(self.list(&others), cheaper);
        let targets: Set = rewrites.iter().map(|rewrite| rewrite.target).collect();
        let straddles = targets.meets(self.vowels) && !(targets - self.vowels).is_empty();
        if straddles && changes.text.len() + deletions.len().min(1) > 1 {
            changes.bits += MIXTURE_BITS;
        }
        if !deletions.is_empty() {
            let class =
                self.name(deletions.iter().map(|rewrite| rewrite.target).collect(), self.all);
            changes.text.insert(0, Change::Delete(self.write(class)));
            changes.bits += class.bits + CHOICE_BITS;
        }
        changes
    }

    /// The rewrites as a change to `values`, after a list of those that it does not explain.
    fn shift(&self, rewrites: &[Rewrite], values: Vec<Spec>) -> Option<Priced<Vec<Change>>> {
        let possible = shifted(self.all, &self.counterparts(&values)[..]);
        let (regular, irregular): (Vec<Rewrite>, Vec<Rewrite>) =
            rewrites.iter().cloned().partition(|rewrite| possible.contains(rewrite));
        if regular.len() < 2 {
            return None;
        }
        let class = self.targets(std::slice::from_ref(&values), |target| {
            let has =
                |rewrites: &[Rewrite]| rewrites.iter().any(|rewrite| rewrite.target == target);
            let gain = if has(&regular) { DECISIVE } else { -DECISIVE };
            if has(&irregular) { 0.0 } else { gain }
        });
        let Priced { mut text, bits } = self.list(&irregular);
        let bits = bits + SHIFT_BITS + self.spec_bits * values.len() as f32 + class.bits;
        text.push(Change::Shift(self.write(class), values));
        Some(Priced { text, bits })
    }

    fn list(&self, rewrites: &[Rewrite]) -> Priced<Vec<Change>> {
        let change = |Rewrite { target, output }: &Rewrite| {
            let symbols = output.iter().map(|&item| self.lettering.symbol(letter(item)));
            let output = symbols.collect::<Option<_>>()?;
            match *target {
                GAP => Some(Change::Insert(output)),
                OTHER => None,
                target => Some(Change::Replace(self.lettering.symbol(target)?, output)),
            }
        };
        let bits = rewrites.iter().map(|rewrite| self.listing_bits(rewrite)).sum();
        Priced { text: rewrites.iter().filter_map(change).collect(), bits }
    }
}
