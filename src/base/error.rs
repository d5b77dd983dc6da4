use std::{fmt::Display, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command could not run. Mistakes in the estate are diagnostics, not errors.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {path}: {cause}")]
    Io { action: &'static str, path: String, cause: io::Error },
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::Other(message.to_string())
    }

    /// For `map_err`: says what was being done to which file.
    pub(crate) fn io(action: &'static str, path: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_string(), cause }
    }
}
