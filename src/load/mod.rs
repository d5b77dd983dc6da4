//! Files to typed documents with spans. No other part of the compiler knows YAML.

mod blank;
mod cursor;
mod decode;
pub mod documents;
mod folders;
mod layout;
mod lineage;
mod merged;
mod plain;
mod presets;
mod record;
pub mod rewrite;
pub mod rules;
mod scalars;
mod schema;
mod untyped;
mod weight;
mod write;
mod yaml;

use std::{collections::BTreeSet, sync::Arc};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{
    blank::{Clearable, Unclearable},
    cursor::{Cursor, CursorRole},
    decode::{Field, List, Map},
    folders::Folder,
    layout::{ACCEPTED, CATALOG, HOUSE_RULES, PULLED, RELEASED},
    merged::{MergedHost, in_flow},
    plain::{Plain, PlainValues},
    record::FixedKeys,
    scalars::{DnsName, Number, boolean, kea_mode},
    schema::{Schema, schemas},
    write::{as_block, in_key_order, inline, is_blank_value, items_of, place_of, take_out, to_yaml, without_blanks},
};
// What this layer's files share, by `use super::*`.
use self::{
    decode::*,
    documents::*,
    layout::{Input, Role, Scanned},
    record::*,
    rules::*,
    scalars::*,
    yaml::{Node, Yaml},
};
use crate::{
    Error, Result,
    base::{
        diagnostic::{Severity, prelude::*},
        source::{FileId, Source, Sources, without_bom},
        tree::Tree,
    },
    kinds::{self, *},
};

/// Everything under `config/`, as written. Each list is sorted by dc, then name.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub settings: Field<SettingsFile>,
    pub subnets: Vec<Document<SubnetFile>>,
    pub networks: Vec<Document<NetworkFile>>,
    /// Hosts have taken their presets' keys already.
    pub devices: Vec<Document<HostFile>>,
    pub vms: Vec<Document<HostFile>>,
    pub classes: Vec<Document<ClassFile>>,
    pub reality: Vec<Document<RealityFile>>,
    pub vlans: Vec<Document<VlanFile>>,
    instances: FxHashMap<&'static Spec, Vec<Document<InstanceFile>>>,
    /// The folders that have an input file. git does not keep empty ones.
    pub dcs: BTreeSet<DcId>,
    pub models: Vec<Document<ModelFile>>,
    /// The catalogue's, and the dcs' own.
    pub presets: Vec<Document<HostFile>>,
    /// For each of those, the dcs whose hosts take its keys.
    pub reach_of_presets: Vec<BTreeSet<DcId>>,
    pub contexts: Vec<Document<ContextFile>>,
    pub vrfs: Vec<Document<VrfFile>>,
    pub pulled: Vec<Document<PulledFile>>,
    pub managed: Vec<Document<List<ManagedEntry>>>,
    /// At most one file.
    pub accepted: Vec<Document<List<AcceptedEntry>>>,
    /// At most one file.
    pub released: Vec<Document<List<ReleasedEntry>>>,
    /// Stems of the files that are misplaced or misnamed. A reference to one is not a second mistake.
    pub unread: FxHashSet<String>,
}

impl Config {
    /// A copy without what machines wrote, or `None` if they wrote nothing.
    pub fn intent(&mut self) -> Option<Self> {
        if self.reality.is_empty() && self.pulled.is_empty() {
            return None;
        }
        let reported = (std::mem::take(&mut self.reality), std::mem::take(&mut self.pulled));
        let intent = self.clone();
        (self.reality, self.pulled) = reported;
        Some(intent)
    }

    pub fn instances(&self, spec: &Spec) -> &[Document<InstanceFile>] {
        self.instances.get(spec).map_or(&[], Vec::as_slice)
    }

