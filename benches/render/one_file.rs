//! Estates in which one file grows, and not the number of files.

use std::{fs, net::Ipv4Addr, path::Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LargeFile {
    /// The settings list every tag as existing, and one device has them all.
    Existing,
    /// `managed-ips.yaml` is one line, and each of its addresses is the network's own.
    ErrorsOnOneLine,
    /// One host reports every interface, each with a MAC and an address.
    Interfaces,
    /// One device has a range of 1,024 interfaces in every key, which is far past the limit.
    Ranges,
    /// A preset has 64,000 interfaces, and a one-line host extends it for every ten entries: past the limit too.
    Preset,
    /// Every cable misspells the port of one switch.
    MisspeltPorts,
    /// In Kea's file, one class for every hundred entries, each of which excludes all before it.
    ChainedClasses,
}

/// `edition` changes each MAC, so that two editions differ in every interface.
pub fn write(root: &Path, shape: LargeFile, entries: u32, edition: u8) {
    let put = |path: &str, text: &str| {
        let path = root.join("config").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let list = |entry: &dyn Fn(u32) -> String, joint| (0..entries).map(entry).collect::<Vec<_>>().join(joint);
    let address = |offset| Ipv4Addr::from_bits(Ipv4Addr::new(198, 18, 0, 0).to_bits() + offset);
    let mut device = String::from("role: roles::base\nmodel_hint: optiplex-3070\n");
    match shape {
        LargeFile::Existing => {
            let tags = list(&|index| format!("tag{index}"), ",\n    ");
            put("infragen.yaml", &format!("existing:\n  tags: [{tags}]\n"));
            device += &format!("tags: [{tags}]\n");
        }
        LargeFile::ErrorsOnOneLine => {
            let wrong = list(&|index| format!("{{address: {}/30}}", address(index * 4)), ", ");
            put("au/syd1/managed-ips.yaml", &format!("[{wrong}]\n"));
        }
        LargeFile::Interfaces => {
            let interface = |index: u32| {
                let [.., high, low] = index.to_be_bytes();
                let mac = format!("02:00:00:{edition:02x}:{high:02x}:{low:02x}");
                format!("- {{name: vlan{index}, mac: \"{mac}\", ips: [{}/32]}}", address(index))
            };
            put("au/syd1/reality/host.yaml", &format!("interfaces:\n{}\n", list(&interface, "\n")));
        }
        LargeFile::Ranges => device += &format!("interfaces:\n{}\n", list(&|key| format!("  e{key}/[1-1024]:"), "\n")),
        LargeFile::Preset => {
            let keys: String = (0..64).map(|slot| format!("  e{slot}/[1-1000]:\n")).collect();
            put("global/catalog/presets/chassis.yaml", &format!("{device}interfaces:\n{keys}"));
            (0..entries / 10).for_each(|host| put(&format!("au/syd1/devices/sw{host}.yaml"), "extends: chassis\n"));
        }
        LargeFile::MisspeltPorts => {
            let ports = list(&|port| format!("  Ethernet{port}:"), "\n");
            put("au/syd1/devices/core.yaml", &format!("{device}interfaces:\n{ports}\n"));
            device +=
                &format!("interfaces:\n{}\n", list(&|port| format!("  p{port}: {{cable: core/Eth{port}}}"), "\n"));
        }
        LargeFile::ChainedClasses => {
            put("infragen.yaml", "kea: file\n");
            let mut others = String::new();
            for class in 0..entries / 100 {
                let text = format!("order: {class}\ntest: option[60].hex == 'v{class}'{others}\n");
                put(&format!("au/syd1/classes/c{class}.yaml"), &text);
                others += &format!(" and not member('c{class}')");
            }
        }
    }
    put("au/syd1/devices/host.yaml", &device);
}
