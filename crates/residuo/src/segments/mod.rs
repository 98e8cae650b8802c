//! What learners know about symbols beyond their names: their features, the classes that these
//! define, and which of them are vowels.

mod features;
pub mod ipa;
pub(crate) mod letters;
pub(crate) mod natural_classes;
pub(crate) mod vowels;

pub use features::{FeatureTable, Sign, Spec, Value};
