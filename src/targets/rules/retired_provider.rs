use crate::{
    base::{
        diagnostic::prelude::*,
        source::{FileId, Sources},
    },
    model::{lock::LockEntry, *},
};

rule! {
    /// A dc no longer has the target that configured one of its providers.
    ///
    /// The lock keeps the provider's pin, so the next apply can destroy what the target made. But its `provider`
    /// block has gone, so it will take its account, project and region from the environment. To keep the block for
    /// that apply, leave the target in the settings with `enabled: false`. Afterwards, run `infragen render --prune`.
    Warning in Targets "retired-provider"
}

/// `lock` is read only if it has entries, and so exists.
pub fn check(model: &Model, sources: &Sources, lock: FileId, found: &mut Vec<Diagnostic>) {
    if found.iter().any(Diagnostic::is_error) {
        return;
    }
    for (dc, pin) in model.lock.pins() {
        if !model.targets.get(dc).is_some_and(|module| module.pins.iter().any(|live| live.name == pin.name)) {
            let message = format!("no target of {dc} configures `{}` now, so it will use the environment", pin.name);
            let line = LockEntry::Provider(dc.clone(), pin.clone()).to_string();
            let at = sources[lock].text.find(&line).map_or(0..0, |start| start..start + line.len());
            found.push(RULE.at(Span::new(lock, at), message).help(
                "if its resources are destroyed, run `infragen render --prune`; \
                 if not, keep the target's settings with `enabled: false` until they are",
            ));
        }
    }
}
