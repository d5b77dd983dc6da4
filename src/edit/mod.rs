//! Changes to an estate's own files. Each is gathered in memory, and written only if the result is valid.

mod join;
pub mod names;
mod overlay;
pub mod references;

use std::collections::BTreeMap;

pub use self::{
    join::{AddressRequest, Join, set_address},
    names::{Qualified, dc as find_dc},
    overlay::Overlay,
};
use crate::{
    Error,
    base::{
        diagnostic::Topic,
        http,
        source::{Source, Span},
        tree::{Disk, Tree},
        value::Invalid,
    },
    compile::{Compilation, HouseRules, compile, compile_with, render},
    load::{
        HOUSE_RULES, items_of, place_of,
        rewrite::{Entangled, Rewrite},
    },
    model::{CatalogKind, Estate, Origin, lock::Lock},
    output::{
        FileChange, Writer,
        by_hand::{self, Dangling, HandWritten},
        rules::dangling_reference,
        text_at,
    },
};

pub const SETTINGS: &str = "config/infragen.yaml";

/// Why an edit is not made.
#[derive(Debug)]
pub enum EditRefusal {
    /// What was asked for cannot be done.
    Because(String),
    /// The estate has errors, or would have.
    Invalid(Box<Compilation>),
    Failed(Error),
}

impl From<Error> for EditRefusal {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Invalid> for EditRefusal {
    fn from(why: Invalid) -> Self {
        Self::Because(why.to_string())
    }
}

/// How a change to one file came out.
pub type Rewritten = Result<(), Entangled>;

pub type Attempt<T = ()> = Result<T, EditRefusal>;

/// Changes that are not yet written.
pub struct Edit<'e> {
    disk: &'e Disk,
    writer: Option<&'e Writer>,
    /// Each touched file's new text; `None` if it goes.
    files: BTreeMap<String, Option<String>>,
    /// The sheet that new files were made from, and each file's row in it.
    pub sheet: Option<(Source, BTreeMap<String, Span>)>,
    /// What the user should know before applying.
    pub notes: Vec<String>,
    /// What of the input was not used. It is said even if the edit is refused, since it may be the cause.
    pub passed_over: Vec<String>,
    /// Whether it is only to be validated.
    pub is_dry_run: bool,
    /// The old path of each file that moves, by its new one.
    pub moves: BTreeMap<String, String>,
}

impl<'e> Edit<'e> {
    pub fn new(disk: &'e Disk) -> Self {
        let (files, notes, passed_over, moves) = Default::default();
        Self { disk, writer: None, files, sheet: None, notes, passed_over, is_dry_run: false, moves }
    }

    /// For an edit that is to be written, and not only tried out.
    pub fn under(self, writer: &'e Writer) -> Self {
        Self { writer: Some(writer), ..self }
    }

    /// Runs requests, and keeps no other command waiting meanwhile.
    pub fn wait_for<T>(&self, requests: impl Future<Output = crate::Result<T>>) -> crate::Result<T> {
        Writer::aside(self.writer, || http::block_on(requests))
    }

