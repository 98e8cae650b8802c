//! Keeping the best of several options.

use super::tuning::TIE_BITS;

/// An option, with the bits that it saves less those that it costs.
#[derive(Clone, Copy)]
pub struct Scored<T> {
    pub value: T,
    pub worth: f32,
}

impl<T> Scored<T> {
    /// This one, unless the other is worth more.
    #[inline]
    pub fn or_better(self, other: Self) -> Self {
        if other.worth > self.worth + TIE_BITS { other } else { self }
    }
}
