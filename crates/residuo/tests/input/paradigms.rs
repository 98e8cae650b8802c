//! Tables with a row for each lexeme and a column for each inflection.

use residuo::corpus::{Paradigms, Rows, Shape};
use residuo::io::table::{Dataset, Table};
use residuo::{Context, Report};
use serde_json::json;

use crate::reading::{Reading, csv, has_all, of, source, text};

const ROWS: [[&str; 4]; 6] = [
    ["dog", "tarup", "tarubi", "tarubun"],
    ["word", "kelap", "kelapi", "kelapun"],
    ["river", "mot", "", "modun"],
    ["house", "lit", "liti", "litun"],
    ["to fish", "sanek", "sanegi", "sanegun"],
    ["child", "nim", "orsa", "nimun"],
];

/// The rows with these of their columns, under a header unless that is empty.
fn file(header: &str, columns: &[usize], cell: impl Fn(usize, &str) -> String) -> String {
    let line = |row: &[&str; 4]| {
        Vec::from_iter(columns.iter().map(|&at| cell(at, row[at]))).join("\t") + "\n"
    };
    let header = if header.is_empty() { String::new() } else { format!("{header}\n") };
    header + &ROWS.iter().map(line).collect::<String>()
}

fn plain(header: &str, columns: &[usize]) -> String {
    file(header, columns, |_, cell| cell.to_owned())
}

fn open(reading: &Reading) -> Dataset {
    let Reading { sources, options, expected } = reading;
    Dataset::open(sources, options, expected.clone(), &Context::default()).unwrap()
}

/// The names of the columns, and each row as its gloss and its forms.
fn read(reading: &Reading) -> (Vec<String>, Vec<[String; 4]>) {
    let data = open(reading);
    assert_eq!(data.shape(), Shape::Paradigms);
    let table = Paradigms::read(&data, &mut Report::default(), &Context::default()).unwrap();
    assert!(table.alphabet.get("+").is_some() && table.alphabet.names().is_sorted());
    assert!(table.alphabet.names().all(|name| name.len() == 1 && name != " "));
    let mut rows = Vec::new();
    for lexeme in &table.lexemes {
        let mut row = [lexeme.gloss.clone().unwrap_or_default(), "".into(), "".into(), "".into()];
        for (column, form) in lexeme.cells() {
            row[column + 1] = form.iter().map(|&symbol| table.alphabet.name(symbol)).collect();
        }
        rows.push(row);
    }
    (table.columns, rows)
}

#[track_caller]
fn assert_whole(reading: &Reading, has_glosses: bool) -> Vec<String> {
    let (columns, rows) = read(reading);
    let expected = ROWS.map(|[gloss, a, b, c]| [if has_glosses { gloss } else { "" }, a, b, c]);
    assert_eq!(rows, expected);
    columns
}

#[test]
fn auto_finds_the_forms_and_a_gloss_anywhere_with_or_without_a_header() {
    for columns in [[0, 1, 2, 3], [1, 2, 3, 0], [1, 0, 2, 3]] {
        for names in [
            ["gloss", "singular", "plural", "locative"],
            ["English", "nom. sg.", "nom. pl.", "loc. sg."],
            ["", "1sg", "2sg", "3sg"],
            ["Bedeutung", "Einzahl", "Mehrzahl", "Ortsfall"],
            ["lemma", "N;SG", "N;PL", "N;LOC"],
            ["id", "infl1", "infl2", "infl3"],
        ] {
            let header = columns.map(|at| names[at]).join("\t");
            assert_eq!(assert_whole(&text(plain(&header, &columns)), true), names[1..]);
        }
        assert_eq!(assert_whole(&text(plain("", &columns)), true), ["form 1", "form 2", "form 3"]);
    }
    assert_whole(&text(plain("", &[1, 2, 3])), false);
    assert_whole(&text(plain("A\tB\tC", &[1, 2, 3])), false);
}

#[test]
fn the_ways_that_people_write_a_table_give_the_same_table() {
    let all = [0, 1, 2, 3];
    let forms = |write: fn(&str) -> String| {
        file(
            "",
            &all,
            |at, cell| if at == 0 || cell.is_empty() { cell.into() } else { write(cell) },
        )
    };
    let spaced = forms(|form| Vec::from_iter(form.chars().map(String::from)).join(" "));
    assert_whole(&text(spaced), true);
    assert_whole(&text(forms(|form| format!("[{form}]"))), true);
    assert_whole(&text(forms(|form| form.replace("un", "+un"))), true);
    let variants = text(plain("", &all).replace("orsa", "orsa/nimi"));
    assert_whole(variants.says(&["1 row with several forms in a cell"]), true);
    for gap in ["-", "—", "–", "?", "NA", "n/a", "---"] {
        assert_whole(&text(plain("", &all).replace("\t\t", &format!("\t{gap}\t"))), true);
    }
    let headed = plain("gloss\tsg\tpl\tloc", &all);
    assert_whole(
        &csv(format!("\u{feff}{}", headed.replace('\t', ";").replace('\n', "\r\n"))),
        true,
    );
    assert_whole(&text(format!("Nouns\n\n{headed}")), true);
    assert_whole(text(format!("{headed}Verbs\n")).says(&["1 row with no forms"]), true);
    let numbered = headed.lines().zip(0..).map(|(line, at)| match at {
        0 => format!("no.\t{line}\tnotes\n"),
        _ => format!("{at}\t{line}\n"),
    });
    assert_whole(&text(numbered.collect::<String>()), true);

    let insisted = |file: String| text(file).as_shape(Shape::Paradigms);
    assert_whole(&insisted(plain("", &all).replace('\t', ",")), true);
    assert_whole(
        &insisted(plain("", &[1, 2, 3]).replace("\t\t", "\t-\t").replace('\t', "   ")),
        false,
    );
}

