use crate::base::diagnostic::prelude::*;

rule! {
    /// A value is not an IP address, or not a host number.
    ///
    /// Host names are not addresses: Kea refuses them. Octets with leading zeros are refused because some tools
    /// read them as octal.
    Error in Values "invalid-address"
}
