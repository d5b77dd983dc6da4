//! What `.tf` text says of its resources, for the files that are not made from our own blocks.

use std::ops::Range;

use ::hcl::edit::{
    Span,
    expr::{Expression, Traversal, TraversalOperator},
    parser::parse_body,
    structure::Block,
    visit::{self, Visit},
};

use crate::base::source::without_bom;

/// A block of the top level.
#[derive(Debug)]
pub struct Outline {
    /// The resource, data source or module call that it is about.
    pub address: String,
    pub statement: Statement,
    pub bytes: Range<usize>,
    pub address_bytes: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub enum Statement {
    /// A resource or a module call. Two bodies are equal whatever their layout and comments.
    Declare(::hcl::Body),
    /// A data source.
    Read,
    /// With its ID, if that is a literal.
    Import(Option<String>),
    /// Without `destroy = false`, Terraform destroys it.
    Remove {
        destroys: bool,
    },
    Move {
        to: String,
    },
}

/// The blocks that name a resource, or else where the text stops being HCL, and why.
pub fn outline(text: &str) -> Result<Vec<Outline>, (usize, String)> {
    let body = without_bom(text);
    let skipped = text.len() - body.len();
    let body = parse_body(body).map_err(|error| (skipped + error.location().offset(), error.message().to_owned()))?;
    let shifted = |span: Option<Range<usize>>| span.map(|span| span.start + skipped..span.end + skipped);
    let outline = |block: Block| {
        let bytes = shifted(block.span())?;
        let named_by = |key| {
            let at = shifted(value(&block, key)?.span())?;
            Some((text.get(at.clone())?.to_owned(), at))
        };
        let declared = |kind: &str, label: &str| {
            ((format!("{kind}.{label}"), bytes.clone()), Statement::Declare(block.body.clone().into()))
        };
        let ((address, address_bytes), statement) = match (block.ident.as_str(), &block.labels[..]) {
            ("resource", [kind, label]) => declared(kind, label),
            ("data", [kind, label]) => ((format!("data.{}.{}", &**kind, &**label), bytes.clone()), Statement::Read),
            ("module", [label]) => declared("module", label),
            ("import", []) => {
                (named_by("to")?, Statement::Import(value(&block, "id").and_then(Expression::as_str).map(String::from)))
            }
            ("removed", []) => {
                let keeps = |lifecycle| value(lifecycle, "destroy").and_then(Expression::as_bool) == Some(false);
                (named_by("from")?, Statement::Remove { destroys: !block.body.blocks().any(keeps) })
            }
            ("moved", []) => (named_by("from")?, Statement::Move { to: named_by("to")?.0 }),
            _ => return None,
        };
        Some(Outline { address, statement, bytes, address_bytes })
    };
    Ok(body.into_blocks().filter_map(outline).collect())
}

/// Where the top level has a block or an attribute of this name. Text that is not HCL has none.
pub fn find(text: &str, name: &str) -> Option<Range<usize>> {
    let body = without_bom(text);
    let parsed = parse_body(body).ok()?;
    let found = parsed.get_blocks(name).next().and_then(Span::span).or_else(|| parsed.get_attribute(name)?.span())?;
    let start = text.len() - body.len() + found.start;
    Some(start..start + name.len())
}

/// Where expressions name a resource, as `type.name` or `data.type.name`, in order. Text that is not HCL has none.
///
/// `moved`, `removed` and `import` blocks are left out, since they may name what is gone.
pub fn references(text: &str) -> Vec<Range<usize>> {
    let body = without_bom(text);
    let (Ok(parsed), mut found) = (parse_body(body), Traversals { text: body, all: Vec::new() }) else {
        return Vec::new();
    };
    for block in parsed.blocks().filter(|block| !["moved", "removed", "import"].contains(&block.ident.as_str())) {
        found.visit_body(&block.body);
    }
    found.all.sort_by_key(|bytes| bytes.start);
    let skipped = text.len() - body.len();
    found.all.into_iter().map(|bytes| bytes.start + skipped..bytes.end + skipped).collect()
}

struct Traversals<'t> {
    text: &'t str,
    all: Vec<Range<usize>>,
}

impl Visit for Traversals<'_> {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        if let (Some(root), Some(span)) = (traversal.expr.as_variable(), traversal.span()) {
            let names = traversal.operators.iter().map_while(|operator| match operator.value() {
                TraversalOperator::GetAttr(name) => Some(name.as_str()),
                _ => None,
            });
            let length = if root.as_str() == "data" { 3 } else { 2 };
            let names: Vec<_> = [root.as_str()].into_iter().chain(names).take(length).collect();
            let address = names.join(".");
            if names.len() == length && self.text.get(span.start..).is_some_and(|rest| rest.starts_with(&address)) {
                self.all.push(span.start..span.start + address.len());
            }
        }
        visit::visit_traversal(self, traversal);
    }
}

fn value<'b>(block: &'b Block, key: &str) -> Option<&'b Expression> {
    block.body.get_attribute(key).map(|attribute| &attribute.value)
}
