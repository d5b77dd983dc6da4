use crate::base::diagnostic::prelude::*;

rule! {
    /// A device joins a network that its dc does not have.
    ///
    /// A network is a file in the dc's `networks/` folder. `infragen rename network` renames one and mends its devices.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {net-198-18-15: 20}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 20}
    /// ```
    Error in References "unknown-network"
}
