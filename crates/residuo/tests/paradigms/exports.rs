//! The rules and the lexicon as text. `python/tests/test_paradigms.py` runs the transducers.

use residuo::io::export::{Format, export};
use residuo::machine::rules::{RuleFile, Setting};
use residuo::{Context, Model};

use crate::example::model;

pub fn exported(model: &Model, format: Format) -> String {
    export(model, &format.into(), &Context::default()).unwrap().text().to_owned()
}

#[test]
fn the_rules_and_the_lexicon_are_written_as_text() {
    let model = model();
    let file = RuleFile::read(&exported(&model, Format::Rules), Setting::default()).unwrap();
    assert_eq!(
        file.rules.summary(file.names()),
        model.paradigms().unwrap().rules.summary(model.names())
    );
    assert_eq!(model.phonology().unwrap().apply("lima+un").unwrap().unwrap(), "limun");
    let lexicon = exported(&model, Format::Lexicon);
    for row in
        ["suffix\tsg\t<eps>", "prefix\tmy dear\tge", "suffix\tmy dear\tla", "stem\tdog\ttarub"]
    {
        assert!(lexicon.lines().any(|line| line == row), "{row} is not in:\n{lexicon}");
    }
}
