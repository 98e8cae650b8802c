//! No bytes and no options make a reader panic, and what it reads is well formed.

use fastrand::Rng;
use residuo::corpus::Shape;
use residuo::io::table::read_cells;
use serde_json::{Map, Value, json};

use crate::files::gzip;
use crate::queries::{acceptor, queries};
use crate::reading::{Reading, of, source};
use crate::support::learn;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\t", "\t", ",", ",", ";", " ", "\r", "\"", "a", "b", "ab", "0", "1", "2", "-1",
    "1e999", "0.5", "TRUE", "<eps>", "UF", "SF", "word", "id", "label", "freq", "case", "event", "time",
    "lemma", "features", "2024-01-31", "10:00", "é", "\u{301}", "\u{361}", "ʰ", "\u{FEFF}", "+", "t1",
    "#", "/", "[", "]", "'", "->", "{", "}", "<", ">", "&", "|", "-", ":", "Spelling", "\u{A0}", "(2)",
];

#[rustfmt::skip]
const SEEDS: &[&str] = &[
    "UF\tSF\tFreq\nab\tba\t2\nb\t\t1\n", "word,label\n\"a,b\",TRUE\nb,FALSE\n", "2 2\n1 2 a b\n0 0\n",
    "case,event,time\n1,a,2024-01-31 10:00:00.5+01:00\n1,b b,2024-01-31T09:00Z\n", "t1,a b\nt2,b\n", "",
    "# c\nFrom\tTo\n/ab/\t[ap]\n/ba/\t[ba]\n/a/\t[a]\n", "ab A B\nba 0.5 B A\nbab(2) B A B\n", "a -> b\nc -> d\n",
    "{\"case\":1,\"event\":\"a\",\"time\":\"1/2/24 9:00 PM\"}\n{\"case\":1,\"event\":[\"b\"]}\n", "+ a\n- b\n",
    "<log><trace><event><string key=\"concept:name\" value=\"a\"/></event></trace></log>", "['a', 'b']\n[]\n",
    "lemma\tform\ttags\ngo\twent\tV;PST\n",
];

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn damaged(random: &mut Rng) -> Vec<u8> {
    let mut bytes = pick(random, SEEDS).as_bytes().to_vec();
    for _ in 0..random.usize(..if bytes.is_empty() { 20 } else { 4 }) {
        let at = random.usize(..=bytes.len());
        let end = (at + random.usize(..3)).min(bytes.len());
        let piece =
            if random.u8(..40) == 0 { vec![random.u8(..)] } else { pick(random, PIECES).into() };
        bytes.splice(at..end, piece);
    }
    if random.u8(..50) == 0 { gzip(bytes) } else { bytes }
}

fn options(random: &mut Rng) -> Value {
    let columns = ["0", "1", "2", "3", "time", "UF", "", "18446744073709551615"];
    let mut options = Map::new();
    for _ in 0..random.usize(..3) {
        let (name, value) = match random.u8(..9) {
            0 => (
                "format".into(),
                json!(pick(
                    random,
                    &[
                        "lines",
                        "tsv",
                        "csv",
                        "xlsx",
                        "abbadingo",
                        "pautomac",
                        "dictionary",
                        "jsonl",
                        "xes"
                    ]
                )),
            ),
            1 => (
                pick(random, &["header", "no_header", "skip_malformed", "file_order"]).into(),
                json!(true),
            ),
            2 => (
                "columns".into(),
                (0..random.usize(1..4)).map(|_| pick(random, &columns)).collect(),
            ),
            3 => ("positive".into(), json!([pick(random, PIECES)])),
            4 => (
                pick(random, &["symbols", "input_symbols", "output_symbols"]).into(),
                json!(pick(random, &["chars", "codepoints", "space", "tab", ",", "+", "ʰ", ""])),
            ),
            5 => ("filter".into(), json!([pick(random, &["1=a", "case=1", "9=", "=", "a"])])),
            6 => (
                pick(random, &["pattern", "time_format"]).into(),
                json!(pick(random, &["(.)(.*)", "", "a|(b)", "%H:%M", "%"])),
            ),
            _ => {
                let role =
                    pick(random, &["id", "count", "label", "rating", "case", "event", "order"]);
                (format!("{role}_column"), json!(pick(random, &columns)))
            }
        };
        options.insert(name, value);
    }
    options.into()
}

