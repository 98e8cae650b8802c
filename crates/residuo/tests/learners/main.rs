//! What every learner, and every kind of saved model, must do.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

mod damage;
mod data;
mod long_words;
mod promises;
mod released;
#[path = "../support/mod.rs"]
mod support;
