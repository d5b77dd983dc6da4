//! Hashes of a resource's arguments, which tell whether Terraform keeps, updates or replaces it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::Action;
use crate::{
    hcl::{Block, Expr, Moves, TfAddress},
    netbox::Kind,
};

pub struct Digest {
    hashes: Hashes,
    /// Its `ignore_changes`, which the hashes leave out.
    ignored: Vec<&'static str>,
}

#[derive(Hash)]
struct Hashes {
    /// Of the arguments that can change in place.
    updatable: u64,
    /// Of those whose change replaces the resource.
    replacing: u64,
}

/// Hashes the blocks of one file.
pub struct FileHasher<'f> {
    blocks: FxHashMap<&'f TfAddress, &'f Block>,
    /// References are hashed by the addresses that these lead to, so that a rename changes no hash.
    moves: &'f Moves,
}

impl<'f> FileHasher<'f> {
    pub fn new(blocks: &'f [Block], moves: &'f Moves) -> Self {
        Self { blocks: blocks.iter().filter_map(|block| Some((block.address()?, block))).collect(), moves }
    }

    pub fn block(&self, address: &TfAddress) -> Option<&'f Block> {
        self.blocks.get(address).copied()
    }

    pub fn digest(&self, block: &Block) -> Digest {
        let ignored = block.ignored_changes();
        Digest { hashes: self.hashes(block, &ignored), ignored }
    }

    /// What it takes to turn a block of this file into the one that `new` was made from.
    pub fn action(&self, old: &Block, new: &Digest) -> Action {
        let old = self.hashes(old, &new.ignored);
        if old.replacing != new.hashes.replacing {
            Action::Replace
        } else if old.updatable != new.hashes.updatable {
            Action::Update
        } else {
            Action::Keep
        }
    }

    fn hashes(&self, block: &Block, ignored: &[&str]) -> Hashes {
        let kind = block.address().and_then(Kind::of);
        let (mut updatable, mut replacing) = (DefaultHasher::new(), DefaultHasher::new());
        for (key, value) in block.attributes().filter(|(key, _)| *key != "depends_on" && !ignored.contains(key)) {
            let replaces = kind.and_then(|kind| kind.attr(key)).is_some_and(|attr| attr.replaces);
            self.hash_named(key, value, if replaces { &mut replacing } else { &mut updatable });
        }
        for nested in block.nested().filter(|nested| !nested.is_lifecycle()) {
            self.hashes(nested, &[]).hash(&mut updatable);
        }
        Hashes { updatable: updatable.finish(), replacing: replacing.finish() }
    }

    fn hash_named(&self, name: &str, value: &Expr, hasher: &mut DefaultHasher) {
        name.hash(hasher);
        self.hash(value, hasher);
        hasher.write_u8(0);
    }

    fn hash(&self, value: &Expr, hasher: &mut DefaultHasher) {
        match value {
            Expr::Text(text) => text.hash(hasher),
            Expr::Number(number) => number.hash(hasher),
            Expr::Real(number) => number.hash(hasher),
            Expr::Bool(flag) => flag.hash(hasher),
            Expr::Verbatim(syntax) => syntax.hash(hasher),
            // A reference to an argument of another block in the file changes when that argument does.
            Expr::Reference(address, key) => match key.and_then(|key| self.argument(address, key)) {
                Some(argument) => self.hash(argument, hasher),
                None => (self.moves.follow(address), key).hash(hasher),
            },
            Expr::Index(inner, key) => self.hash_named(key, inner, hasher),
            Expr::Call(name, inner) | Expr::Unless(name, inner) => self.hash_named(name, inner, hasher),
            Expr::List(items) | Expr::Column(items) => {
                for item in items {
                    self.hash_named("", item, hasher);
                }
            }
            Expr::Object(entries) => {
                for (key, inner) in entries {
                    self.hash_named(key, inner, hasher);
                }
            }
        }
    }

    fn argument(&self, address: &TfAddress, key: &str) -> Option<&Expr> {
        if key == "id" { None } else { self.block(address)?.attribute(key) }
    }
}
