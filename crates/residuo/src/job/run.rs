//! Running a model on data: for its answers, or to score it.

use crate::io::table::{Dataset, ReadOptions, Source, read_for_task};
use crate::model::{Applier, ApplyOptions, EvalOptions, Evaluation, Query};
use crate::{Context, Model, Report, Result};

/// Shows `visit` the inputs of a file in batches, as soon as they can be read, with an applier to
/// answer them. The report says how the file was read, unless it was plain lines.
pub fn apply(
    model: &Model,
    source: &Source,
    reading: &ReadOptions,
    options: &ApplyOptions,
    context: &Context,
    mut visit: impl FnMut(&mut Applier<'_>, &[Query<'_>]) -> Result<()>,
) -> Result<Report> {
    let mut applier = model.applier(options)?;
    let answer = &mut |queries: &[Query<'_>]| visit(&mut applier, queries);
    read_for_task(source, reading, model, options.task, context, answer)
}

/// Scores a model on data that includes the right answers, and says how the data was read.
pub fn evaluate(
    model: &Model,
    data: &[Source],
    reading: &ReadOptions,
    options: &EvalOptions,
    context: &Context,
) -> Result<Report> {
    let rows = Dataset::for_model(data, reading, model, context)?;
    let scores = model.evaluate(&rows, options, context)?;
    let mut report = rows.report();
    report.append(scores);
    if model.rules().is_ok() {
        report.append(model.diagnosis(&rows, context)?.report());
    }
    Ok(report)
}

impl Model {
    /// Scores the model on data that includes the right answers, with the usual options.
    pub fn test(&self, data: Source) -> Result<Evaluation> {
        let context = Context::default();
        let rows = Dataset::for_model(&[data], &ReadOptions::default(), self, &context)?;
        self.evaluation(&rows, &EvalOptions::default(), &context)
    }
}
