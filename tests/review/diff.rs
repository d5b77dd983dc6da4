use std::sync::LazyLock;

use infragen::{
    Memory,
    internal::{self as diff, Compared, Diff, Hazard},
};

use crate::{case::Case, support::sandbox::Sandbox};

const TOPICS: [&str; 13] = [
    "hosts",
    "addresses",
    "handovers",
    "outages",
    "subnets",
    "dhcp",
    "dhcp6",
    "units",
    "targets",
    "site",
    "ports",
    "groups",
    "alike",
];

#[track_caller]
pub fn report(before: &Memory, after: &Memory) -> Diff {
    match diff::compare(before, after).unwrap() {
        Compared::Diff(report) => report,
        Compared::InvalidBefore(invalid) | Compared::InvalidAfter(invalid) => panic!("{:#?}", invalid.findings()),
    }
}

pub fn human(report: &Diff) -> String {
    anstream::adapter::strip_str(&diff::human(report, "HEAD")).to_string()
}

/// Every case with its report, worked out once for all the tests.
pub static CASES: LazyLock<Vec<(Case, Diff)>> = LazyLock::new(|| {
    let reviewed = |case: Case| {
        let report = report(&case.before, &case.after);
        (case, report)
    };
    TOPICS.into_iter().flat_map(Case::all_in).map(reviewed).collect()
});

fn cases() -> impl Iterator<Item = Case> {
    CASES.iter().map(|(case, _)| case.clone())
}

#[test]
fn each_edit_is_put_in_words() {
    for topic in TOPICS {
        let told = |case: &Case| format!("=== {}\n>>>\n{}\n", case.text, human(&report(&case.before, &case.after)));
        insta::assert_snapshot!(topic, Case::all_in(topic).iter().map(told).collect::<String>());
    }
}

#[test]
fn an_estate_does_not_differ_from_itself() {
    for Case { text, mut after, .. } in cases() {
        after.0.retain(|path, _| !path.ends_with("/imports.tf"));
        assert_eq!(human(&report(&after, &after)), "No changes against HEAD.\n", "{text}");
    }
}

#[test]
fn a_first_commit_adds_every_resource_and_endangers_only_running_hosts() {
    for Case { text, after, .. } in cases() {
        let report = report(&Memory::default(), &after);
        let files = infragen::render(&after).unwrap().files;
        let declared = files.values().flat_map(|text| text.lines()).filter(|line| line.starts_with("resource "));
        let added = report.units.iter().map(|unit| unit.add.len() + unit.import.len());
        assert_eq!(added.sum::<usize>(), declared.count(), "{text}");
        assert!(report.dangers.iter().all(|it| it.code == Hazard::AddressUnclaimed), "{text}\n{}", human(&report));
    }
}

#[test]
fn every_danger_has_a_case_a_way_out_and_a_page() {
    let dangers: Vec<_> = CASES.iter().flat_map(|(_, report)| &report.dangers).collect();
    assert!(dangers.iter().all(|danger| !danger.help.is_empty()));
    for hazard in Hazard::ALL {
        assert!(dangers.iter().any(|danger| danger.code == *hazard), "no case raises {hazard:?}");
        let page = Sandbox::empty().run(&["explain", hazard.code()]).exits(0).stdout;
        assert!(page.starts_with(&format!("### {} (danger)\n\n", hazard.code())), "{page}");
    }
}

