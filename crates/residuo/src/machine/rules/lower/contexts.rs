//! From one side of an environment to a regular expression.
//!
//! The pattern is walked away from the target. A boundary writes nothing, and only adds to the
//! demands on the juncture that the walk has reached. The next segment writes that juncture.

use std::collections::BTreeMap;

use super::junctures::{Demands, Junctures};
use super::{Binding, Lowering, syllables};
use crate::machine::rules::lowered::Regex;
use crate::machine::rules::{Clause, Element, Environment, Segment, Side, Tier};
use crate::symbol::Symbol;
use crate::{Error, Result};

/// The most parts of one expression, and the most that may lie inside one another.
const MAX_PARTS: usize = 1_000_000;
const MAX_DEPTH: usize = 200;

/// How a side treats the juncture next to the target, which an insertion shares between its sides.
#[derive(Clone, Copy)]
pub enum Start {
    /// It reads that juncture, and need not meet these demands.
    Reading(Demands),
    /// The other side reads it, and finds that it meets these.
    Trusting(Demands),
}

/// For each set of demands that a walk may end with, what it has read.
type Ways = BTreeMap<Demands, Regex>;

pub struct Walk<'a, 'b> {
    lowering: &'a Lowering<'b>,
    clause: &'a Clause,
    binding: &'a Binding,
    side: Side,
    start: Start,
    junctures: Junctures,
    /// The members of the tier, if there is one.
    tier: Option<Vec<Symbol>>,
    /// What `…` may hold.
    stretch: Vec<Symbol>,
}

impl<'b> Lowering<'b> {
    /// One side of an environment, in the order of the word.
    pub fn context(
        &self,
        clause: &Clause,
        environment: &Environment,
        binding: &Binding,
        side: Side,
        start: Start,
    ) -> Result<Regex> {
        let mut junctures = self.junctures.clone();
        let mut stretch = Vec::new();
        let mut tier = None;
        let has_stretch = || clause.elements().contains(&&Element::Stretch);
        if let Some(Tier::Of(class) | Tier::BlockedBy(class)) = &environment.tier {
            let stops = self.members(class);
            let passes = |symbol: &Symbol| stops.binary_search(symbol).is_err();
            junctures.passed.retain(passes);
            stretch.extend(super::every_segment(self.segments).filter(passes));
            tier = matches!(environment.tier, Some(Tier::Of(_))).then(|| stops.to_vec());
        } else if has_stretch() {
            stretch.extend(super::every_segment(self.segments));
        }
        self.spend(stretch.len())?;
        let walk = Walk { lowering: self, clause, binding, side, start, junctures, tier, stretch };
        let ways = walk.pattern(environment.side(side), Demands::FIRST)?;
        let ends = ways.into_iter().map(|(demands, read)| read.then(walk.end(demands)));
        let outwards = Regex::choice(ends);
        self.measure(&outwards)?;
        Ok(if side == Side::Left { outwards.reversed() } else { outwards })
    }

    /// Charges for an expression, and refuses one that is too large.
    fn measure(&self, regex: &Regex) -> Result<()> {
        let mut unseen = vec![(regex, 0)];
        let mut parts = 0;
        while let Some((regex, depth)) = unseen.pop() {
            parts += 1;
            if parts > MAX_PARTS {
                return Err(Error::limit("parts in one environment, once written out", MAX_PARTS));
            } else if depth > MAX_DEPTH {
                return Err(Error::limit("levels in one environment, once written out", MAX_DEPTH));
            }
            unseen.extend(regex.parts().iter().map(|part| (part, depth + 1)));
        }
        self.spend(parts)
    }
}

impl Walk<'_, '_> {
    fn pattern(&self, pattern: &[Element], demands: Demands) -> Result<Ways> {
        let mut outwards: Vec<&Element> = pattern.iter().collect();
        if self.side == Side::Left {
            outwards.reverse();
        }
        let mut ways = Ways::from([(demands, Regex::empty())]);
        for (position, element) in outwards.iter().enumerate() {
            if self.tier.is_some() && element.patterns().is_empty() {
                ways = self.extend(ways, |demands| self.run_of(&self.stretch, demands))?;
            }
            let beyond = outwards.get(position + 1).and_then(|next| next.as_segment());
            ways = self.extend(ways, |demands| self.element(element, beyond, demands))?;
        }
        Ok(ways)
    }

