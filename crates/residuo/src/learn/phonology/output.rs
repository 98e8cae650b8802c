//! What a target becomes.

use smallvec::SmallVec;

use super::codebook::Codebook;
use super::place::{Place, Reach, Surroundings};
use super::set::{EDGE, Letter, NOTHING, Set, Word};

const NEXT: Place = Place::right(Reach::Step(1));

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Output {
    /// These letters, or nothing.
    Letters(SmallVec<[Letter; 8]>),
    /// The letters at these places, as in total assimilation, an echo vowel or reduplication.
    Copies(&'static [Place]),
    /// The target, with the place of articulation of the consonant at this place.
    Homorganic(Place),
    /// The next segment, and then the target.
    Metathesis,
}

/// The stretches that a rule may copy.
const COPIED: [&[Place]; 9] = {
    use Reach::{Step, Vowel};
    [
        &[NEXT],
        &[Place::left(Step(1))],
        &[Place::right(Vowel(1))],
        &[Place::left(Vowel(1))],
        &[NEXT, Place::right(Step(2))],
        &[NEXT, Place::right(Vowel(1))],
        &[Place::left(Step(2)), Place::left(Step(1))],
        &[NEXT, Place::right(Step(2)), Place::right(Step(3))],
        &[Place::left(Step(3)), Place::left(Step(2)), Place::left(Step(1))],
    ]
};

impl Output {
    pub fn letters(letters: &[Letter]) -> Self {
        Self::Letters(SmallVec::from_slice(letters))
    }

    /// Every output that is made from the target's surroundings.
    pub fn borrowed() -> impl Iterator<Item = Self> {
        let homorganic = Place::both_sides(Reach::Step(1)).map(Self::Homorganic);
        COPIED.into_iter().map(Self::Copies).chain(homorganic)
    }

    /// The letters that it names.
    pub fn named(&self) -> &[Letter] {
        if let Self::Letters(letters) = self { letters } else { &[] }
    }

    /// Whether it names no letter, so that it can be said of a whole class of targets.
    pub fn is_general(&self) -> bool {
        self.named().is_empty()
    }

    pub fn is_deletion(&self) -> bool {
        matches!(self, Self::Letters(letters) if letters.is_empty())
    }

    /// The places that it reads.
    pub fn sources(&self) -> &[Place] {
        match self {
            Self::Letters(_) => &[],
            Self::Copies(places) => places,
            Self::Homorganic(place) => std::slice::from_ref(place),
            Self::Metathesis => &[NEXT],
        }
    }

    /// Appends it to `word`, and says how many letters after the target it has taken the place of.
    /// `None`, with nothing appended, if the segments that it needs are not there.
    #[inline]
    pub fn write(
        &self,
        at: &Surroundings<'_>,
        book: &Codebook<'_>,
        word: &mut Word,
    ) -> Option<usize> {
        let prosody = &book.prosody;
        let segment = |place: &Place| {
            Some(at.find(*place, &Set::EMPTY, prosody)).filter(|&it| it != EDGE && it != NOTHING)
        };
        match self {
            Self::Letters(letters) => word.extend_from_slice(letters),
            Self::Copies(places) => {
                word.extend(places.iter().map(segment).collect::<Option<SmallVec<[_; 4]>>>()?);
            }
            Self::Homorganic(place) => {
                let trigger = segment(place).filter(|&letter| !prosody.vowels.has(letter))?;
                word.push(book.homorganic(at.target?, trigger));
            }
            Self::Metathesis => {
                let target = at.target?;
                let marks = at.after.iter().position(|&letter| prosody.is_segment(letter))?;
                word.push(at.after[marks]);
                word.extend_from_slice(&at.after[..marks]);
                word.push(target);
                return Some(marks + 1);
            }
        }
        Some(0)
    }
}
