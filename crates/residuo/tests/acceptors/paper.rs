//! The worked examples of "Identification of biRFSA languages", and the cases that it leaves open.

use residuo::corpus::{Row, Rows, Shape};
use residuo::io::import::read_att;
use residuo::learn::birfsa::{KBirfsa, OrderedBirfsa};
use residuo::learn::{Learn, Training};
use residuo::text::Spelling;
use residuo::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::machines::{
    Drawing, are_equal, classify, context, convert, couple_name, pattern, sample,
};
use crate::support::{learn, try_learn, verdicts, word_file};

struct NoWords(Spelling);

impl Rows for NoWords {
    fn shape(&self) -> Shape {
        Shape::Words
    }

    fn spelling(&self) -> &Spelling {
        &self.0
    }

    fn replay(&self, _: &Context, _: &mut dyn FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
        Ok(())
    }
}

#[derive(Deserialize)]
struct Case {
    name: String,
    learner: String,
    parameters: Value,
    alphabet_order: Vec<String>,
    sample: Vec<String>,
    states: Vec<(String, String)>,
    initial: Vec<usize>,
    #[serde(rename = "final")]
    accepting: Vec<usize>,
    transitions: Vec<(usize, String, usize)>,
    regex: String,
    is_canonical_rfsa: bool,
    rejected_sample_words: Vec<String>,
}

impl Case {
    fn drawing(&self) -> Drawing {
        let name = |&state: &usize| couple_name(&self.states[state].0, &self.states[state].1);
        Drawing {
            states: (0..self.states.len()).map(|state| name(&state)).collect(),
            initial: self.initial.iter().map(name).collect(),
            accepting: self.accepting.iter().map(name).collect(),
            arcs: self
                .transitions
                .iter()
                .map(|arc| (name(&arc.0), arc.1.clone(), name(&arc.2)))
                .collect(),
        }
    }

    /// No file holds the empty sample, so it goes straight to the learners.
    fn check_empty(&self) {
        let training = Training {
            rows: &NoWords(Spelling::default()),
            features: None,
            given: None,
            lexicon: &[],
            acceptor: None,
        };
        let learned = match self.learner.as_str() {
            "ordered" => OrderedBirfsa::default().learn(&training, &context()),
            _ => KBirfsa { k: 0, ..KBirfsa::default() }.learn(&training, &context()),
        };
        assert_eq!(learned.unwrap().machine.as_kind().size().unwrap().states, self.states.len());
    }

    fn check(&self) {
        let learner = if self.learner == "ordered" { "ordered-birfsa" } else { "k-birfsa" };
        let (mut options, text) = (self.parameters.clone(), word_file(&self.sample));
        options["alphabet_order"] = self.alphabet_order.join(",").into();
        let repaired = learn(learner, options.clone(), &text);
        assert!(!verdicts(&repaired, &self.sample).contains(&false), "{}", self.name);
        assert_eq!(repaired.exceptions().len(), self.rejected_sample_words.len(), "{}", self.name);

        options["as_published"] = true.into();
        let model = learn(learner, options, &text);
        assert_eq!(Drawing::of(&model), self.drawing(), "{}", self.name);
        let shown = model.show(&Default::default(), &context()).unwrap();
        let in_order: Vec<String> =
            self.states.iter().map(|state| couple_name(&state.0, &state.1)).collect();
        assert_eq!(shown.facts()["state_names"], json!(in_order), "{}", self.name);
        assert!(are_equal(&model, &pattern(&self.regex)), "{}", self.name);
        assert_eq!(
            classify(&model)["automaton_is_canonical"],
            self.is_canonical_rfsa,
            "{}",
            self.name
        );
    }
}

#[test]
fn each_case_gives_its_states_transitions_and_language() {
    let mut file: Value = serde_json::from_str(include_str!("paper_cases.json")).unwrap();
    let cases: Vec<Case> = serde_json::from_value(file["cases"].take()).unwrap();
    assert_eq!(cases.len(), 32);
    for case in cases {
        if case.sample.is_empty() { case.check_empty() } else { case.check() }
    }
}

