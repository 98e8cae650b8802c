//! Small sets, and what it costs to name them.

/// A set of columns of a [`super::Sample`], or of marks.
pub type Set = u128;

/// The members of a set, in order.
pub fn members(mut set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// The set of these members.
pub fn set_of(members: impl IntoIterator<Item = usize>) -> Set {
    members.into_iter().fold(0, |set, member| set | 1 << member)
}

/// Whether `set` has `member`.
#[inline]
pub fn has(set: Set, member: usize) -> bool {
    set >> member & 1 == 1
}

/// The nats that it takes to name `size` things out of `all`: how many, and then which.
///
/// Very small and very large sets are the cheapest.
pub fn naming_cost(size: usize, all: usize) -> f64 {
    let ln_factorial = |number: usize| libm::lgamma(number as f64 + 1.0);
    let rank = size.min(2 * (all - size + 1)).max(1) as f64;
    libm::log(rank * (rank + 1.0)) + ln_factorial(all)
        - ln_factorial(size)
        - ln_factorial(all - size)
}
