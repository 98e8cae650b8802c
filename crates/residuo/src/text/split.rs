//! Splitting text into symbols.

use aho_corasick::{AhoCorasick, Anchored, Input, MatchKind, StartKind};

use super::characters::{Bond, characters, normalize};
use super::memo::Memo;
use super::parts::{compose, decompose, is_block, segments};
use super::{EMPTY_WORD, NO_BREAK_SPACE, Segmentation, Spelling};
use crate::context::{MAX_SYMBOLS, MAX_WORD_LENGTH};
use crate::symbol::{Alphabet, Symbol};
use crate::{Error, Result};

/// Turns text into symbols, adding new ones to the end of its alphabet.
pub struct Splitter {
    input: Side,
    output: Side,
    symbols: Symbols,
}

impl Splitter {
    /// A splitter that starts from the symbols of `alphabet`.
    pub fn new(spelling: &Spelling, alphabet: Alphabet) -> Result<Self> {
        Ok(Self {
            input: Side::new(&spelling.input)?,
            output: Side::new(&spelling.output)?,
            symbols: Symbols { alphabet, lasting: None },
        })
    }

    /// The symbols known so far.
    #[inline]
    pub fn alphabet(&self) -> &Alphabet {
        &self.symbols.alphabet
    }

    /// Forgets all but the first `len` symbols, so that a stream of unknown ones takes no memory.
    #[inline]
    pub fn forget_after(&mut self, len: usize) {
        if self.symbols.lasting != Some(len) {
            self.symbols.lasting = Some(len);
            (self.input.memo, self.output.memo) = Default::default();
        }
        if self.symbols.alphabet.len() > len {
            self.symbols.alphabet.truncate(len);
        }
    }

    /// Appends the symbols of a word, or of the input of a pair, to `word`.
    #[inline]
    pub fn input(&mut self, text: &str, word: &mut Vec<Symbol>) -> Result<()> {
        self.input.split(text, &mut self.symbols, word)
    }

    /// Appends the symbols of the output of a pair to `word`.
    #[inline]
    pub fn output(&mut self, text: &str, word: &mut Vec<Symbol>) -> Result<()> {
        self.output.split(text, &mut self.symbols, word)
    }
}

/// The alphabet that both sides add to.
struct Symbols {
    alphabet: Alphabet,
    /// How many symbols stay when the rest are forgotten, if they ever are.
    lasting: Option<usize>,
}

/// A [`Segmentation`], ready to run.
enum Method {
    Chars,
    Codepoints,
    Space,
    Separator(String),
    Inventory(AhoCorasick),
    Longest(AhoCorasick),
    Parts,
    Jamo,
    PartsAndInventory(AhoCorasick),
}

struct Side {
    method: Method,
    memo: Memo,
}

impl Side {
    fn new(how: &Segmentation) -> Result<Self> {
        let method = match how {
            Segmentation::Chars => Method::Chars,
            Segmentation::Codepoints => Method::Codepoints,
            Segmentation::Space => Method::Space,
            Segmentation::Separator(separator) if separator.is_empty() => {
                return Err(Error::option("symbols", "the separator is empty"));
            }
            Segmentation::Separator(separator) => Method::Separator(normalize(separator).into()),
            Segmentation::Inventory(symbols) => Method::Inventory(matcher(symbols, composed)?),
            Segmentation::Parts => Method::Parts,
            Segmentation::Jamo => Method::Jamo,
            Segmentation::PartsAndInventory(symbols) => {
                Method::PartsAndInventory(matcher(symbols, decomposed)?)
            }
            Segmentation::Longest { symbols, .. } => Method::Longest(matcher(symbols, composed)?),
        };
        Ok(Self { method, memo: Memo::default() })
    }

    #[inline]
    fn split(&mut self, text: &str, symbols: &mut Symbols, word: &mut Vec<Symbol>) -> Result<()> {
        if text == EMPTY_WORD {
            return Ok(());
        }
        let by_bytes = matches!(self.method, Method::Chars | Method::Codepoints | Method::Parts);
        if by_bytes && text.len() <= MAX_WORD_LENGTH && self.memo.push_bytes(text, word) {
            return Ok(());
        }
        self.split_any(text, symbols, word)
    }

