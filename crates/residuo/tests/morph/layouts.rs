//! Which column holds what.

use residuo::corpus::{Rows, Shape};
use residuo::io::table::{Dataset, Source};
use residuo::morph::Task;
use serde_json::json;

use crate::languages::{harmonic, split};
use crate::support::{saved, try_learn};
use crate::{ask, file, learn};

fn is_recognised(text: &str) -> bool {
    let data = Dataset::open(
        &[Source::text(text)],
        &Default::default(),
        Default::default(),
        &Default::default(),
    );
    data.is_ok_and(|data| data.shape() == Shape::Morphology)
}

#[test]
fn every_layout_gives_the_same_model() {
    let rows = &split(harmonic).0[..200];
    let wanted = saved(&learn(&file(rows)));
    for layout in ["L\tW\tB", "W\tL B", "W\tL\tB"] {
        let cell = |slot, [lemma, features, form]: &[String; 3]| match slot {
            'L' => lemma.clone(),
            'B' => features.clone(),
            'W' => form.clone(),
            _ => slot.to_string(),
        };
        let line = |row| layout.chars().map(|slot| cell(slot, row)).collect::<String>() + "\n";
        let text: String = rows.iter().map(line).collect();
        assert!(is_recognised(&text), "{layout}");
        assert!(saved(&learn(&text)) == wanted, "{layout}");
    }
}

#[test]
fn other_kinds_of_data_are_not_claimed() {
    for text in [
        "hand\thant\nrad\trat",
        "abba\tTRUE\nab\tFALSE",
        "hand\thant\t12\nrad\trat\t3",
        "hAnD\tHANT\tN\nraD\tRAT\tV",
        "a b\tA B\nb b\tB B",
        "open;read;close\tOK\nopen;close\tOK",
        "w1\tabba\tVALID\nw2\tab\tINVALID",
    ] {
        assert!(!is_recognised(text), "{text}");
    }
    assert!(is_recognised("V;PST\twalked\tV;PRS\twalks"));
}

#[test]
fn plain_words_can_be_features() {
    let rows = "walk\tpast\twalked\ntalk\tpast\ttalked\njump\tpast\tjumped\n";
    for text in [rows.to_owned(), format!("Lemma\tFeatures\tForm\n{rows}")] {
        assert_eq!(ask(&learn(&text), Task::Inflect, "lift\tpast"), "lifted");
    }
}

#[test]
fn unclear_columns_are_refused_until_they_are_named() {
    let text = "go\tpast\twent\nbe\tpast\twas\n";
    let error = try_learn("morph", json!({}), text).unwrap_err().to_string();
    assert!(error.contains("`layout`"), "{error}");
    let (model, _) = try_learn("morph", json!({"layout": "inflection"}), text).unwrap();
    assert_eq!(ask(&model, Task::Inflect, "go\tpast"), "went");
}

#[test]
fn a_bad_row_is_named() {
    let good = "walk\tV;PST\twalked\ntalk\tV;PST\ttalked\n";
    for (row, cause) in [
        ("go\tV;NOM(1\tgo".to_owned(), "brackets"),
        (format!("go\tV;PST\t{}", "o".repeat(501)), "500 characters"),
        (format!("go\t{}\tgo", "V;".repeat(65)), "64 features"),
    ] {
        let error =
            try_learn("morph", json!({}), &format!("{good}{row}\n")).unwrap_err().to_string();
        assert!(error.contains("line 3") && error.contains(cause), "{error}");
    }
}
