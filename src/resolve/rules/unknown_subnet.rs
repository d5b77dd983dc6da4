use crate::base::diagnostic::prelude::*;

rule! {
    /// A network names a subnet that does not exist.
    ///
    /// A subnet is named by its file in the dc's `subnets/` folder. Another dc's is written `region/dc/name`.
    Error in References "unknown-subnet"
}
