use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An address's mask is not its subnet's.
    ///
    /// NetBox would take it, and the host would be provisioned with the wrong mask. Leave the mask out and the
    /// address follows its subnet. A managed address may also be a /32 or /128.
    Error in Values "mask-mismatch"
}

pub fn require_same(written: Spanned<Address>, subnet: &Subnet) -> Result<(), Diagnostic> {
    let (Address { ip, mask }, right) = (*written, subnet.prefix.prefix_len());
    match mask {
        Some(mask) if mask != right => Err(RULE
            .at(written.span, format!("{ip} has the mask /{mask}, but {} is a /{right}", subnet.origin.name))
            .also(subnet.prefix.span, "the subnet")
            .help(format!("write `{ip}/{right}`, or leave the mask out"))),
        _ => Ok(()),
    }
}
