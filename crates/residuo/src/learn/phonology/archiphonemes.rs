//! Letters that hardly ever reach the output, such as the capitals of an underlying form.
//!
//! Each must become one of a few letters, so its rule can be sought whole, with all its cases at
//! once. Found one case at a time, it tends to be tangled with the rules for other letters.

use std::cell::LazyCell;

use super::draft::{Draft, Swap};
use super::judge::Judge;
use super::refine::{Start, refine};
use super::sample::letter;
use super::search::{Grammar, priced};
use super::set::{LETTERS, Letter, Set};
use super::slot::Slot;
use super::swaps::Company;
use super::triggers::{self, MAX_BRANCHES};
use super::wishes;
use crate::{Context, Result};

/// A letter is abstract if the inputs have it this many times as often as the outputs.
const SCARCITY: usize = 10;
/// An outcome is left out if the commonest is this many times as common.
const RARITY: usize = 40;
/// The most abstract letters that are given rules of their own. More are another alphabet.
const MOST: usize = 12;

/// For each abstract letter, what it becomes, commonest first.
pub struct Archiphonemes(Vec<Vec<Swap>>);

impl Archiphonemes {
    pub fn new(judge: &Judge<'_>) -> Self {
        let mut uses = [[0; 2]; LETTERS];
        for (side, words) in [&judge.sample.inputs, &judge.sample.wanted].into_iter().enumerate() {
            words.symbols().iter().for_each(|&item| uses[usize::from(letter(item))][side] += 1);
        }
        let wishes = wishes::of_inputs(&Slot::new(judge, &[], &[]).vacant(false));
        let outcomes = |target: Letter| {
            let [read, written] = uses[usize::from(target)];
            let own = || wishes.iter().filter(move |wish| wish.0.0 == target);
            let commonest = own().next().filter(|_| read > 1 && read > SCARCITY * written)?.1;
            let common = own().filter(|wish| RARITY * wish.1 > commonest).take(MAX_BRANCHES);
            Some(common.map(|wish| wish.0.clone()).collect::<Vec<Swap>>())
        };
        let mut letters: Vec<_> = judge.book.all.iter().filter_map(outcomes).collect();
        // A letter with few outcomes depends on less, so it is likelier to be settled first.
        letters.sort_by_key(Vec::len);
        Self(letters)
    }

    /// The abstract letters.
    pub fn letters(&self) -> Set {
        self.0.iter().map(|outcomes| outcomes[0].0).collect()
    }

    /// A branching rule for each letter, or one plain rule for another alphabet, as a start for the
    /// search; `None` if there is none.
    pub fn grammar(&self, judge: &Judge<'_>, context: &Context) -> Result<Option<Grammar>> {
        if self.0.len() > MOST {
            let mut swaps: Vec<Swap> = self.0.iter().map(|outcomes| outcomes[0].clone()).collect();
            swaps.sort_unstable();
            return Ok(Some(priced(judge, vec![Draft::unconditional(swaps)])));
        }
        let mut drafts: Vec<Draft> = Vec::new();
        for outcomes in self.0.iter().filter(|outcomes| outcomes.len() > 1) {
            if drafts.iter().any(|draft| draft.targets().has(outcomes[0].0)) {
                continue;
            }
            let slot = Slot::new(judge, &drafts, &[]);
            let mut found = Vec::new();
            for seed in triggers::seeds(outcomes, judge.book) {
                let draft = refine(&slot, &seed, Start::AsItIs, Company::Mixed, context)?;
                found
                    .extend(draft.and_then(|draft| self.without_half_served(draft, outcomes[0].0)));
            }
            let price = |draft: &Draft| judge.book.bits(draft) + slot.misfit(draft);
            drafts
                .extend(found.into_iter().min_by(|one, other| price(one).total_cmp(&price(other))));
        }
        Ok((!drafts.is_empty()).then(|| {
            drafts.extend(self.defaults(&drafts, judge));
            priced(judge, drafts)
        }))
    }

    /// A rule for `own` without the other targets to which it cannot give all their outcomes.
    fn without_half_served(&self, draft: Draft, own: Letter) -> Option<Draft> {
        let is_half_served = |outcomes: &&Vec<Swap>| {
            let given =
                outcomes.iter().filter(|&outcome| draft.swaps().any(|swap| swap == outcome));
            given.count() < outcomes.len()
        };
        let half_served: Set = self.0.iter().filter(is_half_served).map(|some| some[0].0).collect();
        let served = draft.targets() - half_served.without(own);
        draft.restricted(served).trimmed()
    }

    /// A last rule that gives the commonest outcome to each letter that `drafts` change, but not
    /// everywhere, unless that spoils a pair. Left alone, such a letter would be wrong for certain.
    pub fn defaults(&self, drafts: &[Draft], judge: &Judge<'_>) -> Option<Draft> {
        let slot = LazyCell::new(|| Slot::new(judge, drafts, &[]));
        let is_open = |swap: &&Swap| {
            drafts.iter().any(|draft| draft.targets().has(swap.0))
                && !drafts.iter().any(|draft| draft.always_changes(swap.0, judge.book.all))
                && slot.misfit(&Draft::unconditional(vec![(*swap).clone()])) <= slot.idle_misfit()
        };
        let mut swaps: Vec<Swap> =
            self.0.iter().map(|own| &own[0]).filter(is_open).cloned().collect();
        swaps.sort_unstable();
        (!swaps.is_empty()).then(|| Draft::unconditional(swaps))
    }
}
