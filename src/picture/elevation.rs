//! A rack as text: a row for each device and for each gap, the top one first.

use std::{collections::BTreeSet, fmt::Write};

use super::*;
use crate::{kinds::rack, load::Plain};

/// In hundredths, as positions and heights are.
const UNIT: u32 = 100;

/// What stands in a rack.
#[derive(Debug, Default)]
pub struct Elevation {
    /// Its lowest unit, and the first above it.
    bounds: Option<(u32, u32)>,
    is_descending: bool,
    mounted: Vec<Mounted>,
    /// The devices that take up no unit, such as a PDU on its side.
    beside: BTreeSet<Name>,
}

#[derive(Debug)]
struct Mounted {
    name: Name,
    bottom: u32,
    top: u32,
    faces: [bool; 2],
}

/// What is at one height: on the front, then on the rear.
type Row<'e> = [Option<&'e Name>; 2];

impl Elevation {
    /// `rack` is a site, and a name in NetBox. `name_of` gives what to call each device.
    pub fn of(model: &Model, rack: (&Slug, &str), name_of: impl Fn(HostId) -> Name) -> Self {
        let mut elevation = Self::default();
        if let Some(file) = model.instances(&rack::SPEC).iter().find(|file| file.identity() == Some(rack)) {
            let hundredths = |units: u64| u32::try_from(units).ok()?.checked_mul(UNIT);
            let end = file.first_unit().saturating_add(*file.height());
            elevation.bounds = hundredths(file.first_unit()).zip(hundredths(end));
            elevation.is_descending = file.plain.get("descending").is_some_and(|it| it.value == Plain::Bool(true));
        }
        for (at, host) in model.hosts.iter().enumerate() {
            if model.rack_identity(host) != Some(rack) {
                continue;
            }
            let name = name_of(HostId(at));
            let Some(Footprint { bottom, mut top, faces, .. }) = model.footprint(host) else {
                elevation.beside.insert(name);
                continue;
            };
            // The rules give a device of unknown height half a unit, but it is likelier to have a whole one.
            if model.model_file(host).is_none() && bottom.is_multiple_of(UNIT) {
                top = bottom + UNIT;
            }
            elevation.mounted.push(Mounted { name, bottom, top, faces });
        }
        elevation.mounted.sort_by_key(|it| std::cmp::Reverse(it.bottom));
        elevation
    }

    pub fn draw(&self) -> String {
        self.draw_since(self, false)
    }

    /// In the form of a diff: a row of `old` that goes has a `-`, and one that comes a `+`.
    pub fn draw_changes(&self, old: &Self) -> String {
        self.draw_since(old, true)
    }

    fn draw_since(&self, old: &Self, has_marks: bool) -> String {
        let mut rows = Vec::new();
        for (units, was, is) in self.bands(old) {
            if was != is && was != [None; 2] {
                rows.push(('-', units.clone(), was));
            }
            if was == is || is != [None; 2] {
                rows.push((if was == is { ' ' } else { '+' }, units, is));
            }
        }
        let label = rows.iter().map(|(_, units, _)| units.len()).max().unwrap_or(0);
        let cell = old.mounted.iter().chain(&self.mounted).map(|it| it.name.len()).fold("front ".len(), usize::max);
        let mut text = String::new();
        let mut write = |mark: char, line: String| {
            let margin = if has_marks { format!("{mark} ") } else { String::new() };
            _ = writeln!(text, "{margin}{line}");
        };
        let (wide, whole) = (cell + 1, 2 * cell + 3);
        write(' ', format!("{:label$} ┌ {:─<wide$}┬ {:─<wide$}┐", "", "front ", "rear "));
        for (mark, units, row) in rows {
            let inside = match row.map(|name| name.map_or("", |name| name)) {
                [front, rear] if front == rear && !front.is_empty() => format!("{front:whole$}"),
                [front, rear] => format!("{front:cell$} │ {rear:cell$}"),
            };
            write(mark, format!("{units:>label$} │ {inside} │"));
        }
        write(' ', format!("{:label$} └─{}─┘", "", "─".repeat(whole)));
        for name in old.beside.union(&self.beside) {
            let mark = match (old.beside.contains(name), self.beside.contains(name)) {
                (true, false) => '-',
                (false, true) => '+',
                _ => ' ',
            };
            write(mark, format!("{:label$}   {name}, in no unit", ""));
        }
        text
    }

    /// Each stretch of units in which neither rack changes, with the old row and the new.
    fn bands<'e>(&'e self, old: &'e Self) -> Vec<(String, Row<'e>, Row<'e>)> {
        let usual = (UNIT, UNIT * (1 + USUAL_RACK_HEIGHT as u32));
        let mut cuts = BTreeSet::from(<[u32; 2]>::from(self.bounds.or(old.bounds).unwrap_or(usual)));
        cuts.extend(old.mounted.iter().chain(&self.mounted).flat_map(|it| [it.bottom, it.top]));
        let mut bands = Vec::new();
        for (&bottom, &top) in cuts.iter().zip(cuts.iter().skip(1)) {
            bands.push((units(bottom, top), old.row_at(bottom), self.row_at(bottom)));
        }
        if !self.is_descending {
            bands.reverse();
        }
        bands
    }

    fn row_at(&self, height: u32) -> Row<'_> {
        [0, 1].map(|face| {
            let found = self.mounted.iter().find(|it| it.faces[face] && (it.bottom..it.top).contains(&height));
            found.map(|it| &it.name)
        })
    }
}

/// Such as `7`, `7-8` or `7.5`.
fn units(bottom: u32, top: u32) -> String {
    let step = if (top - bottom).is_multiple_of(UNIT) { UNIT } else { UNIT / 2 };
    let [first, last] = [bottom, top.saturating_sub(step)].map(|it| f64::from(it) / f64::from(UNIT));
    if first >= last { first.to_string() } else { format!("{first}-{last}") }
}
