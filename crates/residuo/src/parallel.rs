//! Independent pieces of work, on several threads where the `threads` feature is on.
//!
//! Results keep the order of their inputs, so they never depend on the number of threads.

#[cfg(feature = "threads")]
pub use rayon::join;

/// The results of two pieces of work.
#[cfg(not(feature = "threads"))]
pub fn join<A, B>(one: impl FnOnce() -> A, other: impl FnOnce() -> B) -> (A, B) {
    (one(), other())
}

/// What `work` makes of each item.
pub fn map<Item: Send, Made: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> Made + Send + Sync,
) -> Vec<Made> {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        Vec::from_iter(items).into_par_iter().map(work).collect()
    }
    #[cfg(not(feature = "threads"))]
    items.into_iter().map(work).collect()
}

/// Like [`map`], for work that can fail. The error is that of the first item to have one.
pub fn try_map<Item: Send, Made: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> crate::Result<Made> + Send + Sync,
) -> crate::Result<Vec<Made>> {
    map(items, work).into_iter().collect()
}
