//! Answering one line.

use super::data::{self, Bundle};
use super::forest::Beam;
use super::{Candidate, Lexical, Morph, Task, same_text, tally};
use crate::text::{EMPTY_WORD, NO_OUTPUT};
use crate::{Error, Result};

/// How widely forms and readings are searched for, unless more are asked for.
const FORMS: Beam = Beam { width: 4, least: 0.03 };
const READINGS: Beam = Beam { width: 8, least: 0.01 };
/// The most alternatives that can be asked for.
const MOST_ALTERNATIVES: usize = 100;
/// What all of the machines' answers weigh together, beside one training row.
const MACHINE_WEIGHT: f64 = 0.1;
/// The score of an answer that the model does not give at all.
const LEAST_PROBABILITY: f64 = 1e-9;

/// The options of `apply` that concern a morphological model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// The task, if the user named one.
    pub task: Option<Task>,
    /// How many alternatives to give, with their probabilities.
    pub best: Option<usize>,
    /// Give one number instead of the answer.
    pub score: bool,
    /// Give `<none>` rather than a guess about something unknown.
    pub strict: bool,
    /// Give the reason too.
    pub explain: bool,
}

/// The response to one line.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// What `apply` prints, on one line.
    pub answer: String,
    /// The reason, on one line, if it was asked for.
    pub reason: String,
    /// Things that the user should hear, such as a feature that training never saw.
    pub notes: Vec<String>,
}

/// What one line asks.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub task: Task,
    /// The lemma, or the form to start from.
    pub source: &'a str,
    /// The features of the form to start from.
    pub known: &'a str,
    /// The features of the form that is wanted.
    pub features: &'a str,
}

impl Morph {
    /// Responds to one line of tab-separated cells.
    pub fn respond(&self, line: &str, request: &Request) -> Result<Response> {
        let task = request.task.unwrap_or(if self.lexical.is_some() {
            Task::Inflect
        } else {
            Task::Reinflect
        });
        if request.best.is_some_and(|best| !(1..=MOST_ALTERNATIVES).contains(&best)) {
            return Err(Error::option(
                "best",
                format!("give a number from 1 to {MOST_ALTERNATIVES}"),
            ));
        }
        let (mut candidates, mut unknown, mut given) = (Vec::new(), Vec::new(), None);
        if !line.trim().is_empty() {
            let ([source, known, features], answer) = data::query(line, task)?;
            let question = Question { task, source, known, features };
            (unknown, given) = (self.unknown_features(&question), answer);
            candidates = self.candidates(&question, request)?;
        }
        let notes: Vec<String> = unknown
            .iter()
            .map(|name| format!("the feature {name} does not occur in the training data"))
            .collect();
        let mut reasons: Vec<&str> = notes.iter().map(String::as_str).collect();
        reasons.extend(candidates.first().map(|best| best.reason.as_str()));
        let reason =
            if reasons.is_empty() { "nothing to go on".to_owned() } else { reasons.join("; ") };
        let answer = if request.score {
            format!("{:.6}", score(&candidates, given.as_deref(), task))
        } else {
            listing(&candidates, request.best)
        };
        Ok(Response { answer, reason, notes })
    }

    fn knows(&self, feature: &str) -> bool {
        self.features.binary_search_by(|it| it.as_str().cmp(feature)).is_ok()
    }

