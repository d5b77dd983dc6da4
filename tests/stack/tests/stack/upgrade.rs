//! A newer infragen on an unchanged estate plans no destroy: resource labels are a stored format.
//!
//! Each fixture is an estate, and what a release made of it for each provider. Never render one again. The first uses
//! every feature of the first release, and the second is the colo example.

use infragen_stack::{RunExt, Scenario, repository};

#[test]
fn todays_output_takes_over_from_the_first_release_with_provider_4() {
    take_over(&Scenario::new(), "first-release", "4.3.0", 3);
}

#[test]
fn todays_output_takes_over_from_the_first_release_with_provider_5() {
    take_over(&Scenario::new(), "first-release", "5.7.0", 3);
}

#[test]
fn todays_output_takes_over_from_the_second_release_with_provider_4() {
    take_over(&without_sites(), "second-release", "4.3.0", 7);
}

#[test]
fn todays_output_takes_over_from_the_second_release_with_provider_5() {
    take_over(&without_sites(), "second-release", "5.7.0", 7);
}

fn without_sites() -> Scenario {
    let s = Scenario::new();
    s.netbox.list("dcim/sites/").iter().for_each(|site| s.netbox.delete(&format!("dcim/sites/{}/", site["id"])));
    s
}

fn take_over(s: &Scenario, release: &str, provider: &str, devices: usize) {
    let fixture = repository().join("tests/stack/fixtures").join(release);
    s.copy_in(&fixture.join("config"));
    s.copy_in(&fixture.join(format!("provider-{provider}/.")));
    s.terragrunt(&["apply"]).run().succeeds();
    assert_eq!(s.netbox.list("dcim/devices/?has_primary_ip=true").len(), devices);
    let kea_names = || (s.kea.subnets().into_keys().collect::<Vec<_>>(), s.kea.client_classes().len());
    let before = (s.netbox.everything(), kea_names());

    let applied = s.apply();

    assert_eq!(applied.destroyed_addresses(), [""; 0]);
    assert_eq!((s.netbox.everything(), kea_names()), before);
}
