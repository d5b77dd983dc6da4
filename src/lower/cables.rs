//! Cables. One is known by both its ends, so one that moves is destroyed and made anew: in place, two could not swap.

use super::*;

fn order() -> Object {
    Object::new(&TERRAFORM_DATA, Label::fixed("cables_in_order"))
}

fn ends<'e>(estate: &'e Estate, host: &'e Host, cable: &'e Cable) -> [(&'e Host, &'e str); 2] {
    let mut ends = [(host, &*cable.port), (&estate[cable.far_host], &*cable.far_port)];
    ends.sort_by_key(|&(host, port)| (&host.origin.name, port));
    ends
}

/// A line for each of a dc's cables, sorted.
fn lines(estate: &Estate, dc: &DcId) -> Vec<String> {
    let cables =
        in_dc(&estate.hosts, dc).iter().flat_map(|host| host.cables.iter().map(move |it| ends(estate, host, it)));
    let mut lines: Vec<_> = cables
        .map(|[(a, a_port), (b, b_port)]| format!("{}/{a_port} - {}/{b_port}", a.origin.name, b.origin.name))
        .collect();
    lines.sort();
    lines
}

/// The lock's entry for a dc whose present cables are being imported. `None` if it has none.
pub fn as_imported(estate: &Estate, dc: &DcId) -> Option<LockEntry> {
    let lines = lines(estate, dc);
    (!lines.is_empty()).then(|| LockEntry::Cables(dc.clone(), fnv1a(&lines.join("\n"))))
}

/// What all of a dc's cables wait for.
///
/// Terraform imports such a resource with no input. So it has none while the cables are those that were imported, and
/// the plan of a takeover has nothing to add or to change.
pub(super) fn list(estate: &Estate, lock: &Lock, dc: &DcId) -> Vec<Block> {
    let lines = lines(estate, dc);
    if lines.is_empty() {
        return Vec::new();
    }
    let mut object =
        order().headed("Changes with the cables, so that old ones go before new ones come: a port takes only one.");
    if !lock.0.contains(&LockEntry::Cables(dc.clone(), fnv1a(&lines.join("\n")))) {
        object = object.set("input", Expr::Column(lines.into_iter().map(Expr::Text).collect()));
    }
    vec![object.into_block(estate.settings.netbox.version)]
}

pub(super) fn add(estate: &Estate, lock: &Lock, host: &Host, family: &mut Family) {
    for cable in &host.cables {
        let [a, b] = ends(estate, host, cable);
        let (of_a, of_b) = (spellings(a), spellings(b));
        let chain: Vec<_> = of_a.iter().flat_map(|&a| of_b.iter().map(move |&b| names::cable([a, b]))).collect();
        // Attaching a cable and setting a primary MAC each rewrite the whole interface, so at once one could undo the other.
        let macs =
            [a, b].into_iter().filter_map(|(host, port)| interface::primary_mac(estate, host, host.interface(port)?));
        let waits_for = macs.chain([order().address().clone()]).map(Expr::from);
        let object = Object::new(&CABLE, names::cable([a, b].map(|(host, port)| (&*host.origin.name, port))).label)
            .set("status", "connected")
            // The end that declares it is A, so that a cable that NetBox has can be adopted as it lies.
            .set("a_termination", names::interface(host, &cable.port).id())
            .set("b_termination", names::interface(&estate[cable.far_host], &cable.far_port).id())
            .custom_fields(estate, lock, &Setter::cable(host, cable))
            .after(Expr::list(waits_for));
        family.add_moved(object, &chain);
    }
}

/// Each pairing of a host's names with its port's, the present one last.
fn spellings<'e>((host, port): (&'e Host, &'e str)) -> Vec<(&'e str, &'e str)> {
    let earlier = host.interface(port).map_or(&[][..], |interface| &interface.earlier);
    let ports = || earlier.iter().map(|name| &**name).chain([port]);
    let names = host.renamed_from.iter().chain([&host.origin.name]);
    names.flat_map(|name| ports().map(move |port| (&**name, port))).collect()
}
