//! A sheet's rows to its tables. There may be several, as for each rack, and each has a header of its own.

use super::{
    columns::{Column, letters},
    rows::{self, Row},
};
use crate::{
    base::{
        diagnostic::Diagnostic,
        source::Span,
        value::{Invalid, Name, quoted},
    },
    load::rules::invalid_sheet,
};

const SEPARATORS: [u8; 3] = *b",;\t";

/// How far down the header may be, under titles and an order's details.
const PREAMBLE: usize = 50;

pub struct Tables {
    pub separator: char,
    pub tables: Vec<Table>,
    /// The rows above the first header, and the captions above the others.
    pub skipped: Vec<Row>,
}

pub struct Table {
    /// Each title, and what it means.
    pub columns: Vec<(String, Option<Column>)>,
    pub rows: Vec<Row>,
}

impl Tables {
    pub fn read(text: &str, meaning: impl Fn(&str) -> Option<Column>) -> Result<Self, Diagnostic> {
        let (separator, best) = best_header(text, &meaning)?;
        let best_titles: Vec<_> = best.filled().map(|title| letters(title)).collect();
        let name_at = best.cells.iter().position(|title| meaning(title) == Some(Column::Name)).unwrap_or_default();
        let best_name = letters(&best.cells[name_at]);
        let is_header = |row: &Row| {
            if !row.filled().any(|title| meaning(title) == Some(Column::Name)) {
                return false;
            }
            let known = row.filled().filter(|title| meaning(title).is_some()).count();
            let is_familiar = |title: &String| meaning(title).is_some() || best_titles.contains(&letters(title));
            if row.span < best.span {
                // An order's details may read `Name,Example Ltd,Site,syd1`.
                return known > 1 && row.filled().all(is_familiar);
            }
            // A host's row may read `web1,host,mgmt`, for its role and its network.
            let says_name = row.filled().any(|title| letters(title).ends_with("name") && meaning(title).is_some());
            match row.cells.get(name_at).filter(|cell| !cell.is_empty()) {
                Some(cell) if letters(cell) == best_name => true,
                cell => known > 1 && (says_name || cell.is_none_or(is_familiar)),
            }
        };
        let mut read = Self { separator: separator.into(), tables: Vec::new(), skipped: Vec::new() };
        for row in rows::read_all(text, separator)? {
            let is_header = is_header(&row);
            match read.tables.last_mut() {
                Some(table) if !is_header => table.rows.push(row),
                None if !is_header => read.skipped.push(row),
                last => {
                    read.skipped.extend(last.and_then(|table| table.rows.pop_if(|above| is_caption(above))));
                    read.tables.push(Table::under(&row, &meaning)?);
                }
            }
        }
        if read.tables.iter().all(|table| table.rows.is_empty()) {
            return Err(invalid_sheet::found(best.span, Invalid::new("there are no rows under the header")));
        }
        Ok(read)
    }
}

/// The row and the separator that give a name column and the most others.
fn best_header(text: &str, meaning: impl Fn(&str) -> Option<Column>) -> Result<(u8, Row), Diagnostic> {
    let mut best: Option<(_, u8, Row)> = None;
    for separator in SEPARATORS {
        for row in rows::read(text, separator).take(PREAMBLE) {
            let known: Vec<_> = row.cells.iter().filter_map(|title| meaning(title)).collect();
            let score = (known.len(), row.cells.len());
            if known.contains(&Column::Name) && best.as_ref().is_none_or(|(most, ..)| score > *most) {
                best = Some((score, separator, row));
            }
        }
    }
    best.map(|(_, separator, header)| (separator, header)).ok_or_else(|| {
        let why = Invalid::new("no row has a column titled `name` or `hostname`")
            .help("give the sheet a header row, with commas, semicolons or tabs between its titles");
        invalid_sheet::found(Span::default(), why)
    })
}

/// One cell that cannot be a host's name, such as `Rack 2`.
fn is_caption(row: &Row) -> bool {
    matches!(row.filled().collect::<Vec<_>>()[..], [only] if only.parse::<Name>().is_err())
}

impl Table {
    fn under(header: &Row, meaning: impl Fn(&str) -> Option<Column>) -> Result<Self, Diagnostic> {
        let columns: Vec<_> = header.cells.iter().map(|title| (title.clone(), meaning(title))).collect();
        for (at, (title, column)) in columns.iter().enumerate().filter(|(_, (_, column))| column.is_some()) {
            if let Some((twin, _)) = columns[..at].iter().find(|(_, earlier)| earlier == column) {
                let why = format!("the columns {} and {} mean the same", quoted(twin), quoted(title));
                return Err(invalid_sheet::found(header.span, Invalid::new(why).help("retitle or delete one")));
            }
        }
        Ok(Self { columns, rows: Vec::new() })
    }

    /// Reads a column by NetBox's title for it, if it is one of `wanted` and the table has no other.
    pub fn accept_netbox_titles(&mut self, wanted: &[Column]) {
        for at in 0..self.columns.len() {
            let is_needed =
                |it: &Column| wanted.contains(it) && self.columns.iter().all(|(_, own)| own.as_ref() != Some(it));
            if let Some(column) = Column::titled_by_netbox(&self.columns[at].0).filter(is_needed) {
                self.columns[at].1 = Some(column);
            }
        }
    }

    /// What to call each column that is not ours. One with no title counts only if it holds something.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        let unused = self.columns.iter().enumerate().filter(|(_, (_, column))| column.is_none());
        unused.filter_map(|(at, (title, _))| {
            if !title.is_empty() {
                return Some(quoted(title));
            }
            let sample = self.rows.iter().filter_map(|row| row.cells.get(at)).find(|cell| !cell.is_empty())?;
            Some(format!("column {} (no title; it holds {})", at + 1, quoted(sample)))
        })
    }
}
