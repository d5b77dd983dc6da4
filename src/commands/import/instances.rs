//! The objects of the simple kinds. All that is written of one follows from its spec.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    kinds::{Holds, Lookup, SHARED, SPECS, Spec, circuit, feed, stack},
    model::Instance,
};

/// How files name these objects.
pub struct Instances<'a> {
    fetched: &'a Fetched,
    /// The file that the estate has or will have for an object, by the object's ID.
    files: FxHashMap<(&'static Spec, u64), (DcId, Name)>,
    /// How many objects each lookup would find.
    namesakes: FxHashMap<(&'static Spec, Option<u64>, &'a str), usize>,
    /// Each circuit's terminations. The first is the one that a new file describes.
    ends: FxHashMap<u64, Vec<&'a Record>>,
    /// Each stack's devices, by position.
    members: FxHashMap<u64, Vec<&'a Record>>,
    /// By the type and the ID of what a cable is plugged into: a feed, or a circuit's termination.
    sockets: FxHashMap<(&'static str, u64), Socket>,
}

/// A feed or a circuit that a cable can end on.
pub struct Socket {
    pub part: Part,
    pub dc: DcId,
    /// As a port's file says it.
    pub spelling: String,
}

impl<'a> Instances<'a> {
    pub fn of(fetched: &'a Fetched) -> Self {
        let (files, namesakes, ends, members, sockets) = Default::default();
        let mut all = Self { fetched, files, namesakes, ends, members, sockets };
        for end in fetched.of(&CIRCUIT_END) {
            all.ends.entry(end.id_in("circuit").unwrap_or_default()).or_default().push(end);
        }
        for ends in all.ends.values_mut() {
            ends.sort_by_key(|end| (site_of_end(end).is_none(), end.id_in("cable").is_none(), end.text("/term_side")));
        }
        for device in fetched.of(&DEVICE) {
            if let Some(stack) = device.id_in("virtual_chassis") {
                all.members.entry(stack).or_default().push(device);
            }
        }
        for members in all.members.values_mut() {
            members.sort_by_key(|device| device.id_at("/vc_position"));
        }
        for &spec in SPECS.iter().chain(SHARED) {
            for record in fetched.of(spec.row) {
                let key = all.lookup(spec, record);
                *all.namesakes.entry(key).or_default() += 1;
            }
        }
        all
    }

    /// What a file of `dc` calls the object with this ID, if there is an ID.
    pub fn name(&self, spec: &'static Spec, id: Option<u64>, dc: &DcId) -> Result<Option<String>, String> {
        let Some(id) = id else { return Ok(None) };
        if let Some((home, file)) = self.file(spec, id)
            && home == dc
        {
            return Ok(Some(file.to_string()));
        }
        let record =
            self.fetched.get(spec.row, id).ok_or_else(|| format!("the token may not read its {}", spec.noun()))?;
        if self.has_namesake(spec, record) {
            return Err(format!("NetBox has another {} of that name, so it cannot be looked up", spec.noun()));
        }
        Ok(Some(record.text("/name").into()))
    }

    /// What it is found by: its name, within whatever else is in its row's key. A stack goes by its members' site.
    fn lookup<'r>(&self, spec: &'static Spec, record: &'r Record) -> (&'static Spec, Option<u64>, &'r str) {
        let within = match spec.lookup {
            Lookup::ByName => None,
            Lookup::AtSite | Lookup::InList { .. } => site_of(spec, record),
            _ if *spec == stack::SPEC => self.home_site(spec, record),
            Lookup::Never | Lookup::Shared => {
                let attrs = spec.row.keys.iter().copied().flatten().filter_map(|name| spec.row.attr(name));
                attrs.filter(|attr| attr.shape == Shape::Ref).find_map(|attr| record.value(attr).as_u64())
            }
        };
        (spec, within, title(spec, record))
    }

    fn has_namesake(&self, spec: &'static Spec, record: &Record) -> bool {
        self.namesakes.get(&self.lookup(spec, record)) != Some(&1)
    }

    pub fn file(&self, spec: &'static Spec, id: u64) -> Option<&(DcId, Name)> {
        self.files.get(&(spec, id))
    }

    pub fn socket<'s>(&'s self, end: (&'s str, u64)) -> Option<&'s Socket> {
        let sockets: &FxHashMap<(&str, u64), _> = &self.sockets;
        sockets.get(&end)
    }

    pub fn members(&self, stack: u64) -> &[&'a Record] {
        self.members.get(&stack).map_or(&[], Vec::as_slice)
    }

    fn ends(&self, spec: &Spec, record: &Record) -> &[&'a Record] {
        spec.end.and(self.ends.get(&record.id)).map_or(&[], Vec::as_slice)
    }

    /// The site whose dc it is written in. NetBox gives a feed, a circuit and a stack none of their own.
    fn home_site(&self, spec: &Spec, record: &Record) -> Option<u64> {
        if *spec == feed::SPEC {
            self.fetched.referent(record, "power_panel", &POWER_PANEL)?.id_in("site")
        } else if *spec == circuit::SPEC {
            self.ends(spec, record).iter().filter_map(|end| site_of_end(end)).find(|&it| self.fetched.covers(Some(it)))
        } else if *spec == stack::SPEC {
            self.members(record.id).first()?.id_in("site")
        } else {
            site_of(spec, record)
        }
    }
}

fn site_of_end(end: &Record) -> Option<u64> {
    end.value(CIRCUIT_END.attr("site_id")?).as_u64()
}

/// What NetBox calls it.
fn title<'r>(spec: &Spec, record: &'r Record) -> &'r str {
    let field = spec.keys.iter().find(|key| key.is_title).map_or("name", |key| key.attribute);
    record.fields[field].as_str().unwrap_or_default()
}

