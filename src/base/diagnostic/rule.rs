//! A kind of mistake. Each rule has a file in the first stage that raises it, with its page and its wording.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use super::Severity;

/// Declares the file's `RULE`. The doc comment is its page: one sentence, a blank line, then why and how to mend it.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $severity:ident in $topic:ident $name:literal) => {
        pub static RULE: $crate::base::diagnostic::Rule = $crate::base::diagnostic::Rule {
            name: $name,
            severity: $crate::base::diagnostic::Severity::$severity,
            topic: $crate::base::diagnostic::Topic::$topic,
            lines: &[$($line),+],
        };
    };
}
pub(crate) use rule;

/// Lists the `RULE` of each of a stage's modules.
macro_rules! rules {
    ($($module:ident),+ $(,)?) => { &[$(&$module::RULE),+] };
}
pub(crate) use rules;

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub topic: Topic,
    /// The lines of its doc comment.
    pub lines: &'static [&'static str],
}

impl Rule {
    /// One of an estate's own. Findings outlive their estate, so each name is kept, once, until the process ends.
    pub fn of_house(name: &str, severity: Severity) -> &'static Self {
        static KEPT: Mutex<BTreeMap<(String, Severity), &Rule>> = Mutex::new(BTreeMap::new());
        let keep =
            || &*Box::leak(Box::new(Self { name: name.to_owned().leak(), severity, topic: Topic::House, lines: &[] }));
        KEPT.lock().unwrap_or_else(PoisonError::into_inner).entry((name.into(), severity)).or_insert_with(keep)
    }

    /// What `explain` prints, in Markdown.
    pub fn page(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        format!("### {} ({})\n\n{}\n", self.name, self.severity.as_str(), lines.join("\n"))
    }
}

/// The sections of the manual, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Shape,
    Values,
    References,
    Plan,
    Site,
    Dhcp,
    Reality,
    Targets,
    House,
    State,
    Output,
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Shape => "Shape",
            Self::Values => "Values",
            Self::References => "Names and references",
            Self::Plan => "The address plan",
            Self::Site => "Racks, interfaces and cables",
            Self::Dhcp => "DHCP and booting",
            Self::Reality => "Reality",
            Self::Targets => "Targets",
            Self::House => "House rules",
            Self::State => "State",
            Self::Output => "Output",
        }
    }
}
