//! Several files in one: each follows a line `-- path --`. `\xNN` stands for a byte that a text file cannot hold.

use std::{collections::BTreeMap, path::Path};

use super::sandbox::{REPOSITORY, files_under};

pub fn unpack(archive: &str) -> BTreeMap<String, Vec<u8>> {
    let byte = regex::bytes::Regex::new(r"\\x([0-9a-f]{2})").unwrap();
    let decode =
        |found: &regex::bytes::Captures| vec![u8::from_str_radix(str::from_utf8(&found[1]).unwrap(), 16).unwrap()];
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    for line in archive.split_inclusive('\n') {
        match line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --\n")) {
            Some(path) => files.push((path.into(), Vec::new())),
            None => files.last_mut().unwrap().1.extend(&*byte.replace_all(line.as_bytes(), decode)),
        }
    }
    files.into_iter().collect()
}

/// Each archive in a folder of the repository: its name without `.txt`, and its text.
pub fn all_in(folder: &str) -> Vec<(String, String)> {
    let files = files_under(&Path::new(REPOSITORY).join(folder));
    files
        .into_iter()
        .filter_map(|(name, text)| Some((name.strip_suffix(".txt")?.into(), String::from_utf8(text).unwrap())))
        .collect()
}
