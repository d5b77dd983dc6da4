use crate::base::diagnostic::prelude::*;

rule! {
    /// The NetBox provider is version 6 or later.
    ///
    /// By its own guide to migrating, that is a rewrite in which addresses, cables, tags, VMs' interfaces and primary
    /// addresses all change. The output would not validate with it. Use 5.7.0.
    Error in Values "unsupported-provider"
}

pub const FIRST: Version = Version(6, 0, 0);

pub fn found(version: &Spanned<Version>, newest: Version) -> Diagnostic {
    RULE.at(version.span, format!("the output does not fit NetBox provider {}, which is a rewrite", version.value))
        .help(format!("write `{newest}`"))
}