#[test]
fn a_table_in_memory_may_hold_texts_or_symbols() {
    for as_symbols in [false, true] {
        let mut table = Table::with_columns(["gloss", "a", "b", "c"]);
        for row in ROWS {
            for (at, cell) in row.into_iter().enumerate() {
                match as_symbols && at > 0 && !cell.is_empty() {
                    true => table.push_tokens(cell.chars().map(String::from)).unwrap(),
                    false => table.push_text(cell),
                }
            }
            table.end_row();
        }
        assert_eq!(assert_whole(&of(table.into()), true), ["a", "b", "c"]);
    }
}

#[test]
fn a_first_row_that_is_suppletive_or_has_a_telling_gloss_is_data() {
    for first in ["past\tgur\tguri\tgurun", "root\tgur\tguri\tgurun", "be\tam\tesi\tbulun"] {
        let (columns, rows) = read(&text(format!("{first}\n{}", plain("", &[0, 1, 2, 3]))));
        assert_eq!((columns[0].as_str(), rows[0].join("\t").as_str()), ("form 1", first));
    }
}

#[test]
fn auto_leaves_other_files_as_they_were_and_the_learner_insists() {
    assert_eq!(open(&text(plain("", &[1, 3]))).shape(), Shape::Pairs);
    text(plain("", &[0, 1, 3])).refuses(&["the learner paradigms reads it"]);
    for two_forms in [plain("", &[1, 3]), plain("gloss\tsg\tloc", &[0, 1, 3])] {
        let (columns, rows) = read(&text(&two_forms).as_shape(Shape::Paradigms));
        assert_eq!((columns.len(), rows.len(), rows[0][2].as_str()), (2, 6, "tarubun"));
    }
    let unrelated = "cat\tgato\tneko\ndog\tperro\tinu\nbird\tave\ttori\nfish\tpez\tsakana\n";
    text(unrelated).refuses(&["not clear what to do with column 3"]);
    let picked =
        text(plain("", &[0, 1, 2, 3])).with(json!({"columns": ["2", "3", "4"], "id_column": "1"}));
    assert_whole(&picked, true);
}

#[test]
fn rows_of_lemma_features_and_form_are_gathered_by_lemma() {
    for (names, order) in [(["N;A", "N;B", "N;C"], [0, 1, 2]), (["a", "b", "c"], [0, 2, 1])] {
        let mut file = String::new();
        for column in [2, 0, 1] {
            for row in ROWS.iter().filter(|row| column == 2 || !row[column + 1].is_empty()) {
                let cells = [row[0], names[column], row[column + 1]];
                file += &(order.map(|at| cells[at]).join("\t") + "\n");
            }
        }
        assert_eq!(assert_whole(&text(&file).as_shape(Shape::Paradigms), true), names);
    }
    let rivals = "dream\tV;PST\tdreamt\ndream\tV;PST\tdreamed\ndream\tV;PRS\tdreams\n";
    assert_eq!(open(&text(rivals)).shape(), Shape::Morphology);
    let mut report = Report::default();
    Paradigms::read(
        &open(&text(rivals).as_shape(Shape::Paradigms)),
        &mut report,
        &Context::default(),
    )
    .unwrap();
    has_all(&report.to_string(), &["dream, V;PST: dreamt gives way to dreamed"]);
}

#[test]
fn several_files_share_the_columns_that_have_one_name() {
    let more = source("more.tsv", "loc\tsg\ngurun\tgur\nbelun\tbel\n");
    let both = text(plain("sg\tpl\tloc", &[1, 2, 3])).and(more).as_shape(Shape::Paradigms);
    let (columns, rows) = read(&both);
    assert_eq!((columns.len(), &rows[6]), (3, &["", "gur", "", "gurun"].map(String::from)));
}

#[test]
fn a_header_may_take_two_rows_and_a_table_may_be_markdown() {
    let two_rows = plain("gloss\tsg\tpl\n\tnom\tnom\tloc", &[0, 1, 2, 3]);
    assert_eq!(assert_whole(&text(two_rows), true), ["nom sg", "nom pl", "loc pl"]);
    let rows = plain("gloss\tsg\tpl\tloc\n---\t---\t---\t---", &[0, 1, 2, 3]);
    let markdown: String =
        rows.lines().map(|row| format!("| {} |\n", row.replace('\t', " | "))).collect();
    assert_whole(&text(markdown).as_shape(Shape::Paradigms), true);
}

#[test]
fn glosses_that_resemble_the_forms_are_told_by_their_spelling() {
    let solid = "kats\tcats\ndɔgz\tdogs\nbʌsɪz\tbuses\nʃɪps\tships\n";
    let spaced = "k a t s\tcats\nd o g z\tdogs\nl i p s\tlips\n";
    for file in [solid, spaced] {
        text(file).as_shape(Shape::Paradigms).says(&["forms: column 1; glosses: column 2"]);
    }
}

#[test]
fn a_filter_may_choose_the_features_that_become_columns() {
    let rows = "go\tV;PST\twent\ngo\tV;PRS\tgoes\ngo\tV;PTCP\tgoing\nsee\tV;PST\tsaw\n";
    let chosen =
        text(rows).as_shape(Shape::Paradigms).with(json!({"filter": ["2=V;PST", "2=V;PRS"]}));
    let (columns, rows) = read(&chosen);
    assert_eq!(columns, ["V;PRS", "V;PST"]);
    assert_eq!(rows, [["go", "goes", "went", ""], ["see", "", "saw", ""]]);
}
