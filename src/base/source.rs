//! Input files, and places in them.

use std::{
    ops::{Deref, Range},
    sync::{Arc, OnceLock},
};

/// Some editors start a UTF-8 file with a byte order mark, which is no part of its text.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// A file's position in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { file, start: narrow(bytes.start), end: narrow(bytes.end.max(bytes.start)) }
    }

    /// Stands for the file as a whole.
    pub fn of_file(file: FileId) -> Self {
        Self::new(file, 0..0)
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn holding<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self }
    }
}

/// A value and where it was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T: Clone> Spanned<&T> {
    pub fn cloned(self) -> Spanned<T> {
        self.span.holding(self.value.clone())
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

/// One input file.
#[derive(Debug)]
pub struct Source {
    /// Relative to the estate's root, with `/` between its parts.
    pub path: Arc<str>,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each block of bytes, so that no column is counted from afar.
    characters: OnceLock<Vec<usize>>,
}

const BLOCK: usize = 256;

impl Source {
    pub fn new(path: Arc<str>, text: String) -> Self {
        Self { path, text, line_starts: OnceLock::new(), characters: OnceLock::new() }
    }

    /// The line that holds `offset`: its number, counted from 1, and its bytes without the line ending.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let first = self.text.len() - without_bom(&self.text).len();
            let ends = self.text.match_indices(['\n', '\r']).filter(|(at, _)| !self.text[*at..].starts_with("\r\n"));
            std::iter::once(first).chain(ends.map(|(at, _)| at + 1)).collect()
        });
        let number = starts.partition_point(|&start| start <= offset).max(1);
        let (start, next) = (starts[number - 1], starts.get(number).copied().unwrap_or(self.text.len()));
        (number, start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len())
    }

    /// The line and column of `offset`, counted in characters from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let (number, line) = self.line_at(offset);
        (number, self.characters_before(offset).saturating_sub(self.characters_before(line.start)) + 1)
    }

    fn characters_before(&self, offset: usize) -> usize {
        let (bytes, offset) = (self.text.as_bytes(), offset.min(self.text.len()));
        // Every byte starts a character, except those of the form 10xxxxxx.
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte >> 6 != 0b10).count();
        let before = self.characters.get_or_init(|| {
            let mut sums = vec![0];
            for block in bytes.chunks(BLOCK) {
                sums.push(sums[sums.len() - 1] + count(block));
            }
            sums
        });
        before[offset / BLOCK] + count(&bytes[offset / BLOCK * BLOCK..offset])
    }
}

/// Every file that a run has read.
#[derive(Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// The ID that the next file added will get.
    pub fn next_id(&self) -> FileId {
        FileId(self.0.len())
    }

    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(source);
        FileId(self.0.len() - 1)
    }
}

impl std::ops::Index<FileId> for Sources {
    type Output = Source;
    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0]
    }
}

/// Whether git wrote this line to mark a merge conflict.
pub fn is_conflict_marker(line: &str) -> bool {
    line.trim_end() == "=======" || ["<<<<<<<", "|||||||", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}
