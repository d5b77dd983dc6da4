//! Which key or item an offset into a file belongs to.

use super::{Node, Pair, Rewrite, Yaml, parse, trim};

/// Where something is in a file: the keys that lead to it, and if those end at a list, how many items follow it.
#[derive(Debug, Default)]
pub struct Spot {
    pub keys: Vec<String>,
    pub items_after: Option<usize>,
}

impl Rewrite {
    /// The offset 0 stands for the file as a whole.
    pub fn spots(&self, offsets: impl IntoIterator<Item = usize>) -> Vec<Spot> {
        let mut spots: Vec<_> = offsets.into_iter().map(|offset| (offset, Spot::default())).collect();
        if let Some(root) = parse(&self.0) {
            let mut sorted: Vec<_> = spots.iter_mut().filter(|(offset, _)| *offset > 0).collect();
            sorted.sort_by_key(|(offset, _)| *offset);
            descend(&root, &mut sorted);
        }
        spots.into_iter().map(|(_, spot)| spot).collect()
    }
}

/// `spots` are sorted by their offsets.
fn descend(node: &Node, mut spots: &mut [&mut (usize, Spot)]) {
    match &node.kind {
        Yaml::Map(pairs) if !spots.is_empty() => {
            let mut pairs: Vec<&Pair> = pairs.iter().collect();
            pairs.sort_by_key(|pair| pair.key_span);
            for pair in pairs.into_iter().rev() {
                let first = spots.partition_point(|(offset, _)| *offset < pair.key_span.bytes().start);
                let (before, within) = spots.split_at_mut(first);
                for (_, spot) in within.iter_mut() {
                    spot.keys.push(trim(&pair.key).into());
                }
                descend(&pair.value, within);
                spots = before;
            }
        }
        Yaml::List(items) => {
            for (offset, spot) in spots {
                let begun = items.partition_point(|item| item.span.bytes().start <= *offset);
                spot.items_after = (begun > 0).then(|| items.len() - begun);
            }
        }
        _ => {}
    }
}
