//! New devices from a supplier's sheet.

mod columns;
mod ports;
mod rows;
mod tables;

use std::{collections::BTreeMap, net::IpAddr, path::Path};

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use self::{
    columns::Column,
    ports::{Cells, KnownPorts},
    rows::Row,
    tables::{Table, Tables},
};
use super::draft::{Drafted, HostDraft};
use crate::{
    Error,
    base::{
        diagnostic::{Diagnostic, counted},
        source::{FileId, Source, Sources, Span, without_bom},
        value::{DcId, Face, Invalid, Line, Mac, Name, Position, Slug, Title, quoted, spreadsheet_artefact, trim},
    },
    compile::Compilation,
    edit::{AddressRequest, Attempt, Edit, EditRefusal, Join, names},
    load::{self, Plain, boolean, rules::invalid_sheet},
    model::{Estate, MANAGEMENT, in_dc},
};

/// Drafts a device for each row. `flags` fill the blank cells.
pub fn add(estate: &Estate, edit: &mut Edit, path: &Path, flags: &HostDraft) -> Attempt<Vec<Drafted>> {
    let bytes = std::fs::read(path).map_err(Error::io("read", path.display()))?;
    // One kind of line ending, so that lines are counted as an editor counts them.
    let text = without_bom(&String::from_utf8_lossy(&bytes)).replace("\r\n", "\n").replace('\r', "\n");
    let source = Source::new(path.display().to_string().into(), text);

    let config = load::load(edit.disk(), &mut Sources::default(), &mut Vec::new())?;
    let ports = &KnownPorts::of(estate, &config);
    let (mistakes, names, rows, drafted) = Default::default();
    let mut sheet = Sheet { estate, ports, flags, mistakes, names, rows, drafted };
    let undecoded = if str::from_utf8(&bytes).is_err() { source.text.find(char::REPLACEMENT_CHARACTER) } else { None };
    let tables = match undecoded {
        Some(at) => Err(invalid_sheet::encoding(Span::new(FileId::default(), at..at))),
        None => Tables::read(&source.text, |title| Column::titled(title, estate, ports, flags.form)),
    };
    match tables {
        Ok(tables) => sheet.add_all(edit, &source, tables)?,
        Err(mistake) => sheet.mistakes.push(mistake),
    }
    let Sheet { mistakes, rows, drafted, .. } = sheet;
    if !mistakes.is_empty() {
        let mut sources = Sources::default();
        sources.add(source);
        return Err(EditRefusal::Invalid(Compilation::refused(sources, mistakes).into()));
    }

    edit.sheet = Some((source, rows));
    Ok(drafted)
}

struct Sheet<'s> {
    estate: &'s Estate,
    ports: &'s KnownPorts<'s>,
    flags: &'s HostDraft,
    mistakes: Vec<Diagnostic>,
    /// The row of each name so far, and of each file.
    names: BTreeMap<Name, Span>,
    rows: BTreeMap<String, Span>,
    drafted: Vec<Drafted>,
}

