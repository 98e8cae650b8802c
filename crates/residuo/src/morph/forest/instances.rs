//! The decisions that a forest learns from.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Cue, Label};

/// Stands for the lemma of an instance that several lemmas share.
pub(super) const SHARED: u32 = u32::MAX;

/// Distinct decisions. One that a lemma calls for many times counts once.
#[derive(Default)]
pub struct Instances {
    /// Every cue, in the order in which it was first seen.
    pub(super) cues: IndexSet<Cue, FxBuildHasher>,
    /// The positions of the cues of all instances, end to end.
    pub(super) held: Vec<u32>,
    /// The instances, under a hash of their cues and label.
    pub(super) list: IndexMap<(u64, Label), Instance, FxBuildHasher>,
    /// For each cue, the latest instance that held it, counted from 1.
    latest: Vec<u32>,
}

#[derive(Clone)]
pub struct Instance {
    pub span: std::ops::Range<usize>,
    pub label: Label,
    /// How many decisions it stands for.
    pub weight: u32,
    /// The one lemma that calls for it, or [`SHARED`].
    pub lemma: u32,
    /// The latest lemma to call for it.
    latest: u32,
}

impl Instances {
    /// Records that `lemma` calls for `label` `weight` times where these cues hold.
    /// A lemma's instances come together.
    pub fn add(&mut self, cues: &[Cue], label: Label, lemma: u32, weight: u32) {
        let key = (Cue::hash_all(cues), label);
        if let Some(instance) = self.list.get_mut(&key) {
            if lemma == SHARED || lemma != instance.latest {
                instance.weight += weight;
                instance.lemma = SHARED;
                instance.latest = lemma;
            }
            return;
        }
        let start = self.held.len();
        let number = self.list.len() as u32 + 1;
        for &cue in cues {
            let (position, is_new) = self.cues.insert_full(cue);
            if is_new {
                self.latest.push(0);
            }
            if std::mem::replace(&mut self.latest[position], number) != number {
                self.held.push(position as u32);
            }
        }
        let instance =
            Instance { span: start..self.held.len(), label, weight, lemma, latest: lemma };
        self.list.insert(key, instance);
    }

    /// The same instances with only the cues whose positions are `kept`, which makes many alike.
    pub(super) fn keeping(&self, kept: &[bool]) -> Self {
        let (mut fewer, mut cues) = (Self::default(), Vec::new());
        for instance in self.list.values() {
            let held = self.held[instance.span.clone()].iter().map(|&position| position as usize);
            cues.clear();
            cues.extend(held.filter(|&position| kept[position]).map(|at| self.cues[at]));
            fewer.add(&cues, instance.label, instance.lemma, instance.weight);
        }
        fewer
    }
}
