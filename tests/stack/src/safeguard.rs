//! Taking a safeguard out of infragen's output, to show that a scenario fails without it.

use crate::Estate;

#[derive(Clone, Copy, Debug)]
pub enum Safeguard {
    /// What makes allocations wait for their subnet's fixed addresses.
    Barrier,
    CreateBeforeDestroy,
    /// What defers a dc's lookups until the catalogue has been applied.
    Gates,
    MovedBlocks,
    /// `infragen.lock`, which keeps catalogue entries that are no longer used.
    Lock,
}

impl Safeguard {
    /// Call it after each render.
    pub fn take_out(self, estate: &Estate) {
        let edit: fn(&str) -> String = match self {
            Self::Barrier => |block| {
                let header = block.lines().find(|line| line.starts_with("resource ")).unwrap_or_default();
                if header.contains("_fixed_addresses\"") { format!("\n{header}\n}}\n") } else { block.to_owned() }
            },
            Self::CreateBeforeDestroy => |block| {
                block.split_inclusive('\n').filter(|line| !line.trim().starts_with("create_before_destroy")).collect()
            },
            Self::Gates => {
                |block| block.split_inclusive('\n').filter(|line| !line.contains("[terraform_data.lookup_")).collect()
            }
            Self::MovedBlocks => |block| if block.contains("\nmoved {\n") { String::new() } else { block.to_owned() },
            Self::Lock => return estate.remove("infragen.lock"),
        };
        for file in estate.files("generated").iter().filter(|file| file.ends_with(".tf")) {
            estate.write(file, &estate.read(file).split_inclusive("\n}\n").map(edit).collect::<String>());
        }
    }
}
