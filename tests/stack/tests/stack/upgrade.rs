//! A newer infragen on an unchanged estate plans no destroy: resource labels are a stored format.
//!
//! `fixtures/first-release` is an estate with the output that the first release made of it. Never render it again.

use infragen_stack::{RunExt, Scenario, repository};

#[test]
fn todays_output_destroys_nothing_that_the_first_release_made() {
    let s = Scenario::new();
    s.copy_in(&repository().join("tests/stack/fixtures/first-release/."));
    s.terragrunt(&["apply"]).run().succeeds();
    let before = s.netbox.everything();
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["db1", "web1"]);

    let applied = s.apply();

    assert!(applied.destroyed.is_empty(), "{:?}", applied.destroyed);
    assert!(s.netbox.everything().is_superset(&before));
}
