//! How a model will do on new words, as estimated on stems that are held out.

use crate::Report;
use crate::report::{counted, percent};

/// How models did on pairs that they were not learned from.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub tested: usize,
    pub wrong: usize,
    /// How many of them copying the input gets wrong.
    pub changed: usize,
    /// Whether every pair was tested.
    pub complete: bool,
}

impl Estimate {
    pub fn report(&self) -> Report {
        let share = |wrong: usize| 1.0 - wrong as f64 / self.tested.max(1) as f64;
        let accuracy = share(self.wrong);
        let copying = share(self.changed);
        let how = if self.complete {
            "by cross-validation on unseen stems".to_owned()
        } else {
            format!("on {} whose stems a trial run did not see", counted(self.tested, "pair"))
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
