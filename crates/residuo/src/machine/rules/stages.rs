//! A rule as subsequential transducers.
//!
//! A state remembers what the rule's conditions make of the symbols read so far, and holds back a
//! target until the few symbols after it have settled its fate. A condition that looks ahead along
//! a tier may never be settled, so such a rule takes two transducers: the first reads the word
//! from the other end and puts a flag before each symbol, and the second reads and drops the flags.

use std::hash::Hash;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::stems::Progress;
use super::{Output, Pass, Probe, Reach, Side, Verdict};
use crate::symbol::Symbol;
use crate::transducer::{Direction, Explorer, Support, Transducer};
use crate::{Context, Error, Result};

/// Over more symbols than this, a rule is read in the direction that holds none of them back.
const FEW_SYMBOLS: usize = 256;

/// The alphabet of the transducers, and the symbols whose arcs are no guess.
#[derive(Clone, Copy)]
pub(super) struct Symbols<'a> {
    pub count: usize,
    /// `None` for all of them.
    pub attested: Option<&'a FixedBitSet>,
}

/// The one or two transducers that compute `pass`.
pub(super) fn of(pass: Pass, symbols: Symbols<'_>, context: &Context) -> Result<Vec<Transducer>> {
    let looks_far = |pass: &Pass, side| on(pass, side).iter().any(|probe| !probe.place.is_local());
    let spares_holding = symbols.count > FEW_SYMBOLS
        && on(&pass, Side::Left).is_empty()
        && !on(&pass, Side::Right).is_empty();
    let turn = !pass.iterative
        && pass.stems.is_empty()
        && !looks_far(&pass, Side::Left)
        && (looks_far(&pass, Side::Right) || spares_holding);
    let pass = if turn { pass.mirrored() } else { pass };
    let ahead = on(&pass, Side::Right);
    let rewriting = Rewriting { pass: &pass, behind: on(&pass, Side::Left) };
    if !looks_far(&pass, Side::Right) {
        return Ok(vec![explore(&Holding { rewriting, ahead }, pass.direction, symbols, context)?]);
    }
    let verdicts = ahead.iter().flat_map(|probe| probe.verdicts.iter().chain([&probe.at_edge]));
    if verdicts.chain([&Verdict::Case(0)]).any(|&verdict| flag(verdict).index() >= symbols.count) {
        let why = "the alphabet is too small to write it as transducers";
        return Err(Error::unsupported(format!("a rule looks both ways, and {why}")));
    }
    let back = Direction::from_flag(pass.direction == Direction::LeftToRight);
    let flagging = Flagging { probes: ahead, inserts: pass.inserts };
    let first = explore(&flagging, back, symbols, context)?;
    let flags = Symbols { attested: None, ..symbols };
    Ok(vec![first, explore(&Flagged(rewriting), pass.direction, flags, context)?])
}

fn on(pass: &Pass, side: Side) -> Vec<&Probe> {
    pass.probes.iter().filter(|probe| probe.place.side == side).collect()
}

/// A transducer given by what it does in a state.
trait Steps {
    type State: Clone + Eq + Hash;

    fn start(&self) -> Self::State;

    /// Reads a symbol. One past the alphabet must be the last thing written.
    fn read(&self, state: &mut Self::State, symbol: Symbol, output: &mut Vec<Symbol>);

    fn end(&self, state: Self::State, output: &mut Vec<Symbol>);
}

fn explore(
    steps: &impl Steps,
    direction: Direction,
    symbols: Symbols<'_>,
    context: &Context,
) -> Result<Transducer> {
    let mut output = Vec::new();
    let explorer = Explorer::new(direction, &[], steps.start());
    let unnamed = |_: &_| String::new();
    explorer.run("expanding a rule", context, unnamed, |state, machine| {
        // The last symbol stands for every unknown one.
        for symbol in Symbol::all(symbols.count + 1) {
            let mut target = state.clone();
            steps.read(&mut target, symbol, &mut output);
            if symbol.index() < symbols.count {
                let attested = symbols.attested.is_none_or(|sure| sure.contains(symbol.index()));
                let support = if attested { Support::Attested } else { Support::Guessed };
                machine.arc(symbol, &output, target, support);
            } else if output.pop() == Some(symbol) {
                machine.fallback(&output, true, target);
            }
            output.clear();
        }
        steps.end(state.clone(), &mut output);
        machine.ending(&output, Support::Attested);
        output.clear();
        Ok(())
    })
}

