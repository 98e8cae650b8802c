//! Transducers through the real command.

mod support;

use support::Scratch;

const LEARN_DEVOICING: &str =
    "residuo learn sosfia examples/slides/devoicing.tsv --structure isl:2 -o model.json";

#[test]
fn swahili_is_exact_from_all_its_pairs_and_from_a_third_of_them() {
    let scratch = Scratch::new();
    scratch.ok("residuo learn sosfia examples/slides/swahili.tsv --structure slots --input-symbols + -o all.json");
    let glosses =
        "1-nom+perf+1-acc+like\n3-nom+pres+1-acc+like\n2-nom+perf+1-pl-acc+beat\nperf+like\n";
    let forms = scratch.write("glosses.txt", glosses).ok("residuo apply all.json glosses.txt");
    assert_eq!(forms, "nimenipenda\nananipenda\numetupiga\n<none>\n");
    assert_eq!(
        scratch.json("residuo eval all.json examples/slides/swahili.tsv --json")["correct"],
        90
    );
    scratch.ok("awk 'NR % 3 == 0' examples/slides/swahili.tsv | residuo learn fill - --structure slots --input-symbols + -o some.json");
    scratch.ok("residuo compare all.json some.json");
}

#[test]
fn a_characteristic_sample_teaches_sosfia_what_fill_learned() {
    let scratch = Scratch::new();
    scratch
        .write("few.tsv", "bad\tbat\nbada\tbada\ndab\tdap\ndaba\tdaba\nabad\tabat\nadab\tadap\n");
    for structure in ["isl:2", "isl:3", "isl:2 --right-to-left"] {
        scratch.ok(&format!("residuo learn fill few.tsv --structure {structure} -o fill.json"));
        scratch.ok(&format!("residuo sample fill.json --characteristic | residuo learn sosfia - --structure {structure} -o again.json"));
        scratch.ok("residuo compare fill.json again.json");
    }
}

#[test]
fn compare_gives_a_shortest_word_and_exits_with_one() {
    let scratch = Scratch::new();
    scratch.ok(LEARN_DEVOICING);
    scratch.ok("residuo learn fill examples/slides/deletion.tsv -o deletion.json");
    scratch.ok("residuo learn fill examples/slides/devoicing.tsv --right-to-left -o backward.json");
    scratch.ok("residuo compare model.json backward.json");
    let outcome = scratch.run("residuo compare model.json deletion.json --json");
    let facts: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(
        (outcome.code, &facts["word"], &facts["b"]),
        (Some(1), &"D".into(), &"<eps>".into())
    );
}

#[test]
fn exceptions_take_part_in_comparing_and_composing() {
    let scratch = Scratch::new();
    scratch.ok(LEARN_DEVOICING);
    scratch.ok("(cat examples/slides/devoicing.tsv; printf 'VVVVVVT\\tND\\n') | residuo learn fill - -o odd.json");
    assert!(scratch.run("residuo compare model.json odd.json").stdout.contains("VVVVVVT"));
    scratch.ok("residuo compose odd.json model.json -o one.json && residuo compose model.json odd.json -o two.json");
    let words = "printf 'VVVVVVT\\nVVVVVVD\\n' | residuo apply";
    assert_eq!(scratch.ok(&format!("{words} one.json")), "NT\nVVVVVVT\n");
    assert_eq!(scratch.ok(&format!("{words} two.json")), "ND\nND\n");
    assert_eq!(
        scratch.json("residuo sample two.json -n 50 | residuo eval two.json - --json")["correct"],
        50
    );
}

#[test]
fn guesses_are_marked_and_strict_refuses_them() {
    let scratch = Scratch::new();
    scratch.ok(LEARN_DEVOICING);
    scratch.write("words.txt", "VD\n\nDxD\n");
    assert_eq!(scratch.ok("residuo apply model.json words.txt"), "VT\n<eps>\nDxT\n");
    assert_eq!(scratch.ok("residuo apply model.json words.txt --strict"), "VT\n<eps>\n<none>\n");
    let reasons = scratch.ok("residuo apply model.json words.txt --explain");
    let guesses: Vec<bool> = reasons.lines().map(|line| line.contains("guess")).collect();
    assert_eq!(guesses, [false, false, true]);
    assert!(reasons.starts_with("VT\tline 1\tVD\t"));
}

#[test]
fn the_commonest_output_wins_and_the_summary_names_the_lines() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "UF\tSF\tFreq\nab\tab\t1\nba\tba\t1\nab\tap\t5\n");
    let summary = scratch.ok("residuo learn fill pairs.tsv -o model.json");
    assert!(summary.contains("line 2: ab → ab gives way to ap on line 4"), "{summary}");
    assert_eq!(scratch.ok("echo ab | residuo apply model.json"), "ap\n");
}

#[test]
fn errors_are_clear_and_leave_the_output_alone() {
    let scratch = Scratch::new();
    scratch.ok(LEARN_DEVOICING);
    let before = scratch.read("model.json");
    scratch
        .write("ragged.tsv", "a\ta\nb\tb\nc\nd\td\n")
        .write("sparse.tsv", "TVN\tTVN\nV\tV\nVN\tVN\n");
    for (arguments, phrases) in [
        ("fill missing.tsv", &["missing.tsv", "No such file"][..]),
        ("fill ragged.tsv", &["ragged.tsv", "line 3"]),
        ("sosfia sparse.tsv", &["line 1", "learn fill"]),
        ("fill sparse.tsv --structure isl:0", &["--structure", "from 1"]),
        ("fill sparse.tsv --structure isl", &["--structure", "isl:2"]),
        ("fill sparse.tsv --structure window", &["--structure", "slots"]),
        ("fill sparse.tsv --structure tier:2:TV", &["--structure", "commas"]),
        ("fill sparse.tsv --structure 're:VN?'", &["line 1", "TVN"]),
        ("fill sparse.tsv --structure isl:3 --max-states 2", &["--max-states"]),
        ("fill sparse.tsv --wrong", &["--wrong"]),
        ("sparse.tsv --structure isl:2", &["--structure", "fill, sosfia"]),
        ("fil sparse.tsv", &["no such learner", "fill"]),
        ("fill model.json", &["its own training data"]),
    ] {
        scratch.refuses(&format!("residuo learn {arguments} -o model.json"), phrases);
        assert_eq!(scratch.read("model.json"), before);
    }
    scratch
        .write("cut.json", &before[..before.len() / 2])
        .refuses("residuo show cut.json", &["cut.json", "line 1"]);
    let newer = before.replace("\"format_version\":2", "\"format_version\":3,\"novelty\":0");
    scratch
        .write("newer.json", newer)
        .refuses("residuo show newer.json", &["version 3", "upgrade"]);
}

#[test]
fn a_model_is_saved_through_a_link_and_options_may_come_first() {
    let scratch = Scratch::new();
    scratch.ok("ln -s target.json link.json && residuo learn -o link.json --structure isl:2 fill examples/slides/deletion.tsv");
    assert!(scratch.path("link.json").is_symlink());
    assert_eq!(scratch.json("residuo show target.json --json")["learner"], "fill");
}

#[test]
fn islfla_as_published_learns_a_function_with_no_memory_that_writes_at_the_end() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "<eps>\tx\na\txx\nb\txx\naa\txxx\nab\txxx\nba\txxx\nbb\txxx\n");
    let summary = scratch.ok("residuo learn islfla -k 1 --as-published pairs.tsv -o m.json");
    assert!(summary.contains("1 state and"), "{summary}");
    assert_eq!(scratch.ok("echo abab | residuo apply m.json"), "xxxxx\n");
}
