//! Feature tables, rules as a machine, and `auto` on pairs.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

#[path = "../support/mod.rs"]
mod support;

mod allophones;
mod features;
mod format_1;
mod interpreter;
mod ipa;
mod language;
mod learning;
mod machine;
mod notation;
mod random_rules;
mod shapes;
mod textbook;
mod tools;
