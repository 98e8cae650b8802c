//! The nodes and edges of a graph in Graphviz's DOT language.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::symbol::StateId;
use crate::{Context, Error, Result};

/// The attributes that say something about a machine. The others are only about its picture.
#[derive(Clone, Default)]
pub(super) struct Attributes {
    pub label: Option<Rc<str>>,
    pub shape: Option<Rc<str>>,
    pub peripheries: Option<Rc<str>>,
    pub input: Option<Rc<str>>,
    pub output: Option<Rc<str>>,
}

pub(super) struct Edge {
    pub source: StateId,
    pub target: StateId,
    pub attributes: Attributes,
    pub line: u64,
}

/// A graph, with its subgraphs flattened. Nodes are numbered as they are first named.
#[derive(Default)]
pub(super) struct Digraph {
    pub nodes: IndexMap<Rc<str>, Attributes, FxBuildHasher>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, PartialEq)]
enum Token {
    /// A name or a number without quotes, which may be a keyword.
    Bare(Rc<str>),
    /// The text between quotes, with its backslashes, or between angle brackets.
    Quoted(Rc<str>),
    Arrow,
    Mark(char),
    End,
}

/// What new nodes and edges start from, in one pair of braces.
#[derive(Clone, Default)]
struct Defaults {
    node: Attributes,
    edge: Attributes,
}

struct Parser<'a> {
    rest: &'a str,
    line: u64,
    token: Token,
    graph: Digraph,
}

pub(super) fn parse(text: &str, context: &Context) -> Result<Digraph> {
    let mut parser = Parser { rest: text, line: 1, token: Token::End, graph: Digraph::default() };
    parser.file(context).map_err(|error| error.on_line(parser.line))?;
    Ok(parser.graph)
}

