//! Taking a safeguard out of infragen's output, to show that a scenario fails without it.

use crate::Estate;

#[derive(Clone, Copy, Debug)]
pub enum Guard {
    /// What makes allocations wait for their subnet's fixed addresses.
    Barrier,
    CreateBeforeDestroy,
    MovedBlocks,
    /// `infragen.lock`, which keeps catalogue entries that are no longer used.
    Lock,
}

impl Guard {
    /// Call it after each render.
    pub(crate) fn take_out(self, estate: &Estate) {
        let edit: fn(&str) -> String = match self {
            Self::Barrier => |block| {
                let header = block.lines().find(|line| line.starts_with("resource ")).unwrap_or_default();
                if header.contains("_fixed_addresses\"") { format!("\n{header}\n}}\n") } else { block.to_owned() }
            },
            Self::CreateBeforeDestroy => |block| {
                block.split_inclusive('\n').filter(|line| !line.trim().starts_with("create_before_destroy")).collect()
            },
            Self::MovedBlocks => |block| if block.contains("\nmoved {\n") { String::new() } else { block.to_owned() },
            Self::Lock => return estate.remove("infragen.lock"),
        };
        for file in estate.files("generated").iter().filter(|file| file.ends_with(".tf")) {
            estate.write(file, &estate.read(file).split_inclusive("\n}\n").map(edit).collect::<String>());
        }
    }
}
