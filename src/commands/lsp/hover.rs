//! What the word under the cursor means, and where it is declared.

use super::*;
use crate::{base::markdown::escape, load::MergedHost};

pub fn hover(document: &Document, params: &Value) -> Option<Value> {
    let Document { workspace, source, latest, .. } = document;
    let (cursor, schema) = (cursor(document, params)?, Schema::of_file(&source.path)?);
    let (path, viewpoint) = (cursor.whole_path(), Viewpoint::of(latest.model(), &source.path));
    let mut paragraphs = Vec::from_iter(editor::description_at(&schema.body, &path).map(escape));
    if let Some(referent) = referent(&schema, &cursor) {
        let named = viewpoint.names(referent, &cursor.word).into_iter().find(|it| it.name == cursor.word);
        if let Some(named) = named
            && !named.detail.is_empty()
        {
            paragraphs.push(escape(&format!("{}: {}", named.name, named.detail)));
        }
    }
    paragraphs.extend(addresses(viewpoint, &path));
    if ["device", "vm"].contains(&schema.name)
        && let Ok(Some(merged)) = workspace.read(|tree| MergedHost::read(tree, &source.path))
    {
        // No line of it can end the block, since a key that starts with a backtick is in quotes.
        let yaml = merged.yaml(&merged_path(path));
        paragraphs.extend((!yaml.is_empty()).then(|| format!("```yaml\n{yaml}```")));
    }
    let contents = json!({"kind": "markdown", "value": paragraphs.join("\n\n")});
    (!paragraphs.is_empty()).then(|| json!({"contents": contents, "range": places::range(source, cursor.bytes)}))
}

pub fn definition(document: &Document, params: &Value) -> Option<Value> {
    let Document { workspace, source, latest, .. } = document;
    let cursor = cursor(document, params)?;
    let referent = referent(&Schema::of_file(&source.path)?, &cursor)?;
    let spans = Viewpoint::of(latest.model(), &source.path).declarations(referent, &cursor.word);
    let mut locations = Vec::from_iter(spans.into_iter().map(|span| workspace.location(latest, span)));
    locations.dedup();
    Some(locations.into())
}

fn cursor(document: &Document, params: &Value) -> Option<Cursor> {
    Cursor::on(&document.source.text, places::offset(&document.source, &params["position"])?)
}

fn referent(schema: &Schema, cursor: &Cursor) -> Option<Referent> {
    editor::referent_at(schema, &cursor.path, cursor.role == CursorRole::Key)
}

/// What a host number or `""` comes to.
fn addresses(Viewpoint { model, host, .. }: Viewpoint, path: &[String]) -> Option<String> {
    let (host, [key, network, ..]) = (host?, path) else { return None };
    let joined =
        host.attachments.iter().filter(|own| key == "networks" && *model[own.network].origin.name == **network);
    let known = Vec::from_iter(joined.filter_map(|own| Some(model.known_address(host, own).0?.to_string())));
    (!known.is_empty()).then(|| format!("It has {}.", known.join(" and ")))
}

/// Where the merged host has a key of its file. `extends` stands for all of it, and a range of ports for its first.
fn merged_path(mut path: Vec<String>) -> Vec<String> {
    if path.first().is_some_and(|key| key == "extends") {
        return Vec::new();
    }
    if let [key, port, ..] = &mut path[..]
        && key != "context"
        && let Some(first) = port.parse::<InterfacePattern>().ok().and_then(|it| it.names().into_iter().next())
    {
        *port = first.to_string();
    }
    path
}
