//! Which files under `config/` are read, and as what.

use std::sync::Arc;

use rayon::prelude::*;

use super::*;
use crate::base::tree::Entry;

/// The stem of the file that `infragen pull` writes in each dc.
pub const PULLED: &str = "netbox-ips";

/// The file that `infragen accept` writes.
pub const ACCEPTED: &str = "config/accepted.yaml";

/// The file that `infragen release` writes.
pub const RELEASED: &str = "config/released.yaml";

/// Where the models and presets are.
pub const CATALOG: &str = "config/global/catalog";

/// Where the house rules are.
pub const HOUSE_RULES: &str = "config/global/rules";

/// The folder of presets, in the catalogue or in a dc.
const PRESETS: &str = "presets";

pub struct Scanned {
    pub path: Arc<str>,
    pub role: Role,
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Settings,
    Accepted,
    Released,
    Model,
    Preset,
    Context,
    Vrf,
    HouseRule,
    Managed,
    Pulled,
    Object(Folder),
}

impl Input {
    fn of_estate(self) -> Role {
        self.of_dc(&DcId::catalog())
    }

    fn of_dc(self, dc: &DcId) -> Role {
        Role::Input(self, dc.clone(), Name::default())
    }
}

/// What a file's place makes it.
pub enum Role {
    /// It is read. What is no dc's has the catalogue's, and what is alone in its place has no name.
    Input(Input, DcId, Name),
    /// It, or its folder, is where nothing reads it. `stems` names what it holds.
    Misplaced { why: Invalid, stems: Vec<String> },
    /// It is beside a folder's files under a name that says nothing of what it holds.
    Stray(Folder),
    /// It stands where a folder should, and is a broken link or a link that git wrote as a file.
    NotAFolder,
    /// It is in the right place under a name that cannot be used.
    Misnamed { why: Invalid, stems: Vec<String> },
}

/// Folders that are nested more deeply are not searched, which also ends a loop of links.
const SEARCH_DEPTH: usize = 6;

const WRONG_ENDING: &str = "the name must end in `.yaml` or `.yml`";

fn layout() -> String {
    let folders: Vec<_> = Folder::all().map(|folder| format!("{}/", folder.name())).collect();
    format!("a dc's files go in config/<region>/<dc>/, under {} or {PRESETS}/", folders.join(", "))
}

/// Every input file but the house rules, in a fixed order.
pub fn scan(tree: &dyn Tree) -> Result<Vec<Scanned>> {
    let (mut scan, mut dcs) = (Scan { tree, listed: Vec::new() }, Vec::new());
    for (path, region) in scan.entries("config")? {
        if !region.is_folder {
            if region.is_link && !region.name.contains('.') && nearest(&region.name, ["infragen"]).is_none() {
                scan.add(&path, Role::NotAFolder);
            } else if path == ACCEPTED {
                scan.add(&path, Input::Accepted.of_estate());
            } else if path == RELEASED {
                scan.add(&path, Input::Released.of_estate());
            } else {
                scan.single(&path, &region.name, "infragen", Input::Settings.of_estate());
            }
            continue;
        }
        for (path, dc) in scan.entries(&path)? {
            if path == HOUSE_RULES {
                continue;
            }
            if !dc.is_folder {
                scan.misplaced(&path, &dc, &layout())?;
                continue;
            }
            match format!("{}/{}", region.name, dc.name).parse() {
                Ok(_)
                    if region.name == "global"
                        && nearest(&dc.name, ["rules"]).is_some()
                        && scan.has_no_folder(&path)? =>
                {
                    scan.misplaced(&path, &dc, &format!("house rules go in {HOUSE_RULES}/"))?
                }
                Ok(_) if Folder::is_never_a_dc(&dc.name) => scan.misplaced(&path, &dc, &layout())?,
                Err(why) if path == CATALOG => scan.catalog(&why)?,
                Ok(id) => dcs.push((path, id)),
                Err(why) => scan.unread(&path, &dc, |stems| Role::Misnamed { why, stems })?,
            }
        }
    }
    let in_dc = |(path, dc): &(String, DcId)| {
        let mut scan = Scan { tree, listed: Vec::new() };
        scan.dc(path, dc).map(|()| scan.listed)
    };
    for listed in dcs.par_iter().map(in_dc).collect::<Vec<_>>() {
        scan.listed.extend(listed?);
    }
    Ok(scan.listed)
}

pub fn scan_house_rules(tree: &dyn Tree) -> Result<Vec<Scanned>> {
    let mut scan = Scan { tree, listed: Vec::new() };
    if !scan.entries("config")?.iter().any(|(_, entry)| entry.name == "global" && entry.is_folder) {
        return Ok(scan.listed);
    }
    match scan.entries("config/global")?.iter().find(|(path, _)| path == HOUSE_RULES) {
        Some((_, entry)) if entry.is_folder => scan.objects(HOUSE_RULES, Input::HouseRule, &DcId::catalog(), 0)?,
        Some(_) => scan.add(HOUSE_RULES, Role::NotAFolder),
        None => {}
    }
    Ok(scan.listed)
}

