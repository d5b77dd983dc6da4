use crate::base::diagnostic::prelude::*;

rule! {
    /// A subnet's `prefix` is not a network address with a mask.
    ///
    /// `198.18.15.5/24` has host bits set. NetBox refuses it and Kea takes it as a second subnet. Either the address
    /// or the mask is wrong, so infragen does not guess.
    Error in Values "invalid-prefix"
}
