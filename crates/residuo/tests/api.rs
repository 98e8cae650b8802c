//! The one-line calls of the Rust API, beyond what its page of the manual shows.

use residuo::learn::merging::{Ostia, Rpni};
use residuo::learn::subregular::Sl;
use residuo::segments::FeatureTable;
use residuo::{Context, Error, Model, Setting, Source, Trainer};

#[test]
fn symbols_with_spaces_and_empty_words_pass_through_whole() {
    let pairs = [(vec!["log in"], vec!["200 OK", "set cookie"]), (vec!["log out"], vec![])];
    let model = Trainer::new(Ostia::default()).learn(Source::pairs(pairs).unwrap()).unwrap();
    assert_eq!(model.apply_symbols(["log in"]).unwrap().unwrap(), ["200 OK", "set cookie"]);
    assert_eq!(model.apply(["log out"]).unwrap().as_deref(), Some(""));
    assert_eq!(model.apply(["pay"]).unwrap(), None);
    assert!(matches!(model.accepts(["log in"]), Err(Error::Unsupported(_))));
}

#[test]
fn labelled_words_teach_and_test_an_acceptor() {
    let words = ["", "a", "aa", "aaa", "aaaa"].map(|word| (word, word.len() % 2 == 0));
    let model = Trainer::new(Rpni::default()).learn(Source::labelled(words).unwrap()).unwrap();
    let scores =
        model.test(Source::labelled([("aaaaaa", true), ("aaaaa", true)]).unwrap()).unwrap();
    assert_eq!((scores.correct, scores.errors[0].input.as_str()), (1, "aaaaa"));
}

#[test]
fn a_monitor_agrees_with_the_verdict_on_every_prefix() {
    let model = Model::from_pattern("(ab|b)*a").unwrap();
    for word in ["abba", "aab", "bxa", "baba"] {
        let mut monitor = model.monitor(&Context::default()).unwrap();
        for end in 1..=word.len() {
            let viable = monitor.step(&word[end - 1..end]);
            let prefix = &word[..end];
            assert_eq!(monitor.is_accepting(), model.accepts(prefix).unwrap());
            assert_eq!(
                viable,
                monitor.is_accepting() || model.accepts(format!("{prefix}a")).unwrap()
            );
        }
    }
}

#[test]
fn a_model_is_saved_and_loaded_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    Model::from_pattern("ab*").unwrap().save(&path).unwrap();
    assert!(Model::load(&path).unwrap().accepts("abb").unwrap());
}

#[test]
fn a_learner_that_cannot_use_features_refuses_them() {
    let features = FeatureTable::new(&["voice"], [("a", ["+"])]).unwrap();
    let refusal = Trainer::new(Sl::default()).with_features(features).learn(Source::text("a\n"));
    assert!(matches!(refusal, Err(Error::Option { name, .. }) if name == "features"));
}

#[test]
fn data_that_looks_like_an_option_is_not_respelled() {
    let data = Source::text("word\tcount\na\t--columns\n");
    let message = Trainer::default().learn(data).unwrap_err().message();
    let spelled = message.spelled(|Setting { name, .. }| format!("<{name}>"));
    assert!(spelled.contains("`--columns` is not a count") && spelled.contains("<columns>"));
}