    fn element(
        &self,
        element: &Element,
        beyond: Option<&Segment>,
        demands: Demands,
    ) -> Result<Ways> {
        let asking = |more: Demands| Ways::from([(demands | more, Regex::empty())]);
        let mut ways = Ways::new();
        match element {
            Element::WordEdge => return Ok(asking(Demands::EDGE)),
            Element::MorphemeEdge => return Ok(asking(Demands::MORPHEME)),
            Element::SyllableEdge => return Ok(asking(Demands::SYLLABLE)),
            Element::Stretch if self.tier.is_some() => return Ok(asking(Demands::NONE)),
            Element::Stretch => return self.run_of(&self.stretch_before(beyond), demands),
            Element::Repeated(pattern) => {
                return self.repeated(demands, |at| self.pattern(pattern, at));
            }
            Element::Segment(segment) => {
                let mut symbols = self.lowering.bound_members(segment, self.binding)?;
                if let Some(tier) = &self.tier {
                    symbols.retain(|symbol| tier.binary_search(symbol).is_ok());
                }
                return Ok(self.one_of(symbols, demands));
            }
            Element::Syllable(syllable) => {
                for (before, body) in syllables::shapes(self.lowering, *syllable) {
                    let (near, body, far) = match self.side {
                        Side::Left => (Demands::SYLLABLE, body.reversed(), before),
                        Side::Right => (before, body, Demands::SYLLABLE),
                    };
                    add(&mut ways, far, self.juncture(demands | near).then(body));
                }
            }
            Element::Optional(_) | Element::Choice(_) => {
                let mut options: BTreeMap<Demands, Vec<Regex>> = BTreeMap::new();
                for pattern in element.patterns() {
                    for (end, read) in self.pattern(pattern, demands)? {
                        options.entry(end).or_default().push(read);
                    }
                }
                ways.extend(options.into_iter().map(|(end, reads)| (end, Regex::choice(reads))));
                if matches!(element, Element::Optional(_)) {
                    add(&mut ways, demands, Regex::empty());
                }
            }
        }
        Ok(ways)
    }

    /// What `…` may hold. It stops at the nearest segment that could give a variable its value.
    fn stretch_before(&self, beyond: Option<&Segment>) -> Vec<Symbol> {
        let mut stretch = self.stretch.clone();
        if let Some(trigger) = beyond.filter(|segment| super::binds_alone(self.clause, segment)) {
            let triggers = self.lowering.possible_members(trigger);
            stretch.retain(|symbol| triggers.binary_search(symbol).is_err());
        }
        stretch
    }

    fn one_of(&self, mut symbols: Vec<Symbol>, demands: Demands) -> Ways {
        if demands.has(Demands::FIRST) && matches!(self.start, Start::Trusting(_)) {
            symbols.retain(|&symbol| self.lowering.segments.is_segment(symbol));
        }
        let mut ways = Ways::new();
        add(&mut ways, Demands::NONE, self.juncture(demands).then(Regex::set(symbols)));
        ways
    }

    fn run_of(&self, symbols: &[Symbol], demands: Demands) -> Result<Ways> {
        self.lowering.spend(symbols.len())?;
        self.repeated(demands, |at| Ok(self.one_of(symbols.to_vec(), at)))
    }

    /// The juncture before a segment.
    fn juncture(&self, demands: Demands) -> Regex {
        match self.start {
            _ if !demands.has(Demands::FIRST) => self.junctures.inner(demands),
            Start::Reading(met) => self.junctures.inner(demands - Demands::FIRST - met),
            Start::Trusting(met) if met.has(demands - Demands::FIRST) => Regex::empty(),
            Start::Trusting(_) => Regex::never(),
        }
    }

    /// The juncture after the last segment.
    fn end(&self, demands: Demands) -> Regex {
        match self.start {
            _ if !demands.has(Demands::FIRST) => self.junctures.outer(demands),
            Start::Reading(met) => self.junctures.outer(demands - Demands::FIRST - met),
            Start::Trusting(_) => self.juncture(demands).then(self.junctures.outside.clone()),
        }
    }

    /// Each way, followed by each way that `next` goes on from its end.
    fn extend(&self, ways: Ways, next: impl Fn(Demands) -> Result<Ways>) -> Result<Ways> {
        let mut longer = Ways::new();
        for (middle, first) in ways {
            for (end, second) in next(middle)? {
                add(&mut longer, end, first.clone().then(second));
            }
        }
        longer.values().try_for_each(|read| self.lowering.measure(read))?;
        Ok(longer)
    }

    /// Any number of rounds. Each set of demands that a round can end with has an equation, for
    /// going round again or stopping, and these are solved by elimination.
    fn repeated(&self, demands: Demands, round: impl Fn(Demands) -> Result<Ways>) -> Result<Ways> {
        struct Equation {
            from: Demands,
            again: Ways,
            stop: Ways,
        }
        let mut equations: Vec<Equation> = Vec::new();
        let mut unseen = vec![demands];
        while let Some(from) = unseen.pop() {
            if equations.iter().all(|equation| equation.from != from) {
                let again = round(from)?;
                unseen.extend(again.keys());
                equations.push(Equation {
                    from,
                    again,
                    stop: Ways::from([(from, Regex::empty())]),
                });
            }
        }
        let mut solution = Ways::new();
        while let Some(Equation { from, mut again, mut stop }) = equations.pop() {
            let rounds = again.remove(&from).map_or_else(Regex::empty, Regex::star);
            for read in again.values_mut().chain(stop.values_mut()) {
                *read = rounds.clone().then(read.clone());
                self.lowering.measure(read)?;
            }
            for earlier in &mut equations {
                let Some(first) = earlier.again.remove(&from) else { continue };
                for (own, theirs) in [(&again, &mut earlier.again), (&stop, &mut earlier.stop)] {
                    for (&end, second) in own {
                        add(theirs, end, first.clone().then(second.clone()));
                    }
                }
            }
            solution = stop;
        }
        Ok(solution)
    }
}

fn add(ways: &mut Ways, end: Demands, read: Regex) {
    if !read.is_never() {
        let all = ways.remove(&end).unwrap_or_else(Regex::never).or(read);
        ways.insert(end, all);
    }
}
