//! A model that could be chosen, and the one criterion that ranks them.

use super::component::{Component, language};
use super::data::WordData;
use super::identification::Identification;
use super::induction::Set;
use super::tuning::{CHARACTERISTIC_PREFERENCE, GROWTH_SCALE, REJECTION_SCALE};
use crate::Result;

/// The intersection of some components; of none, for the model that accepts everything.
pub(super) struct Candidate {
    /// Positions in the list of all components.
    pub components: Vec<usize>,
    pub name: String,
    pub cost: f64,
    /// How much shorter it makes the description of the data, itself included.
    pub gain: f64,
    /// The same, discounted if it is still meeting new patterns.
    pub trusted_gain: f64,
    /// Why it is not trusted at all, if it is not.
    pub doubt: Option<&'static str>,
    pub identification: Option<Identification>,
    /// How many held-out words it rejects, once it has been cross-validated.
    pub missed: Option<usize>,
}

impl Candidate {
    pub fn new(components: Vec<usize>, all: &[Component], data: &WordData<'_>) -> Result<Self> {
        let own: Vec<&Component> = components.iter().map(|&at| &all[at]).collect();
        let cost: f64 = own.iter().map(|each| each.cost).sum();
        let identification = own.iter().find_map(|each| each.identification);
        let mut gain = saving(&own, data)? - cost;
        if identification == Some(Identification::Characteristic) {
            gain += CHARACTERISTIC_PREFERENCE * cost;
        }
        let growing = own.iter().filter(|each| each.identification.is_none());
        let growth: f64 = growing.map(|each| each.fit.growth).sum();
        let names: Vec<&str> = own.iter().map(|each| each.name.as_str()).collect();
        Ok(Self {
            components,
            name: if own.is_empty() { "no constraint".to_owned() } else { names.join(" + ") },
            cost,
            gain,
            trusted_gain: gain * libm::exp(-growth / GROWTH_SCALE),
            doubt: (growth > 2.0 * GROWTH_SCALE).then_some("still meeting new patterns"),
            identification,
            missed: None,
        })
    }

    /// Its trusted gain, discounted for the new valid words that it will reject and others would
    /// not.
    pub fn merit(&self, data: &WordData<'_>) -> f64 {
        if self.identification.is_some() {
            return self.gain;
        }
        let missed = self.missed.map_or(0, |missed| missed - data.out_of_vocabulary.len());
        let rate = data.capped_unseen_mass * missed as f64 / data.held_out().max(1) as f64;
        self.trusted_gain * libm::exp(-rate / REJECTION_SCALE)
    }

    /// The share of new valid words that it is expected to reject, once that has been measured.
    pub fn rejection_rate(&self, data: &WordData<'_>) -> Option<f64> {
        Some(data.unseen_mass * self.missed? as f64 / data.held_out().max(1) as f64)
    }
}

/// The nats that up to two components save on the valid words and on the counter-examples.
fn saving(components: &[&Component], data: &WordData<'_>) -> Result<f64> {
    let WordData { words, sample, context, .. } = data;
    let mut saving = match components {
        [one, other] => {
            let both = one.fit.allowed.iter().zip(&other.fit.allowed);
            sample.total_saving(&both.map(|(one, other)| *one & *other).collect::<Vec<Set>>())
        }
        _ => components.iter().map(|each| each.fit.saving).sum(),
    };
    if words.invalid.is_empty() {
        return Ok(saving);
    }
    let languages = components.iter().map(|each| language(&each.machine));
    let mut recognisers: Vec<_> = languages.map(|each| each.recogniser(&words.alphabet)).collect();
    for word in words.invalid.iter() {
        context.check()?;
        // A counter-example that is rejected need not be spelt out as an exception.
        if recognisers.iter_mut().any(|recogniser| !recogniser.accepts(word)) {
            saving += sample.plain_cost(word);
        }
    }
    Ok(saving)
}
