//! The numbers that the learner was tuned with, and why.

use crate::stats::Folds;

// The prior: what the parts of a rule cost, in bits. A letter costs the log of how many there are.

/// Having one more rule.
pub const RULE_BITS: f32 = 6.0;
/// Having one more condition, before its place. It keeps one stray pair from paying for one.
pub const CONDITION_BITS: f32 = 9.0;
/// Each step to a local place, and the two places on a tier: nearer contexts are commoner.
pub const STEP_BITS: f32 = 3.0;
pub const NEAREST_BITS: f32 = 6.0;
pub const FARTHEST_BITS: f32 = 10.0;
/// Saying that a change is by features. It keeps a change of one letter as it is.
pub const SHIFT_BITS: f32 = 3.0;
/// Listing changes of vowels and of consonants together, which is seldom one process.
pub const MIXTURE_BITS: f32 = 20.0;
/// Saying that a target copies or matches its trigger.
pub const IDENTITY_BITS: f32 = 8.0;
/// A choice between a few alternatives.
pub const CHOICE_BITS: f32 = 1.0;
/// Each member of a class of targets that the change cannot apply to.
pub const IDLE_BITS: f32 = 0.5;
/// Naming the edge of the word, or every letter. No class is cheaper.
pub const COMMON_BITS: f32 = 2.0;
/// A feature, as a share of the cost of a letter, which favours natural classes.
pub const SPEC_SHARE: f32 = 0.75;
/// Each doubling of the size of a natural class, which favours the narrower guess.
pub const BREADTH_BITS: f32 = 0.5;
/// What `±` costs more than `+` or `-`.
pub const EITHER_BITS: f32 = 1.5;
/// If natural classes cover less than this share of the letters, vowels and consonants have names.
pub const DESCRIBED_SHARE: f32 = 0.75;

// The data cost.

/// Saying that a word is wrong.
pub const WORD_BITS: f32 = 5.0;
/// The place and kind of one edit, before its letter.
pub const EDIT_BITS: f32 = 4.0;

// What counts as better. The first three keep errors of rounding from deciding.

pub const TIE_BITS: f32 = 0.001;
pub const LEAST_TIER_GAIN: f32 = 0.01;
pub const LEAST_SAVING: f32 = 0.1;
/// A new rule that saves less than this share of the data cost may be a patch.
pub const PATCH_SHARE: f32 = 0.2;
/// One that saves less than this share is taken for chance.
pub const CHANCE_SHARE: f32 = 0.004;

// The size of a grammar.

pub const MAX_RULES: usize = 40;
pub const MAX_TESTS: usize = 5;
pub const MAX_BRANCHES: usize = 8;
/// The most triggers of a rule that is suspected of copying or matching them.
pub const IDENTITY_TRIGGERS: usize = 4;
/// Runs of like letters are ignored if other gaining spots are this many times as common.
pub const TWIN_RARITY: usize = 50;
/// A letter is abstract if the inputs have it this many times as often as the outputs.
pub const ABSTRACT_RATIO: usize = 10;
/// An outcome of one is taken for noise if the commonest is this many times as common.
pub const OUTCOME_RARITY: usize = 40;
/// The most abstract letters that get rules of their own. More are another alphabet.
pub const MAX_ARCHIPHONEMES: usize = 12;
/// How many exceptional stems are believed on one pair each.
pub const UNCONFIRMED_STEMS: usize = 4;
/// How many more are believed for each that a second pair confirms.
pub const STEMS_PER_CONFIRMED: usize = 4;

// Bounds on time. Work is counted in letters read, so that results do not depend on the machine.

/// The work after which a search settles for what it has.
pub const SEARCH_WORK: u64 = 1_400_000_000;
/// The work that all the searches after the first may do together.
pub const RESUMING_WORK: u64 = 1_000_000_000;
/// The work up to which a second way of searching is tried.
pub const SPARE_WORK: u64 = 100_000_000;
/// The work of aligning one letter.
pub const ALIGNING_WORK: usize = 40;
/// How many input symbols a sample starts with.
pub const SAMPLE_SYMBOLS: usize = 20_000;
/// How many input symbols of missed pairs join it at a time, and how many times.
pub const MISSED_SYMBOLS: usize = 3_000;
pub const MISSED_ROUNDS: usize = 4;
/// The most pieces that are taken from each end of one long pair.
pub const PIECES_PER_END: usize = 250;
/// The most natural classes; those with fewest features come first.
pub const MAX_CLASSES: usize = 3998;
/// The most wrong words that are aligned, and that are searched for exceptional stems.
pub const ALIGNED_WORDS: usize = 1000;
pub const STEM_WORDS: usize = 300;
/// The longest stretch of edits in which every pairing of letters is proposed.
pub const AMBIGUOUS_RUN: usize = 3;
/// How many seeds in a row may fail before no more are tried.
pub const SEEDS_TRIED: usize = 5;
/// How many new outputs are tried for one target, and changes of features for one branch.
pub const OUTPUTS_TRIED: usize = 4;
pub const SHIFTS_TRIED: usize = 4;
/// How many gaining sites, and how many losing ones, a search for a new tier reads.
pub const TIER_SITES: usize = 300;
/// Moves on a tier that gain this share of what the best does are tried together.
pub const STRONG_SHARE: f32 = 0.25;
/// The most rounds of each local search. All stop sooner once nothing improves.
pub const REFINING_TURNS: usize = 6;
pub const POLISHING_ROUNDS: usize = 4;
pub const TIER_STEPS: usize = 24;
pub const TIER_ROUNDINGS: usize = 3;
pub const TRIGGER_TIER_PASSES: usize = 6;

// Estimating accuracy.

/// Each fold is a whole search, so only small data has more than one.
pub const FOLDS: Folds = Folds { parts: 5, most_tested: 2000, enough_tested: 150 };
/// A word this long shows a rule's context and is still easy to read.
pub const EXAMPLE_LENGTH: usize = 6;
