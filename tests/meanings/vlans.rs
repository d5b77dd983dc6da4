use crate::Output;

/// Renders VLAN 100 in each of these groups, after a render that left `lock`. Gives the new lock, and each one's label.
fn render(lock: &str, groups: &[&str]) -> (String, Vec<String>) {
    let files: Vec<_> = groups.iter().map(|it| (format!("vlans/{it}.yaml"), format!("id: 100\ngroup: {it}"))).collect();
    let mut files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    files.extend((!lock.is_empty()).then_some(("/infragen.lock", lock)));
    let output = Output::of(&files);
    let text = output.text("vlans.tf");
    let label = |group: &&str| {
        let block = text.split("resource ").find(|block| block.contains(&format!("name = \"{group}\""))).unwrap();
        block.split('"').nth(3).unwrap().to_owned()
    };
    (output.files["infragen.lock"].clone(), groups.iter().map(label).collect())
}

#[test]
fn a_vlan_keeps_its_label_as_others_with_its_id_come_and_go() {
    let mut lock = String::new();
    for (groups, labels) in [
        (&["c"][..], &["vlan_100_syd1"][..]),
        (&["b"], &["vlan_100_syd1"]),
        (&["a", "b"], &["vlan_100_syd1_in_a", "vlan_100_syd1"]),
        (&["a", "b"], &["vlan_100_syd1_in_a", "vlan_100_syd1"]),
        (&["a"], &["vlan_100_syd1_in_a"]),
        (&["a"], &["vlan_100_syd1_in_a"]),
    ] {
        let found;
        (lock, found) = render(&lock, groups);
        assert_eq!(found, labels, "{groups:?}");
    }
}

#[test]
fn a_subnet_is_on_the_vlan_of_its_group() {
    Output::of(&[
        ("vlans/san-a.yaml", "id: 100\ngroup: a"),
        ("vlans/san-b.yaml", "id: 100\ngroup: b"),
        ("subnets/san.yaml", "prefix: 198.18.16.0/24\nvlan: {id: 100, group: b}"),
    ])
    .has("subnet.san.tf", "vlan_id = netbox_vlan.vlan_100_syd1_in_b.id");
}
