use crate::base::diagnostic::prelude::*;

rule! {
    /// A device joins a network that its dc does not have.
    ///
    /// A network is a file in the dc's `networks/` folder. `infragen rename network` renames one and mends its devices.
    Error in References "unknown-network"
}
