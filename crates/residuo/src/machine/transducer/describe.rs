//! A transducer as a table that fits on a screen.
//!
//! The table is of the minimal machine. Symbols that do the same share a row, and a state that
//! mostly acts as the busiest state does lists only where it differs.

use serde_json::{Value, json};

use super::outline::{Action, Outline, StateOutline, minimal_for_display};
use super::written;
use crate::Message;
use crate::machine::ShowOptions;
use crate::report::{counted, listed, table_start};
use crate::symbol::{StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Arc, Direction, Support, Transducer};
use crate::{Context, Report, Result};

/// The most transitions that the JSON lists without `--all`.
const MAX_LISTED: usize = 10_000;
const STATES_SHOWN: usize = 24;
const ROWS_SHOWN: usize = 40;
const SYMBOLS_SHOWN: usize = 48;
const SYMBOLS_PER_LINE: usize = 16;

pub(super) fn describe(
    machine: &Transducer,
    names: Names<'_>,
    options: &ShowOptions,
    context: &Context,
) -> Result<Report> {
    let mut report = Report::default();
    let has_fallbacks = machine.states().any(|state| machine.fallback(state).is_some());
    let minimal = minimal_for_display(machine, context)?;
    let shown = minimal.as_ref().unwrap_or(machine);
    report.say(
        "Shown",
        match &minimal {
            Some(minimal) => format!(
                "its minimal form, of {}; ? marks a guess",
                counted(minimal.state_count(), "state")
            ),
            None => "as stored, being too large to minimise here; a symbol with no row is guessed"
                .to_owned(),
        },
    );
    if has_fallbacks
        && machine
            .step(Transducer::START, Symbol::new(names.alphabet.len()), &mut Vec::new())
            .is_some()
    {
        report.say("Unknown", "a symbol that training never saw is copied, as a guess");
    }
    if !shown.opening().is_empty() {
        report.say(
            "Opening",
            format!("writes {} before reading anything", written(shown, shown.opening(), names)),
        );
    }
    let sheet = Sheet { machine: shown, names, options, outline: Outline::new(shown, options.all) };
    report.block(sheet.text());
    report.fact("direction", json!(machine.direction()));
    report.fact("minimal_states", minimal.as_ref().map(Transducer::state_count));
    if shown.arc_count() <= options.at_most(MAX_LISTED) {
        report.fact("shown", as_json(shown, names));
    }
    Ok(report)
}

fn as_json(machine: &Transducer, names: Names<'_>) -> Value {
    let spell = |symbols: &[Symbol]| {
        symbols.iter().map(|&symbol| names.alphabet.name(symbol)).collect::<Vec<_>>()
    };
    let arc = |arc: &Arc| {
        let (input, output) = (names.alphabet.name(arc.input), spell(machine.output(arc.output)));
        json!({"input": input, "output": output, "target": arc.target, "guessed": arc.support == Support::Guessed})
    };
    let state = |state| {
        let ending = machine.ending(state).map(|ending| spell(machine.output(ending.output)));
        json!({"label": machine.label(state), "arcs": machine.arcs(state).iter().map(arc).collect::<Vec<_>>(), "ending": ending})
    };
    json!({"opening": spell(machine.opening()), "states": machine.states().map(state).collect::<Vec<_>>()})
}

struct Sheet<'a> {
    machine: &'a Transducer,
    names: Names<'a>,
    options: &'a ShowOptions,
    outline: Outline<'a>,
}

impl Sheet<'_> {
    fn text(&self) -> Message {
        let mut rows = vec![["State", "Reads", "Writes", "Goes to"].map(str::to_owned)];
        let most = self.options.at_most(STATES_SHOWN);
        for state in self.machine.states().take(most) {
            let mut own = self.rows(state);
            let most = self.options.at_most(ROWS_SHOWN);
            if own.len() > most {
                let note = format!("and {} more rows (--all)", own.len() - most);
                own.truncate(most);
                own.push([note, String::new(), String::new()]);
            }
            let mut title = match self.machine.label(state) {
                "" => state.0.to_string(),
                label => format!("{} [{label}]", state.0),
            };
            rows.extend(own.into_iter().map(|[reads, writes, target]| {
                [std::mem::take(&mut title), reads, writes, target]
            }));
        }
        table_start(&rows, self.machine.state_count().saturating_sub(most), "state")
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
            let reads = if guesses == 0 {
                "(the rest)".to_owned()
            } else {
                format!("(the rest; {guesses} of {}?)", usual.len())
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
        match (first, self.machine.direction()) {
            ([], _) => next.to_owned(),
            (_, Direction::LeftToRight) => {
                format!("{} + {next}", written(self.machine, first, self.names))
            }
            (_, Direction::RightToLeft) => {
                format!("{next} + {}", written(self.machine, first, self.names))
            }
        }
    }

    fn symbol_lines(&self, arcs: &[&Arc]) -> Vec<String> {
        let most = self.options.at_most(SYMBOLS_SHOWN);
        let name =
            |arc: &&Arc| format!("{}{}", self.names.symbol(arc.input), guess_mark(arc.support));
        let lines = arcs[..arcs.len().min(most)].chunks(SYMBOLS_PER_LINE);
        let mut lines: Vec<String> =
            lines.map(|line| listed(line.iter().map(name), " ", SYMBOLS_PER_LINE)).collect();
        lines
            .extend((arcs.len() > most).then(|| format!("and {} more (--all)", arcs.len() - most)));
        lines
    }
}

fn guess_mark(support: Support) -> &'static str {
    if support == Support::Guessed { "?" } else { "" }
}
