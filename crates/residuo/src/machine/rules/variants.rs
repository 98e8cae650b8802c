//! The outputs that optional rules allow, with their probabilities.
//!
//! An optional rule applies or not at each place by itself. A derivation is known by the choices
//! at which it takes the less likely way, and derivations are tried from the likeliest down.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Deriver;
use crate::Result;
use crate::context::MAX_OUTPUT_LENGTH;
use crate::machine::{Variant, Variants};
use crate::symbol::Symbol;
use crate::transducer::{Support, output_too_long};

/// The most derivations of one word that are tried.
pub const MAX_DERIVATIONS: usize = 4096;
/// The most symbols and choices in them all, so that a very long word gets fewer.
const MAX_WORK: usize = 4_000_000;

/// A derivation that is still to be tried.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Untried {
    /// The bits of about its probability, which sort as the numbers do.
    bound: u64,
    /// The choices, counted from 0, at which it takes the less likely way.
    departures: Reverse<Vec<usize>>,
}

impl Deriver<'_> {
    pub(super) fn all_variants(&mut self, input: &[Symbol]) -> Result<Variants> {
        let mut found: IndexMap<Vec<Symbol>, Variant, FxBuildHasher> = IndexMap::default();
        let mut untried = BinaryHeap::from([Untried { bound: 0, departures: Reverse(Vec::new()) }]);
        let (mut tried, mut work) = (0, 0);
        while tried < MAX_DERIVATIONS
            && work < MAX_WORK
            && let Some(Untried { departures: Reverse(departures), .. }) = untried.pop()
        {
            let (variant, chances) = self.derive_departing(input, &departures)?;
            tried += 1;
            work += input.len() + variant.output.len() + chances.len() * (1 + departures.len());
            let first_free = departures.last().map_or(0, |last| last + 1);
            for (choice, chance) in chances.iter().enumerate().skip(first_free) {
                let bound = (variant.probability / chance * (1.0 - chance)).to_bits();
                let departures = Reverse([&departures[..], &[choice]].concat());
                untried.push(Untried { bound, departures });
            }
            if let Some(same) = found.get_mut(&variant.output) {
                same.probability += variant.probability;
                same.support = same.support.min(variant.support);
            } else {
                found.insert(variant.output.clone(), variant);
            }
        }
        let mut outputs: Vec<Variant> = found.into_values().collect();
        outputs.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Ok(Variants { outputs, is_complete: untried.is_empty() })
    }

    /// One derivation, and the chance of the way that it took at each choice.
    fn derive_departing(
        &mut self,
        input: &[Symbol],
        departures: &[usize],
    ) -> Result<(Variant, Vec<f64>)> {
        let mut word = input.to_vec();
        let mut support = self.support(input);
        let mut chances = Vec::new();
        for (rule, matcher) in self.rules.rules.iter().zip(&mut self.matchers) {
            let agrees = || {
                let Some(rate) = rule.rate else { return true };
                let applies = rule.is_usual() != departures.contains(&chances.len());
                chances.push(if applies { rate.probability() } else { 1.0 - rate.probability() });
                applies
            };
            if matcher.apply_where(&mut word, agrees) && rule.guess {
                support = Support::Guessed;
            }
            if word.len() > MAX_OUTPUT_LENGTH {
                return Err(output_too_long());
            }
        }
        self.finish(&mut word);
        Ok((Variant { output: word, probability: chances.iter().product(), support }, chances))
    }
}
