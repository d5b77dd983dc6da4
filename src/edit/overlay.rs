use std::collections::BTreeMap;

use crate::{
    Result,
    base::tree::{Entry, Tree},
};

/// A tree as it would be after some files were written, and those with no text removed.
pub struct Overlay<'o> {
    pub base: &'o dyn Tree,
    pub files: &'o BTreeMap<String, Option<String>>,
}

impl Tree for Overlay<'_> {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries: BTreeMap<_, _> =
            self.base.list(folder)?.into_iter().map(|entry| (entry.name.clone(), entry)).collect();
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below = self.files.range(prefix.clone()..);
        for (rest, text) in below.map_while(|(path, text)| Some((path.strip_prefix(&prefix)?, text))) {
            let (name, is_folder) = rest.split_once('/').map_or((rest, false), |(name, _)| (name, true));
            if text.is_some() {
                entries.entry(name.into()).or_insert(Entry { name: name.into(), is_folder, is_link: false });
            } else if !is_folder {
                entries.remove(name);
            }
        }
        Ok(entries.into_values().collect())
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        match self.files.get(path) {
            Some(text) => Ok(text.as_ref().map(|text| text.bytes().take(limit).collect())),
            None => self.base.read(path, limit),
        }
    }
}
