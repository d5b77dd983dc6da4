//! A sheet's text to its header and rows.

use super::columns::Column;
use crate::{
    base::{
        diagnostic::Diagnostic,
        source::{FileId, Span},
        value::{Invalid, quoted, trim},
    },
    commands::edit::sheet::invalid_sheet,
};

const SEPARATORS: [u8; 3] = *b",;\t";

/// How far down the header may be, under titles and an order's details.
const PREAMBLE: usize = 50;

pub struct Table {
    /// Each title, and what it means.
    pub columns: Vec<(String, Option<Column>)>,
    /// Without blank rows and repeats of the header.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Its first line.
    pub span: Span,
    pub cells: Vec<String>,
}

impl Table {
    /// The header is the row, and the separator the one, that gives a name column and the most others.
    pub fn read(text: &str, meaning: impl Fn(&str) -> Option<Column>) -> Result<Self, Diagnostic> {
        let mut best: Option<(_, u8, usize, Row)> = None;
        for separator in SEPARATORS {
            for (index, row) in rows(text, separator).take(PREAMBLE).enumerate() {
                let known: Vec<_> = row.cells.iter().filter_map(|title| meaning(title)).collect();
                let score = (known.len(), row.cells.len());
                if known.contains(&Column::Name) && best.as_ref().is_none_or(|(most, ..)| score > *most) {
                    best = Some((score, separator, index, row));
                }
            }
        }
        let Some((_, separator, index, header)) = best else {
            let why = Invalid::new("no row has a column titled `name` or `hostname`")
                .help("give the sheet a header row, with commas, semicolons or tabs between its titles");
            return Err(invalid_sheet::found(Span::default(), why));
        };

        let columns: Vec<_> = header.cells.iter().map(|title| (title.clone(), meaning(title))).collect();
        for (at, (title, column)) in columns.iter().enumerate().filter(|(_, (_, column))| column.is_some()) {
            if let Some((twin, _)) = columns[..at].iter().find(|(_, earlier)| earlier == column) {
                let why = format!("the columns {} and {} mean the same", quoted(twin), quoted(title));
                return Err(invalid_sheet::found(header.span, Invalid::new(why).help("retitle or delete one")));
            }
        }

        // The reader lets an open quote swallow every later row, and so this one too.
        let mut rows: Vec<_> = rows(&format!("{text}\nend"), separator).skip(index + 1).collect();
        let last = rows.pop().map_or(header.span, |last| last.span);
        if last.bytes().start <= text.len() {
            let start = last.bytes().start;
            return Err(invalid_sheet::found(
                Span::new(last.file, start..start),
                Invalid::new("a quote is never closed"),
            ));
        }
        rows.retain(|row| row.cells != header.cells);
        if rows.is_empty() {
            return Err(invalid_sheet::found(header.span, Invalid::new("there are no rows under the header")));
        }
        Ok(Self { columns, rows })
    }
}

/// The rows that are not blank.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Text in memory, with rows of any length, leaves the reader nothing to fail on.
    let rows = reader.into_records().flatten().map(|record| {
        let after_last = record.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(after_last..).unwrap_or_default().trim_start_matches('\n');
        let start = text.len() - rest.len();
        let span = Span::new(FileId::default(), start..start + rest.find('\n').unwrap_or(rest.len()));
        Row { span, cells: record.iter().map(|cell| trim(cell).to_owned()).collect() }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}
