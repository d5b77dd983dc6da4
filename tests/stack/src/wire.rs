//! The real `kea-dhcp4` and a real DHCP client, each in a network namespace of its own, with one cable between them.

use std::collections::BTreeMap;

use crate::namespace::{Namespace, Process};
use crate::services::script;
use crate::{Estate, RunExt};

/// What BusyBox's `udhcpc` was given, under its own names: `ip`, `router`, `boot_file`, `opt239` and so on.
pub type Lease = BTreeMap<String, String>;

pub struct Wire<'e> {
    estate: &'e Estate,
    client: Namespace,
    _kea: Process,
    _server: Namespace,
}

impl<'e> Wire<'e> {
    /// Serves au/syd1's file from an interface that has `address`, included as the manual shows.
    pub fn serve(estate: &'e Estate, address: &str) -> Self {
        script(&["dhcp-client"]);
        let (server, client) = Namespace::cabled_pair();
        server.ip(&format!("address add {address} dev eth0"));
        for side in [&server, &client] {
            side.ip("link set eth0 up");
        }
        estate.write(
            "../kea/kea.conf",
            r#"{"Dhcp4": {
  "interfaces-config": {"interfaces": ["eth0"], "service-sockets-max-retries": 50, "service-sockets-retry-wait-time": 200},
  "lease-database": {"type": "memfile", "persist": false},
  "loggers": [{"name": "kea-dhcp4", "severity": "INFO", "output_options": [{"output": "stdout"}]}],
  <?include "generated/au/syd1/kea-dhcp4.conf"?>
}}"#,
        );
        estate.write("../kea/report", "#!/bin/sh\nif [ \"$1\" = bound ]; then env; fi\n");
        estate.shell("chmod +x ../kea/report").succeeds();

        let mut kea = server.command("/usr/sbin/kea-dhcp4");
        kea.args(["-c", "../kea/kea.conf"]).current_dir(estate.root());
        kea.env("KEA_LOCKFILE_DIR", "none").env("KEA_PIDFILE_DIR", "../kea");
        Self { estate, client, _kea: Process::start(&mut kea, "DHCP4_STARTED"), _server: server }
    }

    /// Asks for a lease with this MAC, and these further arguments of `udhcpc`.
    #[track_caller]
    pub fn lease(&self, mac: &str, arguments: &[&str]) -> Lease {
        self.ask(mac, arguments, 30).unwrap_or_else(|| panic!("{mac} got no lease"))
    }

    pub fn is_refused(&self, mac: &str, arguments: &[&str]) -> bool {
        self.ask(mac, arguments, 3).is_none()
    }

    fn ask(&self, mac: &str, arguments: &[&str], seconds: u32) -> Option<Lease> {
        self.client.ip(&format!("link set eth0 address {mac}"));
        let mut udhcpc = self.client.command("busybox");
        udhcpc.args(["udhcpc", "-i", "eth0", "-f", "-q", "-n", "-T", "1", "-t", &seconds.to_string(), "-s"]);
        let run = udhcpc.arg(self.estate.root().join("../kea/report")).args(arguments).run();
        if run.code != Some(0) {
            run.says("no lease");
            return None;
        }
        Some(run.stdout.lines().filter_map(|line| line.split_once('=')).map(|(k, v)| (k.into(), v.into())).collect())
    }
}
