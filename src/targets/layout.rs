//! Indents and aligns as `terraform fmt` does. A template cannot, since both turn on the values and on which lines
//! its conditions leave.

use super::scan::{Place, Scanner};

/// One line of code. A heredoc or a block comment is part of the line that it starts on.
#[derive(Default)]
struct CodeLine {
    lead: String,
    /// What follows the first `=`.
    value: Option<String>,
    comment: Option<String>,
    /// Brackets opened less brackets closed: on the whole line, and in the value.
    opened: isize,
    opened_in_value: isize,
}

/// `text` is valid HCL. The result has no blank line at either end, nor beside a bracket or another blank line.
pub fn layout(text: &str) -> String {
    let mut lines = without_spare_blanks(lines(text));
    indent(&mut lines);
    for line in lines.iter_mut().filter(|line| line.opened_in_value != 0) {
        line.lead.extend(line.value.take().map(|value| format!(" = {value}")));
    }
    align(&mut lines, " = ", |line| &mut line.value);
    align(&mut lines, " ", |line| &mut line.comment);
    lines.iter().flat_map(|line| [&line.lead, "\n"]).collect()
}

fn lines(text: &str) -> Vec<CodeLine> {
    let (mut scanner, mut at) = (Scanner::default(), 0);
    let (mut lines, mut line) = (Vec::new(), CodeLine::default());
    while at < text.len() {
        let (was_outside, depth) = (scanner.is_outside(), scanner.open.len() as isize);
        let token = scanner.step(text, at);
        at += token.len();
        let is_outside = scanner.is_outside();
        if was_outside && is_outside {
            let change = scanner.open.len() as isize - depth;
            line.opened += change;
            line.opened_in_value += if line.value.is_some() { change } else { 0 };
        } else if was_outside && *scanner.place() == Place::LineComment && !line.lead.trim().is_empty() {
            line.comment = Some(String::new());
        }
        match token {
            "\n" if is_outside => lines.push(std::mem::take(&mut line)),
            "=" if is_outside && line.value.is_none() => line.value = Some(String::new()),
            _ => line.comment.as_mut().or(line.value.as_mut()).unwrap_or(&mut line.lead).push_str(token),
        }
    }
    lines.push(line);
    for line in &mut lines {
        for part in [Some(&mut line.lead), line.value.as_mut(), line.comment.as_mut()].into_iter().flatten() {
            *part = part.trim().into();
        }
    }
    lines
}

fn without_spare_blanks(lines: Vec<CodeLine>) -> Vec<CodeLine> {
    let (mut kept, mut gap) = (Vec::<CodeLine>::new(), false);
    for line in lines {
        if line.lead.is_empty() {
            gap = kept.last().is_some_and(|last| last.opened <= 0);
            continue;
        }
        kept.extend((std::mem::take(&mut gap) && line.opened >= 0).then(CodeLine::default));
        kept.push(line);
    }
    kept
}

/// However many brackets a line opens, it adds one level.
fn indent(lines: &mut [CodeLine]) {
    let mut levels: Vec<isize> = Vec::new();
    for line in lines.iter_mut().filter(|line| !line.lead.is_empty()) {
        let mut closed = -line.opened;
        while let Some(level) = levels.pop_if(|_| closed > 0) {
            levels.extend((level > closed).then_some(level - closed));
            closed -= level;
        }
        line.lead.insert_str(0, &"  ".repeat(levels.len()));
        levels.extend((line.opened > 0).then_some(line.opened));
    }
}

/// Moves one part of each line onto its lead, in a column with the same part of its neighbours.
fn align(lines: &mut [CodeLine], joint: &str, part: impl Fn(&mut CodeLine) -> &mut Option<String>) {
    let mut cells: Vec<_> = lines.iter_mut().map(|line| (part(line).take(), &mut line.lead)).collect();
    for run in cells.chunk_by_mut(|(a, _), (b, _)| a.is_some() && b.is_some()) {
        let widest = run.iter().map(|(_, lead)| lead.chars().count()).max().unwrap_or(0);
        for (cell, lead) in run {
            if let Some(cell) = cell {
                let padding = " ".repeat(widest - lead.chars().count());
                lead.extend([&padding, joint, cell]);
            }
        }
    }
}
