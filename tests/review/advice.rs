//! Doing what a danger's `help` says makes the danger go. What needs Terraform is in the stack suite.

use infragen::{Memory, internal::Hazard};
use regex::Regex;
use serde_json::Value;

use crate::{
    case::Case,
    diff::{CASES, human, report},
    support::sandbox::Sandbox,
};

/// What a reader takes from a danger, besides its help.
struct Danger<'r> {
    unit: &'r str,
    subject: &'r str,
    commands: &'r [String],
}

/// Calls `follow` on the new side of every case that raises `hazard` with `advice` in its help, and gives it what the
/// pattern's groups caught.
#[track_caller]
fn goes_once_followed(hazard: Hazard, advice: &str, follow: impl Fn(&mut Case, &Danger, &[&str])) {
    let (advice, mut followed) = (Regex::new(advice).unwrap(), 0);
    for (case, told) in CASES.iter() {
        for danger in told.dangers.iter().filter(|it| it.code == hazard) {
            let Some(found) = advice.captures(&danger.help) else { continue };
            let mut case = case.clone();
            let (unit, subject, commands) = (danger.unit.as_ref().unwrap(), &danger.subject, &danger.commands);
            follow(
                &mut case,
                &Danger { unit, subject, commands },
                &found.iter().skip(1).map(|it| it.unwrap().as_str()).collect::<Vec<_>>(),
            );
            let report = report(&case.before, &case.after);
            let stays = report.dangers.iter().any(|it| it.code == hazard && it.subject == danger.subject);
            assert!(!stays, "{}\n{}", case.text, human(&report));
            followed += 1;
        }
    }
    assert!(followed > 0, "no {hazard:?} says {advice}");
}

/// Writes `line` into a file, at the top level or under the key `within`.
fn write(estate: &mut Memory, path: &str, within: Option<&str>, line: &str) {
    let mut file: Value = serde_saphyr::from_slice(&estate.0[path]).unwrap();
    let place = if let Some(key) = within { &mut file[key] } else { &mut file };
    place.as_object_mut().unwrap().extend(serde_saphyr::from_str::<serde_json::Map<_, _>>(line).unwrap());
    estate.0.insert(path.into(), serde_json::to_vec(&file).unwrap());
}

fn file_of(danger: &Danger) -> String {
    let (kind, name) = danger.subject.split_once(' ').unwrap_or(("device", danger.subject));
    format!("config/{}/{kind}s/{name}.yaml", danger.unit)
}

#[test]
fn a_key_that_a_danger_gives_can_be_written_as_it_stands() {
    goes_once_followed(Hazard::LooksRenamed, "`(renamed_from: .*?)` (?:to|in) `(.*?)`", |case, _, said| {
        write(&mut case.after, said[1], None, said[0]);
    });
    goes_once_followed(Hazard::AddressUnclaimed, "write `(.*?)` in `(.*?)`", |case, _, said| {
        write(&mut case.after, said[1], Some("networks"), said[0]);
    });
    for (hazard, within) in [
        (Hazard::Unpinned, Some("networks")),
        (Hazard::SubnetIdChanged, Some("dhcp")),
        (Hazard::PxeOn, None),
        (Hazard::PowerLost, None),
    ] {
        goes_once_followed(hazard, "`(.*?: .*?)`", |case, danger, said| {
            write(&mut case.after, &file_of(danger), within, said[0]);
        });
    }
}

#[test]
fn a_file_can_be_kept_to_retire_its_object() {
    goes_once_followed(Hazard::Destroyed, "keep the file with `(.*?)`", |case, danger, said| {
        let path = file_of(danger);
        case.after.0.insert(path.clone(), case.before.0[&path].clone());
        write(&mut case.after, &path, None, said[0]);
        // Where another host has claimed its name, that has to go too.
        case.after.0.values_mut().for_each(|file| {
            *file = String::from_utf8_lossy(file).replace(&format!("renamed_from: {}\n", danger.subject), "").into();
        });
    });
}

#[test]
fn a_restored_lock_puts_the_prune_off() {
    goes_once_followed(Hazard::PrunedEarly, "Restore `(.*?)`", |case, _, said| {
        case.after.0.insert(said[0].into(), case.before.0[said[0]].clone());
    });
}

#[test]
fn the_address_on_offer_is_clear_of_the_allocations() {
    goes_once_followed(Hazard::MayBeAllocated, "take a safe one", |case, danger, _| {
        let sandbox = Sandbox::empty();
        for (path, bytes) in case.after.0.iter() {
            sandbox.write(path, bytes);
        }
        let offered = sandbox.run(&danger.commands[0].split(' ').skip(1).collect::<Vec<_>>()).exits(0).stdout;
        let taken = format!("{}}}", danger.subject);
        for file in case.after.0.values_mut() {
            *file = String::from_utf8_lossy(file).replace(&taken, &format!("{}}}", offered.trim())).into();
        }
        assert!(report(&case.before, &case.after).dangers.iter().all(|it| it.code != Hazard::MayBeAllocated));
    });
}

#[test]
fn a_server_that_stays_can_be_kept_as_a_managed_address() {
    goes_once_followed(Hazard::ServerRemoved, "keep its address in `(.*?)`", |case, danger, said| {
        let path = format!("config/{}/{}", danger.unit, said[0]);
        case.after.0.insert(path, format!("- address: {}\n", danger.subject).into());
    });
}

#[test]
fn an_accepted_renumbering_moves_the_allocations_and_is_still_one_danger() {
    let mut checked = 0;
    for (Case { text, before, after, .. }, told) in CASES.iter() {
        for danger in told.dangers.iter().filter(|it| it.code != Hazard::MaskChanged) {
            if !danger.commands.iter().any(|command| command.starts_with("infragen accept")) {
                continue;
            }
            let sandbox = Sandbox::empty();
            for (path, bytes) in after.0.iter() {
                sandbox.write(path, bytes);
            }
            for command in &danger.commands {
                let words = shlex::split(command).unwrap();
                sandbox.run(&Vec::from_iter(words.iter().skip(1).map(String::as_str))).exits(0);
            }
            let mut accepted = after.clone();
            accepted.0.insert("config/accepted.yaml".into(), sandbox.read("config/accepted.yaml").into());
            let now = report(before, &accepted).dangers;
            let same = now.iter().find(|it| (it.code, &it.subject) == (danger.code, &danger.subject)).unwrap();
            assert!(same.message.contains("allocated anew") && same.commands.is_empty(), "{text}\n{}", same.message);
            assert_eq!(now.len(), told.dangers.len(), "{text}");
            checked += 1;
        }
    }
    assert!(checked > 1);
}

#[test]
fn a_command_names_units_that_the_new_side_has() {
    let unit = Regex::new(r"cd (environments/\S+)").unwrap();
    let mut checked = 0;
    for (Case { text, after, .. }, told) in CASES.iter() {
        for command in told.dangers.iter().flat_map(|danger| &danger.commands) {
            let files = infragen::render(after).unwrap().files;
            for found in unit.captures_iter(command) {
                assert!(files.contains_key(&format!("{}/terragrunt.hcl", &found[1])), "{text}\n{command}");
                checked += 1;
            }
        }
    }
    assert!(checked > 2);
}
