//! What `-o` may replace, and what reaches a terminal.

mod support;

use support::Scratch;

const PAIRS: &str = "examples/slides/devoicing.tsv";

/// A command line whose standard output and error are a terminal.
fn on_terminal(script: &str) -> String {
    format!("python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' sh -c '{script}'")
}

#[test]
fn no_file_that_a_command_reads_is_replaced() {
    let scratch = Scratch::new();
    scratch.write("in", "old").write("in.att", "0\n").write("t.isyms", "old");
    scratch.ok("ln -s in soft; ln in hard; ln -s in.att beside.osyms");
    for arguments in [
        "learn in -o soft",
        "learn soft -o hard",
        "learn - -o in < in",
        "learn in -o /dev/stdout >> in",
        "learn $P --features in -o in",
        "learn $P --inventory in -o ./in",
        "learn fill $P --structure in.att -o in.att",
        "learn ostia $P --domain in.att -o in.att",
        "eval --curve $P --test in -o in",
        "eval --curve $P --learner 'fill --structure in.att' -o in.att",
        "compose re:a in.att -o in.att",
        "convert in.att --to dfa -o in.att",
        "sample in.att -o in.att",
        "draw in -o hard",
        "export t.isyms --format openfst -o t",
        "export in.att --format openfst -o beside",
    ] {
        scratch.refuses(&format!("P={PAIRS}; residuo {arguments}"), &["would replace"]);
        assert_eq!(scratch.ok("cat in t.isyms in.att"), "oldold0\n", "{arguments}");
    }
}

#[test]
fn a_log_behind_a_descriptor_keeps_its_lines() {
    let scratch = Scratch::new();
    for redirection in ["/dev/stdout >> log", "/dev/fd/3 3>> log"] {
        scratch.write("log", "old\n");
        scratch.ok(&format!("residuo export re:a --format openfst -o {redirection}"));
        assert_eq!(scratch.read("log"), "old\n0\t1\ta\ta\n1\n");
    }
}

#[test]
fn a_dash_is_standard_output_and_holds_the_result_alone() {
    let scratch = Scratch::new();
    scratch.ok(&format!("residuo learn sosfia {PAIRS} -o m.json"));
    for arguments in [
        "learn sosfia $P",
        "learn sosfia $P --json",
        "compose m.json m.json",
        "convert re:ab --to reverse",
        "sample m.json -n 3 --seed 1",
        "export m.json --format hfst",
        "draw m.json --no-graphviz",
        "eval --curve $P --learner ostia --sizes 10",
    ] {
        scratch.ok(&format!("P={PAIRS}; residuo {arguments} -o file"));
        let printed = scratch.ok(&format!("P={PAIRS}; residuo {arguments} -o -"));
        assert_eq!(printed, scratch.read("file"), "{arguments}");
    }
    assert!(!scratch.path("-").exists());
}

#[test]
fn a_path_that_cannot_be_written_is_reported_before_the_data_is_read() {
    let scratch = Scratch::new();
    scratch.ok("touch kept; chmod a-w kept; mkdir t.isyms");
    for path in ["absent/m.json", "examples", "new/", "kept", "kept/m.json"] {
        scratch.refuses(&format!("residuo learn missing.tsv -o {path}"), &["cannot write", path]);
    }
    scratch.refuses("residuo export missing --format openfst -o t", &["cannot write t.isyms"]);
    scratch.refuses("residuo learn missing.tsv -o m.json", &["missing.tsv"]);
    assert!(!scratch.path("m.json").exists());
}

#[test]
fn an_output_past_the_limit_is_an_error() {
    let scratch = Scratch::new();
    // Each a writes 5,000 symbols.
    let chain: String = (1..5000).map(|at| format!("{at} {} @0@ b\n", (at + 1) % 5000)).collect();
    scratch.write("long.att", format!("0 1 a b\n{chain}0\n")).write("word", "a".repeat(4000));
    let open = "0 0 @_IDENTITY_SYMBOL_@ @_IDENTITY_SYMBOL_@";
    scratch.ok(&format!("(cat long.att; echo {open}) > open.att"));
    for model in ["long.att", "open.att"] {
        assert_eq!(scratch.ok(&format!("echo aa | residuo apply {model}")).len(), 10_001);
        scratch.refuses(&format!("residuo apply {model} word"), &["16,000,000", "line 1"]);
    }
}

#[test]
fn control_characters_reach_a_pipe_but_not_a_terminal() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "a\t\u{1b}\u{9b}\nb\tb\n").write("bad.att", "\u{1b}[2J\n");
    scratch.ok("residuo learn fill pairs.tsv --structure isl:1 -o m.json");
    assert_eq!(scratch.ok("echo a | residuo apply m.json"), "\u{1b}\u{9b}\n");
    for script in ["echo a | residuo apply m.json", "residuo show m.json", "residuo show bad.att"] {
        let shown = scratch.ok(&on_terminal(script));
        assert!(shown.contains(r"\u001b") && !shown.contains(['\u{1b}', '\u{9b}']), "{shown:?}");
    }
}
