use std::collections::BTreeMap;

use crate::{
    base::diagnostic::prelude::*,
    kinds::SPECS,
    model::*,
    netbox::{OOB_IP, choices::CHANNEL},
};

rule! {
    /// The NetBox provider cannot do part of what a key means, so that part is left out.
    ///
    /// A `bmc` interface's address becomes the device's out-of-band address with provider 5.7.0. Before that, the interface is
    /// only marked as management only.
    ///
    /// No provider takes a `face` without a `position`, so a device in no unit has the face that people give it in
    /// NetBox. None can give an interface of the type `channel` its channel's ID, so NetBox must have that one already.
    ///
    /// None has a circuit's `commit_kbps`, a rack's `starting_unit` or a VRF's route targets. Rules and templates see those.
    /// A VRF under `existing` is only looked up, so its file sets nothing.
    Warning in Site "unsupported-key"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (mut faces, mut channels) = (Vec::new(), Vec::new());
    for host in model.hosts.iter().filter(|host| model.settings.dc(&host.origin.dc).netbox) {
        let Mount { position, face } = &host.mount;
        if let (Some(_), IfSet::Silent, Some(face)) = (host.plain.text("rack"), position, face) {
            let warning = RULE.at(face.span, "the provider takes no `face` without a `position`, so it is left out");
            faces.push(warning.help("add `position`; for a device in no unit, set the face in NetBox"));
        }
        let types = host.interfaces.iter().filter_map(|it| it.given_type.as_ref());
        for given in types.filter(|given| *given.value == *CHANNEL) {
            let warning = RULE.at(given.span, "the provider cannot create a channel, since it cannot give its ID");
            channels.push(warning.help("make it in NetBox, then run `infragen adopt`"));
        }
    }
    channels.dedup_by_key(|warning| warning.span);
    fold(faces, found);
    fold(channels, found);
    check_out_of_band(model, found);
    check_unsent(model, found);
}

fn check_unsent(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    let mut warn = |span, key| {
        let warning = RULE.at(span, format!("no NetBox provider can set `{key}`, so it is left out"));
        by_key.entry(key).or_default().push(warning.help("set it in NetBox too, and silence this warning"));
    };
    for spec in SPECS {
        for instance in model.instances(spec).iter().filter(|it| model.settings.dc(&it.origin.dc).netbox) {
            for (key, given) in instance.plain.given().filter(|(key, _)| !spec.can_send(key)) {
                warn(given.span, key.name);
            }
        }
    }
    for vrf in &model.vrfs {
        for (key, targets) in [("import_targets", &vrf.import_targets), ("export_targets", &vrf.export_targets)] {
            if let Some(first) = targets.first() {
                warn(first.span, key);
            }
        }
        if model.settings.is_existing(CatalogKind::Vrf, &vrf.name) {
            let warning = RULE.at(vrf.origin.span, "the VRF is listed under `existing`, so this file sets nothing");
            found.push(warning.help("take it off that list, and run `infragen adopt`"));
        }
    }
    fold_each(by_key, found);
}

fn check_out_of_band(model: &Model, found: &mut Vec<Diagnostic>) {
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
