//! How likely a new stem is, given those of the lexicon: trigrams with Witten-Bell smoothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::acceptor::Dfa;
use crate::symbol::{StateId, Symbol};

/// Stands before a stem and after it.
const EDGE: Symbol = Symbol(u32::MAX);
/// Stands for the part of a history that a shorter context forgets.
const FORGOTTEN: Symbol = Symbol(u32::MAX - 1);
/// Costs are whole numbers of these parts of a nat, so that ties are exact on every machine.
const PARTS: f64 = 1e4;
/// The most beginnings of stems that one search extends.
const MOST_STEPS: usize = 20_000;

type History = [Symbol; 2];

#[derive(Default)]
struct Followers {
    counts: FxHashMap<Symbol, u32>,
    total: u32,
}

pub(super) struct Prior {
    followers: FxHashMap<History, Followers>,
    /// The chance of a symbol if nothing is known.
    uniform: f64,
}

/// A stem with the natural log of its probability.
pub(super) struct Weighed {
    pub stem: Vec<Symbol>,
    pub log_probability: f64,
}

/// The beginning of a stem, in the search for the likeliest. The cheapest sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Beginning {
    /// Its cost, with the least that the rest of it could cost.
    estimate: u64,
    symbols: Vec<Symbol>,
    cost: u64,
    /// `None` once it is a whole stem.
    state: Option<StateId>,
}

impl Prior {
    pub fn new<'s>(stems: impl Iterator<Item = &'s [Symbol]>, symbols: usize) -> Self {
        let mut followers: FxHashMap<History, Followers> = FxHashMap::default();
        for stem in stems {
            for end in 0..=stem.len() {
                for context in contexts(history(&stem[..end])) {
                    let seen = followers.entry(context).or_default();
                    *seen.counts.entry(stem.get(end).copied().unwrap_or(EDGE)).or_default() += 1;
                    seen.total += 1;
                }
            }
        }
        Self { followers, uniform: 1.0 / (symbols + 1) as f64 }
    }

    /// Whether any stem of the lexicon has this symbol.
    pub fn knows(&self, symbol: Symbol) -> bool {
        self.followers.get(&[FORGOTTEN; 2]).is_some_and(|seen| seen.counts.contains_key(&symbol))
    }

    fn cost(&self, history: History, next: Symbol) -> u64 {
        let mut chance = self.uniform;
        for seen in contexts(history).iter().filter_map(|context| self.followers.get(context)) {
            let (count, kinds) =
                (seen.counts.get(&next).copied().unwrap_or(0), seen.counts.len() as f64);
            chance = (f64::from(count) + kinds * chance) / (f64::from(seen.total) + kinds);
        }
        (-libm::log(chance) * PARTS) as u64 + 1
    }

    /// Up to `most` of `stems`, the likeliest first.
    pub fn likeliest(&self, stems: &Dfa, most: usize) -> Vec<Weighed> {
        let Some(start) = stems.start() else { return Vec::new() };
        let rests = self.cheapest_rests(stems, start);
        let stems = stems.as_nfa();
        let first = Beginning { estimate: 0, symbols: Vec::new(), cost: 0, state: Some(start) };
        let (mut queue, mut found) = (BinaryHeap::from([Reverse(first)]), Vec::new());
        for _ in 0..MOST_STEPS {
            let Some(Reverse(Beginning { symbols, cost, state, .. })) = queue.pop() else { break };
            let Some(state) = state else {
                found.push(Weighed { stem: symbols, log_probability: -(cost as f64) / PARTS });
                if found.len() == most {
                    break;
                }
                continue;
            };
            let before = history(&symbols);
            for &(symbol, target) in stems.arcs(state) {
                let Some(rest) = rests.get(&(target, [before[1], symbol])) else { continue };
                let cost = cost + self.cost(before, symbol);
                let symbols = [&symbols[..], &[symbol]].concat();
                queue.push(Reverse(Beginning {
                    estimate: cost + rest,
                    symbols,
                    cost,
                    state: Some(target),
                }));
            }
            if stems.is_accepting(state) {
                let cost = cost + self.cost(before, EDGE);
                queue.push(Reverse(Beginning { estimate: cost, symbols, cost, state: None }));
            }
        }
        found
    }

    /// The least that it costs to finish a stem from each state and history, by Dijkstra's method.
    fn cheapest_rests(&self, stems: &Dfa, start: StateId) -> FxHashMap<(StateId, History), u64> {
        let stems = stems.as_nfa();
        let mut sources = FxHashMap::from_iter([((start, [EDGE; 2]), Vec::new())]);
        let (mut unvisited, mut queue) = (vec![(start, [EDGE; 2])], BinaryHeap::new());
        while let Some(place @ (state, before)) = unvisited.pop() {
            if stems.is_accepting(state) {
                queue.push(Reverse((self.cost(before, EDGE), place)));
            }
            for &(symbol, target) in stems.arcs(state) {
                let next = (target, [before[1], symbol]);
                unvisited.extend((!sources.contains_key(&next)).then_some(next));
                sources.entry(next).or_default().push(place);
            }
        }
        let mut rests = FxHashMap::default();
        while let Some(Reverse((rest, place @ (_, [_, symbol])))) = queue.pop() {
            for source @ (_, before) in sources.remove(&place).unwrap_or_default() {
                queue.push(Reverse((rest + self.cost(before, symbol), source)));
            }
            rests.entry(place).or_insert(rest);
        }
        rests
    }
}

fn history(symbols: &[Symbol]) -> History {
    match *symbols {
        [] => [EDGE; 2],
        [last] => [EDGE, last],
        [.., before, last] => [before, last],
    }
}

/// The contexts that a history has, from the shortest to the longest.
fn contexts(history: History) -> [History; 3] {
    [[FORGOTTEN; 2], [FORGOTTEN, history[1]], history]
}
