use regex::Regex;
use residuo::io::export::Format;
use residuo::io::table::{ReadOptions, Source};
use residuo::{Context, Error, Model};
use serde_json::json;

use crate::support::{learn, texts_up_to, verdicts, words_up_to};
use crate::{are_equal, exported, pattern, random_acceptor};

fn regex(model: &Model) -> String {
    exported(model, Format::Regex).unwrap().trim_end().to_owned()
}

fn assert_agrees(model: &Model, texts: &[String]) {
    let compiled = Regex::new(&regex(model)).unwrap();
    let matches: Vec<bool> = texts.iter().map(|text| compiled.is_match(text)).collect();
    assert_eq!(matches, verdicts(model, texts), "{compiled}");
}

#[test]
fn the_pattern_of_a_random_automaton_has_its_language() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let symbols = ["a", "b", "c", "d", "-", "]", "^", "\\", ".", "&", "~", "|", "$"];
        let model = random_acceptor(&symbols[..random.usize(1..=symbols.len())], &mut random);
        assert!(are_equal(&model, &pattern(&regex(&model))), "{}", regex(&model));
    }
}

#[test]
fn tokens_are_matched_with_their_separators() {
    let (mut random, tokens) = (fastrand::Rng::with_seed(3), ["db.open", "1", "11"]);
    for _ in 0..60 {
        let model = random_acceptor(&tokens, &mut random);
        let joiner = model.names().spelling.input.joiner();
        let spell = |word: Vec<residuo::symbol::Symbol>| {
            word.iter().map(|symbol| tokens[symbol.index()]).collect::<Vec<_>>().join(joiner)
        };
        assert_agrees(&model, &words_up_to(3, 5).into_iter().map(spell).collect::<Vec<_>>());
    }
}

#[test]
fn symbols_that_the_model_would_read_as_one_are_not_matched_apart() {
    let inventory = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&inventory, "ts\n").unwrap();
    let reading = ReadOptions {
        inventory: Some(inventory.path().display().to_string()),
        ..Default::default()
    };
    let learner = serde_json::from_value(json!({"name": "sp", "options": {}})).unwrap();
    let data = [Source::text("tas\nts\n")];
    let model = residuo::learn(&learner, &data, &reading, &Context::default()).unwrap().0;
    assert_eq!(verdicts(&model, &["ta", "ats"]), [true, false]);
    assert_agrees(&model, &texts_up_to("ats", 5));
    let model =
        residuo::learn(&learner, &[Source::text("atas\nts\n")], &reading, &Context::default())
            .unwrap()
            .0;
    assert_agrees(&model, &texts_up_to("ats", 5));
}

#[test]
fn patterns_are_short() {
    for text in ["a+b?", "[a-e]*x", "(?:ab)*", "[ab]*a[ab]{20}", "", r"[^\s\S]"] {
        assert_eq!(regex(&pattern(text)), format!("^{text}$"));
    }
}

#[test]
fn a_long_chain_of_optional_endings_nests_no_deeper_than_libraries_allow() {
    let model = pattern("(?:ab){0,1500}");
    let compiled = Regex::new(&regex(&model)).unwrap();
    assert!([0, 1, 777, 1500].iter().all(|&count| compiled.is_match(&"ab".repeat(count))));
    assert!(!compiled.is_match(&"ab".repeat(1501)) && !compiled.is_match("aba"));
}

#[test]
fn a_pattern_past_the_limit_is_refused() {
    let mut random = fastrand::Rng::with_seed(4);
    let word = |_| (0..30).map(|_| random.char('a'..='h')).chain(['\n']).collect::<String>();
    let model = learn("sl", json!({"k": 4}), &(0..100).map(word).collect::<String>());
    assert!(matches!(exported(&model, Format::Regex), Err(Error::Limit { limit: 1_000_000, .. })));
}

#[test]
fn a_class_has_only_the_escapes_that_javascript_allows_too() {
    assert_eq!(exported(&pattern("[&a~]*"), Format::Regex).unwrap(), "^[&a~]*$\n");
}
