//! Transducers, cascades and rules as diagrams, one for each stage.

use indexmap::IndexMap;

use super::diagram::{Candidate, Label, Node, Stroke, View};
use super::key::{Coverage, shortened};
use super::page::{Page, Walk, cut};
use crate::error::within_limits;
use crate::machine::cascade::Part;
use crate::machine::outline::{Action, Outline, StateOutline, minimal_for_display, state_title};
use crate::machine::rules::{Boundaries, Rules};
use crate::machine::{Exceptions, Machine, Mapping};
use crate::report::counted;
use crate::symbol::{StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Arc, Direction, Support, Transducer};
use crate::{Model, Result};

/// The most stages that get a diagram.
const MOST_STAGES: usize = 12;
/// A machine of more states than this gets arrows that stand for all other symbols.
const MOST_STATES_IN_FULL: usize = 3;
/// The most lines on one arrow.
const MOST_LINES: usize = 10;
/// The widest label from a learner that is written inside its state.
const WIDEST_STATE_LABEL: usize = 12;
/// The most states that are built in order to draw one rule.
const MOST_BUILT: usize = 20_000;
const CONVENTIONS: &str = "x → y reads x and writes y, ∅ is nothing, and a symbol alone is copied.";
const DOTTED: &str = "A dotted arrow is for any other symbol, which the next state then reads.";

/// What gets one heading: a rule, or one transducer of a cascade.
struct Stage {
    title: Option<String>,
    /// One machine; or two for a rule that looks far in both directions; or none if too large.
    machines: Vec<Transducer>,
}

/// Stages that the inputs of some exceptions bypass.
type Run = (Exceptions, Vec<Stage>);

/// The stages for the path of a `word`, or else for the whole picture.
fn runs(model: &Model, word: Option<&[Symbol]>, page: &Page<'_>) -> Result<Vec<Run>> {
    if let Machine::Rules(Rules { rules, inventory }) = model.machine() {
        let room = page.context.with_max_states(MOST_BUILT);
        // Each rule is drawn by itself, and one that need not wait on unknown symbols is smaller.
        let mut inventory = inventory.clone();
        inventory.closed |=
            word.unwrap_or_default().iter().all(|it| it.index() < model.alphabet.len());
        if inventory.boundaries == Boundaries::Dropped {
            inventory.boundaries = Boundaries::Kept;
        }
        let mut stages = Vec::new();
        for (rule, number) in rules.iter().zip(1..=MOST_STAGES + 1) {
            let mut alone = Rules { rules: vec![rule.clone()], inventory: inventory.clone() };
            let title = alone.summary(page.names).replacen('1', &number.to_string(), 1);
            // A picture shows what an optional rule does where it applies.
            alone.rules[0].rate = rule.rate.filter(|_| word.is_some());
            let machines = within_limits(alone.stages(&model.alphabet, &room))?.unwrap_or_default();
            stages.push(Stage { title: Some(title), machines });
        }
        return Ok(vec![(model.exceptions.clone(), stages)]);
    }
    let mut numbers = (1..).take_while(|_| matches!(model.machine(), Machine::Cascade(_)));
    let mut stage = |machine| {
        let title = numbers.next().map(|number| format!("Stage {number}"));
        Stage { title, machines: vec![machine] }
    };
    let run = |part: Part| (part.exceptions, part.stages.into_iter().map(&mut stage).collect());
    Ok(model.parts(page.context)?.into_iter().map(run).collect())
}

/// Heads a stage, and gives its machine if it can be drawn.
fn begin<'a>(stage: &'a Stage, page: &mut Page<'_>) -> Option<&'a Transducer> {
    stage.title.iter().for_each(|title| page.heading(title));
    let [machine] = &stage.machines[..] else {
        page.note("No small deterministic machine does this alone, so it is not drawn.");
        return None;
    };
    if machine.direction() == Direction::RightToLeft {
        page.note("The arrows read the word from its last symbol to its first.");
    }
    Some(machine)
}

