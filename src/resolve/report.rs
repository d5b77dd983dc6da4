//! A reality file to a [`HostReport`]. What NetBox would refuse is left out, never cut to fit.

use std::str::FromStr;

use ipnet::IpNet;

use crate::{
    base::{
        diagnostic::Diagnostic,
        order::Order,
        source::Spanned,
        value::{Address, Invalid, assignable, quoted},
    },
    load::{Field, documents::*},
    model::{Drive, HostReport, Origin, ReportedInterface, Settings},
    resolve::rules::unrecordable_value,
};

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
        manufacturer: sieve.value(&identity.manufacturer),
        model: sieve.spanned(&identity.model),
        serial: sieve.value(&identity.serial),
        uuid: sieve.value(&identity.uuid),
        interfaces: sieve.distinct(interfaces, |interface| &interface.name),
        cpu_model: cpu.and_then(|cpu| sieve.value(&cpu.model)),
        cpu_count: cpu.and_then(|cpu| Some(cpu.count.get()?.0)),
        memory_bytes: inventory.memory_bytes.get().map(|bytes| bytes.0),
        disks: sieve.distinct(disks, |disk| &disk.name),
    }
}

struct Sieve<'f>(&'f mut Vec<Diagnostic>);

impl Sieve<'_> {
    fn interface(&mut self, block: &InterfaceBlock) -> Option<Spanned<ReportedInterface>> {
        let name = self.spanned(&block.name)?;
        let mut ips: Vec<_> = block.ips.items().iter().filter_map(|text| self.keep(text, interface_address)).collect();
        ips.order_by_key(|ip| ip.value);
        let (mac, physical) = (self.spanned(&block.mac), block.physical.value().unwrap_or(false));
        Some(name.span.holding(ReportedInterface { name: name.value, mac, physical, ips }))
    }

    fn disk(&mut self, block: &DiskBlock) -> Option<Spanned<Drive>> {
        let name = self.spanned(&block.name)?;
        let (model, serial) = (self.value(&block.model), self.value(&block.serial));
        Some(name.span.holding(Drive {
            name: name.value,
            model,
            serial,
            size_bytes: block.size_bytes.get().map(|bytes| bytes.0),
        }))
    }

    /// Sorts by name, and keeps the first of each.
    fn distinct<T>(&mut self, mut items: Vec<Spanned<T>>, name: impl Fn(&T) -> &str) -> Vec<T> {
        items.order_by(|a, b| name(a).cmp(name(b)));
        items.dedup_by(|again, first| {
            let repeated = name(again) == name(first);
            let why = || Invalid::new(format!("{} is listed twice", quoted(name(again))));
            self.0.extend(repeated.then(|| unrecordable_value::found(again.span, why())));
            repeated
        });
        items.into_iter().map(|item| item.value).collect()
    }

    fn value<T: FromStr<Err = Invalid>>(&mut self, field: &Field<String>) -> Option<T> {
        self.spanned(field).map(|kept| kept.value)
    }

    fn spanned<T: FromStr<Err = Invalid>>(&mut self, field: &Field<String>) -> Option<Spanned<T>> {
        self.keep(field.given().filter(|text| !text.is_empty())?, str::parse)
    }

    fn keep<T>(&mut self, text: &Spanned<String>, parse: impl Fn(&str) -> Result<T, Invalid>) -> Option<Spanned<T>> {
        let parsed = parse(text).map_err(|why| self.0.push(unrecordable_value::found(text.span, why)));
        parsed.ok().map(|value| text.span.holding(value))
    }
}

fn interface_address(text: &str) -> Result<IpNet, Invalid> {
    match text.parse::<Address>()?.masked() {
        Some(address) if assignable(address) => Ok(address),
        Some(address) => Err(Invalid::new(format!("{address} is its network's first or last address"))),
        None => Err(Invalid::new(format!("{} has no mask", quoted(text)))),
    }
}