/// What some probes make of the symbols read so far. A probe `n` steps back has `n` slots, newest
/// first, and a probe on a tier has one, which is `Skip` until it finds something.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Memory(SmallVec<[Verdict; 8]>);

impl Memory {
    fn new(probes: &[&Probe]) -> Self {
        let slots = |probe: &&Probe| match probe.place.reach {
            Reach::Step(steps) => vec![probe.at_edge; usize::from(steps)],
            Reach::Nearest => vec![probe.at_edge],
            Reach::Farthest => vec![Verdict::Skip],
        };
        Self(probes.iter().flat_map(slots).collect())
    }

    fn read(&mut self, probes: &[&Probe], symbol: Symbol) {
        let mut slots = self.0.as_mut_slice();
        for probe in probes {
            let own = slots.split_off_mut(..width(probe)).expect("slots for each probe");
            let verdict = probe.judge(symbol);
            let settled = probe.place.reach == Reach::Farthest && own[0] != Verdict::Skip;
            if verdict != Verdict::Skip && !settled {
                own.rotate_right(1);
                own[0] = verdict;
            }
        }
    }

    fn verdict(&self, probes: &[&Probe]) -> Verdict {
        let mut end = 0;
        probes.iter().fold(Verdict::Case(0), |verdict, probe| {
            end += width(probe);
            verdict.and(match self.0[end - 1] {
                Verdict::Skip => probe.at_edge,
                found => found,
            })
        })
    }
}

fn width(probe: &Probe) -> usize {
    if let Reach::Step(steps) = probe.place.reach { usize::from(steps) } else { 1 }
}

/// The part of a pass that needs only what has been read.
struct Rewriting<'a> {
    pass: &'a Pass,
    behind: Vec<&'a Probe>,
}

/// What a [`Rewriting`] remembers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct History {
    memory: Memory,
    stem: Progress,
}

impl Rewriting<'_> {
    fn start(&self) -> History {
        History { memory: Memory::new(&self.behind), stem: self.pass.stems.start() }
    }

    fn verdict(&self, history: &History) -> Verdict {
        let is_past_stem = history.stem == Progress::Past;
        if is_past_stem { history.memory.verdict(&self.behind) } else { Verdict::Fail }
    }

    /// What the next symbol, or the gap before it, becomes if `ahead` is the verdict on the rest.
    fn change(&self, history: &History, next: Option<Symbol>, ahead: Verdict) -> Option<&Output> {
        let target = match self.pass.inserts {
            true => None,
            false => Some(next.filter(|&symbol| self.pass.targets(symbol))?),
        };
        self.pass.output(target, ahead.and(self.verdict(history)))
    }

    /// Writes the next symbol and the gap before it; `None` is the end of the word.
    fn write(
        &self,
        history: &mut History,
        next: Option<Symbol>,
        ahead: Verdict,
        to: &mut Vec<Symbol>,
    ) {
        let start = to.len();
        let change = self.change(history, next, ahead);
        to.extend(change.into_iter().flatten());
        to.extend(next.filter(|_| change.is_none() || self.pass.inserts));
        if history.stem == Progress::Past {
            let seen = if self.pass.iterative { &to[start..] } else { next.as_slice() };
            seen.iter().for_each(|&symbol| history.memory.read(&self.behind, symbol));
        } else if let Some(next) = next {
            history.stem = self.pass.stems.read(history.stem, next);
        }
    }
}

/// A pass that looks only a few symbols ahead.
struct Holding<'a> {
    rewriting: Rewriting<'a>,
    ahead: Vec<&'a Probe>,
}

