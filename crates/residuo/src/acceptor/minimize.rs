//! Minimising a deterministic automaton whose transitions may be missing.
//!
//! Valmari and Lehtinen, "Efficient minimization of DFAs with partial transition functions" (2008).
//! Two partitions refine each other: one of the states, and one of the transitions by symbol and
//! by the block of their target. Only the smaller half of a split is looked at again, so m
//! transitions and n states take O(m log n) time, whatever the size of the alphabet.

use super::Dfa;
use crate::symbol::StateId;
use crate::{Context, Result};

impl Dfa {
    /// The minimal automaton with no dead state, numbered so that equal languages give equal values.
    pub fn minimize(&self, context: &Context) -> Result<Self> {
        let nfa = self.0.trim();
        let mut transitions: Vec<_> = nfa.transitions().collect();
        transitions.sort_unstable_by_key(|transition| transition.2);
        let mut first_into = vec![0; nfa.state_count() + 1];
        transitions.iter().for_each(|transition| first_into[transition.2.index() + 1] += 1);
        (0..nfa.state_count()).for_each(|state| first_into[state + 1] += first_into[state]);

        let mut blocks = Partition::by(nfa.state_count(), |state| nfa.is_accepting(StateId(state)));
        let mut cords = Partition::by(transitions.len(), |arc| transitions[arc as usize].1);
        // Splitting by all blocks but one says as much as splitting by them all.
        let (mut block, mut cord) = (1, 0);
        while cord < cords.parts.len() {
            context.check()?;
            blocks.split(cords.members(cord).iter().map(|&arc| transitions[arc as usize].0.0));
            cord += 1;
            while block < blocks.parts.len() {
                let states = blocks.members(block).iter().map(|&state| state as usize);
                cords.split(states.flat_map(|state| first_into[state]..first_into[state + 1]));
                block += 1;
            }
        }
        let blocks: Vec<StateId> = blocks.part_of.into_iter().map(StateId).collect();
        Ok(Self(nfa.quotient(&blocks)).in_canonical_order())
    }
}

/// A stretch of [`Partition::items`], of which those before `unmarked` are about to be split off.
#[derive(Clone, Copy)]
struct Part {
    start: u32,
    unmarked: u32,
    end: u32,
}

/// A partition of the first numbers that can be refined in time proportional to the splitter.
struct Partition {
    items: Vec<u32>,
    places: Vec<u32>,
    part_of: Vec<u32>,
    parts: Vec<Part>,
    touched: Vec<u32>,
}

impl Partition {
    /// The first `count` numbers, grouped by `key`.
    fn by<Key: Ord>(count: usize, key: impl Fn(u32) -> Key) -> Self {
        let mut items: Vec<u32> = (0..count as u32).collect();
        items.sort_by_cached_key(|&item| key(item));
        let (mut places, mut part_of, mut parts) = (vec![0; count], vec![0; count], Vec::new());
        let mut start = 0;
        for group in items.chunk_by(|&one, &other| key(one) == key(other)) {
            for (place, &item) in (start..).zip(group) {
                (places[item as usize], part_of[item as usize]) = (place, parts.len() as u32);
            }
            let end = start + group.len() as u32;
            parts.push(Part { start, unmarked: start, end });
            start = end;
        }
        Self { items, places, part_of, parts, touched: Vec::new() }
    }

    fn members(&self, part: usize) -> &[u32] {
        &self.items[self.parts[part].start as usize..self.parts[part].end as usize]
    }

    /// Separates these distinct items from the rest of their parts. The smaller half is the new part.
    fn split(&mut self, marked: impl Iterator<Item = u32>) {
        marked.for_each(|item| self.mark(item));
        while let Some(touched) = self.touched.pop() {
            let Part { start, unmarked, end } = self.parts[touched as usize];
            let marked = Part { start, unmarked: start, end: unmarked };
            let mut halves = [marked, Part { start: unmarked, unmarked, end }];
            halves.sort_by_key(|half| half.end - half.start);
            let [smaller, larger] = halves;
            self.parts[touched as usize] = larger;
            if smaller.start < smaller.end {
                for place in smaller.start..smaller.end {
                    self.part_of[self.items[place as usize] as usize] = self.parts.len() as u32;
                }
                self.parts.push(smaller);
            }
        }
    }

    fn mark(&mut self, item: u32) {
        let number = self.part_of[item as usize];
        let part = &mut self.parts[number as usize];
        if part.unmarked == part.start {
            self.touched.push(number);
        }
        let (place, displaced) = (self.places[item as usize], self.items[part.unmarked as usize]);
        self.items.swap(place as usize, part.unmarked as usize);
        self.places.swap(item as usize, displaced as usize);
        part.unmarked += 1;
    }
}
