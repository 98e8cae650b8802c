//! From a surface form back to the underlying forms that the rules would turn into it.
//!
//! Those forms are a regular set, which is found exactly. A rule that deletes can make it infinite,
//! so only the shortest few are listed.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::acceptor::{Dfa, Nfa};
use crate::align::distance;
use crate::corpus::WordList;
use crate::machine::rules::{Inverse, MORPHEME_BOUNDARY, Rules};
use crate::model::Model;
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::text::{AsWord, NO_OUTPUT, Names, Splitter};
use crate::{Budget, Context, Error, Result};

/// How many forms are listed unless the options say otherwise.
const USUAL_MOST: usize = 20;
const DOING: &str = "listing underlying forms";

/// How to look for underlying forms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct UnderlyingOptions {
    /// Give up to N forms for each word, the shortest first [default: 20]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub most: Option<usize>,
}

/// The underlying forms of one word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Underlying {
    /// The shortest, of which those most like the word come first.
    pub forms: Vec<String>,
    /// Whether there are more than these.
    pub more: bool,
}

/// As the command prints it: with tabs between the forms, and `…` after them if there are more.
impl fmt::Display for Underlying {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.forms.is_empty() {
            return f.write_str(NO_OUTPUT);
        }
        write!(f, "{}{}", self.forms.join("\t"), if self.more { "\t…" } else { "" })
    }
}

/// The underlying forms that a language has: its words, or its stems and affixes.
///
/// An entry that ends in `+` is a prefix, and one that starts with `+` a suffix. A form is any
/// other entry, with any number of prefixes and suffixes.
#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    /// The entries, written as the model's inputs are.
    pub entries: Vec<String>,
}

impl<Entry: Into<String>> FromIterator<Entry> for Lexicon {
    fn from_iter<Entries: IntoIterator<Item = Entry>>(entries: Entries) -> Self {
        Self { entries: entries.into_iter().map(Into::into).collect() }
    }
}

/// A model of rules that is ready to be run backwards.
pub struct Undoer<'a> {
    model: &'a Model,
    rules: &'a Rules,
    most: usize,
    lexicon: Option<&'a Lexicon>,
    /// What the latest word needed, which most words can share.
    compiled: Option<Compiled>,
}

struct Compiled {
    /// The symbols beyond the model's that it was made for.
    extra: BTreeSet<String>,
    alphabet: Alphabet,
    inverse: Inverse,
    lexicon: Option<Nfa>,
}

impl Model {
    /// The underlying forms that its rules turn into this word. For many words, use [`Model::undoer`].
    pub fn underlying(
        &self,
        surface: impl AsWord,
        lexicon: Option<&Lexicon>,
    ) -> Result<Underlying> {
        self.undoer(lexicon, &UnderlyingOptions::default())?
            .underlying(surface, &Context::default())
    }

    /// Prepares to find underlying forms: those of the `lexicon`, or else any that are made of the
    /// model's segments.
    pub fn undoer<'a>(
        &'a self,
        lexicon: Option<&'a Lexicon>,
        options: &UnderlyingOptions,
    ) -> Result<Undoer<'a>> {
        let most = options.most.unwrap_or(USUAL_MOST);
        if most == 0 {
            return Err(Error::option("most", "it must be at least 1"));
        }
        Ok(Undoer { model: self, rules: self.rules()?, most, lexicon, compiled: None })
    }
}

