use std::collections::BTreeMap;

use fastrand::Rng;
use residuo::Context;
use serde_json::json;

use crate::partition::{Partition, random_texts};
use crate::support::{learn, texts_up_to, try_learn, verdicts, word_file};
use crate::walks::{machine_of, model_of, random_machine, traces};

#[test]
fn the_defaults_recover_machines_of_any_size() {
    let mut random = Rng::with_seed(1);
    for (states, count) in [(10, 500), (10, 20_000), (50, 3_000), (50, 10_000), (200, 30_000)] {
        let target = random_machine(states, &mut random);
        let model = learn("alergia", json!({}), &word_file(traces(&target, count, &mut random)));
        let comparison = model.compare(&model_of(&target), &Context::default()).unwrap();
        assert!(comparison.equal, "{states} states, {count} traces: {}", comparison.report);
        assert_eq!(machine_of(&model).states().len(), states as usize);
    }
}

#[test]
fn few_traces_give_few_false_alarms_where_the_published_test_gives_a_poor_machine() {
    let mut random = Rng::with_seed(2);
    let target = random_machine(50, &mut random);
    let training = word_file(traces(&target, 1_000, &mut random));
    let normal = traces(&target, 2_000, &mut random);
    let clipped: Vec<&str> = normal.iter().map(|trace| &trace[1..]).collect();
    let tests = [normal.iter().map(String::as_str).collect(), clipped].concat();
    let truth = verdicts(&model_of(&target), &tests);
    let errors = |options| {
        let answers = verdicts(&learn("alergia", options, &training), &tests);
        answers.iter().zip(&truth).filter(|(answer, right)| answer != right).count()
    };
    let (default, published) = (errors(json!({})), errors(json!({"as_published": true})));
    assert!(default <= 20 && published > 200, "{default} and {published} errors");
}

#[test]
fn the_counts_are_those_of_the_training_words() {
    let mut random = Rng::with_seed(3);
    for round in 0..60 {
        let words = match round % 2 {
            0 => traces(&random_machine(30, &mut random), 5 * round + 1, &mut random),
            _ => random_texts(&mut random, "abcdefgh", 4 * round, 8),
        };
        let model = learn("alergia", json!({"as_published": round % 3 == 0}), &word_file(&words));
        let mut left = machine_of(&model).states().to_vec();
        for word in &words {
            let mut state = 0;
            for letter in word.chars() {
                let symbol = model.names().alphabet.get(&letter.to_string()).unwrap();
                let arc = left[state].arcs.iter_mut().find(|arc| arc.symbol == symbol).unwrap();
                arc.count -= 1;
                state = arc.target.index();
            }
            left[state].ends -= 1;
        }
        assert!(left.iter().all(|state| state.visits() == 0), "round {round}");
    }
}

#[test]
fn words_with_no_structure_give_one_state() {
    let mut random = Rng::with_seed(4);
    let long = std::iter::repeat_with(|| random.lowercase()).take(200_000).collect::<String>();
    let model = learn("alergia", json!({}), &word_file([long]));
    assert_eq!(machine_of(&model).states().len(), 1);
}

#[test]
fn a_fixed_number_of_repeats_is_not_a_loop() {
    let word = |repeats| format!("b{}c", "a".repeat(repeats));
    let model = learn("alergia", json!({}), &word_file(vec![word(12); 200]));
    assert_eq!(verdicts(&model, &[word(11), word(12), word(13)]), [false, true, false]);
}

#[test]
fn huge_counts_and_the_empty_word_are_learned() {
    let rows = format!("word\tcount\nab\t{0}\nabab\t{0}\nb\t1\n", u64::MAX);
    for options in [json!({}), json!({"as_published": true})] {
        assert_eq!(
            verdicts(&learn("alergia", options.clone(), &rows), &["ab", "abab", "b"]),
            [true; 3]
        );
        assert_eq!(verdicts(&learn("alergia", options, "<eps>\n"), &["", "a"]), [true, false]);
    }
}

#[test]
fn alpha_belongs_to_the_published_test() {
    for options in [json!({"alpha": 0.1}), json!({"as_published": true, "alpha": 0})] {
        let error = try_learn("alergia", options, "ab\n").unwrap_err();
        assert!(error.to_string().starts_with("`alpha`"), "{error}");
    }
}

/// How often each block saw each letter, and `$` for the end.
type Counts = BTreeMap<(usize, char), f64>;

fn counts(partition: &Partition, words: &[String]) -> Counts {
    let mut counts = Counts::new();
    for word in words {
        for (position, letter) in word.chars().chain(['$']).enumerate() {
            *counts.entry((partition.reached(&word[..position]).unwrap(), letter)).or_default() +=
                1.0;
        }
    }
    counts
}

fn compatible(partition: &Partition, counts: &Counts, blocks: [usize; 2], alpha: f64) -> bool {
    let count = |block, letter| counts.get(&(block, letter)).copied().unwrap_or(0.0);
    let totals = blocks.map(|block| "ab$".chars().map(|letter| count(block, letter)).sum::<f64>());
    let bound =
        (0.5 * (2.0 / alpha).ln()).sqrt() * (1.0 / totals[0].sqrt() + 1.0 / totals[1].sqrt());
    "ab$".chars().all(|letter| {
        let gap = count(blocks[0], letter) / totals[0] - count(blocks[1], letter) / totals[1];
        gap.abs() <= bound
            && match blocks.map(|block| partition.arcs.get(&(block, letter))) {
                [Some(&one), Some(&other)] => compatible(partition, counts, [one, other], alpha),
                _ => true,
            }
    })
}

#[test]
fn as_published_it_is_the_plain_algorithm() {
    let (mut random, tests, mut sizes) = (Rng::with_seed(5), texts_up_to("ab", 8), 0);
    for _ in 0..60 {
        let pool = random_texts(&mut random, "ab", 12, 6);
        let words: Vec<String> =
            (0..150).map(|_| pool[random.usize(..12) / random.usize(1..3)].clone()).collect();
        let alpha = [0.05, 0.5, 1.0][random.usize(..3)];
        let plain = Partition::new(&words).reduce(|partition, one, other| {
            compatible(partition, &counts(partition, &words), [one, other], alpha)
        });
        let model =
            learn("alergia", json!({"as_published": true, "alpha": alpha}), &word_file(&words));
        assert_eq!(verdicts(&model, &tests), plain.verdicts(&words, &tests));
        assert_eq!(machine_of(&model).nfa().transition_count(), plain.arcs.len());
        sizes += plain.arcs.len();
    }
    assert!(sizes > 60 * 6, "the machines are too small to tell anything");
}
