//! Random positions. Those of `fastrand` differ between 32 and 64 bits; these do not.

use fastrand::Rng;

/// Puts items in a random order.
pub fn shuffle<T>(items: &mut [T], random: &mut Rng) {
    for last in 1..items.len() {
        items.swap(last, random.u64(..=last as u64) as usize);
    }
}

/// One of some items, if there are any.
pub fn pick<'a, T>(items: &'a [T], random: &mut Rng) -> Option<&'a T> {
    (!items.is_empty()).then(|| &items[random.u64(..items.len() as u64) as usize])
}

/// The positions of `count` items in a fixed random order, so that any start of it is a sample.
///
/// If the items are sorted, the order of their rows has no effect.
pub fn random_order(count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    shuffle(&mut order, &mut Rng::with_seed(0));
    order
}
