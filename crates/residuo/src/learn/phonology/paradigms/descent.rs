//! The search itself: rules for a lexicon, then a better lexicon for those rules, by turns.

use rustc_hash::FxHashSet;

use super::account::{Account, StemFitter};
use super::alternations::Aligner;
use super::grid::{Grid, Lexicon};
use super::predictability::Predictor;
use super::revisions::Revisions;
use super::segmentation::Segmenter;
use super::tuning::{
    BASES_TRIED, DESCENT_WORK, FIRST_WORK, MISSED_CELLS, MOST_RIVALS, PLAUSIBLE_BITS,
    PREDICTABILITY_WEIGHT, PROMISING_BITS, REVISION_WORK, REVISIONS_COMPARED, REVISIONS_TRIED,
    RIVAL_BITS, SAMPLE_CELLS,
};
use crate::learn::phonology::hypothesis::Hypothesis;
use crate::learn::phonology::rule_list::RuleList;
use crate::learn::phonology::search::{resume, sketch};
use crate::learn::phonology::tuning::LEAST_SAVING;
use crate::stats::random_order;
use crate::{Context, Result};

/// The best account of a table, followed by any that are nearly as good.
pub fn accounts(whole: &Grid<'_>, context: &Context) -> Result<Vec<Account>> {
    let aligner = Aligner::new(whole.book);
    let order = random_order(whole.rows.len());
    let mut sampled = covering_rows(whole, &order);
    let grid = whole.select(&sampled);
    context.progress("finding the affixes", 0, None)?;
    let lexicon = Segmenter::new(&grid).lexicon(context)?;
    let mut descent = Descent::new(&grid, &aligner, context);
    let mut accounts = descent.run(lexicon)?;

    // Rows that the rules miss may show a process that the sample lacks.
    let (account, irregular) = extended(&accounts[0], &sampled, whole, &aligner, context)?;
    let missed = Vec::from_iter(
        order.iter().copied().filter(|row| irregular[*row] && !sampled.contains(row)),
    );
    let joining = first_rows(whole, &missed, MISSED_CELLS);
    if joining.len() > 1 && !accounts[0].is_hopeless(&grid) {
        sampled.extend(joining);
        let stems = sampled.iter().map(|&row| account.lexicon.stems[row].clone()).collect();
        let grid = whole.select(&sampled);
        let mut descent = Descent::new(&grid, &aligner, context);
        let start = descent.settled(
            Lexicon { stems, ..account.lexicon },
            account.rules,
            Effort::Thorough,
        )?;
        accounts = vec![start];
    }
    let extend = |account: &Account| Ok(extended(account, &sampled, whole, &aligner, context)?.0);
    accounts.iter().map(extend).collect()
}

/// As many of the first rows as have so many cells.
fn first_rows(grid: &Grid<'_>, rows: &[usize], cells: usize) -> Vec<usize> {
    let mut taken = 0;
    let has_room = |&row: &usize| {
        let before = taken;
        taken += grid.rows[row].cells.len();
        before < cells
    };
    rows.iter().copied().take_while(has_room).collect()
}

/// The first rows, and enough others that each column has a few forms among them.
fn covering_rows(grid: &Grid<'_>, order: &[usize]) -> Vec<usize> {
    const FEW: usize = 6;
    let first = first_rows(grid, order, SAMPLE_CELLS).len();
    let mut seen = vec![0; grid.columns];
    let mut rows = Vec::new();
    for (rank, &row) in order.iter().enumerate() {
        let cells = &grid.rows[row].cells;
        if rank < first || cells.iter().any(|(column, _)| seen[*column] < FEW) {
            cells.iter().for_each(|(column, _)| seen[*column] += 1);
            rows.push(row);
        }
    }
    rows
}

