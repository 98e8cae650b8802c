//! The machines that are learned from rows with lemmas. They do all three tasks.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::analyse::{Analyser, Reading};
use super::data::{Bundle, Record, Script};
use super::forest::{Beam, Forest, Growth};
use super::generate::{Example, Generator, Known, Punctuation};
use super::{candidate, tally};
use crate::Result;
use crate::answer::Alternative;

/// The power to which the weights of a form's possible lemmas are raised, as they are
/// overconfident.
const SHARPNESS: f64 = 0.7;

/// A generator, and the analyser that inverts it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lexical {
    /// From lemma to form.
    pub generator: Generator,
    /// From form to lemma.
    pub analyser: Analyser,
}

impl Lexical {
    /// Learns from rows that name their lemmas.
    pub fn learn(records: &[&Record], growth: Growth<'_>) -> Result<Self> {
        let script = Script::learn(records);
        let rows = records
            .par_iter()
            .map(|it| (script.read(&it.source), &it.features, script.read(&it.form)));
        let rows = tally::distinct(rows.collect::<Vec<_>>());
        let example = |(lemma, features, form): (_, &String, _)| Example {
            lemma,
            number: 0,
            known: Bundle::default(),
            bundle: Bundle::parse(features),
            form,
        };
        let mut examples: Vec<Example> = rows.into_par_iter().map(example).collect();
        Example::number(&mut examples);
        let punctuation = Punctuation::learn(examples.iter().map(|it| (&it.form[..], it.number)));
        let (generator, dissections) = Generator::learn(script, punctuation, &examples, growth)?;
        let analyser = Analyser::learn(&generator, &examples, &dissections, growth)?;
        Ok(Self { generator, analyser })
    }

    /// The forms that a lemma may have.
    pub fn inflect(
        &self,
        lemma: &str,
        bundle: &Bundle,
        beam: Beam,
        explain: bool,
    ) -> Vec<Alternative> {
        let generator = &self.generator;
        let meaning = generator.meaning(bundle);
        let inflections = generator.inflect(&generator.script.read(lemma), &meaning, beam);
        inflections.iter().map(|it| candidate::of(it, generator, &meaning, explain)).collect()
    }

    /// The forms that go with a known form, summed over the lemmas that it may have.
    pub fn reinflect(
        &self,
        form: &str,
        known: &Bundle,
        bundle: &Bundle,
        beam: Beam,
        explain: bool,
    ) -> Vec<Alternative> {
        let generator = &self.generator;
        let (given, wanted) = (generator.meaning(known), generator.meaning(bundle));
        let origins = self.analyser.lemmas(generator, &generator.script.read(form), &given);
        let best = origins.first().map_or(0.0, |origin| origin.score);
        let mut candidates = Vec::new();
        let weighed =
            origins.iter().map(|origin| (origin, libm::exp(SHARPNESS * (origin.score - best))));
        for (origin, weight) in weighed.take(beam.width).filter(|it| it.1 > beam.least) {
            let known = Known {
                meaning: &given,
                steps: &origin.steps,
                clause: origin.parse.matched(generator, known),
            };
            for inflection in &generator.inflect_like(&origin.stem, &known, &wanted, beam) {
                let mut candidate = candidate::of(inflection, generator, &wanted, explain);
                candidate.probability *= weight;
                if explain {
                    let lemma = generator.script.write(&origin.stem.parts.lemma());
                    candidate.reason = format!("lemma {lemma}; {}", candidate.reason);
                }
                candidates.push(candidate);
            }
        }
        candidates
    }

    /// The readings that a form may have.
    pub fn analyse(&self, form: &str, beam: Beam, explain: bool) -> Vec<Alternative> {
        let script = &self.generator.script;
        let readings = self.analyser.readings(&self.generator, &script.read(form), beam);
        let best = readings.first().map_or(0.0, |reading| reading.score);
        let candidate = |reading: &Reading| {
            let lemma = script.write(&reading.lemma);
            let reason = if explain {
                self.derivation(&lemma, &reading.bundle, form, beam)
            } else {
                String::new()
            };
            Alternative {
                text: lemma,
                features: Some(reading.bundle.to_string()),
                probability: libm::exp(reading.score - best),
                reason,
            }
        };
        readings.iter().map(candidate).collect()
    }

    /// How a reading gives `form`, or what it gives instead.
    fn derivation(&self, lemma: &str, bundle: &Bundle, form: &str, beam: Beam) -> String {
        let forms = candidate::merged(self.inflect(lemma, bundle, beam, true));
        match (forms.iter().find(|it| super::same_text(&it.text, form)), forms.first()) {
            (Some(same), _) => same.reason.clone(),
            (None, other) => {
                let other = other.map_or("", |it| &it.text);
                format!("a guess: this reading comes nearest, though it would give “{other}”")
            }
        }
    }

    /// All its forests.
    pub fn forests(&self) -> impl Iterator<Item = &Forest> {
        self.generator.forests().chain(self.analyser.forests())
    }

    /// Says what is wrong with machines read from a file.
    pub fn check(&self) -> Result<(), String> {
        self.generator.check()?;
        self.analyser.check(&self.generator)
    }
}
