//! What can be done with models that give words outputs: comparing, composing and sampling.

use super::{Comparison, Model, Origin};
use crate::learn::structure::Structure;
use crate::machine::cascade::{Cascade, Part};
use crate::machine::{Exceptions, Machine, Mapping, Role};
use crate::symbol::{Alphabet, Symbol, distinct};
use crate::text::{Names, Spelling, Splitter};
use crate::transducer::{Differences, Relation, Transducer};
use crate::{Context, Error, Report, Result};

/// The most symbols of a random input, before the shortest way to end it.
const LONGEST_RANDOM_INPUT: usize = 10;
/// How many random inputs in a row may have no output before sampling gives up.
const MOST_REFUSALS: usize = 100_000;

impl Model {
    /// A transducer's whole function, as parts that apply in turn.
    pub fn parts(&self, context: &Context) -> Result<Vec<Part>> {
        match (&self.machine, self.machine.role()) {
            (Machine::Cascade(cascade), _) if self.exceptions.is_empty() => {
                Ok(cascade.parts.clone())
            }
            (_, Role::Mapping(mapping)) => Ok(vec![Part {
                stages: mapping.stages(&self.alphabet, context)?,
                exceptions: self.exceptions.clone(),
            }]),
            _ => Err(Error::unsupported(format!(
                "this needs a transducer, and the model's kind is {}",
                self.machine.kind()
            ))),
        }
    }

    /// A transducer's whole function over its alphabet, with exceptions and guesses, as one
    /// machine that reads from left to right and has one path for each input.
    pub fn to_relation(&self, context: &Context) -> Result<Relation> {
        relation(&self.parts(context)?, &self.alphabet.symbols().collect::<Vec<_>>(), context)?
            .trimmed(context)
    }

    /// The parts of two models over the alphabet of both.
    fn aligned_with(&self, other: &Model, context: &Context) -> Result<(Alphabet, [Vec<Part>; 2])> {
        let alphabet = self.alphabet.with(other.alphabet.names());
        let renamed = |model: &Model| -> Result<Vec<Part>> {
            let renaming = model.alphabet.renaming(&alphabet);
            Ok(model.parts(context)?.into_iter().map(|part| part.renamed(&renaming)).collect())
        };
        let parts = [renamed(self)?, renamed(other)?];
        Ok((alphabet, parts))
    }

    pub(super) fn compare_mappings(&self, other: &Model, context: &Context) -> Result<Comparison> {
        let (alphabet, [first, second]) = self.aligned_with(other, context)?;
        let inputs = input_symbols(first.iter().chain(&second), &alphabet);
        let differences = relation(&first, &inputs, context)?
            .differences(&relation(&second, &inputs, context)?, context)?;
        let (relation, verdict) = match &differences {
            Differences { conflict: None, only_first: None, only_second: None } => {
                ("equal", "equal: A and B give the same output for every word")
            }
            Differences { conflict: None, only_first: None, .. } => {
                ("included", "A is included in B: B gives all of A's outputs, and more")
            }
            Differences { conflict: None, only_second: None, .. } => {
                ("includes", "B is included in A: A gives all of B's outputs, and more")
            }
            _ => ("neither", "neither is included in the other"),
        };
        let mut report = Report::default();
        report.say("Result", verdict);
        report.fact("equal", differences.shortest().is_none());
        report.fact("relation", relation);
        if let Some(word) = differences.shortest() {
            let names = Names { alphabet: &alphabet, spelling: &self.spelling };
            report.say("Shortest", names.input(word));
            report.fact("word", names.input(word));
            for (label, key, parts) in [("A gives", "a", first), ("B gives", "b", second)] {
                let output = rewrite(parts, word, &alphabet).map(|output| names.output(&output));
                report.say(label, output.as_deref().unwrap_or("no output"));
                report.fact(key, output);
            }
        }
        Ok(Comparison { equal: differences.shortest().is_none(), report })
    }

    /// One model that applies this one, and then `next`. Symbols are matched by name.
    ///
    /// It is one transducer, unless it needs both directions or has exceptions; then it is a cascade.
    pub fn compose(&self, next: &Model, context: &Context) -> Result<Model> {
        let (alphabet, [first, second]) = self.aligned_with(next, context)?;
        self.check_meets(next, &first, &second, &alphabet)?;
        let symbols: Vec<Symbol> = alphabet.symbols().collect();
        let mut parts: Vec<Part> = first.into_iter().chain(second).collect();
        if parts.iter().all(|part| part.exceptions.is_empty()) {
            let stages = parts.into_iter().flat_map(|part| part.stages).collect();
            parts = vec![Part {
                stages: merge_neighbours(stages, &symbols, context)?,
                exceptions: Exceptions::default(),
            }];
        }
        let machine = match &mut parts[..] {
            [Part { stages, .. }] if stages.len() == 1 => Machine::Transducer(stages.remove(0)),
            _ => Machine::Cascade(Cascade { parts }),
        };
        let spelling =
            Spelling { input: self.spelling.input.clone(), output: next.spelling.output.clone() };
        Ok(Model::new(Origin::made_by("compose"), spelling, alphabet, machine))
    }

