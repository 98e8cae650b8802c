//! Inflecting, reinflecting and analysing words and whole clauses.
//!
//! The model is a cascade of small transducers whose transitions are chosen by forests of decision
//! trees. No rule in it names a language: endings, particles, vowels, harmony classes and word
//! order all come from the data.
//!
//! ```
//! use residuo::io::table::Source;
//!
//! let data = [Source::text("walk\tV;PST\twalked\ntalk\tV;PST\ttalked\njump\tV;PST\tjumped\n")];
//! let (model, _) = residuo::learn(&Default::default(), &data, &Default::default(), &Default::default())?;
//! assert_eq!(model.morph()?.inflect("lift", "V;PST")?.alternatives[0].text, "lifted");
//! # Ok::<(), residuo::Error>(())
//! ```

// Each module imports only from those above it.
mod tally;

mod forest;

mod data;

mod generate;

mod analyse;

mod candidate;

mod lexical;
mod paired;

mod respond;
mod summary;

pub use data::Layout;
use data::{Bundle, Memory, Record};
use forest::{Digest, Growth};
use lexical::Lexical;
use paired::Paired;
use serde::{Deserialize, Serialize};

pub use crate::answer::Task;
use crate::corpus::Rows;
use crate::text::normalize;
use crate::{Context, Error, Report, Result};

/// The most characters in one lemma or form.
pub const MAX_LETTERS: usize = 500;

/// About the most rows that trees are grown from. Any others are only listed.
const MOST_TAUGHT: usize = 150_000;

impl Task {
    /// The cells of a line that asks for it.
    fn inputs(self) -> &'static str {
        match self {
            Self::Inflect => "a lemma and features",
            Self::Reinflect => "features, a form and new features",
            Self::Analyse => "a form and at most its lemma and features",
        }
    }
}

/// A model of inflection.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Morph {
    /// The names of all the features in training, sorted.
    features: Vec<String>,
    /// What was learned from rows with lemmas, if there were any.
    lexical: Option<Lexical>,
    /// What was learned from pairs of forms, if there were any.
    paired: Option<Paired>,
    memory: Memory,
}

impl Morph {
    /// Learns from rows in any of the layouts, and reports what it found.
    pub fn learn(
        rows: &dyn Rows,
        layout: Option<Layout>,
        seed: u64,
        context: &Context,
    ) -> Result<(Self, Report)> {
        let records = data::read(rows, layout, &message!("name them with "[layout]), context)?;
        if records.is_empty() {
            return Err(Error::data("there are no rows to learn from"));
        }
        let growth = Growth::new(seed, context);
        let (pairs, named): (Vec<&Record>, Vec<&Record>) =
            sample(&records).partition(|record| record.layout == Layout::Reinflection);
        let bundles = records.iter().flat_map(|record| [&record.source_features, &record.features]);
        let names: rustc_hash::FxHashSet<&str> =
            bundles.flat_map(|text| Bundle::names(text)).collect();
        let morph = Self {
            features: tally::distinct(names.into_iter().map(str::to_owned)),
            lexical: (!named.is_empty()).then(|| Lexical::learn(&named, growth)).transpose()?,
            paired: (!pairs.is_empty()).then(|| Paired::learn(&pairs, growth)).transpose()?,
            memory: Memory::new(&records),
        };
        let report = morph.training_report(&records);
        Ok((morph, report))
    }

    /// Says what is wrong with a model read from a file.
    pub(crate) fn check(&self) -> Result<(), String> {
        if !self.features.is_sorted() || (self.lexical.is_none() && self.paired.is_none()) {
            return Err("its features are out of order, or it has no machines".to_owned());
        }
        self.memory.check()?;
        self.lexical.iter().try_for_each(Lexical::check)?;
        self.paired.iter().try_for_each(Paired::check)
    }
}

/// The rows that trees are grown from, chosen by their contents alone.
fn sample(records: &[Record]) -> impl Iterator<Item = &Record> {
    let digest = |it: &Record| Digest::of_text(&it.features).join(Digest::of_text(&it.form)).and(0);
    let distinct = tally::distinct(records.iter().map(digest));
    let end = distinct.get(MOST_TAUGHT).copied();
    records.iter().filter(move |record| end.is_none_or(|end| digest(record) < end))
}

/// Whether two texts are canonically equivalent.
fn same_text(one: &str, other: &str) -> bool {
    one == other || normalize(one) == normalize(other)
}
