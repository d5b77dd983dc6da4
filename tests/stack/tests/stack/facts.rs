//! `backfill --from` on what the real Facter and the real Ansible report of this machine. It needs no service.

use infragen_stack::{Estate, fact_gatherers};

/// Both are asked for the hardware and the network alone. Asked for everything, Facter looks for a cloud's metadata
/// service, and Ansible runs Facter.
const GATHER: &str = r#"
mkdir facter printed
facter --json --no-custom-facts --no-external-facts dmi networking processors memory disks > facter/web1.json
export LC_ALL=C.UTF-8 ANSIBLE_CACHE_PLUGIN=jsonfile ANSIBLE_CACHE_PLUGIN_CONNECTION=cache
"$GATHERERS/ansible" web1 --inventory web1, --connection local --extra-vars "ansible_python_interpreter=$GATHERERS/python" \
  --module-name setup --args gather_subset=hardware,network --tree tree > printed/all.txt
"#;

/// A bridge, a VXLAN, further addresses, aliases, and IPv6 with a temporary address.
const NETWORK: &str = r#"
mount -t sysfs sysfs /sys
echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad
echo 2 > /proc/sys/net/ipv6/conf/default/use_tempaddr
ip link add name up_0 type veth peer name peer0
ip link add name br-lan type bridge
ip link add name flannel.1 type vxlan id 1 dstport 8472
ip link set peer0 master br-lan
for link in lo up_0 peer0 br-lan; do ip link set $link up; done
for address in 198.18.1.5/24 198.18.1.6/24 198.18.2.5/25 2001:db8:2::5/80; do ip address add $address dev up_0; done
ip address add 198.18.1.7/24 dev up_0 label up_0:web-2
ip address add 198.18.4.1/24 dev br-lan label br-lan:0
ip address add 198.18.5.0/32 dev flannel.1
ip address add 198.18.9.9/32 dev lo
ip address add 2001:db8:1::5/64 dev up_0 mngtmpaddr
until ip address show dev up_0 | grep --quiet 'scope link'; do sleep 0.1; done
ip address show dev up_0 | grep --quiet ' temporary'
"#;

/// Runs `script`, which gathers the facts, and gives the reality that every form of them agrees on.
fn agreed_reality(runner: &str, script: &str) -> String {
    let mut estate = Estate::new();
    estate.set_variable("GATHERERS", &fact_gatherers());
    estate.write("gather.sh", script);
    estate.shell(&format!("mkdir -p config/au/syd1 && {runner} timeout 600 sh -e gather.sh")).succeeds();
    let reality = |folder: &str| {
        estate.infragen(&["backfill", "--from", folder, "*"]).succeeds().says("1 host: 1 new");
        let path = Estate::path("reality", "web1");
        let text = estate.read(&path);
        estate.remove(&path);
        text
    };
    let from_facter = reality("facter");
    for folder in ["tree", "cache", "printed"] {
        assert_eq!(reality(folder), from_facter, "{folder}");
    }
    from_facter
}

#[test]
fn this_machine_is_the_same_from_ansible_and_from_facter() {
    let reality = agreed_reality("", GATHER);
    assert!(["mac: ", "ips:", "count: ", "memory_bytes: "].iter().all(|key| reality.contains(key)), "{reality}");
}

#[test]
fn so_are_the_bridge_the_aliases_and_the_addresses_of_a_namespace() {
    let reality = agreed_reality("unshare --net --mount", &format!("{NETWORK}{GATHER}"));
    let network = reality.split("inventory:").next().unwrap().replace('"', "");
    let listed = network.lines().filter_map(|line| line.trim().strip_prefix("- "));
    assert_eq!(
        listed.collect::<Vec<_>>().join(" "),
        "name: br-lan:0 198.18.4.1/24 name: flannel.1 198.18.5.0/32 name: lo 198.18.9.9/32 \
         name: up_0 198.18.1.5/24 198.18.1.6/24 198.18.2.5/25 2001:db8:1::5/64 2001:db8:2::5/80 \
         name: up_0:web-2 198.18.1.7/24"
    );
}
