//! A rule while it is being searched for: plain sets and lists, with no names.

use super::codebook::Codebook;
use super::sample::{letter, spelt};
use super::set::{EDGE, GAP, LETTERS, Letter, OTHER, Set};
use crate::machine::rules::{Output, Pass, Place, Probe, Side, Sweep, Verdict, agreement_values};
use crate::symbol::Symbol;

/// A target, or [`GAP`], and what it becomes.
pub type Swap = (Letter, Output);

/// A condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub place: Place,
    /// The letters that meet it, which are all on the tier, and perhaps [`EDGE`].
    pub class: Set,
    /// The letters that it stops at, if its place is not local.
    pub tier: Set,
}

/// The swaps that some triggers cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// It matters only in a rule with several branches.
    pub triggers: Set,
    /// In the order of their targets.
    pub swaps: Vec<Swap>,
}

/// How targets follow their trigger, where one statement covers every trigger.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Agreement {
    /// They take its values of some features, or the opposite ones.
    Features { features: Vec<usize>, opposite: bool },
    /// They become copies of it, as in total assimilation or an echo vowel.
    Copy,
    /// They disappear if they are the same as it, as in degemination.
    Twin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Draft {
    pub sweep: Sweep,
    /// With several branches, the first test finds the trigger.
    pub tests: Vec<Test>,
    pub branches: Vec<Branch>,
    /// What the branches were made from, if they were.
    pub agreement: Option<Agreement>,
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
        let found = self.swaps.binary_search_by_key(&target, |swap| swap.0).ok()?;
        Some(&self.swaps[found].1)
    }
}

impl Agreement {
    /// One branch for each choice of values, or for each letter.
    pub fn branches(&self, targets: Set, book: &Codebook<'_>) -> Vec<Branch> {
        let by_letter = |swaps: &dyn Fn(Letter) -> Vec<Swap>| {
            let branch =
                |trigger| Branch { triggers: Set::EMPTY.with(trigger), swaps: swaps(trigger) };
            book.all.without(OTHER).iter().map(branch).collect()
        };
        match self {
            Self::Features { features, opposite } => {
                let branch = |(given, found): (Vec<_>, Vec<_>)| Branch {
                    triggers: found.into_iter().fold(book.all, |set, spec| set & book.having(spec)),
                    swaps: shifted(targets, &book.counterparts(&given)[..]),
                };
                let found = agreement_values(features, false);
                agreement_values(features, *opposite).into_iter().zip(found).map(branch).collect()
            }
            Self::Copy => by_letter(&|trigger| shifted(targets, &[trigger; LETTERS])),
            Self::Twin => by_letter(&|trigger| vec![(trigger, Output::new())]),
        }
    }
}

/// The swaps that take each of `targets` to a counterpart other than itself.
pub fn shifted(targets: Set, counterparts: &[Letter]) -> Vec<Swap> {
    let swap = |target: Letter| {
        let other = counterparts[usize::from(target)];
        (other != target && other != EDGE).then(|| (target, Output::from_slice(&[spelt(other)])))
    };
    targets.iter().filter_map(swap).collect()
}

/// The sweeps that can make a difference to these conditions.
pub fn sweeps(tests: &[Test]) -> impl Iterator<Item = Sweep> {
    let looks = |side| tests.iter().any(|test| test.place.0 == side);
    let iterative = [(Side::Left, Sweep::LeftToRight), (Side::Right, Sweep::RightToLeft)];
    let iterative = iterative.into_iter().filter(move |&(side, _)| looks(side)).map(|pair| pair.1);
    [Sweep::Simultaneous].into_iter().chain(iterative)
}

impl Draft {
    /// A rule that makes these swaps everywhere.
    pub fn unconditional(swaps: Vec<Swap>) -> Self {
        let branches = vec![Branch { triggers: Set::EMPTY, swaps }];
        Self { sweep: Sweep::Simultaneous, tests: Vec::new(), branches, agreement: None }
    }

    pub fn is_branching(&self) -> bool {
        self.branches.len() > 1
    }

    pub fn swaps(&self) -> impl Iterator<Item = &Swap> {
        self.branches.iter().flat_map(|branch| &branch.swaps)
    }

    pub fn targets(&self) -> Set {
        self.swaps().map(|swap| swap.0).collect()
    }

    /// Every letter that it may write.
    pub fn results(&self) -> Set {
        self.swaps().flat_map(|swap| &swap.1).copied().map(letter).collect()
    }

    /// The triggers of all its branches.
    pub fn triggers(&self) -> Set {
        self.branches.iter().fold(Set::EMPTY, |set, branch| set | branch.triggers)
    }

    /// Whether it has a branch for each letter, because it copies or matches its trigger.
    pub fn is_by_identity(&self) -> bool {
        matches!(self.agreement, Some(Agreement::Copy | Agreement::Twin))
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
            branch.swaps.retain(|swap| targets.has(swap.0));
        }
        self
    }

    /// The same rule without branches that can do nothing; `None` if no other is left.
    pub fn trimmed(mut self) -> Option<Self> {
        if self.is_branching() && self.agreement.is_none() {
            let class = self.tests[0].class;
            self.branches.retain(|one| !one.swaps.is_empty() && !(one.triggers & class).is_empty());
            self.tests[0].class = class & self.triggers();
        }
        if self.is_by_identity() {
            let class = self.tests[0].class;
            self.branches
                .iter()
                .find(|one| !one.swaps.is_empty() && !(one.triggers & class).is_empty())?;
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

    /// The tables that run it on words spelt in `size` letters.
    pub fn pass(&self, size: usize) -> Pass {
        let probe = |(position, test): (usize, &Test)| {
            let verdict = |found: Letter| {
                let branch = if position == 0 { self.branch_for(found) } else { Some(0) };
                match branch.filter(|_| test.class.has(found)) {
                    Some(branch) => Verdict::Case(branch as u8),
                    None if test.place.is_local() || test.tier.with(EDGE).has(found) => {
                        Verdict::Fail
                    }
                    None => Verdict::Skip,
                }
            };
            let verdicts = Symbol::all(size).map(letter).map(verdict).collect();
            Probe { place: test.place, verdicts, at_edge: verdict(EDGE) }
        };
        let change =
            |(target, output): &Swap| ((*target != GAP).then(|| spelt(*target)), output.clone());
        let cases = self.branches.iter().map(|branch| branch.swaps.iter().map(change).collect());
        Pass::new(
            size,
            self.sweep,
            self.tests.iter().enumerate().map(probe).collect(),
            cases.collect(),
        )
    }
}
