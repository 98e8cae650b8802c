//! Transducers applied one after another, which may read in different directions.

use serde::{Deserialize, Serialize};

use super::transducer::explain;
use super::{Exceptions, Kind, Mapping, Rewriter, ShowOptions, Size};
use crate::corpus::PrefixTree;
use crate::report::counted;
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Builder, Compiled, Direction, Relation, Support, Transducer};
use crate::{Context, Error, Report, Result};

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
    pub fn renamed(mut self, renaming: &[Symbol]) -> Self {
        self.exceptions.inputs.rename(renaming);
        self.exceptions.outputs.rename(renaming);
        Self { stages: self.stages.iter().map(|stage| stage.renamed(renaming)).collect(), ..self }
    }

    /// `before`, followed by this part.
    pub fn after(&self, before: Relation, context: &Context) -> Result<Relation> {
        let through_stages = |start| {
            self.stages
                .iter()
                .try_fold(start, |relation: Relation, stage| relation.then(stage, context))
        };
        if self.exceptions.is_empty() {
            return through_stages(before);
        }
        let (listed, unlisted) = self.split_by_exceptions();
        Ok(through_stages(before.then(&unlisted, context)?)?.union(before.then(&listed, context)?))
    }

    /// A machine that rewrites just the exceptions, and one that copies just the other words.
    fn split_by_exceptions(&self) -> (Transducer, Transducer) {
        let tree = PrefixTree::new(&self.exceptions.inputs);
        let (mut listed, mut unlisted) =
            (Builder::new(Direction::LeftToRight), Builder::new(Direction::LeftToRight));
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
            match tree.word(node) {
                Some(exception) => {
                    listed.set_ending(node, &self.exceptions.outputs[exception], Support::Attested)
                }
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

    fn size(&self) -> Option<Size> {
        None
    }

    fn headline(&self, _: Names<'_>) -> String {
        let stages = counted(self.transducers().count(), "transducer");
        match self.exception_count() {
            0 => format!("a cascade of {stages}"),
            count => {
                format!("a cascade of {stages}, with {} among them", counted(count, "exception"))
            }
        }
    }

    fn describe(
        &self,
        names: Names<'_>,
        options: &ShowOptions,
        context: &Context,
    ) -> Result<Report> {
        let (mut report, mut number) = (Report::default(), 0);
        for part in &self.parts {
            if !part.exceptions.is_empty() {
                let stages = counted(part.stages.len(), "stage");
                report.say(
                    "Listed",
                    message!("these bypass the next {stages}:\n"(
                        part.exceptions.listing(names, options.at_most(10))
                    )),
                );
            }
            for stage in &part.stages {
                number += 1;
                report.block(format!(
                    "Stage {number}: {}\n{}",
                    stage.headline(names),
                    stage.describe(names, options, context)?
                ));
            }
        }
        report.fact("stages", number);
        report.fact("exceptions", self.exception_count());
        Ok(report)
    }
}

impl Mapping for Cascade {
    fn rewriter(&self, alphabet: &Alphabet) -> Box<dyn Rewriter + '_> {
        let compile = |part| (part, Part::compile(part, alphabet));
        Box::new(Pipeline { parts: self.parts.iter().map(compile).collect(), previous: Vec::new() })
    }

    fn stages(&self, _: &Alphabet, _: &Context) -> Result<Vec<Transducer>> {
        if self.exception_count() > 0 {
            return Err(Error::unsupported("this cascade has exceptions between its transducers"));
        }
        Ok(self.transducers().cloned().collect())
    }
}

impl Part {
    fn compile(&self, alphabet: &Alphabet) -> Vec<Compiled<'_>> {
        self.stages.iter().map(|stage| Compiled::new(stage, alphabet.len())).collect()
    }
}

struct Pipeline<'a> {
    parts: Vec<(&'a Part, Vec<Compiled<'a>>)>,
    previous: Vec<Symbol>,
}

impl Rewriter for Pipeline<'_> {
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        input.clone_into(output);
        let mut support = Support::Attested;
        for (part, stages) in &mut self.parts {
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

    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String {
        let (mut word, mut steps) = (input.to_vec(), Vec::new());
        for (part, _) in &self.parts {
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
