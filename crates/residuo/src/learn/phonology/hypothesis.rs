//! A rule while it is being searched for: plain sets and lists, with no names.

use super::codebook::Codebook;
use super::pass::{Output, Pass, Place, Probe, Side, Sweep, Verdict, agreement_values};
use super::set::{EDGE, GAP, LETTERS, Letter, OTHER, Set, letter, spelt};
use crate::symbol::Symbol;

/// A structural change: `target → output`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rewrite {
    /// A letter, or [`GAP`].
    pub target: Letter,
    pub output: Output,
}

/// A condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub place: Place,
    /// The letters that meet it, which are all on the tier, and perhaps [`EDGE`].
    pub class: Set,
    /// The letters that it stops at, if its place is not local.
    pub tier: Set,
}

/// The rewrites that some triggers cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// It matters only in a rule with several branches.
    pub triggers: Set,
    /// In the order of their targets.
    pub rewrites: Vec<Rewrite>,
}

/// How targets follow their trigger, where one statement covers every trigger.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Agreement {
    /// They take its values of some features, or the opposite ones.
    Features { features: Vec<usize>, opposite: bool },
    /// They become copies of it, as in total assimilation or an echo vowel.
    Copy,
    /// They disappear if they are the same as it, as in degemination.
    Degeminate,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hypothesis {
    pub sweep: Sweep,
    /// With several branches, the first test finds the trigger.
    pub tests: Vec<Test>,
    pub branches: Vec<Branch>,
    /// What the branches were made from, if they were.
    pub agreement: Option<Agreement>,
}

impl Rewrite {
    pub fn new(target: Letter, output: &[Symbol]) -> Self {
        Self { target, output: Output::from_slice(output) }
    }

    /// What it writes, if that is one letter.
    pub fn result(&self) -> Option<Letter> {
        if let [only] = self.output[..] { Some(letter(only)) } else { None }
    }
}

impl Test {
    /// Which of `all` the letters it can find, and the edge.
    pub fn stops(&self, all: Set) -> Set {
        if self.place.is_local() { all } else { self.tier }.with(EDGE)
    }
}

impl Branch {
    /// What a target becomes, if it changes.
    pub fn output(&self, target: Letter) -> Option<&Output> {
        let found = self.rewrites.binary_search_by_key(&target, |rewrite| rewrite.target).ok()?;
        Some(&self.rewrites[found].output)
    }
}

impl Agreement {
    /// One branch for each choice of values, or for each letter.
    pub fn branches(&self, targets: Set, book: &Codebook<'_>) -> Vec<Branch> {
        let by_letter = |rewrites: &dyn Fn(Letter) -> Vec<Rewrite>| {
            let branch = |one| Branch { triggers: Set::EMPTY.with(one), rewrites: rewrites(one) };
            book.all.without(OTHER).iter().map(branch).collect()
        };
        match self {
            Self::Features { features, opposite } => {
                let branch = |(given, found): (Vec<_>, Vec<_>)| Branch {
                    triggers: found.into_iter().fold(book.all, |set, spec| set & book.having(spec)),
                    rewrites: shifted(targets, &book.counterparts(&given)[..]),
                };
                let found = agreement_values(features, false);
                agreement_values(features, *opposite).into_iter().zip(found).map(branch).collect()
            }
            Self::Copy => by_letter(&|trigger| shifted(targets, &[trigger; LETTERS])),
            Self::Degeminate => by_letter(&|trigger| vec![Rewrite::new(trigger, &[])]),
        }
    }
}

/// The rewrites that take each of `targets` to a counterpart other than itself.
pub fn shifted(targets: Set, counterparts: &[Letter]) -> Vec<Rewrite> {
    let rewrite = |target: Letter| {
        let other = counterparts[usize::from(target)];
        (other != target && other != EDGE).then(|| Rewrite::new(target, &[spelt(other)]))
    };
    targets.iter().filter_map(rewrite).collect()
}

/// The sweeps that can make a difference to these conditions.
pub fn sweeps(tests: &[Test]) -> impl Iterator<Item = Sweep> {
    let looks = |side| tests.iter().any(|test| test.place.side == side);
    let forwards = looks(Side::Left).then_some(Sweep::LeftToRight);
    let backwards = looks(Side::Right).then_some(Sweep::RightToLeft);
    [Some(Sweep::Simultaneous), forwards, backwards].into_iter().flatten()
}

