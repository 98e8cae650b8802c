//! Training and test data: a replayable stream of rows, and words and pairs held in memory.

mod inflection;
mod pairs;
mod prefix_tree;
mod rows;
mod word_list;
mod words;

pub(crate) use inflection::split_analysis;
pub use inflection::{Entry, Layout};
pub use pairs::Pairs;
pub(crate) use prefix_tree::PrefixTree;
pub use rows::{Line, Row, Rows, Shape};
pub use word_list::WordList;
pub use words::Words;
