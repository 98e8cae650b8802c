//! The named learners against their definitions and their theorems.

use std::collections::BTreeSet;

use fastrand::Rng;
use residuo::acceptor::Runner;
use residuo::machine::grammar::Test;
use residuo::machine::{Machine, ShowOptions};
use residuo::model::ApplyOptions;
use residuo::symbol::Symbol;
use residuo::{Context, Model};
use serde_json::{Value, json};

use crate::plain::{Patterns, project, random_word, sample, stretches, subsequences};
use crate::support::{learn, texts_up_to, try_learn, verdicts, word_file};

/// Checks that the model and its automaton accept just the `words` that pass `test`.
#[track_caller]
pub fn assert_language(model: &Model, words: &[String], test: impl Fn(&str) -> bool) {
    let nfa = model.to_nfa(&Context::default()).unwrap();
    let (mut runner, alphabet) = (Runner::new(&nfa), model.names().alphabet);
    for (word, verdict) in words.iter().zip(verdicts(model, words)) {
        assert_eq!(verdict, test(word), "{word:?} under {}", model.origin());
        let symbols: Option<Vec<Symbol>> =
            word.chars().map(|c| alphabet.get(&c.to_string())).collect();
        let by_automaton = symbols.is_some_and(|symbols| runner.accepts(&symbols));
        assert_eq!(by_automaton, verdict, "{word:?} under the automaton of {}", model.origin());
    }
}

pub fn reason(model: &Model, word: &str) -> String {
    let mut applier = model.applier(&ApplyOptions::default()).unwrap();
    applier.answer(word).unwrap();
    applier.reason()
}

pub fn constraints(model: &Model) -> Value {
    model.show(&ShowOptions::default(), &Context::default()).unwrap().facts()["constraints"].clone()
}

#[test]
fn each_learner_gives_the_smallest_language_of_its_class_that_holds_the_data() {
    let (mut random, words) = (Rng::with_seed(1), texts_up_to("abc", 6));
    for _ in 0..30 {
        let data = sample(&mut random.fork(), "abc", 0..=7, random.usize(1..25), |_| true);
        let (k, threshold, file) = (random.usize(1..=4), random.usize(1..=3), word_file(&data));
        let local: &dyn Fn(&str) -> Patterns = &|word| stretches(word, k);
        let piecewise: &dyn Fn(&str) -> Patterns = &|word| subsequences(word, k);
        for (name, view) in [("sl", local), ("sp", piecewise)] {
            let seen: BTreeSet<String> =
                data.iter().flat_map(|word| view(word).into_keys()).collect();
            let test = |word: &str| view(word).keys().all(|pattern| seen.contains(pattern));
            assert_language(&learn(name, json!({"k": k}), &file), &words, test);
        }
        let counting = json!({"k": k, "threshold": threshold});
        for (name, options, view, most) in [
            ("lt", json!({"k": k}), local, 1),
            ("pt", json!({"k": k}), piecewise, 1),
            ("ltt", counting, local, threshold),
        ] {
            let profile = |word: &str| -> Patterns {
                view(word).into_iter().map(|(pattern, count)| (pattern, count.min(most))).collect()
            };
            let seen: BTreeSet<Patterns> = data.iter().map(|word| profile(word)).collect();
            assert_language(&learn(name, options, &file), &words, |word| {
                seen.contains(&profile(word))
            });
        }
    }
}

#[test]
fn large_alphabets_give_the_same_answers_as_small_ones() {
    let letters: String = ('一'..).take(700).collect();
    let data = sample(&mut Rng::with_seed(2), &letters, 1..=4, 3000, |_| true);
    let seen: BTreeSet<String> =
        data.iter().flat_map(|word| stretches(word, 2).into_keys()).collect();
    let joined: Vec<String> = data.windows(2).map(|two| two.concat()).chain(data.clone()).collect();
    let test = |word: &str| stretches(word, 2).keys().all(|pattern| seen.contains(pattern));
    assert_language(&learn("sl", json!({}), &word_file(&data)), &joined, test);
}

#[test]
fn tsl_identifies_a_language_and_its_tier_from_its_short_words() {
    let mut random = Rng::with_seed(3);
    let (short, long) =
        (texts_up_to("abcd", 6), sample(&mut random, "abcd", 0..=14, 500, |_| true));
    for _ in 0..20 {
        let (k, tier) = (random.usize(2..=3), &"abcd"[..random.usize(2..=4)]);
        let banned = [(); 2].map(|()| random_word(&mut random, tier, k..=k));
        let test = |word: &str| !banned.iter().any(|ban| project(word, tier).contains(ban));
        let file = word_file(short.iter().filter(|word| test(word)));
        assert_language(&learn("tsl", json!({"k": k}), &file), &long, test);
    }
}

