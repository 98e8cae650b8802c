//! Where data comes from, and how it is read more than once.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::memory::Table;
use crate::{Context, Error, Result};

/// How many bytes are read at a time; few enough to stay in the processor's cache.
pub(super) const BLOCK: usize = 1 << 16;
/// How much of a pipe is kept in memory before it moves to a temporary file.
const SPOOLED_IN_MEMORY: usize = 1 << 22;

/// Where data comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// The contents of a file, held in memory.
    Bytes {
        /// What messages call it; its ending counts as a file's does.
        name: String,
        /// The contents.
        bytes: Arc<[u8]>,
    },
    /// Rows of cells, held in memory.
    Table(Arc<Table>),
}

impl Source {
    /// The file that a command-line argument names; `-` is standard input.
    pub fn from_argument(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path.as_os_str() == "-" { Self::Stdin } else { Self::Path(path) }
    }

    /// Text held in memory, read as if it were a text file.
    pub fn text(text: &str) -> Self {
        Self::Bytes { name: "the data".to_owned(), bytes: text.as_bytes().into() }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "standard input".to_owned(),
            Self::Bytes { name, .. } => name.clone(),
            Self::Table(_) => "the data".to_owned(),
        }
    }

    /// How many bytes it has. A pipe cannot tell, and can be read only once.
    pub(super) fn size(&self) -> Option<u64> {
        match self {
            Self::Path(path) => {
                fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
            }
            Self::Bytes { bytes, .. } => Some(bytes.len() as u64),
            Self::Stdin | Self::Table(_) => None,
        }
    }

    pub(super) fn open(&self) -> Result<Stream<'static>> {
        let reader: Box<dyn Read> = match self {
            Self::Path(path) => Box::new(File::open(path).map_err(|e| Error::io(self.name(), e))?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Bytes { bytes, .. } => Box::new(Cursor::new(bytes.clone())),
            Self::Table(_) => return Err(Error::data("a file is needed here, not a table")),
        };
        Ok(Stream { name: self.name(), size: self.size(), reader })
    }
}

impl From<Table> for Source {
    fn from(table: Table) -> Self {
        Self::Table(Arc::new(table))
    }
}

/// The bytes of a source, from its start.
pub(super) struct Stream<'a> {
    pub name: String,
    pub size: Option<u64>,
    pub reader: Box<dyn Read + 'a>,
}

/// Reads what is there, waiting only if nothing is.
pub(super) fn read_some(reader: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// A source, with a copy of it if it is a pipe.
pub(super) struct Replayable {
    source: Source,
    copy: Option<(Mutex<SpooledTempFile>, u64)>,
}

impl Replayable {
    pub fn new(source: &Source, context: &Context) -> Result<Self> {
        let copy = source.size().is_none().then(|| spool(source.open()?, context)).transpose()?;
        Ok(Self { source: source.clone(), copy })
    }

    pub fn open(&self) -> Result<Stream<'_>> {
        let Some((file, size)) = &self.copy else { return self.source.open() };
        let reader = Box::new(SharedReader { file, position: 0 });
        Ok(Stream { name: self.source.name(), size: Some(*size), reader })
    }
}

fn spool(mut pipe: Stream<'_>, context: &Context) -> Result<(Mutex<SpooledTempFile>, u64)> {
    let (mut file, mut size) = (SpooledTempFile::new(SPOOLED_IN_MEMORY), 0);
    let mut buffer = vec![0; BLOCK];
    loop {
        let read =
            read_some(&mut pipe.reader, &mut buffer).map_err(|e| Error::io(&pipe.name, e))?;
        if read == 0 {
            return Ok((Mutex::new(file), size));
        }
        file.write_all(&buffer[..read]).map_err(|error| {
            let folder = std::env::temp_dir();
            let place = format!("{} (TMPDIR names another folder)", folder.display());
            Error::io(format!("cannot keep a copy of {} in {place}", pipe.name), error)
        })?;
        size += read as u64;
        context.progress("reading", size, None)?;
    }
}

/// One of several readers of a file, each with a position of its own.
struct SharedReader<'a> {
    file: &'a Mutex<SpooledTempFile>,
    position: u64,
}

impl Read for SharedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let read = file.read(buffer)?;
        self.position += read as u64;
        Ok(read)
    }
}
