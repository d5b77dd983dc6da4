//! Which subnet is meant, and whether an estate with errors can still be trusted to show it.

use rustc_hash::FxHashSet;

use crate::{
    Error, Result,
    base::value::{Address, PrefixStatus, nearest, quoted},
    compile::Compilation,
    model::{Model, Origin, Subnet, SubnetId},
};

/// Errors that are found after every address has its place. Any other may have hidden a file or a line.
pub const HARMLESS: [&str; 16] = [
    "allocation-reaches-pool",
    "allocation-reaches-range",
    "cannot-allocate",
    "duplicate-asset-tag",
    "duplicate-ip",
    "duplicate-mac",
    "duplicate-slug",
    "duplicate-subnet-id",
    "host-in-container",
    "invalid-router-group",
    "ip-in-pool",
    "ip-on-allocation",
    "pool-covers-router",
    "reserved-ip",
    "subnet-full",
    "unprotected-address",
];
const LISTED: usize = 10;

pub fn shows_every_address(compilation: &Compilation) -> bool {
    compilation.diagnostics.iter().all(|found| !found.is_error() || HARMLESS.contains(&found.rule.name))
}

/// By its name, `region/dc/name`, its prefix, an address in it, or the name of a network on it.
pub fn find(model: &Model, wanted: &str) -> Result<SubnetId> {
    let address = wanted.parse::<Address>().ok();
    let is_named = |it: &Origin| *it.name == *wanted || format!("{}/{}", it.dc, it.name) == wanted;
    let mut found = matching(model, |_, subnet| is_named(&subnet.origin));
    if found.is_empty() {
        found = matching(model, |id, subnet| match address.map(|address| (address.masked(), address.ip)) {
            Some((Some(net), _)) => net.trunc() == **subnet.prefix,
            Some((None, ip)) => model.addresses.subnet_holding(&subnet.vrf, ip) == Some(id),
            None => subnet.networks.iter().any(|&network| is_named(&model[network].origin)),
        });
    }
    match found[..] {
        [id] => Ok(id),
        [] => {
            let name = wanted.rsplit('/').next().unwrap_or(wanted);
            let meant = nearest(name, model.subnets.iter().map(|subnet| &*subnet.origin.name));
            let hint = match model.subnets.iter().find(|subnet| Some(&*subnet.origin.name) == meant) {
                Some(subnet) => format!("did you mean `{}`?", path(subnet)),
                None => "`infragen ips` lists them all".into(),
            };
            Err(Error::new(format!("there is no subnet {}; {hint}", quoted(wanted))))
        }
        _ => Err(choose(model, &format!("{} fits more than one subnet", quoted(wanted)), &found)),
    }
}

/// The subnet to offer addresses from when none is named: the one where a host's address is in error, or the only one.
pub fn only_candidate(compilation: &Compilation) -> Result<SubnetId> {
    let model = compilation.model();
    let errors: FxHashSet<_> = compilation.diagnostics.iter().filter(|it| it.is_error()).map(|it| it.span).collect();
    let attachments = model.hosts.iter().flat_map(|device| &device.attachments);
    let held = model.addresses.holdings().iter().filter(|held| errors.contains(&held.address.span));
    let in_error: FxHashSet<_> = (attachments.filter(|it| errors.contains(&it.address.span)))
        .map(|it| it.subnet)
        .chain(held.filter_map(|held| model.addresses.subnet_holding(&held.vrf, held.address.addr())))
        .collect();
    let found = matching(model, |id, subnet| {
        *subnet.status != PrefixStatus::Container && (in_error.is_empty() || in_error.contains(&id))
    });
    match found[..] {
        [id] => Ok(id),
        [] => Err(Error::new("there is no subnet to offer an address from")),
        _ => Err(choose(model, "--next needs a subnet", &found)),
    }
}

fn matching(model: &Model, fits: impl Fn(SubnetId, &Subnet) -> bool) -> Vec<SubnetId> {
    (0..model.subnets.len()).map(SubnetId).filter(|&id| fits(id, &model[id])).collect()
}

pub(super) fn path(subnet: &Subnet) -> String {
    format!("{}/{}", subnet.origin.dc, subnet.origin.name)
}

fn choose(model: &Model, why: &str, candidates: &[SubnetId]) -> Error {
    let listed = candidates.iter().take(LISTED).map(|&id| format!("\n  {}  {}", path(&model[id]), *model[id].prefix));
    let more = if candidates.len() > LISTED { "\n  and more, which `infragen ips` lists" } else { "" };
    Error::new(format!("{why}; name one of:{}{more}", listed.collect::<String>()))
}
