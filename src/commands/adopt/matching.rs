//! Which of NetBox's objects each of a unit's resources is.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use ipnet::IpNet;
use rustc_hash::FxHashMap;

use crate::{
    Result,
    base::value::{DcId, quoted},
    hcl::{Block, Expr, Mode, TfAddress},
    lower::names,
    model::{Assignment, Attachment, CatalogKind, Estate, Host, in_dc},
    netbox::{
        ADDRESS, Attr, DEVICE, Kind, SITE, VRF,
        api::{NetBox, Record},
    },
};

#[derive(Clone, Debug)]
pub enum Verdict {
    Matched(Rc<Record>),
    Missing,
    /// Only a person can say. The text says why.
    Ambiguous(String),
}

const HOLDER: &str = "/assigned_object/device/id";

pub struct Matcher<'m> {
    estate: &'m Estate,
    blocks: BTreeMap<&'m TfAddress, &'m Block>,
    hosts: BTreeMap<TfAddress, &'m Host>,
    /// What NetBox has for each resource, and for each lookup that a key refers to.
    pub verdicts: BTreeMap<TfAddress, Verdict>,
    /// The resource that has each object, by list and ID: two would fight over it.
    claims: FxHashMap<(&'static str, u64), TfAddress>,
}

impl<'m> Matcher<'m> {
    pub fn new(estate: &'m Estate, unit: &DcId, blocks: &'m [Block]) -> Self {
        Self {
            estate,
            blocks: blocks.iter().filter_map(|block| Some((block.address()?, block))).collect(),
            hosts: in_dc(&estate.hosts, unit).iter().map(|host| (names::host(host), host)).collect(),
            verdicts: BTreeMap::new(),
            claims: FxHashMap::default(),
        }
    }

    /// Judges every block of one kind.
    pub async fn match_kind(&mut self, netbox: &mut NetBox, kind: &Kind) -> Result<()> {
        let Some(path) = kind.api.filter(|_| !kind.keys.is_empty()) else { return Ok(()) };
        let keys: Vec<Vec<_>> =
            kind.keys.iter().map(|key| key.iter().filter_map(|name| kind.attr(name)).collect()).collect();
        let is_wanted = |at: &TfAddress| kind.is(at) && (at.mode == Mode::Resource || SITE.is(at) || VRF.is(at));
        let blocks: Vec<_> =
            self.blocks.iter().map(|(&at, &block)| (at, block)).filter(|(at, _)| is_wanted(at)).collect();
        let objects = match kind.within {
            _ if blocks.is_empty() => return Ok(()),
            None => netbox.all(path, &fields(kind)).await?,
            Some(parent) => {
                let ids = blocks.iter().filter_map(|(_, block)| self.value(block, parent).ok()?.parse().ok());
                netbox.of(path, &fields(kind), parent, ids.collect()).await?
            }
        };
        let index = |key: &Vec<&Attr>| {
            let mut index: FxHashMap<Vec<_>, Vec<_>> = FxHashMap::default();
            for object in &objects {
                let values = key.iter().map(|attr| attr.identity(&object.value(attr)));
                index.entry(values.collect()).or_default().push(object.clone());
            }
            index
        };
        let indexes: Vec<_> = keys.iter().map(index).collect();

        for (at, block) in blocks {
            let mut verdict = Verdict::Missing;
            for (key, index) in keys.iter().zip(&indexes) {
                verdict = match self.spellings(key, at, block) {
                    Ok(spellings) => {
                        let alike = spellings.iter().find_map(|values| index.get(values)).cloned().unwrap_or_default();
                        if ADDRESS.is(at) { self.own_copy(block, alike) } else { one_of(alike) }
                    }
                    Err(of_parent) => of_parent,
                };
                if !matches!(verdict, Verdict::Missing) {
                    break;
                }
            }
            self.record(path, at.clone(), verdict);
        }
        Ok(())
    }

