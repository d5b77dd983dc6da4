//! How far a change reaches in one module: the blocks that differ, and those that take a value from them.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Texts;
use crate::{
    base::value::printable,
    hcl::graph::{self, Node, Role, Takes},
    netbox::Kind,
};

/// Addresses, outputs among them.
pub type Touched = BTreeSet<String>;

pub struct Module<'t> {
    /// All of today's blocks.
    pub blocks: Vec<Written<'t>>,
    by_address: FxHashMap<String, usize>,
    /// The blocks that only the base has, and those that only today's files have. A changed one is in both.
    pub gone: Vec<Written<'t>>,
    come: Vec<usize>,
}

/// A block, and where it stands.
pub struct Written<'t> {
    pub node: Node,
    pub path: &'t str,
    pub file: &'t str,
}

impl Written<'_> {
    fn text(&self) -> &str {
        &self.file[self.node.bytes.clone()]
    }

    fn referents(&self) -> impl Iterator<Item = &String> {
        self.node.references.iter().map(|reference| &reference.address)
    }

    /// Whether an edit of it is sure to leave its ID as it is.
    fn keeps_its_id(&self) -> bool {
        let kind = self.node.address.split_once('.').and_then(|(resource, _)| Kind::named(resource));
        kind.is_some_and(|kind| kind.attrs.iter().all(|attr| !attr.replaces))
            && !["replace_triggered_by", "triggers_replace"].iter().any(|key| self.text().contains(key))
    }
}

impl<'t> Module<'t> {
    pub fn parse(old: &'t Texts, new: &'t Texts) -> Result<Self, String> {
        let differs = |path: &str| old.get(path) != new.get(path);
        let (before, blocks) = (parse(old, differs)?, parse(new, |_| true)?);
        let after = || blocks.iter().enumerate().filter(|(_, block)| differs(block.path));
        let had: FxHashSet<_> = before.iter().map(Written::text).collect();
        let come = after().filter(|(_, block)| !had.contains(block.text())).map(|(at, _)| at).collect();
        let has: FxHashSet<_> = after().map(|(_, block)| block.text()).collect();
        let gone = before.into_iter().filter(|block| !has.contains(block.text())).collect();
        let by_address = blocks.iter().enumerate().map(|(at, block)| (block.node.address.clone(), at)).collect();
        Ok(Self { blocks, by_address, gone, come })
    }

    pub fn get(&self, address: &str) -> Option<&Written<'t>> {
        self.by_address.get(address).map(|&at| &self.blocks[at])
    }

    pub fn come(&self) -> impl Iterator<Item = &Written<'t>> {
        self.come.iter().map(|&at| &self.blocks[at])
    }

    /// Everything that a plan could have an action for.
    pub fn touched(&self) -> Result<Touched, String> {
        let mut waiting = Vec::new();
        for block in self.come().chain(self.gone.iter().filter(|block| block.node.role != Role::Statement)) {
            match block.node.role {
                Role::Setting => return Err(format!("{} has changed", printable(block.path))),
                Role::Statement => waiting.extend(block.referents().filter(|address| !is_indirect(address))),
                _ => waiting.push(&block.node.address),
            }
        }
        let mut users = FxHashMap::<&str, Vec<_>>::default();
        for block in self.blocks.iter().filter(|block| block.node.role != Role::Statement) {
            block.node.references.iter().for_each(|it| users.entry(&it.address).or_default().push((block, it.takes)));
        }
        let mut touched = Touched::new();
        while let Some(address) = waiting.pop() {
            if !touched.insert(address.clone()) {
                continue;
            }
            let keeps_its_id = self.get(address).is_some_and(Written::keeps_its_id);
            for (user, takes) in users.get(&**address).into_iter().flatten() {
                match (user.node.role, takes) {
                    (Role::Setting, _) => return Err(format!("{} uses {address}", printable(user.path))),
                    (Role::Resource | Role::Output, Takes::Nothing) => {}
                    (Role::Resource | Role::Output, Takes::Id) if keeps_its_id => {}
                    _ => waiting.push(&user.node.address),
                }
            }
        }
        Ok(touched)
    }

    /// An output cannot be a target. Terraform plans it once all that it refers to is one.
    pub fn targets(&self, touched: &Touched) -> Result<Vec<String>, String> {
        let mut targets = BTreeSet::new();
        for address in touched {
            match self.get(address).filter(|block| block.node.role == Role::Output) {
                Some(output) if output.referents().count() == 0 || output.referents().any(|it| is_indirect(it)) => {
                    return Err(format!("{address} changes, and does not come straight from resources"));
                }
                Some(output) => targets.extend(output.referents().filter(|it| self.get(it).is_some())),
                None => targets.extend(Some(address).filter(|it| !it.starts_with("output."))),
            }
        }
        Ok(targets.into_iter().cloned().collect())
    }
}

/// Whether it names a value that is not a block of its own.
fn is_indirect(address: &str) -> bool {
    ["var.", "local.", "each.", "path.", "terraform."].iter().any(|root| address.starts_with(root))
}

fn parse<'t>(files: &'t Texts, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Written<'t>>, String> {
    let wanted = files.iter().filter(|(path, _)| is_wanted(path));
    let parsed: Vec<_> =
        Vec::from_iter(wanted).into_par_iter().map(|(&path, file)| (path, file, graph::nodes(file))).collect();
    let mut blocks = Vec::new();
    for (path, file, nodes) in parsed {
        let nodes = nodes.ok_or_else(|| format!("{} cannot be read as Terraform's", printable(path)))?;
        blocks.extend(nodes.into_iter().map(|node| Written { node, path, file }));
    }
    Ok(blocks)
}
