//! Reading a source more than once, even if it is a pipe.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use super::source::{BLOCK, Source, Stream, read_some};
use crate::{Context, Error, Result};

/// How much of a pipe is kept in memory before it moves to a temporary file.
#[cfg(feature = "files")]
const SPOOLED_IN_MEMORY: usize = 1 << 22;

#[cfg(feature = "files")]
type Spool = tempfile::SpooledTempFile;
#[cfg(not(feature = "files"))]
type Spool = io::Cursor<Vec<u8>>;

/// A source, with a copy of it if it is a pipe.
pub(super) struct Replayable {
    source: Source,
    copy: Option<(Mutex<Spool>, u64)>,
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

fn spool(mut pipe: Stream<'_>, context: &Context) -> Result<(Mutex<Spool>, u64)> {
    #[cfg(feature = "files")]
    let mut file = Spool::new(SPOOLED_IN_MEMORY);
    #[cfg(not(feature = "files"))]
    let mut file = Spool::default();
    let mut size = 0;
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
    file: &'a Mutex<Spool>,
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
