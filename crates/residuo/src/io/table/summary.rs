//! Saying how data was read.

use serde_json::json;

use super::census::Census;
use super::notes::{self, LISTED};
use super::options::Purpose;
use super::part::Part;
use crate::corpus::Shape;
use crate::report::{counted, thousands};
use crate::text::Spelling;
use crate::{Message, Report};

pub(super) fn noun(shape: Shape) -> &'static str {
    match shape {
        Shape::Words => "word",
        Shape::Pairs => "pair",
        Shape::Morphology => "form",
        Shape::Paradigms => "paradigm",
    }
}

pub(super) fn report(
    parts: &[Part],
    censuses: &[Census],
    spelling: &Spelling,
    purpose: Purpose,
) -> Report {
    let total = |of: fn(&Census) -> u64| censuses.iter().map(of).sum::<u64>();
    let (mut report, shape) = (Report::default(), parts[0].roles.shape);
    let (rows, invalid) = (total(|census| census.rows), total(|census| census.invalid));
    let text = match (parts, censuses) {
        ([part], [census]) => Message::join(describe(part, census), "\n"),
        _ => {
            let mut text =
                message!((counted(rows, noun(shape))) " from " (counted(parts.len(), "file")));
            for ((part, census), file) in parts.iter().zip(censuses).zip(1..=LISTED) {
                text.push(message!("\nfile {file}: "(Message::join(
                    describe(part, census),
                    "\n  "
                ))));
            }
            if parts.len() > LISTED {
                text.push(format!("\nand {} more", thousands(parts.len() - LISTED)));
            }
            text
        }
    };
    report.say("Read", text);
    if invalid > 0 {
        let (valid, invalid) = (thousands(rows - invalid), counted(invalid, "counter-example"));
        let learned = if purpose == Purpose::Learn {
            "; only the valid ones are taken as words to accept"
        } else {
            ""
        };
        report.say("Labels", format!("{valid} valid, {invalid}{learned}"));
    }
    match shape {
        Shape::Morphology => {}
        Shape::Pairs if spelling.input != spelling.output => {
            report.say(
                "Symbols",
                format!("inputs: {}; outputs: {}", spelling.input, spelling.output),
            );
        }
        _ => report.say("Symbols", spelling.input.to_string()),
    }
    report.fact("rows", rows);
    report.fact("counter_examples", invalid);
    report.fact("skipped_rows", total(Census::all_skipped));
    report.fact("malformed_rows", total(|census| census.malformed.count));
    report.fact("empty_cells", total(|census| census.empty_words.count));
    report.fact("spelling", json!(spelling));
    let files = parts.iter().zip(censuses).map(|(part, census)| {
        let header_line = part.roles.header.as_ref().map(|header| header.line);
        let columns: Vec<usize> = part.roles.words.iter().map(|column| column + 1).collect();
        json!({"name": part.name, "format": part.format, "rows": census.rows,
            "header_line": header_line, "columns": columns})
    });
    report.fact("files", files.collect::<Vec<_>>());
    report
}

pub(super) fn describe<Body>(part: &Part<Body>, census: &Census) -> Vec<Message> {
    let noun = if part.roles.shape == Shape::Paradigms {
        if part.roles.layout.is_some() { "form" } else { "paradigm" }
    } else if part.roles.id.is_some() && part.tokens[0].is_some() {
        "trace"
    } else if !part.roles.needs_answers {
        "input"
    } else {
        noun(part.roles.shape)
    };
    let mut lines =
        vec![format!("{} from {} ({})", counted(census.rows, noun), part.name, part.format).into()];
    lines.extend(part.notes.iter().cloned().chain(notes::of_census(census)));
    lines
}
