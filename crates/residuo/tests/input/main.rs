//! Reading data: files, columns, symbols, logs, queries and limits.

#![allow(clippy::disallowed_methods, reason = "any random data will do")]

#[path = "../support/mod.rs"]
mod support;

mod columns;
mod files;
mod fuzz;
mod headers;
mod layouts;
mod limits;
mod logs;
mod paradigms;
mod queries;
mod reading;
mod recall;
mod scripts;
mod splitting;
mod symbols;
mod traces;