#[test]
fn mtsl_identifies_constraints_on_different_tiers() {
    let mut random = Rng::with_seed(4);
    let (short, long) =
        (texts_up_to("abcde", 5), sample(&mut random, "abcde", 0..=12, 500, |_| true));
    for (k, bans) in [(2, [("abe", "ab"), ("cd", "dd")]), (3, [("ab", "aba"), ("cde", "cc")])] {
        let test = |word: &str| !bans.iter().any(|(tier, ban)| project(word, tier).contains(ban));
        let file = word_file(short.iter().filter(|word| test(word)));
        assert_language(&learn("mtsl", json!({"k": k}), &file), &long, test);
    }
}

#[test]
fn the_tier_learners_accept_any_data_that_they_are_given() {
    let mut random = Rng::with_seed(5);
    for round in 0..200 {
        let data = sample(&mut random.fork(), "abcd", 0..=8, random.usize(1..30), |_| true);
        let model =
            learn(["tsl", "mtsl"][round % 2], json!({"k": random.usize(1..=4)}), &word_file(&data));
        assert!(model.exceptions().is_empty());
        assert_language(&model, &data, |_| true);
    }
}

#[test]
fn tolerance_forbids_a_rare_pattern_and_lists_its_words() {
    let mut random = Rng::with_seed(6);
    let fresh =
        sample(&mut random, "abcd", 4..=6, 300, |word| word != "cabd" && word.contains('a'));
    let adjacent: fn(&str) -> bool = |word| !word.contains("ab");
    let on_tier: fn(&str) -> bool = |word| !project(word, "abc").contains("ab");
    let distant: fn(&str) -> bool = |word| !subsequences(word, 2).contains_key("ab");
    for (name, options, test) in [
        ("sl", json!({"k": 3, "tolerance": 0.1}), adjacent),
        ("tsl", json!({"tier": "a,b,c", "tolerance": 0.1}), on_tier),
        ("tsl", json!({"tolerance": 0.1}), on_tier),
        ("sp", json!({"tolerance": 0.1}), distant),
    ] {
        let file = word_file(sample(&mut random, "abcd", 3..=8, 2000, test)) + "cabd\n";
        let model = learn(name, options, &file);
        assert!((1..5).contains(&model.exceptions().accepted.len()), "{name}");
        assert_eq!(verdicts(&model, &["cabd"]), [true]);
        assert_language(&model, &fresh, test);
    }
}

#[test]
fn show_and_explain_name_the_shortest_forbidden_pattern() {
    let test = |word: &&String| !project(word, "ab").contains("ab");
    let file = word_file(texts_up_to("abc", 6).iter().filter(test));
    let model = learn("tsl", json!({"k": 3}), &file);
    let wanted = json!([{"k": 3, "piecewise": false, "tier": ["a", "b"], "forbidden": [["a", "b"]], "patterns": 1}]);
    assert_eq!(constraints(&model), wanted);
    assert_eq!(
        reason(&model, "baccbc"),
        "a b is forbidden on the tier {a b}: fails at symbol 5 (b); expected the end or one of a c"
    );
    let model = learn("sp", json!({"k": 3}), &file);
    assert_eq!(constraints(&model)[0]["forbidden"], json!([["a", "b"]]));
    assert!(reason(&model, "cacb").starts_with("a … b is forbidden: fails at symbol 4"));
    let model = learn("lt", json!({"k": 1}), "ab\nabcd\n");
    assert!(reason(&model, "acd").ends_with("it lacks b"));
    assert!(reason(&model, "ax").contains("symbol 2 (x, which the model has never seen)"));
}

#[test]
fn the_empty_word_alone_is_learned() {
    for name in ["sl", "sp", "tsl", "mtsl", "lt", "pt", "ltt"] {
        for options in [json!({}), json!({"tolerance": 0.5})] {
            assert_language(&learn(name, options, "<eps>\n"), &texts_up_to("a", 1), str::is_empty);
        }
    }
}

#[test]
fn bad_options_are_refused_by_name() {
    for (name, options, blamed) in [
        ("sl", json!({"k": 0}), "`k`"),
        ("sp", json!({"k": 1_000_000}), "`k`"),
        ("ltt", json!({"threshold": 0}), "`threshold`"),
        ("lt", json!({"tolerance": 2}), "`tolerance`"),
        ("tsl", json!({"tier": "a,x"}), "`tier`"),
    ] {
        let error = try_learn(name, options, "ab\n").unwrap_err().to_string();
        assert!(error.starts_with(blamed), "{error}");
    }
}

#[test]
fn a_grammar_can_be_read_through_its_constraints() {
    let model = learn("tsl", json!({"tier": "a,c"}), "abc\nac\n");
    let Machine::Grammar(grammar) = model.machine() else { panic!("tsl gives a grammar") };
    let [a, c] = ["a", "c"].map(|name| model.names().alphabet.get(name));
    let constraint = &grammar.constraints()[0];
    assert!(matches!(constraint.test, Test::Permitted));
    assert_eq!(constraint.view.tier, [a, c].into_iter().collect());
    assert_eq!(constraint.patterns().collect::<Vec<_>>(), [[None, a], [a, c], [c, None]]);
    assert_eq!(constraint.weights.len(), 3);
}
