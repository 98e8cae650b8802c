//! What it costs to name a class, and the cheapest class for a purpose.
//!
//! A class is named by a base and the letters in which it differs from that base. The bases are
//! nothing, everything, the natural classes of the feature table, and groups found in the data.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups;
use super::sample::{Lettering, Sample};
use super::set::{EDGE, Gains, LETTERS, Letter, OTHER, Set};
use crate::machine::rules::{Class, Segments};
use crate::segments::{Sign, Spec};

/// The most features in one natural class.
const MAX_SPECS: usize = 3;
/// The most natural classes that are considered; those with fewest features come first.
const MAX_BASES: usize = 4000;
/// The cost of a feature as a share of the cost of a letter, which favours natural classes.
const SPEC_SHARE: f32 = 0.75;
/// What a natural class costs for each doubling of its size, which favours the narrower guess.
const BREADTH_BITS: f32 = 0.5;
/// What `±` costs more than `+` or `-`.
const EITHER_BITS: f32 = 1.5;
/// The cost of naming the edge of the word, or every letter.
const COMMON_BITS: f32 = 2.0;
/// A gain that outweighs any cost.
pub const DECISIVE: f32 = 1000.0;

struct Base {
    set: Set,
    bits: f32,
    /// Empty unless it is a natural class.
    specs: Vec<Spec>,
}

/// A class with its name.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub set: Set,
    pub bits: f32,
    base: usize,
}

impl Choice {
    /// A class that is only to be written, as a list.
    pub fn listing(set: Set) -> Self {
        Self { set, bits: 0.0, base: 0 }
    }
}

/// For each letter, what some feature values make of it; [`EDGE`] where there is no such segment.
pub type Counterparts = [Letter; LETTERS];

pub struct Codebook<'a> {
    pub segments: &'a Segments<'a>,
    pub lettering: &'a Lettering,
    /// Every letter that a word may have.
    pub all: Set,
    /// The cost of naming one letter.
    pub letter_bits: f32,
    /// The cost of naming one value of a feature.
    pub spec_bits: f32,
    /// Letters that tend to alternate with the others, such as the vowels.
    pub group: Set,
    /// Cheapest first.
    bases: Vec<Base>,
    names: RefCell<FxHashMap<(Set, Set), Choice>>,
    counterparts: RefCell<FxHashMap<Vec<Spec>, Rc<Counterparts>>>,
}

impl<'a> Codebook<'a> {
    pub fn new(segments: &'a Segments<'a>, lettering: &'a Lettering, sample: &Sample) -> Self {
        let all = lettering.all;
        let letter_bits = libm::log2f(all.len().max(4) as f32);
        let groups = groups::alternating(sample, all);
        let plain = |set, bits| Base { set, bits, specs: Vec::new() };
        let mut book = Self {
            segments,
            lettering,
            all,
            letter_bits,
            spec_bits: SPEC_SHARE * letter_bits,
            group: groups[0],
            bases: vec![plain(Set::EMPTY, 0.0), plain(all, COMMON_BITS)],
            names: RefCell::default(),
            counterparts: RefCell::default(),
        };
        book.add_natural_classes();
        let described = book.bases[2..].iter().fold(Set::EMPTY, |set, base| set | base.set);
        if 4 * described.len() < 3 * all.len() {
            book.bases.extend(groups.map(|group| plain(group, letter_bits + 1.0)));
        }
        book.bases.sort_by(|one, other| {
            one.bits.total_cmp(&other.bits).then(one.set.len().cmp(&other.set.len()))
        });
        book
    }

    fn add_natural_classes(&mut self) {
        let features = 0..self.segments.feature_count();
        let signs = [Sign::Plus, Sign::Minus, Sign::Either];
        let specs = signs
            .iter()
            .flat_map(|&sign| features.clone().map(move |at| Spec { feature: at, sign }));
        let values: Vec<(Spec, Set)> = specs.map(|spec| (spec, self.having(spec))).collect();
        let mut known: FxHashSet<Set> = [self.all].into_iter().collect();
        // Everything, at position 1, is the class with no features; each class is narrowed in turn.
        let mut next = 1;
        while next < self.bases.len().min(MAX_BASES) && self.bases[next].specs.len() < MAX_SPECS {
            for &(spec, members) in &values {
                let set = self.bases[next].set & members;
                let allowed =
                    (next == 1 || spec.sign != Sign::Either) && self.bases.len() < MAX_BASES;
                if allowed && set.len() > 1 && known.insert(set) {
                    let mut specs = [&self.bases[next].specs[..], &[spec]].concat();
                    specs.sort_unstable();
                    let breadth = BREADTH_BITS * libm::log2f(set.len() as f32 / 2.0);
                    let unusual = if specs.iter().any(|spec| spec.sign == Sign::Either) {
                        EITHER_BITS
                    } else {
                        0.0
                    };
                    let bits = self.spec_bits * specs.len() as f32 + breadth + unusual;
                    self.bases.push(Base { set, bits, specs });
                }
            }
            next += 1;
        }
    }

