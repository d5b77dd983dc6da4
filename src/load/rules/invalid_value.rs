use crate::base::diagnostic::prelude::*;

rule! {
    /// A value is not one of those that its key takes.
    ///
    /// This covers booleans, numbers, statuses, roles, URLs, patterns and versions. The message lists what is allowed.
    Error in Values "invalid-value"
}
