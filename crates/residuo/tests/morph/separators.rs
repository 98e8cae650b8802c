//! The marks between features.

use residuo::morph::Task;

use crate::{Row, ask, file, learn};

/// A table in which each of these bundles adds its own suffix.
fn table(bundles: [&str; 3]) -> String {
    let mut rows: Vec<Row> = Vec::new();
    for lemma in ["bitu", "da", "kelo", "mota", "nuri", "pimi", "selu", "toka", "vune", "zari"] {
        for (features, suffix) in bundles.into_iter().zip(["s", "ni", "mek"]) {
            rows.push([lemma.to_owned(), features.to_owned(), format!("{lemma}{suffix}")]);
        }
    }
    format!("lemma\tfeatures\tform\n{}", file(&rows))
}

#[test]
fn any_usual_mark_separates_features() {
    let marks = [";", "|", ".", "+", ",", " ", ":"];
    for own in marks {
        let bundles = ["V;PRS;3SG", "V;PST;3SG", "V;PST;1PL"].map(|it| it.replace(';', own));
        let model = learn(&table(bundles.each_ref().map(String::as_str)));
        for mark in marks {
            let line = "lusa\t3SG;V;PST".replace(';', mark);
            assert_eq!(ask(&model, Task::Inflect, &line), "lusani", "{own} and {mark}");
        }
        assert_eq!(ask(&model, Task::Analyse, "lusamek"), format!("lusa {}", bundles[2]));
    }
}

#[test]
fn a_mark_inside_a_feature_does_not_separate() {
    let tables = [
        ["V;IND;PRS;3,SG", "V;IND;PRS;1,SG", "V;IND;PRS"],
        ["V.PTCP;PST", "V.CVB", "V.MSDR"],
        ["Case=Acc,Nom|Number=Plur", "Case=Gen|Number=Plur", "Case=Acc,Nom|Number=Sing"],
        ["PRS|NOM(3,SG)", "PST|NOM(3,SG)", "PST|NOM(1,PL)"],
    ];
    for bundles in tables {
        let model = learn(&table(bundles));
        for (features, form) in bundles.into_iter().zip(["lusas", "lusani", "lusamek"]) {
            assert_eq!(ask(&model, Task::Inflect, &format!("lusa\t{features}")), form);
            assert_eq!(ask(&model, Task::Analyse, form), format!("lusa {features}"));
        }
    }
}
