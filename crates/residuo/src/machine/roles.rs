//! What each kind of machine must be able to do.
//!
//! A word handed to a machine may hold symbols past the end of the model's alphabet: those that
//! training never saw.

use serde::{Deserialize, Serialize};

use crate::acceptor::Nfa;
use crate::answer::{ApplyOptions, Ranked, Trial};
use crate::corpus::{Rows, Shape};
use crate::symbol::{Alphabet, Symbol};
use crate::text::Names;
use crate::transducer::{Support, Transducer};
use crate::{Context, Report, Result};

/// The size of one explicit machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// How many states it has.
    pub states: usize,
    /// How many transitions it has.
    pub transitions: usize,
}

/// How much of a model to show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct ShowOptions {
    /// Show everything, however long.
    #[cfg_attr(feature = "clap", arg(long))]
    pub all: bool,
    /// List the residuals of an acceptor's language, and mark the prime ones.
    #[cfg_attr(feature = "clap", arg(long))]
    pub residuals: bool,
}

impl ShowOptions {
    /// How many items of a list to show, where `usual` would fit on a screen.
    pub fn at_most(&self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }
}

/// What machines of every kind can do.
pub trait Kind: Sync {
    /// Says what is wrong with a machine read from a file. One that passes never causes a panic.
    fn check(&self, alphabet: &Alphabet) -> Result<(), String>;

    /// Its states and transitions, if it is one explicit machine.
    fn size(&self) -> Option<Size> {
        None
    }

    /// What it is and how large, in one line: `an automaton of 3 states and 5 transitions`.
    fn headline(&self, names: Names<'_>) -> String;

    /// The machine as a person would read it.
    fn describe(
        &self,
        names: Names<'_>,
        options: &ShowOptions,
        context: &Context,
    ) -> Result<Report>;
}

/// A machine that gives words outputs.
pub trait Mapping: Kind {
    /// Its compiled form, for rewriting many words.
    fn rewriter(&self, alphabet: &Alphabet) -> Box<dyn Rewriter + '_>;

    /// Transducers that, applied in turn, compute the same function. There is at least one.
    fn stages(&self, alphabet: &Alphabet, context: &Context) -> Result<Vec<Transducer>>;
}

/// A [`Mapping`] that is ready to run.
pub trait Rewriter: Send {
    /// Replaces `output` by the output for `input`, and says what it rests on; `None` if it has none.
    fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Option<Support>;

    /// Its symbols, if they may be more than the model's. Inputs and outputs are then over these.
    fn wider_alphabet(&self) -> Option<&Alphabet> {
        None
    }

    /// Lets it learn the names, in `alphabet`, of the symbols of `word` that are new to it. If it
    /// does, [`Rewriter::wider_alphabet`] has changed, and the word must be read again.
    fn admit(&mut self, _word: &[Symbol], _alphabet: &Alphabet) -> Result<bool> {
        Ok(false)
    }

    /// Every output that `input` may have. Only optional rules allow more than one.
    fn variants(&mut self, input: &[Symbol]) -> Result<Variants> {
        let mut output = Vec::new();
        let support = self.rewrite(input, &mut output);
        self.check_limits()?;
        let outputs =
            Vec::from_iter(support.map(|support| Variant { output, probability: 1.0, support }));
        Ok(Variants { outputs, is_complete: true })
    }

    /// After a rewrite that gave nothing, fails if it was given up at a limit.
    fn check_limits(&mut self) -> Result<()> {
        Ok(())
    }

    /// Why `input` gets its output or has none, in one line that marks any guess.
    fn explain(&mut self, input: &[Symbol], names: Names<'_>) -> String;
}

/// The outputs that one input may have.
#[derive(Clone, Debug)]
pub struct Variants {
    /// Likeliest first.
    pub outputs: Vec<Variant>,
    /// Whether these are all. If there are very many, they are those of the likeliest derivations.
    pub is_complete: bool,
}

/// One of them.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The output.
    pub output: Vec<Symbol>,
    /// How often it comes out.
    pub probability: f64,
    /// What it rests on.
    pub support: Support,
}

/// A machine that accepts or rejects words.
pub trait Language: Kind {
    /// Its compiled form, for judging many words.
    fn recogniser(&self, alphabet: &Alphabet) -> Box<dyn Recogniser + '_>;

    /// An automaton for the same language over `alphabet`.
    fn to_nfa(&self, alphabet: &Alphabet, context: &Context) -> Result<Nfa>;

    /// Its distribution over words, if it has one. Its scores are then natural log probabilities.
    fn distribution(&self) -> Option<&dyn Distribution> {
        None
    }
}

/// A [`Language`] that is ready to run.
pub trait Recogniser: Send {
    /// Whether `word` is in the language.
    fn accepts(&mut self, word: &[Symbol]) -> bool;

    /// A finite number that is higher for more typical words.
    fn score(&mut self, word: &[Symbol]) -> f64 {
        f64::from(self.accepts(word))
    }

    /// Why `word` is accepted, or where it first fails and what could have come there, in one line.
    fn explain(&mut self, word: &[Symbol], names: Names<'_>) -> String;
}

/// A machine that gives an input several answers, each with a probability.
pub trait Ranking: Kind {
    /// What the rows of its training and test data hold.
    fn shape(&self) -> Shape;

    /// Its compiled form, for answering many inputs.
    fn ranker<'a>(&'a self, names: Names<'a>) -> Result<Box<dyn Ranker + 'a>>;

    /// Its best answer to each row beside the right one, in the order of the rows.
    fn trials(
        &self,
        rows: &dyn Rows,
        names: Names<'_>,
        options: &ApplyOptions,
        context: &Context,
    ) -> Result<Vec<Trial>>;
}

/// A [`Ranking`] that is ready to run.
pub trait Ranker: Send {
    /// The answers to one line of input. Unless the options ask for more, the best is enough.
    fn rank(&mut self, input: &str, options: &ApplyOptions) -> Result<Ranked>;
}

/// A probability distribution over words.
pub trait Distribution {
    /// Draws one word.
    fn draw(&self, random: &mut fastrand::Rng) -> Result<Vec<Symbol>>;
}
