//! Weighted models, Mealy machines, and the choice between models of pairs.
#![allow(clippy::disallowed_methods, reason = "any random data will do")]

#[path = "../support/mod.rs"]
mod support;

mod choice;
mod lexicons;
mod mealy;
mod shapes;
mod weighted;
