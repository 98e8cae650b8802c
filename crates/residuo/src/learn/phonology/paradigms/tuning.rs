//! The numbers that the search of paradigms was tuned with, and why.

// Segmentation, where an edit costs 1.

/// A letter of the lexicon. It is cheaper than an edit, which must also say where it is.
pub const LETTER_COST: f32 = 0.6;
/// An affix starts as the longest stretch that this share of a column's forms begin or end with.
pub const AFFIX_SHARE: f32 = 0.4;
/// How many of the commonest stretches beside the stems are tried as a column's affix.
pub const AFFIXES_TRIED: usize = 4;
/// The rows that decide the affixes.
pub const SEGMENTED_ROWS: usize = 40;

// Alignment, where inserting or deleting costs 1.

/// Replacing a segment, and what that costs more for each differing feature, up to a most.
pub const REPLACING_COST: f32 = 0.55;
pub const FEATURE_COST: f32 = 0.08;
pub const MOST_FEATURES: usize = 8;
/// Replacing a vowel by a consonant, or the reverse.
pub const CROSSING_COST: f32 = 0.5;
/// A form is suppletive, and says nothing of its stem, if more than this share of it is edits.
pub const SUPPLETIVE_SHARE: f32 = 0.6;

// Predictability, in bits.

/// How far the outcomes of one context are expected to differ. Rules are exceptionless, so little.
pub const CONCENTRATION: f64 = 0.2;
/// The chance that a new context leaves a segment as it is.
pub const FAITHFUL_SHARE: f64 = 0.7;
/// Naming one outcome of a segment, before its features or its letters.
pub const OUTCOME_BITS: f32 = 4.0;
pub const OUTCOME_FEATURE_BITS: f32 = 1.0;

// Corrections to one stem's forms. What is lost or weakened is far easier to believe than a
// consonant from nowhere.

pub const DELETING_BITS: f32 = 2.0;
pub const REPLACING_BITS: f32 = 6.0;
pub const INSERTING_VOWEL_BITS: f32 = 8.0;
pub const INSERTING_CONSONANT_BITS: f32 = 14.0;
/// Each edit from the underlying form to the surface. It settles ties for the less abstract stem.
pub const ABSTRACTNESS_BITS: f32 = 0.05;

// The score.

/// The share of what is saved by having fewer phonemes that counts. In a small table the whole of
/// it would pay for rules that predict a contrast by accident.
pub const ECONOMY_SHARE: f32 = 0.25;
/// The weight of predictability beside the bits of the rules. It steadies the score where the
/// search for rules is lucky with one lexicon and not with another.
pub const PREDICTABILITY_WEIGHT: f32 = 0.3;

// The search.

/// How many cells the rules are searched on, and how many cells of rows that they miss join them.
pub const SAMPLE_CELLS: usize = 600;
pub const MISSED_CELLS: usize = 300;
/// The most rounds of each local search.
pub const REVISING_ROUNDS: usize = 40;
/// A revision is tried with rules if it is at most so much less predictable, and among the best.
pub const PROMISING_BITS: f32 = 120.0;
pub const REVISIONS_TRIED: usize = 36;
/// How many are compared before the best is taken, and how many columns are tried as the stems.
pub const REVISIONS_COMPARED: usize = 12;
pub const BASES_TRIED: usize = 4;
/// What a lexicon may cost more, if its stems need more plausible corrections.
pub const PLAUSIBLE_BITS: f32 = 0.1;
/// The work of a first search for rules, of each for a revision, and of all those together.
pub const FIRST_WORK: u64 = 60_000_000;
pub const REVISION_WORK: u64 = 8_000_000;
pub const DESCENT_WORK: u64 = 1_000_000_000;
/// The work of pricing lexicons by predictability, in segments read.
pub const PREDICTING_WORK: u64 = 6_000_000;
/// An analysis is a rival if it is at most so many bits longer.
pub const RIVAL_BITS: f32 = 10.0;
pub const MOST_RIVALS: usize = 2;
/// Rules that leave more than this share of the cells wrong are no analysis.
pub const HOPELESS_SHARE: f32 = 0.75;
