//! `infragen.lock`: what earlier renders made and Terraform may still have to destroy.

pub mod invalid_lock;
pub mod nics;
mod vlans;

use std::{collections::BTreeSet, fmt};

use ipnet::IpNet;
use rustc_hash::FxHashSet;

use self::nics::KnownNics;
pub use self::vlans::GroupedVlan;
use super::*;
use crate::{
    Result,
    base::{
        source::{Source, Sources, is_conflict_marker, without_bom},
        tree::Tree,
    },
    load::read_text_within,
};

pub const PATH: &str = "infragen.lock";

/// It grows with the estate's NICs, so the limit for a file that people write is too low.
const LOCK_BYTES: usize = 1 << 30;

/// One line of the lock.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LockEntry {
    /// An object that the catalogue's unit owns.
    Catalog(CatalogKind, Title),
    Dc(DcId),
    /// A dc that has Kea resources. It needs the provider even to destroy them.
    Kea(DcId),
    /// The same for NetBox.
    Netbox(DcId),
    /// The same for a provider that a target declares.
    Provider(DcId, Pin),
    /// A subnet whose gateway a host or a router group holds. When that goes, the apply must detach the gateway or lose it.
    Gateway(DcId, Name),
    /// A device, and a stack that it has been a member of. Once the stack's file drops it, the apply must take it out.
    Member(DcId, Name, Name),
    /// A switch's interface, and keys that it has taken from a host. When the host goes, the apply must clear them.
    Mirrored(DcId, Name, InterfaceName, MirroredKeys),
    /// A dc that creates its site. When its `site.yaml` goes, Terraform must forget the site and not destroy it.
    Site(DcId),
    /// A VLAN as the last render saw it. Unlike the others, it goes when its VLAN does.
    Vlan(GroupedVlan),
    /// A host's allocation on a network, and the prefix that an accepted renumbering moved it to.
    Renumbered(DcId, Name, Name, IpNet),
    /// A custom field that an object has set. A state holds other people's too, so only this shows that it was ours.
    /// The two words are its [`Setter`]'s sort and name.
    CustomField(DcId, String, String, Line<50>),
    /// The digest of a dc's cables when they were imported. See `lower/cables.rs`.
    Cables(DcId, u32),
    /// The same for one subnet's ranges that are no pools.
    Ranges(DcId, u32),
    /// A VRF that the catalogue took over from NetBox. A lookup of it need not wait for the catalogue's apply.
    ImportedVrf(Title),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lock(pub BTreeSet<LockEntry>);

