//! Expressions as text, in the syntax that Python, Rust's `regex` and JavaScript share.

use std::fmt::Write;

use super::expression::{Expression, Node, Pool};

const SPECIAL: &str = r"\.+*?()|[]{}^$";
/// `&` and `~` mean something only when doubled, which a class of distinct characters never has,
/// and JavaScript allows no backslash before them.
const SPECIAL_IN_CLASS: &str = r"\[]^-|";
/// A run of equal factors is counted from this length on.
const SHORTEST_COUNTED: usize = 5;

/// How tightly the surroundings of an expression bind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Alternative,
    Factor,
    Repeated,
}

/// The pattern that matches only whole words.
pub(super) fn anchored(pool: &Pool<'_>, expression: Expression) -> String {
    let mut text = String::from("^");
    write(pool, expression, Binding::Factor, &mut text);
    text + "$"
}

/// The caller has bounded the depth of the expression, and so of this recursion.
fn write(pool: &Pool<'_>, expression: Expression, around: Binding, text: &mut String) {
    let node = pool.node(expression);
    let needs_group = match node {
        Node::Class(_) => false,
        Node::Union(_) => around > Binding::Alternative,
        _ => around == Binding::Repeated,
    };
    text.push_str(if needs_group { "(?:" } else { "" });
    let mut repeat = |inner: &Expression, operator: &str| {
        write(pool, *inner, Binding::Repeated, text);
        text.push_str(operator);
    };
    match node {
        Node::Optional(inner) => repeat(inner, "?"),
        Node::Star(inner) => repeat(inner, "*"),
        Node::Plus(inner) => repeat(inner, "+"),
        Node::Class(characters) => text.push_str(&class(characters)),
        Node::Token(symbol) => {
            pool.alphabet.name(*symbol).chars().for_each(|c| escape(c, SPECIAL, text));
        }
        Node::Concat(factors) => {
            for run in factors.chunk_by(|one, other| one == other) {
                if run.len() >= SHORTEST_COUNTED {
                    write(pool, run[0], Binding::Repeated, text);
                    _ = write!(text, "{{{}}}", run.len());
                } else {
                    run.iter().for_each(|&factor| write(pool, factor, Binding::Factor, text));
                }
            }
        }
        Node::Union(alternatives) => {
            for (position, &alternative) in alternatives.iter().enumerate() {
                text.push_str(if position > 0 { "|" } else { "" });
                write(pool, alternative, Binding::Alternative, text);
            }
        }
    }
    text.push_str(if needs_group { ")" } else { "" });
}

/// The pattern for any one of these sorted characters.
pub(super) fn class(characters: &[char]) -> String {
    let mut text = String::new();
    match *characters {
        [] => text.push_str(r"[^\s\S]"),
        [only] => escape(only, SPECIAL, &mut text),
        _ => {
            text.push('[');
            for run in characters.chunk_by(|&one, &other| one as u32 + 1 == other as u32) {
                if let [first, _, _, .., last] = *run {
                    escape(first, SPECIAL_IN_CLASS, &mut text);
                    text.push('-');
                    escape(last, SPECIAL_IN_CLASS, &mut text);
                } else {
                    run.iter().for_each(|&c| escape(c, SPECIAL_IN_CLASS, &mut text));
                }
            }
            text.push(']');
        }
    }
    text
}

fn escape(c: char, special: &str, text: &mut String) {
    if c.is_control() || c.is_whitespace() && c != ' ' {
        _ = write!(text, "\\u{:04X}", c as u32);
    } else {
        text.extend(special.contains(c).then_some('\\'));
        text.push(c);
    }
}