    /// Devices and VMs, sorted by dc, then name.
    pub fn hosts(&self) -> Vec<(&'static HostForm, &Document<HostFile>)> {
        let devices = self.devices.iter().map(|document| (&DEVICE_FORM, document));
        let mut hosts: Vec<_> = devices.chain(self.vms.iter().map(|document| (&VM_FORM, document))).collect();
        if !self.vms.is_empty() {
            hosts.sort_by_key(|(_, Document { origin, .. })| (&origin.dc, &origin.name));
        }
        hosts
    }
}

/// Turns a file's root into its document.
type Decoder<'d, T> = &'d (dyn Fn(&yaml::Node, &mut Vec<Diagnostic>) -> Option<T> + Sync);

fn whole<T: Decode>(root: &yaml::Node, found: &mut Vec<Diagnostic>) -> Option<T> {
    T::decode(root, "", found)
}

/// A file that is listed and still to be read: its dc, its name and its path.
type Pending = (DcId, Name, Arc<str>);

/// One file of a dc.
#[derive(Clone, Debug)]
pub struct Document<T> {
    pub origin: Origin,
    /// `None` if the file could not be read as a whole, which is already reported.
    pub body: Option<Box<T>>,
}

/// Those that could be read.
pub fn readable<T>(documents: &[Document<T>]) -> impl Iterator<Item = (&Origin, &T)> {
    documents.iter().filter_map(|document| Some((&document.origin, document.body.as_deref()?)))
}

/// Which file an object comes from, and so what it is called.
#[derive(Clone, Debug)]
pub struct Origin {
    pub dc: DcId,
    pub name: Name,
    pub path: Arc<str>,
    /// The file as a whole.
    pub span: Span,
}

impl Origin {
    /// Where its file goes if it takes another dc or name. It stays in its folder, and in any subfolder.
    pub fn path_as(&self, dc: &DcId, name: &Name) -> String {
        let below_dc = self.path.splitn(4, '/').nth(3).unwrap_or_default();
        let folder = below_dc.rsplit_once('/').map_or("", |(folder, _)| folder);
        format!("config/{dc}/{folder}/{name}.yaml")
    }

    pub fn is_in(&self, folder: Folder) -> bool {
        self.path.split('/').nth(3) == Some(folder.name())
    }
}

/// Reads `config/`. Mistakes go to `found`; only a file that cannot be read at all is an error.
pub fn load(tree: &dyn Tree, sources: &mut Sources, found: &mut Vec<Diagnostic>) -> Result<Config> {
    let (mut config, mut inputs) = (Config::default(), FxHashMap::<Input, Vec<Pending>>::default());
    let mut reader = Loader { tree, sources, found };
    for Scanned { path, role } in layout::scan(tree)? {
        let Role::Input(input, dc, name) = role else {
            config.unread.extend(reader.unread(path, role)?);
            continue;
        };
        if matches!(input, Input::Object(_) | Input::Managed) && !config.dcs.contains(&dc) {
            config.dcs.insert(dc.clone());
        }
        inputs.entry(input).or_default().push((dc, name, path));
    }
    let mut files = |input| inputs.remove(&input).unwrap_or_default();
    let settings = files(Input::Settings);
    if let Some(Document { origin, body }) = reader.documents(settings, Some(SettingsFile::default()), &whole)?.pop() {
        config.settings = body.map_or(Field::Broken, |body| Field::Given(origin.span.holding(*body)));
    }
    reader.found.extend(config.settings.get().and_then(unknown_provider_version::check));
    let mut in_folder = |folder| files(Input::Object(folder));
    config.subnets = reader.documents(in_folder(Folder::Subnets), None, &whole)?;
    config.networks = reader.documents(in_folder(Folder::Networks), None, &whole)?;
    config.devices =
        reader.documents(in_folder(Folder::Devices), None, &|root, found| DEVICE_FORM.decode(root, found))?;
    config.classes = reader.documents(in_folder(Folder::Classes), None, &whole)?;
    config.reality = reader.documents(in_folder(Folder::Reality), None, &whole)?;
    config.vlans = reader.documents(in_folder(Folder::Vlans), None, &whole)?;
    config.vms = reader.documents(in_folder(Folder::Vms), None, &|root, found| VM_FORM.decode(root, found))?;
    for &spec in SPECS {
        let if_empty = spec.folder.is_none().then(|| InstanceFile::empty(spec));
        let decode: Decoder<_> = &|root, found| InstanceFile::decode(spec, root, found);
        config.instances.insert(spec, reader.documents(in_folder(Folder::Of(spec)), if_empty, decode)?);
    }
    config.managed = reader.documents(files(Input::Managed), Some(List(Vec::new())), &whole)?;
    config.accepted = reader.documents(files(Input::Accepted), Some(List(Vec::new())), &whole)?;
    config.released = reader.documents(files(Input::Released), Some(List(Vec::new())), &whole)?;
    config.pulled = reader.documents(files(Input::Pulled), Some(PulledFile::default()), &whole)?;
    config.contexts = reader.documents(files(Input::Context), None, &whole)?;
    config.vrfs = reader.documents(files(Input::Vrf), Some(VrfFile::default()), &whole)?;
    config.models = reader.read(files(Input::Model), None, &whole)?;
    config.presets = reader.documents(files(Input::Preset), None, &|root, found| PRESET_FORM.decode(root, found))?;
    presets::apply(&mut config, found);
    Ok(config)
}

