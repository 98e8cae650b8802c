//! Words laid out for statistics, and what chance alone would make of them.

use std::ops::Range;

use super::set::{Set, has, members, set_of};
use crate::corpus::Words;
use crate::machine::grammar::patterns::{EDGE, mark};
use crate::symbol::Symbol;

/// The column of a word's edges.
pub const END: usize = 0;
/// The most symbols that have a column of their own; any rarer ones share the last.
const OWN_COLUMNS: usize = Set::BITS as usize - 2;
/// The most places in a sample, and the most places times columns. They bound time and memory.
const MAX_PLACES: usize = 500_000;
const MAX_CELLS: usize = 16_000_000;
/// Repeats of a word count only as far as is needed to have this many observations.
///
/// They are what shows that a small language is complete. In a large one they mostly show which
/// words are popular, and would make one word's accidents look like a rule.
const ENOUGH_WORDS: u64 = 1000;
/// With more distinct lengths than this, length is taken to show how the words were gathered, and
/// not what the language allows: predicting it earns a model nothing.
const FEW_LENGTHS: usize = 3;
/// A product of chances is turned into a logarithm once it is this small.
const NEAR_UNDERFLOW: f64 = 1e-200;

/// Some words in a fixed random order. A place is where a word has a symbol or its end.
#[derive(Clone)]
pub struct Sample {
    /// The column of each symbol.
    column: Vec<u8>,
    /// The mark of each column, but for one that rare symbols share.
    pub marks: Vec<Option<Symbol>>,
    /// The column of what happens at each place.
    pub events: Vec<u8>,
    pub words: Vec<Entry>,
    /// The share of each symbol, and of each column, among the symbols of the words.
    pub symbol_shares: Vec<f64>,
    pub column_shares: Vec<f64>,
    /// For each length, the chance that a word that has reached it ends there.
    pub hazards: Vec<f64>,
}

/// One word of a sample.
#[derive(Clone)]
pub struct Entry {
    /// Its position among the words that the sample was drawn from.
    pub position: usize,
    /// Its places. A very long word is cut short, and has no end.
    pub places: Range<usize>,
    /// How many observations it stands for.
    pub weight: f64,
}

impl Entry {
    /// Whether it counts as one observation: it came once, or there are so many words that repeats
    /// are left aside.
    pub fn is_single(&self) -> bool {
        self.weight == 1.0
    }
}

impl Sample {
    /// As many of some distinct words as fit, whatever the order of their rows was.
    pub fn of(words: &Words) -> Self {
        let symbol_shares = symbol_shares(words);
        let (column, marks) = columns(&symbol_shares);
        let mut column_shares = vec![0.0; marks.len()];
        column
            .iter()
            .zip(&symbol_shares)
            .for_each(|(&at, share)| column_shares[at as usize] += share);

        let (room, cap) = (MAX_PLACES.min(MAX_CELLS / marks.len()), repeat_cap(&words.counts));
        let mut order: Vec<usize> = (0..words.valid.len()).collect();
        let mut random = fastrand::Rng::with_seed(0);
        let (mut events, mut entries) = (Vec::new(), Vec::new());
        while entries.len() < order.len() && events.len() < room {
            let drawn = random.u64(entries.len() as u64..order.len() as u64) as usize;
            order.swap(entries.len(), drawn);
            let (position, start) = (order[entries.len()], events.len());
            let own = words.valid[position].iter().map(|symbol| column[symbol.index()]);
            events.extend(own.chain([END as u8]).take(room / 4));
            let weight = words.counts[position].min(cap) as f64;
            entries.push(Entry { position, places: start..events.len(), weight });
        }
        let hazards = hazards(&entries);
        Self { column, marks, events, words: entries, symbol_shares, column_shares, hazards }
    }

    /// The words to which `position` gives a new position, with the same columns and the same
    /// chances.
    pub fn keeping(&self, position: impl Fn(usize) -> Option<usize>) -> Self {
        let (mut events, mut words) = (Vec::new(), Vec::new());
        for word in &self.words {
            if let Some(position) = position(word.position) {
                let start = events.len();
                events.extend_from_slice(&self.events[word.places.clone()]);
                words.push(Entry { position, places: start..events.len(), weight: word.weight });
            }
        }
        Self { events, words, ..self.clone() }
    }

    /// Whether it holds each symbol of `words`.
    pub fn is_whole(&self, words: &Words) -> bool {
        self.events.len() == words.valid.symbols().len() + words.valid.len()
    }

    /// The nats that it takes to spell out a word with no model.
    pub fn plain_cost(&self, word: &[Symbol]) -> f64 {
        let symbols = word.iter().map(|symbol| -libm::log(self.symbol_shares[symbol.index()]));
        symbols.sum::<f64>() + libm::log(word.len() as f64 + 2.0)
    }

    /// How many columns there are.
    #[inline]
    pub fn width(&self) -> usize {
        self.marks.len()
    }

