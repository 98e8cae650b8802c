//! The two shapes of transducer, and the algorithms on them.
//!
//! A [`Transducer`] is subsequential, and is what learners make and models run. A [`Relation`] is
//! the general graph, in which machines are compared, imported and exported.

mod builder;
mod characteristic;
mod compare;
mod compiled;
mod completions;
mod compose;
mod determinize;
mod explore;
mod minimize;
mod onward;
mod random;
mod relation;
mod saved;
pub(crate) mod structure;
mod subsequential;
mod unknown;

pub use builder::Builder;
pub use compare::{Differences, difference};
pub use compiled::Compiled;
pub(crate) use explore::Explorer;
pub(crate) use relation::{EPSILON, OTHER};
pub use relation::{Move, Relation, State, Word};
pub use structure::Structure;
pub use subsequential::{Arc, Direction, Ending, Fallback, Span, Step, Support, Transducer};
