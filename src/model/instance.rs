//! The objects of the [simple kinds](crate::kinds), and whatever else has plain keys.

use super::*;
use crate::{
    kinds::{SPECS, site},
    netbox::{Kind, PREFIX, VLAN},
};

/// An object of a simple kind that its dc creates.
#[derive(Debug)]
pub struct Instance {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    /// For the kinds that have one in NetBox.
    pub slug: Slug,
    pub plain: PlainValues,
    pub custom_fields: CustomValues,
}

impl Instance {
    pub fn netbox_name(&self) -> &str {
        self.plain.title().and_then(|title| title.text()).unwrap_or(&self.origin.name)
    }

    /// The site that it is at.
    pub fn site(&self) -> Option<&Slug> {
        if let Plain::Site(slug) = &self.plain.get("site")?.value { Some(slug) } else { None }
    }

    /// Its site, and its name in NetBox.
    pub fn identity(&self) -> Option<(&Slug, &str)> {
        Some((self.site()?, self.netbox_name()))
    }
}

/// The plain keys of a host, a subnet, a VLAN's file or an instance.
pub struct KeyedObject<'m> {
    pub row: &'static Kind,
    pub origin: &'m Origin,
    pub site: Option<&'m Slug>,
    pub plain: &'m PlainValues,
}

impl Model {
    pub fn instances(&self, spec: &Spec) -> &[Instance] {
        self.instances.get(spec).map_or(&[], Vec::as_slice)
    }

    /// The object that a reference leads to, if that has a file.
    pub fn referent(&self, spec: &Spec, dc: &DcId, reference: &Plain) -> Option<&Instance> {
        let (Plain::File(name), instances) = (reference, self.instances(spec)) else { return None };
        Some(&instances[position(instances, dc, name)?])
    }

    /// The members of a stack, by name.
    pub fn members<'m>(&'m self, stack: &'m Instance) -> impl Iterator<Item = (&'m Host, &'m Stacking)> {
        let stacked =
            in_dc(&self.hosts, &stack.origin.dc).iter().filter_map(|host| Some((host, host.stacking.as_ref()?)));
        stacked.filter(|(_, stacking)| stacking.stack == stack.origin.name)
    }

    /// The site that the dc creates, as against looking it up.
    pub fn own_site(&self, dc: &DcId) -> Option<&Instance> {
        in_dc(self.instances(&site::SPEC), dc).first()
    }

    pub fn declarations<'m>(&'m self, dc: &'m DcId) -> impl Iterator<Item = KeyedObject<'m>> {
        let of = |row, origin, site, plain| KeyedObject { row, origin, site, plain };
        let hosts =
            in_dc(&self.hosts, dc).iter().map(move |it| of(it.kind.host, &it.origin, it.site.as_ref(), &it.plain));
        let subnets =
            in_dc(&self.subnets, dc).iter().map(move |it| of(&PREFIX, &it.origin, it.site.as_ref(), &it.plain));
        let instances = SPECS.iter().flat_map(move |spec| {
            in_dc(self.instances(spec), dc).iter().map(move |it| of(spec.row, &it.origin, it.site(), &it.plain))
        });
        let vlans = in_dc(&self.vlans.files, dc).iter();
        let vlans = vlans.map(move |it| of(&VLAN, &it.origin, it.netbox_site(), &it.plain));
        hosts.chain(subnets).chain(instances).chain(vlans)
    }
}
