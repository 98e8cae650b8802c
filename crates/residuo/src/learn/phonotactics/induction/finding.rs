//! What one table shows: the patterns to forbid, and how much the others are preferred.

use super::blocks::Naming;
use super::forecast::{Contexts, Forecast, columns_by_row};
use super::sample::Sample;
use super::search::tier_cost;
use super::set::{Set, set_of};
use super::table::Table;
use super::verdict::{self, Rare, Terms, Verdict};
use crate::corpus::WordList;
use crate::machine::grammar::{Constraint, View};
use crate::symbol::Symbol;

/// A preference that changes a score by less than this is not kept.
const SLIGHT: f64 = 0.1;

/// A table with its verdict.
pub struct Finding<'a> {
    pub contexts: Contexts<'a>,
    pub table: Table,
    /// Whether each cell is forbidden.
    pub banned: Vec<bool>,
    /// Further cells that could be forbidden at the price of some exceptions.
    pub rare: Vec<Rare>,
    /// The nats that it takes to name the forbidden cells, and their tier if they are its first.
    pub cost: f64,
    steadiness: f64,
    /// For each cell, how many times likelier it is than was forecast.
    rates: Vec<f64>,
}

impl<'a> Finding<'a> {
    /// Judges the table of `contexts`, and corrects the forecast by it as the `earlier` ones have.
    pub fn make(
        forecast: &mut Forecast<'_>,
        contexts: Contexts<'a>,
        classes: &[Set],
        earlier: &[Finding<'_>],
    ) -> Self {
        let sample = forecast.sample;
        let table = forecast.tally(contexts, &sample.words);
        let is_named = |column: usize| sample.marks[column].is_some();
        let eligible = |row: usize, column: usize| {
            is_named(column) && context_of(contexts, &table, row).all(is_named)
        };

        let is_paid = |tier| {
            earlier.iter().any(|each| each.cost > 0.0 && each.contexts.columns(sample) == tier)
        };
        let terms = Terms {
            entry_cost: match contexts {
                Contexts::Tier { tier, .. } if tier != sample.all() && !is_paid(tier) => {
                    tier_cost(tier, sample)
                }
                _ => 0.0,
            },
            first_steadiness: earlier.first().map(|first| first.steadiness),
            eligible: &eligible,
            exception_price: libm::log(sample.weight() + 1.0),
            naming: Naming {
                classes,
                row_columns: contexts.is_of_pairs().then_some(&table.columns),
            },
        };
        let Verdict { banned, cost, steadiness, rare } = verdict::judge(&table, &terms);

        let rates = table.rates(&banned, steadiness);
        if !matches!(contexts, Contexts::Subsequences { .. }) {
            let factor = |(&rate, &banned): (&f64, &bool)| if banned { 0.0 } else { rate as f32 };
            forecast.correct(contexts, &rates.iter().zip(&banned).map(factor).collect::<Vec<_>>());
        } else if banned.contains(&true) {
            // A place is in many rows at once, so their rates would count one thing many times.
            let mut allowed = vec![sample.all(); sample.events.len()];
            contexts.restrict(sample, &banned, &mut allowed);
            forecast.confine(&allowed);
        }
        Self { contexts, table, banned, rare, cost, steadiness, rates }
    }

    /// The nats that are gained on the cells that occur less than expected.
    pub(super) fn shortfall(&self) -> f64 {
        let cells = self.table.observed.iter().zip(&self.table.expected);
        let gain = |(&seen, &due): (&f64, &f64)| (due - seen).max(0.0).powi(2) / (due + seen + 1.0);
        cells.map(gain).sum()
    }

    /// For each row, the forbidden columns.
    pub fn banned_columns(&self) -> Vec<Set> {
        columns_by_row(&self.banned, set_of(self.table.columns.iter().copied()))
    }

    /// The view that has this table's patterns.
    pub fn view(&self, sample: &Sample) -> Option<View> {
        match self.contexts {
            Contexts::Tier { tier, k } => {
                Some(View::on_tier(k, sample.symbols(tier), sample.symbol_shares.len()))
            }
            Contexts::Subsequences { k } => Some(View::piecewise(k)),
            Contexts::Positions | Contexts::Given { .. } => None,
        }
    }

    /// The pattern of a cell, unless it has the column that rare symbols share.
    pub fn pattern(&self, cell: usize, sample: &Sample) -> Option<Vec<Symbol>> {
        let (row, last) = self.table.locate(cell);
        let columns = context_of(self.contexts, &self.table, row).chain([last]);
        columns.map(|column| sample.marks[column]).collect()
    }

    /// The constraint that scores words by this table.
    pub fn preferences(&self, sample: &Sample) -> Option<Constraint> {
        let view = self.view(sample).filter(|view| !view.piecewise)?;
        let (mut patterns, mut weights) = (WordList::default(), Vec::new());
        for cell in self.table.live_cells() {
            let weight = libm::log(self.rates[cell]);
            if let Some(pattern) = self.pattern(cell, sample).filter(|_| weight.abs() >= SLIGHT) {
                patterns.push(&pattern);
                weights.push(weight);
            }
        }
        (!weights.is_empty()).then(|| Constraint::preferring(view, &patterns, &weights))
    }
}

/// The columns that make up the context of a row.
fn context_of(contexts: Contexts<'_>, table: &Table, row: usize) -> impl Iterator<Item = usize> {
    let length = match contexts {
        Contexts::Tier { k, .. } | Contexts::Subsequences { k } => k as u32 - 1,
        Contexts::Positions | Contexts::Given { .. } => 0,
    };
    let width = table.columns.len();
    (0..length).rev().map(move |place| table.columns[row / width.pow(place) % width])
}