impl Parser<'_> {
    fn file(&mut self, context: &Context) -> Result<()> {
        self.advance()?;
        self.keyword("strict")?;
        if !self.keyword("digraph")? {
            return Err(Error::data("a machine in DOT starts with the word digraph"));
        }
        self.name()?;
        self.expect('{')?;
        let mut scopes = vec![Defaults::default()];
        while let Some(defaults) = scopes.last_mut() {
            context.check()?;
            if self.keyword("subgraph")? {
                self.name()?;
            } else if self.mark('{')? {
                let inner = defaults.clone();
                scopes.push(inner);
            } else if self.mark('}')? {
                scopes.pop();
            } else if !self.mark(';')? && !self.mark(',')? {
                self.statement(defaults)?;
            }
        }
        self.mark(';')?;
        let why =
            "there is more after the graph's last brace; put each machine in a file of its own";
        if self.token == Token::End { Ok(()) } else { Err(Error::data(why)) }
    }

    fn statement(&mut self, defaults: &mut Defaults) -> Result<()> {
        if self.keyword("node")? {
            return self.attributes(&mut defaults.node);
        } else if self.keyword("edge")? {
            return self.attributes(&mut defaults.edge);
        } else if self.keyword("graph")? {
            return self.attributes(&mut Attributes::default());
        }
        let (line, name) = (self.line, self.required_name()?);
        if self.mark('=')? {
            return self.required_name().map(drop);
        }
        let mut path = vec![self.node(name, defaults)?];
        while self.token == Token::Arrow {
            self.advance()?;
            let name = self.required_name()?;
            path.push(self.node(name, defaults)?);
        }
        if let [node] = path[..] {
            let mut attributes = self.graph.nodes[node.index()].clone();
            self.attributes(&mut attributes)?;
            self.graph.nodes[node.index()] = attributes;
            return Ok(());
        }
        let mut attributes = defaults.edge.clone();
        self.attributes(&mut attributes)?;
        for &[source, target] in path.array_windows() {
            self.graph.edges.push(Edge { source, target, attributes: attributes.clone(), line });
        }
        Ok(())
    }

    /// The node of this name, passing over any port after it.
    fn node(&mut self, name: Rc<str>, defaults: &Defaults) -> Result<StateId> {
        while self.mark(':')? {
            self.required_name()?;
        }
        let entry = self.graph.nodes.entry(name);
        let node = StateId::new(entry.index());
        entry.or_insert_with(|| defaults.node.clone());
        Ok(node)
    }

    fn attributes(&mut self, attributes: &mut Attributes) -> Result<()> {
        while self.mark('[')? {
            while !self.mark(']')? {
                let key = self.required_name()?;
                self.expect('=')?;
                let value = Some(self.required_name()?);
                match &*key {
                    "label" => attributes.label = value,
                    "shape" => attributes.shape = value,
                    "peripheries" => attributes.peripheries = value,
                    "input" => attributes.input = value,
                    "output" => attributes.output = value,
                    _ => {}
                }
                _ = self.mark(',')? || self.mark(';')?;
            }
        }
        Ok(())
    }

    fn name(&mut self) -> Result<Option<Rc<str>>> {
        let (Token::Bare(name) | Token::Quoted(name)) = self.token.clone() else { return Ok(None) };
        self.advance().map(|()| Some(name))
    }

    fn required_name(&mut self) -> Result<Rc<str>> {
        self.name()?.ok_or_else(|| self.unexpected("a name"))
    }

    fn keyword(&mut self, keyword: &str) -> Result<bool> {
        let found = matches!(&self.token, Token::Bare(word) if word.eq_ignore_ascii_case(keyword));
        if found { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn mark(&mut self, mark: char) -> Result<bool> {
        if self.token == Token::Mark(mark) { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn expect(&mut self, mark: char) -> Result<()> {
        if self.mark(mark)? { Ok(()) } else { Err(self.unexpected(&mark.to_string())) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = match &self.token {
            Token::Bare(text) | Token::Quoted(text) => format!("{text:.40}"),
            Token::Arrow => "->".to_owned(),
            Token::Mark(mark) => mark.to_string(),
            Token::End => "the end of the file".to_owned(),
        };
        Error::data(format!("expected {wanted} and found {found}"))
    }

    fn advance(&mut self) -> Result<()> {
        self.skip_blanks();
        let rest = self.rest;
        let in_name = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c) || !c.is_ascii();
        let (token, length) = match rest.chars().next() {
            None => (Token::End, 0),
            Some('-') if rest.starts_with("->") => (Token::Arrow, 2),
            Some(opening @ ('"' | '<')) => {
                let end = closing(rest)
                    .ok_or_else(|| Error::data(format!("this {opening} is never closed")))?;
                (Token::Quoted(rest[1..end].into()), end + 1)
            }
            Some(first) if in_name(first) || first == '-' => {
                let tail = &rest[first.len_utf8()..];
                let end = rest.len() - tail.trim_start_matches(in_name).len();
                (Token::Bare(rest[..end].into()), end)
            }
            Some(mark) => (Token::Mark(mark), 1),
        };
        self.token = token;
        self.pass(length);
        Ok(())
    }

    fn skip_blanks(&mut self) {
        loop {
            self.pass(self.rest.len() - self.rest.trim_start().len());
            let end = match self.rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => self.rest.find('\n'),
                [b'/', b'*', ..] => self.rest[2..].find("*/").map(|at| at + 4),
                _ => return,
            };
            self.pass(end.unwrap_or(self.rest.len()));
        }
    }

    fn pass(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.rest = rest;
    }
}

/// Where the quote or the angle bracket that opens `text` is closed.
fn closing(text: &str) -> Option<usize> {
    let (mut escaped, mut depth) = (false, 1);
    let is_quote = text.starts_with('"');
    let found = text.bytes().skip(1).position(|byte| {
        if is_quote {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            return closes;
        }
        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
        depth == 0
    });
    found.map(|at| at + 1)
}
