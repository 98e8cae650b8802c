//! Whole jobs, from a user's files to a result.

use crate::acceptor::Dfa;
use crate::io::table::{Dataset, Expected, ReadOptions, Source};
use crate::io::{self, import};
use crate::learn::Training;
use crate::model::{EvalOptions, Origin};
use crate::segments::FeatureTable;
use crate::symbol::Alphabet;
use crate::{Context, Learner, Model, Report, Result, corpus::Rows};

/// Learns a model from data, and says how the data was read and what was found.
pub fn learn(
    learner: &Learner,
    data: &[Source],
    reading: &ReadOptions,
    context: &Context,
) -> Result<(Model, Report)> {
    let prepared = Prepared::new(learner, context)?;
    let expected = Expected { shape: learner.as_learn().shape(), spelling: None };
    let rows = Dataset::open(data, reading, expected, context)?;
    let (model, findings) = prepared.learn(&rows, context)?;
    let mut report = rows.report();
    report.fact("symbols", model.alphabet.len());
    report.append(model.overview());
    report.append(findings);
    Ok((model, report))
}

/// A learner with the files that its options name, ready for any rows.
pub(crate) struct Prepared<'a> {
    learner: &'a Learner,
    features: Option<FeatureTable>,
    acceptor: Option<(Alphabet, Dfa)>,
}

impl<'a> Prepared<'a> {
    pub fn new(learner: &'a Learner, context: &Context) -> Result<Self> {
        let algorithm = learner.as_learn();
        let features =
            algorithm.features().map(|path| io::features::read(path.as_ref())).transpose()?;
        let acceptor =
            algorithm.acceptor().map(|argument| open_acceptor(argument, context)).transpose()?;
        Ok(Self { learner, features, acceptor })
    }

    /// The model, and the learner's part of the summary.
    pub fn learn(&self, rows: &dyn Rows, context: &Context) -> Result<(Model, Report)> {
        let acceptor = self.acceptor.as_ref().map(|(alphabet, dfa)| (alphabet, dfa));
        let training = Training { rows, features: self.features.as_ref(), acceptor };
        let learned = self.learner.as_learn().learn(&training, context)?;
        let (origin, spelling) = (Origin::learned_by(self.learner), rows.spelling().clone());
        let mut model = Model::new(origin, spelling, learned.alphabet, learned.machine);
        model.exceptions = learned.exceptions;
        Ok((model, learned.report))
    }
}

/// Scores a model on data that includes the right answers.
pub fn evaluate(
    model: &Model,
    data: &[Source],
    reading: &ReadOptions,
    options: &EvalOptions,
    context: &Context,
) -> Result<Report> {
    let expected = Expected { shape: Some(model.shape()), spelling: Some(model.spelling.clone()) };
    let rows = Dataset::open(data, reading, expected, context)?;
    let scores = model.evaluate(&rows, options, context)?;
    let mut report = rows.report();
    report.append(scores);
    Ok(report)
}

fn open_acceptor(argument: &str, context: &Context) -> Result<(Alphabet, Dfa)> {
    let model = import::open_models(&[argument], &Default::default(), context)?.remove(0);
    let dfa = match model.own_dfa().filter(|_| !argument.starts_with("re:")) {
        // The states of a structure matter, so a machine from a file is not minimised.
        Some(dfa) => dfa,
        None => model.to_dfa(context)?,
    };
    Ok((model.alphabet, dfa))
}
