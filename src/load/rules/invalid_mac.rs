use crate::base::diagnostic::prelude::*;

rule! {
    /// A value is not a 48-bit MAC address.
    ///
    /// Colons, dashes, dots or no separator all do, in either case.
    Error in Values "invalid-mac"
}