pub(super) fn whole(model: &Model, page: &mut Page<'_>) -> Result<()> {
    let runs = runs(model, None, page)?;
    let mut stages = runs.iter().flat_map(|(_, stages)| stages);
    for stage in stages.by_ref().take(MOST_STAGES) {
        let Some(machine) = begin(stage, page) else { continue };
        let minimal = minimal_for_display(machine, page.context)?;
        let shown = minimal.as_ref().unwrap_or(machine);
        if stage.title.is_none() && shown.state_count() < machine.state_count() {
            let states = counted(shown.state_count(), "state");
            page.note(&format!("In its minimal form, of {states}:"));
        }
        Sketch { machine: shown, names: page.names }.draw(page);
    }
    if stages.next().is_some() {
        page.omission(&format!("Only the first {MOST_STAGES} stages are drawn."));
    }
    Ok(())
}

/// Draws the word's path through each stage.
pub(super) fn path(model: &Model, mut word: Vec<Symbol>, page: &mut Page<'_>) -> Result<()> {
    let mut drawn = 0;
    for (exceptions, stages) in runs(model, Some(&word), page)? {
        if let Some(listed) = exceptions.inputs.find(&word) {
            word = exceptions.outputs[listed].to_vec();
            continue;
        }
        for stage in &stages {
            drawn += 1;
            if drawn > MOST_STAGES {
                page.omission(&format!("Only the first {MOST_STAGES} stages are drawn."));
                return Ok(());
            }
            let through = |word: Vec<Symbol>, machine: &Transducer| machine.apply(&word);
            let output = stage.machines.iter().try_fold(word.clone(), through);
            if let Some(machine) = begin(stage, page) {
                // The minimal machine has the states of the whole picture, but knows no new symbols.
                let minimal = minimal_for_display(machine, page.context)?;
                let minimal = minimal.filter(|minimal| minimal.apply(&word) == output);
                Sketch { machine: minimal.as_ref().unwrap_or(machine), names: page.names }
                    .follow(word, page);
            }
            let Some(output) = output.filter(|_| !stage.machines.is_empty()) else { return Ok(()) };
            word = output;
        }
    }
    Ok(())
}

/// What an arrow will say.
enum Arrow<'a> {
    Groups(Vec<(Action<'a>, Vec<&'a Arc>, Coverage)>),
    /// Any other symbol writes this, and is then read by the arrow's target.
    Otherwise(&'a [Symbol]),
}

type Arrows<'a> = Vec<Candidate<Arrow<'a>>>;

struct Sketch<'a> {
    machine: &'a Transducer,
    names: Names<'a>,
}

impl<'a> Sketch<'a> {
    fn draw(&self, page: &mut Page<'_>) {
        let outline = Outline::new(self.machine, self.machine.state_count() <= MOST_STATES_IN_FULL);
        let total = self.machine.input_symbols().len();
        let arrows = |state| self.arrows(state, &outline, total);
        let view = View::grow(&[Transducer::START], page.most, arrows);
        let mut diagram =
            view.into_diagram(|state| self.node(state, true), |arrow| self.label(arrow, page));
        diagram.start_at(0, self.opening());
        page.machine(diagram, self.machine.state_count(), "first");
    }