/// An account of the `sampled` rows with a stem for every other, and which of those it misses.
fn extended(
    account: &Account,
    sampled: &[usize],
    whole: &Grid<'_>,
    aligner: &Aligner,
    context: &Context,
) -> Result<(Account, Vec<bool>)> {
    let mut known = vec![None; whole.rows.len()];
    sampled.iter().zip(&account.lexicon.stems).for_each(|(&row, stem)| known[row] = Some(stem));
    let mut fitter = StemFitter::new(whole, aligner, &account.lexicon.affixes, &account.rules);
    let mut stems = Vec::new();
    let mut irregular = Vec::new();
    for (row, known) in known.into_iter().enumerate() {
        context.check()?;
        let fitted = known.is_none().then(|| fitter.fit(row, None));
        irregular.push(fitted.as_ref().is_some_and(|it| !it.is_regular));
        stems.extend(fitted.map(|it| it.stem).or(known.cloned()));
    }
    let lexicon = Lexicon { affixes: account.lexicon.affixes.clone(), stems };
    Ok((Account { lexicon, ..account.clone() }, irregular))
}

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// Refit the rules, and add any that are missing, without new tiers.
    Quick,
    /// Also reorganise them, and try tiers.
    Thorough,
}

struct Descent<'a> {
    grid: &'a Grid<'a>,
    aligner: &'a Aligner,
    predictor: Predictor<'a>,
    context: &'a Context,
    /// Every account that has been priced.
    found: Vec<Account>,
    tried: FxHashSet<Lexicon>,
    work: u64,
}

impl<'a> Descent<'a> {
    fn new(grid: &'a Grid<'a>, aligner: &'a Aligner, context: &'a Context) -> Self {
        let predictor = Predictor::new(grid, aligner);
        Self {
            grid,
            aligner,
            predictor,
            context,
            found: Vec::new(),
            tried: FxHashSet::default(),
            work: 0,
        }
    }

    fn given(&self) -> Vec<Hypothesis> {
        (0..self.grid.book.given.rules.len()).map(Hypothesis::given).collect()
    }

    /// The best account that a segmentation leads to without revising it against rules.
    fn started(&mut self, segmented: Lexicon) -> Result<Account> {
        let mut bases = Revisions::of(&segmented, self.grid, self.aligner).bases;
        bases.sort_by_cached_key(|base| self.predictor.bits(base) as i64);
        let mut lexicon = self.predictor.improved(segmented, self.context)?;
        if !self.given().is_empty() {
            lexicon = self.refitted(&lexicon, &self.given());
        }
        let mut start = self.settled(lexicon, self.given(), Effort::Quick)?;
        // The first guess of a phonologist is that one column shows the stems as they are.
        for base in bases.into_iter().take(BASES_TRIED) {
            let improved = self.predictor.improved(base.clone(), self.context)?;
            for lexicon in [base, improved] {
                if !self.tried.contains(&lexicon) {
                    start = self.challenged(start, &lexicon, &self.given())?;
                }
            }
        }
        Ok(start)
    }

    fn run(&mut self, segmented: Lexicon) -> Result<Vec<Account>> {
        let others = Segmenter::new(self.grid).with_longer_stems(&segmented);
        let start = self.started(segmented)?;
        // Revising a large table that has no analysis would take long and change nothing.
        let is_large = self.grid.cell_count() > MISSED_CELLS;
        let mut accounts = if is_large && start.is_hopeless(self.grid) {
            vec![start]
        } else {
            self.revised(start)?
        };
        for other in others {
            if accounts[0].errors > 0 && !is_large {
                let start = self.started(other)?;
                if start.bits < accounts[0].bits {
                    accounts = self.revised(start)?;
                }
            }
        }
        if accounts[0].is_hopeless(self.grid) {
            accounts = vec![self.account(accounts.swap_remove(0).lexicon, self.given(), None)?];
        }
        Ok(accounts)
    }

    /// Takes the best of a few promising revisions, until none shortens the description.
    fn revised(&mut self, mut best: Account) -> Result<Vec<Account>> {
        loop {
            let before = best.bits;
            let rules = best.rules.clone();
            let promising = self.promising(&best.lexicon);
            for batch in promising.chunks(REVISIONS_COMPARED) {
                for lexicon in batch {
                    best = self.challenged(best, lexicon, &rules)?;
                }
                if best.bits < before {
                    break;
                }
            }
            if best.bits == before {
                for rules in [rules, self.given()] {
                    best = best.clone().or_better(self.settled(
                        best.lexicon,
                        rules,
                        Effort::Thorough,
                    )?);
                }
            }
            if best.bits == before {
                break;
            }
        }
        let mut rivals = std::mem::take(&mut self.found);
        rivals.sort_by(|one, other| one.bits.total_cmp(&other.bits));
        let mut lexicons = FxHashSet::from_iter([best.lexicon.clone()]);
        rivals.retain(|rival| {
            rival.bits <= best.bits + RIVAL_BITS
                && rival.errors <= best.errors
                && lexicons.insert(rival.lexicon.clone())
        });
        Ok([best].into_iter().chain(rivals).take(1 + MOST_RIVALS).collect())
    }

