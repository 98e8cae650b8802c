//! Residuo learns finite-state machines from positive examples alone: transducers from pairs of
//! inputs and outputs, and acceptors from valid words.
//!
//! [`learn()`] takes a [`Learner`] and some data, and gives a [`Model`] with a [`Report`] of what
//! was read and found. Most programs need only those, and the options in [`model`] and [`io`].
//!
//! # From pairs to rules
//!
//! ```
//! use residuo::io::table::{ReadOptions, Source};
//! use residuo::model::{Answer, ApplyOptions};
//! use residuo::{Context, Learner};
//!
//! let pairs = "bad\tbat\nbada\tbada\nlid\tlit\nlidi\tlidi\ndud\tdut\ndal\tdal\nmad\tmat\n";
//! let data = [Source::text(pairs)];
//! let (model, summary) =
//!     residuo::learn(&Learner::default(), &data, &ReadOptions::default(), &Context::default())?;
//! assert_eq!(summary.facts()["exceptions"], 0);
//!
//! let mut applier = model.applier(&ApplyOptions::default())?;
//! assert_eq!(applier.answer("dilud")?, Answer::Output(Some("dilut")));
//! # Ok::<(), residuo::Error>(())
//! ```
//!
//! # A named learner, saving, and comparing
//!
//! ```
//! use residuo::io::table::Source;
//! use residuo::io::{import, model_file};
//! use residuo::learn::reversible::Reversible;
//! use residuo::{Context, Learner};
//!
//! let context = Context::default();
//! let learner = Learner::Reversible(Reversible { k: 1, ..Default::default() });
//! let data = [Source::text("ab\nabab\nababab\n")];
//! let (model, _) = residuo::learn(&learner, &data, &Default::default(), &context)?;
//!
//! let mut file = Vec::new();
//! model_file::write(&model, &mut file)?;
//! let reopened = model_file::read(&file, "the saved model")?;
//!
//! let target = import::open_models(&["re:(ab)+"], &Default::default(), &context)?.remove(0);
//! assert!(reopened.compare(&target, &context)?.equal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Working with the machines
//!
//! [`acceptor`] and [`transducer`] hold the automata themselves, with their algorithms.
//!
//! ```
//! use residuo::Context;
//! use residuo::io::import;
//!
//! let context = Context::default();
//! let model = import::open_models(&["re:[ab]*b[ab]{3}"], &Default::default(), &context)?.remove(0);
//! let nfa = model.to_nfa(&context)?;
//! assert_eq!(nfa.minimal_dfa(&context)?.as_nfa().state_count(), 16);
//! assert_eq!(nfa.reverse().minimal_dfa(&context)?.as_nfa().state_count(), 5);
//! # Ok::<(), residuo::Error>(())
//! ```
//!
//! The library never prints and never exits. A [`Context`] carries the limits of a job, reports its
//! progress, and lets another thread cancel it. Whatever these pages do not show is internal, and may
//! change in any release.

// Each module imports only from those above it.
#[macro_use]
mod message;
pub mod report;

mod error;

pub mod context;
mod parallel;

pub mod symbol;

pub mod text;

mod stats;

pub mod align;
pub mod corpus;
pub mod segments;

mod answer;

pub mod acceptor;

pub mod transducer;

pub mod morph;

pub mod machine;

pub mod learn;

pub mod model;

pub mod io;

mod job;

pub mod curve;

pub use context::Context;
pub use error::{Error, Result};
pub use job::{evaluate, learn};
pub use learn::Learner;
pub use message::{Message, Setting};
pub use model::Model;
pub use report::Report;
