//! The evidence that a blue state is a given red one, from the busiest part of its tree.
//!
//! The evidence is the log of a Bayes factor: how much likelier the traces that go on from the blue
//! state are if it is the red one than if it is new. A new state might still lead to the same
//! states as the red one, so a successor that agrees is worth no more than the surprise of that
//! coincidence, while one that disagrees counts in full.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use smallvec::SmallVec;

use super::counts::{self, Counts};
use super::prior::{Prior, log_rising};
use super::tuning::{COUNTS_COMPARED, COUNTS_FOR_A_VISIT};
use crate::learn::merging::engine::Merger;
use crate::machine::probabilistic::Event;
use crate::symbol::StateId;

struct EventCount {
    event: Event,
    count: f64,
    weight: f64,
    /// This event's term of the log likelihood in a new state.
    alone: f64,
    /// The node that it leads to, if that is compared.
    next: Option<usize>,
}

struct Node {
    visits: f64,
    /// The term of the log likelihood, in a new state, that its visits give.
    alone: f64,
    events: Range<usize>,
}

pub(super) struct Subtree<'a> {
    merger: &'a Merger<Counts>,
    blue: StateId,
    concentration: f64,
    /// The most that one agreeing successor is worth.
    coincidence: f64,
    nodes: Vec<Node>,
    events: Vec<EventCount>,
    /// How many counts the comparisons have read so far.
    pub counts_read: usize,
}

impl<'a> Subtree<'a> {
    /// The most visited states of the tree below `blue`.
    pub fn new(merger: &'a Merger<Counts>, blue: StateId, prior: &Prior) -> Self {
        let concentration = prior.concentration;
        let mut nodes = Vec::new();
        let mut events: Vec<EventCount> = Vec::new();
        let mut queue =
            BinaryHeap::from([(merger.note(blue).visits, Reverse(None::<usize>), blue)]);
        let most = merger.note(blue).visits.saturating_mul(COUNTS_FOR_A_VISIT).min(COUNTS_COMPARED);
        while events.len() < most as usize
            && let Some((visits, Reverse(entrance), state)) = queue.pop()
        {
            if let Some(entrance) = entrance {
                events[entrance].next = Some(nodes.len());
            }
            let first = events.len();
            for (event, count) in counts::events(merger, state) {
                let child = event.and_then(|symbol| merger.arc(state, symbol));
                queue.extend(child.map(|child| (count, Reverse(Some(events.len())), child)));
                let count = count as f64;
                let weight = prior.weight(event);
                let alone = log_rising(weight, count);
                events.push(EventCount { event, count, weight, alone, next: None });
            }
            let visits = visits as f64;
            let alone = log_rising(concentration, visits);
            nodes.push(Node { visits, alone, events: first..events.len() });
        }
        let coincidence = libm::log(merger.reds().len() as f64 + 1.0);
        Self { merger, blue, concentration, coincidence, nodes, events, counts_read: 0 }
    }

    /// How many counts the blue state itself has, which every comparison reads.
    pub fn breadth(&self) -> usize {
        self.nodes[0].events.len()
    }

    /// The evidence that the blue state is `red`. Any value below `floor` is only an upper bound.
    pub fn evidence(&mut self, red: StateId, floor: f64) -> f64 {
        self.compare(0, red, red, floor)
    }

    fn compare(&mut self, node: usize, state: StateId, red: StateId, floor: f64) -> f64 {
        let merger = self.merger;
        let Node { visits, alone, events } = &self.nodes[node];
        self.counts_read += events.len();
        let known = merger.note(state);
        let mut evidence = alone - log_rising(self.concentration + known.visits as f64, *visits);
        let mut successors: SmallVec<[(usize, StateId); 8]> = SmallVec::new();
        for seen in &self.events[events.clone()] {
            let earlier = match seen.event.map(|symbol| merger.arc(state, symbol)) {
                None => known.ends,
                Some(None) => continue,
                Some(Some(arc)) => {
                    let target = if arc == self.blue { red } else { merger.target(arc) };
                    successors.extend(seen.next.map(|next| (next, target)));
                    merger.note(arc).uses
                }
            };
            evidence += log_rising(seen.weight + earlier as f64, seen.count);
            evidence -= seen.alone;
        }
        // Hope for the best of every successor, and give up once even that is not enough.
        evidence += self.coincidence * successors.len() as f64;
        for (next, target) in successors {
            if evidence < floor {
                break;
            }
            let found = self.compare(next, target, red, floor - evidence + self.coincidence);
            evidence += (found - self.coincidence).min(0.0);
        }
        evidence
    }
}
