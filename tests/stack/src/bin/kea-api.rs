//! `kea-api ADDRESS TOKEN` runs the stand-in for Kea's API server until it is stopped. A sandbox has one.

use infragen_stack::KeaApi;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [address, token] = &arguments[..] else { panic!("usage: kea-api ADDRESS TOKEN") };
    let _running = KeaApi::start_at(address, token);
    loop {
        std::thread::park();
    }
}
