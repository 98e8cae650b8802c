//! Reading patterns and classes from tokens.

use super::brackets::{self, Bundle};
use super::tokens::{Fault, Placed, Token};
use crate::machine::rules::{
    Base, Class, Element, Inventory, MAX_NESTING, MORPHEME_BOUNDARY, Segment, Syllable,
};
use crate::symbol::Alphabet;
use crate::text::characters;

pub type Read<T> = Result<T, Fault>;

/// Reads the tokens of one rule or declaration. A symbol that is new joins the alphabet.
pub struct Reader<'a> {
    pub alphabet: &'a mut Alphabet,
    pub inventory: &'a Inventory,
    tokens: &'a [Placed],
    /// Where the text ends.
    end: usize,
    depth: usize,
    /// Whether this is the result of a change, where features may stand on a symbol.
    pub in_result: bool,
}

impl<'a> Reader<'a> {
    pub fn new(
        tokens: &'a [Placed],
        end: usize,
        alphabet: &'a mut Alphabet,
        inventory: &'a Inventory,
    ) -> Self {
        Self { alphabet, inventory, tokens, end, depth: 0, in_result: false }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.first().map(|placed| &placed.token)
    }

    /// Where the next token starts.
    pub fn at(&self) -> usize {
        self.tokens.first().map_or(self.end, |placed| placed.at)
    }

    pub fn skip(&mut self) {
        self.tokens.split_off_first();
    }

    /// Takes the next token if it is this one.
    pub fn take(&mut self, token: &Token) -> bool {
        let is_next = self.peek() == Some(token);
        if is_next {
            self.skip();
        }
        is_next
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(Fault::new(self.at(), message))
    }

