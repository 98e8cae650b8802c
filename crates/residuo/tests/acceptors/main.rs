//! Automata, their residuals, their learners, and the files that hold them.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

#[path = "../support/mod.rs"]
mod support;

mod algorithms;
mod classes;
mod import;
mod learners;
mod machines;
mod other_tools;
mod paper;
mod plain;
