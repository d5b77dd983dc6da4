//! A dc's managed addresses.

use super::{address::fixed, *};

pub fn file(estate: &Estate, lock: &Lock, of_one_dc: &[ManagedIp]) -> Option<TfFile> {
    let origin = &of_one_dc.first()?.origin;
    let block = |managed: &ManagedIp| {
        fixed(estate, &origin.dc, names::managed_ip(managed), *managed.address, &managed.vrf)
            .claim(&["status", "role", "dns_name", "description"])
            .set("status", managed.status.as_str())
            .maybe("role", managed.role.map(AddressRole::as_str))
            .maybe("dns_name", managed.dns_name.as_deref())
            .maybe("description", managed.description.as_deref())
            .custom_fields(estate, lock, &Setter::managed(managed))
            .into_block(estate.settings.netbox.version)
    };
    let moves = of_one_dc.chunk_by(|a, b| a.address.addr() == b.address.addr()).filter_map(moved);
    let blocks = of_one_dc.iter().map(block).chain(moves).collect();
    Some(TfFile { unit: origin.dc.clone(), name: "managed-ips.tf".into(), source: origin.path.clone(), blocks })
}

/// A state may have an address of a VRF under either label, with the VRF or without.
///
/// `copies` are the dc's entries for one address. Only one of them can have had the label without a VRF: the one
/// that has it now, or else the first in the file.
fn moved(copies: &[ManagedIp]) -> Option<Block> {
    let heir = copies.iter().min_by_key(|copy| (copy.needs_vrf, copy.address.span))?;
    let other = names::managed_ip_in(heir, !heir.needs_vrf);
    heir.vrf.is_some().then(|| Block::moved(other, names::managed_ip(heir)))
}
