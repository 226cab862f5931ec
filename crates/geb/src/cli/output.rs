//! Standard output, and the files that options name.

use std::fs::{self, File};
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
    /// Whether opening it made the file, which then goes again if nothing is written.
    is_new: bool,
}

impl OutputFile {
    /// Refuses a path that is already `in_use`.
    pub fn open(path: &Path, in_use: &[&Path]) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::bad_input(format!("cannot write {}: {why}", path.display()))
        };
        if path == Path::new("-") {
            return Err(refuse(&"standard output is for the results; name a file"));
        }
        let is_new = path.symlink_metadata().is_err();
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
            is_new,
        })
    }

    /// Appends `bytes`, after `header` if they are the first.
    pub fn write(&mut self, header: &[u8], bytes: &[u8]) -> Result {
        let written = match &mut self.file {
            Some(file) => file.write_all(bytes),
            None => File::create(&self.path).and_then(|file| {
                let file = self.file.insert(file);
                file.write_all(header).and_then(|()| file.write_all(bytes))
            }),
        };
        written.map_err(|error| Error::failed(error).about(self.path.display()))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.is_new && self.file.is_none() {
            // The command has failed already, and an empty file is no further harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}
