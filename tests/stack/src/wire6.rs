//! The real `kea-dhcp6` and ISC's `dhclient`, each in a network namespace of its own, with one cable between them.

use crate::namespace::{Namespace, Process};
use crate::services::script;
use crate::{Estate, Lease, RunExt};

pub struct Wire6<'e> {
    estate: &'e Estate,
    client: Namespace,
    _kea: Process,
    server: Namespace,
}

impl<'e> Wire6<'e> {
    /// Serves au/syd1's file from `eth0`, which has `address`, included as the manual shows.
    pub fn serve(estate: &'e Estate, address: &str) -> Self {
        script(&["dhcp6"]);
        let (server, client) = Namespace::cabled_pair();
        // An address that the kernel makes cannot be used until it has been checked for duplicates.
        for side in [&server, &client] {
            side.ip("link set eth0 addrgenmode none");
            side.ip("link set eth0 up");
        }
        for address in ["fe80::1/64", address] {
            server.ip(&format!("address add {address} dev eth0 nodad"));
        }
        estate.write(
            "../kea/kea6.conf",
            r#"{"Dhcp6": {
  "interfaces-config": {"interfaces": ["eth0"], "service-sockets-max-retries": 50, "service-sockets-retry-wait-time": 200},
  "lease-database": {"type": "memfile", "persist": false},
  "server-id": {"type": "LL", "persist": false},
  "loggers": [{"name": "kea-dhcp6", "severity": "INFO", "output_options": [{"output": "stdout"}]}],
  <?include "generated/au/syd1/kea-dhcp6.conf"?>
}}"#,
        );
        // `dhclient` stays in the foreground to renew its lease, so its script ends it.
        estate.write("../kea/report6", "#!/bin/sh\nif [ \"$reason\" = BOUND6 ]; then env; kill \"$pid\"; fi\n");
        estate.shell("chmod +x ../kea/report6").succeeds();

        let mut kea = server.command("/usr/sbin/kea-dhcp6");
        kea.args(["-c", "../kea/kea6.conf"]).current_dir(estate.root());
        kea.env("KEA_LOCKFILE_DIR", "none").env("KEA_PIDFILE_DIR", "../kea");
        Self { estate, client, _kea: Process::start(&mut kea, "DHCP6_STARTED"), server }
    }

    /// Asks for a lease with this MAC. Without a `duid`, the client makes one from the MAC. The lease has `dhclient`'s
    /// names: `ip6_address`, `dhcp6_name_servers` and so on.
    #[track_caller]
    pub fn lease(&self, mac: &str, duid: Option<&str>) -> Lease {
        let log = self.ask(mac, duid, 30);
        let values = log.lines().filter_map(|line| line.strip_prefix("new_")?.split_once('='));
        let lease: Lease = values.map(|(key, value)| (key.into(), value.into())).collect();
        assert!(!lease.is_empty(), "{mac} got no lease:\n{log}");
        lease
    }

    /// Whether Kea answers that it has no address for this client.
    pub fn is_refused(&self, mac: &str) -> bool {
        let log = self.ask(mac, None, 5);
        log.contains("Status code of no addrs") && !log.contains("new_ip6_address")
    }

    fn ask(&self, mac: &str, duid: Option<&str>, seconds: u32) -> String {
        self.client.ip(&format!("link set eth0 address {mac}"));
        // As with privacy addresses, this one does not show the MAC.
        self.client.ip("address replace fe80::2/64 dev eth0 nodad");
        // The server would answer to the MAC that last had it.
        self.server.ip("neighbour flush dev eth0");
        let mut settings = "send fqdn.fqdn \"unnamed\";\nalso request dhcp6.bootfile-url, dhcp6.fqdn;\n".to_owned();
        if let Some(duid) = duid {
            settings += &format!("send dhcp6.client-id {duid};\n");
        }
        self.estate.write("../kea/dhclient.conf", &settings);
        self.estate.write("../kea/dhclient.leases", "");

        let folder = self.estate.root().join("../kea");
        let mut dhclient = self.client.command("timeout");
        dhclient.args([&seconds.to_string(), "dhclient", "-6", "-d", "--no-pid", "eth0"]);
        for (flag, file) in [("-cf", "dhclient.conf"), ("-lf", "dhclient.leases"), ("-sf", "report6")] {
            dhclient.arg(flag).arg(folder.join(file));
        }
        let run = dhclient.run();
        format!("{}{}", run.stdout, run.stderr)
    }
}