    fn split_any(
        &mut self,
        text: &str,
        symbols: &mut Symbols,
        word: &mut Vec<Symbol>,
    ) -> Result<()> {
        let full = word.len() + MAX_WORD_LENGTH;
        let mut writer = Writer { memo: &mut self.memo, symbols, word, full };
        match &self.method {
            Method::Chars => writer.characters(text),
            Method::Codepoints => {
                normalize(text).split_inclusive(|_| true).try_for_each(|point| writer.symbol(point))
            }
            Method::Space if !text.is_ascii() && text.contains(NO_BREAK_SPACE) => {
                writer.spaced(&text.replace(NO_BREAK_SPACE, " "))
            }
            Method::Space => writer.spaced(text),
            Method::Separator(separator) => writer.separated(&normalize(text), separator),
            Method::Inventory(matcher) => writer.longest_matches(&normalize(text), matcher),
            Method::Longest(matcher) => writer.matches_or_points(&normalize(text), matcher),
            Method::Parts => segments(&compose(text)).try_for_each(|segment| writer.parts(segment)),
            Method::PartsAndInventory(matcher) => writer.listed_parts(&decomposed(text), matcher),
            Method::Jamo => normalize(text).split_inclusive(|_| true).try_for_each(|point| {
                if point.starts_with(is_block) { writer.parts(point) } else { writer.symbol(point) }
            }),
        }
    }
}

fn composed(text: &str) -> String {
    normalize(text).into_owned()
}

fn decomposed(text: &str) -> String {
    compose(text).chars().flat_map(decompose).collect()
}

/// The length of the longest listed symbol that starts `text`.
fn listed(matcher: &AhoCorasick, text: &str) -> Option<usize> {
    matcher.find(Input::new(text).anchored(Anchored::Yes)).map(|found| found.end())
}

fn matcher(symbols: &[String], spell: fn(&str) -> String) -> Result<AhoCorasick> {
    let names = symbols.iter().filter(|name| !name.is_empty());
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .start_kind(StartKind::Anchored)
        .build(names.map(|name| spell(name)))
        .map_err(|error| Error::option("inventory", error.to_string()))
}

/// Appends the symbols of one word.
struct Writer<'a> {
    memo: &'a mut Memo,
    symbols: &'a mut Symbols,
    word: &'a mut Vec<Symbol>,
    /// The length of `word` at which it has reached the limit.
    full: usize,
}

