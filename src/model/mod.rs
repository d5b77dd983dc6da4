//! The resolved estate: references followed, host numbers turned into addresses, reality merged with intent.
//! It knows neither YAML nor HCL.

mod accepted;
mod addresses;
pub mod allocation;
mod cable;
mod catalog;
mod custom;
mod device_model;
mod host;
mod if_set;
mod instance;
mod interface;
pub mod lock;
mod mention;
mod mirror;
mod mount;
mod objects;
mod pulled;
mod released;
mod report;
mod routing;
mod settings;
pub mod state;
mod subnet;
mod target;
mod typos;
mod vlan;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Index, IndexMut},
};

use rustc_hash::FxHashMap;

pub use self::lock::{Lock, LockEntry};
pub use self::{
    accepted::*, addresses::*, cable::*, catalog::*, custom::*, device_model::*, host::*, if_set::*, instance::*,
    interface::*, mention::*, mirror::*, mount::*, objects::*, pulled::*, released::*, report::*, routing::*,
    settings::*, subnet::*, target::*, typos::*, vlan::*,
};
pub use crate::{kinds::CatalogKind, load::Origin};
// What this layer's files share, by `use super::*`.
use crate::{
    base::diagnostic::prelude::*,
    kea::*,
    kinds::Spec,
    load::{
        Field, Plain, PlainValues,
        documents::{BootFile, Description, InterfaceSpec, Mirroring, VaultKey},
    },
};

/// A [`Model`] that breaks no rule. Whatever takes one needs no error paths.
#[derive(Debug)]
pub struct Estate(Model);

impl Estate {
    pub(crate) fn into_model(self) -> Model {
        self.0
    }

    /// `findings` are those of every rule, for this model. A model that has an error is handed back.
    pub(crate) fn accept(model: Model, findings: &[Diagnostic]) -> Result<Self, Box<Model>> {
        if findings.iter().any(Diagnostic::is_error) { Err(Box::new(model)) } else { Ok(Self(model)) }
    }
}

impl std::ops::Deref for Estate {
    type Target = Model;
    fn deref(&self) -> &Model {
        &self.0
    }
}

/// As much of an estate as could be resolved, for the rules to judge. Each list is sorted by dc, then name.
#[derive(Debug, Default)]
pub struct Model {
    pub settings: Settings,
    /// The lock as it was read.
    pub lock: Lock,
    pub accepted: Accepted,
    pub released: Vec<Released>,
    pub dcs: Vec<DcId>,
    pub presets: Vec<Preset>,
    pub instances: FxHashMap<&'static Spec, Vec<Instance>>,
    pub vlans: Vlans,
    pub subnets: Vec<Subnet>,
    pub networks: Vec<Network>,
    pub classes: Vec<Class>,
    pub hosts: Vec<Host>,
    pub managed: Vec<ManagedIp>,
    pub router_groups: FxHashMap<std::sync::Arc<str>, RouterGroup>,
    pub ranges: FxHashMap<std::sync::Arc<str>, Vec<SetAside>>,
    pub contexts: Vec<ConfigContext>,
    pub vrfs: Vec<VrfDetails>,
    /// Reality of hosts that have no device file.
    pub reports_without_host: Vec<HostReport>,
    pub addresses: AddressPlan,
    pub pulled: Pulled,
    /// The catalogue entries that the estate uses now, each with one place that uses it.
    pub uses: BTreeMap<(CatalogKind, Title), Span>,
    /// Those that each dc has to look up.
    pub uses_by_dc: BTreeMap<DcId, BTreeSet<(CatalogKind, Title)>>,
    /// Empty until the rest has been accepted, since templates are rendered from it.
    pub targets: Modules,
}

/// The VRF that an address lives in; `None` is the global table.
pub type Vrf = Option<Title>;

/// An object that a file of some dc declares.
pub trait HasOrigin {
    fn origin(&self) -> &Origin;
}

