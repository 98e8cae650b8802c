//! A rule compiled to tables, which rewrites a word in time linear in its length.

use smallvec::SmallVec;

pub use crate::machine::rules::format_1::*;
pub use crate::machine::rules::{Segments, Side, Sweep};
use crate::segments::{Sign, Spec};
use crate::symbol::Symbol;
use crate::transducer::Direction;

/// What a target becomes.
pub type Output = SmallVec<[Symbol; 4]>;

/// What a condition makes of one symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// It is not on the tier, so the search goes on.
    Skip,
    /// The rule does not apply.
    Fail,
    /// The condition holds, and selects this case. Only a trigger selects any but the first.
    Case(u8),
}

impl Verdict {
    /// The verdict of two conditions together.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Case(one), Self::Case(other)) => Self::Case(one.max(other)),
            _ => Self::Fail,
        }
    }
}

/// A condition as a table.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Where it looks.
    pub place: Place,
    /// Its verdict on each symbol.
    pub verdicts: Vec<Verdict>,
    /// Its verdict on the edge of the word.
    pub at_edge: Verdict,
}

impl Probe {
    /// Its verdict on any symbol. One past the alphabet is in no class and on no tier.
    #[inline]
    pub(super) fn judge(&self, symbol: Symbol) -> Verdict {
        let unknown = || if self.place.is_local() { Verdict::Fail } else { Verdict::Skip };
        self.verdicts.get(symbol.index()).copied().unwrap_or_else(unknown)
    }

    /// Its verdict on a target between these two parts of a word. While both only move forward,
    /// `mark` saves it from reading any symbol twice.
    #[inline]
    fn look(&self, before: &[Symbol], after: &[Symbol], mark: &mut Mark) -> Verdict {
        let on_tier = |symbol: &Symbol| self.judge(*symbol) != Verdict::Skip;
        match (self.place.side, self.place.reach) {
            (Side::Left, Reach::Step(steps)) => {
                mark.found = before.iter().rev().nth(usize::from(steps) - 1).copied();
            }
            (Side::Right, Reach::Step(steps)) => {
                mark.found = after.get(usize::from(steps) - 1).copied();
            }
            (Side::Left, reach) => {
                let mut unread = before[mark.length.unwrap_or(0)..].iter().copied();
                mark.length = Some(before.len());
                mark.found = match reach {
                    Reach::Nearest => unread.rfind(on_tier).or(mark.found),
                    _ => mark.found.or_else(|| unread.find(on_tier)),
                };
            }
            (Side::Right, reach) => {
                if mark.length.is_none_or(|length| length > after.len()) {
                    let at = match reach {
                        Reach::Nearest => after.iter().position(on_tier),
                        _ => after.iter().rposition(on_tier),
                    };
                    mark.length = Some(at.map_or(0, |at| after.len() - at));
                    mark.found = at.map(|at| after[at]);
                }
            }
        }
        mark.found.map_or(self.at_edge, |symbol| self.judge(symbol))
    }
}

/// What a probe last found. On the left, `length` is how much it has read; on the right, how far
/// from the end of the word the find stands.
#[derive(Clone, Copy, Default)]
struct Mark {
    length: Option<usize>,
    found: Option<Symbol>,
}

/// Buffers that passes reuse from word to word.
#[derive(Default)]
pub struct Scratch {
    output: Vec<Symbol>,
    marks: Vec<Mark>,
}

/// A compiled rule. One that runs from right to left is stored as its mirror image, so that
/// "left" always means what has been read.
#[derive(Clone, Debug)]
pub struct Pass {
    pub(super) direction: Direction,
    /// Whether probes on the left read the output.
    pub(super) iterative: bool,
    pub(super) probes: Vec<Probe>,
    /// For each symbol, its row of `outputs`. Row 0 is for the gaps, so 0 means no target.
    rows: Vec<u32>,
    pub(super) cases: usize,
    outputs: Vec<Option<Output>>,
    pub(super) inserts: bool,
}

