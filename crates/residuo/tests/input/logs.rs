//! Logs as their systems write them: XES, JSON Lines and raw text, and the order of their events.

use serde_json::json;

use crate::files::gzip;
use crate::reading::{csv, of, source, text};

fn xes(traces: &str) -> String {
    let global = r#"<global scope="event"><string key="concept:name" value="none"/></global>"#;
    format!("<?xml version=\"1.0\"?>\n<log>{global}\n{traces}</log>\n")
}

fn event(name: &str, more: &str) -> String {
    format!("<event><string key=\"concept:name\" value=\"{name}\"/>{more}</event>\n")
}

#[test]
fn each_trace_of_an_xes_log_is_a_case() {
    let name = r#"<string key="concept:name" value="7"/>"#;
    let nested = r#"<list key="old"><string key="concept:name" value="no"/></list><string key="by" value="x"/>"#;
    let (one, other) = (event("a &amp; b", nested), event("c", ""));
    let log =
        xes(&format!("<trace>{name}{one}{other}</trace><trace>{other}{name}</trace><trace/>"));
    let rows = ["7: a & b·c", "7 (2): c", "trace 1: "];
    text(&log).gives(&rows).says(&["XES"]);
    of(source("log.xes.gz", gzip(&log))).gives(&rows);
    assert_eq!(
        text(&log).with(json!({"event_column": "concept:name,by"})).rows()[0],
        "7: a & b+x·c"
    );
    text(&log[..log.len() - 8]).refuses(&["not well-formed"]);
    text(xes("<trace>\n<event/></trace>")).refuses(&["line 4", "no event"]);
}

#[test]
fn entities_and_nesting_cost_nothing() {
    let entities: String =
        (1..40).map(|it| format!("<!ENTITY e{it} \"&e{0};&e{0};\">", it - 1)).collect();
    let bomb = format!(
        "<!DOCTYPE log [<!ENTITY e0 \"ha\">{entities}]><log><trace>{}</trace></log>",
        event("&e39;", "")
    );
    text(bomb).refuses(&["e39"]);
    let deep = "<list key=\"a\">".repeat(200_000) + &"</list>".repeat(200_000);
    text(xes(&format!("<trace>{}</trace>", event("a", &deep)))).gives(&["trace 1: a"]);
    let deep = "{\"a\":".repeat(200_000) + "1" + &"}".repeat(200_000);
    text(format!("{{\"case\":1,\"event\":\"a\",\"more\":{deep}}}\n")).gives(&["1: a"]);
}

#[test]
fn the_keys_of_json_lines_are_columns() {
    let log = r#"{"event":"b \u00e9","case":12345678901234567891,"time":2}
{"case":12345678901234567891,"time":1,"event":"a","user":{"id":"x"}}
{"case":12345678901234567892,"event":"a","time":3}
"#;
    text(log).gives(&["12345678901234567891: a·b é", "12345678901234567892: a"]);
    text(log).with(json!({"case_column": "user.id", "skip_malformed": true})).gives(&["x: a"]);
    text(format!("{log}oops\n")).refuses(&["line 4", "not a JSON object"]);
    text("{\"input\":\"ab\",\"output\":[\"AE\",\"B\"]}\n").gives(&["a·b>AE·B"]);
}

#[test]
fn a_pattern_takes_cases_and_events_from_raw_lines() {
    let log = text(
        "2024-03-01 09:00:01 INFO job-7 opened 3 files\n2024-03-01 09:00:02 INFO idle\n\
         2024-03-01 09:00:00 WARN job-7 queued\n",
    );
    log.refuses(&["raw log", "--pattern"]);
    of(source("a.log", "Jan  2 10:00:01 host cron: done\n")).refuses(&["--pattern"]);
    let with = |pattern: &str| log.with(json!({"pattern": pattern}));
    with(r"job-\d+").gives(&["job-7: INFO opened files·WARN queued"]).says(&["1 unmatched line"]);
    with(r"job-(\d+) (\w+)").gives(&["7: opened·queued"]);
    with(r"(?P<time>\S+ \S+) (?P<event>\w+) (?P<case>job-\d+)").gives(&["job-7: WARN·INFO"]);
    with("task").refuses(&["no line matches"]);
    with("(").refuses(&["--pattern"]);
}

#[test]
fn a_column_of_times_orders_a_log_unasked() {
    let log = |header: &str, rows: &[&str]| {
        csv(format!("case,event,{header}\n1,{}\n", rows.join("\n1,")))
    };
    let backwards = log("when", &["d,2024-03-03", "c,2024-03-02", "b,2024-03-02", "a,2024-03-01"]);
    backwards.gives(&["1: a·b·c·d"]).says(&["in the order of when"]);
    backwards.with(json!({"file_order": true})).gives(&["1: d·c·b·a"]);
    log("date,time", &["b,2024-03-02,01:00", "a,2024-03-01,23:00"]).gives(&["1: a·b"]);
    log("due,done", &["b,2024-04-01,2024-03-02", "a,2024-04-01,2024-03-01"]).gives(&["1: a·b"]);
    log("ts", &["b,1700000002", "a,1700000001"]).gives(&["1: a·b"]);
    log("day", &["b,01.01.2024", "a,30.12.2023"]).gives(&["1: a·b"]);
    log("timestamp", &["a,1", "b,", "c,2"]).gives(&["1: a·b·c"]);
    for (header, rows) in [
        ("start,end", ["a,2024-03-01,2024-03-09", "b,2024-03-02,2024-03-03"]),
        ("time", ["a,23:59:00", "b,00:01:00"]),
        ("time", ["a,soon", "b,later"]),
    ] {
        log(header, &rows).refuses(&["--order-column", "--file-order"]);
    }
}

#[test]
fn the_formats_of_other_learners_are_read() {
    text("2 2:1\n1 2 a:0.5 b:1.5\n0 1 b:2.0\n").gives(&["a·b", "b invalid"]);
    csv("id, symb\n1, open\n1, close\n").gives(&["1: open·close"]);
    csv("case|activity\n1|a\n1|b\n").gives(&["1: a·b"]);
}
