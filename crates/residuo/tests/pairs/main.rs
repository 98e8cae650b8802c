//! Weighted models, Mealy machines, and the choice between models of pairs.

#[path = "../support/mod.rs"]
mod support;

mod choice;
mod lexicons;
mod mealy;
mod shapes;
mod weighted;
