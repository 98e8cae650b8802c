//! What every search starts from: the symbols of the data, and the user's own rules.

use super::codebook::Codebook;
use super::given::GivenRules;
use super::{sample, symbols};
use crate::corpus::Pairs;
use crate::machine::rules::{Inventory, Rule, RuleFile, Segments, Setting, Syllables};
use crate::report::counted;
use crate::segments::FeatureTable;
use crate::symbol::Symbol;
use crate::{Error, Report, Result};

pub struct Ground {
    /// Their alphabet has every symbol that a rule may name or write.
    pub pairs: Pairs,
    pub inventory: Inventory,
    given: Vec<Rule>,
    /// What the user should know of the features and the given rules.
    pub notes: Report,
}

impl Ground {
    /// `given` is the text of a file of rules.
    pub fn new(
        mut pairs: Pairs,
        table: Option<&FeatureTable>,
        given: Option<&str>,
    ) -> Result<Self> {
        if let Some(table) = table {
            pairs = pairs.with_symbols(table.segments.names());
        }
        let Some(text) = given else {
            let inventory = symbols::inventory(&pairs, symbols::features(&pairs, table));
            let notes = symbols::report(&pairs, &inventory)?;
            return Ok(Self { pairs, inventory, given: Vec::new(), notes });
        };
        let tradition = symbols::tradition(&pairs);
        let read = |pairs: &Pairs| {
            let setting = Setting { names: Some(pairs.names()), features: table, tradition };
            RuleFile::read(text, setting).map_err(|error| Error::option("given", error.to_string()))
        };
        // The first reading finds the symbols that the rules name and write.
        let file = read(&pairs)?;
        pairs = pairs.with_symbols(file.rules.widened(&file.alphabet, [])?.alphabet.names());
        let RuleFile { rules, exceptions, .. } = read(&pairs)?;
        let declared = rules.inventory.syllables.clone();
        let mut inventory = symbols::inventory(&pairs, rules.inventory);
        if declared != Syllables::default() || rules.rules.iter().any(Rule::needs_syllables) {
            inventory.syllables = declared;
        }
        let mut notes = symbols::report(&pairs, &inventory)?;
        let mut kept = format!("{}, kept in their order", counted(rules.rules.len(), "rule"));
        if !exceptions.is_empty() {
            kept.push_str("; the file's exceptions give way to those of the data");
        }
        notes.say("Given", kept);
        let afresh = |rule| Rule { support: 0, example: None, ..rule };
        Ok(Self { pairs, inventory, given: rules.rules.into_iter().map(afresh).collect(), notes })
    }

    pub fn segments(&self) -> Segments<'_> {
        Segments::new(&self.pairs.alphabet, &self.inventory)
    }

    /// The codebook for the pairs, of which those at `positions` are examined, and for `more`.
    pub fn codebook<'a>(
        &self,
        segments: &'a Segments<'a>,
        positions: &[usize],
        more: &[Symbol],
    ) -> Result<Codebook<'a>> {
        let given = GivenRules::new(self.given.clone(), segments)?;
        let mut more = [more, &given.symbols_written(self.pairs.inputs.iter())].concat();
        more.extend(given.symbols_named());
        let (lettering, letters) = sample::lettering(&self.pairs, positions, &more);
        Ok(Codebook::new(segments, lettering, letters, given))
    }
}
