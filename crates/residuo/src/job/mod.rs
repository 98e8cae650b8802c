//! Whole jobs, from a user's files to a result.

mod run;
mod train;

pub use run::{apply, evaluate};
pub(crate) use train::Prepared;
pub use train::{Trainer, learn};
