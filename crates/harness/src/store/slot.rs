//! The life of `results/NAME`: rows grow in `NAME.partial`, which takes its place once whole.
//! Whatever is replaced moves to `NAME.old/N`; nothing is deleted.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Manifest, csv_file, table_path};
use crate::error::InFile;
use crate::run::Header;
use crate::{Error, Result, Run};

/// The sole right to write one benchmark's folders.
pub(crate) struct Slot {
    pub finished: PathBuf,
    pub partial: PathBuf,
    old: PathBuf,
    /// The system frees the lock however the process ends.
    _lock: File,
}

impl Slot {
    pub fn lock(results: &Path, name: &str) -> Result<Self> {
        fs::create_dir_all(results).in_file(results)?;
        let finished = results.join(name);
        let path = results.join(format!(".{name}.lock"));
        let lock = File::create(&path).in_file(&path)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                Error::Other(format!("another run is writing {}", finished.display()))
            }
            TryLockError::Error(source) => Error::File { path, source },
        })?;
        let (partial, old) = (
            results.join(format!("{name}.partial")),
            results.join(format!("{name}.old")),
        );
        Ok(Self {
            finished,
            partial,
            old,
            _lock: lock,
        })
    }

    /// Moves `folder` out of the way, and says where to.
    pub fn set_aside(&self, folder: &Path) -> Result<PathBuf> {
        fs::create_dir_all(&self.old).in_file(&self.old)?;
        let mut places = (1..).map(|number: u32| self.old.join(number.to_string()));
        let place = places
            .find(|place| !place.exists())
            .expect("the numbers go on");
        fs::rename(folder, &place).in_file(folder)?;
        Ok(place)
    }

    /// Makes `runs` the whole of the partial folder, and opens it for more.
    pub fn begin(&self, manifest: Manifest, runs: Vec<Run>) -> Result<Journal> {
        super::write(&self.partial, &manifest, &runs)?;
        let mut files = Vec::new();
        for table in &manifest.tables {
            let path = table_path(&self.partial, &table.name);
            let file = File::options().append(true).open(&path).in_file(&path)?;
            files.push(OpenTable {
                header: table.header(),
                file,
                path,
            });
        }
        Ok(Journal {
            manifest,
            runs,
            files,
        })
    }

    /// Makes `runs` the finished folder.
    pub fn publish(&self, manifest: &Manifest, runs: &[Run]) -> Result<()> {
        super::write(&self.partial, manifest, runs)?;
        if self.finished.exists() {
            self.set_aside(&self.finished)?;
        }
        fs::rename(&self.partial, &self.finished).in_file(&self.finished)
    }
}

/// The partial folder, open for appending.
pub(crate) struct Journal {
    manifest: Manifest,
    runs: Vec<Run>,
    files: Vec<OpenTable>,
}

struct OpenTable {
    header: Header,
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Hands `run` to the system at once. Its row in `runs.csv` goes last, and commits the others.
    pub fn append(&mut self, run: Run) -> Result<()> {
        for (table, open) in self.manifest.tables.iter().zip(&mut self.files) {
            open.file
                .write_all(&csv_file::encode(&open.header, table.rows_of(&run)))
                .in_file(&open.path)?;
        }
        self.runs.push(run);
        Ok(())
    }

    pub fn close(self) -> (Manifest, Vec<Run>) {
        (self.manifest, self.runs)
    }
}