impl Lock {
    /// The stacks that a device has been a member of.
    pub fn stacks_of<'l>(&'l self, dc: &'l DcId, device: &'l Name) -> impl Iterator<Item = &'l Name> {
        let first = LockEntry::Member(dc.clone(), device.clone(), Name::default());
        self.0.range(first..).map_while(move |entry| match entry {
            LockEntry::Member(of, member, stack) if of == dc && member == device => Some(stack),
            _ => None,
        })
    }

    /// Both sides of a merge conflict are kept, which is how a render mends one.
    pub fn read(tree: &dyn Tree, sources: &mut Sources, found: &mut Vec<Diagnostic>) -> Result<(Self, KnownNics)> {
        let (mut lock, mut nics) = (Self::default(), KnownNics::default());
        if tree.read(PATH, 0)?.is_none() {
            return Ok((lock, nics));
        }
        let file = sources.next_id();
        let (text, readable) = read_text_within(tree, PATH, LOCK_BYTES, file, found)?;
        let mut end = 0;
        let lines = if readable { &*text } else { "" };
        for raw in lines.split_inclusive('\n') {
            end += raw.len();
            let line = without_bom(raw).trim();
            if line.is_empty() || line.starts_with('#') || is_conflict_marker(line) {
                continue;
            }
            let added = match line.strip_prefix(nics::WORD) {
                Some(nic) => nics.add(nic),
                None => line.parse().map(|entry| _ = lock.0.insert(entry)),
            };
            found.extend(added.err().map(|why| invalid_lock::found(Span::new(file, end - raw.len()..end), why)));
        }
        sources.add(Source::new(PATH.into(), text));
        Ok((lock, nics))
    }

    /// What the estate uses now. This is the lock after `--prune`.
    pub fn in_use(model: &Model) -> Self {
        let owned = model.uses.keys().filter(|(kind, name)| !model.settings.is_existing(*kind, name));
        let mut entries: BTreeSet<_> = owned.map(|(kind, name)| LockEntry::Catalog(*kind, name.clone())).collect();
        for dc in &model.dcs {
            let settings = model.settings.dc(dc);
            let subnets = in_dc(&model.subnets, dc);
            let has_dhcp = subnets.iter().any(|subnet| subnet.dhcp.is_some()) || !in_dc(&model.classes, dc).is_empty();
            let held = subnets.iter().filter(|subnet| {
                settings.netbox && (subnet.gateway_host.is_some() || model.router_group(subnet).is_some())
            });
            entries.extend(held.map(|subnet| LockEntry::Gateway(dc.clone(), subnet.origin.name.clone())));
            entries.insert(LockEntry::Dc(dc.clone()));
            entries.extend((settings.netbox && model.own_site(dc).is_some()).then(|| LockEntry::Site(dc.clone())));
            entries.extend(settings.netbox.then(|| LockEntry::Netbox(dc.clone())));
            entries.extend((settings.kea == KeaMode::Provider && has_dhcp).then(|| LockEntry::Kea(dc.clone())));
        }
        for (dc, module) in model.targets.iter().filter(|(dc, _)| model.dcs.contains(dc)) {
            entries.extend(module.pins.iter().map(|pin| LockEntry::Provider(dc.clone(), pin.clone())));
        }
        for host in &model.hosts {
            let (dc, name) = (&host.origin.dc, &host.origin.name);
            if let Some(stacking) = &host.stacking {
                entries.insert(LockEntry::Member(dc.clone(), name.clone(), stacking.stack.clone()));
            }
            for port in host.interfaces.iter().filter(|_| host.mirrors.is_some() && model.settings.dc(dc).netbox) {
                if let Some(mirror) = port.mirror.as_ref().filter(|mirror| !mirror.keys.is_empty()) {
                    entries.insert(LockEntry::Mirrored(dc.clone(), name.clone(), port.name.clone(), mirror.keys));
                }
            }
            for own in &host.attachments {
                if let Some(prefix) = own.renumbered_to {
                    let network = model[own.network].origin.name.clone();
                    entries.insert(LockEntry::Renumbered(dc.clone(), name.clone(), network, prefix));
                }
            }
        }
        for setter in model.setters() {
            let (dc, name) = (&setter.origin.dc, setter.names().next().unwrap_or_default());
            for (field, _) in setter.values.iter() {
                entries.insert(LockEntry::CustomField(dc.clone(), setter.sort.into(), name.clone(), field.clone()));
            }
        }
        let is_of_a_dc = |entry: &&LockEntry| matches!(entry, LockEntry::Cables(dc, _) | LockEntry::Ranges(dc, _) if model.dcs.contains(dc));
        entries.extend(model.lock.0.iter().filter(is_of_a_dc).cloned());
        for entry in &model.lock.0 {
            if let LockEntry::ImportedVrf(name) = entry
                && entries.contains(&LockEntry::Catalog(CatalogKind::Vrf, name.clone()))
            {
                entries.insert(entry.clone());
            }
        }
        for (place, vlans) in model.vlans.all.iter().filter(|((dc, ..), _)| model.settings.dc(dc).netbox) {
            for vlan in vlans {
                let grouped = |group| GroupedVlan { place: place.clone(), group, is_apart: vlan.apart.is_some() };
                entries.extend(vlan.group.clone().map(grouped).map(LockEntry::Vlan));
            }
        }
        Self(entries)
    }

    /// What the estate uses now, and all that it used before.
    pub fn extended(model: &Model) -> Self {
        let mut lock = Self::in_use(model);
        // A slug is an entry's identity: a new spelling renames the object, and does not stand beside it.
        let mut slugs: FxHashSet<_> = lock.catalog().map(|(kind, name)| (kind, Slug::of(name))).collect();
        let makers = model.lock.makers(&model.settings);
        let makers = makers.filter(|maker| !model.settings.is_existing(CatalogKind::Manufacturer, maker));
        // A provider is known by its name. A deleted dc follows its targets for as long as it keeps their settings.
        let mut providers = BTreeSet::new();
        let declared = (model.targets.iter())
            .flat_map(|(dc, module)| module.pins.iter().map(|pin| LockEntry::Provider(dc.clone(), pin.clone())));
        let makers = makers.map(|maker| LockEntry::Catalog(CatalogKind::Manufacturer, maker));
        let earlier = model.lock.0.iter().map(|entry| match entry {
            LockEntry::Catalog(kind, name) => LockEntry::Catalog(*kind, model.settings.entry(*kind, name).clone()),
            other => other.clone(),
        });
        for entry in declared.chain(earlier).chain(makers) {
            let is_new = match &entry {
                LockEntry::Catalog(kind, name) => slugs.insert((*kind, Slug::of(name))),
                LockEntry::Provider(dc, pin) => providers.insert((dc.clone(), pin.name.clone())),
                LockEntry::Renumbered(..) | LockEntry::Vlan(_) => false,
                _ => true,
            };
            lock.0.extend(is_new.then_some(entry));
        }
        lock
    }

    pub fn catalog(&self) -> impl Iterator<Item = (CatalogKind, &Title)> {
        self.0.iter().filter_map(|entry| match entry {
            LockEntry::Catalog(kind, name) => Some((*kind, name)),
            _ => None,
        })
    }

    /// The manufacturers that the catalogue's own device types need.
    pub fn makers(&self, settings: &Settings) -> impl Iterator<Item = Title> {
        let owned =
            self.catalog().filter(|&(kind, name)| kind == CatalogKind::DeviceType && !settings.is_existing(kind, name));
        owned.map(|(_, model)| settings.manufacturer_of(model))
    }

    pub fn pins(&self) -> impl Iterator<Item = (&DcId, &Pin)> {
        self.0.iter().filter_map(|entry| match entry {
            LockEntry::Provider(dc, pin) => Some((dc, pin)),
            _ => None,
        })
    }

    pub fn has_renumberings(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry, LockEntry::Renumbered(..)))
    }

    pub fn renumberings(&self, dc: &DcId, host: &Name, network: &Name) -> Vec<IpNet> {
        let first = LockEntry::Renumbered(dc.clone(), host.clone(), network.clone(), IpNet::default());
        let mut prefixes = Vec::new();
        for entry in self.0.range(first..) {
            match entry {
                LockEntry::Renumbered(a, b, c, prefix) if (a, b, c) == (dc, host, network) => prefixes.push(*prefix),
                _ => break,
            }
        }
        prefixes
    }

    pub fn has_mirrored(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry, LockEntry::Mirrored(..)))
    }

    /// The interfaces of a switch that have mirrored a host, under any of the switch's names. One may come several times.
    pub fn mirrored(&self, switch: &Host) -> Vec<(InterfaceName, MirroredKeys)> {
        let (dc, mut ports) = (&switch.origin.dc, Vec::new());
        for name in switch.renamed_from.iter().chain([&switch.origin.name]) {
            let first = LockEntry::Mirrored(dc.clone(), name.clone(), Default::default(), Default::default());
            for entry in self.0.range(first..) {
                match entry {
                    LockEntry::Mirrored(a, b, port, keys) if (a, b) == (dc, name) => ports.push((port.clone(), *keys)),
                    _ => break,
                }
            }
        }
        ports
    }

    /// The custom fields that an object has set, now or earlier and under any of its names.
    pub fn custom_fields(&self, setter: &Setter) -> Vec<&Line<50>> {
        let (dc, mut fields) = (&setter.origin.dc, Vec::new());
        let from =
            |sort: &str, name| self.0.range(LockEntry::CustomField(dc.clone(), sort.into(), name, Line::default())..);
        // Most dcs set none, and their objects' names need not be spelt.
        if !matches!(from("", String::new()).next(), Some(LockEntry::CustomField(of, ..)) if of == dc) {
            return fields;
        }
        for name in setter.names() {
            for entry in from(setter.sort, name.clone()) {
                match entry {
                    LockEntry::CustomField(a, b, c, field) if (a, &**b, c) == (dc, setter.sort, &name) => {
                        fields.push(field)
                    }
                    _ => break,
                }
            }
        }
        fields
    }

    pub fn dcs(&self) -> impl Iterator<Item = &DcId> {
        self.0.iter().filter_map(|entry| match entry {
            LockEntry::Dc(dc) => Some(dc),
            _ => None,
        })
    }
}

