//! The custom fields that the estate sets, on whatever kind of object.

use std::borrow::Cow;

use super::*;
use crate::{
    kinds::SPECS,
    load::documents::{CustomFields, CustomValue},
    netbox::{ADDRESS, ALLOCATION, CABLE, DEVICE_TYPE, Kind, PREFIX, RANGE, VLAN},
};

/// Sorted by name.
#[derive(Clone, Debug, Default)]
pub struct CustomValues(pub Vec<(Spanned<Line<50>>, CustomValue)>);

impl CustomValues {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| *own.value == *name).map(|(_, value)| &*value.0)
    }

    /// Each field's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&Line<50>, &str)> {
        self.0.iter().map(|(name, value)| (&name.value, &*value.0))
    }
}

impl From<&Field<CustomFields>> for CustomValues {
    fn from(given: &Field<CustomFields>) -> Self {
        Self(given.entries().iter().filter_map(|(name, value)| Some((name.clone(), value.value()?))).collect())
    }
}

/// An object that may set custom fields, with all that the lock knows it by.
pub struct Setter<'m> {
    pub row: &'static Kind,
    pub values: &'m CustomValues,
    pub origin: &'m Origin,
    /// Its word in the lock, so a stored format.
    pub sort: &'static str,
    renamed_from: &'m [Name],
    /// Which of its file's objects it is, where that has several of its sort.
    part: Cow<'m, str>,
}

impl<'m> Setter<'m> {
    fn new(row: &'static Kind, sort: &'static str, origin: &'m Origin, values: &'m CustomValues) -> Self {
        Self { row, values, origin, sort, renamed_from: &[], part: "".into() }
    }

    pub fn host(host: &'m Host) -> Self {
        let setter = Self::new(host.kind.host, "host", &host.origin, &host.custom_fields);
        Self { renamed_from: &host.renamed_from, ..setter }
    }

    pub fn attachment(model: &'m Model, host: &'m Host, attachment: &'m Attachment) -> Self {
        let row = if attachment.address.fixed().is_some() { &ADDRESS } else { &ALLOCATION };
        let part = Cow::from(&*model[attachment.network].origin.name);
        Self { row, sort: "address", values: &attachment.custom_fields, part, ..Self::host(host) }
    }

    pub fn cable(host: &'m Host, cable: &'m Cable) -> Self {
        let part = match cable.kind.word() {
            Some(word) => format!("{word}/{}", cable.port).into(),
            None => (*cable.port).into(),
        };
        Self { row: &CABLE, sort: "cable", values: &cable.custom_fields, part, ..Self::host(host) }
    }

    pub fn subnet(subnet: &'m Subnet) -> Self {
        let setter = Self::new(&PREFIX, "subnet", &subnet.origin, &subnet.custom_fields);
        Self { renamed_from: &subnet.renamed_from, ..setter }
    }

    pub fn pools(subnet: &'m Subnet, dhcp: &'m Dhcp) -> Self {
        Self { row: &RANGE, sort: "pools", values: &dhcp.custom_fields, ..Self::subnet(subnet) }
    }

    pub fn instance(spec: &Spec, instance: &'m Instance) -> Self {
        let setter = Self::new(spec.row, spec.noun(), &instance.origin, &instance.custom_fields);
        Self { renamed_from: &instance.renamed_from, ..setter }
    }

    pub fn vlan(file: &'m LoneVlan) -> Self {
        Self::new(&VLAN, "vlan", &file.origin, &file.custom_fields)
    }

    pub fn managed(managed: &'m ManagedIp) -> Self {
        let vrf = managed.vrf.as_ref().map(|vrf| format!("/{vrf}")).unwrap_or_default();
        let part = format!("{}{vrf}", managed.address.addr()).into();
        Self { part, ..Self::new(&ADDRESS, "managed", &managed.origin, &managed.custom_fields) }
    }

    pub fn model(file: &'m DeviceModel) -> Self {
        Self { part: (*file.entry).into(), ..Self::new(&DEVICE_TYPE, "model", &file.origin, &file.custom_fields) }
    }

    /// Its names in the lock, each one word, the present one first.
    pub fn names(&self) -> impl Iterator<Item = String> {
        [&self.origin.name].into_iter().chain(self.renamed_from).map(|file| {
            let parts = Vec::from_iter([&**file, &*self.part].into_iter().filter(|part| !part.is_empty()));
            parts.join("/").replace(' ', "%20")
        })
    }
}

impl Model {
    /// The objects that set any.
    pub fn setters(&self) -> impl Iterator<Item = Setter<'_>> {
        let of_hosts = self.hosts.iter().flat_map(|host| {
            let addresses = host.attachments.iter().map(|attachment| Setter::attachment(self, host, attachment));
            let cables = host.cables.iter().map(|cable| Setter::cable(host, cable));
            [Setter::host(host)].into_iter().chain(addresses).chain(cables)
        });
        let pools = self.subnets.iter().filter_map(|subnet| Some(Setter::pools(subnet, subnet.dhcp.as_ref()?)));
        let instances = SPECS.iter().flat_map(|spec| self.instances(spec).iter().map(|it| Setter::instance(spec, it)));
        let is_owned = |file: &&DeviceModel| !self.settings.is_existing(CatalogKind::DeviceType, &file.entry);
        (of_hosts.chain(self.subnets.iter().map(Setter::subnet)).chain(pools).chain(instances))
            .chain(self.vlans.files.iter().map(Setter::vlan))
            .chain(self.managed.iter().filter(|managed| !managed.custom_fields.0.is_empty()).map(Setter::managed))
            .chain(self.settings.models.all().iter().filter(is_owned).map(Setter::model))
            .filter(|setter| !setter.values.0.is_empty())
    }
}
