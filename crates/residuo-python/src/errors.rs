//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use residuo::{Error, Setting};

/// The exception for an error, whose message spells options as Python does.
pub fn raise(error: Error) -> PyErr {
    let class = match &error {
        Error::Interrupted => return PyKeyboardInterrupt::new_err(()),
        Error::Io { path, source } => {
            // With a number, Python picks the subclass, such as FileNotFoundError.
            return match source.raw_os_error() {
                Some(number) => PyOSError::new_err((number, format!("{path}: {}", source.kind()))),
                None => PyOSError::new_err(error.to_string()),
            };
        }
        Error::Data { .. } => "DataError",
        Error::Option { .. } => "OptionError",
        Error::Model { .. } => "ModelError",
        Error::Limit { .. } => "LimitError",
        Error::Undecided(_) => "UndecidedError",
        Error::Unfit(_) => "UnfitError",
        Error::Unsupported(_) => "UnsupportedError",
        _ => "ResiduoError",
    };
    exception(class, error.message().spelled(as_keyword))
}

/// An exception of one of the classes in `residuo.errors`.
pub fn exception(class: &str, message: String) -> PyErr {
    Python::attach(|py| {
        let made =
            py.import("residuo.errors").and_then(|module| module.call_method1(class, (message,)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// An option as a keyword argument: `max_states`, `id_column=1` or `format="lines"`.
pub fn as_keyword(Setting { name, value }: &Setting) -> String {
    let literal = |text: &str| match text.parse::<f64>() {
        Ok(number) if number.is_finite() => text.to_owned(),
        _ => serde_json::Value::from(text).to_string(),
    };
    match value {
        None => name.clone(),
        Some(list) if name == "columns" => {
            format!("{name}=[{}]", list.split(',').map(literal).collect::<Vec<_>>().join(", "))
        }
        Some(value) => format!("{name}={}", literal(value)),
    }
}