/// The entries, one a line, in byte order.
impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: BTreeSet<_> = self.0.iter().map(LockEntry::to_string).collect();
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl fmt::Display for LockEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Catalog(kind, name) => write!(f, "{} {name}", kind.word()),
            Self::Dc(dc) => write!(f, "dc {dc}"),
            Self::Kea(dc) => write!(f, "kea {dc}"),
            Self::Netbox(dc) => write!(f, "netbox {dc}"),
            Self::Site(dc) => write!(f, "site {dc}"),
            Self::Vlan(vlan) => write!(f, "vlan {vlan}"),
            Self::Member(dc, host, stack) => write!(f, "member {dc} {host} {stack}"),
            Self::Mirrored(dc, switch, port, keys) => write!(f, "mirrored {dc} {switch} {port} {keys}"),
            Self::Gateway(dc, subnet) => write!(f, "gateway {dc} {subnet}"),
            Self::Renumbered(dc, host, network, prefix) => write!(f, "renumbered {dc} {host} {network} {prefix}"),
            Self::CustomField(dc, sort, name, field) => write!(f, "custom-field {dc} {sort} {name} {field}"),
            Self::Cables(dc, digest) => write!(f, "cables {dc} {digest}"),
            Self::Ranges(dc, digest) => write!(f, "ranges {dc} {digest}"),
            Self::ImportedVrf(name) => write!(f, "imported-vrf {name}"),
            Self::Provider(dc, pin) => write!(f, "provider {dc} {pin}"),
        }
    }
}

