//! What the blocks of `.tf` text refer to, which is how Terraform orders and targets them.

use std::ops::Range;

use ::hcl::edit::{
    Ident, Span,
    expr::{Traversal, TraversalOperator},
    parser::parse_body,
    structure::{Attribute, Block},
    visit::{self, Visit},
};

/// A block of the top level.
#[derive(Debug)]
pub struct Node {
    pub role: Role,
    /// As a reference spells it, and `output.NAME` for an output. Empty for a block that declares nothing.
    pub address: String,
    pub bytes: Range<usize>,
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Resource,
    /// A data source or a module call: it may be read anew after a change to anything that it waits for.
    Reader,
    Output,
    /// `moved`, `import` or `removed`.
    Statement,
    /// A block that cannot be a target, such as a provider's or `locals`.
    Setting,
}

#[derive(Debug)]
pub struct Reference {
    /// Without an index, and of a module's resource only the module.
    pub address: String,
    pub takes: Takes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// It is in a `depends_on`.
    Nothing,
    Id,
    Value,
}

/// `None` if the text is not HCL, or if a label is not an identifier.
pub fn nodes(text: &str) -> Option<Vec<Node>> {
    parse_body(text).ok()?.blocks().map(node).collect()
}

fn node(block: &Block) -> Option<Node> {
    let keyword = block.ident.as_str();
    let (role, prefix) = match keyword {
        "resource" => (Role::Resource, None),
        "data" | "module" => (Role::Reader, Some(keyword)),
        "output" => (Role::Output, Some(keyword)),
        "moved" | "import" | "removed" => (Role::Statement, None),
        _ => (Role::Setting, None),
    };
    let labels = block.labels.iter().map(|label| label.as_str()).filter(|_| role != Role::Setting);
    let parts: Vec<_> = prefix.into_iter().chain(labels).collect();
    parts.iter().try_for_each(|part| Ident::try_new(*part).ok().map(drop))?;
    let mut found = References { all: Vec::new(), only_orders: false };
    found.visit_body(&block.body);
    Some(Node { role, address: parts.join("."), bytes: block.span()?, references: found.all })
}

struct References {
    all: Vec<Reference>,
    only_orders: bool,
}

impl Visit for References {
    fn visit_attr(&mut self, attribute: &Attribute) {
        self.only_orders = attribute.has_key("depends_on");
        visit::visit_attr(self, attribute);
    }

    fn visit_traversal(&mut self, traversal: &Traversal) {
        if let Some(root) = traversal.expr.as_variable() {
            let names = traversal.operators.iter().map_while(|operator| match operator.value() {
                TraversalOperator::GetAttr(name) => Some(name.as_str()),
                _ => None,
            });
            let names: Vec<_> = [root.as_str()].into_iter().chain(names).collect();
            let length = if root.as_str() == "data" { 3 } else { 2 };
            if let Some((address, rest)) = names.split_at_checked(length) {
                let takes = match rest {
                    _ if self.only_orders => Takes::Nothing,
                    ["id"] => Takes::Id,
                    _ => Takes::Value,
                };
                self.all.push(Reference { address: address.join("."), takes });
            }
        }
        visit::visit_traversal(self, traversal);
    }
}
