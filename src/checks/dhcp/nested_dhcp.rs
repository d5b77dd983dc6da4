use super::served;
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// One DHCP scope lies inside another.
    ///
    /// Kea takes nested subnets and then answers clients from either. It knows nothing of VRFs, so on one Kea
    /// cluster scopes must not overlap even across VRFs.
    Error in Dhcp "nested-dhcp"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut scopes: Vec<_> = model.subnets.iter().filter_map(|subnet| Some((subnet, subnet.dhcp.as_ref()?))).collect();
    scopes.sort_by_key(|(subnet, _)| subnet.prefix.value);
    let mut around: Vec<&(&Subnet, &Dhcp)> = Vec::new();
    let mut nested = std::collections::BTreeMap::<Span, Diagnostic>::new();
    for scope @ (inner, _) in &scopes {
        around.retain(|(outer, _)| outer.prefix.contains(&*inner.prefix.value));
        let server = served::server_of(model, &inner.origin);
        let compete = |outer: &Subnet| {
            outer.vrf == inner.vrf || server.is_some() && served::server_of(model, &outer.origin) == server
        };
        if let Some((outer, dhcp)) = around.iter().find(|(outer, _)| compete(outer)) {
            let diagnostic = nested.entry(dhcp.span).or_insert_with(|| {
                RULE.at(dhcp.span, format!("the DHCP scope {} overlaps another", outer.prefix.value))
                    .help("keep DHCP on only one of them")
            });
            diagnostic.related.push((inner.prefix.span, "this subnet has DHCP too".into()));
        }
        around.push(scope);
    }
    found.extend(nested.into_values());
}
