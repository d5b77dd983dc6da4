use crate::{base::diagnostic::prelude::*, model::*, netbox::OOB_IP};

rule! {
    /// The NetBox provider is too old for part of what a key means, so that part is left out.
    ///
    /// A `bmc` interface's address becomes the device's out-of-band address with provider 5.7.0. Before that, the interface is
    /// only marked as management only.
    Warning in Site "unsupported-key"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let settings = &model.settings;
    if !settings.intact || settings.supports(OOB_IP.since) {
        return;
    }
    let hosts = model.hosts.iter().filter(|host| !host.declared.is_empty() && settings.dc(&host.origin.dc).netbox);
    if let Some(bmc) = hosts.filter_map(|host| host.spec(&host.out_of_band()?.interface)?.bmc.given()).next() {
        let message =
            format!("provider {} cannot make a BMC's address the device's out-of-band one", settings.netbox.version);
        found.push(RULE.at(bmc.span, message).help(format!("provider {} can; or silence this warning", OOB_IP.since)));
    }
}
