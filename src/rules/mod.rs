//! Every mistake that infragen knows. Each rule's file holds its page, its wording and its test for the mistake.
//!
//! Rules about one file or one reference are called as it is loaded or resolved. Those that compare objects have
//! a `check`, which runs over the whole model.

/// Declares the file's `RULE`. The doc comment is its page: one sentence, a blank line, then why and how to mend it.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $severity:ident $name:literal) => {
        pub static RULE: $crate::rules::Rule = $crate::rules::Rule {
            name: $name,
            severity: $crate::diagnostic::Severity::$severity,
            lines: &[$($line),+],
        };
    };
}

/// Declares each group's folder and its rules' modules, and lists them in [`GROUPS`].
macro_rules! groups {
    ($($folder:ident $title:literal { $($rule:ident),+ $(,)? })+) => {
        $(
            mod $folder {
                $(pub mod $rule;)+
            }
            pub use $folder::*;
        )+

        /// Every rule, under the headings of the manual.
        pub static GROUPS: &[(&str, &[&Rule])] = &[$(($title, &[$(&$rule::RULE),+])),+];
    };
}

groups! {
    shape "Shape" {
        conflicting_keys, duplicate_key, empty_file, invalid_encoding, invalid_sheet, invalid_yaml, limit_exceeded,
        merge_conflict, misplaced_file, missing_key, multiple_documents, unknown_key, wrong_type,
    }
    values "Values" {
        invalid_address, invalid_domain, invalid_mac, invalid_name, invalid_prefix, invalid_text, invalid_value,
        mask_mismatch, redacted_mac,
    }
    references "Names and references" {
        duplicate_asset_tag, duplicate_mac, duplicate_name, duplicate_slug, no_primary_network, rename_conflict,
        shared_context, unknown_class, unknown_dc, unknown_network, unknown_rule, unknown_subnet, unsupported_lookup,
        vlan_conflict,
    }
    plan "The address plan" {
        allocation_reaches_pool, cannot_allocate, duplicate_ip, duplicate_prefix, gateway_not_router,
        gateway_outside_subnet, host_in_container, invalid_range, ip_in_pool, ip_outside_subnet, overlapping_ranges,
        pool_covers_router, reserved_ip, subnet_full, subnet_nearly_full, unprotected_address,
    }
    dhcp "DHCP and booting" {
        dhcp_on_ipv6, duplicate_subnet_id, invalid_class_test, invalid_dhcp_option, nested_dhcp, pxe_without_dhcp,
        pxe_without_mac,
    }
    reality "Reality" {
        address_drift, model_drift, reality_crowds_allocations, reported_conflict, reported_lease,
        stale_bootstrap_mac, stranded_reality, unclaimed_address, unrecordable_value,
    }
    targets "Targets" {
        duplicate_declaration, invalid_hcl, invalid_template, retired_provider, runaway_template, undefined_name,
        unknown_target,
    }
    output "Output" {
        file_in_the_way, invalid_lock, stale_import,
    }
}

mod alike;

/// What the rules' files share.
mod prelude {
    pub use super::{fold, repeats};
    pub use crate::{
        diagnostic::{Diagnostic, counted},
        estate::*,
        source::{Span, Spanned},
        value::*,
    };
}

use std::fmt::Write;

use rayon::prelude::*;

pub use self::alike::{fold, repeats};
use crate::{
    diagnostic::{Diagnostic, Severity},
    estate::Model,
};

const CHECKS: &[fn(&Model, &mut Vec<Diagnostic>)] = &[
    address_drift::check,
    allocation_reaches_pool::check,
    cannot_allocate::check,
    dhcp_on_ipv6::check,
    duplicate_asset_tag::check,
    duplicate_ip::check,
    duplicate_mac::check,
    duplicate_name::check,
    duplicate_slug::check,
    duplicate_subnet_id::check,
    gateway_not_router::check,
    host_in_container::check,
    invalid_class_test::check,
    invalid_dhcp_option::check,
    invalid_name::check,
    ip_in_pool::check,
    model_drift::check,
    nested_dhcp::check,
    overlapping_ranges::check,
    pool_covers_router::check,
    pxe_without_dhcp::check,
    pxe_without_mac::check,
    reality_crowds_allocations::check,
    reported_conflict::check,
    reserved_ip::check,
    shared_context::check,
    stale_bootstrap_mac::check,
    stranded_reality::check,
    subnet_full::check,
    subnet_nearly_full::check,
    unclaimed_address::check,
    unknown_dc::check,
    unprotected_address::check,
    unsupported_lookup::check,
    vlan_conflict::check,
];

/// Runs every rule that compares objects.
pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    found.par_extend(CHECKS.par_iter().flat_map_iter(|check| {
        let mut found = Vec::new();
        check(model, &mut found);
        found
    }));
}

/// A kind of mistake.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    lines: &'static [&'static str],
}

impl Rule {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }

    /// What `explain` prints, in Markdown.
    pub fn page(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        format!("### {} ({})\n\n{}\n", self.name, self.severity.as_str(), lines.join("\n"))
    }
}

/// Every rule's page, as `docs/rules.md` has them.
pub fn manual() -> String {
    let mut manual = String::from(
        "# Rules\n\n`infragen explain` prints this page, and `infragen explain RULE` one entry of it. An error stops a render.\n\
         A warning does not, and `silence: [name]` in `config/infragen.yaml` turns it off.\n",
    );
    for (title, rules) in GROUPS {
        _ = write!(manual, "\n## {title}\n");
        rules.iter().for_each(|rule| _ = write!(manual, "\n{}", rule.page()));
    }
    manual
}
