//! A second host taking up a shared address applies in one run.

use infragen_stack::Scenario;

#[test]
fn a_second_host_takes_up_a_kube_lb0_address() {
    let s = Scenario::new();
    s.lan();
    for (host, octet) in [("kube1", 11), ("kube2", 12)] {
        s.device(host, &format!("networks: {{mgmt: 198.18.15.{octet}}}\n"));
    }
    let balancer = "name: kube-lb0, physical: false, ips: [198.18.200.4/32]";
    s.reality("kube1", &["name: eth0, physical: true, ips: [198.18.15.11/24]", balancer]);
    s.apply();
    let first = s.netbox.addresses("kube1");

    s.reality("kube2", &["name: eth0, physical: true, ips: [198.18.15.12/24]", balancer]);
    s.apply();

    assert_eq!(s.netbox.addresses("kube1"), first);
    let copies = s.netbox.list("ipam/ip-addresses/?address=198.18.200.4&role=anycast&ordering=id");
    let holders: Vec<_> = copies.iter().map(|copy| &copy["assigned_object"]["device"]["name"]).collect();
    assert_eq!(holders, ["kube1", "kube2"]);
}
