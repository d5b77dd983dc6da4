//! A reality file to a [`HostReport`]. What NetBox would refuse is left out, never cut to fit.
//!
//! Any script may have written the file, so what `backfill` leaves out is left out here too, and as silently.

use std::str::FromStr;

use ipnet::IpNet;

use super::*;

pub fn resolve(origin: &Origin, file: &RealityFile, settings: &Settings, found: &mut Vec<Diagnostic>) -> HostReport {
    let mut sieve = Sieve(found);
    let (no_identity, no_inventory) = Default::default();
    let (identity, inventory) =
        (file.identity.get().unwrap_or(&no_identity), file.inventory.get().unwrap_or(&no_inventory));
    let inventory = if settings.inventory { inventory } else { &no_inventory };
    let cpu = inventory.cpu.get();

    let is_ignored = |name: &String| settings.ignore_interfaces.iter().any(|pattern| pattern.matches(name));
    let wanted = file.interfaces.items().iter().filter(|block| !block.name.get().is_some_and(is_ignored));
    let interfaces = wanted.filter_map(|block| sieve.interface(block)).collect();
    let disks = inventory.disks.items().iter().filter_map(|block| sieve.disk(block)).collect();
    HostReport {
        origin: origin.clone(),
        certname: file.certname.value(),
        manufacturer: sieve.value(real_name(&identity.manufacturer)),
        model: sieve.spanned(real_name(&identity.model)),
        serial: sieve.value(real_identifier(&identity.serial)),
        uuid: sieve.value(real_identifier(&identity.uuid)),
        interfaces: sieve.distinct(interfaces, |interface| &interface.name),
        cpu_model: cpu.and_then(|cpu| sieve.value(real_name(&cpu.model))),
        cpu_count: cpu.and_then(|cpu| Some(cpu.count.get()?.0)),
        memory_bytes: inventory.memory_bytes.get().map(|bytes| bytes.0),
        disks: sieve.distinct(disks, |disk| &disk.name),
    }
}

struct Sieve<'f>(&'f mut Vec<Diagnostic>);

impl Sieve<'_> {
    fn interface(&mut self, block: &InterfaceBlock) -> Option<Spanned<ReportedInterface>> {
        let lasting: Vec<_> = block.ips.items().iter().filter(|text| !is_local(text)).collect();
        let physical = block.physical.value().unwrap_or(false);
        if !physical && lasting.is_empty() && is_passing(block) {
            return None;
        }
        let name = self.spanned(block.name.given())?;
        let mut ips: Vec<_> = lasting.into_iter().filter_map(|text| self.keep(text, interface_address)).collect();
        ips.sort_by_key(|ip| ip.value);
        let mac = self.spanned(block.mac.given().filter(|mac| !placeholders::is_zeros(mac)));
        Some(name.span.holding(ReportedInterface { name: name.value, mac, physical, ips }))
    }

    fn disk(&mut self, block: &DiskBlock) -> Option<Spanned<Drive>> {
        let size_bytes = block.size_bytes.get().map(|bytes| bytes.0);
        if !is_fitted_disk(block.name.get()?, "", block.model.get().map_or("", String::as_str), size_bytes) {
            return None;
        }
        let name = self.spanned(block.name.given())?;
        let (model, serial) = (self.value(real_name(&block.model)), self.value(real_identifier(&block.serial)));
        Some(name.span.holding(Drive { name: name.value, model, serial, size_bytes }))
    }

    /// Sorts by name, and keeps the first of each.
    fn distinct<T>(&mut self, mut items: Vec<Spanned<T>>, name: impl Fn(&T) -> &str) -> Vec<T> {
        items.sort_by(|a, b| name(a).cmp(name(b)));
        items.dedup_by(|again, first| {
            let repeated = name(again) == name(first);
            let why = || Invalid::new(format!("{} is listed twice", quoted(name(again))));
            self.0.extend(repeated.then(|| unrecordable_value::found(again.span, why())));
            repeated
        });
        items.into_iter().map(|item| item.value).collect()
    }

    fn value<T: FromStr<Err = Invalid>>(&mut self, text: Option<&Spanned<String>>) -> Option<T> {
        self.spanned(text).map(|kept| kept.value)
    }

    fn spanned<T: FromStr<Err = Invalid>>(&mut self, text: Option<&Spanned<String>>) -> Option<Spanned<T>> {
        self.keep(text.filter(|text| !text.is_empty())?, str::parse)
    }

    fn keep<T>(&mut self, text: &Spanned<String>, parse: impl Fn(&str) -> Result<T, Invalid>) -> Option<Spanned<T>> {
        let parsed = parse(text).map_err(|why| self.0.push(unrecordable_value::found(text.span, why)));
        parsed.ok().map(|value| text.span.holding(value))
    }
}

/// Unless it is what firmware says where its maker filled in nothing.
fn real_name(field: &Field<String>) -> Option<&Spanned<String>> {
    field.given().filter(|text| !placeholders::fills_any_field(text))
}

fn real_identifier(field: &Field<String>) -> Option<&Spanned<String>> {
    real_name(field).filter(|text| !placeholders::fills_an_identifier(text))
}

/// Whether an address is a loopback or a link-local one or the like, with or without its zone and mask.
fn is_local(text: &str) -> bool {
    let ip = text.split(['%', '/']).next().unwrap_or_default();
    ip.parse::<Address>().is_ok_and(|address| !is_routable(address.ip))
}

/// Whether an interface with no routable address is a loopback, or a container's or a guest's, which come and go.
///
/// A script may not say which are `physical`, so one that could be a NIC stays, as does one of which only the name is known.
fn is_passing(block: &InterfaceBlock) -> bool {
    const STARTS: [&str; 10] = ["loopback", "veth", "cali", "lxc", "tap", "vnet", "fwbr", "fwln", "fwpr", "tunl"];
    let name = block.name.get().map(|name| name.to_lowercase()).unwrap_or_default();
    let mac = block.mac.get().and_then(|mac| mac.parse::<Mac>().ok());
    if mac.is_some_and(Mac::is_vendor_assigned) || is_named_like_a_nic(&name) {
        return false;
    }
    let is_loopback = name == "lo" || name == "lo0";
    is_loopback
        || !block.mac.is_absent()
        || !block.ips.items().is_empty()
        || STARTS.iter().any(|start| name.starts_with(start))
}

fn interface_address(text: &str) -> Result<IpNet, Invalid> {
    match text.parse::<Address>()?.masked() {
        Some(address) if assignable(address) => Ok(address),
        Some(address) => Err(Invalid::new(format!("{address} is its network's first or last address"))),
        None => Err(Invalid::new(format!("{} has no mask", quoted(text)))),
    }
}
