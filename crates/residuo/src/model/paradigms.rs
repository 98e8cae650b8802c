//! What can be done only with the analysis of a table of paradigms.

use super::{Answer, ApplyOptions, Model};
use crate::corpus::Use;
use crate::machine::Machine;
use crate::machine::paradigms::Paradigms;
use crate::text::NO_OUTPUT;
use crate::{Error, Result};

impl Model {
    /// Its machine, if it is the analysis of a table of paradigms.
    pub fn paradigms(&self) -> Result<&Paradigms> {
        let Machine::Paradigms(paradigms) = &self.machine else {
            return Err(self.needs("a model of paradigms"));
        };
        Ok(paradigms)
    }

    /// The rules of such an analysis, as a model from underlying to surface forms.
    pub fn phonology(&self) -> Result<Self> {
        let rules = Machine::Rules(self.paradigms()?.rules.clone());
        Ok(Self::new(self.origin.clone(), self.spelling.clone(), self.alphabet.clone(), rules))
    }

    /// A row of a table with its gaps, which are `""`, filled in from the likeliest stem. A cell is
    /// `None` if no stem gives the other forms. For many rows, use [`Model::applier`].
    ///
    /// ```
    /// use residuo::{Source, Trainer};
    ///
    /// let table = "sg\tpl\tgen\nkam\tkami\tkamu\nsol\tsoli\tsolu\nrin\trini\trinu\n";
    /// let model = Trainer::default().learn(Source::text(table))?;
    /// assert_eq!(model.fill(&["", "nali", ""])?[2].as_deref(), Some("nalu"));
    /// # Ok::<(), residuo::Error>(())
    /// ```
    pub fn fill(&self, row: &[&str]) -> Result<Vec<Option<String>>> {
        let width = self.paradigms()?.columns.len();
        if row.len() != width {
            return Err(Error::data(format!(
                "the row has {} cells, and the model's have {width}",
                row.len()
            )));
        }
        Ok(match self.applier(&ApplyOptions::default())?.answer(&row.join("\t"))? {
            Answer::Output(Some(row)) => {
                row.split('\t').map(|cell| (cell != NO_OUTPUT).then(|| cell.to_owned())).collect()
            }
            _ => vec![None; width],
        })
    }

    /// Whether the glosses of its table stood after the forms.
    pub(super) fn has_glosses_last(&self) -> bool {
        let columns = self.schema.iter().flat_map(|schema| &schema.columns);
        let first = |used_as| columns.clone().find(|it| it.used_as == used_as).map(|it| it.number);
        first(Use::Id) > first(Use::Word)
    }
}