/// Reads `config/global/rules/`. It is apart from [`load`], since a mistake here leaves the estate fit to be read.
pub fn house_rules(
    tree: &dyn Tree,
    sources: &mut Sources,
    found: &mut Vec<Diagnostic>,
) -> Result<Vec<Document<HouseRuleFile>>> {
    let (mut reader, mut files) = (Loader { tree, sources, found }, Vec::new());
    for Scanned { path, role } in layout::scan_house_rules(tree)? {
        match role {
            Role::Input(_, dc, name) => files.push((dc, name, path)),
            role => _ = reader.unread(path, role)?,
        }
    }
    reader.documents(files, None, &whole)
}

struct Loader<'r> {
    tree: &'r dyn Tree,
    sources: &'r mut Sources,
    found: &'r mut Vec<Diagnostic>,
}

impl Loader<'_> {
    /// Reports a file that is no input, and gives the stems of what it holds.
    fn unread(&mut self, path: Arc<str>, role: Role) -> Result<Vec<String>> {
        let (rule, why, stems) = match role {
            Role::Misplaced { why, stems } => (&misplaced_file::RULE, why, stems),
            Role::Misnamed { why, stems } => (&invalid_name::RULE, why, stems),
            Role::Stray(folder) => {
                self.stray(path, folder);
                return Ok(Vec::new());
            }
            Role::NotAFolder => {
                let file = self.sources.add(Source::new(path.clone(), String::new()));
                self.found.push(ignored_file::not_a_folder(Span::of_file(file), &path));
                return Ok(Vec::new());
            }
            Role::Input(..) => return Ok(Vec::new()),
        };
        let start = self.tree.read(&path, 200)?.unwrap_or_default();
        let file = self.sources.add(Source::new(path, String::from_utf8_lossy(&start).into_owned()));
        self.found.push(rule.invalid(Span::of_file(file), why));
        Ok(stems)
    }

    /// Warns of a file that is not read, if it has one of its folder's keys. One that cannot be opened has none.
    fn stray(&mut self, path: Arc<str>, folder: Folder) {
        let start = self.tree.read(&path, 4096).ok().flatten().unwrap_or_default();
        let (text, schema) = (String::from_utf8_lossy(&start).into_owned(), folder.schema());
        let mut keys = without_bom(&text).lines().filter_map(|line| line.trim_start_matches('{').split_once(':'));
        if keys.any(|(key, _)| schema["properties"].get(key.trim_matches('"')).is_some()) {
            let file = self.sources.add(Source::new(path.clone(), text));
            self.found.push(ignored_file::without_extension(Span::of_file(file), &path, folder.noun()));
        }
    }

    /// Reads files that are named for what they hold.
    fn documents<T>(&mut self, files: Vec<Pending>, if_empty: Option<T>, decode: Decoder<T>) -> Result<Vec<Document<T>>>
    where
        T: Clone + Send + Sync,
    {
        let mut documents = self.read(files, if_empty, decode)?;
        duplicate_name::drop_twin_files(&mut documents, self.found);
        Ok(documents)
    }

    /// Reads files of one kind. `if_empty` is what an empty one means, where one is allowed.
    fn read<T>(&mut self, mut files: Vec<Pending>, if_empty: Option<T>, decode: Decoder<T>) -> Result<Vec<Document<T>>>
    where
        T: Clone + Send + Sync,
    {
        files.sort();
        let (tree, first) = (self.tree, self.sources.next_id().0);
        let read = |(index, (dc, name, path)): (usize, Pending)| -> Result<_> {
            let (file, mut found) = (FileId(first + index), Vec::new());
            let room = limit_exceeded::room_for(&path);
            let (text, readable) = read_text_within(tree, &path, limit_exceeded::FILE_BYTES * room, file, &mut found)?;
            let body = readable.then(|| parse(&text, file, room, if_empty.as_ref(), decode, &mut found)).flatten();
            limit_exceeded::cap_findings(&mut found);
            let origin = Origin { dc, name, path: path.clone(), span: Span::of_file(file) };
            Ok((Source::new(path, text), Document { origin, body }, found))
        };
        let mut documents = Vec::with_capacity(files.len());
        for result in files.into_par_iter().enumerate().map(read).collect::<Vec<_>>() {
            let (source, document, found) = result?;
            self.sources.add(source);
            self.found.extend(found);
            documents.push(document);
        }
        Ok(documents)
    }
}

