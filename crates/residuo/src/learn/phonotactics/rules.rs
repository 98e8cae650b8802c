//! The grammar of forbidden patterns that the data has evidence for.

use super::candidate::{Part, REJECTION_SCALE, Recipe, grammar};
use super::study::{Data, Study};
use crate::Result;
use crate::corpus::WordList;
use crate::learn::phonotactics::induction::{
    Contexts, Finding, Induction, RARE, Rare, Sample, Set,
};
use crate::learn::subregular::{Census, Class};
use crate::machine::grammar::patterns::unmark;
use crate::machine::grammar::{Constraint, Grammar, View};
use crate::machine::{Exceptions, Machine};
use crate::symbol::Symbol;

/// What takes the place of [`RARE`] when a share of rejections has been granted.
const RARE_IF_GRANTED: f64 = 0.6;

/// How far patterns that do occur are forbidden, with their words as exceptions.
#[derive(Clone, Copy)]
pub(super) enum Leniency {
    /// As far as it raises the merit of the grammar.
    Worthwhile,
    /// The rarest first, until this share of the words are exceptions.
    UpTo(f64),
}

/// The tables of one sample, with the cells that are forbidden.
pub(super) struct Rules {
    findings: Vec<Finding<'static>>,
}

/// For each table, whether each cell is forbidden.
type Bans = Vec<Vec<bool>>;

impl Rules {
    /// Looks for the tables that tell most.
    pub fn explore(study: &Study<'_>) -> Result<Self> {
        let mut induction = Induction::new(&study.chosen.sample, &study.classes, study.context);
        induction.explore()?;
        Ok(Self { findings: induction.findings })
    }

    /// Fills the same tables from other data, as far as the last that forbids anything.
    pub fn relearn(
        &self,
        leniency: Leniency,
        data: &Data<'_>,
        study: &Study<'_>,
    ) -> Result<Machine> {
        let bans = self.bans(leniency, &study.chosen.sample);
        let needed =
            bans.iter().rposition(|banned| banned.contains(&true)).map_or(0, |last| last + 1);
        let mut induction = Induction::new(&data.sample, &study.classes, study.context);
        for (finding, banned) in self.findings.iter().zip(&bans).take(needed) {
            if banned.contains(&true) || !matches!(finding.contexts, Contexts::Subsequences { .. })
            {
                induction.adopt(finding.contexts)?;
            }
        }
        let rules = Self { findings: induction.findings };
        Ok(grammar(rules.constraints(&rules.bans(leniency, &data.sample), &data.sample)))
    }

    /// The grammar as a part of a candidate, if it forbids anything.
    pub fn part(&self, leniency: Leniency, study: &Study<'_>) -> Option<Part> {
        let sample = &study.chosen.sample;
        let bans = self.bans(leniency, sample);
        let constraints = self.constraints(&bans, sample);
        let allowed = self.allowed(&bans, sample);
        (!constraints.is_empty()).then(|| Part {
            name: name(&constraints),
            recipe: Recipe::Rules(leniency),
            machine: grammar(constraints),
            cost: self.findings.iter().map(|finding| finding.cost).sum(),
            saving: sample.total_saving(&allowed),
            allowed,
            growth: 0.0,
            is_misplaced: false,
            proof: None,
        })
    }

    /// The grammar for all the words: less the patterns that those outside the sample refute.
    pub fn finish(&self, leniency: Leniency, study: &Study<'_>) -> Result<Vec<Constraint>> {
        let (sample, all) = (&study.chosen.sample, study.all);
        let mut bans = self.bans(leniency, sample);
        let grammar = Grammar { constraints: self.constraints(&bans, sample) };
        if !study.is_partial() && sample.is_whole(&study.chosen.words) {
            return Ok(grammar.constraints);
        }
        let rejected = Exceptions::missed_words(&grammar, all, study.context)?.accepted;
        let scale =
            (all.valid.symbols().len() + all.valid.len()) as f64 / sample.events.len() as f64;
        let ratio =
            self.worthwhile_ratio(sample).min(1.0 / libm::log(all.valid.len() as f64 + 2.0));
        for (finding, banned) in self.findings.iter().zip(&mut bans) {
            let Some(view) = finding.view(sample).filter(|_| banned.contains(&true)) else {
                continue;
            };
            let mut census = Census::new(&Class::strict(view), all.alphabet.len());
            for word in rejected.iter() {
                study.context.check()?;
                census.add(word, 1, all.alphabet.len())?;
            }
            for cell in (0..banned.len()).filter(|&cell| finding.table.observed[cell] == 0.0) {
                let broken = |pattern: Vec<Symbol>| census.count(&pattern) as f64;
                let tolerated = ratio * scale * finding.table.expected[cell];
                banned[cell] = banned[cell]
                    && finding.pattern(cell, sample).is_some_and(|p| broken(p) <= tolerated);
            }
        }
        Ok(self.constraints(&bans, sample))
    }

    /// The constraints that grade words: by their symbols, and by the tables that `keep` accepts.
    pub fn preferences(&self, sample: &Sample, keep: impl Fn(&View) -> bool) -> Vec<Constraint> {
        let counts: Vec<f64> =
            sample.symbol_shares.iter().map(|share| share * sample.events.len() as f64).collect();
        let tables = self.findings.iter().filter_map(|finding| finding.preferences(sample));
        [Constraint::of_frequencies(&counts)]
            .into_iter()
            .chain(tables.filter(|each| keep(&each.view)))
            .collect()
    }

