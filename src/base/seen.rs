//! What a command has read of each file, so that it writes over none that has changed since.

use std::{
    hash::BuildHasher,
    sync::{Mutex, PoisonError},
};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// By path.
#[derive(Debug, Default)]
pub struct Seen(Mutex<FxHashMap<String, Fingerprint>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Fingerprint {
    /// How many bytes were asked for.
    limit: usize,
    /// `None` if there was no such file.
    hash: Option<u64>,
}

impl Fingerprint {
    fn of(bytes: Option<&[u8]>, limit: usize) -> Self {
        Self { limit, hash: bytes.map(|bytes| FxBuildHasher.hash_one(&bytes[..bytes.len().min(limit)])) }
    }

    fn fits(self, bytes: Option<&[u8]>) -> bool {
        self == Self::of(bytes, self.limit)
    }
}

impl Seen {
    /// The first reading counts, unless a later one only goes further into the same bytes.
    pub fn add(&self, path: &str, bytes: Option<&[u8]>, limit: usize) {
        let reading = Fingerprint::of(bytes, limit);
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = files.entry(path.into()).or_insert(reading);
        if limit > first.limit && first.fits(bytes) {
            *first = reading;
        }
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Whether the file was read, and held these bytes then.
    pub fn holds(&self, path: &str, bytes: &[u8]) -> bool {
        let files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.get(path).is_some_and(|reading| reading.fits(Some(bytes)))
    }
}