impl Sheet<'_> {
    fn add_all(&mut self, edit: &mut Edit, source: &Source, mut read: Tables) -> Attempt {
        let lacking: Vec<_> = [columns::ROLE, columns::MODEL]
            .into_iter()
            .filter(|column| matches!(column, Column::Title(key) if self.flags.lacks(key)))
            .collect();
        for table in &mut read.tables {
            table.accept_netbox_titles(&lacking);
        }
        edit.passed_over.extend(passed_over(source, &read));
        for (table, row) in read.tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row))) {
            if let Err(why) = row.check_quotes(&source.text, read.separator, table.columns.len()) {
                self.mistakes.push(invalid_sheet::found(row.span, why));
                continue;
            }
            let Some((dc, name, draft)) = self.read(table, row, &mut edit.notes) else { continue };
            if let Some(earlier) = self.names.insert(name.folded(), row.span) {
                let twice = invalid_sheet::found(row.span, Invalid::new(format!("`{name}` is listed twice")));
                self.mistakes.push(twice.also(earlier, "also here"));
                continue;
            }
            if let lines @ 2.. = row.lines(&source.text).count() {
                let first = source.line_at(row.span.bytes().start).0;
                let last = first + lines - 1;
                edit.notes.push(format!("Lines {first} to {last} are one row, {name}'s: a quoted cell spans them."));
            }
            let cells = table.columns.iter().zip(&row.cells);
            for ((title, _), cell) in cells.filter(|((_, it), _)| it.as_ref().is_some_and(Column::is_prose)) {
                let note = |what| format!("{name}'s {} is {}, which looks like {what}.", quoted(title), quoted(cell));
                edit.notes.extend(spreadsheet_artefact(cell).map(note));
            }
            if draft.networks.is_empty() {
                edit.notes.push(format!("{name} has no address, so it joins no network."));
            }
            match draft.add(edit, &dc, &name) {
                Ok(drafted) => {
                    self.rows.insert(drafted.path.clone(), row.span);
                    self.drafted.push(drafted);
                }
                Err(EditRefusal::Because(why)) => self.mistakes.push(invalid_sheet::found(row.span, Invalid::new(why))),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    /// `None` only after saying why in `mistakes`.
    fn read(&mut self, table: &Table, row: &Row, notes: &mut Vec<String>) -> Option<(DcId, Name, HostDraft)> {
        let cells = table.columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
        let cells: Vec<_> = cells.filter_map(|((title, column), cell)| Some((title, column.as_ref()?, cell))).collect();
        let cell = |wanted| cells.iter().find(|(_, column, _)| **column == wanted).map(|(.., cell)| cell.as_str());
        let earlier = self.mistakes.len();
        let mut report = |why| self.mistakes.push(invalid_sheet::found(row.span, why));

        if row.cells.iter().skip(table.columns.len()).any(|cell| !cell.is_empty()) {
            let why = Invalid::new("the row has more cells than the header");
            report(why.help("quote a cell that holds the separator"));
            return None;
        }
        let name = cell(Column::Name).ok_or_else(|| Invalid::new("the row has no name")).and_then(host_name);
        let name = name.map_err(&mut report).ok()?;
        // A sheet's site is usually the dc.
        let site = cell(Column::Site).filter(|&site| names::dc(&self.estate.dcs, Some(site)).is_ok());
        let dc = names::dc(&self.estate.dcs, cell(Column::Dc).or(self.flags.dc.as_deref()).or(site));
        let dc = dc.map_err(&mut report).ok()?;

        let mut draft = HostDraft { networks: Vec::new(), ..self.flags.clone() };
        let mut of_ports = Cells::default();
        for (title, column, cell) in &cells {
            if let Err(why) = take(self.estate, dc, &mut draft, &mut of_ports, column, cell) {
                report(Invalid { message: format!("column {}: {}", quoted(title), why.message), ..why });
            }
        }
        draft.join_also(&self.flags.networks);
        notes.extend(self.ports.give(of_ports, dc, &name, &mut draft).map_err(report).unwrap_or_default());
        (self.mistakes.len() == earlier).then(|| (dc.clone(), name, draft))
    }
}

/// A note on the rows that are in no table, and one on the columns that mean nothing to us.
fn passed_over(source: &Source, read: &Tables) -> Vec<String> {
    let mut notes = Vec::new();
    if !read.skipped.is_empty() {
        let line = |row: &Row| {
            let bytes = row.span.bytes();
            format!("\n  line {}: {}", source.line_at(bytes.start).0, quoted(&source.text[bytes]))
        };
        let lines: String = read.skipped.iter().map(line).collect();
        notes.push(format!("Skipped {} above a header:{lines}", counted(read.skipped.len(), "row")));
    }
    let mut seen = FxHashSet::default();
    let unused: Vec<_> = read.tables.iter().flat_map(Table::unused).filter(|it| seen.insert(it.clone())).collect();
    if !unused.is_empty() {
        notes.push(format!("Columns that were not used: {}.", unused.join(", ")));
    }
    notes
}

fn refuse_artefact(cell: &str) -> Result<(), Invalid> {
    let why = |what| Invalid::new(format!("{} is {what}", quoted(cell)));
    spreadsheet_artefact(cell)
        .map_or(Ok(()), |what| Err(why(what).help("write the value out as text, or leave the cell blank")))
}

fn host_name(cell: &str) -> Result<Name, Invalid> {
    refuse_artefact(cell)?;
    if ["total", "totals", "subtotal", "sum"].contains(&cell.to_lowercase().as_str()) {
        return Err(Invalid::new(format!("{} looks like a row of totals", quoted(cell))).help("delete the row"));
    }
    cell.parse()
}

fn take(
    estate: &Estate,
    dc: &DcId,
    draft: &mut HostDraft,
    of_ports: &mut Cells,
    column: &Column,
    cell: &str,
) -> Result<(), Invalid> {
    // Prose may say `n/a`, and names nothing.
    if !column.is_prose() {
        refuse_artefact(cell)?;
    }
    match column {
        Column::Name | Column::Dc => {}
        Column::Site if names::dc(std::slice::from_ref(dc), Some(cell)).is_ok() => draft.keys["site"] = Value::Null,
        Column::Site => draft.keys["site"] = json!(cell.parse::<Slug>()?),
        Column::Title(key) => draft.keys[key] = json!(cell.parse::<Title>()?),
        Column::FileName(key) => draft.keys[key] = json!(cell.parse::<Name>()?),
        Column::Plain(key) => draft.keys[key.name] = Plain::parse(key, cell)?.to_json(),
        Column::Mac => draft.keys["bootstrap_mac"] = json!(cell.parse::<Mac>()?),
        Column::Pxe => draft.keys["pxe"] = (cell == "1" || cell != "0" && boolean(cell)?).then_some(true).into(),
        Column::Profile => draft.keys["provision"]["profile"] = json!(cell.parse::<Line<200>>()?),
        Column::Platform => draft.keys["provision"]["platform"] = json!(cell.parse::<Title>()?),
        Column::Extends => {
            draft.extends = cell.split([',', ';']).map(|name| trim(name).parse()).collect::<Result<_, _>>()?
        }
        Column::Serial => draft.keys["serial"] = json!(cell.parse::<Line<50>>()?),
        // People write `U12` as often as `12`.
        Column::Position => {
            draft.keys["position"] = cell.trim_start_matches(['U', 'u', ' ']).parse::<Position>()?.number().into()
        }
        Column::Face => draft.keys["face"] = cell.parse::<Face>()?.as_str().into(),
        Column::Tags => {
            let tags = cell.split([',', ';']).map(trim).filter(|tag| !tag.is_empty());
            let tags = tags.map(|tag| refuse_artefact(tag).and_then(|()| tag.parse()));
            draft.keys["tags"] = json!(tags.collect::<Result<Vec<Title>, _>>()?);
        }
        Column::Network(network) => draft.networks.push(Join { network: network.clone(), request: cell.parse()? }),
        Column::Port(port, fact) => of_ports.take(port, *fact, cell)?,
        Column::Address => {
            let request = cell.parse()?;
            let ip = if let AddressRequest::Static(address) = request { Some(address.ip) } else { None };
            draft.networks.push(Join { network: network_for(estate, dc, ip)?, request });
        }
    }
    Ok(())
}

/// For a column that names no network: of those that could give the address, the only one, else `mgmt`.
fn network_for(estate: &Estate, dc: &DcId, ip: Option<IpAddr>) -> Result<Name, Invalid> {
    let networks = in_dc(&estate.networks, dc).iter();
    let fitting =
        networks.filter(|network| ip.is_none_or(|ip| network.subnets().any(|id| estate[id].prefix.contains(&ip))));
    match (&fitting.map(|network| &network.origin.name).collect::<Vec<_>>()[..], ip) {
        ([], Some(ip)) => Err(Invalid::new(format!("no network of {dc} holds {ip}"))),
        ([only], _) => Ok((*only).clone()),
        (several, _) if several.iter().any(|name| ***name == *MANAGEMENT) => MANAGEMENT.parse(),
        _ => Err(Invalid::new(format!("it is unclear which network of {dc} is meant"))
            .help("give the column the network's name")),
    }
}
