use residuo::curve::{Curve, CurveData, CurveOptions, curve};
use residuo::io::table::Source;
use residuo::{Context, Learner, Result};
use serde_json::json;

use crate::support::{pair_file, texts_up_to, word_file};

fn measure(name: &str, text: &str, options: &CurveOptions) -> Result<Curve> {
    measure_on(name, text, &[], options)
}

fn measure_on(name: &str, text: &str, test: &[Source], options: &CurveOptions) -> Result<Curve> {
    let learner: Learner = serde_json::from_value(json!({"name": name, "options": {}})).unwrap();
    let (data, reading, scoring) =
        (&[Source::text(text)], &Default::default(), &Default::default());
    let data = CurveData { data, test, reading, spelling: None, scoring };
    curve(&[learner], data, options, &Context::default())
}

fn devoicing(words: &[String]) -> String {
    pair_file(
        words.iter().map(|word| {
            (word, word.strip_suffix('d').map_or(word.clone(), |stem| format!("{stem}t")))
        }),
    )
}

#[test]
fn accuracy_rises_with_the_data_and_depends_only_on_the_seed() {
    let mut words = texts_up_to("atd", 6);
    let options = CurveOptions { repeats: Some(2), ..Default::default() };
    let first = measure("ostia", &devoicing(&words), &options).unwrap();
    let (start, end) = (&first.points()[0], &first.points()[7]);
    assert_eq!((first.points().len(), start.rows, end.rows, end.tested), (16, 10, 874, Some(219)));
    assert!(start.accuracy < Some(1.0) && end.accuracy == Some(1.0), "{}", first.csv());

    words.reverse();
    assert_eq!(measure("ostia", &devoicing(&words), &options).unwrap().csv(), first.csv());
    let reseeded = CurveOptions { seed: Some(1), ..options };
    assert_ne!(measure("ostia", &devoicing(&words), &reseeded).unwrap().csv(), first.csv());
}

#[test]
fn no_copy_of_a_held_out_word_is_trained_on() {
    let words = word_file(('a'..='z').map(String::from)).repeat(5);
    let curve = measure("sl", &words, &Default::default()).unwrap();
    assert!(curve.points().iter().all(|point| point.accuracy == Some(0.0)));
    assert!(curve.svg().contains("no counter-examples"));
}

#[test]
fn a_learner_that_fails_at_some_sizes_is_recorded_as_failing_there() {
    let pairs = devoicing(&texts_up_to("atd", 3));
    let options = CurveOptions { sizes: vec![10, 40], ..Default::default() };
    let curve = measure_on("sosfia", &pairs, &[Source::text(&pairs)], &options).unwrap();
    assert!(curve.points()[0].failure.is_some() && curve.points()[1].accuracy == Some(1.0));
    assert!(curve.svg().contains("failed"));
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    for (options, phrase) in [
        (CurveOptions { sizes: vec![0], ..Default::default() }, "`sizes`"),
        (CurveOptions { sizes: vec![3], ..Default::default() }, "the 2 rows left"),
        (CurveOptions { held_out: Some(f64::NAN), ..Default::default() }, "`held_out`"),
        (CurveOptions { repeats: Some(0), ..Default::default() }, "`repeats`"),
    ] {
        assert!(measure("sl", "a\nb\nc\n", &options).unwrap_err().to_string().contains(phrase));
    }
    assert!(
        measure("sl", "a\na\n", &Default::default())
            .unwrap_err()
            .to_string()
            .contains("two different")
    );
}
