//! A resource's arguments, boiled down to what decides whether Terraform touches it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::Action;
use crate::{
    hcl::{Block, Expr, Moves, TfAddress},
    netbox::Kind,
};

pub struct Digest {
    arguments: u64,
    /// Of the arguments that cannot change in place.
    identity: u64,
    /// Its `ignore_changes`.
    ignored: Vec<&'static str>,
}

impl Digest {
    /// `file` is the blocks that `block` stands among.
    pub fn of(block: &Block, file: &Neighbours) -> Self {
        let ignored = block.ignored_changes();
        let [arguments, identity] = Context { file, moves: &Moves::default() }.hashes(block, &ignored);
        Self { arguments, identity, ignored }
    }

    /// What it takes to turn the `old` block into this one.
    pub fn action_on(&self, old: &Block, file: &Neighbours, moves: &Moves) -> Action {
        match (Context { file, moves }).hashes(old, &self.ignored) {
            [_, identity] if identity != self.identity => Action::Replace,
            [arguments, _] if arguments != self.arguments => Action::Update,
            _ => Action::Keep,
        }
    }
}

/// The blocks of one file, by address.
pub struct Neighbours<'b>(FxHashMap<&'b TfAddress, &'b Block>);

impl<'b> Neighbours<'b> {
    pub fn of(blocks: &'b [Block]) -> Self {
        Self(blocks.iter().filter_map(|block| Some((block.address()?, block))).collect())
    }

    pub fn get(&self, address: &TfAddress) -> Option<&'b Block> {
        self.0.get(address).copied()
    }
}

struct Context<'c> {
    file: &'c Neighbours<'c>,
    moves: &'c Moves,
}

impl Context<'_> {
    fn hashes(&self, block: &Block, ignored: &[&str]) -> [u64; 2] {
        let kind = block.address().and_then(Kind::of);
        let replaces = |key| kind.and_then(|kind| kind.attr(key)).is_some_and(|attr| attr.replaces);
        let mut hashers = [DefaultHasher::new(), DefaultHasher::new()];
        for (key, value) in block.attributes().filter(|(key, _)| *key != "depends_on" && !ignored.contains(key)) {
            let hasher = &mut hashers[usize::from(replaces(key))];
            key.hash(hasher);
            self.hash(value, hasher);
        }
        for nested in block.nested().filter(|nested| !nested.is_lifecycle()) {
            self.hashes(nested, &[]).hash(&mut hashers[0]);
        }
        hashers.map(|hasher| hasher.finish())
    }

    fn hash(&self, value: &Expr, hasher: &mut DefaultHasher) {
        match value {
            Expr::Text(text) => text.hash(hasher),
            Expr::Number(number) => number.hash(hasher),
            Expr::Real(number) => number.hash(hasher),
            Expr::Bool(flag) => flag.hash(hasher),
            Expr::Verbatim(syntax) => syntax.hash(hasher),
            Expr::Reference(address, key) => match key.and_then(|key| self.argument(address, key)) {
                Some(argument) => self.hash(argument, hasher),
                None => (self.moves.follow(address), key).hash(hasher),
            },
            Expr::Index(inner, key) => self.hash_named(key, inner, hasher),
            Expr::Call(name, inner) | Expr::Unless(name, inner) => self.hash_named(name, inner, hasher),
            Expr::List(items) | Expr::Column(items) => items.iter().for_each(|item| self.hash_named("", item, hasher)),
            Expr::Object(entries) => entries.iter().for_each(|(key, inner)| self.hash_named(key, inner, hasher)),
        }
    }

    fn hash_named(&self, name: &str, value: &Expr, hasher: &mut DefaultHasher) {
        name.hash(hasher);
        self.hash(value, hasher);
        hasher.write_u8(0);
    }

    /// A neighbour's argument, since a reference to one changes when it does.
    fn argument(&self, address: &TfAddress, key: &str) -> Option<&Expr> {
        if key == "id" { None } else { self.file.0.get(address)?.attribute(key) }
    }
}
