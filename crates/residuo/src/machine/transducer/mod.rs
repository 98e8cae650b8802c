//! One subsequential transducer as a model's machine.

mod describe;
mod explain;
pub(crate) mod outline;

pub(super) use describe::tabulate;
pub(super) use explain::explain;

use super::{Kind, Mapping, Rewriter, ShowOptions, Size};
use crate::report::counted;
use crate::symbol::{Alphabet, Symbol};
use crate::text::Names;
use crate::transducer::{Compiled, Support, Transducer, output_too_long};
use crate::{Context, Report, Result};

/// The most transitions that the JSON lists, unless everything is asked for.
const MAX_LISTED: usize = 10_000;

impl Kind for Transducer {
    fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        self.check_symbols(alphabet.len())
    }

    fn size(&self) -> Option<Size> {
        Some(Size { states: self.state_count(), transitions: self.arc_count() })
    }

    fn headline(&self, _: Names<'_>) -> String {
        let states = counted(self.state_count(), "state");
        let arcs = counted(self.arc_count(), "transition");
        format!("a transducer of {states} and {arcs}, reading from {}", self.direction())
    }

    fn describe(&self, names: Names<'_>, show: &ShowOptions, context: &Context) -> Result<Report> {
        let mut report = Report::default();
        let minimal = tabulate(self, names, show, context, &mut report)?;
        let shown = minimal.as_ref().unwrap_or(self);
        report.fact("direction", serde_json::json!(self.direction()));
        report.fact("minimal_states", minimal.as_ref().map(Self::state_count));
        if shown.arc_count() <= show.at_most(MAX_LISTED) {
            report.fact("shown", describe::as_json(shown, names));
        }
        Ok(report)
    }
}

impl Mapping for Transducer {
    fn rewriter(&self, alphabet: &Alphabet) -> Box<dyn Rewriter + '_> {
        Box::new(Compiled::new(self, alphabet.len()))
    }

    fn stages(&self, _: &Alphabet, _: &Context) -> Result<Vec<Transducer>> {
        Ok(vec![self.clone()])
    }
}

impl Rewriter for Compiled<'_> {
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        Compiled::rewrite(self, input, output)
    }

    fn check_limits(&mut self) -> Result<()> {
        if std::mem::take(&mut self.overflowed) { Err(output_too_long()) } else { Ok(()) }
    }

    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String {
        explain(self.machine(), input, names)
    }
}

/// What a step writes, as it will stand in the output.
fn written(machine: &Transducer, output: &[Symbol], names: Names<'_>) -> String {
    let mut output = output.to_vec();
    machine.direction().orient(&mut output);
    if output.is_empty() { "nothing".to_owned() } else { names.quote_output(&output) }
}