impl Writer<'_> {
    /// Cuts the text wherever a new character is sure to start.
    fn characters(&mut self, text: &str) -> Result<()> {
        let (mut start, mut linked) = (0, true);
        for (at, c) in text.char_indices() {
            match self.memo.bond(c) {
                Bond::Base if linked => linked = false,
                Bond::Base => {
                    self.piece(&text[start..at])?;
                    start = at;
                }
                Bond::Mark => linked &= at > 0,
                Bond::Link => linked = true,
            }
        }
        self.piece(&text[start..])
    }

    /// Adds a piece of text that is nearly always one character.
    #[inline(always)]
    fn piece(&mut self, piece: &str) -> Result<()> {
        match self.memo.get(piece) {
            Some(symbol) => self.push(symbol),
            None => self.new_piece(piece),
        }
    }

    #[cold]
    fn new_piece(&mut self, piece: &str) -> Result<()> {
        let composed = normalize(piece);
        characters(&composed).try_for_each(|character| {
            let is_whole = character.len() == composed.len();
            self.symbol(if is_whole { piece } else { character })
        })
    }

    /// Adds the parts of a block or a sign, or any other segment as it is.
    fn parts(&mut self, segment: &str) -> Result<()> {
        let Ok(whole) = segment.parse() else { return self.symbol(segment) };
        decompose(whole).into_iter().try_for_each(|part| self.symbol(part.encode_utf8(&mut [0; 4])))
    }

    fn spaced(&mut self, text: &str) -> Result<()> {
        let mut start = 0;
        for (at, byte) in text.bytes().enumerate() {
            if byte == b' ' {
                self.symbol(&text[start..at])?;
                start = at + 1;
            }
        }
        self.symbol(&text[start..])
    }

    fn separated(&mut self, text: &str, separator: &str) -> Result<()> {
        // Spaces around a token are padding, but a token of nothing else is a space.
        let add = |token: &str| match token.trim_ascii() {
            "" if !token.is_empty() => self.symbol(" "),
            token => self.symbol(token),
        };
        // Searching for a character is much quicker than searching for a text.
        match separator.parse::<char>() {
            Ok(separator) => text.split(separator).try_for_each(add),
            Err(_) => text.split(separator).try_for_each(add),
        }
    }

    /// What the inventory lacks is split into characters, and its marks stay on their base.
    fn longest_matches(&mut self, mut text: &str, matcher: &AhoCorasick) -> Result<()> {
        let character = |text: &str| characters(text).next().map_or(0, str::len);
        while !text.is_empty() {
            let mut end = listed(matcher, text).unwrap_or_else(|| character(text));
            let rest = &text[end..];
            if rest.starts_with(|c| self.memo.bond(c) != Bond::Base)
                && listed(matcher, rest).is_none()
            {
                let last = text[..end].floor_char_boundary(end - 1);
                end = end.max(last + character(&text[last..]));
            }
            self.symbol(&text[..end])?;
            text = &text[end..];
        }
        Ok(())
    }

    /// What is not listed is split into code points, less its spaces.
    fn matches_or_points(&mut self, mut text: &str, matcher: &AhoCorasick) -> Result<()> {
        while let Some(first) = text.chars().next() {
            let listed = listed(matcher, text);
            let (symbol, rest) = text.split_at(listed.unwrap_or(first.len_utf8()));
            if listed.is_some() || first != ' ' {
                self.symbol(symbol)?;
            }
            text = rest;
        }
        Ok(())
    }

    /// A match runs on to the end of its last part, unless another match follows at once.
    fn listed_parts(&mut self, text: &str, matcher: &AhoCorasick) -> Result<()> {
        let mut start = 0;
        let mut part_end = 0;
        let mut parts = segments(text);
        while start < text.len() {
            let match_end = listed(matcher, &text[start..]).map(|length| start + length);
            while part_end < match_end.unwrap_or(start + 1) {
                part_end += parts.next().map_or(text.len(), str::len);
            }
            let end = match_end.filter(|&end| listed(matcher, &text[end..]).is_some());
            let end = end.unwrap_or(part_end);
            self.symbol(&compose(&text[start..end]))?;
            start = end;
        }
        Ok(())
    }

    /// Adds the symbol with this spelling, unless it spells nothing.
    #[inline(always)]
    fn symbol(&mut self, spelling: &str) -> Result<()> {
        match self.memo.get(spelling) {
            Some(symbol) => self.push(symbol),
            None if spelling.is_empty() || spelling == EMPTY_WORD => Ok(()),
            None => self.new_symbol(spelling),
        }
    }

    #[cold]
    fn new_symbol(&mut self, spelling: &str) -> Result<()> {
        let Symbols { alphabet, lasting } = self.symbols;
        let symbol = alphabet.intern(&normalize(spelling));
        if lasting.is_none() && alphabet.len() > MAX_SYMBOLS {
            return Err(over_limit("distinct symbols", MAX_SYMBOLS));
        }
        if lasting.is_none_or(|lasting| symbol.index() < lasting) {
            self.memo.insert(spelling, symbol);
        }
        self.push(symbol)
    }

    #[inline(always)]
    fn push(&mut self, symbol: Symbol) -> Result<()> {
        if self.word.len() == self.full {
            return Err(over_limit("symbols in one word", MAX_WORD_LENGTH));
        }
        self.word.push(symbol);
        Ok(())
    }
}

#[cold]
fn over_limit(what: &str, limit: usize) -> Error {
    Error::limit(what, limit)
}