impl Hypothesis {
    /// A rule that makes these rewrites everywhere.
    pub fn unconditional(rewrites: impl IntoIterator<Item = Rewrite>) -> Self {
        let mut rewrites = Vec::from_iter(rewrites);
        rewrites.sort_unstable();
        let branches = vec![Branch { triggers: Set::EMPTY, rewrites }];
        Self { sweep: Sweep::Simultaneous, tests: Vec::new(), branches, agreement: None }
    }

    pub fn is_branching(&self) -> bool {
        self.branches.len() > 1
    }

    pub fn rewrites(&self) -> impl Iterator<Item = &Rewrite> {
        self.branches.iter().flat_map(|branch| &branch.rewrites)
    }

    pub fn targets(&self) -> Set {
        self.rewrites().map(|rewrite| rewrite.target).collect()
    }

    /// Every letter that it may write.
    pub fn results(&self) -> Set {
        self.rewrites().flat_map(|rewrite| &rewrite.output).copied().map(letter).collect()
    }

    /// The triggers of all its branches.
    pub fn triggers(&self) -> Set {
        self.branches.iter().fold(Set::EMPTY, |set, branch| set | branch.triggers)
    }

    /// Whether it has a branch for each letter, because it copies or matches its trigger.
    pub fn is_by_identity(&self) -> bool {
        matches!(self.agreement, Some(Agreement::Copy | Agreement::Degeminate))
    }

    pub fn inserts(&self) -> bool {
        self.targets().has(GAP)
    }

    /// Whether it changes a letter wherever that stands, in words spelt with `all`.
    pub fn always_changes(&self, target: Letter, all: Set) -> bool {
        let changes = |branch: usize| self.branches[branch].output(target).is_some();
        match self.tests.as_slice() {
            [] => changes(0),
            [test] => test.stops(all).iter().all(|trigger| {
                test.class.has(trigger) && self.branch_for(trigger).is_some_and(changes)
            }),
            _ => false,
        }
    }

    /// The same rule for some of its targets.
    pub fn restricted(mut self, targets: Set) -> Self {
        for branch in &mut self.branches {
            branch.rewrites.retain(|rewrite| targets.has(rewrite.target));
        }
        self
    }

    /// The same rule without branches that can do nothing; `None` if no other is left.
    pub fn trimmed(mut self) -> Option<Self> {
        let class = self.tests.first().map_or(Set::EMPTY, |test| test.class);
        let can_apply =
            |branch: &Branch| !branch.rewrites.is_empty() && branch.triggers.meets(class);
        if self.is_branching() && self.agreement.is_none() {
            self.branches.retain(can_apply);
            self.tests[0].class = class & self.triggers();
        }
        if self.is_by_identity() && !self.branches.iter().any(can_apply) {
            return None;
        }
        if !sweeps(&self.tests).any(|sweep| sweep == self.sweep) {
            self.sweep = Sweep::Simultaneous;
        }
        (!self.targets().is_empty()).then_some(self)
    }

    /// The position of the branch that a trigger selects.
    pub fn branch_for(&self, trigger: Letter) -> Option<usize> {
        let selects = |branch: &Branch| !self.is_branching() || branch.triggers.has(trigger);
        self.branches.iter().position(selects)
    }

    /// The tables that run it on the words of a sample.
    pub fn pass(&self, book: &Codebook<'_>) -> Pass {
        let size = book.lettering.size();
        let probe = |(position, test): (usize, &Test)| {
            let stops = test.tier.with(EDGE);
            let verdict = |found: Letter| {
                let branch = if position == 0 { self.branch_for(found) } else { Some(0) };
                match branch.filter(|_| test.class.has(found)) {
                    Some(branch) => Verdict::Case(branch as u8),
                    None if test.place.is_local() || stops.has(found) => Verdict::Fail,
                    None => Verdict::Skip,
                }
            };
            let verdicts = Symbol::all(size).map(letter).map(verdict).collect();
            Probe { place: test.place, verdicts, at_edge: verdict(EDGE) }
        };
        let change = |rewrite: &Rewrite| {
            ((rewrite.target != GAP).then(|| spelt(rewrite.target)), rewrite.output.clone())
        };
        let cases = self.branches.iter().map(|branch| branch.rewrites.iter().map(change).collect());
        let probes = self.tests.iter().enumerate().map(probe);
        Pass::new(size, self.sweep, probes.collect(), cases.collect())
    }
}
