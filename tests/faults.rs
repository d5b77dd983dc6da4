//! A render that is killed, raced or refused leaves no file half-written, and the next one mends the tree.

mod support;

use std::{
    collections::BTreeMap,
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    process::{Command, Stdio},
    time::Instant,
};

use support::sandbox::{Run, Sandbox};

type Files = BTreeMap<String, Vec<u8>>;

/// An estate whose output is stale, as it is and as a render should leave it.
fn stale() -> (Sandbox, Files, Files) {
    let estate = Sandbox::small();
    let write_hosts = |range: std::ops::Range<u32>, role: &str| {
        for host in range {
            let text = format!("role: {role}\nmodel_hint: m\nnetworks: {{mgmt: 198.18.15.{host}}}\n");
            estate.write(&format!("config/au/syd1/devices/h{host}.yaml"), text);
        }
    };
    write_hosts(20..100, "old");
    estate.run(&["render"]).exits(0);
    estate.write("generated/au/syd1/mine.tf", "# Hand-written.\n");
    write_hosts(20..150, "new");
    estate.remove("config/au/syd1/devices/prodnxsr0014.yaml");
    let before = estate.files();
    let finished = holding(&before);
    finished.run(&["render"]).exits(0);
    (estate, before, finished.files())
}

fn holding(files: &Files) -> Sandbox {
    let estate = Sandbox::empty();
    files.iter().for_each(|(path, bytes)| estate.write(path, bytes));
    estate
}

#[track_caller]
fn assert_mended(estate: &Sandbox, after: &Files) {
    estate.run(&["render"]).exits(0);
    assert!(estate.files() == *after, "the next render left something wrong");
}

#[test]
fn a_killed_render_leaves_each_file_old_or_new() {
    let (first, before, after) = stale();
    let started = Instant::now();
    first.run(&["render"]).exits(0);
    let whole_run = started.elapsed();
    for step in 0..20 {
        let estate = holding(&before);
        let mut render = estate.command(&["render"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * (10 + step) / 28);
        render.kill().unwrap();
        render.wait().unwrap();
        let left = estate.files();
        for path in before.keys().chain(after.keys()) {
            assert!([before.get(path), after.get(path)].contains(&left.get(path)), "{path} is neither old nor new");
        }
        assert_mended(&estate, &after);
    }
}

#[test]
fn what_a_killed_render_staged_is_swept_up() {
    let (estate, _, after) = stale();
    estate.write("generated/au/syd1/.infragen-tmpAbC123", "# Code gen");
    estate.write(".infragen-tmpAbC123", "");
    assert_mended(&estate, &after);
}

#[test]
fn renders_at_once_take_turns() {
    let (estate, _, after) = stale();
    let renders: Vec<_> = (0..4).map(|_| estate.command(&["render"]).stdout(Stdio::piped()).spawn().unwrap()).collect();
    let outputs: Vec<_> = renders.into_iter().map(|render| render.wait_with_output().unwrap()).collect();
    assert!(outputs.iter().all(|output| output.status.success()));
    assert_eq!(outputs.iter().filter(|output| output.stdout.starts_with(b"Up to date")).count(), 3);
    assert!(estate.files() == after);
}

#[test]
fn a_read_only_folder_changes_nothing() {
    const NOBODY: u32 = 65534;
    let (estate, before, after) = stale();
    // Root may write anywhere, so it hands the estate and a copy of the binary to someone who may not.
    let tools = Sandbox::empty();
    let mut render = estate.command(&["render"]);
    if fs::metadata(estate.root()).unwrap().uid() == 0 {
        Run::of(Command::new("cp").arg(render.get_program()).arg(tools.root())).exits(0);
        Run::of(Command::new("chown").args(["-R", &NOBODY.to_string()]).args([estate.root(), tools.root()])).exits(0);
        render = Command::new(tools.path("infragen"));
        render.arg("render").current_dir(estate.root()).uid(NOBODY);
    }
    let set_mode =
        |mode| fs::set_permissions(estate.path("generated/global/catalog"), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let refused = Run::of(&mut render);
    set_mode(0o755);
    assert!(refused.exits(2).stderr.contains("cannot write generated/global/catalog/roles.tf: Permission denied"));
    assert!(estate.files() == before);
    assert_mended(&estate, &after);
}

/// A limit on file size stands in for a full disk, which takes root to make. The stack suite fills a real one.
#[test]
fn a_write_that_fails_part_way_changes_nothing() {
    let (estate, before, after) = stale();
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" render", env!("CARGO_BIN_EXE_infragen")])
        .current_dir(estate.root());
    assert!(Run::of(&mut limited).exits(2).stderr.contains("File too large"));
    assert!(estate.files() == before);
    assert_mended(&estate, &after);
}
