use residuo::Context;
use residuo::io::export::{ExportOptions, Format, Network, export};
use residuo::io::import::{read_att, read_dot};
use serde_json::json;

use crate::support::{learn, outputs, pair_file, texts_up_to};
use crate::{are_equal, exported, pattern, random_acceptor};

fn assert_reads_back(model: &residuo::Model, formats: &[Format]) {
    for &format in formats {
        let text = exported(model, format).unwrap();
        let read = if matches!(format, Format::Dot | Format::Aalpy) { read_dot } else { read_att };
        let copy = read(&text, &Context::default()).unwrap();
        assert!(are_equal(model, &copy), "{format:?}\n{text}");
    }
}

const WHOLE: [Format; 4] = [Format::Foma, Format::Hfst, Format::Openfst, Format::Dot];

#[test]
fn acceptors_are_read_back_as_the_same_language() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let awkward = ["\"", "\\", "<x>", ":", "0", " ", "t͡ʃ", "a/b", "&"];
        assert_reads_back(&random_acceptor(&awkward, &mut random), &WHOLE);
        assert_reads_back(
            &random_acceptor(&["a", "0", "open", "t͡ʃ"], &mut random),
            &[Format::Aalpy],
        );
    }
}

#[test]
fn transducers_of_both_directions_with_exceptions_are_read_back_as_the_same_function() {
    let rewrite =
        |word: &String| if word == "abc" { "\\".to_owned() } else { word.replace("ab", "\"0b") };
    let pairs = pair_file(texts_up_to("abc", 5).iter().map(|word| (word, rewrite(word))));
    for right_to_left in [false, true] {
        let model = learn("fill", json!({"right_to_left": right_to_left}), &pairs);
        assert_eq!(model.exceptions().len(), 1);
        assert_reads_back(&model, &WHOLE);
    }
}

#[test]
fn equivalent_states_are_merged() {
    let pairs = pair_file(texts_up_to("abcd", 4).iter().map(|word| (word, word.replace('a', "b"))));
    let model = learn("sosfia", json!({"structure": "isl:3"}), &pairs);
    assert_eq!(Network::of(&model, &Context::default()).unwrap().states().len(), 1);
    assert_eq!(
        exported(&model, Format::Openfst).unwrap(),
        "0\t0\ta\tb\n0\t0\tb\tb\n0\t0\tc\tc\n0\t0\td\td\n0\n"
    );
    assert_reads_back(&model, &[Format::Aalpy]);
}

#[test]
fn foma_and_hfst_keep_the_copying_of_unknown_symbols() {
    let pairs = include_str!("../../../../examples/slides/devoicing.tsv");
    for right_to_left in [false, true] {
        let model = learn("sosfia", json!({"right_to_left": right_to_left}), pairs);
        for format in [Format::Foma, Format::Hfst] {
            let copy = read_att(&exported(&model, format).unwrap(), &Context::default()).unwrap();
            assert_eq!(outputs(&copy, &["DéD"]), [Some("DéT".to_owned())]);
        }
    }
}

#[test]
fn symbols_that_another_tool_would_take_for_epsilon_or_weights_are_read_back() {
    assert_reads_back(&pattern("[01]*0"), &WHOLE);
    assert_reads_back(&pattern("ε+"), &WHOLE);
    let digits =
        learn("ostia", json!({"as_published": true}), "a\t1\nb\t2\naa\t11\n<eps>\t<eps>\n");
    assert_reads_back(&digits, &WHOLE);
}

#[test]
fn a_complete_dfa_has_a_sink() {
    let options = ExportOptions { complete: true, ..Format::Foma.into() };
    let complete = export(&pattern("a+b"), &options, &Context::default()).unwrap();
    let copy = read_att(complete.text(), &Context::default()).unwrap();
    assert_eq!(complete.text().lines().filter(|line| line.contains('\t')).count(), 4 * 2);
    assert!(copy.own_dfa().is_some() && are_equal(&copy, &pattern("a+b")));
}

#[test]
fn what_a_format_cannot_express_is_refused() {
    let words = |text: &str| learn("sl", json!({}), text);
    let devoicing =
        learn("sosfia", json!({}), include_str!("../../../../examples/slides/devoicing.tsv"));
    for (model, format, phrase) in [
        (&words("x @0@\n"), Format::Openfst, "special meaning"),
        (&words("x @P.CASE.NOM@\n"), Format::Foma, "special meaning"),
        (&words("x a@_SPACE_@b\n"), Format::Hfst, "special meaning"),
        (&words("1 2\n12 1\n"), Format::Hfst, "12 where the model reads 1 then 2"),
        (&words("a bc\nab a\n"), Format::Foma, "ab where the model reads a then bc"),
        (&words("1 2\n12 3\n"), Format::Foma, "`keep_separators`"),
        (&words("x 007\n"), Format::Aalpy, "number"),
        (&devoicing, Format::Aalpy, "Mealy"),
        (&devoicing, Format::Regex, "cannot give outputs"),
    ] {
        let message = exported(model, format).unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
    // No accepted word has a before bc, and after ab no symbol could read the c.
    assert!(exported(&words("bc a\nab a\n"), Format::Foma).is_ok());
    assert!(exported(&words("e1 e10\ne10 e1 e1\n"), Format::Foma).is_ok());
}
