use std::net::IpAddr;

use ipnet::IpNet;

use crate::{base::diagnostic::prelude::*, model::*, resolve::rules::mask_mismatch};

rule! {
    /// An address is not in the subnet that it is given for.
    ///
    /// NetBox does not check this, so the host would be installed with an address that does not work. A managed
    /// address may lie outside every subnet if it has a mask of its own.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 198.18.51.20}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 198.18.15.20}
    /// ```
    Error in Plan "ip-outside-subnet"
}

/// A written address, with its subnet's mask.
pub fn host(written: Spanned<Address>, subnet: &Subnet) -> Result<IpNet, Diagnostic> {
    if !subnet.prefix.contains(&written.ip) {
        let message = format!("{} is outside {}", written.ip, subnet.prefix.value);
        return Err(RULE.at(written.span, message).also(subnet.prefix.span, "the network's subnet"));
    }
    mask_mismatch::require_same(written, subnet).map(|()| subnet.prefix.host(written.ip))
}

pub fn router(number: &Spanned<HostNumber>, prefix: Spanned<Prefix>) -> Result<Spanned<IpAddr>, Diagnostic> {
    number.within(*prefix).map(|ip| number.span.holding(ip)).ok_or_else(|| {
        let message = format!("the router `{}` is outside {}", number.value, prefix.value);
        RULE.at(number.span, message).help(prefix.describe_hosts())
    })
}

pub fn in_no_subnet(written: Spanned<Address>) -> Diagnostic {
    RULE.at(written.span, format!("{} is in no subnet, and has no mask of its own", written.ip))
        .help(format!("if the address is right, write `{}`", IpNet::from(written.ip)))
}

/// The address that a host number or an address stands for, with its subnet's mask.
pub fn numbered(written: Spanned<HostNumber>, subnet: &Subnet) -> Result<IpNet, Diagnostic> {
    if let HostNumber::Address(address) = *written {
        return host(written.span.holding(address), subnet);
    }
    written.within(*subnet.prefix).map(|ip| subnet.prefix.host(ip)).ok_or_else(|| {
        RULE.at(written.span, format!("{} has no host number {}", subnet.prefix.value, written.value))
            .also(subnet.prefix.span, "the network's subnet")
            .help(subnet.prefix.describe_hosts())
    })
}
