//! A preset may leave a key to its hosts. Where one of them leaves it out too, the mistake is that host's.

use std::collections::BTreeMap;

use super::*;
use crate::load::FixedKeys;

/// By the preset's key that needs something, and what that is.
#[derive(Default)]
pub struct Omissions(BTreeMap<(Span, String), Vec<Diagnostic>>);

impl Omissions {
    /// Takes over those of one host's findings that are omissions and stand in a preset, and moves them to the host.
    pub fn take(&mut self, file: &HostFile, of_host: &mut Vec<Diagnostic>) {
        let Some(extends) = file.span_of("extends") else { return };
        let is_omission = |mistake: &mut Diagnostic| {
            mistake.span.file != extends.file
                && [missing_key::RULE.name, no_primary_network::RULE.name].contains(&mistake.rule.name)
        };
        for mistake in of_host.extract_if(.., is_omission) {
            let alike = self.0.entry((mistake.span, mistake.message.clone())).or_default();
            let in_preset = mistake.span;
            alike.push(Diagnostic { span: extends, ..mistake }.also(in_preset, "the preset leaves it to the host"));
        }
    }

    pub fn report(self, found: &mut Vec<Diagnostic>) {
        fold_each(self.0, found);
    }
}
