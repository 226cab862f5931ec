//! Standard output, and the files that options name.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Error, Result};

/// Writes to standard output. A reader that has seen enough, such as `head`, ends the command quietly.
pub fn print(text: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush());
    written.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Error::silent(0),
        _ => Error::failed(error).about("standard output"),
    })
}

/// A file that is known to be writable before the work starts, and keeps its old contents until there
/// is something to put in their place.
pub struct OutputFile {
    path: PathBuf,
    file: Option<File>,
}

impl OutputFile {
    /// Refuses a path that is already `in_use`.
    pub fn open(path: &Path, in_use: &[&Path]) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::bad_input(format!("cannot write {}: {why}", path.display()))
        };
        File::options()
            .append(true)
            .create(true)
            .open(path)
            .map_err(|error| refuse(&error))?;
        let real = path.canonicalize().ok();
        if real.is_some() && in_use.iter().any(|other| other.canonicalize().ok() == real) {
            return Err(refuse(&"the command already reads or writes it"));
        }
        Ok(Self {
            path: path.to_owned(),
            file: None,
        })
    }

    /// Appends `bytes`, after `header` if they are the first.
    pub fn write(&mut self, header: &[u8], bytes: &[u8]) -> Result {
        let bytes = &[if self.file.is_none() { header } else { &[] }, bytes].concat();
        let file = self
            .file
            .take()
            .map_or_else(|| File::create(&self.path), Ok);
        let written = file.and_then(|file| self.file.insert(file).write_all(bytes));
        written.map_err(|error| Error::failed(error).about(self.path.display()))
    }
}
