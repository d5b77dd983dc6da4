use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host reports a declared NIC under another name.
    ///
    /// The MAC shows that the two are one, and NetBox keeps the declared name. Give the key under `interfaces` the reported
    /// name, and the interface is renamed in place, with its cable.
    Warning in Reality "renamed-nic"
}

pub fn found(host: &Host, declared: &Spanned<InterfaceName>, nic: &ReportedInterface) -> Diagnostic {
    let message = format!("{} reports {} as {}", host.origin.name, quoted(declared), quoted(&nic.name));
    RULE.at(declared.span, message).also_each(nic.mac.map(|mac| mac.span), "with this MAC")
}
