//! The little that is read back from `.tf` files which infragen did not generate.

use std::ops::Range;

use ::hcl::edit::{Span, expr::Expression, parser::parse_body, structure::Block};

/// A block of the top level.
#[derive(Debug)]
pub struct Outline {
    pub keyword: String,
    /// A resource's own address, an `import`'s `to`, or a `removed`'s `from`.
    pub address: String,
    /// An `import`'s ID, if it is a literal.
    pub id: Option<String>,
    pub bytes: Range<usize>,
    pub address_bytes: Range<usize>,
}

/// The blocks that name a resource, or else where the text stops being HCL, and why.
pub fn outline(text: &str) -> Result<Vec<Outline>, (usize, String)> {
    let body = text.trim_start_matches('\u{feff}');
    let skipped = text.len() - body.len();
    let body = parse_body(body).map_err(|error| (skipped + error.location().offset(), error.message().to_owned()))?;
    let shifted = |span: Option<Range<usize>>| span.map(|span| span.start + skipped..span.end + skipped);
    let value = |block: &Block, key| block.body.get_attribute(key).map(|attribute| attribute.value.clone());
    let outline = |block: &Block| {
        let (keyword, bytes) = (block.ident.as_str().to_owned(), shifted(block.span())?);
        let (address, address_bytes) = match (keyword.as_str(), &block.labels[..]) {
            ("resource", [kind, label]) => (format!("{}.{}", kind.as_str(), label.as_str()), bytes.clone()),
            ("import" | "removed", []) => {
                let at = shifted(value(block, if keyword == "import" { "to" } else { "from" })?.span())?;
                (text.get(at.clone())?.to_owned(), at)
            }
            _ => return None,
        };
        let id = value(block, "id").as_ref().and_then(Expression::as_str).map(str::to_owned);
        Some(Outline { keyword, address, id, bytes, address_bytes })
    };
    Ok(body.blocks().filter_map(outline).collect())
}
