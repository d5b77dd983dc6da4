//! What a file of HCL declares: the names that a module may hold only once, and the providers that it needs.

use std::{ops::Range, sync::Arc};

use ::hcl::edit::{
    Ident, Span,
    parser::parse_body,
    structure::{Block, Structure},
};
use rustc_hash::FxHashMap;

use super::{Fault, Pin};
use crate::{
    base::value::{DcId, Invalid, nearest, quoted},
    hcl::Head,
    lower,
    model::{Estate, lock::Lock},
};

/// Terraform's blocks, each with the number of labels that it takes. Others pass, since Terraform gains new ones.
const BLOCKS: [(&str, usize); 13] = [
    ("check", 1),
    ("data", 2),
    ("ephemeral", 2),
    ("import", 0),
    ("locals", 0),
    ("module", 1),
    ("moved", 0),
    ("output", 1),
    ("provider", 1),
    ("removed", 0),
    ("resource", 2),
    ("terraform", 0),
    ("variable", 1),
];

/// A name or a pin comes with its byte in the file.
#[derive(Default)]
pub struct Declarations {
    /// As Terraform prints them, such as `data.netbox_tag.web` or `output.ip`.
    pub names: Vec<(String, usize)>,
    pub pins: Vec<(Pin, usize)>,
    /// The variables that have no default, each with its description.
    pub inputs: Vec<(String, String)>,
    /// Where the pins stand, in order. A module may have one `required_providers`, so they move to `versions.tf`.
    pub moved_out: Vec<Range<usize>>,
}

/// The names in infragen's own output for some dcs, each with the input that it comes from.
pub type OurNames = FxHashMap<(DcId, String), Arc<str>>;

pub fn by_infragen(estate: &Estate, lock: &Lock, dcs: &[&DcId]) -> OurNames {
    let names = lower::files(estate, lock, |file| -> Vec<_> {
        let blocks = if dcs.contains(&&file.unit) { file.blocks } else { Vec::new() };
        let names = blocks.into_iter().filter_map(|block| {
            let name = match block.head {
                Head::Object(address) => address.to_string(),
                Head::Other(keyword, label) => format!("{keyword}.{}", label?),
            };
            Some(((file.unit.clone(), name), file.source.clone()))
        });
        names.collect()
    });
    names.flatten().collect()
}

pub fn in_file(text: &str) -> Result<Declarations, Fault> {
    let body = parse_body(text).map_err(|error| Fault {
        at: error.location().offset(),
        why: Invalid::new(error.message()).help(format!("the output reads {}", quoted(error.line().trim()))),
    })?;
    let mut declared = Declarations::default();
    for structure in &body {
        match structure {
            Structure::Block(block) => declared.block(block).map_err(|why| Fault { at: bytes(block).start, why })?,
            Structure::Attribute(it) => {
                let why = Invalid::new(format!("`{}` is set outside any block", it.key.as_str()));
                return Err(Fault { at: bytes(it).start, why });
            }
        }
    }
    for terraform in body.get_blocks("terraform") {
        let lists: Vec<_> = terraform.body.get_blocks("required_providers").collect();
        for entry in lists.iter().flat_map(|list| &list.body) {
            let at = bytes(entry).start;
            declared.pins.push((pin(entry).map_err(|why| Fault { at, why })?, at));
        }
        if lists.len() == terraform.body.len() {
            declared.moved_out.push(bytes(terraform));
        } else {
            declared.moved_out.extend(lists.into_iter().map(bytes));
        }
    }
    Ok(declared)
}

impl Declarations {
    fn block(&mut self, block: &Block) -> Result<(), Invalid> {
        let keyword = block.ident.as_str();
        let Some(&(_, wanted)) = BLOCKS.iter().find(|(known, _)| *known == keyword) else {
            return nearest(keyword, BLOCKS.map(|(known, _)| known)).map_or(Ok(()), |meant| {
                Err(Invalid::not(keyword, "a kind of block").help(format!("did you mean `{meant}`?")))
            });
        };
        let mut parts: Vec<_> = block.labels.iter().map(|label| label.as_str()).collect();
        if parts.len() != wanted {
            let wanted = crate::base::diagnostic::counted(wanted, "label");
            return Err(Invalid::new(format!("a `{keyword}` block takes {wanted}, and this has {}", parts.len())));
        }
        if let Some(label) = parts.iter().find(|label| Ident::try_new(**label).is_err()) {
            return Err(Invalid::not(label, "a name that Terraform accepts").help("pass the value through `|label`"));
        }
        if keyword == "variable" && !block.body.has_attribute("default") {
            let about = block.body.get_attribute("description").and_then(|it| it.value.as_str());
            self.inputs.push((parts.concat(), about.unwrap_or_default().into()));
        }
        if keyword == "locals" {
            self.names
                .extend(block.body.attributes().map(|it| (format!("local.{}", it.key.as_str()), bytes(it).start)));
        } else if wanted > 0 {
            let alias = if keyword == "provider" { block.body.get_attribute("alias") } else { None };
            parts.extend(alias.and_then(|alias| alias.value.as_str()));
            parts.splice(..0, (keyword != "resource").then_some(keyword));
            self.names.push((parts.join("."), bytes(block).start));
        }
        Ok(())
    }
}

fn bytes(node: &impl Span) -> Range<usize> {
    node.span().unwrap_or_default()
}

/// One entry of a template's `required_providers`.
fn pin(entry: &::hcl::edit::structure::Structure) -> Result<Pin, Invalid> {
    let misshapen = || {
        Invalid::new("a provider is declared with a `source` and a `version`, both plain strings")
            .help("write `name = { source = \"namespace/type\", version = \"1.2.3\" }`")
    };
    let entry = entry.as_attribute().ok_or_else(misshapen)?;
    let (mut source, mut versions) = (None, "");
    for (key, value) in entry.value.as_object().ok_or_else(misshapen)? {
        let key = key.as_ident().map(|key| key.as_str()).or_else(|| key.as_expr()?.as_str());
        match (key, value.expr().as_str()) {
            (Some("source"), Some(text)) => source = Some(text),
            (Some("version"), Some(text)) => versions = text,
            _ => return Err(misshapen()),
        }
    }
    Pin::new(&entry.key, source.ok_or_else(misshapen)?, versions)
}
