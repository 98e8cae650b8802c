//! A file of rules as a model.

use crate::machine::Machine;
use crate::machine::rules::{RuleFile, Setting};
use crate::model::Origin;
use crate::segments::FeatureTable;
use crate::{Model, Result};

/// Reads the text of a file of rules. A table takes the place of the file's features.
pub fn read_rules(text: &str, features: Option<&FeatureTable>) -> Result<Model> {
    let RuleFile { spelling, alphabet, rules, exceptions } =
        RuleFile::read(text, Setting { features, ..Setting::default() })?;
    let model = Model::new(Origin::made_by("hand"), spelling, alphabet, Machine::Rules(rules));
    Ok(Model { exceptions, ..model })
}