impl Holding<'_> {
    /// The verdict on what follows the first held symbol, or its gap, once that is settled.
    fn settle(&self, history: &History, held: &[Symbol], ended: bool) -> Option<Verdict> {
        let pass = self.rewriting.pass;
        if self.rewriting.verdict(history) == Verdict::Fail
            || !(pass.inserts || pass.targets(*held.first()?))
        {
            return Some(Verdict::Fail);
        }
        let after = &held[usize::from(!pass.inserts)..];
        let mut verdict = Verdict::Case(0);
        let mut settled = true;
        for probe in &self.ahead {
            match after.get(width(probe) - 1) {
                Some(&symbol) => verdict = verdict.and(probe.judge(symbol)),
                None if ended => verdict = verdict.and(probe.at_edge),
                None => settled = false,
            }
        }
        (settled || verdict == Verdict::Fail).then_some(verdict)
    }

    fn release(&self, (history, held): &mut (History, Output), ended: bool, to: &mut Vec<Symbol>) {
        while !held.is_empty()
            && let Some(verdict) = self.settle(history, held, ended)
        {
            self.rewriting.write(history, Some(held.remove(0)), verdict, to);
        }
    }
}

impl Steps for Holding<'_> {
    type State = (History, Output);

    fn start(&self) -> Self::State {
        (self.rewriting.start(), Output::new())
    }

    fn read(&self, state: &mut Self::State, symbol: Symbol, output: &mut Vec<Symbol>) {
        state.1.push(symbol);
        self.release(state, false, output);
    }

    fn end(&self, mut state: Self::State, output: &mut Vec<Symbol>) {
        self.release(&mut state, true, output);
        if let Some(verdict) = self.settle(&state.0, &[], true) {
            self.rewriting.write(&mut state.0, None, verdict, output);
        }
    }
}

fn flag(verdict: Verdict) -> Symbol {
    if let Verdict::Case(case) = verdict { Symbol(u32::from(case) + 1) } else { Symbol(0) }
}

/// Reads against a pass's direction, and flags each gap with the verdict of the probes that look
/// ahead from that gap, or from the symbol after it.
struct Flagging<'a> {
    probes: Vec<&'a Probe>,
    inserts: bool,
}

impl Steps for Flagging<'_> {
    /// The memory, and the next flag.
    type State = (Memory, Verdict);

    fn start(&self) -> Self::State {
        let memory = Memory::new(&self.probes);
        let verdict = memory.verdict(&self.probes);
        (memory, verdict)
    }

    fn read(&self, (memory, next): &mut Self::State, symbol: Symbol, output: &mut Vec<Symbol>) {
        output.extend([flag(*next), symbol]);
        let beyond_symbol = memory.verdict(&self.probes);
        memory.read(&self.probes, symbol);
        *next = if self.inserts { memory.verdict(&self.probes) } else { beyond_symbol };
    }

    fn end(&self, (_, next): Self::State, output: &mut Vec<Symbol>) {
        output.push(flag(next));
    }
}

/// A pass over what [`Flagging`] wrote.
struct Flagged<'a>(Rewriting<'a>);

impl Steps for Flagged<'_> {
    /// The history, and the flag if one has just been read.
    type State = (History, Option<Verdict>);

    fn start(&self) -> Self::State {
        (self.0.start(), None)
    }

    fn read(&self, (history, ahead): &mut Self::State, symbol: Symbol, output: &mut Vec<Symbol>) {
        let case = symbol.index().checked_sub(1).filter(|&case| case < self.0.pass.cases);
        match ahead.take() {
            Some(verdict) => self.0.write(history, Some(symbol), verdict, output),
            None => *ahead = Some(case.map_or(Verdict::Fail, |case| Verdict::Case(case as u8))),
        }
    }

    fn end(&self, (mut history, ahead): Self::State, output: &mut Vec<Symbol>) {
        self.0.write(&mut history, None, ahead.unwrap_or(Verdict::Fail), output);
    }
}
