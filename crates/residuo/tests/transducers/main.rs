//! Transducers, SOSFIA and `fill`.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

mod algorithms;
mod alignment;
mod fill;
mod random;
mod sosfia;
#[path = "../support/mod.rs"]
mod support;
