//! Estimates and learning curves must not be flattered by lemmas that training saw.

use fastrand::Rng;
use residuo::curve::{CurveData, CurveOptions, curve};
use residuo::io::table::Source;
use residuo::{Context, Learner};
use serde_json::json;

use crate::support::try_learn;
use crate::{Row, file, learn, reinflections};

/// Lemmas with four forms. Some take a vowel of their own, which only their other forms give away.
fn paradigms(irregular_share: f64, seed: u64) -> Vec<Row> {
    let mut random = Rng::with_seed(seed);
    let mut rows = Vec::new();
    for _ in 0..300 {
        let lemma: String = (0..6).map(|_| random.lowercase()).collect();
        let is_irregular = random.f64() < irregular_share;
        let theme = if is_irregular { random.char('α'..='ρ') } else { 'a' };
        for (tense, ending) in [("PST", "ta"), ("PRS", "mi"), ("FUT", "lo"), ("IMP", "ke")] {
            rows.push([lemma.clone(), format!("V;{tense}"), format!("{lemma}{theme}{ending}")]);
        }
    }
    rows
}

#[test]
fn the_estimate_is_near_the_accuracy_on_new_lemmas() {
    for share in [0.0, 0.2, 1.0] {
        let (model, report) = try_learn("morph", json!({}), &file(&paradigms(share, 1))).unwrap();
        let test = [Source::text(&file(&paradigms(share, 2)))];
        let context = Context::default();
        let scores =
            residuo::evaluate(&model, &test, &Default::default(), &Default::default(), &context);
        let truth = scores.unwrap().facts()["accuracy"].as_f64().unwrap();
        let estimate = report.facts()["held_out_accuracy"].as_f64().unwrap();
        assert!((truth - 0.15..truth + 0.05).contains(&estimate), "{estimate} for {truth}");
        assert_eq!(report.facts()["poor"], share == 1.0);
    }
}

fn pairs(rows: &[Row]) -> String {
    let pairs = reinflections(rows).into_iter().chain(reinflections(&rows[1..]));
    pairs.map(|(line, form)| format!("{line}\t{form}\n")).collect()
}

#[test]
fn rows_with_no_lemmas_give_no_estimate() {
    let (_, report) = try_learn("morph", json!({}), &pairs(&paradigms(0.0, 1)[..40])).unwrap();
    assert!(report.to_string().contains("not measured"), "{report}");
    assert!(!report.facts().contains_key("held_out_accuracy"));
}

#[test]
fn a_curve_keeps_each_lemma_on_one_side() {
    let rows = &paradigms(1.0, 1)[..200];
    let forms_first = rows.iter().map(|[lemma, tags, form]| format!("{form}\t{lemma} {tags}\n"));
    // Ten of the 50 lemmas are held out, with four rows each, or a chain of three pairs.
    for (text, tested) in [(file(rows), 40), (forms_first.collect(), 40), (pairs(rows), 30)] {
        let learner = Learner::try_from(learn(&text).origin()).unwrap();
        let data = CurveData {
            data: &[Source::text(&text)],
            test: &[],
            reading: &Default::default(),
            spelling: None,
            scoring: &Default::default(),
        };
        let options = CurveOptions { sizes: vec![100], ..Default::default() };
        let curve = curve(&[learner], data, &options, &Context::default()).unwrap();
        assert_eq!(curve.points()[0].tested, Some(tested));
    }
}
