//! Each unit's one-shot `imports.tf`, which `pin` and `adopt` write and people may edit.

use hcl::{Block, Expression};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, Result, lock::Lock, lower, tree::Tree, value::DcId};

/// Resource addresses, as Terraform spells them.
#[derive(Debug, Default)]
pub struct Imports {
    pub imported: FxHashSet<String>,
    /// Removed with `destroy = false`.
    pub forgotten: FxHashSet<String>,
}

pub fn read(tree: &dyn Tree, lock: &Lock) -> Result<FxHashMap<DcId, Imports>> {
    let mut units = FxHashMap::default();
    for unit in lower::units(lock) {
        let path = format!("generated/{}/imports.tf", unit.id);
        let Some(bytes) = tree.read(&path, usize::MAX)? else { continue };
        let body = hcl::parse(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'))
            .map_err(|why| Error::new(format!("cannot read {path}: {why}")))?;
        units.insert(unit.id, Imports::of(body.blocks()));
    }
    Ok(units)
}

impl Imports {
    pub fn of<'b>(blocks: impl Iterator<Item = &'b Block>) -> Self {
        let mut imports = Self::default();
        for block in blocks {
            let keeps = |lifecycle| attribute(lifecycle, "destroy") == Some(&Expression::Bool(false));
            match block.identifier() {
                "import" => imports.imported.extend(attribute(block, "to").map(Expression::to_string)),
                "removed" if block.body.blocks().any(keeps) => {
                    imports.forgotten.extend(attribute(block, "from").map(Expression::to_string));
                }
                _ => {}
            }
        }
        imports
    }
}

pub fn attribute<'b>(block: &'b Block, key: &str) -> Option<&'b Expression> {
    block.body.attributes().find(|attribute| attribute.key() == key).map(|attribute| &attribute.expr)
}