#[test]
fn example_10_tells_four_automata_of_one_language_apart() {
    for (number, wanted) in [(1, 0), (2, 1), (3, 2), (4, 3)] {
        let path = format!(
            "{}/../../examples/birfsa/example-10-a{number}.att",
            env!("CARGO_MANIFEST_DIR")
        );
        let model = read_att(&std::fs::read_to_string(path).unwrap(), &context()).unwrap();
        assert!(are_equal(&model, &pattern("(a|b)*a")));
        let facts = classify(&model);
        for (strength, key) in
            ["automaton_is_rfsa", "automaton_is_birfsa", "automaton_is_canonical"]
                .into_iter()
                .enumerate()
        {
            assert_eq!(facts[key], strength < wanted, "A{number}: {key}");
        }
    }
}

#[test]
fn the_languages_of_the_examples_are_in_the_classes_that_the_paper_says() {
    for n in 1..=6 {
        let facts = classify(&pattern(&format!("[ab]*a[ab]{{{n}}}")));
        assert_eq!((&facts["least_k"], &facts["ordered"]), (&json!(n), &json!(false)));
        assert_eq!(facts["order"], json!(["b", "a"]));
    }
    let example_16 = classify(&pattern("b*a(b+a)*b*"));
    assert_eq!(
        (&example_16["least_k"], &example_16["bideterministic"]),
        (&json!(0), &json!(false))
    );
    let example_20 = classify(&pattern("aab|aba|abb|bbb"));
    assert_eq!((&example_20["birfsa"], &example_20["ordered"]), (&json!(true), &json!(false)));
}

#[test]
fn the_characteristic_samples_are_those_of_examples_26_and_29() {
    let words =
        |text: &str| sample(&pattern(text), json!({"characteristic": true})).unwrap().join(" ");
    assert_eq!(words("[ab]{4}"), "aaaa aaab aaba abaa baaa");
    assert_eq!(
        words("[ab]*b[ab]{2}"),
        "baa bab bba abaa bbaa babaa bbbaa baabaa babbaa baaabaa baabbaa"
    );
}

#[test]
fn a_language_with_two_million_residuals_is_learned_and_applied_as_22_states() {
    let target = pattern("[ab]*b[ab]{20}");
    let model = learn(
        "ordered-birfsa",
        json!({}),
        &word_file(sample(&target, json!({"characteristic": true})).unwrap()),
    );
    assert_eq!(Drawing::of(&model).states.len(), 22);
    assert_eq!(Drawing::of(&model), Drawing::of(&convert(&target, "rfsa")));
    // Enough symbols to fill the runner's table, so that words are also finished outside it.
    let mut random = fastrand::Rng::with_seed(1);
    let mut word =
        || (0..random.usize(..200)).map(|_| if random.bool() { 'a' } else { 'b' }).collect();
    let words: Vec<String> = (0..5000).map(|_| word()).collect();
    let wanted: Vec<bool> =
        words.iter().map(|word| word.chars().nth_back(20) == Some('b')).collect();
    assert_eq!(verdicts(&model, &words), wanted);
    let refusal = model.to_dfa(&context().with_max_states(5000)).unwrap_err().to_string();
    assert!(refusal.contains("5,000 states") && refusal.contains("`max_states`"), "{refusal}");
}

#[test]
fn the_order_search_reports_the_tie_of_section_7_and_one_more_word_settles_it() {
    let search = |words: &[&str]| {
        try_learn("ordered-birfsa", json!({"alphabet_order": "search"}), &word_file(words)).unwrap()
    };
    let (model, report) = search(&["a", "b", "ab"]);
    assert!(are_equal(&model, &pattern("(a|b)b*")));
    assert_eq!(report.facts()["ties"], json!([{"order": ["b", "a"], "word": "aa"}]));
    let (model, report) = search(&["a", "b", "ab", "aa"]);
    assert!(are_equal(&model, &pattern("a*(a|b)")));
    assert_eq!(
        (&report.facts()["order"], &report.facts()["ties"]),
        (&json!(["b", "a"]), &json!([]))
    );
}
