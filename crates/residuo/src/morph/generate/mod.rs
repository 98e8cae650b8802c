//! From a lemma and features to a clause, by a cascade of small machines.
//!
//! The lemma loses its [particle](particles) and its [citation ending](stems). Two [word
//! machines](word), one working in each direction, inflect the stem. The [clause machine](frame)
//! writes the words around it, and [harmony] spells out the suffixes.

mod alignment;
mod analogy;
mod arguments;
mod clause;
mod describe;
mod explain;
mod frame;
mod harmony;
mod meaning;
mod particles;
mod plan;
mod relatives;
mod stems;
mod tokens;
mod train;
mod word;
mod word_pair;

pub use alignment::{Step, align, inserted, likeness, spell, thirds};
pub use analogy::Known;
pub use clause::{Clause, Slot, spans};
use frame::{ClauseMachine, Content};
use harmony::Harmony;
use meaning::FreeRoles;
pub use meaning::Meaning;
use particles::Particles;
pub use particles::{Parts, Seat};
use relatives::Relatives;
use serde::{Deserialize, Serialize};
use stems::Endings;
pub use stems::{Stem, outline, spelling_cues};
pub use tokens::{Dispersion, HEAD, PARTICLE, Punctuation, Word, join};
pub use train::{Example, Segmented};
pub use word::{Example as WordExample, Input};
pub use word_pair::WordMachines;

use super::data::{Bundle, Letter, SPACE, Script};
use super::forest::Beam;

/// The machines that inflect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    pub script: Script,
    pub punctuation: Punctuation,
    pub particles: Particles,
    pub free_roles: FreeRoles,
    endings: Endings,
    relatives: Relatives,
    harmony: Harmony,
    word_machines: WordMachines,
    frame: ClauseMachine,
    /// The commonest templates in training, with their counts, to show.
    templates: Vec<(String, usize)>,
}

/// One way to inflect.
#[derive(Clone, Debug)]
pub struct Inflection {
    pub letters: Vec<Letter>,
    pub probability: f64,
    stem: Stem,
    steps: Vec<Step>,
    template: Vec<Slot>,
}

impl Generator {
    /// The likeliest ways to inflect a lemma. There is at least one.
    pub fn inflect(&self, lemma: &[Letter], meaning: &Meaning<'_>, beam: Beam) -> Vec<Inflection> {
        let mut all = Vec::new();
        for (parts, chance) in self.particles.part(lemma, beam.voters) {
            let stem = self.stem(parts);
            for (steps, probability) in self.heads(&stem, meaning, beam) {
                let content = self.content(&stem, &steps, meaning);
                all.extend(self.clauses(&content, chance * probability, beam));
            }
        }
        if all.is_empty() {
            let stem = self.stem(Parts::whole(lemma));
            let steps = align(stem.letters(), lemma, &self.script);
            all.extend(self.clauses(&self.content(&stem, &steps, meaning), 1.0, beam));
        }
        all
    }

    pub fn stem(&self, parts: Parts) -> Stem {
        self.endings.stem(parts, &self.script)
    }

    /// The likeliest clauses around a word that has probability `chance`.
    fn clauses(&self, content: &Content<'_>, chance: f64, beam: Beam) -> Vec<Inflection> {
        let &Content { stem, steps, .. } = content;
        let mut templates = self.frame.propose(content, beam);
        if templates.is_empty() {
            templates.push((self.bare_template(stem), beam.least));
        }
        let mut all = Vec::new();
        for (template, share) in templates {
            let head = spell(stem.letters(), steps);
            let clause = Clause { template, head, particle: stem.parts.particle.clone() };
            let spellings = self.harmony.resolve(&clause.letters(), stem, &self.script, beam);
            for (letters, choice) in spellings {
                all.push(Inflection {
                    letters,
                    probability: chance * share * choice,
                    stem: stem.clone(),
                    steps: steps.to_vec(),
                    template: clause.template.clone(),
                });
            }
        }
        all
    }

    /// The steps from a stem to a given word, as the word machines would take them.
    pub fn steps(&self, stem: &Stem, head: &[Letter]) -> Vec<Step> {
        let mut steps = align(stem.letters(), head, &self.script);
        self.harmony.generalise(stem.letters(), &mut steps);
        steps
    }

    /// The probability of those steps.
    pub fn word_likelihood(&self, stem: &Stem, steps: &[Step], meaning: &Meaning<'_>) -> f64 {
        self.word_machines.likelihood(&self.input(stem, meaning), steps)
    }

    /// The probability of the template around them.
    pub fn clause_likelihood(&self, content: &Content<'_>, clause: Clause) -> f64 {
        self.frame.likelihood(content, &self.with_classes(clause).template)
    }

    /// The cues of a bundle, for inflecting a lemma.
    pub fn meaning<'a>(&self, bundle: &'a Bundle) -> Meaning<'a> {
        self.free_roles.meaning(bundle, &Bundle::default())
    }

    pub fn check(&self) -> Result<(), String> {
        if !self.script.is_sound() || !self.relatives.is_sound() {
            return Err("its spellings or lemmas are malformed or out of order".to_owned());
        }
        let writable = |letter| self.harmony.is_writable(letter);
        self.particles.check()?;
        self.harmony.check()?;
        self.word_machines.check(writable)?;
        self.frame.check(writable)
    }

    /// A clause in which the function words after the head are written with harmony classes.
    fn with_classes(&self, mut clause: Clause) -> Clause {
        let after = clause.template.iter_mut().skip_while(|slot| !slot.word.is(HEAD)).skip(1);
        for Slot { word, .. } in after.filter(|slot| slot.owner.is_none()) {
            word.letters = self.harmony.generalised(&word.letters).into();
        }
        clause
    }

    /// The lemma's own parts in their own order, for when the clause machine finds no way.
    fn bare_template(&self, stem: &Stem) -> Vec<Slot> {
        let lemma = Parts::new(stem.parts.seat, &[PARTICLE], &[HEAD]);
        let letters = if stem.parts.seat == Seat::Nowhere { vec![HEAD] } else { lemma.lemma() };
        let word = |&letter: &Letter| {
            let leans = (false, stem.parts.seat == Seat::Prefix);
            Slot::from(Word { leans, ..Word::placeholder(letter, &[]) })
        };
        letters.iter().filter(|&&letter| letter != SPACE).map(word).collect()
    }

    fn input<'a>(&'a self, stem: &'a Stem, meaning: &'a Meaning<'a>) -> Input<'a> {
        let script = &self.script;
        Input { stem: stem.letters(), lemma_cues: &stem.cues, form_cues: &meaning.cues, script }
    }

    pub fn content<'a>(
        &'a self,
        stem: &'a Stem,
        steps: &'a [Step],
        meaning: &'a Meaning<'a>,
    ) -> Content<'a> {
        Content { meaning, stem, model: &stem.parts.base, steps, script: &self.script }
    }
}
