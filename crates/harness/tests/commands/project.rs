//! An empty folder to run commands in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

/// When this is set, the test executable is the harness's command line.
pub const AS_HARNESS: &str = "GEB_TEST_AS_HARNESS";

pub type Row = BTreeMap<String, String>;

pub struct Project(TempDir);

impl Project {
    /// A folder with `toy.toml`: `count` inputs, a method `base` of factor 4, and then `more`.
    pub fn toy(count: usize, more: &str) -> Self {
        let project = Self::empty();
        project.write(
            "toy.toml",
            &format!(
                "kind = 'toy'\n[[inputs]]\ncount = {count}\n[methods.base]\nfactor = 4\n{more}"
            ),
        );
        project
    }

    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.path(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        assert!(self.read(file).contains(from), "{file} has no {from}");
        self.write(file, &self.read(file).replace(from, to));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .args(arguments.split(' '))
            .env(AS_HARNESS, "1")
            .current_dir(&self.0);
        command
    }

    /// The standard output and error of a command that must exit with `code`.
    pub fn exits(&self, code: i32, arguments: &str) -> (String, String) {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments}: {stderr}");
        (stdout, stderr)
    }

    pub fn run(&self, arguments: &str) -> String {
        self.exits(0, arguments).0
    }

    pub fn progress(&self, arguments: &str) -> String {
        self.exits(0, arguments).1
    }

    pub fn refuses(&self, arguments: &str, message: &str) {
        let (_, error) = self.exits(2, arguments);
        assert!(error.contains(message), "expected `{message}` in: {error}");
    }

    pub fn rows(&self, folder: &str) -> Vec<Row> {
        let reader = csv::Reader::from_path(self.path(folder).join("runs.csv")).unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    pub fn column(&self, folder: &str, column: &str) -> Vec<String> {
        self.rows(folder)
            .iter()
            .map(|row| row[column].clone())
            .collect()
    }

    /// All that should not differ between two runs of a toy config.
    pub fn repeatable(&self, folder: &str) -> (Vec<Row>, String) {
        let mut rows = self.rows(folder);
        for row in &mut rows {
            row.retain(|column, _| column != "peak_memory_mb" && column != "concurrent_jobs");
        }
        (rows, self.read(&format!("{folder}/trace.csv")))
    }

    /// Every file under `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                let inner = self.files(&format!("{folder}/{name}")).into_iter();
                files.extend(inner.map(|(file, bytes)| (format!("{name}/{file}"), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }
}
