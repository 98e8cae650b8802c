//! Files as foma, HFST, OpenFst, Apertium, LearnLib and FlexFringe write them. The answers are the
//! tools' own; `python/tests/test_imports.py` asks the real ones about random rules.

use residuo::io::import::{Dialect, OpenOptions, open_models, read_att, read_dot, read_model};
use residuo::io::model_file;
use residuo::{Model, Result};

use crate::machines::{are_equal, context, pattern};
use crate::support::saved;

/// `d -> t || _ .#.`
pub const FOMA_RULE: &str = "0\t1\td\tt\n0\t2\td\td\n0\t0\tt\tt\n\
    0\t0\t@_IDENTITY_SYMBOL_@\t@_IDENTITY_SYMBOL_@\n2\t1\td\tt\n2\t2\td\td\n2\t0\tt\tt\n\
    2\t0\t@_IDENTITY_SYMBOL_@\t@_IDENTITY_SYMBOL_@\n0\n1\n";
/// `ac` and `bd`, by agreement.
pub const FLAGS: &str = "0 1 @U.F.A@ @U.F.A@\n0 2 @P.F.B@ @P.F.B@\n1 3 a a\n2 3 b b\n\
    3 4 @R.F.A@ @R.F.A@\n3 5 @D.F.A@ @D.F.A@\n4 6 c c\n5 6 d d\n6\n";

fn att(text: &str) -> Model {
    read_att(text, &context()).unwrap()
}

fn att_in(dialect: Dialect, text: &str) -> Model {
    let file = tempfile::Builder::new().suffix(".att").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    let options = OpenOptions { dialect: Some(dialect), ..Default::default() };
    open_models(&[file.path().to_str().unwrap()], &options, &context()).unwrap().remove(0)
}

fn dot(statements: &str) -> Result<Model> {
    read_dot(&format!("digraph {{ __start0 -> p; {statements} }}"), &context())
}

