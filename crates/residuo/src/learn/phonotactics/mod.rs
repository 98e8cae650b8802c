//! Acceptors for words and traces: learn models of every kind, and keep the one of most merit.
//!
//! A model is worth the nats that it saves in describing the data, less those that it takes to
//! state. Only what it rules out counts: each symbol is coded by its overall frequency among those
//! that the model allows there. That gain is discounted for the held-out words that the model
//! rejects (`candidate`). It is discounted again if the model is still meeting new patterns, since
//! its gaps then only show where the data stops.
//!
//! The choice is made on a bounded sample, and the winner is then fitted to all the words.

// Each file imports only from the groups above its own.
mod tuning;

mod classes;
mod identification;
pub(super) mod induction;

mod data;

mod component;
mod narrowing;

mod automata;
mod candidate;
mod forbidden;

mod attested;

mod selection;

mod summary;

use data::WordData;
use selection::ModelSelection;
use serde::{Deserialize, Serialize};

use super::extension::no_valid_words;
use super::{Learn, Learned, Training};
use crate::corpus::{Shape, Words};
use crate::machine::Exceptions;
use crate::{Context, Error, Result};

/// Learns an acceptor from valid words or normal traces, choosing its kind and its settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Phonotactics {
    /// A table of segments and their features, so that what is learned covers natural classes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub features: Option<String>,
    /// Take the tightest model expected to reject at most this share (0 to 1) of new valid words.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RATE"))]
    pub false_alarms: Option<f64>,
}

impl Learn for Phonotactics {
    fn shape(&self) -> Option<Shape> {
        Some(Shape::Words)
    }

    fn features(&self) -> Option<&str> {
        self.features.as_deref()
    }

    fn learn(&self, training: &Training<'_>, context: &Context) -> Result<Learned> {
        if self.false_alarms.is_some_and(|rate| !(0.0..1.0).contains(&rate)) {
            let message = "give a share from 0 to below 1, such as 0.01 for 1%";
            return Err(Error::option("false_alarms", message));
        }
        let words = Words::read(training.rows, context)?;
        let (words, conflicts) = data::prepare(words, training.features);
        if words.valid.is_empty() {
            return Err(no_valid_words());
        }
        let data = WordData::new(&words, training.features, context);
        let mut selection = ModelSelection::new(&data, self.false_alarms)?;
        let (winner, machine) = selection.decide()?;

        let language = component::language(&machine);
        let mut exceptions = Exceptions::missed_words(language, &words, context)?;
        let mut recogniser = language.recogniser(&words.alphabet);
        exceptions.rejected =
            words.invalid.iter().filter(|word| recogniser.accepts(word)).collect();
        drop(recogniser);
        let summary = summary::summarise(&selection, winner, &machine, conflicts)?;
        let mut learned = Learned::with_exceptions(machine, &words, exceptions);
        learned.report.append(summary);
        Ok(learned)
    }
}
