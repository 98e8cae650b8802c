//! A transducer as a table that fits on a screen.
//!
//! The table is of the minimal machine. Symbols that do the same share a row, and a state that
//! mostly acts as the busiest state does lists only where it differs.

use std::cell::Cell;

use serde_json::{Value, json};

use super::outline::{Action, Outline, StateOutline, minimal_for_display, state_title};
use super::written;
use crate::machine::ShowOptions;
use crate::report::{counted, table_start};
use crate::symbol::{StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Arc, OTHER, Support, Transducer};
use crate::{Context, Message, Report, Result};

const STATES_SHOWN: usize = 24;
const ROWS_SHOWN: usize = 40;
const SYMBOLS_SHOWN: usize = 48;
const SYMBOLS_PER_LINE: usize = 16;

/// Adds the table to `report`, and gives the minimal machine if that is what it shows.
pub(crate) fn tabulate(
    machine: &Transducer,
    names: Names<'_>,
    options: &ShowOptions,
    context: &Context,
    report: &mut Report,
) -> Result<Option<Transducer>> {
    let minimal = minimal_for_display(machine, context)?;
    let shown = minimal.as_ref().unwrap_or(machine);
    if minimal.is_some() {
        let states = counted(shown.state_count(), "state");
        report.say("Shown", format!("its minimal form, of {states}; ? marks a guess"));
    } else {
        let why = "as stored, being too large to minimise here; a symbol with no row is guessed";
        report.say("Shown", why);
    }
    if machine.step(Transducer::START, OTHER, &mut Vec::new()).is_some() {
        report.say("Unknown", "a symbol that training never saw is copied, as a guess");
    }
    if !shown.opening().is_empty() {
        let opening = written(shown, shown.opening(), names);
        report.say("Opening", format!("writes {opening} before reading anything"));
    }
    let outline = Outline::new(shown, options.all);
    report
        .block(StateTable { machine: shown, names, options, outline, is_cut: false.into() }.text());
    Ok(minimal)
}

pub(super) fn as_json(machine: &Transducer, names: Names<'_>) -> Value {
    let spell = |symbols: &[Symbol]| {
        symbols.iter().map(|&symbol| names.alphabet.name(symbol)).collect::<Vec<_>>()
    };
    let arc = |arc: &Arc| {
        let input = names.alphabet.name(arc.input);
        let output = spell(machine.output(arc.output));
        let guessed = arc.support == Support::Guessed;
        json!({"input": input, "output": output, "target": arc.target, "guessed": guessed})
    };
    let state = |state| {
        let ending = machine.ending(state).map(|ending| spell(machine.output(ending.output)));
        json!({"label": machine.label(state), "arcs": machine.arcs(state).iter().map(arc).collect::<Vec<_>>(), "ending": ending})
    };
    json!({"opening": spell(machine.opening()), "states": machine.states().map(state).collect::<Vec<_>>()})
}

struct StateTable<'a> {
    machine: &'a Transducer,
    names: Names<'a>,
    options: &'a ShowOptions,
    outline: Outline<'a>,
    /// Whether some rows or symbols have been left out.
    is_cut: Cell<bool>,
}

impl StateTable<'_> {
    fn text(&self) -> Message {
        let mut rows = vec![["State", "Reads", "Writes", "Goes to"].map(str::to_owned)];
        let most = self.options.at_most(STATES_SHOWN);
        for state in self.machine.states().take(most) {
            let mut own = self.rows(state);
            let hidden = own.len().saturating_sub(self.options.at_most(ROWS_SHOWN));
            if hidden > 0 {
                own.truncate(ROWS_SHOWN);
                own.push([format!("and {hidden} more rows"), String::new(), String::new()]);
                self.is_cut.set(true);
            }
            let mut title = state_title(self.machine, state, usize::MAX);
            for [reads, writes, target] in own {
                rows.push([std::mem::take(&mut title), reads, writes, target]);
            }
        }
        let hidden = self.machine.state_count().saturating_sub(most);
        let mut text = table_start(&rows, hidden, "state");
        if hidden == 0 && self.is_cut.get() {
            text.push(message!("\n(" [all] " lists them all)"));
        }
        text
    }

    fn rows(&self, state: StateId) -> Vec<[String; 3]> {
        let machine = self.machine;
        let StateOutline { groups, held, usual } = self.outline.state(state);
        let mut rows = Vec::new();
        for (action, arcs) in &groups {
            let writes = match *action {
                Action::Copy([], _) => "itself".to_owned(),
                Action::Copy(before, _) if arcs.len() > 1 => self.beside(before, "itself"),
                _ => written(machine, machine.output(arcs[0].output), self.names),
            };
            let mut cells = [writes, arcs[0].target.0.to_string()];
            for line in self.symbol_lines(arcs) {
                let [writes, target] = std::mem::take(&mut cells);
                rows.push([line, writes, target]);
            }
        }
        if let Some(held) = held {
            let guesses = usual.iter().filter(|arc| arc.support == Support::Guessed).count();
            let reads = match guesses {
                0 => "(the rest)".to_owned(),
                _ => format!("(the rest; {guesses} of {}?)", usual.len()),
            };
            let as_busiest = format!("as in {}", self.outline.busiest.0);
            rows.push([reads, self.beside(held, &as_busiest), as_busiest]);
        }
        rows.extend(machine.ending(state).map(|ending| {
            let reads = format!("(the end){}", guess_mark(ending.support));
            [reads, written(machine, machine.output(ending.output), self.names), String::new()]
        }));
        rows
    }

    /// Some output and what is written next, in the order in which they will stand.
    fn beside(&self, first: &[Symbol], next: &str) -> String {
        if first.is_empty() {
            return next.to_owned();
        }
        let mut parts = [&written(self.machine, first, self.names), next];
        self.machine.direction().orient(&mut parts);
        parts.join(" + ")
    }

    fn symbol_lines(&self, arcs: &[&Arc]) -> Vec<String> {
        let (shown, hidden) = arcs.split_at(arcs.len().min(self.options.at_most(SYMBOLS_SHOWN)));
        let name = |arc: &&Arc| self.names.item(arc.input) + guess_mark(arc.support);
        let names: Vec<String> = shown.iter().map(name).collect();
        let mut lines: Vec<_> = names.chunks(SYMBOLS_PER_LINE).map(|line| line.join(" ")).collect();
        if !hidden.is_empty() {
            lines.push(format!("and {} more", hidden.len()));
            self.is_cut.set(true);
        }
        lines
    }
}

fn guess_mark(support: Support) -> &'static str {
    if support == Support::Guessed { "?" } else { "" }
}
