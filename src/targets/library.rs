//! The templates of the targets in use. They are all read beforehand, so a template reaches no file by itself.

use std::collections::BTreeMap;

use super::engine::Engine;
use crate::{
    Result,
    base::{
        diagnostic::Diagnostic,
        source::{FileId, Source, Sources, Span, without_bom},
        tree::{Entry, Tree},
        value::{Invalid, Name},
    },
    load::{
        read_text,
        rules::{invalid_name, merge_conflict, misplaced_file},
    },
    model::Settings,
    targets::rules::unknown_target,
};

const FOLDER: &str = "templates/targets";

/// The targets that could be read without error.
#[derive(Default)]
pub struct Library(pub(super) BTreeMap<Name, Engine>);

pub struct Template {
    /// Its file's name, by which the others include it.
    pub name: String,
    pub path: String,
    pub file: FileId,
    /// With `\n` for line endings, and no byte-order mark.
    pub text: String,
    /// The name without `.tf.j2`, unless the template is only for others to use.
    pub stem: Option<Name>,
}

impl Library {
    pub fn read(
        tree: &dyn Tree,
        settings: &Settings,
        sources: &mut Sources,
        found: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let mut uses: BTreeMap<&Name, Vec<Span>> = BTreeMap::new();
        for (name, _) in settings.dcs.values().flat_map(|dc| &dc.targets) {
            uses.entry(&name.value).or_default().push(name.span);
        }
        let mut library = Self::default();
        if uses.is_empty() {
            return Ok(library);
        }
        let folders = tree.list(FOLDER)?;
        let known = || folders.iter().filter(|entry| entry.is_folder).map(|entry| entry.name.as_str());
        for (name, spans) in uses {
            let folder = format!("{FOLDER}/{name}");
            let mut reader = TemplateReader { tree, sources, found: Vec::new() };
            if let Some(link) = link_on_the_way(tree, &folder)? {
                reader.refuse(link, linked(link));
            } else if !known().any(|known| known == &**name) {
                reader.found.extend(spans.iter().map(|&at| unknown_target::missing(at, name, &folder, known())));
            } else {
                let templates = reader.templates(&folder)?;
                if reader.found.is_empty() && templates.iter().all(|template| template.stem.is_none()) {
                    reader.found.extend(spans.iter().map(|&at| unknown_target::empty(at, &folder)));
                }
                let engine = Engine::new(templates, &mut reader.found);
                library.0.extend(reader.found.is_empty().then(|| (name.clone(), engine)));
            }
            found.append(&mut reader.found);
        }
        Ok(library)
    }
}

fn link_on_the_way<'f>(tree: &dyn Tree, folder: &'f str) -> Result<Option<&'f str>> {
    for path in folder.match_indices('/').map(|(end, _)| &folder[..end]).chain([folder]) {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        if tree.list(parent)?.iter().any(|entry| entry.name == name && entry.is_link) {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

fn linked(path: &str) -> Invalid {
    Invalid::new(format!("`{}` is a symbolic link, and no template is read through one", path.escape_debug()))
        .help("put a copy in its place")
}

struct TemplateReader<'r> {
    tree: &'r dyn Tree,
    sources: &'r mut Sources,
    found: Vec<Diagnostic>,
}

impl TemplateReader<'_> {
    fn templates(&mut self, folder: &str) -> Result<Vec<Template>> {
        let mut templates = Vec::new();
        for Entry { name, is_folder, is_link } in self.tree.list(folder)? {
            let path = format!("{folder}/{name}");
            let unread = |help| Invalid::new(format!("nothing reads `{}`", path.escape_debug())).help(help);
            match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
                _ if name.starts_with(['.', '#', '~']) => {}
                _ if is_folder && !is_link && self.tree.list(&path)?.iter().any(|it| it.name.ends_with(".j2")) => {
                    self.refuse(&path, unread("a target holds files, not folders; start a shared one with `_`"));
                }
                _ if is_folder => {}
                "j2" if is_link => self.refuse(&path, linked(&path)),
                "j2" => templates.extend(self.template(name, path)?),
                "tf" | "J2" | "jinja" | "jinja2" => self.refuse(&path, unread("a template's name ends in `.j2`")),
                _ => {}
            }
        }
        Ok(templates)
    }

    fn template(&mut self, name: String, path: String) -> Result<Option<Template>> {
        let file = self.sources.next_id();
        let (text, readable) = read_text(self.tree, &path, file, &mut self.found)?;
        let text = if readable { without_bom(&text).replace("\r\n", "\n") } else { text };
        self.sources.add(Source::new(path.as_str().into(), text.clone()));
        let conflict = merge_conflict::find(&text, file);
        let usable = readable && conflict.is_none();
        self.found.extend(conflict);

        let stem = if name.starts_with('_') { None } else { name.strip_suffix(".tf.j2").or(name.strip_suffix(".j2")) };
        let misnamed = |why| self.found.push(invalid_name::RULE.invalid(Span::of_file(file), why));
        let stem = stem.and_then(|stem| stem.parse().map_err(misnamed).ok());
        Ok(usable.then_some(Template { name, path, file, text, stem }))
    }

    fn refuse(&mut self, path: &str, why: Invalid) {
        let file = self.sources.add(Source::new(path.into(), String::new()));
        self.found.push(misplaced_file::RULE.invalid(Span::of_file(file), why));
    }
}