#[test]
fn markdown_keeps_text_as_text_and_json_lists_every_resource() {
    let Case { before, after, .. } = &Case::all_in("formats")[0];
    let report = report(before, after);
    insta::assert_snapshot!("markdown", diff::markdown(&report, "origin/main"));
    insta::assert_snapshot!("json", serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn a_comment_is_cut_to_what_github_takes() {
    let hosts: String = (0..3000).map(|host| format!("--- given devices/host{host}x\nserial: s{host}\n")).collect();
    let Case { before, after, .. } = Case::of(&format!("many\n{hosts}--- delete /config/au/syd1/devices/"));
    let comment = diff::markdown(&report(&before, &after), "HEAD");
    assert!(comment.len() < 65_536 && comment.contains("3002 dangers") && comment.contains("Cut short"));
    assert!(comment.contains("| au/syd1 |"));
}

#[test]
fn a_comment_shortens_dangers_and_drops_none() {
    let long = "x".repeat(50);
    let hosts = |kind, body| {
        (0..700)
            .map(|host| format!("--- given devices/{kind}{host}{long}\n{body}").replace("'N'", &(host + 1).to_string()))
            .collect::<String>()
    };
    let Case { before, after, .. } = Case::of(&format!(
        "many\n{}{}--- given subnets/big\nprefix: 10.0.0.0/21\n--- given networks/big\nsubnet: big\n\
         --- write subnets/big\nprefix: 10.8.0.0/21\n--- delete /config/au/syd1/devices/gone\n\
         --- write subnets/lan\n{{prefix: 198.18.15.0/24, router: 254}}",
        hosts("gone", "networks: {big: 'N'}\n"),
        hosts("stays", "networks: {big: ''}\n"),
    ));
    let comment = diff::markdown(&report(&before, &after), "HEAD");
    assert!(comment.len() < 65_536);
    for words in
        ["**700 dangers** (`destroyed`): gone0x", "to 10.8.0.0/21", "commands are too long", "DHCP is turned off"]
    {
        assert!(comment.contains(words), "{words}");
    }
}

#[test]
fn an_invalid_side_is_named() {
    let Case { before, after, .. } = Case::of("typo\n--- write devices/web1\nnetwroks: {}");
    assert!(matches!(diff::compare(&before, &after).unwrap(), Compared::InvalidAfter(_)));
    assert!(matches!(diff::compare(&after, &before).unwrap(), Compared::InvalidBefore(_)));
}

#[test]
fn an_estate_that_was_never_rendered_has_pruned_nothing() {
    let Case { mut before, after, .. } = Case::of("unrendered\n--- delete /config/au\n--- prune");
    before.0.remove("infragen.lock");
    let codes: Vec<_> = report(&before, &after).dangers.iter().map(|danger| danger.code).collect();
    assert_eq!(codes, [Hazard::DcRemoved]);
}

#[test]
fn a_comment_draws_the_racks_and_the_cables_that_change() {
    let told = |case: &Case| {
        format!("=== {}\n>>>\n{}\n", case.text, diff::markdown(&report(&case.before, &case.after), "HEAD"))
    };
    insta::assert_snapshot!("pictures", Case::all_in("pictures").iter().map(told).collect::<String>());
}

#[test]
fn a_rare_change_outlives_thousands_of_others_in_a_comment() {
    let hosts = |verb: &str, serial: &str| {
        let file = |n| format!("--- {verb} devices/host{n}\n{{role: r, extends: srv, serial: {serial}{n}}}\n");
        (0..3000).map(file).collect::<String>()
    };
    let preset =
        |verb: &str, mtu| format!("--- {verb} presets/srv\n{{model_hint: m, interfaces: {{bond0: {{mtu: {mtu}}}}}}}\n");
    let Case { before, after, .. } = Case::of(&format!(
        "many\n{}{}{}{}--- given devices/zz\n--- write devices/zz\nstatus: failed",
        hosts("given", "old"),
        preset("given", 1500),
        hosts("write", "new"),
        preset("write", 9000)
    ));
    let comment = diff::markdown(&report(&before, &after), "HEAD");
    let items = Vec::from_iter(comment.lines().filter(|line| line.starts_with("- ")));
    assert_eq!(
        items[..2],
        ["- **zz**: status active to failed", r"- **host\[0-2999\] (3000 in all)**: bond0 mtu 1500 to 9000"]
    );
    assert!(comment.len() < 65_536 && comment.contains("serial old0 to new0") && comment.contains("Cut short"));
}