/// What `apply` prints for each of the words between bars.
fn answers(model: &Model, words: &str) -> String {
    let mut applier = model.applier(&Default::default()).unwrap();
    let answer = |word| applier.answer(word).unwrap().to_string();
    words.split('|').map(answer).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn assert_refused(result: Result<Model>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_rule_copies_the_symbols_that_it_does_not_name() {
    let rule = att(FOMA_RULE);
    let reopened = model_file::read(saved(&rule).as_bytes(), "rule").unwrap();
    for model in [&rule, &reopened, &rule.compose(&rule, &context()).unwrap()] {
        assert_eq!(answers(model, "bad|dád d|dʰ|"), "bat|dád t|dʰ|<eps>");
        assert!(are_equal(model, &rule));
    }
    let named: Vec<&str> = FOMA_RULE.lines().filter(|line| !line.contains('@')).collect();
    let closed = att(&named.join("\n"));
    assert_eq!(answers(&closed, "bad|dd"), "<none>|dt");
    assert!(!are_equal(&closed, &rule));
}

#[test]
fn an_unknown_symbol_may_be_deleted_or_replaced() {
    let model = att("0 1 @_UNKNOWN_SYMBOL_@ @0@\n1 1 @_UNKNOWN_SYMBOL_@ x\n1 1 a a\n1\n");
    assert_eq!(answers(&model, "pqar|a|px"), "xax|<none>|<none>");
}

#[test]
fn a_function_need_not_be_subsequential_in_either_direction() {
    // The first and the last symbol change places, around any number of c.
    let text = "0 1 a a\n0 2 a b\n0 3 b a\n0 4 b b\n1 1 c c\n2 2 c c\n3 3 c c\n4 4 c c\n\
        1 5 a a\n2 5 b a\n3 5 a b\n4 5 b b\n5\n";
    let model = att(text);
    assert_eq!(answers(&model, "acccb|ba|aca|ac"), "bccca|ab|aca|<none>");
    let few = context().with_max_states(1000);
    assert_refused(model.compose(&model, &few), "needs a deterministic transducer");
}

#[test]
fn several_paths_may_give_one_output_but_not_two() {
    let same = "0 1 a x\n1 3 b @0@\n0 2 a @0@\n2 3 b x\n0 4 @0@ y\n0 4 @0@ z\n3\n";
    assert_eq!(answers(&att(same), "ab"), "x");
    let weighted = "0 1 a a 0\n1 2 b x 1\n1 2 b y 2\n2\n";
    assert_refused(read_att(weighted, &context()), "gives ab more than one output");
    // One path copies the first of two unknown symbols, and the other the second.
    let (copy, drop) = ("@_IDENTITY_SYMBOL_@ @_IDENTITY_SYMBOL_@", "@_UNKNOWN_SYMBOL_@ @0@");
    let either = format!("0 1 {copy}\n1 3 {drop}\n0 2 {drop}\n2 3 {copy}\n3\n");
    assert_refused(read_att(&either, &context()), "more than one output");
}

#[test]
fn flag_diacritics_are_obeyed() {
    assert!(are_equal(&att(FLAGS), &pattern("ac|bd")));
    for (flags, passes) in [
        ("N.F.V U.F.W R.F.W", true),
        ("N.F.V U.F.V", false),
        ("N.F.V R.F", true),
        ("P.F.V C.F D.F", true),
        ("P.F.V D.F", false),
        ("P.G.V R.F", false),
        ("U.F.V U.F.W", false),
    ] {
        let arc = |(flag, at): (&str, usize)| format!("{at} {} @{flag}@ @{flag}@\n", at + 1);
        let arcs: String = flags.split(' ').zip(0..).map(arc).collect();
        let model = att(&format!("{arcs}{}\n", flags.split(' ').count()));
        assert_eq!(answers(&model, "") == "accept", passes, "{flags}");
    }
    assert_refused(read_att("0 1 @P.F.V@ a\n1\n", &context()), "both its sides");
}

#[test]
fn text_is_split_by_the_longest_match() {
    let nouns = att("0\t1\tc\tc\n1\t2\t+N\t@0@\n2\t3\t+Pl\ts\n2\t3\t+P\t+Part\n3\n");
    assert_eq!(answers(&nouns, "c+N+Pl|c+N+P|c +N +Pl|c+N"), "cs|c+Part|cs|<none>");
    let city = att("0\t1\tNew@_SPACE_@York\tNY@_COLON_@\n1\t2\tb\tb\n2\n");
    assert_eq!(answers(&city, "New Yorkb"), "NY:b");
    let tokens = att("0\t0\topen\tok\n0\t0\tclose\tdone\n0\n");
    assert_eq!(answers(&tokens, "open close"), "ok done");
}

#[test]
fn the_signs_of_a_tool_settle_how_its_file_is_read() {
    let openfst_acceptor = "0\t1\ta\t0.5\n1\t2\tb\t1.5\n2\n";
    let lines_out_of_order = "1\t2\tb\tb\n0\t1\ta\ta\n2\n";
    let start_printed_first = "2\t1\ta\ta\n0\n1\t0\tb\tb\n";
    for text in [openfst_acceptor, lines_out_of_order, start_printed_first] {
        assert!(are_equal(&att(text), &pattern("ab")), "{text}");
    }
    let cycle_through_zero = "1\t0\ta\ta\n0\t1\tb\tb\n0\n";
    assert!(are_equal(&att(cycle_through_zero), &pattern("a(ba)*")));
    let apertium = "0\t1\ta\ta\t0.000000\t\n1\t2\tε\ts\t0.000000\t\n2\t0.000000\n";
    assert_eq!(answers(&att(apertium), "a"), "as");
    assert_eq!(answers(&att("0\t0\t0\t1\t0.000000\n0\t0.000000\n"), "00"), "11");
}

#[test]
fn a_file_that_could_mean_two_things_needs_its_dialect() {
    let zero = "0\t1\t1\t2\n1\t2\t0\t3\n2\t3\t2\t0\n3\n";
    let whole_weights = "0\t1\ta\t2\n1\n";
    let two_starts = "1\t2\ta\ta\n0\t2\tb\tb\n2\n";
    let greek = "0\t1\tε\ts\n1\n";
    for (text, words, dialect, wanted, in_foma) in [
        (zero, "12|102", Dialect::Openfst, "23|<none>", "<none>|230"),
        (whole_weights, "a", Dialect::OpenfstAcceptor, "accept", "2"),
        (two_starts, "a|b", Dialect::Openfst, "accept|reject", "reject|accept"),
        (greek, "|ε", Dialect::Apertium, "s|<none>", "<none>|s"),
    ] {
        assert_refused(read_att(text, &context()), "say which with `dialect: ");
        assert_eq!(answers(&att_in(dialect, text), words), wanted);
        assert_eq!(answers(&att_in(Dialect::Foma, text), words), in_foma);
    }
}

#[test]
fn a_machine_under_another_name_gets_a_hint() {
    assert_refused(read_model(FOMA_RULE.as_bytes(), "rule.txt", &context()), "ends in .att");
    assert_refused(read_model(b"digraph {}", "m", &context()), "ends in .dot");
}

#[test]
fn a_damaged_relation_is_refused() {
    let sound = saved(&att(FOMA_RULE));
    for (old, new) in [
        (r#""target":1"#, r#""target":3"#),
        (r#""input":1"#, r#""input":2"#),
        (r#""input":4294967295"#, r#""input":1"#),
        (r#""opening":[]"#, r#""opening":[4294967295]"#),
    ] {
        assert!(sound.contains(old), "{sound}");
        assert_refused(model_file::read(sound.replace(old, new).as_bytes(), "m"), "not listed");
    }
}

#[test]
fn dot_is_read_as_graphviz_reads_it() {
    for (statements, language) in [
        ("p, q [shape=doublecircle]; p -> q [label=a]", "a?"),
        (r#"q [shape=doublecircle]; p -> q [label="a,b"]"#, "a|b"),
        (r#"q [shape=doublecircle]; p -> q [label="&#97;, &#x62;, &lt;"]"#, "[ab<]"),
        (r#"q [shape=doublecircle]; p -> q [label="" + "a"]"#, "a"),
        ("q [shape=doublecircle]; {p q} -> q [label=a]", "a+"),
        ("edge [label=a]; p -> { q -> r [label=b] } -> s; s [shape=doublecircle]", "ab?a"),
        (
            "subgraph s { q } subgraph s { r } q, r [peripheries=2] p -> subgraph s {} [label=a]",
            "a",
        ),
        ("q [shape=doublecircle]; p -> q [label=<<b>a</b><br/>b>]", "a|b"),
    ] {
        assert!(are_equal(&dot(statements).unwrap(), &pattern(language)), "{statements}");
    }
    let calls = dot(r#"p [shape=doublecircle]; p -> p [label="f(x,y)"]"#).unwrap();
    assert_eq!(answers(&calls, "f(x,y) f(x,y)"), "accept");
}

#[test]
fn learnlib_machines_have_spaces_around_their_slashes() {
    let moore = r#"p [label="0 / off"]; q [label="1 / on"]; p -> q [label=a]; q -> p [label=b]"#;
    assert_eq!(answers(&dot(moore).unwrap(), "ab"), "on off");
    let mealy = dot(r#"p -> p [label="GET /login / 200"]; p -> p [label="a/1, b/2"]"#).unwrap();
    assert_eq!(answers(&mealy, "GET /login,b"), "200 2");
}

#[test]
fn flexfringe_counts_the_traces_that_end_in_a_state() {
    let machine = |first: &str, second: &str| {
        dot(&format!(
            "p [label=\"0 #5 fin: {first}\n path: 1:5 , \"]; p -> q [label=\"a \"];
             q [label=\"1 #5 fin: {second}\n path: \"]"
        ))
    };
    assert!(are_equal(&machine("", "1:5 , ").unwrap(), &pattern("a")));
    assert!(are_equal(&machine("1:2 , ", "0:3 , ").unwrap(), &pattern("")));
    assert_refused(machine("2:1 , ", ""), "types other than 0 and 1");
}

#[test]
fn a_drawing_that_is_no_whole_machine_is_refused() {
    assert_refused(dot("p -> q [label=a]"), "no state is final");
    assert_refused(dot(r#"p -> p [label="a:0.5"]"#), "probabilities");
    assert_refused(dot(r#"p -> p [label="a / b / c"]"#), "two places");
    assert_refused(dot(r#"p -> p [label="&eacute;"]"#), "&eacute; is not known");
    let strict = "strict digraph { i -> p; p -> p [label=a]; p -> p [label=b] }";
    assert_refused(read_dot(strict, &context()), "strict");
    let nodes: String = (0..5000).map(|node| format!("n{node} ")).collect();
    assert_refused(dot(&format!("{{{nodes}}} -> {{{nodes}}}")), "over the limit");
}
