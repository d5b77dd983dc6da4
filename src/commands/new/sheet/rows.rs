//! A sheet's text to its rows, with the quoting mistakes that would move cells from one row or column to another.

use crate::{
    base::{
        diagnostic::Diagnostic,
        source::{FileId, Span},
        value::{Invalid, as_seen, composed, trim},
    },
    load::rules::invalid_sheet,
};

const DITTO: &str = "a lone `\"` is no ditto mark: it opens a quoted cell. Write the value out";

#[derive(Clone)]
pub struct Row {
    /// Its first line.
    pub span: Span,
    /// The byte at which the next row may start.
    end: usize,
    /// As they would be typed off the screen.
    pub cells: Vec<String>,
    /// As the reader gave them.
    raw: csv::StringRecord,
}

/// The rows that are not blank.
pub fn read(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = std::iter::from_fn(move || {
        let (rest, mut raw) =
            (text.get(reader.position().byte() as usize..)?.trim_start_matches('\n'), csv::StringRecord::new());
        // Text in memory, with rows of any length, leaves the reader nothing to fail on.
        reader.read_record(&mut raw).ok().filter(|&is_read| is_read)?;
        let start = text.len() - rest.len();
        let span = Span::new(FileId::default(), start..start + rest.find('\n').unwrap_or(rest.len()));
        Some(Row { span, end: reader.position().byte() as usize, cells: raw.iter().map(clean).collect(), raw })
    });
    rows.filter(|row| row.filled().next().is_some())
}

/// As [`read`], unless a quote is never closed.
pub fn read_all(text: &str, separator: u8) -> Result<Vec<Row>, Diagnostic> {
    // The reader lets an open quote swallow every later row, and so this one too.
    let mut rows: Vec<_> = read(&format!("{text}\nend"), separator).collect();
    match rows.pop().map(|last| last.span.bytes().start) {
        Some(start) if start <= text.len() => {
            let why = Invalid::new("a quote is never closed").help(DITTO);
            Err(invalid_sheet::found(Span::new(FileId::default(), start..start), why))
        }
        _ => Ok(rows),
    }
}

fn clean(raw: &str) -> String {
    let seen = as_seen(raw);
    let cell = trim(&seen);
    match quoted_after_a_space(&seen).and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => composed(trim(&inside.replace("\"\"", "\""))).into(),
        None => composed(cell).into(),
    }
}

/// The reader sees a quote only at the very start of a cell, but people type a space after a comma.
fn quoted_after_a_space(raw: &str) -> Option<&str> {
    if raw.starts_with('"') { None } else { trim(raw).strip_prefix('"') }
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// The lines of `text` that it was read from.
    pub fn lines<'t>(&self, text: &'t str) -> std::str::Lines<'t> {
        text.get(self.span.bytes().start..self.end.min(text.len())).unwrap_or_default().trim_end_matches('\n').lines()
    }

    /// Fails if quotes seem to have joined what was typed apart, or the other way round. The header has `width` cells.
    pub fn check_quotes(&self, text: &str, separator: char, width: usize) -> Result<(), Invalid> {
        let is_edge = |c| c == separator || c == '\n';
        let is_between_dittos = |raw: &str| {
            let raw = raw.trim_matches(' ');
            raw.starts_with(is_edge) && raw.ends_with(is_edge) && raw.contains(separator)
        };
        if self.raw.iter().any(is_between_dittos) {
            return Err(Invalid::new("all between two lone quotes is read as one cell").help(DITTO));
        }
        let lines = self.lines(text).count();
        let full = self.lines(text).filter(|line| line.matches(separator).count() + 1 >= width.max(2)).count();
        if lines > 1 && full == lines {
            let why = format!("a quote joins {lines} lines into one row, though each looks like a row of its own");
            return Err(Invalid::new(why).help("remove the stray quote, or the line breaks in the cell"));
        }
        let is_cut = |raw| quoted_after_a_space(raw).is_some_and(|rest| !rest.is_empty() && !rest.ends_with('"'));
        if self.raw.iter().any(is_cut) {
            let why = "a space comes before a quote, so the quote does not hold its cell together";
            return Err(Invalid::new(why).help("remove the space"));
        }
        Ok(())
    }
}
