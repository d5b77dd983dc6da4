use crate::base::diagnostic::prelude::*;

rule! {
    /// A MAC has `x` in place of digits, as in `a4:bb:6d:xx:xx:xx`.
    ///
    /// The device renders as if it had no MAC, so the boot service cannot find it. Put in the real one.
    Warning in Values "redacted-mac"
}

pub fn explain(text: &str) -> Invalid {
    Invalid::new(format!("{} is a placeholder, so no MAC is recorded", quoted(text))).help("put in the real MAC")
}
