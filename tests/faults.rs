//! A render or an edit that is killed, raced or refused leaves no file half-written, and the next one mends the tree.

mod support;

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::{CommandExt, ExitStatusExt},
    },
    process::{Child, Command, Stdio},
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
    for (path, bytes) in files.iter() {
        estate.write(path, bytes);
    }
    estate
}

#[track_caller]
fn assert_mended(estate: &Sandbox, after: &Files) {
    estate.run(&["render"]).exits(0);
    assert!(estate.files() == *after, "the next render left something wrong");
}

const RENAME: [&str; 4] = ["rename", "network", "mgmt", "oob"];

/// An estate as it is, and as [`RENAME`] should leave it.
fn to_rename() -> (Files, Files) {
    let (estate, before, _) = stale();
    estate.run(&RENAME).exits(0);
    (before, estate.files())
}

/// Runs a command on a copy of `before`, and sends it `signal` as soon as it has changed the file `first`.
///
/// That is a race, so it is run again until the signal is seen to have gone while `last` was still unchanged.
fn signalled(before: &Files, args: &[&str], signal: i32, [first, last]: [&str; 2]) -> Sandbox {
    for _ in 0..200 {
        let estate = holding(before);
        let inode = |path| fs::metadata(estate.path(path)).ok().map(|file| file.ino());
        let (old_first, old_last) = (inode(first), inode(last));
        let mut run = estate.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut sender = ready_to_send(signal, &run);
        while inode(first) == old_first && run.try_wait().unwrap().is_none() {}
        if run.try_wait().unwrap().is_some() {
            sender.wait().unwrap();
            continue;
        }
        sender.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        // It closes its output once the signal has gone.
        std::io::read_to_string(sender.stdout.take().unwrap()).unwrap();
        let was_writing = inode(last) == old_last;
        sender.wait().unwrap();
        if run.wait().unwrap().signal() == Some(signal) && was_writing {
            return estate;
        }
    }
    panic!("no signal came while {args:?} was writing");
}

/// A shell that sends the signal when it is given a line. Starting one takes longer than the writes do.
fn ready_to_send(signal: i32, to: &Child) -> Child {
    let script = format!("read line && kill -{signal} {}; exec >&-", to.id());
    Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

const RENDERED: [&str; 2] = ["infragen.lock", "generated/au/syd1/device.prodnxsr0014.tf"];
const RENAMED: [&str; 2] = ["config/au/syd1/devices/h100.yaml", "config/au/syd1/networks/mgmt.yaml"];
const KILL: i32 = 9;

#[test]
fn a_killed_render_leaves_each_file_old_or_new() {
    let (_, before, after) = stale();
    let estate = signalled(&before, &["render"], KILL, RENDERED);
    let left = estate.files();
    let [first, last] = RENDERED;
    assert!(left[first] == after[first] && left.contains_key(last), "the kill came between two writes");
    for path in before.keys().chain(after.keys()) {
        assert!([before.get(path), after.get(path)].contains(&left.get(path)), "{path} is neither old nor new");
    }
    assert_mended(&estate, &after);
}

#[test]
fn ctrl_c_and_its_like_wait_for_the_last_file() {
    let (_, before, after) = stale();
    assert!(signalled(&before, &["render"], 2, RENDERED).files() == after);
    let (before, after) = to_rename();
    for signal in [1, 2, 15] {
        assert!(signalled(&before, &RENAME, signal, RENAMED).files() == after, "signal {signal}");
    }
}

#[test]
fn a_killed_edit_is_undone_unless_someone_has_taken_over() {
    let (before, after) = to_rename();
    let estate = signalled(&before, &RENAME, KILL, RENAMED);
    let mut left = estate.files();
    assert!(estate.run(&["check"]).exits(1).stderr.contains("an edit has not ended"));
    estate.run(&RENAME).exits(0);
    assert!(estate.files() == after);

    left.get_mut(RENAMED[0]).unwrap().extend(b"# Mended by hand.\n");
    let estate = holding(&left);
    estate.run(&["render"]).exits(1);
    left.retain(|path, _| !path.contains(".infragen-tmp"));
    assert!(estate.files() == left);
}

#[test]
fn a_journal_leads_nowhere_but_to_the_estates_own_files() {
    let estate = Sandbox::small();
    for path in ["mine.txt", "config/../mine.txt"] {
        let step = |path| serde_json::json!({"path": path, "before": [120], "after": null});
        estate.write(".infragen-tmp-journal", serde_json::json!([step(path)]).to_string());
        assert!(estate.run(&["render"]).exits(2).stderr.contains("not the journal of an edit"));
    }
}

#[test]
fn what_a_killed_render_staged_is_swept_up() {
    let (estate, _, after) = stale();
    estate.write("generated/au/syd1/.infragen-tmpAbC123", "# Code gen");
    for folder in ["", "config/", "config/au/syd1/reality/", "config/eu/ams1/devices/", "schemas/"] {
        estate.write(&format!("{folder}.infragen-tmpAbC123"), "");
    }
    estate.write(".infragen-tmp-journalAbC123", "[");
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

/// Runs a command while a folder may not be written to, requires that no file changes, and gives what it said.
#[track_caller]
fn with_read_only(estate: &Sandbox, folder: &str, args: &[&str]) -> String {
    const NOBODY: u32 = 65534;
    let before = estate.files();
    // Root may write anywhere, so it hands the estate and a copy of the binary to someone who may not.
    let tools = Sandbox::empty();
    let mut command = estate.command(args);
    if fs::metadata(tools.root()).unwrap().uid() == 0 {
        Run::of(Command::new("cp").arg(command.get_program()).arg(tools.root())).exits(0);
        Run::of(Command::new("chown").args(["-R", &NOBODY.to_string()]).args([estate.root(), tools.root()])).exits(0);
        command = Command::new(tools.path("infragen"));
        command.args(args).current_dir(estate.root()).uid(NOBODY);
    }
    let set_mode = |mode| fs::set_permissions(estate.path(folder), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let refused = Run::of(&mut command);
    set_mode(0o755);
    assert!(estate.files() == before);
    refused.exits(2).stderr
}

#[test]
fn a_read_only_folder_changes_nothing() {
    let (estate, _, after) = stale();
    let said = with_read_only(&estate, "generated/global/catalog", &["render"]);
    assert!(said.contains("cannot write generated/global/catalog/roles.tf: Permission denied"), "{said}");
    assert_mended(&estate, &after);
}

#[test]
fn a_file_that_cannot_be_removed_takes_back_the_others() {
    let estate = Sandbox::small();
    estate.write("config/au/mel1/networks/mgmt.yaml", "subnet: au/syd1/net-198-18-15\n");
    let said = with_read_only(&estate, "config/au/syd1/devices", &["rename", "device", "prodnxsr0014", "au/mel1/web1"]);
    assert!(said.contains("cannot remove") && !estate.exists("config/au/mel1/devices"), "{said}");

    estate.write("config/au/mel1/devices/db1.yaml", "role: r\nmodel_hint: m\n");
    estate.run(&["render"]).exits(0);
    estate.write("generated/au/mel1/old.tf", estate.read("generated/au/mel1/device.db1.tf"));
    estate.replace("config/au/syd1/devices/prodnxsr0014.yaml", "15.14", "15.41");
    assert!(with_read_only(&estate, "generated/au/mel1", &["render"]).contains("cannot remove"));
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
