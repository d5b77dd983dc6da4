//! `rename` and `release` of feeds, circuits, stacks, router groups, contexts and the parts of a host.

use infragen_stack::{Estate, Scenario};

fn site() -> Scenario {
    let s = Scenario::with_settings("kea: false\nproviders: {netbox: {version: 5.7.0}}\n");
    s.subnet(
        "lan",
        "prefix: 198.18.15.0/24\nrouter: 1\nranges: [{start: 100, stop: 150}]\n\
         router_group: {protocol: vrrp3, id: 15, members: {sw1/irb: 200, sw2/irb: 100}}\n",
    );
    s.device("pdu1", "power: {In: feed/a}\noutlets: {o1: {}}\n");
    s.device(
        "sw1",
        "power: {PSU1: pdu1/o1}\nservices: {ssh: tcp/22}\ninterfaces:\n  ae0: {type: lag}\n  \
         irb: {type: virtual, addresses: [198.18.15.2/24]}\n",
    );
    s.device(
        "sw2",
        "interfaces:\n  e1: {lag: sw1/ae0}\n  wan: {cable: circuit/up}\n  \
         irb: {type: virtual, addresses: [198.18.15.3/24]}\n",
    );
    s.write(&Estate::path("feeds", "a"), "panel: P1\n");
    s.write(&Estate::path("circuits", "up"), "provider: Acme\ntype: Transit\n");
    s.write(&Estate::path("stacks", "core"), "members: {sw1: 1, sw2: 2}\nmaster: sw1\n");
    s.write("config/global/catalog/contexts/ntp.yaml", "data: {ntp: a}\n");
    s
}

#[test]
fn the_rest_of_a_site_is_renamed_in_place_and_released_whole() {
    let s = site();
    s.apply();
    let run = |line: &str| s.infragen(&Vec::from_iter(line.split(' '))).succeeds();
    for names in ["device sw1 top", "feed a left", "circuit up transit", "stack core spine", "context ntp time"] {
        run(&format!("rename {names}"));
    }
    assert_eq!(s.apply().destroyed_addresses(), [""; 0]);
    assert_eq!(s.netbox.one("dcim/virtual-chassis/")["master"]["name"], "top");

    let last_change = s.netbox.last_change();
    for object in [
        "feed left",
        "circuit transit",
        "stack spine",
        "context time",
        "router-group lan",
        "range 198.18.15.100",
        "service top/ssh",
        "power-port top/PSU1",
    ] {
        run(&format!("release {object}"));
    }
    s.apply();
    assert_eq!(s.netbox.last_change(), last_change);
    run("drift");
    run("import").says("Written: nothing.");
}
