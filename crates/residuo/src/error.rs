//! What can go wrong, in words that name the cause and the remedy.

use std::fmt;

use crate::Message;
use crate::report::thousands;

/// The result of any fallible operation in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its [`message`](Error::message) is written for the person who ran the job.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    Io {
        /// The file, as the user named it.
        path: String,
        /// What the operating system said.
        source: std::io::Error,
    },
    /// The data is malformed or ambiguous.
    Data {
        /// The file, where it is known.
        path: Option<String>,
        /// The line, counted from 1, where one is to blame.
        line: Option<u64>,
        /// The cause, and what to do.
        message: Message,
    },
    /// An option has a value that cannot be used.
    Option {
        /// The option's field, such as `false_alarms`.
        name: String,
        /// The cause, and what to do.
        message: Message,
    },
    /// A model is damaged, or too new for this release.
    Model {
        /// The file or pattern that held the model.
        path: String,
        /// The cause, and what to do.
        message: String,
    },
    /// The job is larger than a stated limit.
    Limit {
        /// What was counted, such as `symbols in one word`.
        what: Message,
        /// The most that is allowed.
        limit: usize,
        /// The option that raises the limit, if there is one, such as `max_states`.
        option: Option<&'static str>,
    },
    /// A search ran out of its work budget, so the question stays open.
    Undecided(Message),
    /// A learner cannot reproduce its training data.
    Unfit(Message),
    /// The operation does not apply to this kind of model or data.
    Unsupported(Message),
    /// The caller cancelled the job.
    Interrupted,
}

impl Error {
    /// A failure to read or write `path`.
    pub fn io(path: impl ToString, source: std::io::Error) -> Self {
        Self::Io { path: path.to_string(), source }
    }

    /// A fault in the data as a whole.
    pub fn data(message: impl Into<Message>) -> Self {
        Self::Data { path: None, line: None, message: message.into() }
    }

    /// A bad value of the option whose field is `name`.
    pub fn option(name: impl Into<String>, message: impl Into<Message>) -> Self {
        Self::Option { name: name.into(), message: message.into() }
    }

    /// More than `limit` of `what`, where no option allows more.
    #[cold]
    pub fn limit(what: impl Into<Message>, limit: usize) -> Self {
        Self::Limit { what: what.into(), limit, option: None }
    }

    /// A learner's failure to reproduce its data.
    pub fn unfit(message: impl Into<Message>) -> Self {
        Self::Unfit(message.into())
    }

    /// An operation that does not apply.
    pub fn unsupported(message: impl Into<Message>) -> Self {
        Self::Unsupported(message.into())
    }

    /// Blames a file for a fault in the data that does not name one yet.
    pub fn in_file(mut self, file: &str) -> Self {
        if let Self::Data { path, .. } = &mut self {
            path.get_or_insert_with(|| file.to_owned());
        }
        self
    }

    /// Blames a line for a fault in the data, or a passed limit, that does not name one yet.
    pub fn on_line(mut self, number: u64) -> Self {
        match &mut self {
            Self::Data { line, .. } => _ = line.get_or_insert(number),
            Self::Limit { what, .. } => what.push(format!(" on line {number}")),
            _ => {}
        }
        self
    }

    /// All that it has to say, with the options that it names as data.
    pub fn message(&self) -> Message {
        match self {
            Self::Io { path, source } => message!("{path}: {source}"),
            Self::Data { path, line, message } => {
                message!((place(path.as_deref(), *line))(message.clone()))
            }
            Self::Option { name, message } => {
                message!((Message::option(name, None)) ": " (message.clone()))
            }
            Self::Model { path, message } => message!("{path}: {message}"),
            Self::Limit { what, limit, option } => {
                let mut text = message!("over the limit of " (thousands(limit)) " " (what.clone()));
                if let Some(name) = option {
                    text.push(message!("; " (Message::option(name, None)) " raises it"));
                }
                text
            }
            Self::Undecided(message) => message!("undecided: "(message.clone())),
            Self::Unfit(message) | Self::Unsupported(message) => message.clone(),
            Self::Interrupted => "interrupted".into(),
        }
    }
}

/// The outcome of an attempt that may be too large: reaching a limit means no answer.
pub(crate) fn within_limits<T>(attempt: Result<T>) -> Result<Option<T>> {
    match attempt {
        Err(Error::Limit { .. } | Error::Undecided(_)) => Ok(None),
        other => other.map(Some),
    }
}

fn place(path: Option<&str>, line: Option<u64>) -> String {
    match (path, line) {
        (Some(path), Some(line)) => format!("{path}, line {line}: "),
        (Some(path), None) => format!("{path}: "),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { source, .. } => Some(source),
            _ => None,
        }
    }
}
