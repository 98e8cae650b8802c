//! Patterns, AT&T files and DOT files.

use fastrand::Rng;
use residuo::io::import::{OpenOptions, open_models, read_att, read_dot, read_model, read_pattern};
use residuo::io::model_file;
use residuo::{Context, Model, Result};

use crate::machines::{are_equal, context, pattern, try_pattern};
use crate::other_tools::{FLAGS, FOMA_RULE};
use crate::support::{outputs, saved, texts_up_to, verdicts};

const ACCEPTOR: &str = r#"/* Words that end in a. */ strict digraph "ends in a" {
    rankdir=LR; node [shape=doublecircle]; odd; node [shape=circle]
    start [shape=point]; start -> even  // the way in
    subgraph loops { edge [label=b]; odd:e -> even -> even }
    even -> odd [label="a", color=red]; odd -> odd [label=<a>];
}"#;
const MEALY: &str = "digraph {\n s1 -> s0 [label=\"push / tea\\ncoin/beep\"]\n s0 -> s1 [label=\"coin/ beep\"]\n __start0 -> s0\n}";
const MOORE: &str = "digraph { __start0 -> A; A [label=\"{ A | 0 }\"]; B [label=\"B|1\"]; A -> B [label=x]; B -> A [label=x] }";
const TRANSDUCER: &str =
    "7\t7\ta\ta\n7\t3\td\t@0@\n3\t4\ta\td\t0.5\n4\t7\t@0@\ta\n3\t9\t@0@\tt\n7\n9\t1.5\n";

fn random_pattern(random: &mut Rng, depth: usize) -> String {
    let atoms = ["a", "b", "c", "[ab]", "[^a]", ".", "()", "[^abc]"];
    let repeats = ["*", "+", "?", "{2}", "{0,2}", "{2,}", "{1,3}?", "{0}"];
    let choice = if depth == 0 { 0 } else { random.u8(..6) };
    let mut part = || random_pattern(random, depth - 1);
    match choice {
        0 => random.choice(atoms).unwrap().to_owned(),
        1 | 2 => part() + &part(),
        3 => format!("({}|{})", part(), part()),
        _ => format!("({}){}", part(), random.choice(repeats).unwrap()),
    }
}

#[test]
fn a_pattern_matches_what_the_regex_crate_matches() {
    let (mut random, words) = (Rng::with_seed(1), texts_up_to("abc", 5));
    for _ in 0..400 {
        let text = format!("^(?:{})$", random_pattern(&mut random, 4));
        let peer = regex::Regex::new(&text).unwrap();
        let wanted: Vec<bool> = words.iter().map(|word| peer.is_match(word)).collect();
        assert_eq!(verdicts(&try_pattern(&text, Some("a,b,c")).unwrap(), &words), wanted, "{text}");
    }
}

#[test]
fn a_dot_ranges_over_the_symbols_that_the_models_name() {
    let open =
        |arguments: &[&str]| open_models(arguments, &OpenOptions::default(), &context()).unwrap();
    assert!(are_equal(&open(&["re:.*x", "re:[ab]"])[0], &pattern("[abx]*x")));
    assert!(are_equal(&open(&["re:.", "re:[^a]b"])[0], &pattern("a|b")));
    assert!(are_equal(&try_pattern(r"\d+x.", Some("0,1,a")).unwrap(), &pattern("[01]+x[01a]")));
    assert_eq!(verdicts(&pattern(r"(?i)\w+"), &["Été_9", "a-b"]), [true, false]);
}

#[test]
fn a_character_with_marks_is_one_symbol_unless_a_mark_stands_alone() {
    assert_eq!(
        verdicts(&pattern("[t͡ʃk]kʰ+e\u{301}"), &["t͡ʃkʰkʰé", "kkʰé", "tkʰé", "kké"]),
        [true, true, false, false]
    );
    assert_eq!(verdicts(&pattern("[pt]ʰ?aː"), &["pʰaː", "taː", "pa"]), [true, true, false]);
}

