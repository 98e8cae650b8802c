//! New lemmas in each kind of language.

use residuo::Context;
use residuo::machine::ShowOptions;
use residuo::morph::Task;
use serde_json::{Value, json};

use crate::languages::{self, Language, split};
use crate::{analyses, answers, ask, file, inflections, learn, reinflections};

/// Checks all three tasks, and gives the facts that `show` prints.
#[track_caller]
fn masters(language: Language) -> Value {
    let (training, test) = split(language);
    let model = learn(&file(&training));
    answers(&model, Task::Inflect, &inflections(&test), 0.98);
    answers(&model, Task::Reinflect, &reinflections(&test), 0.93);
    answers(&model, Task::Analyse, &analyses(&test), 0.93);
    model.show(&ShowOptions::default(), &Context::default()).unwrap().facts().clone().into()
}

#[test]
fn suffixes_with_harmony() {
    let shown = masters(languages::harmonic);
    assert_eq!(shown["harmony"], json!(["{a,e}"]));
    assert_eq!(shown["vowels"], json!(["a", "e", "i", "o", "u", "y"]));
}

#[test]
fn prefixes() {
    assert_eq!(masters(languages::prefixing)["arguments"], json!([]));
}

#[test]
fn roots_and_patterns() {
    masters(languages::templatic);
}

#[test]
fn final_shapes_and_marks_are_written_as_in_training() {
    masters(languages::marked);
}

#[test]
fn lemmas_of_several_words() {
    assert!(masters(languages::phrasal)["endings"].as_array().unwrap().contains(&json!("-ire")));
}

#[test]
fn whole_clauses() {
    let shown = masters(languages::clausal);
    assert_eq!(shown["particles"], json!(["uf-", "zur-"]));
    assert_eq!(shown["arguments"], json!(["ACC", "BEN"]));
}

#[test]
fn a_syllabary_changes_its_vowels_alike_under_every_consonant() {
    let syllable = |row: u32, vowel: u32| char::from_u32(0x1200 + 8 * row + vowel).unwrap();
    let row = |first, last, (features, vowel): (&str, u32)| {
        let spell = |vowel| String::from_iter([syllable(first, 0), syllable(last, vowel)]);
        [spell(0), features.to_owned(), spell(vowel)]
    };
    let cells = [("V;PST;SG", 0), ("V;PST;PL", 1), ("V;IMP;SG", 5)];
    let training: Vec<_> =
        (0..36).flat_map(|n| cells.map(|cell| row(n / 6, n % 6, cell))).collect();
    let test = cells.map(|cell| row(12, 13, cell));
    answers(&learn(&file(&training)), Task::Inflect, &inflections(&test), 1.0);
}

#[test]
fn pairs_of_clauses_are_enough_for_reinflection() {
    let (training, test) = split(languages::clausal);
    let pairs =
        reinflections(&training).into_iter().map(|(line, form)| format!("{line}\t{form}\n"));
    let model = learn(&pairs.collect::<String>());
    answers(&model, Task::Reinflect, &reinflections(&test), 0.8);
    answers(&model, Task::Reinflect, &reinflections(&training), 1.0);
}

#[test]
fn reinflection_keeps_an_auxiliary_that_spelling_does_not_predict() {
    let stems = split(languages::prefixing).0.into_iter().step_by(10).map(|row| row[0].clone());
    let mut text = String::new();
    for (number, stem) in stems.enumerate() {
        let auxiliary = if number % 8 == 0 { "es" } else { "av" };
        for (person, ending) in [(1, "o"), (2, "as"), (3, "at"), (4, "um"), (5, "ik"), (6, "unt")] {
            text += &format!("{stem}\tPRF;{person}\t{auxiliary}{ending} {stem}tu\n");
        }
    }
    let model = learn(&text);
    assert_eq!(ask(&model, Task::Reinflect, "PRF;1\tavo milkotu\tPRF;2"), "avas milkotu");
    assert_eq!(ask(&model, Task::Reinflect, "PRF;1\teso milkotu\tPRF;2"), "esas milkotu");
}
