//! Feature tables, rules as a machine, and `auto` on pairs.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

#[path = "../support/mod.rs"]
mod support;

mod features;
mod format_1;
mod ipa;
mod language;
mod learning;
mod shapes;
