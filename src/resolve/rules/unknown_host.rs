use crate::base::diagnostic::prelude::*;

rule! {
    /// A cable or a VM's `host` names a device that its dc does not have.
    ///
    /// A device is named by its file in the dc's `devices/`. Neither reaches into another dc, whose state is its own.
    Error in References "unknown-host"
}
