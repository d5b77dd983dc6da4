use crate::base::diagnostic::prelude::*;

rule! {
    /// Something under `config/` looks like input, and is not read.
    ///
    /// It is a file with the keys of its folder and no `.yaml` at the end of its name, such as `devices/WEB1` or
    /// `devices/web1.example.net`; or it should be a folder, and is a broken link. What it declares is left out, and
    /// destroyed if it was applied before. To set a file aside, start its name with `.` or add `.bak`.
    Warning in Shape "ignored-file"
}

pub fn without_extension(file: Span, path: &str, noun: &str) -> Diagnostic {
    RULE.at(file, format!("`{path}` reads like a {noun} file, and is ignored")).help("add `.yaml` to its name")
}

pub fn not_a_folder(file: Span, path: &str) -> Diagnostic {
    RULE.at(file, format!("`{path}` leads to no folder, and is ignored"))
        .help("mend the link; where git checks links out as files, set `core.symlinks`")
}
