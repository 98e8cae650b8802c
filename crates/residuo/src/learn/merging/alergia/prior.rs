//! What to expect of a state before seeing it: a Dirichlet prior on its events.
//!
//! The prior's mean is how common each event is overall. Its concentration is fitted to the data:
//! it is small where each state allows a few events, as in a protocol, so that a missing event is
//! strong evidence, and large where all states are much alike.

use libm::{lgamma, log};

use super::counts::{self, Counts};
use super::tuning::{
    BROAD, CONTEXT_LENGTHS, COUNTS_FITTED, ENOUGH_REPEATS, EXPONENT_COST, EXPONENTS, FEWEST_FITTED,
    NEW_STATE_COST, PLACES, STATES_FITTED,
};
use crate::corpus::Words;
use crate::learn::merging::engine::Merger;
use crate::machine::probabilistic::{Event, State};
use crate::symbol::{StateId, Symbol};

/// Each event that was seen in one state, with its count.
type Histogram = Vec<(Event, u64)>;

pub(super) struct Prior {
    /// The share of each symbol among all events, and last that of the end of a trace.
    shares: Vec<f64>,
    /// How many visits the prior is worth.
    pub concentration: f64,
}

impl Prior {
    /// The prior for these words, not yet fitted.
    pub fn of(words: &Words) -> Self {
        let end = words.alphabet.len();
        let mut shares = vec![0.0; end + 1];
        for (word, &count) in words.valid.iter().zip(&words.counts) {
            word.iter().for_each(|symbol| shares[symbol.index()] += count as f64);
            shares[end] += count as f64;
        }
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        Self { shares, concentration: 1.0 }
    }

    /// Fits the concentration before any state is known.
    ///
    /// Traces that share a prefix are in one state after it. A few long traces share no prefix, but
    /// places that follow the same several events are usually in one state too.
    pub fn fit_to_tree(&mut self, tree: &Merger<Counts>, words: &Words) {
        let shared = StateId::all(tree.node_count()).filter(|&node| tree.note(node).visits > 1);
        let contexts = CONTEXT_LENGTHS.iter().filter_map(|&length| repeated(words, length)).take(1);
        self.fit(shared.map(|node| counts::events(tree, node).collect()).chain(contexts.flatten()));
    }

    /// Chooses the concentration that best explains the counts of the first of these states.
    pub fn fit(&mut self, states: impl Iterator<Item = Histogram>) {
        let mut fitted = Vec::new();
        let mut read = 0;
        for events in states.take(STATES_FITTED) {
            read += events.len();
            fitted.push(events);
            if read > COUNTS_FITTED && fitted.len() >= FEWEST_FITTED {
                break;
            }
        }
        let mut merit = |exponent: i32| {
            self.concentration = libm::ldexp(1.0, exponent);
            let of_state = |events: &Histogram| {
                self.log_likelihood(events.iter().copied()) / events.len().max(BROAD) as f64
            };
            fitted.iter().map(of_state).sum::<f64>() - EXPONENT_COST * f64::from(exponent.abs())
        };
        let mut best = 0;
        let mut highest = merit(best);
        for step in [1, -1] {
            while EXPONENTS.contains(&(best + step))
                && let next = merit(best + step)
                && next > highest
            {
                best += step;
                highest = next;
            }
        }
        self.concentration = libm::ldexp(1.0, best);
    }

    /// The log probability of a machine together with its data.
    pub fn log_posterior(&self, states: &[State]) -> f64 {
        let arc_cost = log(states.len() as f64);
        let of_state = |state: &State| {
            let cost = arc_cost * state.arcs.len() as f64;
            self.log_likelihood(state.events()) - cost - state_cost(arc_cost)
        };
        states.iter().map(of_state).sum()
    }

    /// The log probability of the events of one state.
    fn log_likelihood(&self, events: impl Iterator<Item = (Event, u64)> + Clone) -> f64 {
        let visits = events.clone().map(|(_, count)| count as f64).sum();
        let terms = events.map(|(event, count)| log_rising(self.weight(event), count as f64));
        terms.sum::<f64>() - log_rising(self.concentration, visits)
    }

    /// How many sightings of `event` the prior is worth.
    pub fn weight(&self, event: Event) -> f64 {
        self.concentration * self.shares[event.map_or(self.shares.len() - 1, Symbol::index)]
    }
}

/// The events after each context of `length` symbols that is repeated, if enough are.
fn repeated(words: &Words, length: usize) -> Option<Vec<Histogram>> {
    let places = words.valid.iter().flat_map(|word| {
        (length..=word.len()).map(move |end| (&word[end - length..end], word.get(end).copied()))
    });
    let mut places: Vec<(&[Symbol], Event)> = places.take(PLACES).collect();
    places.sort_unstable();
    let mut histograms = Vec::new();
    let mut repeats = 0;
    for context in places.chunk_by(|one, other| one.0 == other.0).filter(|same| same.len() > 1) {
        let events = context.chunk_by(PartialEq::eq).map(|same| (same[0].1, same.len() as u64));
        histograms.push(events.collect());
        repeats += context.len() - 1;
    }
    (repeats >= ENOUGH_REPEATS).then_some(histograms)
}

/// What a state costs in log probability, where naming the target of an arc costs `arc_cost`.
///
/// The first arc into it only says that its target is new.
pub(super) fn state_cost(arc_cost: f64) -> f64 {
    NEW_STATE_COST - arc_cost
}

/// The log of `start × (start + 1) × …`, with `count` factors.
#[inline]
pub(super) fn log_rising(start: f64, count: f64) -> f64 {
    if count <= 8.0 {
        log((0..count as u32).map(|step| start + f64::from(step)).product())
    } else {
        lgamma(start + count) - lgamma(start)
    }
}

/// The log of how many times likelier `count` sightings are after `earlier` ones than with none.
pub(super) fn log_gain(weight: f64, earlier: f64, count: f64) -> f64 {
    log_rising(weight + earlier, count) - log_rising(weight, count)
}
