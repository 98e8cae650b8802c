//! What the library's tests share.
#![allow(dead_code, reason = "each test program uses a part of this")]

use residuo::io::model_file;
use residuo::io::table::{ReadOptions, Source};
use residuo::model::{Answer, ApplyOptions};
use residuo::symbol::Symbol;
use residuo::{Context, Learner, Model, Report, Result};
use serde_json::{Value, json};

/// Learns from the text of a file, with options as in `json!({"k": 2})`.
pub fn try_learn(name: &str, options: Value, text: &str) -> Result<(Model, Report)> {
    let learner: Learner =
        serde_json::from_value(json!({"name": name, "options": options})).unwrap();
    residuo::learn(&learner, &[Source::text(text)], &ReadOptions::default(), &Context::default())
}

pub fn learn(name: &str, options: Value, text: &str) -> Model {
    try_learn(name, options, text).unwrap_or_else(|error| panic!("{name}: {error}")).0
}

/// The output for each input.
pub fn outputs(model: &Model, inputs: &[impl AsRef<str>]) -> Vec<Option<String>> {
    let mut applier = model.applier(&ApplyOptions::default()).unwrap();
    let output = |input: &str| match applier.answer(input).unwrap() {
        Answer::Output(output) => output.map(str::to_owned),
        other => panic!("expected an output, not {other:?}"),
    };
    inputs.iter().map(AsRef::as_ref).map(output).collect()
}

/// Whether each word is accepted.
pub fn verdicts(model: &Model, words: &[impl AsRef<str>]) -> Vec<bool> {
    let mut applier = model.applier(&ApplyOptions::default()).unwrap();
    words
        .iter()
        .map(|word| applier.answer(word.as_ref()).unwrap() == Answer::Verdict(true))
        .collect()
}

/// The contents of the model's file.
pub fn saved(model: &Model) -> String {
    let mut bytes = Vec::new();
    model_file::write(model, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// All words of up to `longest` of the first `symbols` symbols, shortest first.
pub fn words_up_to(symbols: usize, longest: usize) -> Vec<Vec<Symbol>> {
    let mut words = vec![Vec::new()];
    let mut next = 0;
    while words.get(next).is_some_and(|word| word.len() < longest) {
        let stem = words[next].clone();
        words.extend(Symbol::all(symbols).map(|symbol| [&stem[..], &[symbol]].concat()));
        next += 1;
    }
    words
}

/// All texts of up to `longest` of these letters, shortest first.
pub fn texts_up_to(letters: &str, longest: usize) -> Vec<String> {
    let letters: Vec<char> = letters.chars().collect();
    let spell = |word: Vec<Symbol>| word.iter().map(|symbol| letters[symbol.index()]).collect();
    words_up_to(letters.len(), longest).into_iter().map(spell).collect()
}

/// A word as a cell of a file.
pub fn cell(word: &str) -> &str {
    if word.is_empty() { "<eps>" } else { word }
}

/// The text of a file of pairs.
pub fn pair_file(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let row = |input: &str, output: &str| format!("{}\t{}\n", cell(input), cell(output));
    pairs.into_iter().map(|(input, output)| row(input.as_ref(), output.as_ref())).collect()
}

/// The text of a file of words.
pub fn word_file(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| format!("{}\n", cell(word.as_ref()))).collect()
}

/// An error as the command words it.
pub fn worded(error: residuo::Error) -> String {
    error.message().spelled(residuo::Setting::as_flag)
}
