use crate::base::diagnostic::prelude::*;

rule! {
    /// A value is not a domain name.
    ///
    /// Kea would hand a malformed one to every client. Write an international name in its `xn--` form.
    Error in Values "invalid-domain"
}
