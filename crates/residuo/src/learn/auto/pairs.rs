//! Choosing a model of pairs.

use super::{structures, tuning};
use crate::corpus::Pairs;
use crate::learn::phonology::Phonology;
use crate::learn::{Learn, Learned, Training};
use crate::stats::Groups;
use crate::{Context, Report, Result};

/// Rules, unless a transducer over a plain structure predicts clearly better.
pub fn learn(phonology: &Phonology, training: &Training<'_>, context: &Context) -> Result<Learned> {
    let rules = phonology.learn(training, context)?;
    let accuracy = rules.report.facts().get("held_out_accuracy").and_then(|it| it.as_f64());
    let Some(accuracy) = accuracy.filter(|&accuracy| accuracy <= tuning::ROOM_BELOW) else {
        return Ok(rules);
    };
    let mut notes = Report::default();
    let pairs = Pairs::read(training.rows, &mut notes, context)?;
    let splits = Groups::singletons(pairs.len()).folds(tuning::FOLDS);
    let Some((mut learned, estimate)) =
        structures::better_than(accuracy, &pairs, &splits, context)?
    else {
        return Ok(rules);
    };
    learned.report.append(estimate.report());
    learned.report.append(notes);
    Ok(learned)
}
