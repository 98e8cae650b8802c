//! Headers, and what the columns are taken for.

use residuo::corpus::Shape::{Morphology, Pairs, Words};
use serde_json::json;

use crate::reading::{csv, text};

/// More rows than the head of a file has.
const MANY: usize = 30_000;

/// A different word of letters for each number.
pub fn word(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

#[test]
fn empty_cells_are_empty_words_and_blank_rows_are_skipped() {
    text("a\tb\n\nc\t\n<eps>\t<eps>\n\td\n").gives(&["a>b", "c>", ">", ">d"]).says(&[
        "skipped 1 blank row",
        "2 rows with an empty cell",
        "the first is line 3",
    ]);
    text("a\t\nb\nc \t \t\n").gives(&["a", "b", "c"]);
    text("UF\tSF\na\t\n").refuses(&["SF is empty"]);
}

#[test]
fn a_row_with_the_wrong_number_of_cells_is_named() {
    text("a\tb\nc\nd\te\n").refuses(&["line 2", "1 cell"]);
    text("a\tb\nc\td\te\n").refuses(&["line 2", "3 cells"]);
    text("a\nb\tx\nc\n")
        .refuses(&["line 2", "2 cells"])
        .with(json!({"columns": ["1"]}))
        .gives(&["a", "b", "c"]);
    text("UF\tSF\nx\ta\tb\n").refuses(&["line 2", "the header has 2", "--skip-malformed"]);
    text("a\tb\nc\nd\te\nf\tg\th\n")
        .with(json!({"skip_malformed": true}))
        .gives(&["a>b", "d>e"])
        .says(&["2 rows with a fault, skipped (the first is line 2)"]);
}

#[test]
fn usual_names_or_an_option_make_a_header() {
    text("word\nab\n")
        .gives(&["w·o·r·d", "a·b"])
        .says(&["--header"])
        .with(json!({"header": true}))
        .gives(&["a·b"]);
    text("id\tid\nab\tab\n").gives(&["i·d>i·d", "a·b>a·b"]);
    text("ab\taccept\nid\taccept\n").gives(&["a·b", "i·d"]);
    text("UF\tSF\n").with(json!({"no_header": true})).gives(&["U·F>S·F"]);
    text("word\tvalid\na\tTRUE\nb\tFALSE\n").gives(&["a", "b invalid"]);
    text("word\tloan\tfreq\na\t0\t2\nb\t1\t1\n").gives(&["a ×2", "b"]).says(&["not used: loan"]);
    text("ipa\tUF\tfreq\na\tb\t1\n").gives(&["b>a"]);
    let unusual = text("Wort\tAnzahl\na\t2\nb\t3\n");
    unusual.gives(&["a ×2", "b ×3"]);
    unusual.with(json!({"header": true, "no_header": true})).refuses(&["contradicts"]);
}

#[test]
fn options_pick_columns_by_name_or_number() {
    let table = csv("A title\nkey,from,to,n\nk,a,b,4\n");
    table.with(json!({"columns": ["TO", "from"], "count_column": "n"})).gives(&["b>a ×4"]);
    table.with(json!({"columns": ["3"], "id_column": "key"})).gives(&["k: b"]);
    text("x\ta\tb\n").with(json!({"columns": ["2", "3"]})).gives(&["a>b"]);
    text("x\ty\na\tb\n").with(json!({"columns": ["z"]})).refuses(&["no column z", "`x`, `y`"]);
    text("a\tb\n").with(json!({"columns": ["3"]})).refuses(&["column 3", "2 cells"]);
    text("a\tb\n").with(json!({"columns": ["0"]})).refuses(&["from 1"]);
    let pairs = text("UF\tSF\tFreq\na\tb\t2\n").as_shape(Words);
    pairs.refuses(&["--columns SF"]).with(json!({"columns": ["SF"]})).gives(&["b ×2"]);
}

#[test]
fn a_second_column_is_labels_or_counts() {
    for (yes, no) in [("TRUE", "false"), ("1", "0"), ("+", "-"), ("accept", "reject")] {
        let labelled = text(format!("a\t{yes}\nb\t{no}\n"));
        labelled.gives(&["a", "b invalid"]).says(&["1 valid, 1 counter-example"]);
    }
    text("a\t1\nb\t0\n").as_shape(Pairs).gives(&["a>1", "b>0"]);
    text("a\t01\nb\t10\n").gives(&["a>0·1", "b>1·0"]);
    text("a\tFALSE\n").refuses(&["every row", "--positive"]);
    text("UF\tSF\tlabel\na\tb\t1\nc\td\t0\n").gives(&["a>b"]).says(&["left out (line 3)"]);
    text("word\tcount\na\t0\nb\t2.6\nc\t1,202\nd\t1.2\ne\tNA\nf\t18446744073709551615\n")
        .gives(&["a", "b ×3", "c ×1202", "d", "e", "f ×18446744073709551615"])
        .says(&[
            "2 rows with a zero or missing count",
            "2 rows with a count that is not a whole number",
        ]);
    let signed = text("a\t1\nb\t-1\n");
    signed.refuses(&["line 2", "--positive", "--rating-column"]);
    signed.with(json!({"positive": ["1"]})).gives(&["a", "b invalid"]);
    signed.with(json!({"rating_column": "2"})).gives(&["a ~1", "b ~-1"]);
    text("word\tfreq\na\t-2\n")
        .refuses(&["--columns word"])
        .with(json!({"columns": ["word"]}))
        .gives(&["a"]);
}

#[test]
fn auto_refuses_columns_that_may_not_be_pairs() {
    let judged = text("a\tlegal\nb\tbad\nc\tlegal\nd\todd\ne\tbad\n");
    judged
        .refuses(&["handful", "--positive", "--columns 1,2"])
        .as_shape(Words)
        .refuses(&["--positive"]);
    let rows = ["a", "b invalid", "c", "d", "e invalid"];
    judged.with(json!({"positive": ["legal", "odd"]})).gives(&rows);
    judged.with(json!({"positive": ["legal", "odd"], "columns": ["1", "2"]})).gives(&rows);
    judged.with(json!({"positive": ["legal", "od"]})).says(&["no row has the label `od`"]);
    judged.with(json!({"positive": ["lgeal"]})).refuses(&["--positive"]);
    assert_eq!(judged.with(json!({"columns": ["1", "2"]})).rows(), judged.as_shape(Pairs).rows());
    text("a\ta\naa\ta\naaa\ta\n").gives(&["a>a", "a·a>a", "a·a·a>a"]);

    let named = text("t1\ta b\nt2\tb c\n");
    named
        .refuses(&["--id-column 1"])
        .with(json!({"id_column": "1"}))
        .gives(&["t1: a·b", "t2: b·c"]);
    named.as_shape(Words).gives(&["t1: a·b", "t2: b·c"]);
    text("01\tok\n10\tok\n11\tbad\n").as_shape(Words).refuses(&["--positive"]);
}

#[test]
fn columns_that_nothing_explains_are_refused() {
    let rated = text("a\t0.5\tgood\t2\nb\t0.1\tbad\t1\nc\t0.9\tgood\t1\n").as_shape(Words);
    rated.refuses(&["column 3", "--columns 1", "--positive", "--rating-column"]);
    let options = json!({"columns": ["1"], "positive": ["good"], "rating_column": "2"});
    rated.with(options).gives(&["a ~0.5", "b invalid ~0.1", "c ~0.9"]);
    text("a\tb\tnote\n").as_shape(Pairs).refuses(&["--columns 1,2"]);
}

#[test]
fn morphology_keeps_its_cells_and_their_spelling() {
    text("e\u{301} x \tV;PST\ty\t\n").as_shape(Morphology).gives(&["e\u{301} x\tV;PST\ty"]);
    csv("lemma,features\ngo,V;PST\n").refuses(&["no forms"]);
    text("go\tV;PST\ttu\u{A0}vas\u{A0}?\n").gives(&["go\tV;PST\ttu vas\u{A0}?"]);
    csv("form,lemma,features\nwent,go,V;PST\n").gives(&["go\tV;PST\twent"]);
}

#[test]
fn the_end_of_a_sorted_file_counts_as_much_as_its_start() {
    let sorted = |early: &str, late: &str| {
        let rows = (0..MANY).map(|number| format!("{}{early}\n", word(number)));
        let rows: Vec<String> = rows.chain([format!("z{late}\n")]).collect();
        let mut backwards = text(rows.iter().rev().cloned().collect::<String>())
            .with(json!({"no_header": true}))
            .rows();
        backwards.reverse();
        assert_eq!(text(rows.concat()).rows(), backwards);
        backwards.pop().unwrap()
    };
    assert_eq!(sorted("\t1", "\t7"), "z ×7");
    assert_eq!(sorted("\t", "\t7"), "z ×7");
    assert_eq!(sorted("\t5", "\tz"), "z>z");
    assert_eq!(sorted("\t", "\tz"), "z>z");
    text("a\n".repeat(MANY) + "b\tc\n").refuses(&["line 30001"]);
}