    pub fn disk(&self) -> &'e Disk {
        self.disk
    }

    /// The estate's files as the edit leaves them so far.
    pub fn tree(&self) -> impl Tree {
        Overlay { base: self.disk, files: &self.files }
    }

    /// The same, compiled.
    pub fn estate(&self) -> Attempt<Estate> {
        let mut compilation = compile(&self.tree())?;
        compilation.diagnostics.retain(|found| found.is_error());
        compilation.estate.take().ok_or_else(|| EditRefusal::Invalid(compilation.into()))
    }

    /// A copy to try further changes on.
    pub fn trial(&self) -> Self {
        Self { files: self.files.clone(), ..Self::new(self.disk) }
    }

    /// Asks the file system, since on one that ignores case another spelling is the same file.
    pub fn create(&mut self, path: String, text: String) -> Attempt {
        if self.files.contains_key(&path) || is_taken(self.disk, &path) {
            return Err(EditRefusal::Because(format!("{path} already exists")));
        }
        self.files.insert(path, Some(text));
        Ok(())
    }

    /// Gives a file this text, whether or not it exists.
    pub fn write(&mut self, path: &str, text: Option<String>) -> Attempt {
        if self.disk.root().join(path).is_symlink() {
            return Err(EditRefusal::Because(format!("{path} is a symbolic link; put a copy in its place first")));
        }
        self.files.insert(path.into(), text);
        Ok(())
    }

    /// Changes an object's file where it is.
    pub fn rewrite(&mut self, origin: &Origin, change: impl FnOnce(&mut Rewrite) -> Rewritten) -> Attempt {
        self.rewrite_at(&origin.path, change)
    }

    /// The same for any file. One that is missing counts as empty.
    pub fn rewrite_at(&mut self, path: &str, change: impl FnOnce(&mut Rewrite) -> Rewritten) -> Attempt {
        self.rewritten(path, change)?.map_or(Ok(()), |text| self.write(path, Some(text)))
    }

    pub fn rewrite_settings(&mut self, change: impl FnOnce(&mut serde_json::Value)) -> Attempt {
        let path = if is_taken(self.disk, "config/infragen.yml") { "config/infragen.yml" } else { SETTINGS };
        self.rewrite_at(path, |file| file.edit(change))
    }

    /// Adds an item to one of the lists under `existing`.
    pub fn list_as_existing(&mut self, kind: CatalogKind, item: serde_json::Value) -> Attempt {
        self.rewrite_settings(|settings| {
            let list = place_of(settings, &["existing", &kind.existing_key()]);
            let items = items_of(list);
            if !items.contains(&item) {
                *list = items.into_iter().chain([item]).collect();
            }
        })
    }

    /// The file's text after a change; `None` if that is as before.
    fn rewritten(&self, path: &str, change: impl FnOnce(&mut Rewrite) -> Rewritten) -> Attempt<Option<String>> {
        let before = self.text(path)?;
        let mut file = Rewrite(before.clone());
        if let Err(Entangled { key, offset }) = change(&mut file) {
            let (line, _) = Source::new(path.into(), file.0).line_at(offset);
            return Err(EditRefusal::Because(format!(
                "{path}:{line}: `{key}` cannot be changed alone, as when it takes part in an anchor, an alias or a merge; \
                 write it out plainly first"
            )));
        }
        Ok(if file.0 == before { None } else { Some(file.0) })
    }

    /// Moves an object's file, with the changes made to it so far, to `path` with the file's own extension.
    pub fn relocate(&mut self, origin: &Origin, path: &str) -> Attempt {
        let extension = origin.path.rsplit('.').next().unwrap_or_default();
        let path = [path.trim_end_matches("yaml"), extension].concat();
        if path == *origin.path {
            return Ok(());
        }
        // Where the file system ignores case, it is the file itself that answers to the new name.
        if path.eq_ignore_ascii_case(&origin.path) {
            self.files.insert(path.clone(), Some(self.text(&origin.path)?));
        } else {
            self.create(path.clone(), self.text(&origin.path)?)?;
        }
        self.moves.insert(path, origin.path.to_string());
        self.write(&origin.path, None)
    }

    /// Empty for a file that is missing.
    pub fn text(&self, path: &str) -> Attempt<String> {
        Ok(text_at(&self.tree(), path)?.unwrap_or_default())
    }

    /// Has the hand-written HCL beside the output follow the resources that the edit renames.
    pub fn follow_in_own_hcl(&mut self) -> Attempt {
        let tree = Overlay { base: self.disk, files: &self.files };
        let Some(estate) = compile(&tree)?.estate else { return Ok(()) };
        let files = by_hand::with_dangling_references(&tree, &estate, &Lock::extended(&estate));
        for HandWritten { path, text, dangling } in files {
            let (mut followed, mut kept_from) = (String::new(), 0);
            for Dangling { bytes, moved_to } in dangling {
                if let Some(to) = moved_to {
                    followed.extend([&text[kept_from..bytes.start], &to]);
                    kept_from = bytes.end;
                }
            }
            // What a link leads to may be shared, and is left to the warning.
            if kept_from > 0 && !self.disk.root().join(&path).is_symlink() {
                self.write(&path, Some(followed + &text[kept_from..]))?;
            }
        }
        Ok(())
    }

    /// Compiles the estate as the edit would leave it. Of the warnings, only those that it may have caused are kept.
    pub fn validate(&mut self) -> Attempt<Compilation> {
        let mut compilation = render::validate(&self.tree(), HouseRules::Ignored)?;
        let Compilation { sources, diagnostics, .. } = &mut compilation;
        diagnostics.retain(|found| {
            let mut places = found.related.iter().map(|(span, _)| span).chain([&found.span]);
            found.is_error()
                || found.rule.name == dangling_reference::RULE.name
                || places.any(|span| self.files.contains_key(&*sources[span.file].path))
        });
        if let Some((sheet, rows)) = self.sheet.take() {
            let sheet = sources.add(sheet);
            for found in diagnostics {
                let places = [found.span].into_iter().chain(found.related.iter().map(|(span, _)| *span));
                let mut from: Vec<_> = places.filter_map(|span| rows.get(&*sources[span.file].path)).collect();
                from.dedup();
                found.related.extend(from.iter().map(|row| (Span::new(sheet, row.bytes()), "from this row".into())));
            }
        }
        if compilation.estate.is_some() { Ok(compilation) } else { Err(EditRefusal::Invalid(compilation.into())) }
    }

    /// The house rules that the files it writes would break. They refuse no edit, since few can be met in one.
    pub fn violations(&self) -> crate::Result<Option<Compilation>> {
        if self.disk.list(HOUSE_RULES).is_ok_and(|files| files.is_empty()) {
            return Ok(None);
        }
        let mut compilation = compile_with(&self.tree(), HouseRules::Enforced)?;
        let Compilation { sources, diagnostics, .. } = &mut compilation;
        diagnostics.retain(|it| it.rule.topic == Topic::House && self.files.contains_key(&*sources[it.span.file].path));
        Ok(Some(compilation))
    }

    /// Sorted by path.
    pub fn changes(&self) -> Vec<FileChange> {
        let change = |(path, text): (&String, &Option<String>)| match text.clone() {
            Some(text) => FileChange::write(path, text, is_taken(self.disk, path) && !self.moves.contains_key(path)),
            None => FileChange::Remove(path.clone()),
        };
        self.files.iter().map(change).collect()
    }
}

/// Whether anything is at `path`, even a broken link or a file that a sparse checkout leaves out.
pub fn is_taken(disk: &Disk, path: &str) -> bool {
    disk.root().join(path).symlink_metadata().is_ok() || disk.read(path, 0).is_ok_and(|start| start.is_some())
}
