use std::ops::RangeInclusive;

use super::unsupported_provider;
use crate::{base::diagnostic::prelude::*, load::documents::SettingsFile};

rule! {
    /// The NetBox provider is older or newer than those that the output is written for.
    ///
    /// infragen knows the resources of 4.3.0 to 5.7.0. Another version may lack an attribute or need a new one, and
    /// the plan then fails. What is known of 5.8.0 from its source is allowed for, but it has not been run. If the
    /// plan is sound with yours, silence this warning.
    Warning in Values "unknown-provider-version"
}

const KNOWN: RangeInclusive<Version> = Version(4, 3, 0)..=Version(5, 7, 0);

pub fn check(settings: &SettingsFile) -> Option<Diagnostic> {
    let version = settings.providers.get()?.netbox.get()?.version.given().filter(|given| !KNOWN.contains(given))?;
    let (oldest, newest) = KNOWN.into_inner();
    if version.value >= unsupported_provider::FIRST {
        return Some(unsupported_provider::found(version, newest));
    }
    let message = format!("the output is written for NetBox provider {oldest} to {newest}, not {}", version.value);
    Some(RULE.at(version.span, message).help(format!("write `{}`", version.value.clamp(oldest, newest))))
}
