//! Rules run backwards: from a regular set of outputs to all the inputs that give one of them.
//!
//! A pass is undone in two steps. The first goes with the sweep, and guesses at each position which
//! case applies, keeping only the guesses that write one of the outputs. The second goes against
//! the sweep, where it can see what lies ahead, and keeps only the guesses that were right.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::automaton::{Automaton, State};
use super::lowered::{BREAK, Edit, UNKNOWN};
use super::matcher::Bimachine;
use super::{Rules, Segments};
use crate::acceptor::{Dfa, Nfa};
use crate::symbol::{StateId, Symbol};
use crate::transducer::Direction;
use crate::{Context, Result};

/// The most states of an automaton that follows a rule's contexts on one side.
const MOST_CONTEXT_STATES: usize = 50_000;
const DOING: &str = "undoing a rule";

/// Rules that are ready to be undone.
pub struct Inverse {
    /// The last pass first.
    passes: Vec<Undoing>,
    /// The boundary that is removed after the last rule.
    dropped: Option<Symbol>,
}

struct Undoing {
    machine: Bimachine,
    is_optional: bool,
    /// The size of the alphabet over which the pass was lowered.
    known: usize,
}

/// A point in the sweep.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    /// How far the outputs have been matched.
    written: StateId,
    behind: State,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    /// Between two symbols, where a case may apply.
    Choosing,
    /// Before a symbol that is copied.
    Copying,
    /// Inside a target.
    Filling { case: usize, slot: usize },
}

/// A way to reach a point from an earlier one.
enum Link {
    Read(Symbol),
    /// The guess that this is the first case to match, or that none applies.
    Guess(Option<usize>),
}

impl Inverse {
    /// Compiles rules over the alphabet of `segments`.
    pub fn new(rules: &Rules, segments: &Segments<'_>, context: &Context) -> Result<Self> {
        let known = segments.alphabet.len();
        let mut passes = Vec::new();
        for (rule, lowered) in rules.rules.iter().zip(rules.lowered(segments)?) {
            for pass in lowered.passes() {
                let mut machine = Bimachine::new(pass, known, Bimachine::direction_of(pass));
                machine.behind.complete(MOST_CONTEXT_STATES, context)?;
                machine.ahead.complete(MOST_CONTEXT_STATES, context)?;
                let is_optional = rule.rate.is_some() && std::ptr::eq(pass, &lowered.main);
                passes.push(Undoing { machine, is_optional, known });
            }
        }
        passes.reverse();
        Ok(Self {
            passes,
            dropped: segments.morpheme_boundary.filter(|_| rules.last_pass(segments).is_some()),
        })
    }

    /// Every word to which the rules can give one of `outputs`. It may be an infinite set.
    ///
    /// Words are made of the first `symbols` symbols, which may run past the rules' alphabet.
    pub fn inputs(&self, outputs: &Dfa, symbols: usize, context: &Context) -> Result<Dfa> {
        let outputs = outputs.as_nfa();
        let kept = outputs.transitions().filter(|&(_, symbol, _)| Some(symbol) != self.dropped);
        let loops = outputs.states().filter_map(|state| Some((state, self.dropped?, state)));
        let mut words =
            outputs.with_transitions(kept.chain(loops).collect()).minimal_dfa(context)?;
        // Automata have no room for `BREAK`, so in them it is the symbol after the last.
        let syllable_break = Symbol::new(symbols);
        for pass in &self.passes {
            words = pass.inputs(words, syllable_break, context)?;
        }
        let words = words.as_nfa();
        let unbroken = words.transitions().filter(|&(_, symbol, _)| symbol != syllable_break);
        words.with_transitions(unbroken.collect()).minimal_dfa(context)
    }
}

impl Undoing {
    fn inputs(&self, mut outputs: Dfa, syllable_break: Symbol, context: &Context) -> Result<Dfa> {
        let is_mirrored = self.machine.direction == Direction::RightToLeft;
        if is_mirrored {
            outputs = outputs.as_nfa().reverse().minimal_dfa(context)?;
        }
        let mut sweep = Guesses {
            pass: self,
            outputs: &outputs,
            syllable_break,
            points: IndexSet::default(),
            links: Vec::new(),
        };
        sweep.make(context)?;
        let against_sweep = sweep.checked(context)?.trim();
        if is_mirrored { against_sweep } else { against_sweep.reverse() }.minimal_dfa(context)
    }
}

/// Every way in which a sweep could write one of the outputs, whatever lies ahead.
struct Guesses<'a> {
    pass: &'a Undoing,
    outputs: &'a Dfa,
    syllable_break: Symbol,
    points: IndexSet<Point, FxBuildHasher>,
    /// For each point, the links that lead to it, each with the point that it leaves.
    links: Vec<Vec<(usize, Link)>>,
}

