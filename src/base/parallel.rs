//! Work on every core. Rayon compiles its scheduler anew for each closure, which lengthens the install, so all callers
//! share this one.

use std::sync::Mutex;

use rayon::prelude::*;

/// The result of `work` for each item, in the items' order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> impl Iterator<Item = R> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    // A slot is poisoned only by a panic, which rayon hands on to the caller.
    each(slots.len(), &|index| {
        if let Ok(mut slot) = slots[index].lock() {
            slot.1 = slot.0.take().map(&work);
        }
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1)
}

fn each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_their_items() {
        for count in [0, 1, 10_000] {
            let doubled: Vec<_> = super::map(0..count, |number| number * 2).collect();
            assert_eq!(doubled, Vec::from_iter((0..count * 2).step_by(2)));
        }
    }
}