    /// The features of a question that training never saw.
    pub(super) fn unknown_features<'a>(&self, question: &Question<'a>) -> Vec<&'a str> {
        let names = [question.known, question.features].into_iter().flat_map(Bundle::names);
        tally::distinct(names.filter(|name| !self.knows(name)))
    }

    /// The answers, best first, with their probabilities. Those from training come before any
    /// other.
    pub(super) fn candidates(
        &self,
        question: &Question<'_>,
        request: &Request,
    ) -> Result<Vec<Candidate>> {
        let &Question { task, source, known, features } = question;
        if request.strict && !self.unknown_features(question).is_empty() {
            return Ok(Vec::new());
        }
        let seen = match task {
            Task::Inflect => self.memory.forms(source, None, features),
            Task::Reinflect => self.memory.forms(source, Some(known), features),
            Task::Analyse => self.memory.readings(source),
        };
        let wants_more = request.best.is_some() || request.score || request.explain;
        let guesses = if seen.len() == 1 && !wants_more {
            Vec::new()
        } else {
            self.guesses(question, request)?
        };
        let mut guesses = Candidate::merged(guesses);
        guesses.iter_mut().for_each(|guess| guess.weight *= MACHINE_WEIGHT);
        let mut all = Vec::new();
        for (text, count) in seen {
            let same = guesses.iter().position(|guess| same_answer(&guess.text, &text, task));
            let (weight, reason) = match same.map(|at| guesses.remove(at)) {
                Some(guess) => (guess.weight, format!("seen in training; {}", guess.reason)),
                None => {
                    (0.0, "seen in training, as an exception to the general machine".to_owned())
                }
            };
            all.push(Candidate { text, weight: weight + count as f64, reason });
        }
        all.extend(guesses);
        Ok(Candidate::merged(all))
    }

    /// What the machines answer.
    fn guesses(&self, question: &Question<'_>, request: &Request) -> Result<Vec<Candidate>> {
        let (&Question { task, source, .. }, explain) = (question, request.explain);
        let [known, bundle] = [question.known, question.features].map(|text| {
            // The trees know nothing of a new atom, and it would hide a known set of atoms from
            // them.
            let mut bundle = Bundle::parse(text);
            bundle.items.retain(|item| item.is_role() || self.knows(item.name()));
            bundle
        });
        let beam = if task == Task::Analyse { READINGS } else { FORMS };
        let beam = match request.best {
            Some(best) if best > beam.width => {
                Beam { width: best, least: beam.least / best as f64 }
            }
            _ => beam,
        };
        Ok(match task {
            Task::Inflect => self.lexical(task)?.inflect(source, &bundle, beam, explain),
            Task::Analyse => self.lexical(task)?.analyse(source, beam, explain),
            Task::Reinflect => {
                let by_lemma = self
                    .lexical
                    .iter()
                    .map(|it| it.reinflect(source, &known, &bundle, beam, explain));
                let direct = self
                    .paired
                    .iter()
                    .map(|it| it.reinflect(source, &known, &bundle, beam, explain));
                by_lemma.chain(direct).flat_map(Candidate::merged).collect()
            }
        })
    }

    fn lexical(&self, task: Task) -> Result<&Lexical> {
        self.lexical.as_ref().ok_or_else(|| {
            Error::unsupported(format!(
                "this model cannot {}, as its training data named no lemmas; use --task reinflect, or learn from a file with lemmas",
                task.name()
            ))
        })
    }
}

/// A reading as its lemma and its features.
pub(super) fn split_reading(reading: &str) -> (&str, Bundle) {
    let (lemma, features) = data::unread(reading).unwrap_or((reading, ""));
    (lemma, Bundle::parse(features))
}

/// Whether two forms are the same text, or two readings have the same lemma and set of features.
pub(super) fn same_answer(one: &str, other: &str, task: Task) -> bool {
    if task != Task::Analyse {
        return same_text(one, other);
    }
    let [one, other] = [one, other].map(split_reading);
    same_text(one.0, other.0) && one.1.as_set() == other.1.as_set()
}

/// The log probability of the answer that the line gives, or else of the best one.
fn score(candidates: &[Candidate], given: Option<&str>, task: Task) -> f64 {
    let found =
        candidates.iter().find(|it| given.is_none_or(|given| same_answer(&it.text, given, task)));
    libm::log(found.map_or(0.0, |it| it.weight).clamp(LEAST_PROBABILITY, 1.0))
}

/// The best answer, or the best few with a probability after each.
fn listing(candidates: &[Candidate], best: Option<usize>) -> String {
    let text =
        |it: &Candidate| if it.text.is_empty() { EMPTY_WORD.to_owned() } else { it.text.clone() };
    match (candidates.first(), best) {
        (None, _) => NO_OUTPUT.to_owned(),
        (Some(first), None) => text(first),
        (_, Some(best)) => {
            let entries =
                candidates.iter().take(best).map(|it| format!("{}\t{:.3}", text(it), it.weight));
            entries.collect::<Vec<_>>().join("\t")
        }
    }
}
