use crate::{base::diagnostic::prelude::*, model::*, netbox::PortKind};

rule! {
    /// A port that is no interface has a `type` that NetBox lacks, or a front port has no position of its own.
    ///
    /// Each front port takes one of its rear port's `positions`, of which there is one unless its file or its model says more.
    Error in Site "invalid-port"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (mut judged, mut guesses) = (rustc_hash::FxHashSet::default(), Guesses::default());
    for host in &model.hosts {
        for port in &host.connectors {
            if let Some(given) = port.given(|spec| &spec.r#type)
                && judged.insert(given.span)
                && let Some(name) = given.text()
                && port.kind.types().all(|known| known != name)
            {
                let mistake =
                    RULE.at(given.span, format!("NetBox has no {} of the type {}", port.kind.noun(), quoted(name)));
                found.push(guesses.suggest(mistake.help("use NetBox's value, or `other`"), name, port.kind.types()));
            }
        }
        check_positions(host, found);
    }
}

fn check_positions(host: &Host, found: &mut Vec<Diagnostic>) {
    let mut taken = Vec::new();
    for front in host.connectors.iter().filter(|port| port.kind == PortKind::Front) {
        let Some(rear) = front.behind.as_ref().and_then(|name| host.connector(PortKind::Rear, name)) else { continue };
        let position = front.given(|spec| &spec.rear_port_position).and_then(|it| it.whole()).unwrap_or(1);
        let positions = rear.given(|spec| &spec.positions).and_then(|it| it.whole()).unwrap_or(1);
        if position > positions {
            let message = format!("the rear port {} has no position {position}", quoted(&rear.name));
            found.push(RULE.at(front.span, message).help("give it more `positions`").of_host(host.origin.span));
        }
        taken.push(((&rear.name, position), (&rear.name, front.span)));
    }
    for twins in repeats(taken) {
        let message = format!("{} front ports have one position of the rear port {}", twins.len(), quoted(twins[0].0));
        found.push(
            RULE.repeated(twins.iter().map(|(_, span)| *span), message).help("give each its `rear_port_position`"),
        );
    }
}
