//! Renders on real file systems of awkward kinds: one that fills up, and one that ignores case.

use infragen_stack::{Estate, Run, RunExt};

const TMPFS: &str = "mount -t tmpfs -o size=1m none ../disk";
const EXFAT: &str = "truncate -s 8M ../image; mkfs.exfat ../image; mount -t exfat-fuse -o loop ../image ../disk";

#[test]
fn a_full_disk_changes_nothing_and_the_next_render_mends_the_tree() {
    let e = rendered();
    (20..40).for_each(|octet| e.device(&format!("db{octet}"), &format!("networks: {{mgmt: 198.18.15.{octet}}}\n")));
    let before = contents(&e);
    // Room is left for a few of the new files, so the render fails part-way.
    let fill = "cat /dev/zero > ../filler || truncate -s -16K ../filler";
    on_disk(&e, TMPFS, &format!("{fill}; infragen render"))
        .exits(2)
        .says("cannot write ")
        .says("No space left on device");
    assert!(contents(&e) == before);

    on_disk(&e, TMPFS, "infragen render").succeeds().says("21 created");
    e.infragen(&["render", "--check"]).succeeds();
}

#[test]
fn a_name_that_changes_only_its_case_keeps_its_file() {
    let e = rendered();
    e.remove(&Estate::path("devices", "web1"));
    e.device("Web1", "renamed_from: web1\n");
    on_disk(&e, EXFAT, "infragen render").succeeds();
    assert!(e.exists("generated/au/syd1/device.Web1.tf"));
    e.infragen(&["render", "--check"]).succeeds();
}

#[test]
fn a_hand_written_file_is_in_the_way_under_another_case() {
    let e = rendered();
    e.write("generated/au/syd1/device.DB1.tf", "# Mine.\n");
    e.device("db1", "");
    let before = contents(&e);
    on_disk(&e, EXFAT, "infragen render").exits(1).says("file-in-the-way");
    assert!(contents(&e) == before);
}

fn rendered() -> Estate {
    let estate = Estate::new();
    estate.lan();
    estate.device("web1", "");
    estate.infragen(&["render"]).succeeds();
    estate
}

fn contents(estate: &Estate) -> Vec<(String, String)> {
    estate.files("").into_iter().map(|path| (estate.read(&path), path)).collect()
}

/// Moves the estate to a new file system, runs `script` in it there, and brings back what is left.
fn on_disk(estate: &Estate, mount: &str, script: &str) -> Run {
    let script = format!(
        "set -e; mkdir -p ../disk; {mount}; trap 'umount ../disk' EXIT
         mkdir ../disk/estate; cp -r . ../disk/estate; rm -r ./*
         (cd ../disk/estate; {script}) || status=$?
         cp -r ../disk/estate/. .; exit ${{status:-0}}"
    );
    // In a namespace of its own, no mount outlives the test.
    estate.command("unshare").args(["--mount", "sh", "-c", &script]).run()
}
