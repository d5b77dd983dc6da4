//! One estate that an editor has files of open, and what the compiler last made of it.

use std::sync::Arc;

use super::*;
use crate::{
    base::tree::Tree,
    compile::{Compilation, render},
    edit::Overlay,
    git,
    load::rules::{invalid_yaml, wrong_type},
};

pub struct Workspace {
    root: PathBuf,
    /// The text of each open file, and the editor's own spelling of its URI.
    texts: BTreeMap<String, Option<String>>,
    uris: BTreeMap<String, String>,
    pub is_stale: bool,
    latest: Option<Arc<Compilation>>,
    /// The last in which every open file had its shape. A line that is half typed may take its whole file out of the latest.
    fullest: Option<Arc<Compilation>>,
    /// The findings that the editor has, by file.
    published: BTreeMap<String, Vec<Value>>,
    /// Why the last compilation could not run. It is said once.
    failure: Option<String>,
}

/// An open file, for one request.
pub struct Document<'w> {
    pub workspace: &'w Workspace,
    pub source: Source,
    pub latest: &'w Compilation,
    pub fullest: &'w Compilation,
}

impl Workspace {
    pub fn new(root: PathBuf) -> Self {
        let (texts, uris, published) = Default::default();
        Self { root, texts, uris, is_stale: true, latest: None, fullest: None, published, failure: None }
    }

    /// With no text, the file is closed, and what is on disk counts again.
    pub fn set_text(&mut self, path: String, uri: &str, text: Option<&str>) {
        match text {
            Some(text) => _ = self.texts.insert(path.clone(), Some(text.into())),
            None => _ = self.texts.remove(&path),
        }
        self.uris.insert(path, uri.into());
        self.is_stale = true;
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.texts.contains_key(path)
    }

    pub fn uri(&self, path: &str) -> String {
        self.uris.get(path).cloned().unwrap_or_else(|| places::uri_of(&self.root, path))
    }

    pub fn location(&self, compilation: &Compilation, span: Span) -> Value {
        let source = &compilation.sources[span.file];
        json!({"uri": self.uri(&source.path), "range": places::visible_range(source, span.bytes())})
    }

    pub fn document(&self, path: &str) -> Option<Document<'_>> {
        let source = Source::new(path.into(), self.texts.get(path)?.clone()?);
        Some(Document { workspace: self, source, latest: self.latest.as_ref()?, fullest: self.fullest.as_ref()? })
    }

    /// Reads the estate as it would be if every open file were saved.
    pub fn read<T>(&self, read: impl FnOnce(&dyn Tree) -> Result<T>) -> Result<T> {
        read(&Overlay { base: &git::work_tree(&self.root)?, files: &self.texts })
    }

    /// Compiles if anything has changed, and gives what the editor must be told.
    pub fn refresh(&mut self) -> Vec<Notification> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let compilation = match self.read(|tree| render::plan(tree, false)) {
            Ok((compilation, _)) => Arc::new(compilation),
            Err(error) => return self.fail(format!("infragen: {error}")),
        };
        self.failure = None;
        let is_half_typed = compilation.diagnostics.iter().any(|found| {
            [invalid_yaml::RULE.name, wrong_type::RULE.name].contains(&found.rule.name)
                && self.is_open(&compilation.sources[found.span.file].path)
        });
        let mut outdated = vec![self.latest.replace(compilation.clone())];
        if self.fullest.is_none() || !is_half_typed {
            outdated.push(self.fullest.replace(compilation.clone()));
        }
        // Freeing a large estate need not hold up the answer.
        rayon::spawn(move || drop(outdated));
        self.publish(findings::by_file(self, &compilation))
    }

    fn fail(&mut self, message: String) -> Vec<Notification> {
        if self.failure.replace(message.clone()).as_ref() == Some(&message) {
            return Vec::new();
        }
        vec![Notification::new("window/showMessage".into(), json!({"type": 1, "message": message}))]
    }

    /// Open files are always told, so that an editor knows that its last edit has been judged.
    fn publish(&mut self, mut findings: BTreeMap<String, Vec<Value>>) -> Vec<Notification> {
        for path in self.published.keys().chain(self.texts.keys()) {
            findings.entry(path.clone()).or_default();
        }
        let mut news = Vec::new();
        for (path, found) in &findings {
            if self.is_open(path) || self.published.get(path) != Some(found) {
                let params = json!({"uri": self.uri(path), "diagnostics": found});
                news.push(Notification::new("textDocument/publishDiagnostics".into(), params));
            }
        }
        findings.retain(|_, found| !found.is_empty());
        self.published = findings;
        news
    }
}
