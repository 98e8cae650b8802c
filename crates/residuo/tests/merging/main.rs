//! State merging, probabilistic automata, and the classic learners of transducers.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

mod alergia;
mod counter_examples;
mod ktails;
mod local_functions;
mod ostia;
mod partition;
mod probabilities;
#[allow(dead_code, reason = "the tests of transducers use the rest")]
#[path = "../transducers/random.rs"]
mod random;
#[path = "../support/mod.rs"]
mod support;
mod walks;
