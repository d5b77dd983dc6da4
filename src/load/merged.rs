//! A host's file as its presets leave it, with the place of each value.

use super::*;
use crate::base::table::aligned;

pub struct MergedHost {
    parts: Vec<Part>,
    sources: Sources,
}

/// Each value of a file as one line of YAML, by the span that a [`Part`] has for it.
type Written = FxHashMap<Span, String>;

impl MergedHost {
    /// `None` unless `path` is a host's file that can be read, as can its presets.
    pub fn read(tree: &dyn Tree, path: &str) -> Result<Option<Self>> {
        let mut sources = Sources::default();
        let config = load(tree, &mut sources, &mut Vec::new())?;
        let document = config.devices.iter().chain(&config.vms).find(|it| *it.origin.path == *path);
        let Some(mut parts) = document.and_then(|it| it.body.as_ref()?.parts()) else { return Ok(None) };
        parts.retain(|part| part.key != "extends");
        Ok(Some(Self { parts, sources }))
    }

    /// The key that `path` leads to, or with an empty path every key. A comment after each value gives its file and line.
    pub fn yaml(&self, path: &[String]) -> String {
        let mut parts = &self.parts[..];
        let mut chosen = parts;
        for key in path {
            let Some(part) = parts.iter().find(|part| part.key == *key) else { return String::new() };
            chosen = std::slice::from_ref(part);
            let Some(inner) = &part.inner else { break };
            parts = inner;
        }
        let mut rows = Vec::new();
        self.add_rows(chosen, "", &mut FxHashMap::default(), &mut rows);
        // One long value must not push every comment off the screen.
        let is_short = |[line, _]: &[String; 2]| line.len() <= 64;
        rows.chunk_by(|a, b| is_short(a) && is_short(b)).map(|rows| aligned("", rows)).collect()
    }

    fn add_rows(
        &self,
        parts: &[Part],
        indent: &str,
        files: &mut FxHashMap<FileId, Written>,
        rows: &mut Vec<[String; 2]>,
    ) {
        for Part { key, span, inner } in parts {
            let (key, source) = (in_flow(key), &self.sources[span.file]);
            let value = match inner.as_deref() {
                Some([]) => "{}",
                Some(inner) => {
                    rows.push([format!("{indent}{key}:"), String::new()]);
                    self.add_rows(inner, &format!("{indent}  "), files, rows);
                    continue;
                }
                None => {
                    files.entry(span.file).or_insert_with(|| written(source, span.file)).get(span).map_or("", |it| it)
                }
            };
            let line = source.line_at(span.bytes().start).0;
            rows.push([format!("{indent}{key}: {value}"), format!("# {}:{line}", source.path)]);
        }
    }
}

fn written(source: &Source, file: FileId) -> Written {
    let mut values = Written::default();
    if let Some(root) = yaml::parse(&source.text, file, 1, &mut Vec::new()) {
        note_values(&root, &mut values);
    }
    values
}

/// Gives the node's own text too.
fn note_values(node: &Node, values: &mut Written) -> String {
    match &node.kind {
        Yaml::Null => "null".into(),
        Yaml::Scalar { text, quoted: true } => inline(&text.as_ref().into()),
        Yaml::Scalar { text, quoted: false } => in_flow(text),
        Yaml::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(|it| note_values(it, values))).join(", ")),
        Yaml::Map(pairs) => {
            let mut entries = Vec::new();
            for pair in pairs.iter() {
                let value = note_values(&pair.value, values);
                entries.push(format!("{}: {value}", in_flow(&pair.key)));
                values.entry(pair.value.span).or_insert_with(|| value.clone());
                values.insert(pair.key_span, value);
            }
            format!("{{{}}}", entries.join(", "))
        }
    }
}

/// Text as it may stand anywhere. A number or a boolean gets no quotes, which would make it text in a context.
pub fn in_flow(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let is_typed = text.chars().all(is_plain) && text.ends_with(|c: char| c.is_ascii_alphanumeric());
    if is_typed && !text.eq_ignore_ascii_case("null") { text.into() } else { inline(&text.into()) }
}
