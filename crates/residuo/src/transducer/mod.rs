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
mod lookup;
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
pub(crate) use compiled::output_too_long;
pub(crate) use explore::Explorer;
pub(crate) use lookup::Lookup;
pub(crate) use relation::EPSILON;
pub use relation::{Move, OTHER, Relation, State, Word};
pub use structure::Structure;
pub use subsequential::{Arc, Direction, Ending, Fallback, Span, Step, Support, Transducer};
pub(crate) use unknown::unknown_names;
