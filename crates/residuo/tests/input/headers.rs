//! Telling a header, a title and a comment from data.

use serde_json::json;

use crate::columns::word;
use crate::reading::{csv, text};

const PAIRS: &str = "bad\tbat\nlid\tlit\ndal\tdal\nmad\tmat\n";

#[test]
fn a_first_row_that_is_unlike_the_rest_is_a_header() {
    let wanted = text(PAIRS).rows();
    for header in [
        "Spelling\tPronunciation",
        "My words\n\nFROM\tTO",
        "#input\toutput",
        "word\tIPA",
        "# UF\tSF",
        "# UF\tSF\nUF\tSF",
        "V1\tV2",
        "0\t1",
        "слово\tзвук",
    ] {
        assert_eq!(text(format!("{header}\n{PAIRS}")).rows(), wanted, "{header}");
    }
    assert_eq!(text("from\tto\nсад\tсат\nрод\tрот\nдом\tдом\n").rows().len(), 3);
    assert_eq!(text("word\tphones\ncat\tK AE T\nat\tAE T\ntack\tT AE K\n").rows()[1], "a·t>AE·T");
    csv("word\nab\n").gives(&["a·b"]);
}

#[test]
fn a_row_of_data_with_usual_names_costs_no_row() {
    let plurals = ["cat\tcats\n", "dog\tdogs\n", "fox\tfoxes\n", "hat\thats\n"];
    for place in 0..=plurals.len() {
        let mut rows = plurals.to_vec();
        rows.insert(place, "event\tevents\n");
        assert_eq!(text(rows.concat()).rows().len(), 5);
    }
    assert_eq!(text("hot\tcold\ntime\taction\nup\tdown\n").rows().len(), 3);
    assert_eq!(text(format!("Hund\tHunt\n{PAIRS}")).rows().len(), 5);
    let antonyms = text("hot\tcold\ninput\toutput\nup\tdown\n");
    antonyms.refuses(&["line 2", "--no-header"]);
    assert_eq!(antonyms.with(json!({"no_header": true})).rows().len(), 3);
}

#[test]
fn one_odd_word_above_a_list_is_asked_about() {
    let words: String = (100..200).map(|number| word(number) + "\n").collect();
    assert_eq!(text(format!("Wort\n{words}")).rows().len(), 100);
    assert_eq!(text(format!("form\n{words}")).rows().len(), 100);
    assert_eq!(text(format!("xyz\n{words}")).rows().len(), 101);
    text(format!("Abe\n{words}")).refuses(&["line 1", "--header", "--no-header"]);
}

#[test]
fn unrelated_names_above_related_pairs_are_asked_about() {
    let pairs: String = (1000..1100).map(|it| format!("{0}\t{0}e\n", word(it))).collect();
    text(format!("face\tbig\n{pairs}")).refuses(&["line 1", "--header"]);
    assert_eq!(text(format!("singular\tplural\n{pairs}")).rows().len(), 100);
    text("IPA\tgloss\nab\tcat\n").gives(&["a·b"]);
}

#[test]
fn comments_are_skipped_unless_the_mark_is_a_symbol() {
    text("# Veluna\nbad\tbat\n#lid\tlit\nda\tda\n")
        .gives(&["b·a·d>b·a·t", "d·a>d·a"])
        .says(&["skipped 2 comments"]);
    csv("# says \"so, \"twice\nUF,SF\na,b\n").gives(&["a>b"]);
    text("| UF | SF |\n|---|---|\n| a | b |\n").gives(&["a>b"]);
    text("#a#\t#b#\n#c#\t#d#\n").gives(&["#·a·#>#·b·#", "#·c·#>#·d·#"]);
    text("# edges\na#\tb#\n#c\t#d\n").gives(&["a·#>b·#", "#·c>#·d"]);
    assert_eq!(text("#fff\nred\n#00a\nblue\n").rows().len(), 4);
    assert_eq!(text("#a\nb\n").with(json!({"format": "lines"})).rows().len(), 2);
}

#[test]
fn row_names_have_no_header_cell() {
    for separator in ["\t", " ", ","] {
        let table = "\"UF\"|\"SF\"\n\"1\"|\"ab\"|\"ap\"\n\"2\"|\"ad\"|\"at\"\n";
        text(table.replace('|', separator)).gives(&["a·b>a·p", "a·d>a·t"]);
    }
}
