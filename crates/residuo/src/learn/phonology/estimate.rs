//! How a model will do on new words, as estimated on pairs that are held out.

use crate::Report;
use crate::corpus::Pairs;
use crate::report::{counted, percent};
use crate::stats::Split;

/// How models did on pairs that they were not learned from.
#[derive(Clone, Copy)]
pub struct Estimate {
    tested: usize,
    pub wrong: usize,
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

    pub fn report(&self) -> Report {
        let share = |wrong: usize| 1.0 - wrong as f64 / self.tested.max(1) as f64;
        let accuracy = share(self.wrong);
        let copying = share(self.changed);
        let how = if self.complete {
            "by cross-validation".to_owned()
        } else {
            format!("on {} held out of a trial run", counted(self.tested, "pair"))
        };
        let mut text = message!((percent(accuracy)) " right, {how}; copying the input gets ");
        text.push(percent(copying));
        // A model is poor if it makes more than half as many errors as copying does.
        let is_poor = 2 * self.wrong > self.changed;
        if is_poor {
            text.push(message!(
                "\nThis model is poor: it explains few of the changes. The pairs may be too few,\n"
                "or irregular, or split into the wrong symbols (see " [symbols] ")."
            ));
        }
        let mut report = Report::default();
        report.say("New words", text);
        report.fact("held_out_pairs", self.tested);
        report.fact("held_out_accuracy", accuracy);
        report.fact("copying_accuracy", copying);
        report.fact("poor", is_poor);
        report
    }
}
