//! The learners of traces, through the real command.

mod support;

use support::Scratch;

fn with_orders() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("residuo learn alergia examples/traces/orders.csv -o orders.json");
    scratch
}

#[test]
fn an_alarm_names_the_trace_the_event_and_what_was_expected() {
    let printed =
        with_orders().ok("residuo apply orders.json examples/traces/new-orders.csv --explain");
    let rows: Vec<Vec<&str>> = printed.lines().map(|line| line.split('\t').collect()).collect();
    let verdicts: Vec<&str> = rows.iter().map(|row| row[0]).collect();
    assert_eq!(verdicts, ["accept", "reject", "accept", "reject", "reject", "reject"]);
    assert_eq!(rows[3][1], "line 13 (A2004)");
    assert!(rows[3][3].contains("7 (order.closed); expected order.cancelled"), "{printed}");
    assert!(rows[2][3].contains("(fraud.review), seen there 14 of 128 times"), "{printed}");
}

#[test]
fn the_counts_are_shown_and_a_large_sample_gives_the_model_back() {
    let scratch = with_orders();
    let facts = scratch.json("residuo show orders.json --json");
    assert_eq!(facts["kind"], "probabilistic");
    assert_eq!(facts["arcs"][0], serde_json::json!([0, "order.placed", 1, 120]));
    scratch.ok("residuo sample orders.json -n 5000 --seed 1 > drawn.txt");
    scratch.ok(
        "residuo learn alergia drawn.txt -o again.json && residuo compare orders.json again.json",
    );
    let perplexity =
        scratch.json("residuo eval orders.json drawn.txt --json")["perplexity"].as_f64();
    assert!((1.25..1.4).contains(&perplexity.unwrap()), "{perplexity:?}");
}

#[test]
fn options_and_data_that_do_not_suit_a_learner_are_refused() {
    let scratch = Scratch::new();
    let learn = |rest: &str| format!("residuo learn {rest}");
    scratch.refuses(&learn("alergia --alpha 0.1 examples/traces/orders.csv"), &["--as-published"]);
    scratch.refuses(&learn("edsm examples/traces/orders.csv"), &["counter-examples", "alergia"]);
    scratch.refuses(&learn("oslfla -k 0 examples/nasal-spreading.tsv"), &["-k", "at least 1"]);
    let narrow = "ostia --domain 're:[an]*' examples/nasal-spreading.tsv";
    scratch.refuses(&learn(narrow), &["--domain", "input t on line 4"]);
}

#[test]
fn events_with_spaces_are_shown_whole() {
    let scratch = Scratch::new();
    scratch.write("log.csv", "case,event\n1,log in\n1,pay\n1,log out\n");
    for learner in ["sl", "ktails", "alergia"] {
        scratch.ok(&format!("residuo learn {learner} log.csv -o model.json"));
        assert!(scratch.ok("residuo show model.json").contains("\"log out\""), "{learner}");
        let reason =
            scratch.ok("echo log in,log in | residuo apply model.json --explain | cut -f 4");
        assert!(reason.contains("(\"log in\")"), "{reason}");
    }
}
