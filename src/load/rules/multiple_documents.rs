use crate::base::diagnostic::prelude::*;

rule! {
    /// A file holds a second YAML document.
    ///
    /// One file is one object, named by the file. Move what follows the `---` to a file of its own.
    Error in Shape "multiple-documents"
}

pub fn found(second: Span) -> Diagnostic {
    RULE.at(second, "a second YAML document starts here").help("give each object a file of its own")
}
