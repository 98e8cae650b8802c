//! The text of a DOT label, as Graphviz would show it.

use crate::{Error, Result};

const ENTITIES: [(&str, char); 8] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", '\u{A0}'),
    ("epsilon", 'ε'),
    ("lambda", 'λ'),
];
/// No entity has a longer name.
const LONGEST_ENTITY: usize = 8;

/// The text without its backslashes. `\N` stands for `node`.
pub(super) fn unescape(text: &str, node: &str) -> String {
    let mut plain = String::new();
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        match if c == '\\' { characters.next() } else { None } {
            None => plain.push(c),
            Some('n' | 'l' | 'r') => plain.push('\n'),
            Some('N') => plain.push_str(node),
            Some(escaped) => plain.push(escaped),
        }
    }
    plain
}

/// The text with each entity, such as `&lt;` or `&#97;`, replaced by its character.
pub(super) fn expand_entities(text: &str) -> Result<String> {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_name = |name: &str| {
            let letters = name.strip_prefix('#').unwrap_or(name);
            (2..=LONGEST_ENTITY).contains(&name.len()) && letters.chars().all(char::is_alphanumeric)
        };
        match piece.split_once(';').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => {
                let unknown = || Error::data(format!("&{name}; is not known; write its character"));
                plain.push(entity(name).ok_or_else(unknown)?);
                plain.push_str(rest);
            }
            None => plain.extend(["&", piece]),
        }
    }
    Ok(plain)
}

fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|(known, _)| *known == name).map(|&(_, character)| character);
    };
    let code = match number.strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => number.parse(),
    };
    char::from_u32(code.ok()?)
}

/// An HTML label as it would be written between quotes, with a line for each row or break.
pub(super) fn from_html(html: &str) -> String {
    let mut text = String::new();
    for piece in html.split('<') {
        let (tag, content) = piece.split_once('>').unwrap_or(("", piece));
        match tag.split([' ', '\n']).next().unwrap_or(tag).to_ascii_lowercase().as_str() {
            "br" | "br/" | "/tr" => text.push('\n'),
            "/td" => text.push(' '),
            _ => {}
        }
        text.push_str(&content.replace('\\', r"\\").replace('\n', ""));
    }
    text
}

/// The items of a list such as `a, b` or `a,b`. A comma in brackets, as in `f(x,y)`, or with nothing
/// on one side of it, is a part of its symbol.
pub(super) fn items(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let parts_items = |c| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    };
    let items: Vec<&str> = text.split(parts_items).map(str::trim).collect();
    // The brackets and the comma may be symbols themselves, as in `(, ), ,`.
    if depth > 0 || items.contains(&"") || text.contains("(, ") {
        return text.split(", ").map(str::trim).collect();
    }
    items
}
