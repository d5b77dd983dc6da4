//! Cables as lines for a terminal, and as a sheet.

use super::{link::LinkEnd, *};
use crate::{Error, Result, base::table::aligned};

const TITLES: &str = "dc,purpose,device,port,rack,unit,far device,far port,far rack,far unit,label,type,length,color";

/// A line for each, under `indent`.
pub fn list(indent: &str, links: &[Link]) -> String {
    let name =
        |end: &LinkEnd| if end.port.is_empty() { end.owner.clone() } else { format!("{}/{}", end.owner, end.port) };
    let place = |end: &LinkEnd| match end.position {
        Some(unit) => format!("{} U{unit}", end.rack),
        None => end.rack.clone(),
    };
    let mut rows = Vec::new();
    for Link { ends: [near, far], purpose, markings, work, .. } in links {
        let markings = Vec::from_iter(markings.iter().map(String::as_str).filter(|it| !it.is_empty())).join(", ");
        let work = work.map_or("", Work::word).into();
        rows.push([work, purpose.to_string(), name(near), place(near), "to".into(), name(far), place(far), markings]);
    }
    aligned(indent, &rows)
}

/// With `has_work`, a first column says whether to plug or to pull.
pub fn csv(links: &[Link], has_work: bool) -> Result<String> {
    let mut sheet = ::csv::Writer::from_writer(Vec::new());
    sheet.write_record(has_work.then_some("work").into_iter().chain(TITLES.split(','))).map_err(Error::new)?;
    for Link { dc, ends, purpose, markings, work } in links {
        let mut cells = Vec::from_iter(work.map(|work| work.word().to_owned()));
        cells.extend([dc.to_string(), purpose.to_string()]);
        for LinkEnd { owner, port, rack, position } in ends.clone() {
            cells.extend([owner, port, rack, position.map(|unit| unit.to_string()).unwrap_or_default()]);
        }
        cells.extend(markings.clone());
        sheet.write_record(cells.into_iter().map(as_text)).map_err(Error::new)?;
    }
    String::from_utf8(sheet.into_inner().map_err(Error::new)?).map_err(Error::new)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
