use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use crate::{
    base::diagnostic::prelude::*,
    load::documents::InterfaceSpec,
    model::*,
    netbox::{
        PortKind,
        choices::{line, medium},
    },
};

rule! {
    /// The two ends of a cable disagree on their VLANs, their MTU or their medium.
    ///
    /// NetBox takes it, and the link does not work as described. Only what both ends state is compared, and a bond's
    /// member has its bond's VLANs and MTU. A switch's port may carry more VLANs than the host's NIC, and its MTU may be
    /// up to 300 bytes larger. A NIC is known by a name such as `eth0` or `eno1`.
    Warning in Site "mismatched-link"
}

/// Switches count headers in their MTU, and round up: 9216 suits a host's 9000.
const HEADROOM: u64 = 300;

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for host in &model.hosts {
        for cable in &host.cables {
            let (PortKind::Interface, Plug::Port(far_host, PortKind::Interface, far_port)) = (cable.kind, &cable.far)
            else {
                continue;
            };
            let Some(near) = LinkEnd::of(host, &cable.port) else { continue };
            let Some(far) = LinkEnd::of(&model[*far_host], far_port) else { continue };
            let compared = [("VLANs", vlans(&near, &far)), ("MTU", mtu(&near, &far)), ("medium", media(&near, &far))];
            for (what, disagreement) in compared {
                let Some([ours, theirs]) = disagreement else { continue };
                let warning = RULE
                    .at(cable.span, format!("{near} and {far} disagree on their {what}"))
                    .also(ours.span, format!("{near} has {}", ours.value))
                    .also(theirs.span, format!("{far} has {}", theirs.value));
                alike.entry((ours.span, what)).or_default().push(warning);
            }
        }
    }
    fold_each(alike, found);
}

struct LinkEnd<'m> {
    host: &'m Host,
    port: &'m Interface,
}

/// What each of two ends has, in words, if they disagree.
type Disagreement = Option<[Spanned<String>; 2]>;

impl<'m> LinkEnd<'m> {
    fn of(host: &'m Host, port: &str) -> Option<Self> {
        Some(Self { host, port: host.interface(port)? })
    }

    /// What the port's file says of it, then of its bond.
    fn specs(&self) -> impl Iterator<Item = &'m InterfaceSpec> {
        let own = self.port.spec.as_deref();
        let bond = own.and_then(|spec| self.host.interface(&spec.lag.set()?)?.spec.as_ref());
        own.into_iter().chain(bond.map(|spec| &**spec))
    }

    /// Whether it is a host's NIC, and the other a switch's port.
    fn is_edge(&self, other: &Self) -> bool {
        is_named_like_a_nic(&self.port.name) && !is_named_like_a_nic(&other.port.name)
    }
}

impl fmt::Display for LinkEnd<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.host.origin.name, self.port.name)
    }
}

fn vlans(a: &LinkEnd, b: &LinkEnd) -> Disagreement {
    // The untagged VLAN, and the tagged ones.
    let carried = |end: &LinkEnd| {
        let (spec, first) = end.specs().find_map(|spec| Some((spec, spec.all_vlans().next()?)))?;
        if spec.vlan_refs().any(|vlan| vlan.id().is_none()) {
            return None;
        }
        let tagged: BTreeSet<_> = spec.tagged().collect();
        Some(first.span.holding((spec.untagged(), tagged)))
    };
    type Carried = (Option<u64>, BTreeSet<u64>);
    let is_within = |(native, tagged): &Carried, other: &Carried| {
        (native.is_none() || *native == other.0) && tagged.is_subset(&other.1)
    };
    let (of_a, of_b) = (carried(a)?, carried(b)?);
    if (is_within(&of_a, &of_b) || b.is_edge(a)) && (is_within(&of_b, &of_a) || a.is_edge(b)) {
        return None;
    }
    let words = |own: &Spanned<Carried>, other: &Carried| {
        let mut parts = vec![own.0.map_or("none untagged".into(), |id| format!("{id} untagged"))];
        parts.extend(own.1.difference(&other.1).take(5).map(|id| format!("{id} tagged")));
        parts.extend(other.1.difference(&own.1).take(5).map(|id| format!("no tagged {id}")));
        own.span.holding(parts.join(", "))
    };
    Some([words(&of_a, &of_b), words(&of_b, &of_a)])
}

fn mtu(a: &LinkEnd, b: &LinkEnd) -> Disagreement {
    let given = |end: &LinkEnd| {
        end.specs().find_map(|spec| spec.mtu.given()).and_then(|mtu| Some(mtu.span.holding(mtu.whole()?)))
    };
    let (of_a, of_b) = (given(a)?, given(b)?);
    let is_too_large = a.is_edge(b) && *of_a > *of_b || b.is_edge(a) && *of_b > *of_a;
    let differs = is_too_large || of_a.abs_diff(*of_b) > HEADROOM;
    differs.then(|| [of_a, of_b].map(|mtu| mtu.span.holding(mtu.to_string())))
}

fn media(a: &LinkEnd, b: &LinkEnd) -> Disagreement {
    let (of_a, of_b) = (a.port.given_type.as_ref()?, b.port.given_type.as_ref()?);
    let differing = |of_type: fn(&str) -> Option<&'static str>| {
        let (ours, theirs) = (of_type(of_a)?, of_type(of_b)?);
        if ours == theirs { None } else { Some([(of_a, ours), (of_b, theirs)]) }
    };
    let media = differing(medium).or_else(|| differing(line))?;
    Some(media.map(|(given, medium)| given.span.holding(format!("{}, which is {medium}", given.value))))
}
