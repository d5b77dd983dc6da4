use crate::base::diagnostic::prelude::*;

rule! {
    /// `client_classes` names a class that the dc does not have.
    ///
    /// Kea would take it and match no client. A class is a file in the dc's `classes/` folder, or one of Kea's own,
    /// such as `KNOWN`.
    Error in References "unknown-class"
}
