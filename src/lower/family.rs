//! The blocks of one input file, and the `moved` blocks that carry them through its renames.

use super::*;

/// The blocks that carry a resource along a chain of addresses.
pub fn moves(chain: &[TfAddress]) -> impl Iterator<Item = Block> {
    chain.windows(2).map(|step| Block::moved(step[0].clone(), step[1].clone()))
}

/// Resources whose labels all start with one object's name.
pub struct Family<'e> {
    origin: &'e Origin,
    renamed_from: &'e [Name],
    pub label: Label,
    provider: Version,
    blocks: Vec<Block>,
    moves: Vec<Block>,
}

impl<'e> Family<'e> {
    pub fn new(estate: &Estate, origin: &'e Origin, renamed_from: &'e [Name]) -> Self {
        let (label, provider) = (Label::of(&origin.name), estate.settings.netbox.version);
        Self { origin, renamed_from, label, provider, blocks: Vec::with_capacity(8), moves: Vec::new() }
    }

    /// Adds a resource, if there is one.
    pub fn add(&mut self, object: impl Into<Option<Object>>) {
        if let Some(object) = object.into() {
            self.add_renamed(object, &[]);
        }
    }

    pub fn add_output(&mut self, name: &str, value: Expr) {
        self.blocks.push(Block::named("output", self.label.and(name)).set("value", value));
    }

    /// `earlier` are the labels that the resource has had under the object's present name, oldest first.
    ///
    /// Terraform refuses two moves to one address, so every pairing of old names goes into a single chain.
    pub fn add_renamed(&mut self, object: Object, earlier: &[Label]) {
        if !(self.renamed_from.is_empty() && earlier.is_empty()) {
            let address = object.address();
            let mut chain = Vec::new();
            for owner in self.renamed_from.iter().map(|name| Label::of(name)).chain([self.label.clone()]) {
                let labels = earlier.iter().chain([&address.label]).map(|label| label.rebased(&self.label, &owner));
                chain.extend(labels.map(|label| TfAddress::resource(address.kind, label)));
            }
            self.moves.extend(moves(&chain));
        }
        self.blocks.push(object.into_block(self.provider));
    }

    /// Adds a resource whose label is not built on the object's name alone. `chain` ends in its address.
    pub fn add_moved(&mut self, object: Object, chain: &[TfAddress]) {
        self.moves.extend(moves(chain));
        self.blocks.push(object.into_block(self.provider));
    }

    /// `kind` starts the file's name, as in `device.web1.tf`.
    pub fn into_file(mut self, kind: &str) -> TfFile {
        self.blocks.append(&mut self.moves);
        // Terraform merges a file whose name ends in `_override.tf` into the others. No name holds a `+`.
        let ending = if self.origin.name.ends_with("_override") { "+.tf" } else { ".tf" };
        let name = [kind, ".", &self.origin.name, ending].concat();
        TfFile { unit: self.origin.dc.clone(), name, source: self.origin.path.clone(), blocks: self.blocks }
    }
}
