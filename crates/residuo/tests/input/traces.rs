//! Abbadingo and PAutomaC files, traces with ids, and logs of events.

use residuo::corpus::Shape;
use residuo::text::Spelling;
use serde_json::json;

use crate::reading::{csv, text};

#[test]
fn abbadingo_and_pautomac_have_their_empty_words() {
    let abbadingo = text("3 2\n1 2 a b\n0 1  b \n1 0\n");
    abbadingo.gives(&["a·b", "b invalid", ""]).says(&["Abbadingo"]);
    abbadingo.for_model(Spelling::default()).gives(&["a·b", "b invalid", ""]);
    text("3 12\r\n2 0 11\r\n0\r\n1 10\r\n").gives(&["0·11", "", "10"]).says(&["PAutomaC"]);
    let unlabelled = text("1 2\n-1 2 0 1\n");
    unlabelled.refuses(&["line 2", "--positive"]).with(json!({"positive": ["-1"]})).gives(&["0·1"]);
}

#[test]
fn rows_must_bear_out_the_header() {
    text("5 22\n5 22 5\n11 9 11 9\n").gives(&["5·22", "5·22·5", "11·9·11·9"]);
    text("2 3\n1 9\n1 8\n").gives(&["2·3", "1·9", "1·8"]);
    text("3 2\n1 2 a b\n1 3 a b\n1 1 a\n").refuses(&["line 3", "length as 3", "2 symbols"]);
    let cut_short = text("9 2\n".to_owned() + &"1 1 a\n".repeat(5));
    cut_short.refuses(&["line 1", "9 rows", "--format abbadingo", "--format lines"]);
    cut_short.with(json!({"format": "abbadingo"})).gives(&["a"; 5]);
    assert_eq!(cut_short.with(json!({"format": "lines"})).rows()[..2], ["9·2", "1·1·a"]);
}

#[test]
fn ids_before_a_comma_are_never_read_as_symbols() {
    let traces = text("blk_17,5 22 5 \nblk_-204,5 9\n");
    traces.refuses(&["line 1", "--id-column 1"]);
    traces.with(json!({"id_column": "1"})).gives(&["blk_17: 5·22·5", "blk_-204: 5·9"]);
    text("trace_id,trace\nt1,a b\nt2,b c\n").gives(&["t1: a·b", "t2: b·c"]);
}

#[test]
fn events_are_grouped_by_case() {
    let rows = ["7: open·close", "x: open"];
    for header in ["case,activity", "Case ID,Event", "trace,event", "session,action", "id,event"] {
        text(format!("{header}\n7,open\nx,open\n7,close\n"))
            .gives(&rows)
            .says(&["2 traces", "3 events"]);
    }
    let named = csv("open,7\nopen,x\nclose,7\n");
    named.with(json!({"case_column": "2", "event_column": "1"})).gives(&rows);
    named.with(json!({"case_column": "2"})).refuses(&["--event-column"]);
    csv("id,user,event\n1,x,open\n").refuses(&["--case-column", "user"]);
    csv("case,event id,activity\n1,901,log in\n1,902,\"pay, twice\"\n")
        .gives(&["1: log in·pay, twice"]);
    csv("case,event\n1,log in\n1,log\u{A0}in\n").gives(&["1: log in·log in"]);
    csv("case,event,label\n1,a,1\n2,a,1\n2,b,0\n").gives(&["1: a", "2: a·b invalid"]);
    csv("case,event\n1,a\n,b\n").refuses(&["line 3", "no case"]);
    csv("case,event\n1,a\n").as_shape(Shape::Pairs).refuses(&["log of events"]);
}

#[test]
fn a_named_column_orders_the_events() {
    let log = |later: &str, earlier: &str| {
        text(format!("case\tevent\twhen\n1\tb\t{later}\n1\ta\t{earlier}\n1\tc\t{later}\n"))
    };
    let ordered = |later, earlier| log(later, earlier).with(json!({"order_column": "when"}));
    log("01/02/2024", "02/01/2024").with(json!({"time_format": "%d/%m/%Y"})).gives(&["1: a·b·c"]);
    ordered("1 May", "2 April").refuses(&["--time-format"]);
    log("1 May", "2 April").with(json!({"time_format": "%d %B"})).gives(&["1: a·b·c"]);
    log("2", "1").gives(&["1: b·a·c"]);
    for (later, earlier) in [
        ("10", "9"),
        ("-1", "-1.5"),
        ("1e3", "999.25"),
        ("1700000000000000002", "1700000000000000001"),
        ("2024-10-01", "2024-9-30 23:59"),
        ("2024-03-01T00:10:00.5", "2024-03-01T00:10:00.25"),
        ("2024-02-29T23:30:00Z", "2024-03-01 00:15:00+01:00"),
        ("2024-12-31 23:00:00 -0500", "2025-01-01 03:59:59 UTC"),
        ("2024/01/01 1:00 PM", "2024/01/01 12:30 PM"),
        ("10:00:00", "9:59:59,9"),
        ("01.01.2024 09:00", "30.12.2023 11:02"),
        ("1/13/2024 9:00", "1/12/2024 10:00 PM"),
        ("13/1/2024", "12/1/2024"),
        ("01/Feb/2024:10:00:00 +0100", "31/Jan/2024:10:00:00 +0100"),
        ("20240301T100000Z", "20240301T090000Z"),
        ("2024-03-01t10:00:00z", "2024-03-01t09:00:00z"),
        ("2024-03-01 09:30:00 +0000 UTC", "2024-03-01 10:00:00 +0100 CET"),
        ("2024-03-01T10:00+01:00[Europe/Paris]", "2024-03-01 08:30+00"),
        ("2024-03-01-10.00.00", "2024-03-01-09.00.00"),
    ] {
        assert_eq!(ordered(later, earlier).rows(), ["1: a·b·c"], "{earlier} and {later}");
    }
    ordered("01/02/2024", "02/01/2024").refuses(&["line 2", "day or the month", "--time-format"]);
    ordered("2024-01-01 10:00Z", "2024-01-01 09:00").refuses(&["line 3", "cannot be compared"]);
    ordered("1", "").refuses(&["line 3"]);
}
