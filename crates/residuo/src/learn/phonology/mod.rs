//! The ordered phonological rules that describe some pairs in the fewest bits.
//!
//! The cost of a list of rules is the length of the rules as written (`writing`, `codebook`)
//! plus that of the edits that would correct their output (`scorer`). So noise and lexical
//! exceptions, which no short rule covers, are left as exceptions, and a natural class wins over a
//! list of its members.
//!
//! The one idea of the search is the `slot`. At any position in the order of rules, making a
//! change at one spot of one word and running the later rules shows what that change gains. Where a
//! rule should apply is then a weighted classification of spots (`contexts`, `tiers`,
//! `triggers`), and what it should change is a choice for each target (`rewrites`). `refine`
//! alternates the two, and `search` adds, moves, joins and drops rules.
//!
//! The search is greedy, so it has no guarantee. It reads a bounded sample (`induction`) within a
//! bounded amount of work, and everything else is linear in the data. Its numbers are in `tuning`.

mod archiphonemes;
mod codebook;
mod contexts;
mod estimate;
mod hypothesis;
mod induction;
pub(crate) mod paradigms;
mod pass;
mod proposals;
mod refine;
mod rewrites;
mod rule_list;
mod sample;
mod scored;
mod scorer;
mod search;
mod set;
mod sites;
mod slot;
mod stems;
mod tiers;
mod triggers;
mod tuning;
mod writing;

use serde::{Deserialize, Serialize};

use self::codebook::Codebook;
use self::estimate::Estimate;
use self::induction::{Induction, Material};
use crate::corpus::{Pairs, Shape};
use crate::learn::{Learn, Learned, Training};
use crate::machine::Machine;
use crate::machine::rules::{Boundaries, Inventory, Segments};
use crate::report::{counted, listed};
use crate::segments::FeatureTable;
use crate::stats::{Groups, Split};
use crate::symbol::distinct;
use crate::{Context, Error, Report, Result};

/// How many symbols that the feature table lacks the summary names.
const LACKING_NAMED: usize = 20;

/// Learns ordered phonological rules from underlying and surface forms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Phonology {
    /// A table of segments and their features, so that what is learned covers natural classes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub features: Option<String>,
}

impl Learn for Phonology {
    fn shape(&self) -> Option<Shape> {
        Some(Shape::Pairs)
    }

    fn features(&self) -> Option<&str> {
        self.features.as_deref()
    }

    fn learn(&self, training: &Training<'_>, context: &Context) -> Result<Learned> {
        let mut notes = Report::default();
        let mut pairs = Pairs::read(training.rows, &mut notes, context)?;
        if let Some(table) = training.features {
            report_lacking(&pairs, table, &mut notes)?;
            pairs = pairs.with_symbols(table.segments.names());
        }
        let splits = Groups::singletons(pairs.len()).folds(tuning::FOLDS);
        let (mut learned, estimate) = learn_rules(&pairs, training.features, &splits, context)?;
        learned.report.append(estimate.report());
        learned.report.append(notes);
        Ok(learned)
    }
}

/// Learns rules from each split to test them, and then from all the pairs.
fn learn_rules(
    pairs: &Pairs,
    table: Option<&FeatureTable>,
    splits: &[Split],
    context: &Context,
) -> Result<(Learned, Estimate)> {
    let attested = distinct(pairs.inputs.symbols().iter().copied());
    let inventory = Inventory {
        attested: Some(attested),
        boundaries: Boundaries::Segments,
        closed: true,
        ..Inventory::new(&pairs.alphabet, table)
    };
    let segments = Segments::new(&pairs.alphabet, &inventory);
    let first = &splits[0];
    let book = Codebook::new(&segments, pairs, &first.training);
    let material = Material { pairs, inventory: &inventory, book: &book, context };

    let mut inductions = Vec::new();
    let mut wrong = 0;
    for (split, done) in splits.iter().zip(0..) {
        context.progress("searching for rules", done, Some(splits.len() as u64 + 1))?;
        let mut induction = Induction::new(material);
        induction.learn(&split.training, &[])?;
        wrong += induction::missed(&induction.rules(), pairs, &split.tested, context)?.len();
        inductions.push(induction);
    }
    let estimate = Estimate::new(pairs, splits, wrong);
    let mut induction = inductions.remove(0);
    induction.learn(&first.tested, &inductions)?;
    let mut rules = induction.rules();
    induction::add_evidence(&mut rules, pairs, context)?;

    let mut report = Report::default();
    if !rules.rules.is_empty() {
        report.say("Rules", rules.summary(pairs.names()));
    }
    let mut learned = Learned::fitting_pairs(Machine::Rules(rules), pairs, context)?;
    report.append(learned.report);
    learned.report = report;
    Ok((learned, estimate))
}

/// Names the symbols of the data that have no row in the table.
fn report_lacking(pairs: &Pairs, table: &FeatureTable, report: &mut Report) -> Result<()> {
    let lacks = |&symbol: &_| table.values(pairs.alphabet.name(symbol)).is_none();
    let lacking: Vec<&str> =
        pairs.alphabet.symbols().filter(lacks).map(|symbol| pairs.names().symbol(symbol)).collect();
    let names = listed(&lacking, " ", LACKING_NAMED);
    if !lacking.is_empty() && lacking.len() == pairs.alphabet.len() {
        let message = format!("the table has none of the symbols of the data: {names}");
        return Err(Error::option("features", message));
    }
    if !lacking.is_empty() {
        let count = counted(lacking.len(), "symbol");
        let text = format!("the table lacks {count}, which rules can only list: {names}");
        report.say("Features", text);
    }
    report.fact("symbols_without_features", lacking);
    Ok(())
}
