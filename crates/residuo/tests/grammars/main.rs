//! Subregular grammars, their learners, and `auto` for words.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

mod auto;
mod named;
mod plain;
#[path = "../support/mod.rs"]
mod support;
