//! The crate's one error type.

use std::fmt;
use std::path::Path;

/// The result of anything that can fail in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, in which file, and the way out.
///
/// It displays as `file: cause`, with a second `help:` line where there is a remedy. Control
/// characters from users' files are escaped, so it is safe to print.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    cause: String,
    help: Option<String>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file is missing, damaged or unsupported, or could not be written.
    Input,
    /// Options are out of range or contradict each other.
    Usage,
    /// The bake missed a limit that the options set: its error or its bytes.
    Limit,
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind: ErrorKind::Input,
            file: None,
            cause: printable(&cause.to_string()),
            help: None,
        }))
    }

    #[cfg(feature = "bake")]
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(printable(&help.to_string()));
        self
    }

    /// Sets the remedy, unless a more exact one is already there.
    pub(crate) fn or_help(self, help: &str) -> Self {
        if self.0.help.is_some() { self } else { self.help(help) }
    }

    /// Names the file, unless a more exact one is already named.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        let name = || printable(&file.as_ref().display().to_string());
        self.0.file.get_or_insert_with(name);
        self
    }

    /// Puts the place inside the file before the cause.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.cause = format!("{}: {}", printable(&place.to_string()), self.0.cause);
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "{file}: ")?;
        }
        f.write_str(&self.0.cause)?;
        self.0.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

// `unwrap` and `?` in `main` print `Debug`, and a build script's reader wants the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Escapes the characters that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

/// Returns an input error with a formatted cause.
macro_rules! bail {
    ($($cause:tt)+) => {
        return Err($crate::error::Error::new(format_args!($($cause)+)))
    };
}

/// Returns an input error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::error::bail!($($cause)+);
        }
    };
}

pub(crate) use {bail, ensure};