fn is_read(reading: &Reading) -> bool {
    let Ok((rows, report)) = reading.try_read() else { return false };
    assert!(!rows.is_empty() && report.facts()["rows"] == rows.len());
    assert!(rows.iter().all(|row| !row.contains('\n')), "{rows:?}");
    true
}

#[test]
fn damaged_tables_are_read_or_refused() {
    let models = [acceptor("ab\n"), acceptor("a b\n"), learn("ostia", json!({}), "a\tb\n")];
    let (mut random, mut read) = (Rng::with_seed(4), 0);
    for _ in 0..20_000 {
        let file = source(pick(&mut random, &["data", "data.csv"]), damaged(&mut random));
        let mut reading = of(file.clone()).with(options(&mut random));
        reading.expected.shape = pick(
            &mut random,
            &[
                None,
                None,
                Some(Shape::Words),
                Some(Shape::Pairs),
                Some(Shape::Morphology),
                Some(Shape::Paradigms),
            ],
        );
        read += usize::from(is_read(&reading));
        let (asked, _) = queries(&reading, &models[random.usize(..models.len())]);
        assert!(asked.iter().all(|query| !query.contains('\n')), "{asked:?}");
        assert!(read_cells(&file).unwrap_or_default().iter().all(|(_, cells)| !cells.is_empty()));
    }
    assert!(read > 1000, "only {read} files got past the checks");
}

#[test]
#[cfg(feature = "xlsx")]
fn damaged_workbooks_are_read_or_refused() {
    let (mut random, mut read) = (Rng::with_seed(5), 0);
    for _ in 0..500 {
        let mut bytes = include_bytes!("cells.xlsx").to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        read += usize::from(is_read(&of(source("cells.xlsx", bytes))));
    }
    assert!((1..500).contains(&read));
}

#[test]
fn plain_rows_read_as_they_do_beside_ids() {
    let cells = ["ab", "b", "", "NA", "Nab", "?", "UF", "SF", "é", "-", "<eps>", "7", "[a", "_"];
    let mut random = Rng::with_seed(3);
    for _ in 0..200 {
        let rows = (0..20).map(|_| {
            format!("{}\t{}", pick(&mut random, &cells[..]), pick(&mut random, &cells[..]))
        });
        let rows: Vec<String> = rows.filter(|row| row != "\t" && row != "UF\tSF").collect();
        let plain = of(source("a.tsv", format!("UF\tSF\n{}\n", rows.join("\n")))).rows();
        let with_ids =
            of(source("a.tsv", format!("UF\tSF\tid\n{}\tx\n", rows.join("\tx\n")))).rows();
        assert_eq!(Vec::from_iter(plain.iter().map(|row| format!("x: {row}"))), with_ids);
    }
}

#[test]
fn cells_end_where_a_plain_split_ends_them() {
    let mut random = Rng::with_seed(4);
    for _ in 0..500 {
        let mut cell = || {
            String::from_iter(
                (0..random.usize(1..12))
                    .map(|_| pick(&mut random, &['a', '\u{8}', 'ĉ', 'Ŋ', '\u{89}'])),
            )
        };
        let rows: Vec<Vec<String>> = (0..4).map(|_| vec![cell(), cell(), cell()]).collect();
        let text = Vec::from_iter(rows.iter().map(|row| row.join("\t"))).join("\n");
        let read = read_cells(&source("a.tsv", text)).unwrap();
        assert_eq!(Vec::from_iter(read.into_iter().map(|(_, cells)| cells)), rows);
    }
}