    /// The letters that have a value.
    pub fn having(&self, spec: Spec) -> Set {
        self.all.filter(|letter| {
            self.lettering.symbol(letter).is_some_and(|symbol| self.segments.has(symbol, spec))
        })
    }

    /// The classes with the shortest names, which are the likeliest tiers.
    pub fn broad_classes(&self) -> impl Iterator<Item = Set> {
        let broad = |base: &&Base| base.specs.len() <= 1;
        self.bases.iter().skip(2).filter(broad).map(|base| base.set)
    }

    /// The class whose gains, less the cost of its name, are greatest.
    pub fn choose(&self, gains: &Gains) -> Choice {
        let base = self.best_base(gains);
        let Base { mut set, mut bits, .. } = self.bases[base];
        for letter in self.all.with(EDGE).iter() {
            let price = if letter == EDGE { COMMON_BITS } else { self.letter_bits };
            let gain = gains[usize::from(letter)];
            if (if set.has(letter) { -gain } else { gain }) > price {
                (set, bits) = (set.toggled(letter), bits + price);
            }
        }
        Choice { set, bits, base }
    }

    /// A base is worth the gains of its members, but no letter is worth more than the price of
    /// listing it. The sums are looked up four letters at a time.
    fn best_base(&self, gains: &Gains) -> usize {
        let mut sums = [[0.0; 16]; LETTERS / 4];
        let sums = &mut sums[..self.lettering.size().div_ceil(4)];
        let mut ceiling = 0.0;
        for (sums, gains) in sums.iter_mut().zip(gains.chunks_exact(4)) {
            for nibble in 1..16usize {
                let gain = gains[nibble.trailing_zeros() as usize];
                sums[nibble] =
                    sums[nibble & (nibble - 1)] + gain.clamp(-self.letter_bits, self.letter_bits);
            }
            ceiling += sums.iter().copied().fold(0.0, f32::max);
        }
        let mut best = (0, 0.0);
        for (position, base) in self.bases.iter().enumerate().skip(1) {
            if ceiling - base.bits <= best.1 {
                break;
            }
            let gain: f32 = sums.iter().zip(0..).map(|(sums, at)| sums[base.set.nibble(at)]).sum();
            if gain - base.bits > best.1 + 0.001 {
                best = (position, gain - base.bits);
            }
        }
        best.0
    }

    /// The cheapest class that has exactly the members of `set` among the letters of `scope`.
    pub fn name(&self, set: Set, scope: Set) -> Choice {
        *self.names.borrow_mut().entry((set & scope, scope)).or_insert_with(|| {
            self.choose(&scope.gains(|letter| if set.has(letter) { DECISIVE } else { -DECISIVE }))
        })
    }

    /// Whether a class is named by features.
    pub fn is_natural(&self, choice: Choice) -> bool {
        !self.bases[choice.base].specs.is_empty()
    }

    /// A class as a rule writes it.
    pub fn write(&self, Choice { set, base, .. }: Choice) -> Class {
        let Base { set: members, specs, .. } = &self.bases[base];
        let by_exclusion = if self.all.has(OTHER) {
            set.has(OTHER)
        } else {
            set & self.all == self.all || (set & self.all).len() > 2 * (self.all - set).len() + 2
        };
        let (features, members) = match (specs.is_empty(), by_exclusion) {
            (false, _) => (Some(specs.clone()), *members),
            (true, true) => (Some(Vec::new()), self.all),
            (true, false) => (None, Set::EMPTY),
        };
        let symbols = |set: Set| set.iter().filter_map(|at| self.lettering.symbol(at)).collect();
        let (with, without) = (symbols(set - members), symbols(members - set));
        Class { features, with, without, edge: set.has(EDGE) }
    }

    /// What each letter becomes when it takes these values.
    pub fn counterparts(&self, values: &[Spec]) -> Rc<Counterparts> {
        let counterpart = |letter: usize| {
            let letter = Some(letter as Letter).filter(|&letter| self.all.has(letter))?;
            let other = self.segments.counterpart(self.lettering.symbol(letter)?, values)?;
            Some(self.lettering.letter(other))
        };
        let table = || Rc::new(std::array::from_fn(|letter| counterpart(letter).unwrap_or(EDGE)));
        self.counterparts.borrow_mut().entry(values.to_vec()).or_insert_with(table).clone()
    }

    /// The few values that turn one letter into another, if there are any.
    pub fn difference(&self, from: Letter, to: Letter) -> Option<Vec<Spec>> {
        let (source, result) = (self.lettering.symbol(from)?, self.lettering.symbol(to)?);
        let changed = |feature| {
            let sign = self.segments.sign(result, feature)?;
            (self.segments.sign(source, feature) != Some(sign)).then_some(Spec { feature, sign })
        };
        let values: Vec<Spec> = (0..self.segments.feature_count()).filter_map(changed).collect();
        let few = (1..=MAX_SPECS).contains(&values.len());
        (few && self.counterparts(&values)[usize::from(from)] == to).then_some(values)
    }
}
