//! The machines that are learned from pairs of forms with no lemmas. They only reinflect.
//!
//! The inflected word of one clause stands in for the lemma of the other, and its features join the
//! cues. Each pair teaches both directions.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::analyse::Tagger;
use super::data::{Bundle, Letter, Record, Script};
use super::forest::{Beam, Digest, Forest, Growth};
use super::generate::{Example, Generator, Parts, Punctuation, Seat, Word, join, likeness};
use super::{candidate, tally};
use crate::Result;
use crate::answer::Alternative;

/// A generator whose lemmas are inflected words, and the tagger that finds them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paired {
    /// From form to form.
    pub generator: Generator,
    tagger: Tagger,
}

impl Paired {
    /// Learns from rows of the reinflection layout.
    pub fn learn(records: &[&Record], growth: Growth<'_>) -> Result<Self> {
        let script = Script::learn(records);
        let sides = |it: &&'_ Record| {
            [
                (script.read(&it.source), it.source_features.clone()),
                (script.read(&it.form), it.features.clone()),
            ]
        };
        let pairs = tally::distinct(records.iter().map(sides));
        let forms = pairs
            .iter()
            .zip(0..)
            .flat_map(|(pair, number)| pair.each_ref().map(|side| (&side.0[..], number)));
        let punctuation = Punctuation::learn(forms);
        let clauses: Vec<[Vec<Word>; 2]> = pairs
            .par_iter()
            .map(|pair| pair.each_ref().map(|side| punctuation.split(&side.0)))
            .collect();
        let stand_ins = stand_ins(&clauses, &script, growth)?;

        let mut examples = Vec::with_capacity(2 * pairs.len());
        for ([one, other], lemmas) in pairs.iter().zip(stand_ins) {
            for (lemma, [from, to]) in lemmas.into_iter().zip([[one, other], [other, one]]) {
                let (known, bundle) = (Bundle::parse(&from.1), Bundle::parse(&to.1));
                examples.push(Example { lemma, number: 0, known, bundle, form: to.0.clone() });
            }
        }
        examples.sort_by(|one, other| one.lemma.cmp(&other.lemma));
        Example::number(&mut examples);
        let (generator, dissections) = Generator::learn(script, punctuation, &examples, growth)?;
        let tagger = Tagger::learn(&generator, &examples, &dissections, growth)?;
        Ok(Self { generator, tagger })
    }

    /// The forms that go with a known form.
    pub fn reinflect(
        &self,
        form: &str,
        known: &Bundle,
        bundle: &Bundle,
        beam: Beam,
        explain: bool,
    ) -> Vec<Alternative> {
        let generator = &self.generator;
        let meaning = generator.free_roles.meaning(bundle, known);
        let mut candidates = Vec::new();
        for parse in self.tagger.parse(generator, &generator.script.read(form), beam) {
            let lemma = Parts::new(parse.seat, &parse.clause.particle, &parse.clause.head).lemma();
            for mut inflection in generator.inflect(&lemma, &meaning, beam) {
                inflection.probability *= parse.probability;
                candidates.push(candidate::of(&inflection, generator, &meaning, explain));
            }
        }
        candidates
    }

    /// All its forests.
    pub fn forests(&self) -> impl Iterator<Item = &Forest> {
        self.generator.forests().chain([self.tagger.forest()])
    }

    /// Says what is wrong with machines read from a file.
    pub fn check(&self) -> Result<(), String> {
        self.generator.check()?;
        self.tagger.check(&self.generator)
    }
}

/// For each word, how many clauses hold it, and how many of those are paired with one that does
/// too.
struct Usage(FxHashMap<Digest, (f64, f64)>);

impl Usage {
    fn new(pairs: &[[Vec<Word>; 2]]) -> Self {
        let mut usage = FxHashMap::<Digest, (f64, f64)>::default();
        for [one, other] in pairs {
            for (words, partner) in [(one, other), (other, one)] {
                for word in words {
                    let (all, shared) = usage.entry(word.digest()).or_default();
                    (*all, *shared) = (*all + 1.0, *shared + f64::from(partner.contains(word)));
                }
            }
        }
        Self(usage)
    }

