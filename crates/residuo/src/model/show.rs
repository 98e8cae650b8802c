//! A model as a person would read it.

use serde_json::Value;

use super::{Model, Origin};
use crate::machine::ShowOptions;
use crate::{Context, Report, Result, Setting};

impl Model {
    /// What the model is and how large, in a line or two.
    pub fn overview(&self) -> Report {
        let (mut report, size) = (Report::default(), self.machine.as_kind().size());
        report.say("Model", self.machine.as_kind().headline(self.names()));
        report.fact("kind", self.machine.kind());
        report.fact("learner", self.origin.name.as_str());
        report.fact("options", self.origin.options.clone());
        report.fact("states", size.map(|size| size.states));
        report.fact("transitions", size.map(|size| size.transitions));
        report.fact("exceptions", self.exceptions.len());
        report
    }

    /// The whole model: its origin, its machine and its exceptions.
    pub fn show(&self, options: &ShowOptions, context: &Context) -> Result<Report> {
        let mut report = self.overview();
        report.say("Made by", self.origin.to_string());
        report.fact("alphabet", self.alphabet.names().collect::<Vec<_>>());
        if options.residuals {
            report.append(self.residuals(options, context)?);
            return Ok(report);
        }
        report.append(self.machine.as_kind().describe(self.names(), options, context)?);
        if !self.exceptions.is_empty() {
            report.say("Exceptions", self.exceptions.listing(self.names(), options.at_most(10)));
        }
        Ok(report)
    }
}

/// The learner and its options, as they would be typed after `residuo learn`.
impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        for (name, value) in &self.options {
            let value = match value {
                Value::Null | Value::Bool(false) => continue,
                Value::Bool(true) => None,
                Value::String(text) => Some(text.clone()),
                other => Some(other.to_string()),
            };
            write!(f, " {}", Setting { name: name.clone(), value }.as_flag())?;
        }
        Ok(())
    }
}