/// A file's text, and whether it is fit to parse. If not, the text serves only to show why.
pub fn read_text(tree: &dyn Tree, path: &str, file: FileId, found: &mut Vec<Diagnostic>) -> Result<(String, bool)> {
    read_text_within(tree, path, limit_exceeded::FILE_BYTES, file, found)
}

pub fn read_text_within(
    tree: &dyn Tree,
    path: &str,
    limit: usize,
    file: FileId,
    found: &mut Vec<Diagnostic>,
) -> Result<(String, bool)> {
    let mut bytes = tree.read(path, limit + 1)?.ok_or_else(|| {
        Error::new(format!("cannot read {}: it is a broken link, or its name is not UTF-8", printable(path)))
    })?;
    if bytes.len() > limit {
        found.push(limit_exceeded::file_size(Span::of_file(file), limit));
        return Ok((String::new(), false));
    }
    bytes.shrink_to_fit();
    Ok(match String::from_utf8(bytes) {
        Ok(text) => (text, true),
        Err(error) => {
            let at = error.utf8_error().valid_up_to();
            found.push(invalid_encoding::found(Span::new(file, at..at)));
            (String::from_utf8_lossy(error.as_bytes()).into_owned(), false)
        }
    })
}

fn parse<T: Clone>(
    text: &str,
    file: FileId,
    room: usize,
    if_empty: Option<&T>,
    decode: Decoder<T>,
    found: &mut Vec<Diagnostic>,
) -> Option<Box<T>> {
    if let Some(conflict) = merge_conflict::find(text, file) {
        found.push(conflict);
        return None;
    }
    let root = yaml::parse(text, file, room, found)?;
    if !matches!(root.kind, yaml::Yaml::Null) {
        return decode(&root, found).map(Box::new);
    }
    found.extend(if_empty.is_none().then(|| empty_file::found(root.span)));
    if_empty.cloned().map(Box::new)
}
