//! What a render does to the files that are already there.

mod support;

use std::{
    collections::BTreeSet,
    fs,
    os::unix::fs::{MetadataExt, symlink},
    process::Stdio,
};

use support::sandbox::Sandbox;

const DEVICE: &str = "config/au/syd1/devices/prodnxsr0014.yaml";
const DEVICE_TF: &str = "generated/au/syd1/device.prodnxsr0014.tf";

fn rendered() -> Sandbox {
    let estate = Sandbox::small();
    estate.run(&["render"]).exits(0);
    estate
}

#[test]
fn one_edit_touches_its_own_file_and_one_line_of_its_subnets() {
    let estate = rendered();
    let inodes = || {
        estate
            .files()
            .into_keys()
            .map(|path| (fs::metadata(estate.path(&path)).unwrap().ino(), path))
            .collect::<BTreeSet<_>>()
    };
    let (before, subnet) = (inodes(), estate.read("generated/au/syd1/subnet.net-198-18-15.tf"));
    estate.replace(DEVICE, "198.18.15.14", "198.18.15.41");
    let listed = "~ generated/au/syd1/device.prodnxsr0014.tf\n~ generated/au/syd1/subnet.net-198-18-15.tf\n";

    assert_eq!(
        estate.run(&["render", "--check"]).exits(1).stdout,
        format!("{listed}2 stale files. Run `infragen render`.\n")
    );
    assert_eq!(inodes(), before);
    assert!(estate.run(&["render"]).exits(0).stdout.starts_with(&format!("{listed}0 created, 2 changed, 0 removed")));
    assert_eq!(inodes().difference(&before).count(), 2);
    assert_eq!(estate.read("generated/au/syd1/subnet.net-198-18-15.tf"), subnet.replace("15-14,", "15-41,"));
    estate.run(&["render", "--check"]).exits(0);
}

#[test]
fn orphans_go_and_hand_written_files_stay() {
    let estate = rendered();
    let kept = [
        ("generated/au/syd1/extra.tf", "# Mine.\n".to_owned()),
        ("generated/au/syd1/device.old.tf.bak", estate.read(DEVICE_TF)),
        ("environments/au/syd1/.terraform.lock.hcl", String::new()),
        ("environments/au/syd1/.terragrunt-cache/x/device.old.tf", estate.read(DEVICE_TF)),
    ];
    for (path, text) in kept.iter() {
        estate.write(path, text);
    }
    estate.remove(DEVICE);
    assert!(estate.run(&["render"]).exits(0).stdout.contains(&format!("- {DEVICE_TF}\n")));
    assert!(!estate.exists(DEVICE_TF));
    for (path, text) in kept.iter() {
        assert_eq!(&estate.read(path), text);
    }
}

#[test]
fn the_catalogue_keeps_an_entry_until_it_is_pruned() {
    let estate = rendered();
    estate.replace(DEVICE, "roles::base", "roles::web");
    estate.run(&["render"]).exits(0);
    estate.replace(DEVICE, "roles::web", "roles::base");
    estate.run(&["render"]).exits(0);
    assert!(estate.read("generated/global/catalog/roles.tf").contains("roles::web"));
    assert!(!estate.read("generated/au/syd1/lookups.tf").contains("roles::web"));

    estate.run(&["render", "--check", "--prune"]).exits(1);
    estate.run(&["render", "--prune"]).exits(0);
    assert!(estate.files() == rendered().files());
}

#[test]
fn a_deleted_dc_keeps_its_providers_until_it_is_pruned() {
    let estate = rendered();
    let providers = estate.read("generated/au/syd1/providers.tf");
    estate.remove("config/au");
    estate.run(&["render"]).exits(0);
    assert_eq!(estate.read("generated/au/syd1/providers.tf"), providers);
    assert!(estate.exists("environments/au/syd1/terragrunt.hcl") && !estate.exists(DEVICE_TF));

    estate.run(&["render", "--prune"]).exits(0);
    assert!(!estate.exists("generated/au") && !estate.exists("environments/au"));
}

#[test]
fn kea_is_needed_from_the_first_scope_until_a_prune_after_the_last() {
    let estate = rendered();
    let uses_kea = || estate.read("generated/au/syd1/versions.tf").contains("kea");
    estate.replace("config/au/syd1/subnets/net-198-18-15.yaml", "enabled: true", "enabled: false");
    estate.run(&["render"]).exits(0);
    assert!(uses_kea() && !estate.read("generated/au/syd1/subnet.net-198-18-15.tf").contains("kea_subnet"));
    estate.run(&["render", "--prune"]).exits(0);
    assert!(!uses_kea());
}

#[test]
fn a_render_mends_merge_conflicts_and_keeps_both_sides_of_the_lock() {
    let estate = rendered();
    let (device, lock) = (estate.read(DEVICE_TF), estate.read("infragen.lock"));
    let conflict = |ours: &str, theirs: &str| format!("<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> topic\n");
    estate.write(DEVICE_TF, conflict(&device, "").replace('\n', "\r\n"));
    estate.write("infragen.lock", format!("{lock}{}", conflict("tag x\n", "tag y\n")));
    estate.run(&["render"]).exits(0);
    assert_eq!(estate.read(DEVICE_TF), device);
    assert_eq!(estate.read("infragen.lock"), format!("{lock}tag x\ntag y\n"));
}

#[test]
fn no_write_follows_a_link() {
    for link in ["generated", "generated/au", "environments/au/syd1", DEVICE_TF, "infragen.lock"] {
        let (estate, outside) = (rendered(), Sandbox::empty());
        fs::rename(estate.path(link), outside.path("moved")).unwrap();
        symlink(outside.path("moved"), estate.path(link)).unwrap();
        estate.replace(DEVICE, "roles::base", "roles::web");
        let before = (estate.files(), outside.files());
        assert!(estate.run(&["render"]).exits(1).stderr.contains(&format!("`{link}` is a symbolic link")));
        assert!((estate.files(), outside.files()) == before, "{link}");
    }
}

#[test]
fn generated_files_have_the_mode_of_any_new_file() {
    let estate = rendered();
    assert_eq!(fs::metadata(estate.path(DEVICE_TF)).unwrap().mode(), fs::metadata(estate.path(DEVICE)).unwrap().mode());
}

#[test]
fn the_root_is_found_from_below_or_named() {
    let estate = rendered();
    assert!(estate.command(&["check"]).current_dir(estate.path("generated/au")).output().unwrap().status.success());
    assert!(estate.run(&["-C", "generated", "check"]).exits(2).stderr.contains("no config/ folder"));
}

#[test]
fn a_closed_pipe_is_no_crash() {
    for args in [&["explain"][..], &["completions", "bash"], &["render"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Sandbox::small().command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{args:?}");
    }
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let estate = Sandbox::small();
    estate.replace(DEVICE, "pxe", "pxi");
    let is_styled = |variables: &[&str]| {
        estate
            .command(&["check"])
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_styled), [false, true, false]);
}
