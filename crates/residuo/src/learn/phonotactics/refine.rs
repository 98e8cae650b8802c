//! Narrowing an automaton over classes to the symbols that do occur.
//!
//! Over classes, a month is any two digits. Looking at what follows each state, and then at what
//! follows each transition, finds that the first is 0 or 1 and that 1 is followed by 0, 1 or 2.
//!
//! Members of a class are presumed alike, as a gap among them is often just the thin end of a range
//! of numbers. The exception is zero, which many formats do not let a number start with.

use rustc_hash::FxHashMap;

use super::study::Study;
use crate::acceptor::Dfa;
use crate::corpus::Words;
use crate::learn::phonotactics::induction::{Contexts, END, Finding, Forecast, Sample, Set, has};
use crate::machine::grammar::patterns::unmark;
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// How many times over a narrowing is paid for, unless it only concerns what follows a zero.
const SURCHARGE: f64 = 4.0;

/// A state, with the state before it and the column that was read there.
type Arrival = (StateId, Option<(StateId, usize)>);
const START: Arrival = (StateId(0), None);

/// The part of `shape` that forbids what `sample` has evidence against and `words` do not have,
/// with the nats that it takes to state the difference. It looks `everywhere`, or only after zeros.
///
/// `shape` accepts the words, and the sample is drawn from them.
pub(super) fn refine(
    shape: &Dfa,
    everywhere: bool,
    words: &Words,
    sample: &Sample,
    study: &Study<'_>,
) -> Result<(Dfa, f64)> {
    let zero = words.alphabet.get("0").map(|zero| sample.column(zero));
    let mut narrowing = Narrowing::new(shape, sample);
    let (by_state, by_arrival) = narrowing.follow(|column| everywhere || Some(column) == zero);
    let tables = [
        Contexts::Given { rows: &by_state, count: narrowing.open.len() },
        Contexts::Given { rows: &by_arrival, count: narrowing.rows.len() + 1 },
    ];
    // Rare symbols that share a column cannot be told apart, so the sample cannot be followed.
    let is_feasible =
        !sample.marks.contains(&None) && tables.iter().all(|table| table.fits(sample));
    if !is_feasible || narrowing.rows.is_empty() {
        return Ok((shape.minimize(study.context)?, 0.0));
    }
    let mut forecast = Forecast::new(sample);
    forecast
        .confine(&by_state.iter().map(|&state| narrowing.open[state as usize]).collect::<Vec<_>>());
    let [of_states, of_arrivals] =
        tables.map(|table| Finding::make(&mut forecast, table, &study.classes, &[]));
    narrowing.closed_on_arrival = of_arrivals.banned_columns();
    let mut cost = of_arrivals.cost;
    if everywhere {
        narrowing.closed = of_states.banned_columns();
        cost = SURCHARGE * (cost + of_states.cost);
    }
    narrowing.reopen_for(words, study.context)?;
    Ok((narrowing.build(study.context)?, cost))
}

struct Narrowing<'a> {
    shape: &'a Dfa,
    sample: &'a Sample,
    /// For each state, the columns that the shape allows, and those of them that are now forbidden.
    open: Vec<Set>,
    closed: Vec<Set>,
    /// The row of each arrival that is looked at; all others are in row 0.
    rows: FxHashMap<Arrival, u32>,
    closed_on_arrival: Vec<Set>,
}

impl<'a> Narrowing<'a> {
    fn new(shape: &'a Dfa, sample: &'a Sample) -> Self {
        let nfa = shape.as_nfa();
        let open = |state| {
            sample.columns(nfa.arcs(state).iter().map(|arc| arc.0))
                | Set::from(nfa.is_accepting(state)) << END
        };
        let (open, closed) = (nfa.states().map(open).collect(), vec![0; nfa.state_count()]);
        Self {
            shape,
            sample,
            open,
            closed,
            rows: FxHashMap::default(),
            closed_on_arrival: Vec::new(),
        }
    }

    fn step(&self, state: StateId, symbol: Symbol) -> Option<Arrival> {
        Some((self.shape.next(state, symbol)?, Some((state, self.sample.column(symbol)))))
    }

    /// The state and the row of each place. Arrivals by a column that `is_wanted` get rows of their
    /// own.
    fn follow(&mut self, is_wanted: impl Fn(usize) -> bool) -> (Vec<u32>, Vec<u32>) {
        let (sample, mut states, mut rows) = (self.sample, Vec::new(), Vec::new());
        for word in &sample.words {
            let mut at = START;
            for &event in &sample.events[word.places.clone()] {
                let (fresh, has_row) =
                    (self.rows.len() as u32 + 1, at.1.is_some_and(|by| is_wanted(by.1)));
                states.push(at.0.0);
                rows.push(if has_row { *self.rows.entry(at).or_insert(fresh) } else { 0 });
                let symbol = sample.marks[usize::from(event)].and_then(unmark);
                at = symbol.and_then(|symbol| self.step(at.0, symbol)).unwrap_or(START);
            }
        }
        (states, rows)
    }

    /// Allows again whatever the words do.
    fn reopen_for(&mut self, words: &Words, context: &Context) -> Result<()> {
        for word in words.valid.iter() {
            context.check()?;
            let mut at = START;
            for symbol in word.iter().copied().map(Some).chain([None]) {
                let others = !(1 << symbol.map_or(END, |symbol| self.sample.column(symbol)));
                self.closed[at.0.index()] &= others;
                if let Some(&row) = self.rows.get(&at) {
                    self.closed_on_arrival[row as usize] &= others;
                }
                at = symbol.and_then(|symbol| self.step(at.0, symbol)).unwrap_or(START);
            }
        }
        Ok(())
    }

    /// A state of the result is one of the shape, with the columns that are left to it.
    fn build(&self, context: &Context) -> Result<Dfa> {
        let narrowed = |at: Arrival| {
            let closed = self.rows.get(&at).map_or(0, |&row| self.closed_on_arrival[row as usize]);
            (at.0, self.open[at.0.index()] & !self.closed[at.0.index()] & !closed)
        };
        let dfa =
            Dfa::explore(narrowed(START), "narrowing classes", context, |&(state, open), arcs| {
                let symbols = self.shape.as_nfa().arcs(state).iter().map(|arc| arc.0);
                let symbols = symbols.filter(|&symbol| has(open, self.sample.column(symbol)));
                arcs.extend(
                    symbols
                        .filter_map(|symbol| Some((symbol, narrowed(self.step(state, symbol)?)))),
                );
                has(open, END)
            })?;
        dfa.minimize(context)
    }
}
