//! Reading tables of features.

use residuo::segments::FeatureTable;
use residuo::segments::Value::{Minus, Plus, Unspecified};
use residuo::{Result, io};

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
        ("SEG\tson\nb\t-\nb\t+\n", "line 3: b has an earlier row"),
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
