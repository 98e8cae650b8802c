//! SOSFIA (Jardine, Chandlee, Eyraud and Heinz 2014): the outputs of a transducer of known structure.
//!
//! Each transition gets what it adds to the common prefix of the outputs, at the least word that
//! reaches it. One pass gathers those prefixes and a second checks the fit, so the time is linear
//! and the memory does not depend on the number of pairs.
//!
//! It departs from the printed pseudocode in one place: the start state's only transition keeps its
//! output, where the text would drop a prefix that all outputs share.

mod evidence;

pub(super) use evidence::{Evidence, Unseen};
use serde::{Deserialize, Serialize};

use super::structure::{self, outside_structure};
use super::{Learn, Learned, Training};
use crate::corpus::{Line, Rows, Shape};
use crate::machine::Machine;
use crate::report::{counted, percent, thousands};
use crate::symbol::{Alphabet, Symbol};
use crate::text::{Names, Splitter};
use crate::transducer::structure::{Description, Slots, Structure};
use crate::transducer::{Compiled, Direction, Transducer};
use crate::{Context, Error, Result};

/// Fills in a structure from a sample that has all the short words.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Sosfia {
    /// What the function may remember, such as `isl:2`.
    #[cfg_attr(feature = "clap", arg(long, default_value = structure::DEFAULT, help = structure::HELP))]
    pub structure: String,
    /// Read words from their last symbol to their first.
    #[cfg_attr(feature = "clap", arg(long))]
    pub right_to_left: bool,
    /// Keep the paper's result even if it contradicts the data, and let a transition without
    /// evidence write nothing.
    #[cfg_attr(feature = "clap", arg(long))]
    pub as_published: bool,
}

impl Default for Sosfia {
    fn default() -> Self {
        Self { structure: structure::DEFAULT.to_owned(), right_to_left: false, as_published: false }
    }
}

impl Learn for Sosfia {
    fn shape(&self) -> Option<Shape> {
        Some(Shape::Pairs)
    }

    fn acceptor(&self) -> Option<&str> {
        Description::acceptor(&self.structure)
    }

    fn learn(&self, training: &Training<'_>, context: &Context) -> Result<Learned> {
        let (rows, direction) = (training.rows, Direction::from_flag(self.right_to_left));
        let description = Description::parse(&self.structure)?;
        let (named, slots) = match description {
            Description::Slots => read_slots(rows, direction, context)?,
            _ => (Alphabet::of(description.names(training.acceptor)), Slots::default()),
        };
        let structure = description.bind(&named, training.acceptor, slots)?;

        let (mut evidence, mut is_input) = (Evidence::new(&structure), Vec::new());
        let met = for_each_pair(rows, named, context, |_, input, output, alphabet| {
            is_input.resize(alphabet.len(), false);
            input.iter().for_each(|symbol| is_input[symbol.index()] = true);
            direction.orient(input);
            direction.orient(output);
            evidence.add(input, output, context)
        })?;
        let inputs: Vec<Symbol> = met.symbols().filter(|symbol| is_input[symbol.index()]).collect();
        let absent = description.absent_from(&met, &inputs)?;
        let unseen = if self.as_published { Unseen::WritesNothing } else { Unseen::HasNoOutput };
        let names = Names { alphabet: &met, spelling: rows.spelling() };
        let (machine, unsupported) =
            evidence.into_transducer(&inputs, unseen, direction, names, context)?;

        // Symbols were numbered as they came; sorting them makes the order of rows irrelevant.
        let alphabet = met.with([]);
        let symbols: Vec<Symbol> = alphabet.symbols().collect();
        let machine = machine.renamed(&met.renaming(&alphabet)).expanded(&symbols, context)?;
        let fit = self.check_fit(&machine, &structure, rows, &alphabet, context)?;

        let mut learned =
            Learned::new(Machine::Transducer(machine.copying_unknown(context)?), alphabet);
        learned.report.say("Fit", fit);
        learned.report.say("Exceptions", "none");
        if unsupported > 0 {
            let outcome = if self.as_published { "write nothing" } else { "give no output" };
            let count = thousands(unsupported);
            learned.report.say("Unseen", format!("transitions with no evidence, which {outcome}: {count}; learn fill guesses them"));
        }
        structure::report_absent(&absent, &mut learned.report);
        Ok(learned)
    }
}

impl Sosfia {
    /// Runs the machine on every pair, and describes the fit.
    fn check_fit(
        &self,
        machine: &Transducer,
        structure: &Structure,
        rows: &dyn Rows,
        alphabet: &Alphabet,
        context: &Context,
    ) -> Result<String> {
        let names = Names { alphabet, spelling: rows.spelling() };
        let (mut compiled, mut written) = (Compiled::new(machine, alphabet.len()), Vec::new());
        let (mut total, mut missed, mut first_miss) = (0_u64, 0_u64, None);
        for_each_pair(rows, alphabet.clone(), context, |line, input, output, seen| {
            total += 1;
            let answered = compiled.rewrite(input, &mut written).is_some();
            if answered && written == *output {
                return Ok(());
            }
            missed += 1;
            if first_miss.is_none() {
                let names = Names { alphabet: seen, ..names };
                let given =
                    if answered { names.quote_output(&written) } else { "no output".to_owned() };
                let pair = names.quote_pair(input, output);
                first_miss = Some(format!("{line} has {pair}, and the result gives {given}"));
                let quoted = names.quote(input);
                machine.direction().orient(input);
                if !structure.accepts(input) {
                    return Err(outside_structure(&quoted));
                }
            }
            Ok(())
        })?;
        let pairs = counted(total, "pair");
        let share = percent(1.0 - missed as f64 / total as f64);
        let fit = format!("{} of {pairs} ({share})", thousands(total - missed));
        match first_miss {
            None => Ok(fit),
            Some(miss) if self.as_published => Ok(format!("{fit}, kept as published\n{miss}")),
            Some(miss) => Err(Error::unfit(message!(
                "SOSFIA's result contradicts " (thousands(missed)) " of the {pairs}: {miss}. "
                "SOSFIA needs all the short words, and no wrong rows; for an ordinary lexicon use "
                "`learn fill`, or keep this result with " [as_published]
            ))),
        }
    }
}

/// Streams the pairs as symbols, and returns `alphabet` with the symbols that were new.
fn for_each_pair(
    rows: &dyn Rows,
    alphabet: Alphabet,
    context: &Context,
    mut visit: impl FnMut(Line, &mut [Symbol], &mut [Symbol], &Alphabet) -> Result<()>,
) -> Result<Alphabet> {
    let mut splitter = Splitter::new(rows.spelling(), alphabet)?;
    let (mut input, mut output) = (Vec::new(), Vec::new());
    rows.replay(context, &mut |row| {
        input.clear();
        output.clear();
        splitter.input(row.input, &mut input)?;
        splitter.output(row.output, &mut output)?;
        visit(row.line, &mut input, &mut output, splitter.alphabet())
    })?;
    Ok(splitter.alphabet().clone())
}

/// The extra pass that finds which symbols fill each slot.
fn read_slots(
    rows: &dyn Rows,
    direction: Direction,
    context: &Context,
) -> Result<(Alphabet, Slots)> {
    let mut slots = Slots::default();
    let met = for_each_pair(rows, Alphabet::default(), context, |_, input, _, _| {
        direction.orient(input);
        slots.add(input);
        Ok(())
    })?;
    let sorted = met.with([]);
    slots.rename(&met.renaming(&sorted));
    Ok((sorted, slots))
}
