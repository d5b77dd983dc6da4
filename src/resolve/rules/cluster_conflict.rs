use crate::{base::diagnostic::prelude::*, load::Plain, model::*};

rule! {
    /// A VM runs on a device that is in another cluster.
    ///
    /// NetBox wants a VM's `host` in the VM's cluster, and a device is in one at most: its own `cluster`, else that of its VMs.
    Error in References "cluster-conflict"
}

pub fn found(device: &Host, named: Span, own: &Spanned<Plain>) -> Diagnostic {
    let message = format!("{} is in another cluster, {}", device.origin.name, quoted(&own.to_string()));
    RULE.at(named, message).also(own.span, "which it joins here")
}
