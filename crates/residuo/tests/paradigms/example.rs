//! An analysis that is written out by hand, so that these tests do not depend on the search.

use residuo::io::table::{ReadOptions, Source};
use residuo::machine::Machine;
use residuo::machine::paradigms::{Affixes, Column, Entry, Exception, Paradigms};
use residuo::machine::rules::{RuleFile, Setting};
use residuo::model::{ApplyOptions, Origin};
use residuo::symbol::{Alphabet, Symbol};
use residuo::text::{Names, Spelling};
use residuo::{Context, Model};
use serde_json::Value;

pub const RULES: &str = "[-son] -> [-voice] / _ #\ns -> ʃ / _ i\nV -> 0 / _ + V\n";
/// Each column's name, prefix and suffix.
pub const COLUMNS: [[&str; 3]; 4] =
    [["sg", "", ""], ["pl", "", "i"], ["loc", "", "un"], ["my dear", "ge", "la"]];
/// Each lexeme's gloss and stem. The plural of the last is `orsa`, and `salt` has only a singular.
pub const STEMS: [[&str; 2]; 10] = [
    ["dog", "tarub"],
    ["stone", "kelap"],
    ["river", "mod"],
    ["moth", "mot"],
    ["boat", "palad"],
    ["hand", "bas"],
    ["cloud", "norez"],
    ["eye", "lima"],
    ["salt", "tebog"],
    ["child", "nim"],
];

pub fn model() -> Model {
    let spelling = Spelling::default();
    let letters = Vec::from_iter("+abdegiklmnoprstuzʃ".chars().map(String::from));
    let alphabet = Alphabet::of(letters.iter().map(String::as_str));
    let names = Some(Names { alphabet: &alphabet, spelling: &spelling });
    let RuleFile { rules, alphabet, .. } =
        RuleFile::read(RULES, Setting { names, ..Setting::default() }).unwrap();
    let word = |text: &str| -> Vec<Symbol> {
        text.chars().map(|letter| alphabet.get(&letter.to_string()).unwrap()).collect()
    };
    let columns = COLUMNS.map(|[name, prefix, suffix]| Column {
        name: name.to_owned(),
        affixes: Affixes { prefix: word(prefix), suffix: word(suffix) },
    });
    let mut lexicon = STEMS.map(|[gloss, stem]| Entry {
        gloss: Some(gloss.to_owned()),
        stem: word(stem),
        ..Entry::default()
    });
    lexicon[8].gaps = vec![1, 2, 3];
    lexicon[9].exceptions = vec![Exception { column: 1, form: word("orsa") }];
    let paradigms =
        Paradigms { rules, columns: columns.into(), lexicon: lexicon.into(), rivals: Vec::new() };
    Model::new(Origin::made_by("hand"), spelling, alphabet, Machine::Paradigms(Box::new(paradigms)))
}

/// The lines that the command prints for a file, and its notes.
pub fn apply(model: &Model, options: Value, file: &str) -> residuo::Result<(String, Vec<String>)> {
    let options: ApplyOptions = serde_json::from_value(options).unwrap();
    let (mut lines, mut notes) = (String::new(), Vec::new());
    let (source, reading) = (Source::text(file), ReadOptions::default());
    residuo::apply(model, &source, &reading, &options, &Context::default(), |applier, queries| {
        for query in queries {
            applier.write_line(query, &mut lines)?;
            notes.extend_from_slice(applier.notes());
        }
        Ok(())
    })?;
    Ok((lines, notes))
}
