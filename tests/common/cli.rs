//! Runs the program.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0, &[])
    }

    /// Checks the exit code, and that standard error has each of the phrases.
    #[track_caller]
    pub fn exits(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "{phrase:?} is not in: {}", self.stderr);
        }
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_animbake"))
}

/// Runs `animbake` with a line of arguments. Each `{}` in it stands for the next of `values`.
pub fn animbake(line: &str, values: &[&dyn AsRef<OsStr>]) -> Run {
    let mut values = values.iter().map(|value| value.as_ref());
    let arguments = line
        .split_whitespace()
        .map(|word| if word == "{}" { values.next().unwrap() } else { word.as_ref() });
    Run::of(program().args(arguments))
}

/// The names and bytes of the files in a folder, by name.
pub fn contents(folder: impl AsRef<Path>) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut files: Vec<_> = entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
        })
        .collect();
    files.sort();
    files
}
