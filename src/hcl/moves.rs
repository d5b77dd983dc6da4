//! What a module's `moved` and `removed` blocks say.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Outline, Statement, TfAddress};

/// The addresses `A` are `String`s where some come from HCL text, which can name resources of any type.
#[derive(Clone, Debug)]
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

impl Moves<String> {
    /// The same for a block of HCL text.
    pub fn read_outline(&mut self, block: &Outline) {
        match &block.statement {
            Statement::Move { to } => self.insert(block.address.clone(), to.clone()),
            Statement::Remove { destroys: false } => _ = self.forgotten.insert(block.address.clone()),
            _ => {}
        }
    }
}

impl<A: Clone + Eq + Hash> Moves<A> {
    fn insert(&mut self, from: A, to: A) {
        self.backward.insert(to.clone(), from.clone());
        self.forward.insert(from, to);
    }

    /// The addresses that a state has once Terraform has made the moves.
    ///
    /// Terraform never moves a resource onto or past another one. Such a move is dropped, so that from then on
    /// [`follow`](Self::follow) gives the address that a resource really has.
    pub fn apply(&mut self, mut state: FxHashSet<A>) -> FxHashSet<A> {
        let is_blocked = |from: &A| chain(&self.forward, from).skip(1).any(|later| state.contains(later));
        let in_state = self.forward.keys().filter(|from| state.contains(from));
        let (blocked, free): (Vec<_>, Vec<_>) = in_state.cloned().partition(is_blocked);
        for from in blocked {
            self.forward.remove(&from);
        }
        for from in free {
            state.remove(&from);
            state.insert(self.follow(&from).clone());
        }
        state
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
