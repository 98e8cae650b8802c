//! What the trees may ask about a clause whose features are sought.

use crate::morph::forest::{Cue, Hash64, Topic};
use crate::morph::generate::{Slot, Stem, Step, inserted, outline, spans, thirds};

/// What shows the features of a clause.
pub struct Evidence<'a> {
    pub template: &'a [Slot],
    /// The name of the role of each of its arguments, from left to right.
    pub roles: Vec<&'a str>,
    /// The lemma that it is taken to have.
    pub stem: &'a Stem,
    /// The steps from there to its head.
    pub steps: &'a [Step],
}

impl Evidence<'_> {
    pub fn cues(&self) -> Vec<Cue> {
        let mut cues = affix_cues(self);
        self.add_word_cues(&mut cues);
        let base = &self.stem.parts.base;
        for length in 1..=base.len().min(5) {
            cues.push(Cue::new(Topic::Spelling, 0, &base[base.len() - length..]));
            cues.extend((length < 4).then(|| Cue::new(Topic::Spelling, 1, &base[..length])));
        }
        cues
    }

    fn add_word_cues(&self, cues: &mut Vec<Cue>) {
        let skeleton =
            self.template.iter().filter(|slot| slot.owner.is_none()).map(|slot| &slot.word);
        let mut previous = Hash64::default();
        for word in skeleton.take(16) {
            cues.push(Cue::hashed(Topic::Words, 0, word.hashed()));
            cues.push(Cue::hashed(Topic::Words, 1, previous.join(word.hashed())));
            previous = word.hashed();
            // A long function word is inflected too, and this form of it may be new.
            if word.letters.len() > 5 {
                let starts = (2..=4).map(|length| &word.letters[..length]);
                cues.extend(starts.map(|start| Cue::new(Topic::Letters, 1, start)));
                let trigrams = word.letters.windows(3).skip(1).take(12);
                cues.extend(trigrams.map(|trigram| Cue::new(Topic::Letters, 2, trigram)));
            }
        }
        for (role, span) in self.roles.iter().zip(arguments(self.template)) {
            let role = Hash64::of_text(role);
            cues.push(Cue::hashed(Topic::Argument, 0, role));
            for word in span.iter().map(|slot| slot.word.hashed()) {
                cues.extend([word, word.join(role)].map(|it| Cue::hashed(Topic::Argument, 0, it)));
            }
        }
    }
}

pub fn arguments(template: &[Slot]) -> impl Iterator<Item = &[Slot]> {
    spans(template).filter(|span| span[0].owner.is_some())
}

fn affix_cues(evidence: &Evidence<'_>) -> Vec<Cue> {
    let Evidence { stem, steps, .. } = evidence;
    let [before, inside, after] = outline(steps);
    let ending = Hash64::of(stem.ending());
    let wholes = [before, inside, after, ending, after.join(ending)];
    let mut cues: Vec<Cue> =
        (0..).zip(wholes).map(|(aspect, it)| Cue::hashed(Topic::Written, aspect, it)).collect();
    let [prefix, changes, suffix] = thirds(steps).map(inserted);
    cues.extend(changes.iter().take(8).map(|&letter| Cue::new(Topic::Letters, 0, &[letter])));
    for (aspect, affix) in [(10, prefix), (20, suffix)] {
        for length in 1..=affix.len().min(5) {
            cues.push(Cue::new(Topic::Letters, aspect, &affix[..length]));
            cues.push(Cue::new(Topic::Letters, aspect + 1, &affix[affix.len() - length..]));
        }
        let trigrams = affix.windows(3).skip(1).take(16);
        cues.extend(trigrams.map(|trigram| Cue::new(Topic::Letters, aspect + 2, trigram)));
    }
    cues
}
