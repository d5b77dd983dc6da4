use std::net::IpAddr;

use crate::base::diagnostic::prelude::*;

rule! {
    /// A DHCP pool or an `allocate` range is reversed, leaves its subnet, or has a size that NetBox refuses.
    ///
    /// Both ends must be hosts of the subnet, so neither its network nor its broadcast address. NetBox before 4.6.1
    /// refuses a range of one address, and every NetBox one of over 2,147,483,647. So an IPv6 pool is a small
    /// part of its /64, such as `2001:db8::1:0` to `2001:db8::1:ffff`.
    Error in Plan "invalid-range"
}

pub fn end(number: &Spanned<HostNumber>, prefix: Spanned<Prefix>) -> Result<Spanned<IpAddr>, Diagnostic> {
    let hosts = prefix.hosts();
    number.within(*prefix).filter(|&ip| hosts.contains(ip)).map(|ip| number.span.holding(ip)).ok_or_else(|| {
        RULE.at(number.span, format!("`{}` is not a host of {}", **number, *prefix)).help(prefix.describe_hosts())
    })
}

pub fn between(start: Spanned<IpAddr>, stop: Spanned<IpAddr>) -> Result<Spanned<IpRange>, Diagnostic> {
    let range = IpRange { first: *start, last: *stop };
    let problem = if range.first > range.last {
        format!("the range starts at {}, above its stop", range.first)
    } else if range.size() == 1 {
        "the range holds one address, and NetBox wants at least two".into()
    } else if range.size() > i32::MAX as u128 {
        format!("the range holds more than the {} addresses that NetBox can count", i32::MAX)
    } else {
        return Ok(start.span.holding(range));
    };
    Err(RULE.at(start.span, problem).also(stop.span, format!("it stops at {}", range.last)))
}
