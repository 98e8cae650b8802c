//! The numbers that decide what the word learner finds, each with its reason.

// The sample, and the folds that are held out of it.

/// The most places in the sample, and the most places times letters. They bound time and memory.
pub const MAX_PLACES: usize = 500_000;
pub const MAX_SAMPLE_CELLS: usize = 16_000_000;
/// The most counter-examples that take part in the choice, since every candidate reads them all.
pub const MAX_COUNTER_EXAMPLES: usize = 20_000;
/// Repeats count only as far as is needed to have this many observations. They show that a small
/// language is complete, but in a large one they would make one word's accidents look like a rule.
pub const ENOUGH_WORDS: u64 = 1000;
/// So many counts have no common divisor by chance, so one shows that the list was copied.
pub const TELLING_COUNTS: usize = 20;
/// With more distinct lengths than this, length shows how the words were gathered and not what the
/// language allows, so predicting it earns nothing.
pub const FEW_LENGTHS: usize = 3;
/// Each fold holds out one word in five, until enough are tested to measure a rate of 1%.
pub const FOLDS: usize = 5;
pub const ENOUGH_HELD_OUT: usize = 2000;

// The criterion.

/// Merit falls by a factor of e for each share of this size, of new valid words, that a model
/// rejects. So rejecting 1% of them must buy a description that saves a sixth more.
pub const REJECTION_SCALE: f64 = 0.06;
/// It falls by a factor of e for this much growth too, since the gaps of a model that still meets
/// new patterns only show where the data stops. Past twice as much the model is not tried.
pub const GROWTH_SCALE: f64 = 0.08;
/// So many patterns that were met only once can be luck, and are not counted as growth.
pub const LUCKY_HAPAXES: usize = 3;
/// An automaton whose characteristic sample is in the data is preferred by so many times its own
/// cost: the sample states it, and it accounts for the sample. It does not win outright, because
/// any large sample is characteristic for some loose language.
pub const CHARACTERISTIC_PREFERENCE: f64 = 2.0;
/// The shares of a granted rate of false alarms that exceptions may use up. The rest is left for
/// gaps that prove accidental.
pub const SHARES_GRANTED: [f64; 3] = [0.0, 0.4, 0.8];

// Classes of symbols.

/// A class with a member that is seen this seldom may well have others that were not seen at all.
pub const SELDOM: u64 = 3;
/// A table of features is taken for the language's own inventory if the data has this share of it.
pub const INVENTORY_SHARE: f64 = 0.8;
/// The most natural classes, since each is tried as a tier.
pub const MAX_CLASSES: usize = 1000;
/// How many times over a gap within a class is paid for, as it is often just the thin end of a
/// range of numbers.
pub const NARROWING_SURCHARGE: f64 = 4.0;

// Automata and lists of what occurs. Past these sizes a candidate only memorises.

/// The most states of a candidate, in its deterministic form.
pub const MAX_STATES: usize = 20_000;
/// Its states must also be few enough for the words to use them: so many for each symbol of the
/// data, and so many for each word beyond a fixed allowance.
pub const STATES_PER_SYMBOL: usize = 100;
pub const STATES_PER_WORD: usize = 2;
pub const STATES_ALLOWED: usize = 2000;
/// The steps that a learner may take, and more for each symbol, which keep the time linear.
pub const STEPS: usize = 10_000_000;
pub const STEPS_PER_SYMBOL: usize = 60;
/// Nobody writes out a characteristic or complete sample for an automaton with more states.
pub const MAX_IDENTIFIED_STATES: usize = 100;
/// How far each symbol may be counted in a profile, and the most profiles that are worth listing.
pub const THRESHOLDS: [usize; 6] = [1, 2, 3, 4, 6, 10];
pub const MAX_PROFILES: usize = 300;

// Which tables are made.

/// The longest patterns. Longer ones are each expected too seldom for a gap to show.
pub const LONGEST_PATTERN: usize = 6;
/// The most cells in a table, and the most for which new tiers are sought beyond pairs.
pub const MAX_TABLE_CELLS: usize = 300_000;
pub const SEARCHED_CELLS: usize = 100_000;
/// The most words times cells for a table of subsequences, where a word is in many rows at once.
pub const SUBSEQUENCE_WORK: usize = 60_000_000;
/// How many positions at the start of a word are told apart; later ones behave alike.
pub const POSITIONS: usize = 12;
/// The most tiers with patterns of one length, and the most of them that forbid nothing. Those that
/// tell most come first, so more would only cost time.
pub const TIERS_PER_LENGTH: usize = 8;
pub const IDLE_TIERS: usize = 3;
/// A tier that tells so many times as much as all neighbours goes before them, as they would
/// otherwise take some of its patterns for their own.
pub const FAR_MORE: f64 = 2.0;

// The search for tiers. Each trial makes a table, so the trials are few and read few words.

/// The places on which tiers are tried, and the most places times letters.
pub const PROBED_PLACES: usize = 16_000;
pub const PROBED_CELLS: usize = 900_000;
/// The places in which blockers are sought, which takes just one pass.
pub const BLOCKER_PLACES: usize = 128_000;
/// The starting points: every tier of an alphabet this small, or else each pair of so many common
/// symbols; and so many of the tiers that blockers suggest.
pub const EXHAUSTIVE: usize = 5;
pub const PAIRED: usize = 16;
pub const SUGGESTED: usize = 12;
/// How many of them are improved, in how many sweeps, and how many are kept for the next tier.
pub const CLIMBS: usize = 2;
pub const SWEEPS: usize = 3;
pub const STARTS_KEPT: usize = 16;
/// A change must gain this many nats, so that rare symbols stay where the starting point had them.
pub const INERTIA: f64 = 2.0;

// Which cells are forbidden.

/// The precisions that are tried for a table: from wild scatter to next to none.
pub const PRECISIONS: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 24.0, 100.0, 2000.0];
/// A cell that is expected less often than this says next to nothing about scatter.
pub const NEGLIGIBLE: f64 = 0.1;
/// Scatter is measured without the cells that are expected this often and occur a tenth as often,
/// lest real gaps excuse themselves.
pub const SUSPECT_FROM: f64 = 3.0;
pub const SUSPECT_RATIO: f64 = 0.1;
/// A pattern that does occur is a mere tendency unless it is surely this much rarer than expected.
/// A granted rate of false alarms asks for tendencies to be forbidden too.
pub const RARE: f64 = 0.2;
pub const RARE_IF_GRANTED: f64 = 0.6;
/// How much rarer than expected a pattern is, typically, if only exceptions have it.
pub const EXCEPTIONAL: f64 = 0.05;
/// Where counts scatter wildly, as in a lexicon whose words share roots and affixes, gaps come in
/// clusters too. GapTables must then exceed its cost by up to this many times as much again.
pub const CAUTION: f64 = 3.0;
/// A block may have holes for patterns that occur no more often than this, so that a few loans do
/// not break it up.
pub const HOLE: f64 = 4.0;
/// Bounds on the greedy search for blocks: how many columns one takes on, how many of them with no
/// gain, how many rows start a search, and the least evidence that makes a row worth a look.
pub const COLUMNS_GROWN: usize = 8;
pub const PATIENCE: usize = 2;
pub const ROW_SEEDS: usize = 200;
pub const FAINT: f64 = 0.3;
/// A preference that changes a score by less than this is not worth its room in the model.
pub const SLIGHT: f64 = 0.1;