    fn arrows(&self, state: StateId, outline: &Outline<'a>, total: usize) -> Arrows<'a> {
        let StateOutline { mut groups, held, .. } = outline.state(state);
        groups.sort_by_cached_key(|_, arcs| std::cmp::Reverse(arcs.len()));
        let sizes: Vec<usize> = groups.values().map(Vec::len).collect();
        let coverages = Coverage::of(&sizes, self.machine.arcs(state).len(), total);
        let mut parallel: IndexMap<StateId, Vec<_>> = IndexMap::new();
        for ((action, arcs), coverage) in groups.into_iter().zip(coverages) {
            parallel.entry(arcs[0].target).or_default().push((action, arcs, coverage));
        }
        let arrow = |(target, all)| Candidate { target, weight: 0, content: Arrow::Groups(all) };
        let mut arrows: Arrows<'a> = parallel.into_iter().map(arrow).collect();
        if let Some(content) = held.map(Arrow::Otherwise) {
            arrows.push(Candidate { target: outline.busiest, weight: 1, content });
        }
        arrows
    }

    fn label(&self, arrow: Arrow<'_>, page: &mut Page<'_>) -> Label {
        let groups = match arrow {
            Arrow::Groups(groups) => groups,
            Arrow::Otherwise(held) => {
                page.explain(DOTTED);
                let writing = format!("otherwise, write {}", self.written(held));
                let text = if held.is_empty() { "otherwise".to_owned() } else { writing };
                return Label::new(text, Stroke::Otherwise);
            }
        };
        let is_guess = |arcs: &[&Arc]| arcs.iter().all(|arc| arc.support == Support::Guessed);
        let all_guessed = groups.iter().all(|(_, arcs, _)| is_guess(arcs));
        let mut lines = Vec::new();
        for (action, arcs, coverage) in groups.iter().take(MOST_LINES + 1) {
            let symbols: Vec<Symbol> = arcs.iter().map(|arc| arc.input).collect();
            let mut own = page.key.label(&symbols, *coverage);
            let last = own.last_mut().expect("a label has a line");
            last.push_str(&self.rewriting(*action, arcs, page));
            if is_guess(arcs) && !all_guessed {
                page.explain("A question mark follows a guess.");
                last.push_str(" ?");
            }
            lines.append(&mut own);
        }
        let stroke = if all_guessed { Stroke::Guess } else { Stroke::Plain };
        Label { lines: cut(lines.into_iter(), MOST_LINES), stroke, traffic: 0.0 }
    }

    /// What follows the symbols of a group in its label.
    fn rewriting(&self, action: Action<'_>, arcs: &[&Arc], page: &mut Page<'_>) -> String {
        page.explain(CONVENTIONS);
        match (action, self.machine.direction()) {
            (Action::Copy([], _), _) => String::new(),
            (Action::Copy(before, _), direction) if arcs.len() > 1 => {
                let mut parts = [self.written(before), "itself".to_owned()];
                direction.orient(&mut parts);
                format!(" → {}", parts.join(" + "))
            }
            _ => format!(" → {}", self.written(self.machine.output(arcs[0].output))),
        }
    }

    fn written(&self, output: &[Symbol]) -> String {
        let mut output = output.to_vec();
        self.machine.direction().orient(&mut output);
        match output[..] {
            [] => "∅".to_owned(),
            [only] => shortened(self.names.symbol(only)),
            _ => shortened(&self.names.quote_output(&output)),
        }
    }

    fn opening(&self) -> Label {
        match self.machine.opening() {
            [] => Label::default(),
            output => Label::new(format!("start → {}", self.written(output)), Stroke::Plain),
        }
    }

    /// A state, with what it writes at the end of a word if the word `may_end` there.
    fn node(&self, state: StateId, may_end: bool) -> Node {
        let mut lines = vec![state_title(self.machine, state, WIDEST_STATE_LABEL)];
        let ending = self.machine.ending(state).filter(|_| may_end);
        let output = ending.map(|ending| self.machine.output(ending.output)).unwrap_or_default();
        lines.extend((!output.is_empty()).then(|| format!("end → {}", self.written(output))));
        Node::state(lines, ending.is_some())
    }

    fn follow(&self, mut word: Vec<Symbol>, page: &mut Page<'_>) {
        self.machine.direction().orient(&mut word);
        let mut states = vec![Transducer::START];
        let mut steps = Vec::new();
        for &symbol in &word {
            let mut output = Vec::new();
            let from = states[steps.len()];
            let Some(step) = self.machine.step(from, symbol, &mut output) else { break };
            states.push(step.target);
            steps.push((output, step.support));
        }
        let step = |at: usize| {
            let (output, support) = &steps[at];
            let mut text = shortened(self.names.symbol(word[at]));
            if *output != [word[at]] {
                text += &format!(" → {}", self.written(output));
            }
            let stroke = if *support == Support::Guessed { Stroke::Guess } else { Stroke::Plain };
            Label::new(text, stroke)
        };
        let read = steps.len();
        let walk = Walk { word: &word, read, may_end: self.machine.ending(states[read]).is_some() };
        page.explain(CONVENTIONS);
        page.path(self.opening(), walk, |at| self.node(states[at], at == word.len()), step);
    }
}
