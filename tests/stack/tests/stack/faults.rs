//! An apply that fails part-way, or is interrupted, loses no allocated address when it is run again.
//! The change under way is the dangerous one: an address moves to a new NIC, and the old NIC is deleted.

use infragen_stack::{Address, Fault, Scenario, Trigger};

use crate::{BOOTED_HOST, nic};

const MOVE_OF_THE_ADDRESS: Trigger = Trigger("PATCH", "ipam/ip-addresses/");

#[test]
fn failures_at_each_step_lose_no_address() {
    let (s, held) = host_with_a_new_card();
    let new_interface = Trigger("POST", "dcim/interfaces/");
    let old_interface = Trigger("DELETE", "dcim/interfaces/");
    // The move is refused twice: what the first failure saves in the state orders the second run.
    for trigger in [new_interface, MOVE_OF_THE_ADDRESS, MOVE_OF_THE_ADDRESS, old_interface] {
        s.apply_with_fault(trigger, Fault::Refuse).exits(1).says("injected fault");
        assert_eq!(s.netbox.primary("web1"), held, "after a refused {trigger:?}");
    }
    run_again(&s, &held);
}

#[test]
fn a_lost_answer_loses_no_address() {
    let (s, held) = host_with_a_new_card();
    s.apply_with_fault(MOVE_OF_THE_ADDRESS, Fault::LoseAnswer).exits(1).says("injected fault");
    run_again(&s, &held);
}

#[test]
fn an_interrupt_loses_no_address() {
    let (s, held) = host_with_a_new_card();
    s.apply_with_fault(Trigger("POST", "dcim/interfaces/"), Fault::Interrupt).says("Interrupt received");
    assert_eq!(s.netbox.interface_of(&held), "eno1", "the interrupt came too late to test anything");
    run_again(&s, &held);
}

/// The new card has another name and another MAC. With either in common, the old interface would be updated in place.
fn host_with_a_new_card() -> (Scenario, Address) {
    let s = Scenario::new();
    s.lan();
    s.device("web1", BOOTED_HOST);
    s.reality("web1", &["name: eno1, mac: \"a4:bb:6d:00:00:99\", physical: true, ips: [198.18.15.1/24]"]);
    s.apply();
    let held = s.netbox.primary("web1");
    s.reality("web1", &[&nic("enp1s0", &held.address)]);
    (s, held)
}

#[track_caller]
fn run_again(s: &Scenario, held: &Address) {
    s.apply();
    assert_eq!(&s.netbox.primary("web1"), held);
    assert_eq!(s.netbox.interface_of(held), "enp1s0");
    assert_eq!(s.netbox.interfaces("web1"), ["enp1s0"]);
}
