//! The numbers that decide between models of pairs, and why.

use crate::stats::Folds;

/// Each fold fills a structure once more, so only small data has several.
pub const FOLDS: Folds = Folds { parts: 5, most_tested: 2000, enough_tested: 150 };
/// Structures are tried if the rules get at most this share of new words right.
pub const ROOM_BELOW: f64 = 0.9;
/// Those structures, simplest first.
pub const STRUCTURES: [&str; 3] = ["isl:1", "slots", "isl:2"];
/// To be chosen, one may make at most this share of the errors of the best so far.
pub const CLEARLY_FEWER_PERCENT: usize = 75;
/// How many symbols one is tried on; for a large alphabet, so many uses of each symbol.
pub const TRIAL_SYMBOLS: usize = 20_000;
pub const TRIAL_USES: usize = 20;
