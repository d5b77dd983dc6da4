//! What a module's `moved` and `removed` blocks say.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, TfAddress};

/// The addresses `A` are `String`s where some come from HCL text, which can name resources of any type.
#[derive(Debug)]
pub struct Moves<A = TfAddress> {
    forward: FxHashMap<A, A>,
    backward: FxHashMap<A, A>,
    /// What Terraform is told to drop from the state without destroying it.
    pub forgotten: FxHashSet<A>,
}

impl<A> Default for Moves<A> {
    fn default() -> Self {
        Self { forward: FxHashMap::default(), backward: FxHashMap::default(), forgotten: FxHashSet::default() }
    }
}

impl<A: Clone + Eq + Hash + From<TfAddress>> Moves<A> {
    /// Records a generated block if it is a `moved` or a `removed`, and ignores any other.
    pub fn read(&mut self, block: &Block) {
        let Some(from) = block.referent("from") else { return };
        match block.referent("to") {
            Some(to) => self.insert(from.clone().into(), to.clone().into()),
            None => _ = self.forgotten.insert(from.clone().into()),
        }
    }
}

impl<A: Clone + Eq + Hash> Moves<A> {
    pub fn insert(&mut self, from: A, to: A) {
        self.backward.insert(to.clone(), from.clone());
        self.forward.insert(from, to);
    }

    /// Drops the move that starts at `from`.
    pub fn cancel(&mut self, from: &A) {
        if let Some(to) = self.forward.remove(from)
            && self.backward.get(&to) == Some(from)
        {
            self.backward.remove(&to);
        }
    }

    /// Where an address ends up after every move.
    pub fn follow<'a>(&'a self, address: &'a A) -> &'a A {
        chain(&self.forward, address).last().unwrap_or(address)
    }

    /// An address, then those that it has had, the latest first. Until a rename is applied, the state has an earlier one.
    pub fn history<'a>(&'a self, address: &'a A) -> impl Iterator<Item = &'a A> {
        chain(&self.backward, address)
    }
}

/// `start`, then each address that `links` lead to. It ends even on a cycle, which hand-written blocks can form.
fn chain<'a, A: Eq + Hash>(links: &'a FxHashMap<A, A>, start: &'a A) -> impl Iterator<Item = &'a A> {
    std::iter::successors(Some(start), |address| links.get(address)).take(links.len() + 1)
}
