//! Renders any bytes as an estate, which runs the loader, every value's parser and the rules. A panic is a failure.
//!
//! The input has the form of the files in `tests/mistakes`, which are its seeds: each file follows a line `-- path --`.

#![no_main]

use std::sync::Once;

use infragen::Memory;

const BASE: [(&str, &str); 3] = [
    ("subnets/net-198-18-15", include_str!("../tests/cases/small/config/au/syd1/subnets/net-198-18-15.yaml")),
    ("networks/mgmt", include_str!("../tests/cases/small/config/au/syd1/networks/mgmt.yaml")),
    ("devices/prodnxsr0015", include_str!("../tests/cases/small/config/au/syd1/devices/prodnxsr0015.yaml")),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // One thread makes coverage repeatable.
    static POOL: Once = Once::new();
    POOL.call_once(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap());

    let mut estate = Memory(BASE.map(|(name, text)| (format!("config/au/syd1/{name}.yaml"), text.into())).into());
    let mut path = String::from("config/au/syd1/devices/web1.yaml");
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"-- ").and_then(|rest| rest.strip_suffix(b" --\n")) {
            Some(next) => path = String::from_utf8_lossy(next).into_owned(),
            None => estate.0.entry(path.clone()).or_default().extend(line),
        }
    }
    _ = infragen::render(&estate);
});
