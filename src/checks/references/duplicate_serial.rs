use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device's `serial` is another device's too.
    ///
    /// NetBox takes both. The usual cause is a copied file. The nodes of one chassis may report one serial, so those
    /// that only reality gives are not compared with each other.
    Warning in References "duplicate-serial"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let devices = model.hosts.iter().filter(|host| !host.is_vm());
    let folded = |serial: &str| serial.to_lowercase().replace([' ', '-'], "");
    for twins in repeats(devices.filter_map(|host| Some((folded(host.serial()?), host)))) {
        let Some(written) = twins.iter().rev().find_map(|host| host.serial.given()) else { continue };
        let message = format!("the serial {} is on {} devices", quoted(written), twins.len());
        let mut warning = RULE.at(written.span, message).help("read it off the machine again");
        for host in twins {
            match (host.serial.given(), &host.report) {
                (Some(own), _) if own.span.file != host.origin.span.file => {
                    warning = warning.also(host.origin.span, "this host takes it")
                }
                (Some(own), _) if own.span != written.span => warning = warning.also(own.span, "also here"),
                (None, Some(report)) => warning = warning.also(report.origin.span, "reported in this file"),
                _ => {}
            }
        }
        found.push(warning);
    }
}
