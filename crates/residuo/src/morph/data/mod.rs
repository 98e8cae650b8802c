//! Reading morphological data: layouts, feature bundles and letters.

mod bundle;
mod layout;
mod memory;
mod script;
mod separator;

pub use crate::corpus::Layout;
pub use bundle::{Bundle, Item};
pub use layout::{Record, check, query, read};
pub use memory::Memory;
pub use script::{Letter, SPACE, Script, Sound};
pub use separator::Separator;
