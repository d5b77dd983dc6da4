use crate::base::diagnostic::prelude::*;

rule! {
    /// A subnet, network, device, class or reality file holds nothing, or only comments.
    ///
    /// Reading it as "no such object" would destroy a live one after a bad save. Fill the file in or delete it.
    /// `managed-ips.yaml` and `infragen.yaml` may be empty.
    Error in Shape "empty-file"
}

pub fn found(file: Span) -> Diagnostic {
    RULE.at(file, "the file is empty").help("fill it in, or delete it")
}
