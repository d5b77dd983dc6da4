use crate::base::diagnostic::prelude::*;

rule! {
    /// A file is not YAML, or uses YAML that has no meaning here, such as a custom `!tag`.
    ///
    /// The usual causes are a tab in the indentation, a missing space after `:`, and unquoted text that holds `: `.
    /// The rest of the file is checked once it parses.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// description: note: do not reboot
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// description: "note: do not reboot"
    /// ```
    Error in Shape "invalid-yaml"
}
