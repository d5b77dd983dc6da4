//! A host's reality, cut down to what NetBox can hold.

use ipnet::IpNet;

use super::*;

#[derive(Debug)]
pub struct HostReport {
    pub origin: Origin,
    pub certname: Option<String>,
    pub manufacturer: Option<Line<200>>,
    pub model: Option<Spanned<Line<200>>>,
    pub serial: Option<Line<50>>,
    pub uuid: Option<Line<200>>,
    /// Sorted by name, without those that the settings ignore.
    pub interfaces: Vec<ReportedInterface>,
    pub cpu_model: Option<Line<170>>,
    pub cpu_count: Option<u64>,
    pub memory_bytes: Option<u64>,
    /// Sorted by name.
    pub disks: Vec<Drive>,
}

impl HostReport {
    /// Every address, with the interface that reports it.
    pub fn addresses(&self) -> impl Iterator<Item = (&ReportedInterface, &Spanned<IpNet>)> {
        self.interfaces.iter().flat_map(|interface| interface.ips.iter().map(move |ip| (interface, ip)))
    }

    /// Its memory as people say it, such as `31.1 GiB`.
    pub fn memory(&self) -> Option<String> {
        self.memory_bytes.map(|bytes| format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)))
    }

    /// The interface with this MAC. Bonds and bridges repeat a NIC's, so a real NIC comes first.
    pub fn nic_with(&self, mac: Mac) -> Option<&ReportedInterface> {
        let holders = self.interfaces.iter().filter(|interface| interface.mac.is_some_and(|held| *held == mac));
        holders.min_by_key(|interface| !interface.physical)
    }
}

#[derive(Debug)]
pub struct ReportedInterface {
    pub name: InterfaceName,
    pub mac: Option<Spanned<Mac>>,
    pub physical: bool,
    /// In numeric order.
    pub ips: Vec<Spanned<IpNet>>,
}

/// The lengths leave room for the words that an inventory item adds.
#[derive(Debug)]
pub struct Drive {
    pub name: Line<59>,
    pub model: Option<Line<170>>,
    pub serial: Option<Line<50>>,
    pub size_bytes: Option<u64>,
}
