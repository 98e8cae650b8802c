//! Narrowing an automaton over classes to the symbols that do occur.
//!
//! Over classes, a month is any two digits. Looking at what follows each state, and then at what
//! follows each transition, finds that the first is 0 or 1 and that 1 is followed by 0, 1 or 2.
//!
//! Members of a class are presumed alike, as a gap among them is often just the thin end of a range
//! of numbers. The exception is zero, which many formats do not let a number start with.

use rustc_hash::FxHashMap;

use super::data::WordData;
use super::induction::{Contexts, Finding, NullModel, SHARED, Set, WordSample};
use super::tuning::NARROWING_SURCHARGE;
use crate::acceptor::Dfa;
use crate::corpus::Words;
use crate::segments::letters::{EDGE, Letter};
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// A state, and how it was reached.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Arrival {
    state: StateId,
    /// The state before and the letter that was read there, except at the start.
    by: Option<(StateId, Letter)>,
}

/// The part of `shape` that forbids what `sample` has evidence against and `words` do not have,
/// with the nats that it takes to state the difference. It looks `everywhere`, or only after zeros.
///
/// `shape` accepts the words, and the sample is drawn from them.
pub(super) fn narrow(
    shape: &Dfa,
    everywhere: bool,
    words: &Words,
    sample: &WordSample,
    data: &WordData<'_>,
) -> Result<(Dfa, f64)> {
    let open = sample.letters_by_state(shape.as_nfa());
    let mut narrowing = Narrowing { shape, sample, rows: FxHashMap::default() };
    let zero = words.alphabet.get("0").map(|zero| sample.lettering.letter(zero));
    let (by_state, by_arrival) = narrowing.follow(|letter| everywhere || Some(letter) == zero);
    let tables = [
        Contexts::Given { rows: &by_state, count: open.len() },
        Contexts::Given { rows: &by_arrival, count: narrowing.rows.len() + 1 },
    ];
    // Rare symbols that share a letter cannot be told apart, so the sample cannot be followed.
    let is_feasible = !sample.all().has(SHARED) && tables.iter().all(|table| table.fits(sample));
    if !is_feasible || narrowing.rows.is_empty() {
        return Ok((shape.minimize(data.context)?, 0.0));
    }
    let mut null_model = NullModel::new(sample);
    null_model.confine(&by_state.iter().map(|&state| open[state as usize]).collect::<Vec<_>>());
    let [of_states, of_arrivals] =
        tables.map(|table| Finding::make(&mut null_model, table, &data.classes, &[]));
    let mut bans = Bans {
        by_state: vec![Set::EMPTY; open.len()],
        by_arrival: of_arrivals.contexts.letters_by_row(sample, &of_arrivals.banned),
    };
    let mut cost = of_arrivals.cost;
    if everywhere {
        bans.by_state = of_states.contexts.letters_by_row(sample, &of_states.banned);
        cost = NARROWING_SURCHARGE * (cost + of_states.cost);
    }
    narrowing.lift_for(words, &mut bans, data.context)?;
    Ok((narrowing.build(&open, &bans, data.context)?, cost))
}

/// The letters that are forbidden in each state, and in each row of arrivals.
struct Bans {
    by_state: Vec<Set>,
    by_arrival: Vec<Set>,
}

struct Narrowing<'a> {
    shape: &'a Dfa,
    sample: &'a WordSample,
    /// The row of each arrival that is looked at; all others are in row 0.
    rows: FxHashMap<Arrival, u32>,
}

impl Narrowing<'_> {
    /// Where a symbol leads. The end of a word leads to the start of the next.
    fn step(&self, from: StateId, symbol: Option<Symbol>) -> Arrival {
        let arrival = symbol.and_then(|symbol| {
            let by = Some((from, self.sample.lettering.letter(symbol)));
            Some(Arrival { state: self.shape.next(from, symbol)?, by })
        });
        arrival.unwrap_or_default()
    }

    /// The state and the row of each place. Arrivals by a letter that `is_wanted` get rows of their
    /// own.
    fn follow(&mut self, is_wanted: impl Fn(Letter) -> bool) -> (Vec<u32>, Vec<u32>) {
        let mut states = Vec::new();
        let mut rows = Vec::new();
        for word in &self.sample.words {
            let mut at = Arrival::default();
            for &letter in self.sample.events_of(word) {
                let fresh = self.rows.len() as u32 + 1;
                let has_row = at.by.is_some_and(|(_, letter)| is_wanted(letter));
                states.push(at.state.0);
                rows.push(if has_row { *self.rows.entry(at).or_insert(fresh) } else { 0 });
                at = self.step(at.state, self.sample.lettering.symbol(letter));
            }
        }
        (states, rows)
    }

    /// Allows again whatever the words do.
    fn lift_for(&self, words: &Words, bans: &mut Bans, context: &Context) -> Result<()> {
        for word in words.valid.iter() {
            context.check()?;
            let mut at = Arrival::default();
            for symbol in word.iter().copied().map(Some).chain([None]) {
                let used = symbol.map_or(EDGE, |symbol| self.sample.lettering.letter(symbol));
                let of_arrival = self.rows.get(&at).map(|&row| &mut bans.by_arrival[row as usize]);
                for banned in of_arrival.into_iter().chain([&mut bans.by_state[at.state.index()]]) {
                    *banned = banned.without(used);
                }
                at = self.step(at.state, symbol);
            }
        }
        Ok(())
    }

    /// A state of the result is one of the shape, with those of its `open` letters that are left.
    fn build(&self, open: &[Set], bans: &Bans, context: &Context) -> Result<Dfa> {
        let narrowed = |at: Arrival| {
            let banned = self.rows.get(&at).map(|&row| bans.by_arrival[row as usize]);
            let banned = banned.unwrap_or(Set::EMPTY) | bans.by_state[at.state.index()];
            (at.state, open[at.state.index()] - banned)
        };
        let start = narrowed(Arrival::default());
        let dfa = Dfa::explore(start, "narrowing classes", context, |&(state, left), arcs| {
            for &(symbol, _) in self.shape.as_nfa().arcs(state) {
                if left.has(self.sample.lettering.letter(symbol)) {
                    arcs.push((symbol, narrowed(self.step(state, Some(symbol)))));
                }
            }
            left.has(EDGE)
        })?;
        dfa.minimize(context)
    }
}
