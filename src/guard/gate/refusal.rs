//! One reason not to apply, and how a list of them is put to the operator.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use crate::{
    base::value::{Acceptable, DcId, printable},
    model::Acceptance,
};

/// Refusals of one kind that are spelt out. The command that accepts them names them all.
const LISTED: usize = 20;

pub struct Refusal {
    pub code: &'static str,
    pub subject: String,
    pub message: String,
    /// The way out. Refusals of one kind mostly share it, and it is then printed once.
    pub help: String,
    /// The line of `config/accepted.yaml` that would let it through, if one can.
    pub acceptance: Option<Acceptance>,
}

impl Refusal {
    pub fn new(code: &'static str, subject: impl Display, message: impl Display, help: &str) -> Self {
        Self { code, subject: subject.to_string(), message: message.to_string(), help: help.into(), acceptance: None }
    }

    pub fn acceptable(unit: &DcId, danger: Acceptable, subject: &str, message: impl Display, help: &str) -> Self {
        Self::unless(Acceptance::new(unit, danger, subject), message, help)
    }

    pub fn unless(acceptance: Acceptance, message: impl Display, help: &str) -> Self {
        let refusal = Self::new(acceptance.danger, &acceptance.subject, message, help);
        Self { acceptance: Some(acceptance), ..refusal }
    }
}

/// With ANSI styles, for the caller to strip.
pub fn describe(unit: &DcId, refusals: &[Refusal]) -> String {
    let (bold, red) = (Style::new().bold(), AnsiColor::Red.on_default().bold());
    let mut sorted = Vec::from_iter(refusals);
    sorted.sort_by_key(|refusal| (refusal.code, &refusal.help));
    let mut out = String::new();
    for alike in sorted.chunk_by(|a, b| (a.code, &a.help) == (b.code, &b.help)) {
        for Refusal { code, subject, message, .. } in alike.iter().take(LISTED) {
            _ = writeln!(out, "{red}refused[{code}]{red:#} {bold}{}:{bold:#} {message} ({unit})", printable(subject));
        }
        if alike.len() > LISTED {
            _ = writeln!(out, "and {} more", alike.len() - LISTED);
        }
        _ = writeln!(out, "  {}", alike[0].help);
        if alike[0].acceptance.is_some() {
            let subjects = shlex::try_join(alike.iter().map(|refusal| &*refusal.subject)).unwrap_or_default();
            _ = writeln!(out, "  If it is meant:\n    infragen accept --unit {unit} {} {subjects}", alike[0].code);
        }
        out.push('\n');
    }
    out
}
