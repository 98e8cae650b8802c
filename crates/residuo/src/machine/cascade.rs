//! Transducers applied one after another, which may read in different directions.

use serde::{Deserialize, Serialize};

use super::transducer::{explain, tabulate};
use super::{Exceptions, Kind, Mapping, Rewriter, ShowOptions};
use crate::corpus::PrefixTree;
use crate::report::counted;
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Builder, Compiled, Direction, Relation, Support, Transducer};
use crate::{Context, Error, Report, Result};

/// Past this many states, those that are alike are merged before the next stage multiplies them.
const WORTH_MERGING: usize = 100;

/// Several parts, each of which rewrites the output of the one before.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cascade {
    /// At least one part.
    pub parts: Vec<Part>,
}

/// What one model contributes to a cascade.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// At least one transducer; they apply in turn.
    pub stages: Vec<Transducer>,
    /// Inputs that bypass them all.
    pub exceptions: Exceptions,
}

impl Part {
    /// The same part with each symbol replaced by its entry in `renaming`, which keeps their order.
    pub(crate) fn renamed(mut self, renaming: &[Symbol]) -> Self {
        self.exceptions.inputs.rename(renaming);
        self.exceptions.outputs.rename(renaming);
        Self { stages: self.stages.iter().map(|stage| stage.renamed(renaming)).collect(), ..self }
    }

    /// `before`, followed by this part.
    pub(crate) fn after(&self, mut before: Relation, context: &Context) -> Result<Relation> {
        let mut bypass = Relation::default();
        if !self.exceptions.is_empty() {
            let (listed, unlisted) = self.split_by_exceptions();
            bypass = before.then(&listed, context)?;
            before = before.then(&unlisted, context)?;
        }
        for stage in &self.stages {
            before = before.then(stage, context)?;
            if before.state_count() > WORTH_MERGING {
                before = before.merged(context)?;
            }
        }
        Ok(before.union(bypass))
    }

    /// A machine that rewrites just the exceptions, and one that copies just the other words.
    fn split_by_exceptions(&self) -> (Transducer, Transducer) {
        let tree = PrefixTree::new(&self.exceptions.inputs);
        let mut listed = Builder::new(Direction::LeftToRight);
        let mut unlisted = Builder::new(Direction::LeftToRight);
        let off_the_tree = StateId::new(tree.node_count());
        for node in StateId::all(tree.node_count()) {
            listed.add_state("");
            unlisted.add_state("");
            unlisted.set_fallback(node, &[], true, off_the_tree);
            for child in tree.children(node) {
                let symbol = tree.symbol(child);
                listed.add_arc(node, symbol, &[], child, Support::Attested);
                unlisted.add_arc(node, symbol, &[symbol], child, Support::Attested);
            }
            match tree.word(node).map(|exception| &self.exceptions.outputs[exception]) {
                Some(output) => listed.set_ending(node, output, Support::Attested),
                None => unlisted.set_ending(node, &[], Support::Attested),
            }
        }
        unlisted.add_state("");
        unlisted.set_fallback(off_the_tree, &[], true, off_the_tree);
        unlisted.set_ending(off_the_tree, &[], Support::Attested);
        (listed.finish(), unlisted.finish())
    }

    fn exception(&self, input: &[Symbol]) -> Option<&[Symbol]> {
        self.exceptions.inputs.find(input).map(|found| &self.exceptions.outputs[found])
    }
}

impl Cascade {
    fn transducers(&self) -> impl Iterator<Item = &Transducer> {
        self.parts.iter().flat_map(|part| &part.stages)
    }

    fn exception_count(&self) -> usize {
        self.parts.iter().map(|part| part.exceptions.len()).sum()
    }
}

impl Kind for Cascade {
    fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        if self.parts.is_empty() || self.parts.iter().any(|part| part.stages.is_empty()) {
            return Err("a cascade has no transducers".to_owned());
        }
        self.parts.iter().try_for_each(|part| part.exceptions.check(alphabet))?;
        self.transducers().try_for_each(|stage| stage.check(alphabet))
    }

    fn headline(&self, _: Names<'_>) -> String {
        let stages = counted(self.transducers().count(), "transducer");
        let among = format!(", with {} among them", counted(self.exception_count(), "exception"));
        format!("a cascade of {stages}{}", if self.exception_count() > 0 { &among } else { "" })
    }

    fn describe(&self, names: Names<'_>, show: &ShowOptions, context: &Context) -> Result<Report> {
        let mut report = Report::default();
        let mut number = 0;
        for Part { stages, exceptions } in &self.parts {
            if !exceptions.is_empty() {
                let bypassed = counted(stages.len(), "stage");
                let listing = exceptions.listing(names, show.at_most(10));
                report.say("Listed", message!("these bypass the next {bypassed}:\n"(listing)));
            }
            for stage in stages {
                number += 1;
                report.block(format!("Stage {number}: {}", stage.headline(names)));
                tabulate(stage, names, show, context, &mut report)?;
            }
        }
        report.fact("stages", number);
        report.fact("exceptions", self.exception_count());
        Ok(report)
    }
}

impl Mapping for Cascade {
    fn rewriter(&self, alphabet: &Alphabet) -> Box<dyn Rewriter + '_> {
        let stages = self.transducers().map(|stage| Compiled::new(stage, alphabet.len())).collect();
        Box::new(Pipeline { parts: &self.parts, stages, previous: Vec::new() })
    }

    fn stages(&self, _: &Alphabet, _: &Context) -> Result<Vec<Transducer>> {
        if self.exception_count() > 0 {
            return Err(Error::unsupported("this cascade has exceptions between its transducers"));
        }
        Ok(self.transducers().cloned().collect())
    }
}

struct Pipeline<'a> {
    parts: &'a [Part],
    /// The stages of all the parts.
    stages: Vec<Compiled<'a>>,
    previous: Vec<Symbol>,
}

impl Rewriter for Pipeline<'_> {
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        input.clone_into(output);
        let mut support = Support::Attested;
        let mut left = &mut self.stages[..];
        for part in self.parts {
            let stages = left.split_off_mut(..part.stages.len())?;
            if let Some(listed) = part.exception(output) {
                listed.clone_into(output);
                continue;
            }
            for stage in stages {
                std::mem::swap(output, &mut self.previous);
                support = support.max(stage.rewrite(&self.previous, output)?);
            }
        }
        Some(support)
    }

    fn check_limits(&mut self) -> Result<()> {
        self.stages.iter_mut().try_for_each(Rewriter::check_limits)
    }

    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String {
        let mut word = input.to_vec();
        let mut steps = Vec::new();
        for part in self.parts {
            if let Some(listed) = part.exception(&word) {
                steps.push(format!("a listed exception gives {}", names.quote_output(listed)));
                word = listed.to_vec();
                continue;
            }
            for stage in &part.stages {
                let reason = explain(stage, &word, names);
                let Some(next) = stage.apply(&word) else {
                    steps.push(reason);
                    return steps.join("; then ");
                };
                steps.push(format!("{} ({reason})", names.quote_pair(&word, &next)));
                word = next;
            }
        }
        steps.join("; then ")
    }
}
