//! Answers and scores as values.

use residuo::Context;
use residuo::io::table::{Dataset, Expected, Source};
use residuo::model::{Answer, ApplyOptions, EvalOptions};
use residuo::morph::Task;

use crate::learn;

fn verbs() -> residuo::Model {
    let rows = ["walk", "talk", "jump", "kick", "lift", "pull"].map(|verb| {
        format!("{verb}\tV;PST\t{verb}ed\n{verb}\tV;PTCP\t{verb}ed\n{verb}\tV;PRS\t{verb}s\n")
    });
    learn(&rows.concat())
}

#[test]
fn each_task_takes_separate_values() {
    let model = verbs();
    let morph = model.morph().unwrap();
    let forms = morph.inflect("bark", "V;PST;EVID").unwrap();
    assert_eq!(forms.best().unwrap().text, "barked");
    assert!(forms.notes[0].contains("EVID"));
    assert_eq!(morph.reinflect("barks", "V;PRS", "V;PST").unwrap().best().unwrap().text, "barked");
    let readings = morph.analyse("barks").unwrap();
    assert_eq!(readings.best().unwrap().text, "bark");
    assert_eq!(readings.best().unwrap().features.as_deref(), Some("V;PRS"));
    assert!(morph.inflect("bark", "V;NOM(1").is_err());
    assert!(morph.analyse(&"a".repeat(501)).is_err());
}

#[test]
fn an_applier_gives_alternatives_and_scores() {
    let model = verbs();
    let options = ApplyOptions { task: Some(Task::Analyse), best: Some(2), ..Default::default() };
    let mut applier = model.applier(&options).unwrap();
    let Answer::Alternatives([one, other]) = applier.answer("walked").unwrap() else { panic!() };
    assert!(one.text == "walk" && other.text == "walk" && one.features != other.features);
    assert!(one.probability >= other.probability && other.probability > 0.4);

    let mut scorer = model.applier(&ApplyOptions { score: true, ..options }).unwrap();
    let score = Answer::Score(libm::log(other.probability));
    assert_eq!(scorer.answer(&format!("walked\t{other}")).unwrap(), score);
}

#[test]
fn an_evaluation_holds_its_measures_and_errors() {
    let model = verbs();
    let data = [Source::text("form\tlemma\tfeatures\nbarks\tbark\tV;PRS\nwalks\twalk\tV;PST\n")];
    let context = Context::default();
    let expected = Expected { shape: Some(model.shape()), spelling: None };
    let rows = Dataset::open(&data, &Default::default(), expected, &context).unwrap();
    let options = EvalOptions { task: Some(Task::Analyse), ..Default::default() };
    let scores = model.evaluation(&rows, &options, &context).unwrap();
    assert_eq!((scores.total, scores.correct, scores.valid), (2, 1, None));
    assert_eq!((scores.lemma_accuracy, scores.feature_f1), (Some(1.0), Some(0.75)));
    assert_eq!(scores.errors[0].got.as_deref(), Some("walk V;PRS"));
}
