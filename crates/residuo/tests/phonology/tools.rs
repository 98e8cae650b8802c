//! Working with rules: new symbols, derivations, the verdict on each rule, and underlying forms.

use std::collections::{BTreeMap, BTreeSet};

use residuo::io::import::read_model;
use residuo::io::table::{ReadOptions, Source};
use residuo::model::{
    Answer, ApplyOptions, DeriveOptions, EvalOptions, Lexicon, Markup, UnderlyingOptions,
};
use residuo::{Context, Model};
use serde_json::{Value, json};

use crate::support::{cell, outputs, texts_up_to};

fn typed(text: &str) -> Model {
    read_model(text.as_bytes(), "test.rules", &Context::default())
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn check(rules: &str, pairs: &str) {
    let model = typed(rules);
    for (input, output) in pairs.split(' ').map(|pair| pair.split_once('>').unwrap()) {
        assert_eq!(model.apply(input).unwrap().unwrap(), output, "{rules}");
    }
}

fn evaluated(rules: &str, pairs: &str) -> Value {
    let data =
        [Source::text(&format!("input\toutput\n{}", pairs.replace('>', "\t").replace(' ', "\n")))];
    let (reading, options) = (ReadOptions::default(), EvalOptions::default());
    let report = residuo::evaluate(&typed(rules), &data, &reading, &options, &Context::default());
    Value::Object(report.unwrap().facts().clone())
}

#[test]
fn rules_apply_to_symbols_that_they_do_not_name() {
    check("[-son] → [-voice] / _ #", "abʲ>apʲ aɡʷː>akʷː až>aš ad͡ʒ>at͡ʃ adᶻ>atˢ aḍ>aṭ an>an aЖ>aЖ");
    check("n → [αplace] / _ [-son αplace]", "anka>aŋka anpʰa>ampʰa anqa>aɴqa anha>anha");
    check("V → [+long] / _ #\nV[+long] → [+nasal] / n _", "na>nãː tá>táː");
    check("[-son] → [+voice] / V _ V\n[-son +voice] → [+cont] / V _ V", "aka>aɣa õpʲũ>õβʲũ");
    check("C₁ → ∅ / _ C₁", "atʲtʲa>atʲa atʲta>atʲta aЖЖa>aЖa");
    check("k → [+voice] / V _ V\nɡ → x / _ i", "aki>axi");
}

#[test]
fn learned_rules_keep_to_their_language_where_they_can() {
    let rules = "V → [+back] / u C₀ _\nn → [αplace] / _ [-son αplace]\nseen: i ɨ u m n f k t";
    check(rules, "uti>utɨ ute>utɤ unfu>umfu unku>uŋku");
    let options = ApplyOptions { explain: true, ..ApplyOptions::default() };
    let model = typed(rules);
    let mut applier = model.applier(&options).unwrap();
    assert_eq!(applier.answer("unkʷu").unwrap(), Answer::Output(Some("uŋkʷu")));
    assert!(applier.reason().ends_with("no training input has kʷ (known by its features)"));
}

#[test]
fn an_answer_does_not_depend_on_the_words_before_it() {
    let model = typed(
        "V → [αback] / [αback] C₀ _\n[+strident] → [+anterior] / _ i\n[-son] → [-voice] / _ #\n\
         n → [αplace] / _ [-son αplace]\nC₁ → ∅ / _ C₁",
    );
    let symbols = "a i ɨ ɯ ü y e̞ aː ʃ š s̪ ž ʒ dʒ ǰ n ñ ɡ g c Z + bʲ".split(' ').collect::<Vec<_>>();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = || (0..4).map(|_| *rng.choice(&symbols).unwrap()).collect::<String>();
    let words: Vec<String> = (0..60).map(|_| word()).collect();
    let alone: Vec<_> = words.iter().map(|word| outputs(&model, &[word]).remove(0)).collect();
    assert_eq!(outputs(&model, &words), alone);
    assert!(
        words.iter().zip(&alone).filter(|(word, output)| Some(*word) != output.as_ref()).count()
            > 20
    );
}

#[test]
fn a_derivation_is_a_table_in_which_text_stays_text() {
    let model = typed("t → s / _ + i\na → e / _ #\nV → ∅ / _ V");
    let derivations = model.derivations(&["pat+ia", "a|_$"], &Context::default()).unwrap();
    assert_eq!(
        derivations.words[0].steps,
        ["pas+ia", "pas+ie", "pas+e"].map(|it| Some(it.to_owned()))
    );
    assert_eq!(derivations.words[0].surface, "pase");
    let table = |markup| derivations.report(&DeriveOptions { markup, all: false }).to_string();
    assert!(
        table(Markup::Markdown)
            .starts_with("| Underlying | /pat+ia/ | /a\\|\\_\\$/ |\n|---|---|---|\n")
    );
    assert!(
        table(Markup::Latex).contains("/a\\textbar{}\\_\\$/ \\\\\n\\hline\n1. t $\\rightarrow$ s")
    );
}

#[test]
fn the_four_orderings_are_told_apart() {
    let (raising, softening, dropping) = ("e → i / _ #", "t → s / _ i", "i → ∅ / _ #");
    for (rules, pair, kind) in [
        ([raising, softening], "ate>asi", "feeding"),
        ([softening, raising], "ate>ati", "counterfeeding"),
        ([dropping, softening], "ati>at", "bleeding"),
        ([softening, dropping], "ati>as", "counterbleeding"),
    ] {
        let words = json!({"count": 1, "words": [&pair[..3]]});
        let ordering = json!({"first": 1, "second": 2, "kind": kind, "words": words, "right": 1, "right_if_swapped": 0});
        assert_eq!(
            evaluated(&rules.join("\n"), &format!("{pair} ama>ama"))["orderings"],
            json!([ordering])
        );
    }
    assert_eq!(evaluated("a → e / _ #\nt → s / _ i", "tita>site")["orderings"], json!([]));
}

#[test]
fn only_the_rule_that_went_wrong_is_blamed() {
    let facts = evaluated("d → t / _ #\na → e / _ C", "bad>bat lid>lit bal>bel lib>lip");
    let words = |rule: usize, list: &str| facts["rules"][rule][list]["words"].clone();
    assert_eq!([words(0, "changed"), words(0, "wrong")], [json!(["bad", "lid"]), json!([])]);
    assert_eq!([words(1, "changed"), words(1, "wrong")], [json!(["bad", "bal"]), json!(["bad"])]);
    assert_eq!(facts["missed"]["words"], json!(["lib"]));
}

#[test]
fn underlying_forms_are_bounded_and_keep_to_a_lexicon() {
    let model = typed("t → s / _ + i\n[-son] → [-voice] / _ #");
    let forms = |word, lexicon| model.underlying(word, lexicon).unwrap().forms;
    assert_eq!(forms("rapʲ", None), ["rapʲ", "rabʲ"]);
    assert_eq!(forms("rasi", None), ["rasi", "rat+i"]);
    assert!(forms("rad", None).is_empty());
    let lexicon = Lexicon::from_iter(["rat", "rad", "mas", "+i", "+d", "u+"]);
    assert_eq!(forms("rat", Some(&lexicon)), ["rat", "rad"]);
    assert_eq!(forms("urasit", Some(&lexicon)), ["u+rat+i+d"]);
    let endless = typed("h → ∅ / _ #  iterating from the right").underlying("pa", None).unwrap();
    assert!(
        endless.more && endless.forms.len() == 20 && endless.forms[..3] == ["pa", "pah", "pahh"]
    );
}

#[test]
fn underlying_forms_are_just_those_that_the_rules_map_to_the_word() {
    let choices = [
        "t → d / V _ V",
        "V → ∅ / _ V",
        "∅ → i / C _ C",
        "∅ → t / V _ + V",
        "a → i / i C₀ _  iterating from the left",
        "t → ∅ / _ #  iterating from the right",
        "C₁ V₂ → V₂ C₁ / _ #",
        "t t → d",
        "d → t / _ C₀ .",
        "C₁ → ∅ / _ C₁",
        "a → t a / # _; a → i",
        "t → ∅ / V _  optional 30%",
        "∅ → a / t _  optional 60%",
        "i a → a  iterating from the right",
    ];
    let words = texts_up_to("tdai+", 4);
    let words: Vec<&str> =
        words.iter().map(String::as_str).filter(|it| it.trim_matches('+') == *it).collect();
    let lexicon = Lexicon::from_iter(words.iter().copied().map(cell));
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..25 {
        let rules: Vec<&str> = (0..3).map(|_| rng.choice(choices).unwrap()).collect();
        let model = typed(&rules.join("\n"));
        let mut applier =
            model.applier(&ApplyOptions { best: Some(1000), ..Default::default() }).unwrap();
        let mut sources: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for word in words.iter().copied().map(cell) {
            let Answer::Alternatives(variants) = applier.answer(word).unwrap() else { panic!() };
            for variant in variants {
                sources.entry(variant.to_string()).or_default().insert(word.to_owned());
            }
        }
        let mut undoer =
            model.undoer(Some(&lexicon), &UnderlyingOptions { most: Some(1000) }).unwrap();
        for surface in texts_up_to("tdai", 3) {
            let found = undoer.underlying(cell(&surface), &Context::default()).unwrap();
            let expected = sources.remove(cell(&surface)).unwrap_or_default();
            assert_eq!(BTreeSet::from_iter(found.forms), expected, "{rules:?} on {surface}");
        }
    }
}
