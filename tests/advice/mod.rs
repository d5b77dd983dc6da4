//! A `help:` line that names an edit or a command is followed here. Its finding must go, and no new error may come.

use std::fs;

use serde_json::Value;

use self::Step::*;
use crate::support::{archive, sandbox::Sandbox};

/// Each works on the file that the finding is in.
pub enum Step {
    /// Replaces this text with what the help has in its first backticks.
    Take(&'static str),
    /// Replaces this text with what the command in the help prints.
    Ask(&'static str),
    /// Runs the command in the help.
    Run,
    Replace(&'static str, &'static str),
    Append(&'static str),
    Delete,
    /// The path is from `config/au/syd1`, as is the next one.
    Move(&'static str),
    /// The steps after it work on another file.
    Open(&'static str),
}

const SUBNET: &str = "subnets/net-198-18-15.yaml";
const SETTINGS: &str = "../../infragen.yaml";

/// A file of `tests/mistakes`, words of a help line that it earns, and what a reader would then do.
#[rustfmt::skip]
pub const ALL: &[(&str, &str, &[Step])] = &[
    ("allocation-reaches-pool", "add `allocate", &[Append("allocate: {start: 100, stop: 199}")]),
    ("allocation-reaches-pool", "5.6.0 or later", &[Open(SETTINGS), Append("providers: {netbox: {version: 5.6.0}}")]),
    ("ambiguous-value", "write `false`", &[Take("no")]),
    ("cannot-allocate", "`infragen ips", &[Ask("\"\"")]),
    ("cannot-allocate.no-netbox", "`infragen ips", &[Ask("\"\"")]),
    ("cannot-allocate.supernet", "clear of the inner", &[Replace("198.18.15.5", "198.18.14.250")]),
    ("conflicting-keys", "first entry", &[Replace("  start: 10\n  stop: 20\n  pools: [", "  pools: [{start: 10, stop: 20}, ")]),
    ("duplicate-declaration", "another name", &[Replace("prodnxsr0014_addresses", "mine")]),
    ("duplicate-ip", "`infragen ips", &[Ask("198.18.15.14")]),
    ("duplicate-ip.across-dcs", "`infragen ips", &[Ask("198.18.15.254")]),
    ("duplicate-model.in-netbox", "another `model`", &[Replace("model: Edge 24", "model: Edge 24 DC")]),
    ("duplicate-name.extension", "keep one", &[Delete]),
    ("duplicate-name.kea", "rename one", &[Move("../syd1-a/subnets/other.yaml")]),
    ("duplicate-slug", "spell them alike", &[Open("devices/web1.yaml"), Replace("OptiPlex 3070", "optiplex-3070")]),
    ("duplicate-slug.unicode", "copy one", &[Open("devices/web2.yaml"), Replace("e\u{301}", "é")]),
    ("duplicate-subnet-id", "a high ID", &[Replace("subnet_id: 1", "subnet_id: 9000")]),
    ("empty-file", "delete it", &[Delete]),
    ("file-in-the-way", "move it", &[Move("../../../generated/au/syd1/mine.tf")]),
    ("ignored-file", "add `.yaml`", &[Move("devices/WEB1.yaml")]),
    ("invalid-address", "leading zeros", &[Take("198.018.015.021")]),
    ("invalid-address", "an offset", &[Take("gw")]),
    ("invalid-address", "write a list", &[Replace("198.18.19.16, 198.18.19.17", "[198.18.19.16, 198.18.19.17]")]),
    ("invalid-domain", "write a list", &[Take("a.example.net b.example.net")]),
    ("invalid-encoding", "UTF-8", &[Replace("\u{fffd}", "é")]),
    ("invalid-mac", "six pairs", &[Replace("00:14", "00:00:99")]),
    ("invalid-name", "use ASCII letters", &[Move("devices/web-1.yaml")]),
    ("invalid-name", "between dots", &[Move("subnets/lab.yaml")]),
    ("invalid-name.region", "another name", &[Move("../../root/lab1/subnets/lab.yaml")]),
    ("invalid-prefix", "the network that holds it", &[Take("198.18.20.5/24")]),
    ("invalid-value", "did you mean", &[Take("planed")]),
    ("invalid-value", "all three numbers", &[Take("~> 5.7")]),
    ("invalid-value", "`https://host`", &[Replace("netbox.example.net", "https://netbox.example.net")]),
    ("invalid-yaml", "indent with spaces", &[Replace("\t", "  ")]),
    ("invalid-yaml.colon", "quote any text", &[Replace("note: do not use", "\"note: do not use\"")]),
    ("invalid-yaml.harmless-space", "indent with spaces", &[Replace("\t", "  ")]),
    ("invalid-yaml.no-break-space", "ordinary space", &[Replace("\u{a0}", " ")]),
    ("invalid-yaml.tag", "quote text", &[Replace("!important", "\"!important\"")]),
    ("invalid-yaml.unclosed", "may not be closed", &[Replace(".16", ".16]")]),
    ("ip-outside-subnet.managed", "if the address is right", &[Take("203.0.113.5")]),
    ("list-without-brackets", "write `[", &[Take("one, two")]),
    ("list-without-brackets", "quotes and brackets", &[Replace("one, two", "[\"one, two\"]")]),
    ("lookalike-name", "write `roles", &[Take("roles::base\u{200b}")]),
    ("lookalike-name", "spell them alike", &[Open("devices/web2.yaml"), Replace("–", "-")]),
    ("lookalike-name.dc", "move the files", &[Open("../SYD1/subnets/lab.yaml"), Move("subnets/lab.yaml")]),
    ("lookalike-name.lock", "copy the name", &[Replace("é", "e\u{301}")]),
    ("lookalike-name.lock", "--prune", &[Run]),
    ("mask-mismatch", "write `", &[Take("198.18.15.20/25")]),
    ("mask-mismatch", "leave the mask out", &[Replace("/25", "")]),
    ("merge-conflict", "remove the markers", &[Replace("<<<<<<< HEAD\n", ""), Replace("=======\n  mgmt: 198.18.15.21\n>>>>>>> topic\n", "")]),
    ("misplaced-file", "`subnets/`", &[Move("subnets/lab.yaml"), Open("subnet/lab2.yaml"), Move("subnets/lab2.yaml")]),
    ("misplaced-file.levels", "`managed-ips.yaml`", &[Move("managed-ips.yaml")]),
    ("missing-key.dependent", "`pools: []`", &[Take("enabled: true")]),
    ("needs-kea-file", "`kea: file`", &[Open(SETTINGS), Append("kea: file")]),
    ("nested-dhcp", "only one", &[Replace("dhcp: {start: 10, stop: 20}", "")]),
    ("nested-dhcp.across-vrfs", "only one", &[Replace("dhcp: {start: 10, stop: 20}", "")]),
    ("no-primary-network", "add `primary_network: a`", &[Append("primary_network: a")]),
    ("no-primary-network", "did you mean", &[Take("mgnt")]),
    ("overlapping-classes.file", "`order: 1`", &[Append("order: 1")]),
    ("overlapping-ranges.across-vrfs", "in a VRF too", &[Open(SUBNET), Append("vrf: blue")]),
    ("pxe-without-mac", "add `bootstrap_mac`", &[Append("bootstrap_mac: a4:bb:6d:00:00:20")]),
    ("redacted-mac", "the real MAC", &[Replace("xx:xx:xx", "00:00:20")]),
    ("retired-provider", "--prune", &[Run]),
    ("runaway-template.list", "added to itself", &[Replace("seen.all + seen.all", "seen.all")]),
    ("shared-context", "`site`", &[Open("../mel1/devices/web1.yaml"), Replace("syd1", "mel1")]),
    ("secret-in-settings.url", "take it out", &[Replace(":hunter2", "")]),
    ("shared-state", "under `config`", &[Take("key: infra.tfstate")]),
    ("shared-state.slug", "keeps the `/`", &[Take("{unit_slug}")]),
    ("unlocked-state", "`use_lockfile`", &[Append("    use_lockfile: true")]),
    ("stale-import", "delete it", &[Delete]),
    ("stranded-reality", "reality/web1.yaml", &[Move("reality/web1.yaml")]),
    ("unclaimed-address", "ROLE --model MODEL old1", &[Run]),
    ("undefined-name", "did you mean", &[Take("nmae")]),
    ("unknown-class", "did you mean", &[Take("uefy")]),
    ("unknown-dc", "did you mean", &[Take("au/sdy1")]),
    ("unknown-key", "did you mean", &[Take("model")]),
    ("unknown-network", "did you mean", &[Take("mgnt")]),
    ("unknown-provider-version", "write `", &[Take("5.9.0")]),
    ("unknown-rule", "did you mean", &[Take("subnet-nearly-ful")]),
    ("unknown-subnet", "did you mean", &[Take("net-198-18-51")]),
    ("unknown-target", "did you mean", &[Take("hots")]),
    ("unprotected-address", "leaves it out", &[Open(SUBNET), Append("allocate: {start: 50, stop: 99}")]),
    ("unsupported-lookup", "use provider 5.7.0", &[Append("providers: {netbox: {version: 5.7.0}}")]),
    ("unsupported-lookup", "off this list", &[Replace("[Dell]", "[]")]),
    ("wrong-dhcp-family", "network's `dns`", &[Replace("dns: 2001:db8::53", ""), Open("networks/lab.yaml"), Append("subnet: lab\ndns: 2001:db8::53")]),
    ("wrong-dhcp-family", "use `boot_file`", &[Replace("boot_url", "boot_file")]),
    ("wrong-dhcp-family", "use `boot_url`", &[Replace("boot_file: ", "boot_url: tftp://boot.example.net/")]),
    ("needs-kea-file.ipv6", "`kea: file`", &[Open(SETTINGS), Append("kea: file")]),
    ("invalid-boot-field.url", "in brackets", &[Take("ipxe.efi"), Open("subnets/lab2.yaml"), Take("tftp://2001:db8::19/ipxe.efi")]),
    ("wrong-type", "`mgmt: \"\"`", &[Take("mgmt:")]),
    ("invalid-value.own-status", "`custom`", &[Take("burn-in")]),
    ("refused-by-newer-kea", "`kea: file`", &[Open(SETTINGS), Append("kea: file")]),
    ("similar-interface", "`bond0`", &[Take("bnod0")]),
    ("similar-name", "did you mean", &[Take("acme-vualt-4400")]),
    ("unsupported-provider", "write", &[Take("6.0.1")]),
];

pub fn works(mistake: &str, words: &str, steps: &[Step]) {
    let (_, text) = archive::all_in("tests/mistakes").into_iter().find(|(name, _)| name == mistake).unwrap();
    let estate = Sandbox::small_with(&text);
    let before = findings(&estate);
    let advised = before.iter().find(|found| found["help"].as_str().is_some_and(|help| help.contains(words)));
    let advised = advised.unwrap_or_else(|| panic!("no help says {words:?}: {before:#?}"));
    follow(&estate, advised["file"].as_str().unwrap(), advised["help"].as_str().unwrap(), steps);

    let is_same = |a: &Value, b: &Value| a["code"] == b["code"] && a["message"] == b["message"];
    for found in findings(&estate) {
        let is_old = before.iter().any(|old| is_same(old, &found));
        assert!(!is_same(advised, &found) && (is_old || found["severity"] == "warning"), "{found:#}");
    }
}

fn findings(estate: &Sandbox) -> Vec<Value> {
    serde_json::from_str(&estate.run(&["check", "--format", "json"]).stdout).unwrap()
}

fn follow(estate: &Sandbox, file: &str, help: &str, steps: &[Step]) {
    let mut quotes = help.split('`').skip(1).step_by(2);
    let command = quotes.clone().find_map(|quote| quote.strip_prefix("infragen "));
    let run = || estate.run(&command.unwrap().split(' ').collect::<Vec<_>>()).exits(0).stdout;
    let (first_quote, mut file) = (quotes.next(), file.to_owned());
    for step in steps {
        let bytes = fs::read(estate.path(&file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let replace = |old: &str, new: &str| {
            assert!(text.contains(old), "{file} does not hold {old:?}");
            estate.write(&file, text.replacen(old, new, 1));
        };
        match step {
            Take(old) => replace(old, first_quote.unwrap()),
            Ask(old) => replace(old, run().trim().split('/').next().unwrap()),
            Run => drop(run()),
            Replace(old, new) => replace(old, new),
            Append(line) => estate.write(&file, format!("{text}{line}\n")),
            Delete => estate.remove(&file),
            Move(path) => {
                estate.remove(&file);
                estate.write(&format!("config/au/syd1/{path}"), &bytes);
            }
            Open(path) => file = format!("config/au/syd1/{path}"),
        }
    }
}