/// The ID of the site that it is at, or that it is.
pub fn site_of(spec: &Spec, record: &Record) -> Option<u64> {
    match spec.row.attr("site_id") {
        Some(attr) => record.value(attr).as_u64(),
        None => Some(record.id),
    }
}

pub fn draft(pass: &mut Pass) {
    let (fetched, estate) = (pass.fetched, pass.estate);
    for &spec in SPECS {
        // By their site's slug where that tells them apart, and by their name unless they are sites themselves.
        let is_known_anywhere = *spec == circuit::SPEC || *spec == stack::SPEC;
        let mut known = FxHashMap::<_, Vec<_>>::default();
        for instance in estate.instances(spec) {
            let site = if spec.folder.is_some() { instance.site() } else { Some(&instance.slug) };
            let site = if is_known_anywhere { None } else { site.cloned() };
            known.entry((site, spec.folder.and(Some(instance.netbox_name())))).or_default().push(instance);
        }
        let mut records: Vec<_> = fetched.of(spec.row).iter().collect();
        records.sort_by_cached_key(|record| ancestors(fetched, spec, record).count());
        for record in records {
            let (site, part) = (pass.instances.home_site(spec, record), Part::of(spec.row, record));
            let home = pass.homes.at(site);
            let known_at = if is_known_anywhere { None } else { home.site.clone() };
            let key = (known_at, spec.folder.and(Some(title(spec, record))));
            let own = known.get(&key).into_iter().flatten().find(|own| is_the_same(pass, spec, own, record, &home));
            if let Some(own) = own {
                let end = end_of(pass, spec, record, &home, Some(own));
                note_file(pass, spec, (record, end), &own.origin.dc, &own.origin.name);
            }
            if fetched.covers(site)
                && (own.is_some() || spec.is_imported && pass.scope.wants(part))
                && pass.ledger.admits(part)
            {
                let drafted = draft_one(pass, spec, record, &home, own.copied());
                pass.ledger.or_pass_over(part, drafted);
            }
        }
    }
}

/// The termination that a circuit's file describes.
fn end_of<'a>(
    pass: &Pass<'a>,
    spec: &Spec,
    record: &Record,
    home: &Home,
    own: Option<&Instance>,
) -> Option<&'a Record> {
    let site = own.map_or(home.site.as_ref(), Instance::site)?;
    let is_it = |end: &&Record| {
        pass.homes.at(site_of_end(end)).site.as_ref() == Some(site)
            && own.is_none_or(|own| own.plain.text("side").unwrap_or("A") == end.text("/term_side"))
    };
    pass.instances.ends(spec, record).iter().copied().find(is_it)
}

fn note_file(pass: &mut Pass, spec: &'static Spec, (record, end): (&Record, Option<&Record>), dc: &DcId, name: &Name) {
    pass.instances.files.insert((spec, record.id), (dc.clone(), name.clone()));
    if let Some(socket) = if spec.end.is_some() { end } else { Some(record) } {
        let (part, spelling) = (Part::of(spec.row, record), format!("{}/{name}", spec.noun()));
        pass.instances
            .sockets
            .insert((spec.socket().object_type, socket.id), Socket { part, dc: dc.clone(), spelling });
    }
}