#[test]
fn a_bad_or_enormous_pattern_is_refused_with_its_cause() {
    let cases = [
        ("a(b", "unclosed group, at character 2"),
        (r"a\bc", "whole words"),
        ("a^b", "whole words"),
        ("(a{1000}){1001}", "1,000,000 states"),
        (r"\w{500}", "64,000,000 transitions"),
    ];
    for (text, cause) in cases {
        let message = try_pattern(text, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn att_acceptors_are_read_in_each_tool_s_dialect() {
    let dialects = [
        "5\t2\ta\ta\n2\t5\tb\tb\n2\n",
        "0 1 a\n\n1 0 b 0.25\n1 0.5\n0 Infinity\n",
        "0\t1\t@0@\t@0@\n1\t2\ta\ta\t0\n2\t3\tb\tb\t0\n3\t1\t<eps>\t<eps>\t0\n2\t0\n",
    ];
    for text in dialects {
        assert!(are_equal(&read_att(text, &context()).unwrap(), &pattern("a(ba)*")), "{text}");
    }
    let read = |text: &str| read_att(text, &context()).unwrap();
    assert_eq!(
        verdicts(
            &read("0\t1\t \t \n1\t2\t@_SPACE_@\t@_SPACE_@\n2\t3\t0\t0\n0\t0\t1\t1\n3\n"),
            &["1  0", "1 0"]
        ),
        [true, false]
    );
    assert_eq!(
        verdicts(&read("0\t0\tdb.open\tdb.open\n0\n"), &["db.open db.open", "db"]),
        [true, false]
    );
    assert!(
        ["", "0\t1\t@0@\t@0@\n"].iter().all(|text| are_equal(&read(text), &pattern(r"[^\s\S]")))
    );
}

#[test]
fn an_att_file_that_rewrites_is_a_transducer() {
    let model = read_att(TRANSDUCER, &context()).unwrap();
    assert_eq!(outputs(&model, &["adad", "dd"]), [Some("adat".to_owned()), None]);
}

#[test]
fn dot_files_hold_acceptors_mealy_machines_and_moore_machines() {
    let read = |text: &str| read_dot(text, &context()).unwrap();
    assert!(are_equal(&read(ACCEPTOR), &pattern("[ab]*a")));
    assert_eq!(
        outputs(&read(MEALY), &["coin push coin", "push"]),
        [Some("beep tea beep".to_owned()), None]
    );
    assert_eq!(outputs(&read(MOORE), &["xxx"]), [Some("101".to_owned())]);
    let textbook =
        "digraph { \"\" -> p; p -> q [label=\"ε\"]; q -> r [label=\"a, b\"]; r [peripheries=2] }";
    assert!(are_equal(&read(textbook), &pattern("a|b")));
    let exact = r#"digraph { __start0 -> p; p [shape=doublecircle]; p -> p [label="?" input="\"" output=""] }"#;
    assert_eq!(outputs(&read(exact), &["\"\""]), [Some("<eps>".to_owned())]);
}

#[test]
fn a_model_is_read_from_bytes_by_the_ending_of_its_name() {
    let wanted = pattern("[ab]*a");
    let att = "0 0 a\n0 0 b\n0 1 a\n1\n";
    for (name, text) in [("m.json", &*saved(&wanted)), ("M.ATT", att), ("m.gv", ACCEPTOR)] {
        assert!(are_equal(&read_model(text.as_bytes(), name, &context()).unwrap(), &wanted));
    }
}

#[test]
fn a_fault_in_a_file_is_named_with_its_line() {
    let cases: [(Reader, &str, &str); 7] = [
        (read_att, "0\t1\ta\ta\nq\t1\ta\ta\n", "line 2: q is not the number of a state"),
        (read_att, "0\t1\ta\ta\n1\n--\n", "line 3: a second machine"),
        (read_att, "0\n0\t0\ta\t@_UNKNOWN_SYMBOL_@\n", "line 2: the arc a:@_UNKNOWN_SYMBOL_@"),
        (read_att, "0\t0\t@E.CASE.NOM@\t@E.CASE.NOM@\n", "flag diacritic"),
        (read_dot, "digraph {\na -> b [label=\"x]\n}", "line 2: this \" is never closed"),
        (read_dot, "digraph { a -> a [label=x] }", "no state is marked as initial"),
        (read_dot, "digraph {\ni -> a\na -> a\n}", "line 3: an edge has no label"),
    ];
    for (read, text, cause) in cases {
        let message = read(text, &context()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

type Reader = fn(&str, &Context) -> Result<Model>;

/// A sound text with a few bytes changed, dropped, or copied from elsewhere.
fn damaged(text: &str, random: &mut Rng) -> String {
    let pieces = [
        "\"",
        "\\",
        "{",
        "}",
        "[",
        "<",
        "->",
        "\t",
        "\n",
        "/*",
        "|",
        "(",
        "{9}",
        "@0@",
        "\u{301}",
        "\u{100000}",
        "99999999999999999999",
        " ",
    ];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..=bytes.len());
        let end = (at + random.usize(..6)).min(bytes.len());
        let from = random.usize(..text.len());
        let filling = match random.u8(..4) {
            0 => vec![random.u8(..)],
            1 => random.choice(pieces).unwrap().as_bytes().to_vec(),
            2 => text.as_bytes()[from..].iter().copied().take(random.usize(..12)).collect(),
            _ => Vec::new(),
        };
        bytes.splice(at..end, filling);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn no_damaged_text_makes_a_reader_panic_or_gives_a_model_that_cannot_be_used() {
    let read_pattern: Reader = |text, context| read_pattern(text, &OpenOptions::default(), context);
    let sound: [(Reader, &str); 8] = [
        (read_att, TRANSDUCER),
        (read_att, "0 1 a\n1 0 @0@\n1 2 ts 0.5\n2\n"),
        (read_att, FOMA_RULE),
        (read_att, FLAGS),
        (read_dot, ACCEPTOR),
        (read_dot, MEALY),
        (read_dot, MOORE),
        (read_pattern, r"^(?:[a-c&&[^b]]|t͡ʃ{2,3}|\.\x41)*(?i:é.)?$"),
    ];
    let (mut random, context) = (Rng::with_seed(2), context().with_max_states(2000));
    for (read, text) in sound {
        let mut opened = 0;
        for _ in 0..3000 {
            let text = damaged(text, &mut random);
            let Ok(model) = read(&text, &context) else { continue };
            let reloaded = model_file::read(saved(&model).as_bytes(), "model")
                .unwrap_or_else(|error| panic!("{text:?}: {error}"));
            assert_eq!(saved(&reloaded), saved(&model));
            assert!(model.show(&Default::default(), &context).is_ok(), "{text:?}");
            assert!(model.applier(&Default::default()).unwrap().answer("a").is_ok(), "{text:?}");
            opened += 1;
        }
        assert!((30..2970).contains(&opened), "{text}: {opened}");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = format!("digraph {}{}", "{".repeat(200_000), "}".repeat(200_000));
    assert!(read_dot(&nested, &context()).is_ok());
    assert!(
        try_pattern(&format!("{}a{}", "(".repeat(200_000), ")".repeat(200_000)), None).is_err()
    );
    assert!(try_pattern(&format!("{}a{}", "(b|c".repeat(60), ")*".repeat(60)), None).is_ok());
}
