//! A loopback proxy in front of NetBox that makes chosen requests go wrong.

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::RunExt;
use crate::server::{Answer, Request, Server};

/// The requests with this method whose path under `/api/` starts like this.
#[derive(Clone, Copy, Debug)]
pub struct Trigger(pub &'static str, pub &'static str);

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// They are answered 503, and NetBox never sees them.
    Refuse,
    /// NetBox carries them out, but the answer is 502.
    LoseAnswer,
    /// They wait until all else that can go ahead of them has. A race is then lost every time.
    Overtake,
    /// The first one is when someone presses Ctrl-C.
    Interrupt,
}

pub(crate) struct Proxy {
    server: Server,
    shared: Arc<Shared>,
}

struct Shared {
    netbox: String,
    has_fired: AtomicBool,
    process_group: OnceLock<u32>,
    under_way: AtomicUsize,
    last_answer: Mutex<Instant>,
}

/// How long NetBox has to be idle before nothing more is expected.
const QUIET: Duration = Duration::from_secs(3);

impl Proxy {
    pub fn start(netbox: &str, trigger: Trigger, fault: Fault) -> Self {
        let shared = Arc::new(Shared {
            netbox: netbox.to_owned(),
            has_fired: AtomicBool::new(false),
            process_group: OnceLock::new(),
            under_way: AtomicUsize::new(0),
            last_answer: Mutex::new(Instant::now()),
        });
        let proxy = shared.clone();
        let server = Server::start(move |request| {
            if request.method == trigger.0 && request.path.trim_start_matches("/api/").starts_with(trigger.1) {
                proxy.spoil(request, fault)
            } else {
                proxy.forward(request)
            }
        });
        Self { server, shared }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Names the process group that [`Fault::Interrupt`] signals.
    pub fn serve_process_group(&self, id: u32) {
        self.shared.process_group.set(id).unwrap();
    }

    pub fn has_fired(&self) -> bool {
        self.shared.has_fired.load(SeqCst)
    }
}

impl Shared {
    fn spoil(&self, request: &Request, fault: Fault) -> Answer {
        let is_first = !self.has_fired.swap(true, SeqCst);
        match fault {
            Fault::Refuse => return (503, r#"{"detail":"injected fault"}"#.to_owned()),
            Fault::LoseAnswer => {
                self.forward(request);
                return (502, r#"{"detail":"injected fault"}"#.to_owned());
            }
            Fault::Overtake => {
                while self.under_way.load(SeqCst) > 0 || self.last_answer.lock().unwrap().elapsed() < QUIET {
                    sleep(Duration::from_millis(50));
                }
            }
            Fault::Interrupt if is_first => {
                let group = format!("kill -INT -- -{}", self.process_group.wait());
                Command::new("bash").args(["-c", &group]).run().succeeds();
                sleep(QUIET);
            }
            Fault::Interrupt => {}
        }
        self.forward(request)
    }

    fn forward(&self, request: &Request) -> Answer {
        self.under_way.fetch_add(1, SeqCst);
        let answer = request.send(&self.netbox);
        *self.last_answer.lock().unwrap() = Instant::now();
        self.under_way.fetch_sub(1, SeqCst);
        answer
    }
}
