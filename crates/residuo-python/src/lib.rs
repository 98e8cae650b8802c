//! `residuo._native`: the library and the command, for the Python package in `python/residuo`.
//!
//! Nothing is decided here. Keyword arguments fill the library's own structs of options, and
//! results go back as its reports.

mod answers;
mod data;
mod errors;
mod jobs;
mod model;
mod options;

use std::ffi::OsString;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use residuo::Learner;
use residuo::curve::{CurveData, curve as measure};
use serde_json::json;

use crate::data::{Data, sources};
use crate::model::{Model, Plain, plain};
use crate::options::Keywords;

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| residuo_cli::run(arguments))
}

/// Learns a model, and gives it with its summary.
#[pyfunction]
fn learn(name: &str, data: Vec<Data>, options: &Bound<'_, PyDict>) -> PyResult<(Model, Plain)> {
    let mut keywords = Keywords::new(name, options)?;
    let (learner, reading) = (keywords.learner(name)?, keywords.take()?);
    let data = sources(data);
    let (model, report) =
        keywords.run(|context| residuo::learn(&learner, &data, &reading, context))?;
    Ok((model.into(), plain(&report)))
}

/// Measures a learning curve, and gives its points as JSON, its CSV and its plot.
#[pyfunction]
fn curve(
    learners: Vec<(String, Bound<'_, PyDict>)>,
    data: Vec<Data>,
    test: Vec<Data>,
    options: &Bound<'_, PyDict>,
) -> PyResult<(String, String, String)> {
    let learner = |(name, options): &(String, Bound<'_, PyDict>)| {
        let mut keywords = Keywords::new(name, options)?;
        let learner = keywords.learner(name)?;
        keywords.finish().map(|()| learner)
    };
    let learners: Vec<Learner> = learners.iter().map(learner).collect::<PyResult<_>>()?;
    let mut keywords = Keywords::new("curve", options)?;
    let (options, scoring, reading) = (keywords.take()?, &keywords.take()?, &keywords.take()?);
    let data =
        CurveData { data: &sources(data), test: &sources(test), reading, spelling: None, scoring };
    let curve = keywords.run(|context| measure(&learners, data, &options, context))?;
    Ok((json!(curve.points()).to_string(), curve.csv(), curve.svg()))
}

/// Lists the built-in features of some symbols.
#[pyfunction]
fn features(symbols: Vec<String>, options: &Bound<'_, PyDict>) -> PyResult<Plain> {
    let mut keywords = Keywords::new("features", options)?;
    let options = keywords.take()?;
    keywords.finish()?;
    Ok(plain(&residuo::segments::ipa::listing(&symbols, &options).map_err(errors::raise)?))
}

/// Writes a picture. A failure leaves an existing file as it was.
#[pyfunction]
fn save_svg(svg: &str, path: std::path::PathBuf) -> PyResult<()> {
    let write = |()| residuo::io::write_file(&path, |file| file.write_all(svg.as_bytes()));
    residuo::io::draw::check_name(&path).and_then(write).map_err(errors::raise)
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        answers::Applier, curve, data::Table, features, learn, model::Model, options::describe,
        run, save_svg,
    };

    #[pymodule_export]
    const EMPTY_WORD: &str = residuo::text::EMPTY_WORD;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