    /// Judges the next-available addresses of the devices that have been judged.
    pub async fn match_allocations(&mut self, netbox: &NetBox) -> Result<()> {
        let mut requests = Vec::new();
        for (at, &host) in &self.hosts {
            let Some(verdict) = self.verdicts.get(at) else { continue };
            let allocated = host.attachments.iter().filter(|own| *own.address == Assignment::NextAvailable);
            requests.extend(allocated.map(|attachment| (host, attachment, verdict.clone())));
        }
        let ids: BTreeSet<_> = requests.iter().filter_map(|(.., verdict)| Some(verdict.object()?.id)).collect();
        let mut held: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for address in netbox.of(ADDRESS.api.unwrap_or_default(), &fields(&ADDRESS), "device_id", ids).await? {
            held.entry(address.text(HOLDER)).or_default().push(address);
        }
        // Of two networks on one subnet, the primary can tell which address is its own.
        requests.sort_by_key(|(_, attachment, _)| !attachment.is_primary_ip());
        for (host, attachment, of_host) in requests {
            let verdict = of_host.as_parent(&names::host(host)).and_then(|found| {
                self.allocation(host, attachment, found, held.get(&found.id.to_string()).map_or(&[], Vec::as_slice))
            });
            let at = names::attachment(self.estate, host, attachment);
            self.record(ADDRESS.api.unwrap_or_default(), at, verdict.unwrap_or_else(|of_parent| of_parent));
        }
        Ok(())
    }

    /// The device's address in the network's subnet that the estate does not name.
    fn allocation(&self, host: &Host, own: &Attachment, found: &Record, held: &[Rc<Record>]) -> Judged<Verdict> {
        let subnet = self.estate.subnet_of(own);
        let vrf = subnet.vrf.as_ref().map(|name| self.id_of(&names::lookup(CatalogKind::Vrf, name))).transpose()?;
        let fixed = host.attachments.iter().filter_map(|attachment| attachment.address.fixed());
        let fixed: Vec<_> = fixed.chain(host.observed.iter().map(|seen| seen.address)).map(|ip| ip.addr()).collect();
        let fits = |object: &&Rc<Record>| {
            address_of(object).is_some_and(|ip| subnet.prefix.contains(&ip.addr()) && !fixed.contains(&ip.addr()))
                && object.text("/vrf/id") == vrf.as_deref().unwrap_or_default()
                && !self.claims.contains_key(&(ADDRESS.api.unwrap_or_default(), object.id))
        };
        let primary = found.text(if subnet.prefix.is_ipv4() { "/primary_ip4/id" } else { "/primary_ip6/id" });
        let is_primary = |object: &Record| own.is_primary_ip() && object.id.to_string() == primary;
        Ok(one_of(preferring(held.iter().filter(fits).cloned().collect(), is_primary)))
    }

    /// Of the objects with one address, the one that this block may have. Importing another's would take it away.
    fn own_copy(&self, block: &Block, copies: Vec<Rc<Record>>) -> Verdict {
        let interface = block.referent("interface_id").and_then(|interface| self.blocks.get(interface));
        let host = interface.and_then(|interface| self.value(interface, "device_id").ok());
        let is_own = |copy: &Record| host == Some(copy.text(HOLDER));
        let (usable, taken): (Vec<_>, Vec<_>) =
            copies.into_iter().partition(|copy| is_own(copy) || copy.text("/assigned_object_id").is_empty());
        let is_shared = block.attribute("role") == Some(&Expr::from("anycast"));
        match taken.first() {
            Some(other) if usable.is_empty() && !is_shared => {
                let holder = ["/device/name", "/virtual_machine/name", "/name"]
                    .map(|part| other.text(&format!("/assigned_object{part}")))
                    .join(" ");
                let holder = quoted(&holder.split_whitespace().collect::<Vec<_>>().join(" "));
                Verdict::Ambiguous(format!("NetBox has it on {holder} (ID {}), which would lose it", other.id))
            }
            _ => {
                let wanted = self.value(block, "interface_id").ok();
                one_of(preferring(preferring(usable, is_own), |copy| wanted == Some(copy.text("/assigned_object_id"))))
            }
        }
    }

