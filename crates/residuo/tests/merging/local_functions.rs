//! `islfla` and `oslfla`.

use fastrand::Rng;
use residuo::symbol::{StateId, Symbol};
use residuo::transducer::{Builder, Direction, Support, Transducer};
use serde_json::json;

use crate::ostia::assert_identified;
use crate::partition::random_texts;
use crate::random::{STRUCTURES, characteristic_pairs, random_target, random_word, symbols};
use crate::support::{cell, learn, outputs, pair_file, texts_up_to, try_learn};

#[test]
fn islfla_identifies_any_input_local_function_and_more_pairs_never_hurt() {
    let mut random = Rng::with_seed(16);
    for round in 0..150 {
        let (k, direction) = (1 + round % 3, Direction::from_flag(random.bool()));
        let target = random_target(STRUCTURES[k - 1].1, direction, &mut random);
        // The paper's machines write nothing first, so they need a start that is not met again.
        let options = json!({"k": k, "as_published": k > 1 && round % 2 == 0});
        assert_identified("islfla", options, &target, characteristic_pairs(&target), &mut random);
    }
}

/// An onward machine whose state is the last `k - 1` symbols written.
fn random_output_local(k: usize, random: &mut Rng) -> Transducer {
    let window = |written: Vec<Symbol>| written[written.len().saturating_sub(k - 1)..].to_vec();
    let (mut builder, opening) =
        (Builder::new(Direction::from_flag(random.bool())), random_word(random, 3, 2));
    builder.set_opening(&opening);
    let mut windows = vec![window(opening)];
    while let Some(before) = windows.get(builder.state_count()).cloned() {
        let (state, mut ending) = (builder.add_state(""), random_word(random, 3, 2));
        let mut onward = false;
        for symbol in symbols() {
            let output = random_word(random, 3, 2);
            onward |= !output.is_empty() && output.first() != ending.first();
            let after = window([&before[..], &output].concat());
            if !windows.contains(&after) {
                windows.push(after.clone());
            }
            let target = StateId::new(windows.iter().position(|other| *other == after).unwrap());
            builder.add_arc(state, symbol, &output, target, Support::Attested);
        }
        ending.retain(|_| onward);
        builder.set_ending(state, &ending, Support::Attested);
    }
    builder.finish()
}

#[test]
fn oslfla_identifies_any_output_local_function_and_more_pairs_never_hurt() {
    let mut random = Rng::with_seed(17);
    for round in 0..150 {
        let target = random_output_local(1 + round % 3, &mut random);
        let options = json!({"k": 1 + round % 3, "as_published": round % 2 == 0});
        assert_identified("oslfla", options, &target, characteristic_pairs(&target), &mut random);
    }
}

#[test]
fn spreading_is_local_in_the_output_but_not_in_the_input() {
    let spread = |word: &str| {
        let nasalise = |nasal: &mut bool, letter| {
            *nasal = letter == 'n' || (*nasal && letter == 'a');
            Some(if *nasal && letter == 'a' { 'A' } else { letter })
        };
        word.chars().scan(false, nasalise).collect::<String>()
    };
    let file = pair_file(texts_up_to("ant", 4).iter().map(|word| (word, spread(word))));
    let model = learn("oslfla", json!({}), &file);
    assert_eq!(
        outputs(&model, &["naaaaaata", "taxa"]),
        ["nAAAAAAta", "taxa"].map(|output| Some(output.to_owned()))
    );
    let error = try_learn("islfla", json!({"as_published": true}), &file).unwrap_err();
    assert!(error.to_string().contains("the context a"), "{error}");
    assert!(!learn("islfla", json!({}), &file).exceptions().is_empty());
}

#[test]
fn any_pairs_are_reproduced_with_any_k() {
    let mut random = Rng::with_seed(18);
    for round in 0..200 {
        let mut inputs = random_texts(&mut random, "abc", 30, 6);
        inputs.sort();
        inputs.dedup();
        let wanted = random_texts(&mut random, "ab", inputs.len(), 4);
        let options =
            json!({"k": ([1, 2, 3, usize::MAX][round % 4]), "right_to_left": random.bool()});
        for name in ["islfla", "oslfla"] {
            let model = learn(name, options.clone(), &pair_file(inputs.iter().zip(&wanted)));
            assert_eq!(
                outputs(&model, &inputs),
                wanted.iter().map(|word| Some(cell(word).to_owned())).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn a_window_of_nothing_or_of_too_much_is_refused() {
    let long = "ab".repeat(20_000);
    for name in ["islfla", "oslfla"] {
        let error = try_learn(name, json!({"k": 0}), "a\tb\n").unwrap_err();
        assert!(error.to_string().starts_with("`k`"), "{error}");
    }
    let error =
        try_learn("islfla", json!({"k": 1_000_000}), &pair_file([(&long, &long)])).unwrap_err();
    assert!(error.to_string().contains("smaller `k`"), "{error}");
}
