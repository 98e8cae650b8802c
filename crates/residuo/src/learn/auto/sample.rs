//! A bounded sample of the rows, on which learners can be tried quickly.

use super::tuning::{LONGEST_SAMPLED_ROW, SAMPLED_PAIRS};
use crate::align::{Alignment, Edit};
use crate::corpus::{Pairs, Row, Rows, Shape};
use crate::learn::phonology::stems_of;
use crate::stats::{Sampler, text_key};
use crate::text::Spelling;
use crate::{Context, Result};

/// Distinct pairs in a random order that does not depend on that of the rows.
pub struct Sample {
    pairs: Vec<[String; 2]>,
    spelling: Spelling,
}

/// What the pairs of a sample look like.
pub struct Survey {
    /// The share of the output symbols that are copied from the input.
    pub copied: f64,
    /// The share of them that no input has.
    pub foreign: f64,
    /// Whether every output is as long as its input.
    pub is_even: bool,
}

impl Sample {
    pub fn draw(rows: &dyn Rows, context: &Context) -> Result<Self> {
        let mut sampler = Sampler::new(SAMPLED_PAIRS);
        rows.replay(context, &mut |&Row { input, output, .. }| {
            if input.len() + output.len() <= LONGEST_SAMPLED_ROW {
                sampler.offer(text_key(&[input, output]), || [input, output].map(str::to_owned));
            }
            Ok(())
        })?;
        Ok(Self {
            pairs: sampler.finish().into_values().collect(),
            spelling: rows.spelling().clone(),
        })
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// A smaller sample.
    pub fn first(&self, count: usize) -> Self {
        Self {
            pairs: self.pairs.iter().take(count).cloned().collect(),
            spelling: self.spelling.clone(),
        }
    }

    /// Whether its stems have two or more forms on average.
    pub fn repeats_stems(&self, context: &Context) -> Result<bool> {
        let stems = stems_of(&Pairs::read_with_variants(self, context)?);
        Ok(stems.iter().max().is_some_and(|last| 2 * (last + 1) <= stems.len()))
    }

    pub fn survey(&self, context: &Context) -> Result<Survey> {
        let pairs = Pairs::read_with_variants(self, context)?;
        let mut changed = 0;
        for (input, output) in pairs.iter() {
            let alignment = Alignment::new(input, output);
            changed +=
                output.len() - alignment.steps().filter(|step| step.edit == Edit::Keep).count();
        }
        let in_inputs = pairs.inputs.symbol_counts(pairs.alphabet.len());
        let written = pairs.outputs.symbols();
        let foreign = written.iter().filter(|symbol| in_inputs[symbol.index()] == 0).count();
        Ok(Survey {
            foreign: foreign as f64 / written.len().max(1) as f64,
            copied: 1.0 - changed as f64 / written.len().max(1) as f64,
            is_even: pairs.iter().all(|(input, output)| input.len() == output.len()),
        })
    }
}

impl Rows for Sample {
    fn shape(&self) -> Shape {
        Shape::Pairs
    }

    fn spelling(&self) -> &Spelling {
        &self.spelling
    }

    fn replay(
        &self,
        context: &Context,
        visit: &mut dyn FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        context.check()?;
        self.pairs
            .iter()
            .try_for_each(|[input, output]| visit(&Row { input, output, ..Row::default() }))
    }
}