    /// The next token, if it touches the one before it.
    fn attached(&self) -> Option<&'a Token> {
        self.tokens.first().filter(|placed| placed.is_attached).map(|placed| &placed.token)
    }

    /// As many elements as there are.
    pub fn pattern(&mut self) -> Read<Vec<Element>> {
        Ok(self.words()?.concat())
    }

    /// The same, in groups that blanks part.
    fn words(&mut self) -> Read<Vec<Vec<Element>>> {
        let mut words: Vec<Vec<Element>> = Vec::new();
        loop {
            let is_attached = self.attached().is_some();
            let mut word = Vec::new();
            if !self.take(&Token::Nothing) {
                let Some(element) = self.element()? else { return Ok(words) };
                word.push(element);
            }
            match words.last_mut().filter(|_| is_attached) {
                Some(last) => last.append(&mut word),
                None => words.push(word),
            }
        }
    }

    fn element(&mut self) -> Read<Option<Element>> {
        let is_bracketed = self.peek() == Some(&Token::Open);
        let Some(mut element) = self.single()? else {
            return match self.peek() {
                Some(Token::Star) => self.fail("this repeats nothing; write it as in C0 or (C V)0"),
                Some(Token::Index(_)) => self.fail("an index stands on one segment, as in C1"),
                _ => Ok(None),
            };
        };
        let is_counted = self.take(&Token::Star);
        if is_counted {
            element = match element {
                Element::Optional(pattern) if is_bracketed => Element::Repeated(pattern),
                other => Element::Repeated(vec![other]),
            };
        }
        let is_marked = is_counted || element.as_segment().is_some_and(|it| it.index.is_some());
        if let Some(Token::Symbol(name)) = self.attached()
            && is_marked
            && name.starts_with(['¹', '²', '³', '⁴', '^'])
        {
            return self.fail("write a bounded run with optional parts, as in C (C)");
        }
        Ok(Some(element))
    }

    /// An element without any sign for repetition.
    pub fn single(&mut self) -> Read<Option<Element>> {
        let at = self.at();
        let Some(token) = self.peek() else { return Ok(None) };
        let plain = match token {
            Token::WordEdge => Some(Element::WordEdge),
            Token::Plus => Some(Element::MorphemeEdge),
            Token::Dot => Some(Element::SyllableEdge),
            Token::Stretch => Some(Element::Stretch),
            Token::Symbol(_) | Token::Class(_) | Token::Features(_) | Token::Syllable => None,
            Token::Open | Token::OpenBrace | Token::Not => None,
            _ => return Ok(None),
        };
        self.skip();
        if self.depth > MAX_NESTING {
            return Err(Fault::new(
                at,
                format!("over {MAX_NESTING} brackets lie inside one another"),
            ));
        }
        self.depth += 1;
        let element = plain.map_or_else(|| self.compound(token, at), Ok);
        self.depth -= 1;
        element.map(Some)
    }

    /// The element that starts with `token`, which has been taken.
    fn compound(&mut self, token: &Token, at: usize) -> Read<Element> {
        let fault = |message: String| Fault::new(at, message);
        let segment = match token {
            Token::Symbol(name) => {
                if let Some(Token::Features(text)) = self.attached().filter(|_| !self.in_result)
                    && self.bundle(text, self.at()).is_ok_and(|it| !it.values.is_empty())
                {
                    return self.fail("put a space between a symbol and the class after it");
                }
                self.alphabet.intern(name).into()
            }
            Token::Class(name) => self.base(name).map_err(fault)?.into(),
            Token::Features(text) => {
                let mut segment = Segment::from(Base::Any);
                match self.bundle(text, at) {
                    Ok(bundle) => give(&mut segment, bundle),
                    // Square brackets also enclose a phone, as in `t → [ɾ]`.
                    Err(_)
                        if characters(text.trim()).count() == 1
                            && text.contains(char::is_alphabetic) =>
                    {
                        segment = self.alphabet.intern(text.trim()).into();
                    }
                    Err(fault) => return Err(fault),
                }
                return self.marked(segment, false);
            }
            Token::Syllable => {
                let Some(Token::Features(text)) = self.attached() else {
                    return Ok(Element::Syllable(Syllable::default()));
                };
                let syllable = brackets::syllable(text).or_else(|message| self.fail(message))?;
                self.skip();
                return Ok(Element::Syllable(syllable));
            }
            Token::Not => {
                let others = self
                    .single()?
                    .and_then(|it| self.as_class(it))
                    .filter(|it| it.except.is_empty());
                let others =
                    others.ok_or_else(|| fault("`not` needs a class after it".to_owned()))?;
                return Ok(Class { terms: vec![Base::Any.into()], except: others.terms }.into());
            }
            Token::Open => {
                let pattern = self.pattern()?;
                self.close(&Token::Close, at, '(')?;
                return Ok(Element::Optional(pattern));
            }
            _ => {
                let element = self.choice(at)?;
                self.close(&Token::CloseBrace, at, '{')?;
                let Element::Segment(segment) = element else { return Ok(element) };
                segment
            }
        };
        self.marked(segment, true)
    }

    fn close(&mut self, closing: &Token, at: usize, opening: char) -> Read<()> {
        match self.peek() {
            _ if self.take(closing) => Ok(()),
            Some(Token::Focus) => {
                self.fail("_ cannot stand inside brackets; write `_ C or _ #`, or `_ {C, #}`")
            }
            None => Err(Fault::new(at, format!("this {opening} is never closed"))),
            Some(_) => self.fail(format!("this cannot stand here, before the {opening} is closed")),
        }
    }

    /// A segment with the index and the features that are attached to it, in either order.
    fn marked(&mut self, mut segment: Segment, mut takes_features: bool) -> Read<Element> {
        loop {
            match self.attached() {
                Some(Token::Features(text)) if takes_features => {
                    give(&mut segment, self.bundle(text, self.at())?);
                    takes_features = false;
                }
                Some(&Token::Index(index)) if segment.index.is_none() => {
                    segment.index = Some(index)
                }
                _ => return Ok(segment.into()),
            }
            self.skip();
        }
    }

    fn bundle(&self, text: &str, at: usize) -> Read<Bundle> {
        let bundle =
            brackets::bundle(text, self.inventory).map_err(|message| Fault::new(at, message))?;
        if !bundle.blank.is_empty() {
            return Err(Fault::new(
                at,
                "a rule cannot ask for the value 0; write `not [±feature]`",
            ));
        }
        Ok(bundle)
    }

    fn base(&self, name: &str) -> Result<Base, String> {
        let position = self.inventory.classes.iter().position(|named| named.name == name);
        match name {
            "any" => Ok(Base::Any),
            "C" if position.is_some() => Ok(Base::Consonant),
            "C" | "V" if !self.inventory.has_vowels() => Err(NO_VOWELS.to_owned()),
            "C" => Ok(Base::Consonant),
            "V" => Ok(Base::Vowel),
            _ => position.map(Base::Named).ok_or(format!("{name} is used before it is defined")),
        }
    }

    /// The options that commas part, or with no comma, blanks.
    pub fn options(&mut self) -> Read<Vec<Vec<Element>>> {
        let words = self.words()?;
        if self.peek() != Some(&Token::Comma) {
            return Ok(words);
        }
        let mut options = vec![words.concat()];
        while self.take(&Token::Comma) {
            let words = self.words()?;
            options.extend((!words.is_empty()).then(|| words.concat()));
        }
        Ok(options)
    }

    /// What stands between braces.
    pub fn choice(&mut self, at: usize) -> Read<Element> {
        let options = self.options()?;
        let element =
            if options.is_empty() { Class::default().into() } else { Element::choice(options) };
        if !self.take(&Token::Except) {
            return Ok(element);
        }
        let except = Element::choice(self.options()?);
        match (self.as_class(element), self.as_class(except)) {
            (Some(mut class), Some(others)) if others.except.is_empty() => {
                class.except.extend(others.terms);
                Ok(class.into())
            }
            _ => Err(Fault::new(at, "`except` needs single segments on both sides")),
        }
    }

    /// The class that an element spells, if it is one symbol or a choice among some.
    pub fn as_class(&mut self, element: Element) -> Option<Class> {
        match element {
            Element::Segment(segment) if segment.is_plain() => Some(segment.class),
            Element::MorphemeEdge => Some(self.alphabet.intern(MORPHEME_BOUNDARY).into()),
            Element::Choice(options) => {
                let mut all = Class::default();
                for option in options {
                    let [only] = option.try_into().ok()?;
                    all.terms.extend(self.as_class(only).filter(|it| it.except.is_empty())?.terms);
                }
                Some(all)
            }
            _ => None,
        }
    }
}

pub const NO_VOWELS: &str =
    "no feature says which segments are vowels; add a line such as V = a e i o u";

fn give(segment: &mut Segment, bundle: Bundle) {
    segment.class.terms.iter_mut().for_each(|term| term.values.extend(&bundle.values));
    segment.variables.extend(bundle.variables);
}
