use crate::{base::diagnostic::prelude::*, model::*, netbox::PortKind};

rule! {
    /// A port that is no interface has a `type`, a position or a draw that NetBox refuses.
    ///
    /// Each front port takes one of its rear port's `positions`, of which there is one unless its file or its model says more.
    /// A power port's `allocated_draw` cannot exceed its `maximum_draw`.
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
                let is_panel = matches!(port.kind, PortKind::Front | PortKind::Rear);
                let help = if is_panel {
                    "use NetBox's value, such as `8p8c` for RJ45; or `other`"
                } else {
                    "use NetBox's value, or `other`"
                };
                found.push(guesses.suggest(mistake.help(help), name, port.kind.types()));
            }
            found.extend(excess_draw(port).map(|mistake| mistake.of_host(host.origin.span)));
        }
        check_positions(host, found);
    }
}

fn excess_draw(port: &Connector) -> Option<Diagnostic> {
    let (allocated, maximum) = (port.given(|spec| &spec.allocated_draw)?, port.given(|spec| &spec.maximum_draw)?);
    if allocated.whole() <= maximum.whole() {
        return None;
    }
    Some(RULE.at(allocated.span, "`allocated_draw` is more than `maximum_draw`").also(maximum.span, "the maximum"))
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
        // One key may stand for several ports.
        let places = std::collections::BTreeSet::from_iter(twins.iter().map(|(_, span)| *span));
        let mistake = RULE.repeated(places, message);
        found.push(mistake.of_host(host.origin.span).help("give each its `rear_port_position`"));
    }
}
