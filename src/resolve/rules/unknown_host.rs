use crate::base::diagnostic::prelude::*;

rule! {
    /// A cable, a stack, a `router_group` or a VM's `host` names a host, a circuit or a feed that its dc does not have.
    ///
    /// Each is named by its file, a circuit as `circuit/NAME` and a feed as `feed/NAME`. None reaches into another dc, whose
    /// state is its own.
    Error in References "unknown-host"
}
