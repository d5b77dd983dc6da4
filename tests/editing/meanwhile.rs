//! What people and other commands do while a command waits for NetBox.

use std::fs;

use crate::*;

#[test]
fn a_file_that_is_saved_meanwhile_is_never_written_over() {
    for (command, file) in [
        ("pin prodnxsr0015", syd1("devices/prodnxsr0015")),
        ("import", syd1("devices/prodnxsr0015")),
        ("pull", syd1("netbox-ips")),
    ] {
        let (estate, netbox) = (Sandbox::small(), applied::netbox());
        netbox.set(netbox.id("dcim/devices", "prodnxsr0015"), serde_json::json!({"serial": "S1"}));
        let (path, mut expected) = (estate.path(&file), estate.files());
        let saved = expected.entry(file.clone()).or_default();
        saved.extend(b"# Typed meanwhile.\n");
        let saved = saved.clone();
        netbox.meanwhile(move || fs::write(path, saved).unwrap());
        assert_holds(
            &netbox.run(&estate, command).exits(2).stderr,
            &[&format!("{file} has changed since it was read")],
        );
        assert!(estate.files() == expected, "{command}");
        netbox.run(&estate, command).exits(0);
    }
}

#[test]
fn no_command_holds_the_lock_while_it_waits() {
    for command in ["pin prodnxsr0015", "import", "adopt", "pull", "pull --check"] {
        let (estate, netbox) = (Sandbox::small(), applied::netbox());
        let (root, (say, hear)) = (fs::File::open(estate.root()).unwrap(), std::sync::mpsc::channel());
        netbox.meanwhile(move || say.send(root.try_lock().is_ok() && root.unlock().is_ok()).unwrap());
        netbox.run(&estate, command);
        assert!(hear.try_recv().unwrap(), "{command}");
    }
}

#[test]
fn a_command_that_waits_for_the_lock_says_so() {
    use std::io::BufRead;

    let estate = Sandbox::small();
    let root = fs::File::open(estate.root()).unwrap();
    root.lock().unwrap();
    let piped = std::process::Stdio::piped;
    let mut render = estate.command(&["render"]).stdout(piped()).stderr(piped()).spawn().unwrap();
    let said = std::io::BufReader::new(render.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_holds(&said, &["Waiting for another infragen"]);
    root.unlock().unwrap();
    assert!(render.wait_with_output().unwrap().status.success());
}
