//! Which orderings of rules matter, and why (Kiparsky 1968, 1971).
//!
//! The order of two rules matters for a word if they do not commute where the derivation brings
//! them together, and the surface form changes when they trade places. The kind of interaction is
//! told by how much each rule changes before the other and after it.

use std::cmp::Ordering::{Equal, Greater, Less};

use serde::Serialize;

use super::{Examples, Workbench};
use crate::Result;
use crate::align::distance;
use crate::symbol::Symbol;

/// How an earlier rule stands to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Interaction {
    /// The earlier makes places where the later applies.
    Feeding,
    /// The earlier takes such places away.
    Bleeding,
    /// The later would feed the earlier, but comes too late.
    Counterfeeding,
    /// The later would bleed the earlier, but comes too late.
    Counterbleeding,
    /// Each applies as often in either order, but in another place or to another effect.
    Shifting,
}

/// Two rules whose order matters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ordering {
    /// The number of the earlier rule, counted from 1.
    pub first: usize,
    /// The number of the later rule.
    pub second: usize,
    /// How they interact.
    pub kind: Interaction,
    /// The words in which they do.
    pub words: Examples,
    /// How many of those words are right in this order.
    pub right: u64,
    /// How many would be right in the other.
    pub right_if_swapped: u64,
}

impl Ordering {
    /// What it is, in a phonologist's words.
    pub(super) fn describe(&self) -> String {
        let Self { first, second, .. } = self;
        match self.kind {
            Interaction::Feeding => format!("{first} feeds {second}"),
            Interaction::Bleeding => format!("{first} bleeds {second}"),
            Interaction::Counterfeeding => format!("{second} counterfeeds {first}"),
            Interaction::Counterbleeding => format!("{second} counterbleeds {first}"),
            Interaction::Shifting => format!("{first} shifts {second}"),
        }
    }
}

/// What happens to one word when two rules trade places.
pub struct Swap {
    pub kinds: Vec<Interaction>,
    pub surface: Vec<Symbol>,
}

impl Workbench<'_> {
    /// How two rules interact in the derivation with these `forms`, if their order matters there.
    ///
    /// The rules between them apply first to both, or else last to both.
    pub(super) fn swap(
        &mut self,
        first: usize,
        second: usize,
        forms: &[Vec<Symbol>],
    ) -> Result<Option<Swap>> {
        let applies = |position: usize| forms[position] != forms[position + 1];
        if !applies(first) && !applies(second) {
            return Ok(None);
        }
        let between = first + 1..second;
        let late = self.after(between.clone(), &forms[first])?;
        for (meeting, rest) in [(&late, 0..0), (&forms[first], between)] {
            let [by_first, by_second] =
                [self.after([first], meeting)?, self.after([second], meeting)?];
            let [in_order, swapped] =
                [self.after([second], &by_first)?, self.after([first], &by_second)?];
            if in_order == swapped {
                continue;
            }
            let mut kinds = Vec::new();
            match distance(&by_first, &in_order).cmp(&distance(meeting, &by_second)) {
                Greater => kinds.push(Interaction::Feeding),
                Less => kinds.push(Interaction::Bleeding),
                Equal => {}
            }
            match distance(&by_second, &swapped).cmp(&distance(meeting, &by_first)) {
                Greater => kinds.push(Interaction::Counterfeeding),
                Less => kinds.push(Interaction::Counterbleeding),
                Equal => {}
            }
            if kinds.is_empty() {
                kinds.push(Interaction::Shifting);
            }
            let swapped = self.after(rest, &swapped)?;
            let surface = self.surface(second + 1, &swapped)?;
            if surface != self.surface(second + 1, &forms[second + 1])? {
                return Ok(Some(Swap { kinds, surface }));
            }
        }
        Ok(None)
    }
}