struct Scan<'t> {
    tree: &'t dyn Tree,
    listed: Vec<Scanned>,
}

impl Scan<'_> {
    fn add(&mut self, path: &str, role: Role) {
        self.listed.push(Scanned { path: path.into(), role });
    }

    /// The folders, and the files that look meant for us, with their paths.
    fn entries(&self, folder: &str) -> Result<Vec<(String, Entry)>> {
        let mut entries = self.visible(folder)?;
        entries.retain(|(_, entry)| looks_meant(entry));
        Ok(entries)
    }

    fn has_no_folder(&self, folder: &str) -> Result<bool> {
        Ok(self.entries(folder)?.iter().all(|(_, entry)| !entry.is_folder))
    }

    fn visible(&self, folder: &str) -> Result<Vec<(String, Entry)>> {
        let entries = self.tree.list(folder)?.into_iter().filter(|entry| !entry.name.starts_with(['.', '#', '~']));
        Ok(entries.map(|entry| ([folder, &entry.name].join("/"), entry)).collect())
    }

    /// `not_a_dc` is what to say of a dc's files in here.
    fn catalog(&mut self, not_a_dc: &Invalid) -> Result<()> {
        for (path, entry) in self.entries(CATALOG)? {
            match &*entry.name {
                "models" | "presets" | "contexts" | "vrfs" if !entry.is_folder => self.add(&path, Role::NotAFolder),
                "models" => self.models(&path, SEARCH_DEPTH)?,
                "presets" => self.objects(&path, Input::Preset, &DcId::catalog(), 0)?,
                "contexts" => self.objects(&path, Input::Context, &DcId::catalog(), 0)?,
                "vrfs" => self.objects(&path, Input::Vrf, &DcId::catalog(), 0)?,
                "rules" => self.misplaced(&path, &entry, &format!("house rules go in {HOUSE_RULES}/"))?,
                name if Folder::named(name).is_some() => {
                    self.unread(&path, &entry, |stems| Role::Misnamed { why: not_a_dc.clone(), stems })?
                }
                _ => {
                    self.misplaced(&path, &entry, &format!("{CATALOG}/ holds models/, presets/, contexts/ and vrfs/"))?
                }
            }
        }
        Ok(())
    }

    /// The library's files come in folders, under any names, and with pictures beside them.
    fn models(&mut self, path: &str, depth: usize) -> Result<()> {
        for (path, entry) in self.entries(path)? {
            match (entry.is_folder, depth.checked_sub(1)) {
                (true, Some(depth)) => self.models(&path, depth)?,
                (true, None) => self.misplaced(&path, &entry, "it is nested too deeply")?,
                _ if stem(&entry.name).is_some() => self.add(&path, Input::Model.of_estate()),
                _ if entry.name.contains('.') => self.misplaced(&path, &entry, WRONG_ENDING)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn dc(&mut self, path: &str, dc: &DcId) -> Result<()> {
        for (path, entry) in self.entries(path)? {
            if !entry.is_folder && (Folder::named(&entry.name).is_some() || entry.name == PRESETS) {
                self.add(&path, Role::NotAFolder);
            } else if !entry.is_folder && entry.name == format!("{PULLED}.yaml") {
                self.add(&path, Input::Pulled.of_dc(dc));
            } else if !entry.is_folder && stem(&entry.name).is_some_and(|stem| nearest(stem, ["site"]).is_some()) {
                let role = Role::Input(Input::Object(Folder::Of(&site::SPEC)), dc.clone(), dc.name.clone());
                self.single(&path, &entry.name, "site", role);
            } else if !entry.is_folder {
                self.single(&path, &entry.name, "managed-ips", Input::Managed.of_dc(dc));
            } else if entry.name == PRESETS {
                self.objects(&path, Input::Preset, dc, 0)?;
            } else if let Some(folder) = Folder::named(&entry.name) {
                self.objects(&path, Input::Object(folder), dc, 0)?;
            } else if entry.name == "rules" {
                self.misplaced(&path, &entry, &format!("house rules go in {HOUSE_RULES}/"))?;
            } else {
                let meant = nearest(&entry.name, Folder::all().map(Folder::name).chain([PRESETS]));
                self.misplaced(&path, &entry, &meant.map_or_else(layout, |name| format!("did you mean `{name}/`?")))?;
            }
        }
        Ok(())
    }

    /// A dc's folder, or one of the catalogue's. There, a file with no extension is taken for a preset if it has a device's keys.
    ///
    /// `depth` counts the subfolders that lead to `path`.
    fn objects(&mut self, path: &str, input: Input, dc: &DcId, depth: usize) -> Result<()> {
        let like = if let Input::Object(folder) = input { folder } else { Folder::Devices };
        let folder = path.rsplit('/').next().unwrap_or_default();
        for (path, entry) in self.visible(path)? {
            match stem(&entry.name).map(str::parse) {
                _ if !looks_meant(&entry) && is_set_aside(&entry.name) => {}
                _ if !looks_meant(&entry) && input == Input::HouseRule => {
                    self.misplaced(&path, &entry, WRONG_ENDING)?
                }
                _ if !looks_meant(&entry) => self.add(&path, Role::Stray(like)),
                _ if entry.is_folder && matches!(input, Input::Object(folder) if folder.has_subfolders()) => {
                    if depth == SEARCH_DEPTH {
                        self.misplaced(&path, &entry, "it is nested too deeply")?;
                    } else if entry.name.contains(char::is_control) {
                        self.misplaced(&path, &entry, "its folder's name holds a control character")?;
                    } else {
                        self.objects(&path, input, dc, depth + 1)?;
                    }
                }
                _ if entry.is_folder => {
                    self.misplaced(&path, &entry, &format!("{folder}/ holds files, not folders"))?
                }
                // A subfolder may hold notes and pictures too.
                None if depth > 0 => self.add(&path, Role::Stray(like)),
                None => self.misplaced(&path, &entry, WRONG_ENDING)?,
                Some(Ok(name)) => self.add(&path, Role::Input(input, dc.clone(), name)),
                Some(Err(why)) => self.unread(&path, &entry, |stems| Role::Misnamed { why, stems })?,
            }
        }
        Ok(())
    }

    /// A file in a folder that holds only `wanted`.yaml.
    fn single(&mut self, path: &str, name: &str, wanted: &str, role: Role) {
        let first = name.split('.').next().unwrap_or_default();
        let role = match (stem(name), nearest(first, [wanted])) {
            (Some(stem), _) if stem == wanted => role,
            (_, Some(_)) => misplaced(path, &format!("did you mean `{wanted}.yaml`?"), Vec::new()),
            (Some(stem), None) => misplaced(path, &layout(), vec![stem.into()]),
            (None, None) => return,
        };
        self.add(path, role);
    }

    fn misplaced(&mut self, path: &str, entry: &Entry, help: &str) -> Result<()> {
        self.unread(path, entry, |stems| misplaced(path, help, stems))
    }

    /// Lists a file, or a whole folder by its first file: one mistake, however much the folder holds.
    fn unread(&mut self, path: &str, entry: &Entry, role: impl FnOnce(Vec<String>) -> Role) -> Result<()> {
        let mut files = vec![(path.to_owned(), entry.clone())];
        for _ in 0..SEARCH_DEPTH {
            for (folder, _) in files.extract_if(.., |(_, entry)| entry.is_folder).collect::<Vec<_>>() {
                let inside = self.entries(&folder)?.into_iter();
                files.extend(inside.filter(|(_, inner)| inner.is_folder || stem(&inner.name).is_some()));
            }
        }
        files.retain(|(_, entry)| !entry.is_folder);
        let stem_of = |name: &str| stem(name).or(name.split('.').next()).unwrap_or_default().to_owned();
        let stems = files.iter().map(|(_, entry)| stem_of(&entry.name)).collect();
        self.listed.extend(files.first().map(|(path, _)| Scanned { path: path.as_str().into(), role: role(stems) }));
        Ok(())
    }
}

fn misplaced(path: &str, help: &str, stems: Vec<String>) -> Role {
    Role::Misplaced { why: Invalid::new(format!("nothing reads `{}`", path.escape_debug())).help(help), stems }
}

fn looks_meant(entry: &Entry) -> bool {
    entry.is_folder || stem(&entry.name).is_some() || is_near_miss(&entry.name)
}

/// Whether a name is a backup's, a sample's or a README's, which may well hold our keys.
fn is_set_aside(name: &str) -> bool {
    let name = name.to_lowercase();
    let endings = ["~", ".bak", ".orig", ".old", ".md", ".example", ".sample", ".disabled"];
    [".yaml", ".yml", "readme"].iter().any(|part| name.contains(part)) || endings.iter().any(|end| name.ends_with(end))
}

/// A YAML file's name without its extension.
fn stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["yaml", "yml"].iter().any(|yaml| extension.eq_ignore_ascii_case(yaml)).then_some(stem)
}

/// Whether a name is a slip for a YAML file's (`web1`, `web1.ymal`, `web1.yaml.txt`), not litter or a README.
fn is_near_miss(name: &str) -> bool {
    match name.rsplit_once('.') {
        _ if name.ends_with('~') || name.to_lowercase().starts_with("readme") => false,
        Some((rest, "txt")) => stem(rest).is_some(),
        Some((_, extension)) => extension == "json" || nearest(extension, ["yaml"]).is_some(),
        None => name.contains(char::is_lowercase) && name != "Makefile",
    }
}