/// The part of one of a model's lists that belongs to `dc`.
pub fn in_dc<'a, T: HasOrigin>(objects: &'a [T], dc: &DcId) -> &'a [T] {
    let start = objects.partition_point(|object| object.origin().dc < *dc);
    &objects[start..start + objects[start..].partition_point(|object| object.origin().dc == *dc)]
}

/// The one item, if there is exactly one.
pub fn sole<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next();
    if items.next().is_none() { first } else { None }
}

/// The position of a dc's object in one of the sorted lists.
pub fn position<T: HasOrigin>(objects: &[T], dc: &DcId, name: &Name) -> Option<usize> {
    objects.binary_search_by(|object| (&object.origin().dc, &object.origin().name).cmp(&(dc, name))).ok()
}

macro_rules! declared {
    ($($type:ident $(, $id:ident in $list:ident)?;)+) => {$(
        impl HasOrigin for $type {
            fn origin(&self) -> &Origin {
                &self.origin
            }
        }

        $(
            #[doc = concat!("A position in [`Model::", stringify!($list), "`].")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $id(pub usize);

            impl Index<$id> for Model {
                type Output = $type;
                fn index(&self, id: $id) -> &$type {
                    &self.$list[id.0]
                }
            }

            impl IndexMut<$id> for Model {
                fn index_mut(&mut self, id: $id) -> &mut $type {
                    &mut self.$list[id.0]
                }
            }
        )?
    )+};
}

declared! {
    Subnet, SubnetId in subnets;
    Network, NetworkId in networks;
    Host, HostId in hosts;
    ManagedIp, ManagedId in managed;
    Instance; ConfigContext; VrfDetails; LoneVlan;
    Class;
    HostReport;
}

impl Model {
    /// The subnet that a device's address on one network comes from.
    pub fn subnet_of(&self, attachment: &Attachment) -> &Subnet {
        &self[attachment.subnet]
    }

    /// The device that a cable or a VM of `dc` means by `name`. In syd1, `tor1` is also short for `syd1-tor1`.
    pub fn device_named(&self, dc: &DcId, name: &Name) -> Option<HostId> {
        let find = |name: &Name| position(&self.hosts, dc, name).map(HostId).filter(|&id| !self[id].is_vm());
        find(name).or_else(|| sole(dc.long_forms(name).filter_map(|long| find(&long))))
    }

    /// The devices that have reality, each with its report.
    pub fn reported_hosts(&self) -> impl Iterator<Item = (&Host, &HostReport)> {
        self.hosts.iter().filter_map(|host| Some((host, host.report.as_deref()?)))
    }

    /// What is named on a Kea API, with its kind.
    pub fn kea_objects(&self) -> impl Iterator<Item = (&'static str, &Origin)> {
        let scopes =
            self.subnets.iter().filter(|subnet| subnet.dhcp.is_some()).map(|subnet| ("Kea subnet", &subnet.origin));
        let classes = self.classes.iter().map(|class| ("Kea class", &class.origin));
        scopes.chain(classes).filter(|(_, origin)| self.settings.dc(&origin.dc).kea == KeaMode::Provider)
    }

    /// The global table, and the VRFs of the subnets that a dc has or joins.
    pub fn vrfs_of(&self, dc: &DcId) -> BTreeSet<&Vrf> {
        let joined = in_dc(&self.networks, dc).iter().flat_map(Network::subnets).map(|id| &self[id]);
        in_dc(&self.subnets, dc).iter().chain(joined).map(|subnet| &subnet.vrf).chain([&None]).collect()
    }

    /// The subnet's scope, if Kea serves it.
    pub fn scope_of<'a>(&self, subnet: &'a Subnet) -> Option<&'a Dhcp> {
        let dhcp = subnet.dhcp.as_ref()?;
        self.settings.dc(&subnet.origin.dc).kea.is_on().then_some(dhcp)
    }
}
