//! How well a model will inflect new lemmas, with no second training.
//!
//! Each tree is grown without some of the lemmas. Their rows are inflected by those trees alone (out
//! of bag: Breiman, 2001), with no help from the listed rows, and no lemma as its own relative.

use super::candidate;
use super::forest::{Beam, Trainer};
use super::generate::{Example, Generator};
use super::tuning::{CLAUSE_FORESTS, FORMS, MOST_TESTED};
use crate::report::{counted, percent};
use crate::{Report, Result, parallel, stats};

/// The summary's line on new words.
pub fn new_lemmas(
    generator: &Generator,
    examples: &[Example],
    trainer: Trainer<'_>,
) -> Result<Report> {
    let shuffled = stats::random_order(examples.len()).into_iter().map(|at| &examples[at]);
    let with_voters = shuffled.map(|example| (example, trainer.out_of_bag(example.number)));
    let testable = with_voters.filter(|(_, voters)| voters.among(CLAUSE_FORESTS.trees) > 0);
    let tested: Vec<_> = testable.take(MOST_TESTED).collect();
    let verdicts = parallel::try_map(&tested, |&(example, voters)| {
        trainer.context.check()?;
        let meaning = generator.meaning(&example.bundle);
        let inflections = generator.inflect(&example.lemma, &meaning, Beam { voters, ..FORMS });
        let forms = candidate::merged(generator.answers(&inflections, &meaning, false));
        Ok(forms.first().is_some_and(|best| best.text == generator.script.write(&example.form)))
    })?;
    if tested.is_empty() {
        return Ok(unmeasured("the lemmas are too few"));
    }
    let wrong = verdicts.iter().filter(|&&is_right| !is_right).count();
    let changed = tested.iter().filter(|(example, _)| example.form != example.lemma).count();
    let [accuracy, copying] =
        [wrong, changed].map(|count| 1.0 - count as f64 / tested.len() as f64);
    let rows = counted(tested.len(), "row");
    let how = "by trees that never saw their lemmas";
    let mut text = format!("{} of {rows} inflected right, {how}", percent(accuracy));
    let is_poor = 2 * wrong > changed;
    if is_poor {
        text.push_str("\nThis model is poor: the lemmas may be too few, or irregular.");
    }
    let mut report = Report::default();
    report.say("New words", text);
    report.fact("held_out_pairs", tested.len());
    report.fact("held_out_accuracy", accuracy);
    report.fact("copying_accuracy", copying);
    report.fact("poor", is_poor);
    Ok(report)
}

/// The same line, where there is nothing to test on.
pub fn unmeasured(cause: &str) -> Report {
    let mut report = Report::default();
    report.say("New words", format!("not measured, as {cause}"));
    report
}
