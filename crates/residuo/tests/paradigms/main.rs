//! Tables of paradigms: what their models answer and export, and what is learned from them.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

#[path = "../support/mod.rs"]
mod support;

mod answers;
mod example;
mod exports;
mod languages;
mod learning;
