//! `mealy`.

use fastrand::Rng;
use residuo::Context;
use residuo::io::export::{Format, export};
use serde_json::json;

use crate::lexicons::{Pair, accuracy, file};
use crate::support::{learn, try_learn, worded};

/// Random runs of a random machine with four inputs and three outputs.
pub fn runs(states: usize, count: usize, seed: u64) -> Vec<Pair> {
    let mut random = Rng::with_seed(seed);
    let moves =
        Vec::from_iter((0..4 * states).map(|_| (random.usize(..3), random.usize(..states))));
    let mut run = |_| {
        let (mut state, mut inputs, mut outputs) = (0, Vec::new(), Vec::new());
        for _ in 0..random.usize(4..16) {
            let input = random.usize(..4);
            let (output, next) = moves[4 * state + input];
            inputs.push(["open", "send", "wait", "close"][input]);
            outputs.push(["ok", "busy", "fail"][output]);
            state = next;
        }
        (inputs.join(" "), outputs.join(" "))
    };
    (0..count).map(&mut run).collect()
}

#[test]
fn random_machines_are_identified() {
    for seed in 0..20 {
        let states = 1 + seed as usize;
        let runs = runs(states, 2000, seed);
        let (model, report) = try_learn("mealy", json!({}), &file(&runs[..1500])).unwrap();
        assert_eq!(accuracy(&model, &runs[1500..]), 1.0, "{seed}");
        assert!(report.facts()["states"].as_u64().unwrap() <= states as u64, "{report}");
    }
}

#[test]
fn a_machine_from_few_runs_answers_everything_and_exports_to_aalpy() {
    let runs = runs(12, 60, 1);
    let model = learn("mealy", json!({}), &file(&runs[..6]));
    for (input, output) in &runs {
        assert_eq!(model.apply_symbols(input).unwrap().unwrap().len(), output.split(' ').count());
    }
    let exported = export(&model, &Format::Aalpy.into(), &Context::default()).unwrap();
    let labels = Vec::from_iter(exported.text().lines().filter_map(|line| line.split_once('/')));
    assert!(labels.len() >= 8 && labels.iter().all(|(_, output)| !output.contains(' ')));
}

#[test]
fn a_run_that_contradicts_the_rest_is_an_exception() {
    let mut runs = runs(5, 400, 2);
    runs.push(("open".to_owned(), "crash".to_owned()));
    let (model, report) = try_learn("mealy", json!({}), &file(&runs)).unwrap();
    assert_eq!(model.exceptions().len(), 1, "{report}");
    assert_eq!(accuracy(&model, &runs), 1.0);
}

#[test]
fn a_pair_of_two_lengths_is_refused_by_its_line() {
    let refusal = worded(try_learn("mealy", json!({}), "ab\txy\nabb\txy\n").unwrap_err());
    assert!(refusal.contains("line 2: abb → xy reads 3 symbols and writes 2"), "{refusal}");
}
