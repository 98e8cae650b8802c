//! Setting pairs aside, to estimate how a model will do on new words.

use crate::Report;
use crate::corpus::Pairs;
use crate::report::{counted, percent};

/// One part in so many is set aside.
const PARTS: usize = 5;
/// The most pairs that are set aside.
const MOST_TESTED: usize = 2000;
/// Other parts take their turn until so many pairs have been tested.
const ENOUGH_TESTED: usize = 150;
/// The seed of the shuffle. The pairs are sorted before it, so the order of rows has no effect.
const SEED: u64 = 0;

/// The positions of some pairs to learn from, and of the others.
pub struct Split {
    pub training: Vec<usize>,
    pub tested: Vec<usize>,
}

/// The splits of `count` pairs. No pair is tested twice, and there is at least one split.
pub fn splits(count: usize) -> Vec<Split> {
    let mut order: Vec<usize> = (0..count).collect();
    let mut random = fastrand::Rng::with_seed(SEED);
    for last in 1..count {
        order.swap(last, random.u64(..=last as u64) as usize);
    }
    let size = count.div_ceil(PARTS).clamp(1, MOST_TESTED);
    let split = |start: usize| {
        let mut training = order.clone();
        let tested = training.drain(start..count.min(start + size)).collect();
        Split { training, tested }
    };
    (0..count.clamp(1, ENOUGH_TESTED)).step_by(size).map(split).collect()
}

/// How models did on pairs that they were not learned from.
#[derive(Clone, Copy)]
pub struct Estimate {
    tested: usize,
    wrong: usize,
    /// How many of them copying the input gets wrong.
    changed: usize,
    /// Whether every pair was tested.
    complete: bool,
}

impl Estimate {
    /// The estimate for models that got `wrong` of the tested pairs of these splits wrong.
    pub fn new(pairs: &Pairs, splits: &[Split], wrong: usize) -> Self {
        let tested = splits.iter().flat_map(|split| &split.tested);
        let changed = tested.clone().filter(|&&at| pairs.inputs[at] != pairs.outputs[at]).count();
        let tested = tested.count();
        Self { tested, wrong, changed, complete: tested == pairs.len() }
    }

    pub fn wrong(&self) -> usize {
        self.wrong
    }

    /// Whether a tenth or more of the pairs were wrong.
    pub fn leaves_room(&self) -> bool {
        self.wrong > 0 && 10 * self.wrong >= self.tested
    }

    /// Whether the models made more than half as many errors as copying does.
    fn is_poor(&self) -> bool {
        2 * self.wrong > self.changed
    }

    pub fn report(&self) -> Report {
        let share = |wrong: usize| 1.0 - wrong as f64 / self.tested.max(1) as f64;
        let (accuracy, copying) = (share(self.wrong), share(self.changed));
        let how = if self.complete {
            "by cross-validation".to_owned()
        } else {
            format!("on {} held out of a trial run", counted(self.tested, "pair"))
        };
        let mut text = format!(
            "{} right, {how}; copying the input gets {}",
            percent(accuracy),
            percent(copying)
        );
        if self.is_poor() {
            text.push_str(
                "\nThis model is poor: it explains few of the changes. The pairs may be too few,\n\
                 or irregular, or split into the wrong symbols (see --symbols).",
            );
        }
        let mut report = Report::default();
        report.say("New words", text);
        report.fact("held_out_pairs", self.tested);
        report.fact("held_out_accuracy", accuracy);
        report.fact("copying_accuracy", copying);
        report.fact("poor", self.is_poor());
        report
    }
}
