//! A damaged model file is refused, or else works; it never causes a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use residuo::io::draw::draw;
use residuo::io::export::export;
use residuo::io::model_file;
use residuo::model::ApplyOptions;
use residuo::{Context, Model};
use serde_json::{Value, json};

use crate::data::answers;
use crate::released::{Fixture, fixtures};

/// How many of a model's inputs each damaged copy is asked.
const INPUTS: usize = 16;

/// How many damaged copies of a model are tried. Large ones are slow to open and to run.
fn rounds(fixture: &Fixture) -> usize {
    if fixture.model.len() < 50_000 { 150 } else { 15 }
}

/// Changes one value somewhere inside `value`.
fn damage(value: &mut Value, random: &mut Rng) {
    let descend = random.u8(..12) > 0;
    match value {
        Value::Array(items) if descend && !items.is_empty() => {
            damage(random.choice(items).unwrap(), random)
        }
        Value::Object(fields) if !fields.is_empty() => {
            damage(random.choice(fields.values_mut()).unwrap(), random)
        }
        Value::Array(items) if !items.is_empty() => match random.u8(..4) {
            0 => items.clear(),
            1 => _ = items.pop(),
            2 => items.reverse(),
            _ => items.push(items[0].clone()),
        },
        Value::Number(number) => {
            let near = number.as_u64().unwrap_or(1);
            let choices = [0, 1, near + 1, near.saturating_sub(1), 1000, u32::MAX.into(), u64::MAX];
            *value = json!(random.choice(choices));
        }
        Value::Bool(flag) => *flag = !*flag,
        _ => {
            *value = random
                .choice([json!(""), json!("x\ty"), json!([0]), json!(0), json!(null)])
                .unwrap()
        }
    }
}

/// Does everything that a user can do with a model, whether or not it succeeds.
fn exercise(model: &Model, inputs: &[&str]) {
    let context = Context::default().with_max_states(2000);
    for score in [false, true] {
        _ = answers(model, inputs, &ApplyOptions { explain: true, score, ..Default::default() });
    }
    _ = model.show(&Default::default(), &context);
    _ = model.compare(model, &context);
    _ = model.compose(model, &context);
    _ = model.classify(&Default::default(), &context);
    for format in ["foma", "openfst", "dot", "aalpy", "regex", "lexicon"] {
        _ = export(model, &serde_json::from_value(json!({"format": format})).unwrap(), &context);
    }
    _ = draw(model, &serde_json::from_value(json!({"no_graphviz": true})).unwrap(), &context);
    _ = model.sample(&Default::default(), &context, &mut |_| Ok(()));
}

#[test]
fn a_model_with_a_changed_value_is_refused_or_works() {
    let (mut random, mut refused, mut opened) = (Rng::with_seed(5), 0, 0);
    for fixture in fixtures() {
        let whole: Value = serde_json::from_str(&fixture.model).unwrap();
        let inputs = fixture.inputs();
        let inputs: Vec<&str> = inputs.iter().take(INPUTS).map(String::as_str).collect();
        for _ in 0..rounds(&fixture) {
            let mut file = whole.clone();
            damage(
                if random.u8(..4) > 0 { &mut file["machine"]["body"] } else { &mut file },
                &mut random,
            );
            let text = file.to_string();
            match model_file::read(text.as_bytes(), "damaged.json") {
                Ok(model) => {
                    let survived = catch_unwind(AssertUnwindSafe(|| exercise(&model, &inputs)));
                    assert!(survived.is_ok(), "{text}");
                    opened += 1;
                }
                Err(error) => {
                    refused += usize::from(error.to_string().starts_with("damaged.json: "))
                }
            }
        }
    }
    assert_eq!(refused + opened, fixtures().iter().map(rounds).sum::<usize>());
    assert!(refused > 0 && opened > 0);
}

#[test]
fn cut_files_and_arbitrary_bytes_are_refused() {
    let mut random = Rng::with_seed(6);
    for fixture in fixtures() {
        for _ in 0..50 {
            let cut = &fixture.model.as_bytes()[..random.usize(..fixture.model.trim_end().len())];
            let noise: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(8).collect();
            assert!(
                model_file::read(cut, "cut").is_err()
                    && model_file::read(&[cut, &noise].concat(), "noisy").is_err()
            );
        }
    }
    assert!(
        model_file::read(format!("{{\"machine\":{}", "[".repeat(1_000_000)).as_bytes(), "deep")
            .is_err()
    );
}
