//! A newer infragen on an unchanged estate plans no destroy: resource labels are a stored format.
//!
//! `fixtures/first-release` is an estate that uses every feature of the first release, and what that release made of
//! it for each provider. Never render it again.

use infragen_stack::{RunExt, Scenario, repository};

#[test]
fn todays_output_takes_over_from_the_first_release_with_provider_4() {
    take_over("4.3.0");
}

#[test]
fn todays_output_takes_over_from_the_first_release_with_provider_5() {
    take_over("5.7.0");
}

fn take_over(provider: &str) {
    let s = Scenario::new();
    let fixture = repository().join("tests/stack/fixtures/first-release");
    s.copy_in(&fixture.join("config"));
    s.copy_in(&fixture.join(format!("provider-{provider}/.")));
    s.terragrunt(&["apply"]).run().succeeds();
    assert_eq!(s.netbox.texts("dcim/devices/?has_primary_ip=true", "name"), ["db1", "far1", "web1"]);
    let kea_names = || (s.kea.subnets().into_keys().collect::<Vec<_>>(), s.kea.client_classes().len());
    let before = (s.netbox.everything(), kea_names());

    let applied = s.apply();

    assert_eq!(applied.destroyed_addresses(), [""; 0]);
    assert_eq!((s.netbox.everything(), kea_names()), before);
}
