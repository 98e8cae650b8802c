//! Symbols, sets and expressions in the language that foma and hfst-xfst share.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::machine::rules::lowered::{BREAK, Regex, Set, UNKNOWN};
use crate::symbol::{Alphabet, Symbol};

/// A set of more symbols than this gets a name.
const MOST_LISTED: usize = 3;
/// foma minimises after each `|`, so a long union is written as a tree of short ones.
const UNION_WIDTH: usize = 16;
/// Where a long definition is broken.
const LINE_WIDTH: usize = 100;

/// A script that is being written.
pub struct Writer {
    pub alphabet: Alphabet,
    pub text: String,
    /// The names of the sets that have been defined.
    classes: FxHashMap<Set, String>,
}

impl Writer {
    pub fn new(alphabet: Alphabet) -> Self {
        Self { alphabet, text: String::new(), classes: FxHashMap::default() }
    }

    /// A name for a definition or a mark. HFST would confuse it with a symbol spelt the same.
    pub fn name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.alphabet.get(&name).is_some() {
            name.push('X');
        }
        name
    }

    /// A symbol that only the script uses.
    pub fn mark(&self, name: &str) -> String {
        literal(&self.name(&format!("<{name}>")))
    }

    pub fn edge(&self) -> String {
        self.mark("#")
    }

    pub fn comment(&mut self, text: &str) {
        self.text.push('\n');
        for line in text.split(['\n', '\r']) {
            _ = writeln!(
                self.text,
                "{}",
                format!("# {}", line.replace(char::is_control, " ")).trim_end()
            );
        }
    }

    /// Adds a definition, and gives its name.
    pub fn define(&mut self, name: &str, expression: &str) -> String {
        let name = self.name(name);
        let mut line = format!("define {name}");
        for (position, option) in expression.split(" | ").enumerate() {
            let width = line.rsplit('\n').next().unwrap_or_default().chars().count();
            line.push_str(match position {
                0 => " ",
                _ if width + option.chars().count() > LINE_WIDTH && !expression.contains(" _ ") => {
                    "\n    | "
                }
                _ => " | ",
            });
            line.push_str(option);
        }
        _ = writeln!(self.text, "{line} ;");
        name
    }

    pub fn symbol(&self, symbol: Symbol) -> String {
        if symbol == BREAK { self.mark(".") } else { literal(self.alphabet.name(symbol)) }
    }

    /// These symbols in turn, as one operand.
    pub fn word(&self, word: &[Symbol]) -> String {
        sequence(word.iter().map(|&symbol| self.symbol(symbol)).collect())
    }

    /// Any one of these sorted symbols, as one operand.
    pub fn set(&mut self, set: &[Symbol]) -> String {
        if let Some(name) = self.classes.get(set) {
            return name.clone();
        }
        let expression = if let [known @ .., UNKNOWN] = set {
            let all = self.alphabet.symbols().chain([BREAK]);
            let others: Vec<Symbol> = all.filter(|it| known.binary_search(it).is_err()).collect();
            let any = self.name("Any");
            if others.is_empty() {
                return any;
            }
            format!("{any} - {}", self.set(&others))
        } else {
            let members: Vec<String> = set.iter().map(|&symbol| self.symbol(symbol)).collect();
            if set.len() <= MOST_LISTED {
                return union(members);
            }
            members.join(" | ")
        };
        let name = self.define(&format!("Class{}", self.classes.len() + 1), &expression);
        self.classes.insert(set.into(), name.clone());
        name
    }

    /// An expression that may stand beside others.
    pub fn regex(&mut self, regex: &Regex) -> String {
        match regex {
            Regex::Set(set) => self.set(set),
            Regex::Edge => self.edge(),
            Regex::Sequence(parts) if parts.is_empty() => "0".to_owned(),
            Regex::Sequence(parts) => {
                let mut parts: Vec<&Regex> = parts.iter().collect();
                parts.dedup_by(|one, other| one == other && matches!(one, Regex::Star(_)));
                parts.iter().map(|part| self.regex(part)).collect::<Vec<_>>().join(" ")
            }
            Regex::Choice(options) => {
                let options: IndexSet<String> = options.iter().map(|it| self.regex(it)).collect();
                union(options.into_iter().collect())
            }
            Regex::Star(inner) if matches!(**inner, Regex::Sequence(_)) => {
                format!("[{}]*", self.regex(inner))
            }
            Regex::Star(inner) => format!("{}*", self.regex(inner)),
        }
    }
}

/// One symbol, whatever its characters mean to the tools.
pub fn literal(name: &str) -> String {
    let is_plain = |c: char| matches!(c, 'a'..='z' | 'ß'..='ö' | 'ø'..='ˑ');
    if name.chars().count() == 1 && name.chars().all(is_plain) {
        name.to_owned()
    } else if name.contains(['"', '\\', '|']) {
        // In quotes these would need escapes on which the tools disagree.
        name.chars().flat_map(|c| ['%', c]).collect()
    } else {
        format!("\"{name}\"")
    }
}

/// These operands in turn, as one operand.
pub fn sequence(mut parts: Vec<String>) -> String {
    match parts.len() {
        0 => "0".to_owned(),
        1 => parts.remove(0),
        _ => format!("[{}]", parts.join(" ")),
    }
}

/// Any one of these expressions, as one operand unless there is just one.
pub fn union(mut options: Vec<String>) -> String {
    while options.len() > UNION_WIDTH {
        options = options.chunks(UNION_WIDTH).map(|chunk| union(chunk.to_vec())).collect();
    }
    match options.len() {
        0 => "[~[?*]]".to_owned(),
        1 => options.remove(0),
        _ => format!("[{}]", options.join(" | ")),
    }
}
