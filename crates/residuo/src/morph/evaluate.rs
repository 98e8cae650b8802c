//! Scoring a model on rows that include the answers. Each row counts once.

use rayon::prelude::*;

use super::data::{self, Layout, Record};
use super::respond::{Question, same_answer, split_reading};
use super::{Morph, Request, Task, same_text, tally};
use crate::corpus::{Row, Rows, Tally};
use crate::report::{listed, percent};
use crate::text::{NO_OUTPUT, normalize};
use crate::{Context, Error, Report, Result, align};

/// How many unknown features are named.
const QUOTED: usize = 10;

/// What became of one row.
struct Outcome<'a> {
    record: &'a Record,
    question: Question<'a>,
    expected: String,
    got: String,
}

impl Morph {
    /// Scores the model. Unless `task` says otherwise, each file's last column is the answer.
    ///
    /// With `strict`, a row with an unknown feature counts as wrong.
    pub fn evaluate(
        &self,
        rows: &dyn Rows,
        task: Option<Task>,
        strict: bool,
        context: &Context,
    ) -> Result<Report> {
        let remedy = "give it a header, or put them in that order with --columns";
        let records = data::read(rows, None, remedy, context)?;
        let outcomes = records.par_iter().map(|record| {
            context.check()?;
            self.try_row(record, task.unwrap_or(record.layout.task()), strict)
        });
        let outcomes: Vec<Outcome<'_>> = outcomes.collect::<Result<_>>()?;

        let (mut report, mut scores) = (Report::default(), Tally::default());
        let tasks = tally::distinct(outcomes.iter().map(|it| it.question.task.name())).join(", ");
        report.say("Task", &tasks);
        report.fact("task", tasks);
        for Outcome { record, question, expected, got } in &outcomes {
            if scores.wants_quote(same_answer(expected, got, question.task)) {
                let cells = [question.known, question.source, question.features];
                let input = &cells
                    .into_iter()
                    .filter(|cell| !cell.is_empty())
                    .collect::<Vec<_>>()
                    .join(" ");
                let row = Row {
                    line: record.line,
                    input,
                    output: "",
                    count: 1,
                    valid: true,
                    id: None,
                    rating: None,
                };
                scores.quote(&row, expected, got);
            }
        }
        report.append(scores.accuracy());
        let (readings, forms): (Vec<_>, Vec<_>) =
            outcomes.iter().partition(|it| it.question.task == Task::Analyse);
        report_distance(&forms, &readings, &mut report);
        report_readings(&readings, &mut report);
        let unknown =
            tally::distinct(outcomes.iter().flat_map(|it| self.unknown_features(&it.question)));
        if !unknown.is_empty() {
            report.say(
                "Unknown",
                format!("features that training never saw: {}", listed(&unknown, ", ", QUOTED)),
            );
        }
        report.fact("unknown_features", unknown);
        report.append(scores.errors());
        Ok(report)
    }

    fn try_row<'a>(&self, record: &'a Record, task: Task, strict: bool) -> Result<Outcome<'a>> {
        let Record { layout, source, source_features: known, features, form, .. } = record;
        if (task == Task::Reinflect) != (*layout == Layout::Reinflection) {
            let message =
                format!("rows of {} cannot show how to {}", layout.columns(), task.name());
            return Err(Error::option("task", message));
        }
        let (question, expected) = match task {
            Task::Analyse => (
                Question { task, source: form, known: "", features: "" },
                data::reading(source, features),
            ),
            _ => (Question { task, source, known, features }, form.clone()),
        };
        let best = self
            .candidates(&question, &Request { strict, ..Request::default() })?
            .into_iter()
            .next();
        Ok(Outcome {
            record,
            question,
            expected,
            got: best.map_or_else(|| NO_OUTPUT.to_owned(), |it| it.text),
        })
    }
}

/// The mean edit distance of the forms, and of the lemmas of the readings.
fn report_distance(forms: &[&Outcome<'_>], readings: &[&Outcome<'_>], report: &mut Report) {
    let lemmas = readings.iter().map(|it| [&it.expected, &it.got].map(|it| split_reading(it).0));
    let texts = forms.iter().map(|it| [&it.expected[..], &it.got]).chain(lemmas);
    let distance = |texts: [&str; 2]| {
        let [expected, got] = texts.map(|text| {
            if text == NO_OUTPUT { Vec::new() } else { normalize(text).chars().collect() }
        });
        align::distance(&expected, &got)
    };
    let mean =
        texts.map(distance).sum::<usize>() as f64 / (forms.len() + readings.len()).max(1) as f64;
    let what = if forms.is_empty() { "lemma" } else { "answer" };
    report.say("Distance", format!("{mean:.3} edits from the right {what}, on average"));
    report.fact("mean_edit_distance", mean);
}

fn report_readings(readings: &[&Outcome<'_>], report: &mut Report) {
    if readings.is_empty() {
        return;
    }
    let (mut lemmas, mut bundles, mut shared, mut items) = (0, 0, 0, 0);
    for outcome in readings {
        let [expected, got] = [&outcome.expected, &outcome.got].map(|it| split_reading(it));
        let [wanted, given] = [expected.1.as_set(), got.1.as_set()];
        lemmas += usize::from(same_text(expected.0, got.0));
        bundles += usize::from(wanted == given);
        shared += given.iter().filter(|item| wanted.contains(item)).count();
        items += wanted.len() + given.len();
    }
    let [lemmas, bundles] = [lemmas, bundles].map(|right| right as f64 / readings.len() as f64);
    let f1 = 2.0 * shared as f64 / items.max(1) as f64;
    report.say("Lemmas", format!("{} right", percent(lemmas)));
    report.say(
        "Features",
        format!("{} of the sets right; F1 {f1:.3} over atoms and roles", percent(bundles)),
    );
    report.fact("lemma_accuracy", lemmas);
    report.fact("feature_accuracy", bundles);
    report.fact("feature_f1", f1);
}
