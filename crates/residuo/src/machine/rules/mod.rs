//! Ordered phonological rules.
//!
//! Each rule rewrites what the one before it left. Rules are saved as they are shown, with classes
//! and features, and are compiled from that form whenever they run.
//!
//! ```
//! use residuo::Trainer;
//! use residuo::io::table::Source;
//! use residuo::machine::Machine;
//! use residuo::machine::rules::{Change, Side};
//!
//! let pairs = "bad\tbat\nbada\tbada\nlid\tlit\nlidi\tlidi\ndud\tdut\ndal\tdal\nmad\tmat\n";
//! let model = Trainer::default().learn(Source::text(pairs))?;
//! let Machine::Rules(rules) = model.machine() else { panic!("another kind of machine") };
//! assert_eq!(rules.summary(model.names()), "1. d → t / _ #");
//!
//! let rule = &rules.rules[0];
//! assert!(matches!(rule.changes()[..], [Change::Replace(..)]));
//! assert!(rule.conditions[0].place.side == Side::Right && rule.conditions[0].class.edge);
//! # Ok::<(), residuo::Error>(())
//! ```

mod compile;
mod inventory;
mod notation;
mod pass;
mod rewriter;
mod rule;
mod stages;
mod stems;

use fixedbitset::FixedBitSet;
pub use inventory::Inventory;
pub(crate) use inventory::{Segments, agreement_values};
use notation::Notation;
pub(crate) use pass::{Output, Pass, Probe, Scratch, Verdict};
pub(crate) use rewriter::Deriver;
pub use rule::{
    Case, Change, Class, Condition, Effect, MAX_AGREEING, MAX_CASES, MAX_STEP, Place, Reach, Rule,
    Side, Sweep, Tier,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Kind, Mapping, Rewriter, ShowOptions};
use crate::report::{counted, listed};
use crate::symbol::{Alphabet, Symbol};
use crate::text::Names;
use crate::transducer::Transducer;
use crate::{Context, Report, Result};

/// How many rules, and how many items of one list in a rule, a summary writes out.
const SUMMARISED: usize = 30;
/// How many items of one list in a rule `show` writes out unless it is asked for all.
const SHOWN: usize = 300;

/// Rules that apply one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The rules, in order.
    pub rules: Vec<Rule>,
    /// What they know about their symbols.
    pub inventory: Inventory,
}

impl Rules {
    /// The rules in brief, with a line for each case.
    pub fn summary(&self, names: Names<'_>) -> String {
        let notation = self.notation(names, SUMMARISED);
        let brief = |(position, rule): (usize, &Rule)| {
            let mut lines = notation.formulas(rule);
            let remarks = notation.remarks(rule);
            if !remarks.is_empty() {
                lines[0].push_str(&format!("   ({})", remarks.join(", ")));
            }
            self.numbered(position, &lines)
        };
        listed(self.rules.iter().enumerate().map(brief), "\n", SUMMARISED)
    }

    fn notation<'a>(&'a self, names: Names<'a>, most: usize) -> Notation<'a> {
        Notation { names, features: &self.inventory.features, most }
    }

    fn numbered(&self, position: usize, lines: &[String]) -> String {
        let width = self.rules.len().to_string().len();
        let indent = format!("\n{:width$}  ", "");
        format!("{:width$}. {}", position + 1, lines.join(&indent))
    }
}

impl Kind for Rules {
    fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        self.inventory.check(alphabet)?;
        self.rules.iter().zip(1..).try_for_each(|(rule, number)| {
            rule.check(alphabet.len(), self.inventory.features.len())
                .map_err(|fault| format!("rule {number} {fault}"))
        })
    }

    fn headline(&self, _: Names<'_>) -> String {
        match self.rules.len() {
            0 => "no rules: the input is copied".to_owned(),
            1 => "1 rule".to_owned(),
            count => format!("{}, applied in order", counted(count, "rule")),
        }
    }

    fn describe(&self, names: Names<'_>, options: &ShowOptions, _: &Context) -> Result<Report> {
        let notation = self.notation(names, options.at_most(SHOWN));
        let mut deriver = Deriver::new(self, names.alphabet);
        let mut output = Vec::new();
        let mut report = Report::default();
        let mut facts = Vec::new();
        for (position, rule) in self.rules.iter().enumerate() {
            let formulas = notation.formulas(rule);
            let remarks = notation.remarks(rule);
            let example = rule.example.as_ref().map(|input| {
                deriver.rewrite(input, &mut output);
                names.quote_pair(input, &output)
            });
            let such_as =
                example.as_ref().map_or_else(String::new, |pair| format!(", such as {pair}"));
            let mut lines = formulas.clone();
            lines.extend((!remarks.is_empty()).then(|| remarks.join(", ")));
            lines.push(format!("{}{such_as}", counted(rule.support, "pair")));
            report.block(self.numbered(position, &lines));
            facts.push(json!({
                "rule": formulas.join("; "),
                "remarks": remarks,
                "pairs": rule.support,
                "example": example,
            }));
        }
        report.fact("rules", facts);
        Ok(report)
    }
}

impl Mapping for Rules {
    fn rewriter(&self, alphabet: &Alphabet) -> Box<dyn Rewriter + '_> {
        Box::new(Deriver::new(self, alphabet))
    }

    fn stages(&self, alphabet: &Alphabet, context: &Context) -> Result<Vec<Transducer>> {
        let segments = Segments::new(alphabet, &self.inventory);
        let count = alphabet.len();
        let compile = |rule: &Rule| (rule.compile(&segments), rule.is_guess());
        let mut passes: Vec<(Pass, bool)> = self.rules.iter().map(compile).collect();
        if passes.is_empty() {
            let copying = Pass::new(count, Sweep::Simultaneous, Vec::new(), vec![Vec::new()]);
            passes.push((copying, false));
        }
        let mut transducers = Vec::new();
        for (pass, is_guess) in passes {
            // A later stage may read what an earlier one wrote, which is no guess.
            let is_sure = |symbol: &Symbol| {
                (!transducers.is_empty() || segments.attested[symbol.index()])
                    && !(is_guess && pass.targets(*symbol))
            };
            let sure: FixedBitSet = alphabet.symbols().filter(is_sure).map(Symbol::index).collect();
            let attested = Some(&sure);
            transducers.extend(stages::of(pass, stages::Symbols { count, attested }, context)?);
        }
        Ok(transducers)
    }
}
