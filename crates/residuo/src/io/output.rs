//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// How many symbolic links in a row are followed, as in Linux.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
///
/// A stream, such as a pipe or `/dev/stdout`, is added to instead.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let buffered = |file: &mut dyn Write| {
        let mut buffer = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffer)?;
        buffer.flush()
    };
    let written = match is_stream(path) {
        true => File::options().append(true).open(path).and_then(|mut file| buffered(&mut file)),
        false => {
            replacement(path).and_then(|mut file| buffered(&mut file).and_then(|()| file.commit()))
        }
    };
    written.map_err(|error| cannot_write(path, error))
}

/// Fails now if [`write_file`] could not open `path` later. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    // Opening a pipe would wait for its reader, and closing it would end what that reads.
    let opened = match is_stream(path) {
        true => fs::metadata(path).map(drop),
        false => replacement(path).and_then(AtomicWriteFile::discard),
    };
    opened.map_err(|error| cannot_write(path, error))
}

/// Whether two paths lead to one file that exists, through links of any kind.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
    };
    #[cfg(not(unix))]
    let identity = |path: &Path| path.canonicalize().ok();
    identity(one).is_some() && identity(one) == identity(other)
}

/// Whether `path` is a device, a pipe, or a descriptor that is already open, perhaps on a log.
pub(super) fn is_stream(path: &Path) -> bool {
    let is_descriptor = |link: PathBuf| {
        let folder =
            link.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
    };
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
        || links(path).any(is_descriptor)
}

/// A new file that can take the place of the one that `path` leads to.
fn replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        // Renaming over a file would pay no heed to its permissions.
        Ok(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(error) if path.to_string_lossy().ends_with(std::path::is_separator) => {
            return Err(error);
        }
        _ => {}
    }
    AtomicWriteFile::open(links(path).last().unwrap_or_default())
}

/// `path`, and each path that its symbolic links lead to. The last need not exist yet.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::io(format!("cannot write {}", path.display()), error)
}
