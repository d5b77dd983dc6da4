//! The pipeline that `init --ci` writes. Its logic is one script, and each host has a few calls and a file that starts it.

use crate::{
    Error, Result,
    base::value::quoted,
    hcl::File,
    model::{Model, state::LOCAL},
};

#[derive(Clone, Copy)]
pub enum CiHost {
    GitHub,
    GitLab,
}

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/ci/", $name))
    };
}

/// The scripts, which go in the estate.
pub fn scripts(host: CiHost) -> [File; 2] {
    let calls = match host {
        CiHost::GitHub => ("ci/github.sh", template!("github.sh")),
        CiHost::GitLab => ("ci/gitlab.sh", template!("gitlab.sh")),
    };
    [("ci/pipeline.sh", template!("pipeline.sh")), calls]
        .map(|(path, text)| File { path: path.into(), text: text.into() })
}

/// The file that the host reads, by its path from the repository's top. `folder` leads from there to the estate.
pub fn workflow(host: CiHost, folder: &str) -> Result<File> {
    if !folder.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c)) {
        let rule = "letters, digits, `-`, `_` and `.`";
        return Err(Error::new(format!(
            "the way to the estate, {}, goes in a command, so it may have only {rule}",
            quoted(folder)
        )));
    }
    let (path, text) = match host {
        CiHost::GitHub => (".github/workflows/infragen.yml", template!("github.yml")),
        CiHost::GitLab => (".gitlab-ci.yml", template!("gitlab.yml")),
    };
    Ok(File { path: path.into(), text: text.replace("bash ./ci/", &format!("bash ./{folder}ci/")) })
}

/// A runner starts from a fresh checkout, so it would apply from an empty state each time.
pub fn has_local_state(model: &Model) -> bool {
    model.settings.state.as_ref().is_some_and(|state| **state.backend == *LOCAL.name)
}