impl Pass {
    /// A pass over `symbols` symbols with these changes in each case. A target of `None` is a
    /// gap; a pass with one has no other. The first change of a target counts.
    pub fn new(
        symbols: usize,
        sweep: Sweep,
        probes: Vec<Probe>,
        cases: Vec<Vec<(Option<Symbol>, Output)>>,
    ) -> Self {
        let count = cases.len();
        let mut rows = vec![0; symbols];
        let mut outputs = vec![None; count];
        for (case, changes) in cases.into_iter().enumerate() {
            for (target, output) in changes {
                let row = target.map_or(0, |target| {
                    if rows[target.index()] == 0 {
                        rows[target.index()] = (outputs.len() / count) as u32;
                        outputs.resize(outputs.len() + count, None);
                    }
                    rows[target.index()]
                });
                outputs[row as usize * count + case].get_or_insert(output);
            }
        }
        let inserts = outputs[..count].iter().any(Option::is_some);
        let direction = Direction::LeftToRight;
        let iterative = sweep != Sweep::Simultaneous;
        let pass = Self { direction, iterative, probes, rows, cases: count, outputs, inserts };
        if sweep == Sweep::RightToLeft { pass.mirrored() } else { pass }
    }

    /// The pass that treats words read from the right as the present one's rule does.
    pub(super) fn mirrored(mut self) -> Self {
        self.direction = Direction::RightToLeft;
        self.probes.iter_mut().for_each(|probe| probe.place.side = probe.place.side.opposite());
        self.outputs.iter_mut().flatten().for_each(|output| output.reverse());
        self
    }

    /// Whether any case changes `symbol`.
    #[inline]
    pub(super) fn targets(&self, symbol: Symbol) -> bool {
        self.rows.get(symbol.index()).is_some_and(|&row| row != 0)
    }

    /// What a target, or a gap, becomes under a verdict, if it changes.
    #[inline]
    pub(super) fn output(&self, target: Option<Symbol>, verdict: Verdict) -> Option<&Output> {
        let Verdict::Case(case) = verdict else { return None };
        let row = target.map_or(0, |target| self.rows[target.index()] as usize);
        self.outputs[row * self.cases + usize::from(case)].as_ref()
    }

    /// Rewrites `word`, and says whether the rule applied anywhere.
    #[inline]
    pub fn apply(&self, word: &mut Vec<Symbol>, scratch: &mut Scratch) -> bool {
        self.trace(word, scratch, |_, _| {})
    }

    /// Like [`Pass::apply`], and tells `applied` each position where it did, with the case. The
    /// position of a gap is that of the symbol after it.
    #[inline]
    pub fn trace(
        &self,
        word: &mut Vec<Symbol>,
        scratch: &mut Scratch,
        applied: impl FnMut(usize, u8),
    ) -> bool {
        (self.inserts || word.iter().any(|&symbol| self.targets(symbol)))
            && self.sweep(word, scratch, applied)
    }

    fn sweep(
        &self,
        word: &mut Vec<Symbol>,
        Scratch { output, marks }: &mut Scratch,
        mut applied: impl FnMut(usize, u8),
    ) -> bool {
        self.direction.orient(word);
        output.clear();
        marks.clear();
        marks.resize(self.probes.len(), Mark::default());
        let width = usize::from(!self.inserts);
        let mut changed = false;
        let sites = word.len() + 1 - width;
        for at in 0..sites {
            let symbol = word.get(at).copied();
            let target = symbol.filter(|_| !self.inserts);
            if target.is_none_or(|target| self.targets(target)) {
                let before = if self.iterative { &output[..] } else { &word[..at] };
                let verdict = self.verdict(before, &word[at + width..], marks);
                if let Verdict::Case(case) = verdict
                    && let Some(written) = self.output(target, verdict)
                {
                    written.iter().for_each(|&symbol| output.push(symbol));
                    let forward = self.direction == Direction::LeftToRight;
                    applied(if forward { at } else { sites - 1 - at }, case);
                    changed = true;
                    if !self.inserts {
                        continue;
                    }
                }
            }
            if let Some(symbol) = symbol {
                output.push(symbol);
            }
        }
        std::mem::swap(word, output);
        self.direction.orient(word);
        changed
    }

    #[inline]
    fn verdict(&self, before: &[Symbol], after: &[Symbol], marks: &mut [Mark]) -> Verdict {
        let mut verdict = Verdict::Case(0);
        for (probe, mark) in self.probes.iter().zip(marks) {
            verdict = verdict.and(probe.look(before, after, mark));
            if verdict == Verdict::Fail {
                break;
            }
        }
        verdict
    }
}

/// For each case of an agreement, the values that it gives its targets.
pub fn agreement_values(features: &[usize], opposite: bool) -> Vec<Vec<Spec>> {
    let values = |case: usize| {
        let sign = |bit| if (case >> bit & 1 == 1) != opposite { Sign::Plus } else { Sign::Minus };
        let spec = |(bit, &feature): (usize, _)| Spec { feature, sign: sign(bit) };
        features.iter().enumerate().map(spec).collect()
    };
    (0..1 << features.len()).map(values).collect()
}