    /// A key's values. A device whose rename is not yet applied is still there under an earlier name.
    fn spellings(&self, key: &[&Attr], at: &TfAddress, block: &Block) -> Judged<Vec<Vec<String>>> {
        let host = self.hosts.get(at);
        let earlier = host.iter().flat_map(|host| host.renamed_from.iter().rev()).map(Some);
        let spelling = |name: Option<&crate::base::value::Name>| {
            let value = |attr: &&Attr| match name.filter(|_| attr.name == "name") {
                Some(name) => Ok(attr.identity(name)),
                None => Ok(attr.identity(&self.value(block, attr.name)?)),
            };
            key.iter().map(value).collect()
        };
        [None].into_iter().chain(earlier).map(spelling).collect()
    }

    /// An attribute as NetBox would have it; empty if it is not set.
    fn value(&self, block: &Block, key: &str) -> Judged<String> {
        match block.attribute(key) {
            None => Ok(String::new()),
            Some(Expr::Text(text)) => Ok(text.clone()),
            Some(Expr::Number(number)) => Ok(number.to_string()),
            Some(Expr::Reference(parent, _)) => self.id_of(parent),
            Some(_) => Err(Verdict::Missing),
        }
    }

    fn id_of(&self, at: &TfAddress) -> Judged<String> {
        Ok(self.verdicts.get(at).unwrap_or(&Verdict::Missing).as_parent(at)?.id.to_string())
    }

    fn record(&mut self, path: &'static str, at: TfAddress, mut verdict: Verdict) {
        if let Some(id) = verdict.object().map(|object| object.id).filter(|_| at.mode == Mode::Resource) {
            let owner = self.claims.entry((path, id)).or_insert(at.clone());
            if *owner != at {
                verdict = Verdict::Ambiguous(format!("ID {id} fits {owner} too"));
            }
        }
        self.verdicts.insert(at, verdict);
    }
}

/// A value, unless it hangs on an object that was not matched, whose fate it then shares.
type Judged<T> = std::result::Result<T, Verdict>;

impl Verdict {
    pub fn object(&self) -> Option<&Record> {
        if let Self::Matched(object) = self { Some(object) } else { None }
    }

    fn as_parent(&self, at: &TfAddress) -> Judged<&Record> {
        match self {
            Self::Matched(object) => Ok(object),
            Self::Missing => Err(Self::Missing),
            Self::Ambiguous(_) => Err(Self::Ambiguous(format!("it belongs to {at}, which is ambiguous"))),
        }
    }
}

/// What to ask NetBox for: the fields of a kind's keys, and those that tell whose an address is.
fn fields(kind: &Kind) -> String {
    let mut fields = BTreeSet::from(["id"]);
    fields.extend(kind.keys.concat().into_iter().filter_map(|name| Some(kind.attr(name)?.field)));
    if kind.resource == DEVICE.resource {
        fields.extend(["primary_ip4", "primary_ip6"]);
    } else if kind.resource == ADDRESS.resource {
        fields.extend(["assigned_object", "assigned_object_id", "assigned_object_type"]);
    }
    Vec::from_iter(fields).join(",")
}

pub fn address_of(object: &Record) -> Option<IpNet> {
    object.text("/address").parse().ok()
}

/// Those that are better, if any is.
fn preferring(mut objects: Vec<Rc<Record>>, is_better: impl Fn(&Record) -> bool) -> Vec<Rc<Record>> {
    if objects.iter().any(|object| is_better(object)) {
        objects.retain(|object| is_better(object));
    }
    objects
}

fn one_of(objects: Vec<Rc<Record>>) -> Verdict {
    match &objects[..] {
        [] => Verdict::Missing,
        [only] => Verdict::Matched(only.clone()),
        several => {
            let describe = |object: &Rc<Record>| match address_of(object) {
                Some(address) => format!("{address} (ID {})", object.id),
                None => format!("ID {}", object.id),
            };
            Verdict::Ambiguous(format!("it could be {}", several.iter().map(describe).collect::<Vec<_>>().join(" or ")))
        }
    }
}