    /// The better of an account and another lexicon, whose rules are sought both from `rules` and
    /// from nothing, as rules that suit a wrong lexicon can be a bad start.
    fn challenged(
        &mut self,
        mut best: Account,
        lexicon: &Lexicon,
        rules: &[Hypothesis],
    ) -> Result<Account> {
        self.context.progress("searching for stems and rules", self.work, Some(DESCENT_WORK))?;
        let mut starts = vec![self.given(), rules.to_vec()];
        starts.dedup();
        for rules in starts {
            if self.work < DESCENT_WORK {
                best = best.or_better(self.settled(lexicon.clone(), rules, Effort::Quick)?);
            }
        }
        Ok(best)
    }

    /// The revisions that have not been tried, the most predictable first.
    fn promising(&mut self, lexicon: &Lexicon) -> Vec<Lexicon> {
        let limit = self.predictor.bits(lexicon) + PROMISING_BITS;
        let mut priced = Vec::new();
        for revised in Revisions::of(lexicon, self.grid, self.aligner).general {
            if !self.tried.contains(&revised) {
                priced.push((self.predictor.bits(&revised), revised));
            }
        }
        priced.retain(|(bits, _)| *bits <= limit);
        priced.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        priced.into_iter().map(|(_, revised)| revised).take(REVISIONS_TRIED).collect()
    }

    /// Searches for a lexicon's rules, and refits the stems to them while that helps.
    fn settled(
        &mut self,
        lexicon: Lexicon,
        rules: Vec<Hypothesis>,
        effort: Effort,
    ) -> Result<Account> {
        let mut best = self.account(lexicon, rules, Some(effort))?;
        loop {
            let refitted = self.refitted(&best.lexicon, &best.rules);
            if refitted == best.lexicon || effort == Effort::Quick && self.tried.contains(&refitted)
            {
                break;
            }
            let account = self.account(refitted, best.rules.clone(), Some(Effort::Quick))?;
            if account.bits >= best.bits - LEAST_SAVING {
                // Of two that are as short, the refitted stems are the more plausible.
                best = if account.bits < best.bits + PLAUSIBLE_BITS { account } else { best };
                break;
            }
            best = account;
        }
        self.found.push(best.clone());
        Ok(best)
    }

    fn refitted(&self, lexicon: &Lexicon, rules: &[Hypothesis]) -> Lexicon {
        let mut fitter = StemFitter::new(self.grid, self.aligner, &lexicon.affixes, rules);
        let stems =
            lexicon.stems.iter().enumerate().map(|(row, stem)| fitter.fit(row, Some(stem)).stem);
        Lexicon { affixes: lexicon.affixes.clone(), stems: stems.collect() }
    }

    /// A lexicon with the best rules that are found from these.
    fn account(
        &mut self,
        lexicon: Lexicon,
        rules: Vec<Hypothesis>,
        effort: Option<Effort>,
    ) -> Result<Account> {
        let sample = self.grid.sample(&lexicon);
        let mut scorer = self.grid.scorer(&sample, self.context);
        scorer.has_tiers = effort == Some(Effort::Thorough);
        let start = RuleList::new(&scorer, rules);
        let RuleList { rules, bits, errors, .. } = match effort {
            None => start,
            Some(Effort::Quick) => resume(&scorer, start, REVISION_WORK)?,
            Some(Effort::Thorough) => sketch(&scorer, start, FIRST_WORK)?,
        };
        self.work += scorer.work();
        self.tried.insert(lexicon.clone());
        let lexicon_bits = lexicon.bits(self.grid.book);
        let unpredictability = self.predictor.bits(&lexicon) - lexicon_bits;
        let bits = bits + lexicon_bits + PREDICTABILITY_WEIGHT * unpredictability;
        Ok(Account { bits, lexicon, rules, errors })
    }
}
