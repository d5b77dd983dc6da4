//! Ten house rules that every host of a synthetic estate is held to, and keeps.

use std::{fs, path::Path};

const ASSERTIONS: [&str; 10] = [
    r#"device.name is matching("^[a-z]+[0-9]+$")"#,
    r#"device.role in ["roles::base", "server", "switch"]"#,
    r#"device.site == dc.name"#,
    r#"device.role == "switch" or device.primary.subnet is startingwith("net-")"#,
    r#"not device.rack or device.position <= (racks | named(device.rack)).height"#,
    r#"device.interfaces | selectattr("cable") | map(attribute="cable.device") | unique | length <= 48"#,
    r#"not device.interfaces | selectattr("mtu") | rejectattr("mtu", "in", [1500, 9000])"#,
    r#"not device.interfaces | rejectattr("name", "matching", "^[A-Za-z][-.a-z0-9]*$")"#,
    r#"not device.addresses | selectattr("interface", "in", device.interfaces | selectattr("bmc") | map(attribute="name"))"#,
    r#"not device.pxe or device.profile is startingwith(device.platform)"#,
];

pub fn write(root: &Path) {
    let folder = root.join("config/global/rules");
    fs::create_dir_all(&folder).unwrap();
    for (number, assert) in ASSERTIONS.iter().enumerate() {
        // Both kinds, since with reality each has a view of its own.
        let severity = if number % 2 == 0 { "error" } else { "warning" };
        let rule = format!("for: device\nwhen: device.status != \"planned\"\nassert: {assert}\nseverity: {severity}\n");
        fs::write(folder.join(format!("rule{number}.yaml")), rule).unwrap();
    }
}
