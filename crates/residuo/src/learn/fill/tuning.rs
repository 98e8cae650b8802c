//! The numbers that the solvers were tuned with, and why.

// The core of the pairs, which is all that the solvers see.

/// Up to this many pairs, it is all of them.
pub const SMALL_SAMPLE: usize = 4_000;
/// Beyond that it has enough to use each transition this often, which outvotes any likely noise.
pub const USES_WANTED: u32 = 16;
/// How many pairs that its labelling misses may join it at a time, and how many times.
pub const ADMITTED: usize = 256;
pub const ADMITTING_ROUNDS: usize = 8;

// The vote.

/// What a dissenting use costs, against the two costs below.
pub const DISSENT_COST: usize = 4;
/// What a transition that changes something costs.
pub const CHANGE_COST: usize = 2;
/// What it costs if its symbol is a trigger, and so may well cause the change.
pub const TRIGGERED_CHANGE_COST: usize = 1;
/// A trigger follows a change this many times as often as chance would have it.
pub const TRIGGER_LIFT: u64 = 2;
/// How many uses establish what a symbol usually does.
pub const ESTABLISHING_USES: usize = 10;
/// Mistakes resemble each other by chance, so every so many pairs call for one more witness.
pub const PAIRS_PER_WITNESS: usize = 500;

// Choosing between the vote and an exact labelling.

/// A labelling is regular if at most one transition in so many is irregular.
pub const REGULAR_ONE_IN: usize = 4;
/// Missing one pair in so many is taken for noise, so a regular vote wins a tie.
pub const NOISE_ONE_IN: usize = 10;
/// A vote that misses more than one pair in so many loses, however short it is.
pub const EXCEPTIONS_ONE_IN: usize = 4;

// Bounds on time, in steps of a budget, so that results do not depend on the machine.

/// Each search that can be exponential, which is about a second.
pub const SEARCH_WORK: usize = 200_000_000;
/// Each stage of a vote.
pub fn voting_work(symbols: usize) -> usize {
    symbols.saturating_mul(64).saturating_add(20_000_000)
}
/// One question about a subset of the pairs, while a conflict is sought.
pub fn question_work(symbols: usize) -> usize {
    symbols.saturating_mul(100).saturating_add(4_000_000)
}
/// One operation on a linear equation.
pub const ELIMINATION_WORK: usize = 8;
/// The most that one move of the vote raises a delay, and the most states whose delays it raises.
pub const LONGEST_RISE: i64 = 4;
pub const WIDEST_MOVE: usize = 512;
/// How many failures come before the first restart of the backtracking search.
pub const FIRST_RESTART: usize = 30;
/// How many of the pairs that the vote missed are tried as the heart of a conflict.
pub const SUSPECTS: usize = 8;
/// How many of the pairs most like a suspect are first tried with it.
pub const NEIGHBOURS: usize = 64;
