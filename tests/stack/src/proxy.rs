//! A loopback proxy in front of NetBox that makes chosen requests go wrong. No fault depends on the machine's speed.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::sleep;
use std::time::Duration;

use crate::RunExt;
use crate::server::{ANY_PORT, Answer, Request, Server};

/// The requests with this method whose path under `/api/` starts like this.
#[derive(Clone, Copy, Debug)]
pub struct Trigger(pub &'static str, pub &'static str);

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// They are answered 503, and NetBox never sees them. Terraform still does all that need not wait for them,
    /// so a race against them is lost every time.
    Refuse,
    /// The first is carried out, and the rest are refused.
    RefuseLater,
    /// The first is answered as NetBox answers the loser of a deadlock, and the rest are carried out.
    Deadlock,
    /// NetBox carries them out, but the answer is 502.
    LoseAnswer,
    /// The first one is when someone presses Ctrl-C.
    Interrupt,
}

pub(crate) struct Proxy {
    server: Server,
    shared: Arc<Shared>,
}

/// The apply that [`Fault::Interrupt`] signals.
#[derive(Debug)]
pub(crate) struct Client {
    pub process_group: u32,
    /// Where its output is written.
    pub log: PathBuf,
}

struct Shared {
    netbox: String,
    has_fired: Mutex<bool>,
    client: OnceLock<Client>,
}

impl Proxy {
    pub fn start(netbox: &str, trigger: Trigger, fault: Fault) -> Self {
        let shared =
            Arc::new(Shared { netbox: netbox.to_owned(), has_fired: Mutex::new(false), client: OnceLock::new() });
        let proxy = shared.clone();
        let server = Server::start(ANY_PORT, move |request| {
            if request.method == trigger.0 && request.path.trim_start_matches("/api/").starts_with(trigger.1) {
                proxy.spoil(request, fault)
            } else {
                request.send(&proxy.netbox)
            }
        });
        Self { server, shared }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn serve(&self, client: Client) {
        self.shared.client.set(client).unwrap();
    }

    pub fn has_fired(&self) -> bool {
        *self.shared.has_fired.lock().unwrap()
    }
}

impl Shared {
    fn spoil(&self, request: &Request, fault: Fault) -> Answer {
        let has_fired = std::mem::replace(&mut *self.has_fired.lock().unwrap(), true);
        let injected = |status| (status, r#"{"detail":"injected fault"}"#.to_owned());
        match fault {
            Fault::RefuseLater if !has_fired => request.send(&self.netbox),
            Fault::Refuse | Fault::RefuseLater => injected(503),
            Fault::Deadlock if has_fired => request.send(&self.netbox),
            Fault::Deadlock => (500, r#"{"error":"deadlock detected","exception":"OperationalError"}"#.to_owned()),
            Fault::LoseAnswer => {
                request.send(&self.netbox);
                injected(502)
            }
            Fault::Interrupt => {
                if !has_fired {
                    self.client.wait().interrupt();
                }
                request.send(&self.netbox)
            }
        }
    }
}

impl Client {
    /// Returns once Terraform has taken notice, or its log is gone.
    fn interrupt(&self) {
        Command::new("bash").args(["-c", &format!("kill -INT -- -{}", self.process_group)]).run().succeeds();
        while std::fs::read_to_string(&self.log).is_ok_and(|log| !log.contains("Stopping operation")) {
            sleep(Duration::from_millis(50));
        }
    }
}
