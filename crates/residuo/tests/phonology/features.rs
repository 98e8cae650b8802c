//! Reading tables of features.

use residuo::segments::FeatureTable;
use residuo::segments::Value::{Minus, Plus, Unspecified};
use residuo::{Result, io};
use residuo::{Source, Trainer};

fn read(name: &str, text: &str) -> Result<FeatureTable> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    io::features::read(&folder.path().join(name))
}

#[test]
fn every_usual_style_gives_the_same_table() {
    for (name, text) in [
        ("named.txt", "SEG\tson\tvoi\nb\t-\t+\né\t+\t?\n"),
        ("blank.txt", "\tson\tvoi\r\nb\t-\t+\t\r\né\t+\t0\r\n\r\n"),
        ("no-corner.tsv", "son\tvoi\nb\t-\t+\né\t+\t0\n"),
        ("quoted.tsv", "\"seg\"\t\"son\"\t\"voi\"\n\"b\"\t\"-\"\t\"+\"\n\"é\"\t\"+\"\t\"0\"\n"),
        (
            "titled.tsv",
            "My table\n# checked twice\nSEG\tson\tvoi\tRemarks\nb\t-\t+\tsure\né\t+\t+,-\n",
        ),
        ("last.csv", "son,voi,seg\n-,+,b\n+,0,é\n|,|,|\n"),
        ("indexed.csv", ",seg,son,voi\n0,b,-,+\n1,é,+,0\n"),
        (
            "inventories.csv",
            "InventoryID,Phoneme,Marginal,son,voi\n1,b,NA,-,+\n1,é,TRUE,+,0\n2,b,NA,-,+\n",
        ),
        ("decomposed.csv", "ipa,son,voi\nb,−,+\ne\u{301},+,\né,+,0\n"),
    ] {
        let table = read(name, text).unwrap();
        assert_eq!(table.features, ["son", "voi"], "{name}");
        assert_eq!(table.values("b"), Some(&[Minus, Plus][..]), "{name}");
        assert_eq!(table.values("é"), Some(&[Plus, Unspecified][..]), "{name}");
        assert_eq!(table.rows.len(), 2, "{name}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, phrase) in [
        ("SEG\tson\n", "one row for each segment"),
        ("b\t-\t+\np\t-\t-\n", "line 1: the first row"),
        ("SEG\tson\tson\nb\t-\t+\n", "line 1: two features are named son"),
        ("SEG\tson\nb\t-\na\tyes\n", "line 3: a has the value \"yes\" for son"),
        ("SEG\tson\nb\t-\na\t+\t+\n", "line 3: a has 2 values"),
        ("SEG\tson\nb\t-\n\t+\n", "line 3: the row has no segment"),
    ] {
        let message = read("table.tsv", text).unwrap_err().to_string();
        assert!(message.contains("table.tsv") && message.contains(phrase), "{message}");
    }
}

#[test]
fn a_table_is_built_from_values_in_memory() {
    let table = FeatureTable::new(&["son", "voi"], [("b", [Minus, Plus])]).unwrap();
    assert_eq!(table.rows, read("same.tsv", "\tson\tvoi\nb\t-\t+\n").unwrap().rows);
    let fault = FeatureTable::new(&["son"], [("b", ["-"]), ("b", ["+"])]).unwrap_err();
    assert!(fault.to_string().contains("b has an earlier row"));
}

/// Devoicing, learned with a table that has these further rows.
fn devoicing(more_rows: &str, pairs: &str) -> residuo::Result<(residuo::Model, residuo::Report)> {
    let rows =
        "ipa,son,voi,lab,dor\na,+,+,-,-\np,-,-,+,-\nb,-,+,+,-\nt,-,-,-,-\nd,-,+,-,-\nk,-,-,-,+\n";
    let trainer =
        Trainer::default().with_features(read("table.csv", &format!("{rows}{more_rows}"))?);
    let usual = ["bad", "dab", "tad", "pab", "badab", "dabad", "kad", "kab"].map(|word| {
        let (stem, last) = word.split_at(word.len() - 1);
        format!("{word}\t{stem}{}\n{word}a\t{word}a\n", if last == "d" { "t" } else { "p" })
    });
    trainer.run(
        &[Source::text(&(usual.concat() + pairs))],
        &Default::default(),
        &Default::default(),
    )
}

#[test]
fn both_spellings_of_g_share_the_row_of_either() {
    for (row, pairs) in [("ɡ,-,+,-,+\n", "bag\tbak\n"), ("g,-,+,-,+\n", "baɡ\tbak\n")] {
        let (model, _) = devoicing(row, pairs).unwrap();
        for word in ["dag", "daɡ"] {
            assert_eq!(model.apply(word).unwrap().as_deref(), Some("dak"));
        }
    }
}

#[test]
fn rows_that_disagree_matter_only_for_a_segment_of_the_data() {
    let twice = "ɘ,+,+,-,-\nɘ,+,+,-,+\n";
    assert!(devoicing(twice, "").unwrap().1.to_string().contains("the data lacks them: ɘ"));
    let refusal = devoicing(twice, "bɘd\tbɘt\n").unwrap_err().to_string();
    assert!(refusal.contains("line 9: ɘ has an earlier row"), "{refusal}");
}
