//! Programs that read NetBox, as its users' own tools would: Ansible and octoDNS.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};

use crate::services::script;
use crate::{Estate, NetBox, RunExt};

pub struct Consumers<'n> {
    netbox: &'n NetBox,
    /// Their configuration and their output.
    scratch: Estate,
    bin: String,
}

impl<'n> Consumers<'n> {
    /// Installs them if this is the first scenario to ask.
    pub fn of(netbox: &'n NetBox) -> Self {
        Self { netbox, scratch: Estate::new(), bin: script(&["consumers"]).trim().to_owned() }
    }

    /// Each host of `netbox.netbox.nb_inventory`, with its variables.
    pub fn ansible_hosts(&self) -> BTreeMap<String, Value> {
        let NetBox { url, token } = self.netbox;
        let source =
            json!({"plugin": "netbox.netbox.nb_inventory", "api_endpoint": url, "token": token, "timeout": 300});
        self.scratch.write("netbox.yml", &source.to_string());
        // The plugin's own cache of what takes NetBox minutes to make.
        self.scratch.write("ansible/tmp/netbox_api_dump.json", &self.netbox.openapi().to_string());
        let mut list = self.command("ansible-inventory");
        list.env("ANSIBLE_HOME", self.scratch.root().join("ansible")).env("ANSIBLE_INVENTORY_UNPARSED_FAILED", "1");
        let inventory: Value =
            list.args(["--inventory", "netbox.yml", "--list"]).run().succeeds().stdout.parse().unwrap();
        // Ansible wraps text that came from outside.
        let plain = |value: &Value| value.get("__ansible_unsafe").unwrap_or(value).clone();
        let variables =
            |host: &Value| host.as_object().unwrap().iter().map(|(key, it)| (key.clone(), plain(it))).collect();
        let hosts = inventory["_meta"]["hostvars"].as_object().unwrap();
        hosts.iter().map(|(name, host)| (name.clone(), Value::Object(variables(host)))).collect()
    }

    /// The zone file, in octoDNS's YAML, that octodns-netbox makes of the addresses' DNS names.
    pub fn zone(&self, zone: &str) -> String {
        let NetBox { url, token } = self.netbox;
        let source =
            json!({"class": "octodns_netbox.NetboxSource", "url": url, "token": token, "field_name": "dns_name"});
        let zones = json!({format!("{zone}."): {"sources": ["netbox"]}});
        self.scratch.write("octodns.yaml", &json!({"providers": {"netbox": source}, "zones": zones}).to_string());
        let mut dump = self.command("octodns-dump");
        dump.args(["--config-file=octodns.yaml", "--output-dir=.", &format!("{zone}."), "netbox"]).run().succeeds();
        self.scratch.read(&format!("{zone}.yaml"))
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.scratch.command(format!("{}/{program}", self.bin));
        command.env("LC_ALL", "C.UTF-8");
        command
    }
}