impl std::str::FromStr for LockEntry {
    type Err = Invalid;

    fn from_str(line: &str) -> Result<Self, Invalid> {
        let unknown = || Invalid::not(line, "an entry of the lock");
        match line.split_once(' ').ok_or_else(unknown)? {
            ("dc", dc) => Ok(Self::Dc(dc.parse()?)),
            ("kea", dc) => Ok(Self::Kea(dc.parse()?)),
            ("netbox", dc) => Ok(Self::Netbox(dc.parse()?)),
            ("site", dc) => Ok(Self::Site(dc.parse()?)),
            ("vlan", vlan) => Ok(Self::Vlan(vlan.parse()?)),
            ("gateway", rest) => {
                let (dc, subnet) = rest.split_once(' ').ok_or_else(unknown)?;
                Ok(Self::Gateway(dc.parse()?, subnet.parse()?))
            }
            ("member", rest) => {
                let [dc, host, stack] = words(rest).ok_or_else(unknown)?;
                Ok(Self::Member(dc.parse()?, host.parse()?, stack.parse()?))
            }
            ("mirrored", rest) => {
                let [dc, switch, rest] = words(rest).ok_or_else(unknown)?;
                let (port, keys) = rest.rsplit_once(' ').ok_or_else(unknown)?;
                Ok(Self::Mirrored(dc.parse()?, switch.parse()?, port.parse()?, keys.parse()?))
            }
            ("renumbered", rest) => {
                let [dc, host, network, prefix] = words(rest).ok_or_else(unknown)?;
                let prefix = || prefix.parse().map_err(|_| unknown());
                Ok(Self::Renumbered(dc.parse()?, host.parse()?, network.parse()?, prefix()?))
            }
            ("custom-field", rest) => {
                let [dc, sort, name, field] = words(rest).ok_or_else(unknown)?;
                let unit = if dc == DcId::catalog().to_string() { DcId::catalog() } else { dc.parse()? };
                Ok(Self::CustomField(unit, sort.into(), name.into(), field.parse()?))
            }
            (word @ ("cables" | "ranges"), rest) => {
                let (dc, digest) = rest.split_once(' ').ok_or_else(unknown)?;
                let entry = if word == "cables" { Self::Cables } else { Self::Ranges };
                Ok(entry(dc.parse()?, digest.parse().map_err(|_| unknown())?))
            }
            ("imported-vrf", name) => Ok(Self::ImportedVrf(name.parse()?)),
            ("provider", rest) => {
                let (dc, pin) = rest.split_once(' ').ok_or_else(unknown)?;
                Ok(Self::Provider(dc.parse()?, pin.parse()?))
            }
            (word, name) => {
                let kind = CatalogKind::ALL.into_iter().find(|kind| kind.word() == word).ok_or_else(unknown)?;
                Ok(Self::Catalog(kind, name.parse()?))
            }
        }
    }
}

/// The last takes the rest of the text.
fn words<const COUNT: usize>(text: &str) -> Option<[&str; COUNT]> {
    Vec::from_iter(text.splitn(COUNT, ' ')).try_into().ok()
}