impl Undoer<'_> {
    /// The underlying forms of one word.
    pub fn underlying(&mut self, surface: impl AsWord, context: &Context) -> Result<Underlying> {
        let model = self.model;
        let names = model.spelling.output.split(&model.spell(&surface)?)?;
        let compiled = self.compiled_for(&names, context)?;
        let mut alphabet = compiled.alphabet.clone();
        let word: Vec<Symbol> = names.iter().map(|name| alphabet.intern(name)).collect();
        let derived =
            compiled.inverse.inputs(&automaton_of([&word[..]]), alphabet.len(), context)?;

        let listed = || model.exceptions.inputs.iter().zip(model.exceptions.outputs.iter());
        let regular =
            derived.as_nfa().difference(&Dfa::of_words(&model.exceptions.inputs), context)?;
        let irregular =
            automaton_of(listed().filter(|(_, it)| *it == word).map(|(input, _)| input));
        let forms = match &compiled.lexicon {
            Some(lexicon) => regular.union(irregular.as_nfa()).intersection(lexicon, context)?,
            None => self.plausible(&regular, &word, &alphabet, context)?.union(irregular.as_nfa()),
        };
        self.compiled = Some(compiled);

        let mut forms =
            shortest_words(&forms.minimal_dfa(context)?, self.most.saturating_add(1), context)?;
        let more = forms.len() > self.most;
        forms.truncate(self.most);
        let names = Names { alphabet: &alphabet, spelling: &model.spelling };
        let mut ranked: Vec<_> =
            forms.iter().map(|it| (distance(it, &word), names.input(it))).collect();
        ranked.sort_unstable();
        Ok(Underlying { forms: ranked.into_iter().map(|(_, form)| form).collect(), more })
    }

    /// The rules over the symbols that an underlying form of a word with these could have.
    fn compiled_for(&mut self, symbols: &[String], context: &Context) -> Result<Compiled> {
        let model = self.model;
        let mut extra = BTreeSet::new();
        if self.lexicon.is_none() {
            extra = self.rules.sources_of(symbols.iter().map(String::as_str));
            if self.rules.inventory.attested.is_none() {
                extra.extend(model.chart().into_iter().filter(|name| name != "ɡ"));
            }
            extra.retain(|name| model.alphabet.get(name).is_none());
        }
        if let Some(compiled) = self.compiled.take().filter(|compiled| compiled.extra == extra) {
            return Ok(compiled);
        }
        let entries = self.lexicon.map_or(&[][..], |lexicon| &lexicon.entries);
        let mut splitter = Splitter::new(&model.spelling, Alphabet::default())?;
        for entry in entries {
            splitter.input(entry, &mut Vec::new())?;
        }
        let more = extra.iter().map(String::as_str).chain(splitter.alphabet().names());
        let widened = self.rules.widened(&model.alphabet, more)?;
        let inverse = Inverse::new(self.rules, &widened.segments(), context)?;
        let mut splitter = Splitter::new(&model.spelling, widened.alphabet)?;
        let lexicon = self.lexicon.map(|it| it.automaton(&mut splitter, context)).transpose()?;
        Ok(Compiled { extra, alphabet: splitter.alphabet().clone(), inverse, lexicon })
    }

    /// The forms that are worth listing when there is no lexicon: those with no `+` that they could
    /// do without, and if the rules were learned, with no symbol that neither training nor the
    /// word gives a reason for.
    fn plausible(
        &self,
        forms: &Nfa,
        word: &[Symbol],
        alphabet: &Alphabet,
        context: &Context,
    ) -> Result<Nfa> {
        let mut is_allowed = vec![true; alphabet.len()];
        if let Some(attested) = &self.rules.inventory.attested {
            is_allowed.fill(false);
            attested.iter().for_each(|symbol| is_allowed[symbol.index()] = true);
            let is_new = |symbol: &&Symbol| symbol.index() >= self.model.alphabet.len();
            let new = word.iter().filter(is_new).map(|&symbol| alphabet.name(symbol));
            let sources = self.rules.sources_of(new).into_iter().filter_map(|it| alphabet.get(&it));
            sources.for_each(|symbol| is_allowed[symbol.index()] = true);
        }
        let allowed = forms.transitions().filter(|(_, symbol, _)| is_allowed[symbol.index()]);
        let forms = forms.with_transitions(allowed.collect());
        let Some(boundary) = alphabet.get(MORPHEME_BOUNDARY) else { return Ok(forms) };
        let starts = forms.initial().iter().map(|&state| (state, false));
        let padded = Nfa::explore(starts, DOING, context, |&(state, is_padded), arcs| {
            arcs.extend(forms.arcs(state).iter().map(|&(symbol, to)| (symbol, (to, is_padded))));
            arcs.push((boundary, (state, true)));
            is_padded && forms.is_accepting(state)
        })?;
        forms.difference(&padded.minimal_dfa(context)?, context)
    }
}

impl Lexicon {
    fn automaton(&self, splitter: &mut Splitter, context: &Context) -> Result<Nfa> {
        let [mut prefixes, mut stems, mut suffixes] = <[WordList; 3]>::default();
        for entry in self.entries.iter().filter(|entry| !entry.is_empty()) {
            let mut word = Vec::new();
            splitter.input(entry, &mut word)?;
            let is_boundary = |it: Option<&Symbol>| {
                it.is_some_and(|&it| splitter.alphabet().name(it) == MORPHEME_BOUNDARY)
            };
            match (is_boundary(word.first()), is_boundary(word.last())) {
                (true, false) => suffixes.push(&word),
                (false, true) => prefixes.push(&word),
                _ => stems.push(&word),
            }
        }
        let parts = [prefixes, stems, suffixes].map(|words| Dfa::of_words(&words.distinct()));
        // After an entry of each part, these parts may come next.
        let followers = [0..2, 2..3, 2..3];
        let start = |part: usize| Some((part, parts[part].start()?));
        Nfa::explore((0..2).filter_map(start), DOING, context, |&(part, state), arcs| {
            let is_whole = parts[part].as_nfa().is_accepting(state);
            let onwards = followers[part].clone().filter(|_| is_whole).filter_map(start);
            for (part, state) in [(part, state)].into_iter().chain(onwards) {
                let own = parts[part].as_nfa().arcs(state);
                arcs.extend(own.iter().map(|&(symbol, target)| (symbol, (part, target))));
            }
            is_whole && part > 0
        })
    }
}

fn automaton_of<'a>(words: impl IntoIterator<Item = &'a [Symbol]>) -> Dfa {
    Dfa::of_words(&words.into_iter().collect::<WordList>().distinct())
}

/// Up to `most` words of an automaton with no useless state, the shortest first.
fn shortest_words(dfa: &Dfa, most: usize, context: &Context) -> Result<Vec<Vec<Symbol>>> {
    let (nfa, mut budget) = (dfa.as_nfa(), Budget::new(DOING, context));
    let to_end = nfa.reverse().depths();
    let length_through = |word: &[Symbol], state: StateId| {
        word.len() + to_end[state.index()].map_or(0, |steps| steps as usize)
    };
    let mut open: BTreeSet<(usize, Vec<Symbol>, StateId)> = BTreeSet::new();
    open.extend(dfa.start().map(|start| (length_through(&[], start), Vec::new(), start)));
    let mut words = Vec::new();
    while words.len() < most
        && let Some((_, word, state)) = open.pop_first()
    {
        for &(symbol, target) in nfa.arcs(state) {
            budget.spend(word.len() + 50)?;
            let longer = [&word[..], &[symbol]].concat();
            open.insert((length_through(&longer, target), longer, target));
        }
        // Each open beginning has a word of its own, so any beyond these would come too late.
        while open.len() > most {
            open.pop_last();
        }
        words.extend(nfa.is_accepting(state).then_some(word));
    }
    Ok(words)
}