    fn allowed(&self, bans: &Bans, sample: &Sample) -> Vec<Set> {
        let mut allowed = vec![sample.all(); sample.events.len()];
        for (finding, banned) in
            self.findings.iter().zip(bans).filter(|(_, banned)| banned.contains(&true))
        {
            finding.contexts.restrict(sample, banned, &mut allowed);
        }
        allowed
    }

    fn strict(&self) -> Bans {
        self.findings.iter().map(|finding| finding.banned.clone()).collect()
    }

    /// Forbidding a pattern saves about as many nats as it was expected to occur, and rejects as
    /// many words as it does occur. This is the ratio of the two below which the merit rises.
    fn worthwhile_ratio(&self, sample: &Sample) -> f64 {
        let saving = sample.total_saving(&self.allowed(&self.strict(), sample));
        RARE.min(REJECTION_SCALE * sample.weight() / saving)
    }

    /// The gaps, and as many of the rare patterns as `leniency` allows.
    fn bans(&self, leniency: Leniency, sample: &Sample) -> Bans {
        let (ratio, share) = match leniency {
            Leniency::Worthwhile => (self.worthwhile_ratio(sample), REJECTION_SCALE),
            Leniency::UpTo(share) => (RARE_IF_GRANTED, share),
        };
        // Of single patterns longer than two there are many, and what is expected of each is rough.
        let is_offered = |finding: &Finding<'_>, rare: &Rare| {
            rare.ratio < ratio && (rare.cells.len() > 1 || finding.contexts.is_of_pairs())
        };
        let offers = self.findings.iter().enumerate().flat_map(|(at, finding)| {
            finding
                .rare
                .iter()
                .filter(move |rare| is_offered(finding, rare))
                .map(move |rare| (at, rare))
        });
        let mut offers: Vec<(usize, &Rare)> = offers.collect();
        offers.sort_by(|one, other| one.1.ratio.total_cmp(&other.1.ratio));
        let (mut bans, mut room) = (self.strict(), share * sample.weight());
        for (at, Rare { cells, .. }) in offers {
            let fresh = cells.iter().filter(|&&cell| !bans[at][cell]);
            let exceptions: f64 = fresh.map(|&cell| self.findings[at].table.observed[cell]).sum();
            if exceptions <= room {
                room -= exceptions;
                cells.iter().for_each(|&cell| bans[at][cell] = true);
            }
        }
        bans
    }

    /// One constraint for each table that forbids something that no other does.
    fn constraints(&self, bans: &Bans, sample: &Sample) -> Vec<Constraint> {
        let constraint = |(finding, banned): (&Finding<'_>, &Vec<bool>)| {
            let cells = (0..banned.len()).filter(|&cell| banned[cell]);
            let patterns: WordList =
                cells.filter_map(|cell| finding.pattern(cell, sample)).collect();
            Some(Constraint::forbidding(finding.view(sample)?, &patterns))
        };
        let mut constraints: Vec<_> =
            self.findings.iter().zip(bans).filter_map(constraint).collect();
        for at in (0..constraints.len()).rev() {
            let Constraint { view, patterns, .. } = &constraints[at];
            let others = || constraints[..at].iter().chain(&constraints[at + 1..]);
            let is_needed =
                |pattern: &&[Symbol]| !others().any(|other| implies(other, pattern, view));
            constraints[at].patterns = patterns.iter().filter(is_needed).collect();
        }
        constraints.retain(|constraint| !constraint.patterns.is_empty());
        constraints
    }
}

/// Whether each word that has `pattern` under `view` breaks `other`.
fn implies(other: &Constraint, pattern: &[Symbol], view: &View) -> bool {
    let Constraint { view: theirs, patterns, .. } = other;
    if theirs.piecewise {
        let is_part = |banned: &[Symbol]| {
            let mut rest = pattern.iter();
            banned.iter().all(|mark| rest.any(|other| other == mark))
        };
        return theirs.k <= pattern.len() && patterns.iter().any(is_part);
    }
    let is_within = match &theirs.tier {
        Some(tier) => tier.iter().all(|&symbol| view.sees(symbol)),
        None => view.tier.is_none(),
    };
    let seen =
        pattern.iter().filter(|&&mark| unmark(mark).is_none_or(|symbol| theirs.sees(symbol)));
    let seen: Vec<Symbol> = seen.copied().collect();
    !view.piecewise && is_within && seen.windows(theirs.k).any(|part| patterns.find(part).is_some())
}

/// The classes of some constraints, as the learners are called: `sl 2, tsl 2 on 3 tiers`.
fn name(constraints: &[Constraint]) -> String {
    let views = |test: fn(&View) -> bool| {
        constraints.iter().map(|each| &each.view).filter(move |view| test(view))
    };
    let mut tiers: Vec<_> = views(|view| view.tier.is_some()).map(|view| &view.tier).collect();
    tiers.sort_unstable();
    tiers.dedup();
    let classes = [
        ("sl", views(|view| !view.piecewise && view.tier.is_none())),
        ("sp", views(|view| view.piecewise)),
        (if tiers.len() > 1 { "mtsl" } else { "tsl" }, views(|view| view.tier.is_some())),
    ];
    let names = classes
        .into_iter()
        .filter_map(|(name, views)| Some(format!("{name} {}", views.map(|view| view.k).max()?)));
    format!("forbidden patterns ({})", names.collect::<Vec<_>>().join(", "))
}