    /// Refuses two models that would cut the words between them into different symbols.
    fn check_meets(
        &self,
        next: &Model,
        first: &[Part],
        second: &[Part],
        alphabet: &Alphabet,
    ) -> Result<()> {
        let between =
            Spelling { input: next.spelling.input.clone(), output: self.spelling.output.clone() };
        if between.input == between.output {
            return Ok(());
        }
        let mut splitter = Splitter::new(&between, Alphabet::default())?;
        let written =
            first.iter().flat_map(|part| &part.stages).flat_map(Transducer::output_symbols);
        for symbol in written.chain(second[0].stages[0].input_symbols()) {
            let (name, mut pieces) = (alphabet.name(symbol), Vec::new());
            let split =
                splitter.input(name, &mut pieces).and_then(|()| splitter.output(name, &mut pieces));
            if split.is_err() || pieces.len() != 2 {
                return Err(Error::unsupported(format!(
                    "{name} is one symbol in only one of the two models; learn both with the same --symbols or --inventory"
                )));
            }
        }
        Ok(())
    }

    /// Hands `emit` a transducer's characteristic sample for SOSFIA, one pair to a line.
    pub fn characteristic_pairs(
        &self,
        context: &Context,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let (mut machine, inputs) = self.as_one_transducer(context)?;
        // A model may store fewer states than the structure that it was learned over.
        let named = self.origin.options.get("structure").and_then(|value| value.as_str());
        if let Some(structure) = named.and_then(|text| Structure::of_memory(text, &self.alphabet)) {
            machine = structure.refine(&machine.expanded(&inputs, context)?, context)?;
        }
        let words = machine.characteristic_inputs(&inputs, context)?;
        let mut words: Vec<&[Symbol]> = words.iter().collect();
        words.sort_by_key(|word| word.len());
        let pairs = words.into_iter().filter_map(|input| Some((input, machine.apply(input)?)));
        pairs.into_iter().try_for_each(|(input, output)| emit(&self.pair_line(input, &output)))
    }

    /// Hands `emit` random pairs of a transducer, one to a line.
    pub fn random_pairs(
        &self,
        count: usize,
        seed: u64,
        context: &Context,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let parts = self.parts(context)?;
        let (inputs, first) = (input_symbols(&parts, &self.alphabet), parts[0].stages[0].clone());
        let cascade = Cascade { parts };
        let (mut rewriter, mut output) = (cascade.rewriter(&self.alphabet), Vec::new());
        // A later stage may refuse what the first one gives.
        let (mut left, mut refusals_left) = (count, MOST_REFUSALS);
        first.random_inputs(&inputs, LONGEST_RANDOM_INPUT, seed, context, &mut |input| {
            if left > 0 && rewriter.rewrite(input, &mut output).is_some() {
                emit(&self.pair_line(input, &output))?;
                (left, refusals_left) = (left - 1, MOST_REFUSALS);
            }
            refusals_left -= 1;
            Ok(left > 0 && refusals_left > 0)
        })?;
        if left > 0 {
            return Err(Error::unsupported(
                "no input with an output was found, so there is nothing to sample",
            ));
        }
        Ok(())
    }

    /// The whole function as one subsequential machine, with the symbols that it reads.
    fn as_one_transducer(&self, context: &Context) -> Result<(Transducer, Vec<Symbol>)> {
        let parts = self.parts(context)?;
        let inputs = input_symbols(&parts, &self.alphabet);
        let machine = match &parts[..] {
            [Part { stages, exceptions }] if stages.len() == 1 && exceptions.is_empty() => {
                stages[0].clone()
            }
            _ => relation(&parts, &inputs, context)?.to_transducer(context)?,
        };
        Ok((machine, inputs))
    }

    fn pair_line(&self, input: &[Symbol], output: &[Symbol]) -> String {
        format!("{}\t{}", self.names().input(input), self.names().output(output))
    }
}

fn relation(parts: &[Part], inputs: &[Symbol], context: &Context) -> Result<Relation> {
    parts.iter().try_fold(Relation::identity(inputs), |before, part| part.after(before, context))
}

fn rewrite(parts: Vec<Part>, input: &[Symbol], alphabet: &Alphabet) -> Option<Vec<Symbol>> {
    let mut output = Vec::new();
    Cascade { parts }.rewriter(alphabet).rewrite(input, &mut output).map(|_| output)
}

/// The alphabet, less the symbols that are written but never read.
fn input_symbols<'a>(
    parts: impl IntoIterator<Item = &'a Part> + Clone,
    alphabet: &Alphabet,
) -> Vec<Symbol> {
    let named = |of_stage: fn(&Transducer) -> Vec<Symbol>,
                 of_exceptions: fn(&Exceptions) -> &[Symbol]| {
        let of_part = |part: &'a Part| {
            part.stages
                .iter()
                .flat_map(of_stage)
                .chain(of_exceptions(&part.exceptions).iter().copied())
        };
        distinct(parts.clone().into_iter().flat_map(of_part))
    };
    let read = named(Transducer::input_symbols, |listed| listed.inputs.symbols());
    let written = named(Transducer::output_symbols, |listed| listed.outputs.symbols());
    alphabet
        .symbols()
        .filter(|symbol| {
            read.binary_search(symbol).is_ok() || written.binary_search(symbol).is_err()
        })
        .collect()
}

/// Composes each run of stages that read in the same direction.
fn merge_neighbours(
    stages: Vec<Transducer>,
    symbols: &[Symbol],
    context: &Context,
) -> Result<Vec<Transducer>> {
    let mut merged: Vec<Transducer> = Vec::new();
    for stage in stages {
        match merged.last_mut() {
            Some(last) if last.direction() == stage.direction() => {
                *last = last.then(&stage, symbols, context)?
            }
            _ => merged.push(stage),
        }
    }
    Ok(merged)
}
