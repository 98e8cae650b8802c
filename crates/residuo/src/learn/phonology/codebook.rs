//! What it costs to name a class, and the cheapest class for a purpose.
//!
//! A class is named by a base and the letters in which it differs from that base. The bases are
//! nothing, everything, the natural classes of the feature table, and the vowels and consonants.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pass::{Class, Segments};
use super::sample::{self, PairSample};
use super::scored::Scored;
use super::set::{EDGE, Gains, LETTERS, Letter, OTHER, Set, letter};
use super::tuning::{
    BREADTH_BITS, CHOICE_BITS, COMMON_BITS, DESCRIBED_SHARE, EITHER_BITS, MAX_CLASSES,
    SAMPLE_SYMBOLS, SPEC_SHARE,
};
use crate::corpus::Pairs;
use crate::segments::letters::Lettering;
use crate::segments::natural_classes::{self, MAX_SPECS, NaturalClass};
use crate::segments::{Sign, Spec, vowels};
use crate::stats::code_length::choice_bits;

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
    pub lettering: Lettering,
    /// Every letter that a word may have.
    pub all: Set,
    /// The cost of naming one letter.
    pub letter_bits: f32,
    /// The cost of naming one value of a feature.
    pub spec_bits: f32,
    /// As far as the data shows them.
    pub vowels: Set,
    /// Cheapest first.
    bases: Vec<Base>,
    names: RefCell<FxHashMap<(Set, Set), Choice>>,
    counterparts: RefCell<FxHashMap<Vec<Spec>, Rc<Counterparts>>>,
}

impl<'a> Codebook<'a> {
    /// The codebook for some pairs, of which those at `positions` are examined.
    pub fn new(segments: &'a Segments<'a>, pairs: &Pairs, positions: &[usize]) -> Self {
        let positions = &positions[..positions.len().min(SAMPLE_SYMBOLS)];
        let (lettering, all) = sample::lettering(pairs, positions);
        let mut sample = PairSample::default();
        sample.extend(pairs, positions, &lettering, SAMPLE_SYMBOLS);
        let letter_bits = choice_bits(all.len().max(4));
        let plain = |set, bits| Base { set, bits, specs: Vec::new() };
        let mut book = Self {
            segments,
            lettering,
            all,
            letter_bits,
            spec_bits: SPEC_SHARE * letter_bits,
            vowels: vowels::find(sample.inputs.iter()).into_iter().map(letter).collect(),
            bases: vec![plain(Set::EMPTY, 0.0), plain(all, COMMON_BITS)],
            names: RefCell::default(),
            counterparts: RefCell::default(),
        };
        book.add_natural_classes();
        let described = book.bases[2..].iter().fold(Set::EMPTY, |set, base| set | base.set);
        if (described.len() as f32) < DESCRIBED_SHARE * all.len() as f32 {
            let sides = [book.vowels, all - book.vowels];
            book.bases.extend(sides.map(|side| plain(side, letter_bits + CHOICE_BITS)));
        }
        book.bases.sort_by(|one, other| {
            one.bits.total_cmp(&other.bits).then(one.set.len().cmp(&other.set.len()))
        });
        book
    }

    fn add_natural_classes(&mut self) {
        let features = self.segments.inventory.features.len();
        let signs = [Sign::Plus, Sign::Minus, Sign::Either];
        let having = |spec| self.having(spec);
        let classes = natural_classes::find(self.all, features, &signs, having, MAX_CLASSES);
        for NaturalClass { members, specs } in classes {
            let breadth = BREADTH_BITS * libm::log2f(members.len() as f32 / 2.0);
            let has_either = specs.iter().any(|spec| spec.sign == Sign::Either);
            let either = if has_either { EITHER_BITS } else { 0.0 };
            let bits = self.spec_bits * specs.len() as f32 + breadth + either;
            self.bases.push(Base { set: members, bits, specs });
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
                set = set.toggled(letter);
                bits += price;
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
        let mut best = Scored { value: 0, worth: 0.0 };
        for (position, Base { set, bits, .. }) in self.bases.iter().enumerate().skip(1) {
            if ceiling - bits <= best.worth {
                break;
            }
            let gain: f32 = sums.iter().zip(0..).map(|(sums, at)| sums[set.chunk::<4>(at)]).sum();
            best = best.or_better(Scored { value: position, worth: gain - bits });
        }
        best.value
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
        let without = symbols(members - set);
        Class { features, with: symbols(set - members), without, edge: set.has(EDGE) }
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
        let source = self.lettering.symbol(from)?;
        let result = self.lettering.symbol(to)?;
        let changed = |feature| {
            let sign = self.segments.sign(result, feature)?;
            (self.segments.sign(source, feature) != Some(sign)).then_some(Spec { feature, sign })
        };
        let values: Vec<Spec> =
            (0..self.segments.inventory.features.len()).filter_map(changed).collect();
        let few = (1..=MAX_SPECS).contains(&values.len());
        (few && self.counterparts(&values)[usize::from(from)] == to).then_some(values)
    }
}
