//! Rules as a phonologist writes them: `[-son] → [-voice] / _ #`.

mod print;
mod tokens;

pub(super) use print::Notation;
