//! What learners know about symbols beyond their names.

mod features;

pub use features::{FeatureTable, Value};
