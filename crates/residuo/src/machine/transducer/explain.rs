//! The steps of a transducer on one word that do more than copy.

use super::written;
use crate::report::listed;
use crate::symbol::{StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Support, Transducer};

/// How many steps an explanation names.
const STEPS_SHOWN: usize = 12;

/// Why `input` gets its output from `machine`, or has none.
pub(crate) fn explain(machine: &Transducer, input: &[Symbol], names: Names<'_>) -> String {
    let place = |state: StateId| match machine.label(state) {
        "" => format!("in state {}", state.0),
        label => format!("in state [{label}]"),
    };
    let writes = |output: &[Symbol]| format!("writes {}", written(machine, output, names));
    let mut numbered: Vec<(usize, Symbol)> = (1..).zip(input.iter().copied()).collect();
    machine.direction().orient(&mut numbered);

    let mut state = Transducer::START;
    let mut output = Vec::new();
    let mut steps = Vec::new();
    if !machine.opening().is_empty() {
        steps.push((format!("the start {}", writes(machine.opening())), Support::Attested));
    }
    for (position, symbol) in numbered {
        output.clear();
        let name = names.item(symbol);
        let Some(step) = machine.step(state, symbol, &mut output) else {
            let missing = format!("{name} (symbol {position}) {}", place(state));
            return format!("no output: there is no transition for {missing}");
        };
        if output != [symbol] || step.support == Support::Guessed {
            let action = if output == [symbol] { "is copied".to_owned() } else { writes(&output) };
            steps.push((format!("{name} {} {action}", place(state)), step.support));
        }
        state = step.target;
    }
    let Some(ending) = machine.ending(state) else {
        return format!("no output: a word cannot end {}", place(state));
    };
    let output = machine.output(ending.output);
    if !output.is_empty() || ending.support == Support::Guessed {
        steps.push((format!("the end {} {}", place(state), writes(output)), ending.support));
    }
    if steps.is_empty() {
        return "every symbol is copied".to_owned();
    }
    let hides_a_guess = steps.iter().skip(STEPS_SHOWN).any(|(_, by)| *by == Support::Guessed);
    let marked = steps.into_iter().map(|(text, support)| match support {
        Support::Attested => text,
        Support::Guessed => text + " (a guess: no training pair shows this)",
    });
    listed(marked, "; ", STEPS_SHOWN) + if hides_a_guess { ", with a guess among them" } else { "" }
}
