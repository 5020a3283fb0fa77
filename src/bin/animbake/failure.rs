//! Why the program stops, and with which exit code.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use animbake::ErrorKind;

use crate::output::printable;

#[derive(Debug)]
pub struct Failure {
    kind: ErrorKind,
    message: String,
}

impl Failure {
    pub fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: printable(&cause.to_string()) }
    }

    /// Bad input or I/O, in a file.
    pub fn in_file(file: &Path, cause: impl Display) -> Self {
        Self::new(ErrorKind::Input, format_args!("{}: {cause}", file.display()))
    }

    /// Names the file that a failure without one is about.
    pub fn about(self, file: &Path) -> Self {
        Self {
            message: format!("{}: {}", printable(&file.display().to_string()), self.message),
            ..self
        }
    }

    /// Adds the way out.
    pub fn help(self, help: impl Display) -> Self {
        Self {
            message: format!("{}\n  help: {}", self.message, printable(&help.to_string())),
            ..self
        }
    }

    pub fn report(self) -> ExitCode {
        let _ = writeln!(std::io::stderr(), "error: {}", self.message);
        ExitCode::from(match self.kind {
            ErrorKind::Usage => 2,
            ErrorKind::Limit => 3,
            _ => 1,
        })
    }
}

impl From<animbake::Error> for Failure {
    fn from(error: animbake::Error) -> Self {
        Self { kind: error.kind(), message: error.to_string() }
    }
}
