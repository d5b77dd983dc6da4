use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A VM runs on a device that is in another cluster.
    ///
    /// NetBox wants a VM's `host` in the VM's cluster, and a device is in one at most: its own `cluster`, else that of its VMs.
    Error in References "cluster-conflict"
}

pub fn found(model: &Model, device: HostId, named: Span, own: &Spanned<Place<ClusterId>>) -> Diagnostic {
    let message = format!("{} is in another cluster, {}", model[device].origin.name, quoted(model.cluster_name(own)));
    RULE.at(named, message).also(own.span, "which it joins here")
}
