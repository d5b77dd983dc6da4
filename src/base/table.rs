//! Rows of text in aligned columns.

use super::value::printable;

/// Two spaces part the columns. One that is empty in every row takes no room.
pub fn aligned<const N: usize>(indent: &str, rows: &[[String; N]]) -> String {
    let rows = Vec::from_iter(rows.iter().map(|row| row.each_ref().map(|cell| printable(cell).to_string())));
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let mut text = String::new();
    for row in rows {
        let mut line = indent.to_owned();
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            line += &format!("{cell}{}", " ".repeat(width - cell.chars().count() + 2));
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
