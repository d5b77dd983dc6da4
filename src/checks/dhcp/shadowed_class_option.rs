use std::collections::BTreeMap;

use super::served;
use crate::{base::diagnostic::prelude::*, kea::*, model::*};

rule! {
    /// A class sets an option that a subnet of its dc sets to something else.
    ///
    /// In Kea the subnet's option wins, so there the class's has no effect. That includes `router`, `dns` and
    /// `domain`. Set the usual value in a class for all other clients instead: `test: not member('phones')`. A class's
    /// `boot_file` and `next_server` are no options, and do win over the subnet's.
    Warning in Dhcp "shadowed-class-option"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.classes.iter().all(|class| class.options.is_empty()) {
        return;
    }
    let mut by_subnets = BTreeMap::<_, Vec<_>>::new();
    for (subnet, dhcp) in served::scopes(model) {
        let keyed = subnet.keyed_options().map(|(code, _, data)| (OptionId::standard(code), subnet.prefix.span, data));
        let listed = sent(&dhcp.options).map(|(id, option)| (id, option.span, served::plain(&option.data)));
        for (id, span, data) in keyed.chain(listed) {
            by_subnets.entry((&subnet.origin.dc, id)).or_default().push((span, data));
        }
    }
    for class in served::classes(model) {
        for (id, option) in sent(&class.options) {
            let ours = served::plain(&option.data);
            // The subnet's container holds only the subnet's own sub-options.
            let differs = |data: &String| *data != ours || option.is_container();
            let setters = by_subnets.get(&(&class.origin.dc, id)).into_iter().flatten();
            let winners: Vec<_> = setters.filter(|(_, data)| differs(data)).map(|(span, _)| *span).collect();
            if let Some(&first) = winners.first() {
                let message = format!("the class's {id} has no effect in {}", counted(winners.len(), "subnet"));
                found.push(RULE.at(option.span, message).also(first, "this subnet sets it too, and wins"));
            }
        }
    }
}

/// Without sub-options that travel in a container, which stands for them.
fn sent(options: &[Spanned<DhcpOption>]) -> impl Iterator<Item = (OptionId<'_>, &Spanned<DhcpOption>)> {
    options.iter().filter(|option| option.carrier().is_none()).filter_map(|option| Some((option.id()?, option)))
}