impl Guesses<'_> {
    fn make(&mut self, context: &Context) -> Result<()> {
        let Some(written) = self.outputs.start() else { return Ok(()) };
        self.points.insert(Point { written, behind: Automaton::START, stage: Stage::Choosing });
        self.links.push(Vec::new());
        let (mut source, mut made) = (0, 0);
        while let Some(&point) = self.points.get_index(source) {
            for (link, target) in self.onwards(point) {
                let target = self.points.insert_full(target).0;
                self.links.resize_with(self.points.len(), Vec::new);
                self.links[target].push((source, link));
                made += 1;
            }
            context.check_size(DOING, self.points.len(), made)?;
            source += 1;
        }
        Ok(())
    }

    fn onwards(&self, point: Point) -> Vec<(Link, Point)> {
        let mut moves: Vec<(Link, Option<Point>)> = Vec::new();
        match point.stage {
            Stage::Choosing => {
                moves.push((Link::Guess(None), Some(Point { stage: Stage::Copying, ..point })));
                let behind = &self.pass.machine.behind;
                for case in behind.cases(behind.verdict(point.behind)).ones() {
                    let next = match &self.pass.machine.edits[case] {
                        Edit::Insert(symbols) => self.after(point, None, symbols, Stage::Copying),
                        Edit::Rewrite(_) => {
                            Some(Point { stage: Stage::Filling { case, slot: 0 }, ..point })
                        }
                    };
                    moves.push((
                        Link::Guess(Some(case)),
                        next.filter(|next| self.is_promising(*next)),
                    ));
                }
            }
            Stage::Copying => {
                for &(symbol, _) in self.outputs.as_nfa().arcs(point.written) {
                    let symbol = self.as_in_rules(symbol);
                    moves.push((
                        Link::Read(symbol),
                        self.after(point, Some(symbol), &[symbol], Stage::Choosing),
                    ));
                }
            }
            Stage::Filling { case, slot } => {
                let Edit::Rewrite(slots) = &self.pass.machine.edits[case] else {
                    return Vec::new();
                };
                let (entries, is_last) = (&slots[slot], slot + 1 == slots.len());
                let stage =
                    if is_last { Stage::Choosing } else { Stage::Filling { case, slot: slot + 1 } };
                let mut output = Vec::new();
                for symbol in entries.iter().flat_map(|(symbol, _)| self.meant_by(*symbol)) {
                    output.clear();
                    self.pass.machine.write_slot(entries, symbol, &mut output);
                    moves.push((
                        Link::Read(symbol),
                        self.after(point, Some(symbol), &output, stage),
                    ));
                }
                for &symbol in self.pass.machine.between.iter().filter(|_| slot > 0) {
                    moves.push((
                        Link::Read(symbol),
                        self.after(point, Some(symbol), &[symbol], point.stage),
                    ));
                }
            }
        }
        moves.into_iter().filter_map(|(link, next)| Some((link, next?))).collect()
    }

    /// Whether the first slot of a case could write what comes next. Few of many cases can.
    fn is_promising(&self, point: Point) -> bool {
        let Stage::Filling { case, .. } = point.stage else { return true };
        let Edit::Rewrite(slots) = &self.pass.machine.edits[case] else { return true };
        let fits = |output: &[Symbol]| {
            output.contains(&UNKNOWN) || self.follow(point.written, output).is_some()
        };
        slots[0].iter().any(|(_, output)| fits(output))
    }

    /// The point after reading and writing these symbols, if an output goes on so.
    fn after(
        &self,
        point: Point,
        read: Option<Symbol>,
        output: &[Symbol],
        stage: Stage,
    ) -> Option<Point> {
        let written = self.follow(point.written, output)?;
        let machine = &self.pass.machine;
        let seen = if machine.iterates { output } else { read.as_slice() };
        let behind =
            seen.iter().fold(point.behind, |state, &symbol| next(&machine.behind, state, symbol));
        Some(Point { written, behind, stage })
    }

    fn follow(&self, state: StateId, output: &[Symbol]) -> Option<StateId> {
        output
            .iter()
            .try_fold(state, |state, &symbol| self.outputs.next(state, self.as_in_automata(symbol)))
    }

    /// The automaton of the inputs, read against the sweep, on which every guess was right.
    fn checked(&self, context: &Context) -> Result<Nfa> {
        let is_end = |point: &Point| {
            point.stage == Stage::Copying && self.outputs.as_nfa().is_accepting(point.written)
        };
        let ends: Vec<usize> =
            (0..self.points.len()).filter(|&it| is_end(&self.points[it])).collect();
        let starts = ends.into_iter().map(|end| (end, Automaton::START));
        Nfa::explore(starts, DOING, context, |&(point, ahead), arcs| {
            let mut places = vec![point];
            for (earlier, link) in &self.links[point] {
                if let Link::Guess(guess) = link {
                    let first = self
                        .pass
                        .machine
                        .case(self.points[*earlier].behind, self.pass.machine.ahead.verdict(ahead));
                    if *guess == first || (guess.is_none() && self.pass.is_optional) {
                        places.push(*earlier);
                    }
                }
            }
            for (earlier, link) in places.iter().flat_map(|&place| &self.links[place]) {
                if let Link::Read(symbol) = *link {
                    let ahead = next(&self.pass.machine.ahead, ahead, symbol);
                    arcs.push((self.as_in_automata(symbol), (*earlier, ahead)));
                }
            }
            places.contains(&0)
        })
    }

    /// The symbols that a slot's entry stands for.
    fn meant_by(&self, entry: Symbol) -> Vec<Symbol> {
        match entry {
            UNKNOWN => (self.pass.known..self.syllable_break.index()).map(Symbol::new).collect(),
            _ => vec![entry],
        }
    }

    fn as_in_rules(&self, symbol: Symbol) -> Symbol {
        if symbol == self.syllable_break { BREAK } else { symbol }
    }

    fn as_in_automata(&self, symbol: Symbol) -> Symbol {
        if symbol == BREAK { self.syllable_break } else { symbol }
    }
}

fn next(complete: &Automaton, state: State, symbol: Symbol) -> State {
    complete.after(state, complete.partition().class(symbol))
}