    /// Every column.
    pub fn all(&self) -> Set {
        set_of(0..self.width())
    }

    /// The column of a symbol.
    #[inline]
    pub fn column(&self, symbol: Symbol) -> usize {
        self.column[symbol.index()].into()
    }

    /// The columns of these symbols.
    pub fn columns(&self, symbols: impl IntoIterator<Item = Symbol>) -> Set {
        set_of(symbols.into_iter().map(|symbol| self.column(symbol)))
    }

    /// The symbols of these columns, sorted.
    pub fn symbols(&self, columns: Set) -> Vec<Symbol> {
        Symbol::all(self.column.len()).filter(|&one| self.columns([one]) & columns != 0).collect()
    }

    /// How many observations there are.
    pub fn weight(&self) -> f64 {
        self.words.iter().map(|word| word.weight).sum()
    }

    /// The nats that are saved on `word` by knowing, for each of its places, the share of the
    /// symbols that may come there and whether it may end there.
    #[inline]
    pub fn saving(&self, word: &Entry, options: impl Iterator<Item = (f64, bool)>) -> f64 {
        let (mut saving, mut chance) = (0.0, 1.0);
        for ((share, may_end), &hazard) in options.zip(&self.hazards) {
            let allowed = (1.0 - hazard) * share + if may_end { hazard } else { 0.0 };
            chance *= if allowed > 0.0 { allowed } else { 1.0 };
            if chance < NEAR_UNDERFLOW {
                saving -= libm::log(std::mem::replace(&mut chance, 1.0));
            }
        }
        word.weight * (saving - libm::log(chance))
    }

    /// The nats that are saved on all the words by knowing the columns `allowed` at each place.
    pub fn total_saving(&self, allowed: &[Set]) -> f64 {
        // The joint share of each set of columns that one byte of a set can hold.
        let share = |column: usize| self.column_shares.get(column).copied().unwrap_or(0.0);
        let of_byte = |byte: usize| -> [f64; 256] {
            std::array::from_fn(|bits| members((bits as Set) << (8 * byte)).map(share).sum())
        };
        let shares: Vec<_> = (0..self.width().div_ceil(8)).map(of_byte).collect();
        let options = |set: &Set| {
            let bytes = shares.iter().zip(set.to_le_bytes());
            (bytes.map(|(shares, bits)| shares[usize::from(bits)]).sum(), has(*set, END))
        };
        let of_word =
            |word: &Entry| self.saving(word, allowed[word.places.clone()].iter().map(options));
        self.words.iter().map(of_word).sum()
    }
}

fn symbol_shares(words: &Words) -> Vec<f64> {
    // Half a sighting each, for the symbols that have joined the alphabet unseen.
    let mut counts = vec![0.5; words.alphabet.len()];
    words.valid.symbols().iter().for_each(|symbol| counts[symbol.index()] += 1.0);
    let total: f64 = counts.iter().sum();
    counts.iter().map(|count| count / total).collect()
}

fn columns(shares: &[f64]) -> (Vec<u8>, Vec<Option<Symbol>>) {
    let mut own: Vec<Symbol> = Symbol::all(shares.len()).collect();
    own.sort_by(|one, other| shares[other.index()].total_cmp(&shares[one.index()]));
    own.truncate(OWN_COLUMNS);
    own.sort_unstable();
    let mut column = vec![OWN_COLUMNS as u8 + 1; shares.len()];
    own.iter().zip(1..).for_each(|(symbol, at)| column[symbol.index()] = at);
    let marks = [EDGE].into_iter().chain(own.iter().map(|&symbol| mark(symbol))).map(Some);
    (column, marks.chain((own.len() < shares.len()).then_some(None)).collect())
}

/// The least cap on counts that leaves enough observations.
fn repeat_cap(counts: &[u64]) -> u64 {
    let total = |cap: u64| counts.iter().map(|&count| count.min(cap)).sum::<u64>();
    (1..ENOUGH_WORDS).find(|&cap| total(cap) >= ENOUGH_WORDS).unwrap_or(ENOUGH_WORDS)
}

fn hazards(words: &[Entry]) -> Vec<f64> {
    let mut ending = vec![0.0; words.iter().map(|word| word.places.len()).max().unwrap_or(0)];
    words.iter().for_each(|word| ending[word.places.len() - 1] += word.weight);
    let mut left: f64 = ending.iter().sum();
    let places: f64 = words.iter().map(|word| word.weight * word.places.len() as f64).sum();
    let steady = left / (places + 1.0);
    if ending.iter().filter(|&&weight| weight > 0.0).count() <= FEW_LENGTHS {
        return vec![steady; ending.len()];
    }
    let hazard = |&ends: &f64| {
        left -= ends;
        (ends + steady) / (ends + left + 1.0)
    };
    ending.iter().map(hazard).collect()
}