fn draft_one<'a>(
    pass: &mut Pass<'a>,
    spec: &'static Spec,
    record: &Record,
    home: &Home,
    own: Option<&'a Instance>,
) -> Result<(), String> {
    let (part, title, order) = (Part::of(spec.row, record), title(spec, record), InstanceFile::keys(spec));
    let (dc, name, mut draft) = match own {
        Some(Instance { origin, plain, custom_fields, .. }) => {
            let has = |path: &[&str]| match path {
                ["custom_fields", name] => custom_fields.get(name).is_some(),
                _ => path.first().is_some_and(|key| plain.get(key).is_some()),
            };
            (origin.dc.clone(), origin.name.clone(), pass.over(origin.span, Some(part), &order, has))
        }
        None => {
            if spec.parent_key().is_none() && pass.instances.has_namesake(spec, record) {
                let place = if spec.row.attr("site_id").is_some() { " at its site" } else { "" };
                return Err(format!("another{place} has the same name"));
            }
            let folder = Folder::Of(spec);
            let name =
                pass.names.pick(Namespace::Files(folder, home.dc.clone()), &[record.text("/slug"), title], record.id);
            let mut draft = FileDraft::new(folder.path(&home.dc, &name), Some(part), &order);
            if let Some(site) = home.site_key()
                && order.contains(&"site")
            {
                draft.set(&["site"], site, None);
            }
            (home.dc.clone(), name, draft)
        }
    };
    let keys = || spec.keys.iter().filter(|key| key.holds != Holds::Site && (!key.is_title || *title != *name));
    pass.plain_keys(&mut draft, &dc, (spec.row, record), keys())?;
    for key in keys().filter(|key| !spec.can_send(key)) {
        // A rack's units start at 1, and no circuit is that slow.
        if let Some(number @ 2..) = record.fields[key.attribute].as_u64() {
            pass.ledger.optional(&mut draft, key.name, Ok(Some(number)));
        }
    }
    pass.custom_fields(&mut draft, (spec.row, record));
    let end = end_of(pass, spec, record, home, own);
    if let (Some(row), Some(end)) = (spec.end, end) {
        pass.plain_keys(&mut draft, &dc, (row, end), keys())?;
    }
    if draft.is_new() {
        count_what_comes_with_it(pass, spec, record, end);
    }
    note_file(pass, spec, (record, end), &dc, &name);
    pass.out.files.push(draft);
    Ok(())
}

/// A circuit's termination, provider and type, and a feed's panel.
fn count_what_comes_with_it(pass: &mut Pass, spec: &Spec, record: &Record, end: Option<&Record>) {
    for key in spec.keys {
        if let (Holds::Reference(other), Some(attr)) = (key.holds, spec.row.attr(key.attribute))
            && other.row.is_shared
            && let Some(shared) = pass.fetched.referent(record, attr.field, other.row)
        {
            pass.out.implied.insert(Part::of(other.row, shared));
        }
    }
    for other in pass.instances.ends(spec, record) {
        let part = Part::of(spec.socket(), other);
        if end.is_some_and(|end| end.id == other.id) {
            pass.out.implied.insert(part);
        } else if site_of_end(other).is_some() {
            pass.ledger.pass_over(part, "a circuit's file describes one end, and has the other");
        } else {
            pass.ledger.pass_over(part, "it is at no site");
        }
    }
}

/// Its parent, that one's parent, and so on. A broken NetBox may have a loop, so there are no more than it has objects.
fn ancestors<'f>(fetched: &'f Fetched, spec: &Spec, record: &Record) -> impl Iterator<Item = &'f Rc<Record>> {
    let attr = spec.parent_key().and_then(|key| spec.row.attr(key.attribute));
    let parent = move |child: &Record| fetched.get(spec.row, child.value(attr?).as_u64()?);
    std::iter::successors(parent(record), move |child| parent(child)).take(fetched.of(spec.row).len())
}

/// Objects of one name are told apart by their parent, their panel or their provider, and stacks by their site.
fn is_the_same(pass: &Pass, spec: &'static Spec, own: &Instance, record: &Record, home: &Home) -> bool {
    if *spec == stack::SPEC {
        let is_there = pass.estate.members(own).any(|(member, _)| member.site == home.site);
        return is_there || own.origin.dc == home.dc || pass.instances.members(record.id).is_empty();
    }
    for key in spec.keys {
        if let (Holds::Reference(other), Some(attr)) = (key.holds, spec.row.attr(key.attribute))
            && (other == spec || spec.row.keys.concat().contains(&attr.name))
            && let name = pass.instances.name(other, record.value(attr).as_u64(), &own.origin.dc)
            && !name.is_ok_and(|name| name.as_deref() == own.plain.text(key.name))
        {
            return false;
        }
    }
    true
}
