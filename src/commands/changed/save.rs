//! The folder from which `make plan-changed` and `make apply` learn what to run.

use std::{fs, path::Path};

use super::UnitScope;
use crate::{Error, Result};

/// Writes `units`, and for each of them `arguments` and perhaps `module/`.
pub fn save(scopes: &[UnitScope], folder: &Path) -> Result<()> {
    let write = |path: &Path, bytes: &[u8]| {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(path, bytes)).map_err(Error::io("write", path.display()))
    };
    if let Some(used) = scopes.iter().map(|scope| folder.join(&scope.unit)).find(|own| own.exists()) {
        return Err(Error::new(format!("{} is there already; name an empty folder", used.display())));
    }
    for UnitScope { unit, targets, module, .. } in scopes {
        let arguments: String = targets.iter().map(|target| format!("-target={target}\n")).collect();
        write(&folder.join(unit).join("arguments"), arguments.as_bytes())?;
        for (name, bytes) in module.iter().flatten() {
            write(&folder.join(unit).join("module").join(name), bytes)?;
        }
    }
    write(&folder.join("units"), scopes.iter().map(|scope| format!("{}\n", scope.unit)).collect::<String>().as_bytes())
}
