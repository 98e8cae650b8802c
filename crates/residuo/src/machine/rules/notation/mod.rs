//! Rules as a phonologist writes them: `[-son] → [-voice] / _ #`.
//!
//! A file is sorted into rules and declarations (`outline`), whose lines are cut into `tokens`.
//! `patterns`, `brackets` and `clauses` read those, and `file` puts it all together. `print`
//! writes one rule, and `export` a whole file.

mod brackets;
mod clauses;
mod export;
mod file;
mod outline;
mod patterns;
mod print;
mod tokens;

pub(super) use export::declarations;
pub use file::{RuleFile, Setting};
pub(super) use print::Notation;
