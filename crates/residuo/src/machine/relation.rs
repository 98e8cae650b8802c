//! A nondeterministic transducer as a model's machine, such as a rule that foma compiled.

use super::{Kind, Mapping, Rewriter, ShowOptions, Size};
use crate::report::{counted, listed, table_start};
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::text::Names;
use crate::transducer::{Lookup, OTHER, Relation, State, Support, Transducer};
use crate::{Context, Error, Report, Result};

const ROWS_SHOWN: usize = 60;
/// How many steps an explanation names.
const STEPS_SHOWN: usize = 12;

impl Kind for Relation {
    fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        let is_listed = |symbol: &Symbol| symbol.index() < alphabet.len();
        for State { opening, ending, arcs, .. } in &self.states {
            let mut are_listed = opening.iter().chain(ending).flatten().all(is_listed);
            for step in arcs {
                let is_sound = |it: &Symbol| is_listed(it) || *it == OTHER && step.input == OTHER;
                are_listed &= is_sound(&step.input) && step.output.iter().all(is_sound);
                if step.target.index() >= self.state_count() {
                    return Err("a transition leads to a state that is not listed".to_owned());
                } else if step.output.iter().filter(|&&symbol| symbol == OTHER).count() > 1 {
                    return Err("a transition copies its symbol twice".to_owned());
                }
            }
            if !are_listed || !arcs.is_sorted_by_key(|step| step.input) {
                return Err("a state's symbols are not listed, or are out of order".to_owned());
            }
        }
        Ok(())
    }

    fn size(&self) -> Option<Size> {
        Some(Size { states: self.state_count(), transitions: self.all_moves().count() })
    }

    fn headline(&self, _: Names<'_>) -> String {
        let states = counted(self.state_count(), "state");
        let moves = counted(self.all_moves().count(), "transition");
        format!("a nondeterministic transducer of {states} and {moves}")
    }

    fn describe(&self, names: Names<'_>, show: &ShowOptions, _: &Context) -> Result<Report> {
        let mut rows = vec![["State", "Reads", "Writes", "Goes to"].map(str::to_owned)];
        for (StateId(number), state) in self.numbered() {
            let mut title = number.to_string();
            let mut add = |reads: &str, output: &[Symbol], target: String| {
                let writes = written(output, names);
                rows.push([std::mem::take(&mut title), reads.to_owned(), writes, target]);
            };
            state.opening.iter().for_each(|output| add("(the start)", output, String::new()));
            for step in &state.arcs {
                let reads = if step.input == OTHER {
                    "(any other)".to_owned()
                } else {
                    names.item(step.input)
                };
                add(&reads, &step.output, step.target.0.to_string());
            }
            state.ending.iter().for_each(|output| add("(the end)", output, String::new()));
        }
        let (shown, hidden) = rows.split_at(rows.len().min(show.at_most(ROWS_SHOWN)));
        let mut report = Report::default();
        report.block(table_start(shown, hidden.len(), "row"));
        Ok(report)
    }
}

/// An output, in which [`OTHER`] is the symbol that was read.
fn written(output: &[Symbol], names: Names<'_>) -> String {
    let mut parts = Vec::new();
    for run in output.chunk_by(|&one, &other| one != OTHER && other != OTHER) {
        parts.push(if run == [OTHER] { "itself".to_owned() } else { names.quote_output(run) });
    }
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(" + ") }
}

impl Mapping for Relation {
    fn rewriter(&self, alphabet: &Alphabet) -> Box<dyn Rewriter + '_> {
        Box::new(Runner { lookup: Lookup::new(self, alphabet.len()), failure: None })
    }

    fn stages(&self, alphabet: &Alphabet, context: &Context) -> Result<Vec<Transducer>> {
        let named: Vec<Symbol> = alphabet.symbols().collect();
        let why = "this needs a deterministic transducer, and none was found for this model in \
                   either direction; apply, eval, show, compare and export take it as it is";
        Ok(vec![self.subsequential(&named, context)?.ok_or_else(|| Error::unsupported(why))?])
    }
}

struct Runner<'a> {
    lookup: Lookup<'a>,
    failure: Option<Error>,
}

impl Rewriter for Runner<'_> {
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support> {
        let found = self.lookup.rewrite(input, output).map_err(|error| self.failure = Some(error));
        (found == Ok(true)).then_some(Support::Attested)
    }

    fn check_limits(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String {
        let mut output = Vec::new();
        if self.rewrite(input, &mut output).is_none() {
            let read = self.lookup.read;
            return input.get(read).map_or("no output: no path can end here".to_owned(), |&next| {
                format!("no output: no path reads {} (symbol {})", names.item(next), read + 1)
            });
        }
        let mut steps = Vec::new();
        for (position, (step, &symbol)) in (1..).zip(self.lookup.path.iter().zip(input)) {
            if step.output[..] != [step.input] {
                let writes = written(&step.output, names);
                steps.push(format!("{} (symbol {position}) writes {writes}", names.item(symbol)));
            }
        }
        match (steps.is_empty(), output == input) {
            (true, true) => "every symbol is copied".to_owned(),
            (true, false) => "every symbol is copied, and the rest is written at an end".to_owned(),
            (false, _) => listed(steps, "; ", STEPS_SHOWN),
        }
    }
}
