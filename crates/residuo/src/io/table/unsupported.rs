//! Naming the formats that cannot be read, so that none is learned as lines of text.

use crate::{Error, Result};

/// What a format is called, how its files start, and how their names end.
type Signature = (&'static str, &'static [&'static [u8]], &'static [&'static str]);

#[rustfmt::skip]
const FORMATS: [Signature; 17] = [
    ("an old .xls workbook, or one with a password", &[b"\xD0\xCF\x11\xE0"], &[]),
    ("PDF", &[b"%PDF-"], &[]),
    ("RTF", &[b"{\\rtf"], &[]),
    ("Parquet", &[b"PAR1\x15"], &["parquet"]),
    ("Arrow", &[b"ARROW1\0"], &["feather"]),
    ("an SQLite database", &[b"SQLite format 3\0"], &[]),
    ("a pickle", &[b"\x80\x04\x95", b"\x80\x05\x95"], &["pkl", "pickle"]),
    ("R data", &[b"RDX2\n", b"RDX3\n", b"X\n\0\0"], &["rds", "rdata"]),
    ("compressed with bzip2, xz, zstd or 7-Zip", &[b"\xFD7zXZ", b"\x28\xB5\x2F\xFD", b"7z\xBC\xAF"], &["bz2"]),
    ("HTML", &[b"<!DOCTYPE html", b"<!doctype html", b"<html"], &["html", "htm"]),
    ("XML, but not an XES log", &[b"<?xml", b"<!DOCTYPE"], &["xml", "mxml", "xmlocel", "lift", "eaf"]),
    ("JSON, but not an object on each line", &[b"[\n ", b"[\n\t", b"[\n{", b"[{\"", b"{\n ", b"{\n\t"], &["json", "jsonocel"]),
    ("YAML", &[b"%YAML"], &["yaml", "yml"]),
    ("CoNLL-U", &[b"# sent_id", b"# newdoc", b"# global.columns"], &["conllu", "conll"]),
    ("a Praat TextGrid", &[b"File type = \"ooTextFile"], &["textgrid"]),
    ("ARFF", &[b"@relation ", b"@RELATION "], &["arff"]),
    ("a Toolbox lexicon", &[b"\\_sh ", b"\\lx "], &[]),
];

/// Refuses a file whose start or name shows a format that cannot be read.
pub(super) fn refuse(start: &[u8], name: &str) -> Result<()> {
    let ending = super::source::ending(name);
    let start: Vec<u8> = start.iter().copied().filter(|&byte| byte != b'\r').take(100).collect();
    let is_it = |(_, starts, endings): &&Signature| {
        starts.iter().any(|bytes| start.starts_with(bytes)) || endings.contains(&ending.as_str())
    };
    let Some((format, ..)) = FORMATS.iter().find(is_it) else { return Ok(()) };
    Err(Error::data(message!(
        "this is {format}, which Residuo does not read; save it as CSV, xlsx, JSON Lines or XES, "
        "or pass " [format = "lines"] " if each line is a word"
    )))
}