    /// Whether a word is part of some lemmas, and never inflects.
    fn is_constant(&self, word: &Word, pairs: usize) -> bool {
        let (all, shared) = self.0[&word.digest()];
        all > 4.0 && shared == all && all < pairs as f64 / 2.0
    }

    /// The places of the two words that are most alike and rare.
    fn heads(&self, pair: &[Vec<Word>; 2], pairs: usize, script: &Script) -> [usize; 2] {
        let [one, other] = pair.each_ref().map(|words| {
            let cost = |word: &Word| {
                0.1 * libm::log(self.0[&word.digest()].0) + f64::from(self.is_constant(word, pairs))
            };
            let mut costs: Vec<(f64, usize)> = words.iter().map(cost).zip(0..).collect();
            costs.sort_by(|one, other| one.0.total_cmp(&other.0));
            costs.truncate(3);
            costs
        });
        let scored = one.iter().flat_map(|one| other.iter().map(move |other| (one, other))).map(
            |(one, other)| {
                let [first, second] = [&pair[0][one.1].letters, &pair[1][other.1].letters];
                let alike = likeness(first, second, script).max(likeness(second, first, script));
                (alike - one.0 - other.0, [one.1, other.1])
            },
        );
        scored.max_by(|one, other| one.0.total_cmp(&other.0)).map_or([0, 0], |best| best.1)
    }
}

/// For each clause of each pair, its inflected word together with its particle.
fn stand_ins(
    pairs: &[[Vec<Word>; 2]],
    script: &Script,
    growth: Growth<'_>,
) -> Result<Vec<[Vec<Letter>; 2]>> {
    let usage = Usage::new(pairs);
    let heads = pairs
        .par_iter()
        .map(|pair| growth.context.check().map(|()| usage.heads(pair, pairs.len(), script)));
    let heads: Vec<[usize; 2]> = heads.collect::<Result<_>>()?;
    let head = |pair: usize, side: usize| {
        pairs[pair][side].get(heads[pair][side]).map_or(&[][..], |it| &it.letters)
    };
    let is_loose = |word: &Word, pair: usize, side: usize| {
        let (own, other) = (head(pair, side), head(pair, 1 - side));
        let rest = other.strip_prefix(&word.letters[..]).filter(|_| word.letters.len() > 1);
        let is_apart = !own.windows(word.letters.len()).any(|it| *it == word.letters[..]);
        is_apart
            && !pairs[pair][1 - side].contains(word)
            && rest.is_some_and(|rest| likeness(own, rest, script) > 0.4)
    };
    // A loose prefix is known by how far from the end of its clause it stands.
    let place = |words: &[Word], at: usize| (words[at].digest(), words.len() - at);
    let mut places = Vec::new();
    for (pair, side) in (0..pairs.len()).flat_map(|pair| [(pair, 0), (pair, 1)]) {
        let words = &pairs[pair][side];
        places.extend(
            (0..words.len())
                .filter(|&at| is_loose(&words[at], pair, side))
                .map(|at| place(words, at)),
        );
    }
    let places: FxHashSet<_> =
        tally::counted(places).into_iter().filter(|it| it.1 > 2).map(|it| it.0).collect();

    let stand_in = |pair: usize, side: usize| {
        let (words, at) = (&pairs[pair][side], heads[pair][side]);
        let constant =
            words[..at].iter().rev().take_while(|it| usage.is_constant(it, pairs.len())).count();
        let partner = &pairs[pair][1 - side];
        let is_prefix = |&other: &usize| {
            let in_both = (0..partner.len()).any(|it| place(partner, it) == place(words, other));
            other != at
                && places.contains(&place(words, other))
                && (in_both || is_loose(&words[other], pair, side))
        };
        let parts = match (0..words.len()).find(is_prefix) {
            Some(prefix) => Parts::new(Seat::Prefix, &words[prefix].letters, head(pair, side)),
            None if constant > 0 => {
                Parts::new(Seat::Before, &join(&words[at - constant..at]), head(pair, side))
            }
            None => Parts::whole(head(pair, side)),
        };
        parts.lemma()
    };
    Ok((0..pairs.len())
        .into_par_iter()
        .map(|pair| [0, 1].map(|side| stand_in(pair, side)))
        .collect())
}
