//! Reading morphological data: layouts, feature bundles and letters.

mod bundle;
mod layout;
mod memory;
mod script;
mod vowels;

pub use bundle::{Bundle, Item};
pub use layout::{Layout, Record, checked, query, read, recognises, unread};
pub use memory::Memory;
pub use script::{Letter, SPACE, Script, Sound};
