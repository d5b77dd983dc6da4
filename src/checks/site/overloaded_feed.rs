use rustc_hash::{FxHashMap, FxHashSet};

use crate::{base::diagnostic::prelude::*, kinds::feed, load::Plain, model::*, netbox::PortKind};

rule! {
    /// The devices on a feed draw more than it may supply.
    ///
    /// A feed supplies its `voltage` times its `amperage`, times 1.732 with three phases, and `max_utilization` percent of
    /// that. It is checked only if its file gives the first two. A power port draws its `allocated_draw`; else, on a PDU,
    /// what is plugged into the outlets that it supplies; else its `maximum_draw`. A model file may give either.
    Warning in Site "overloaded-feed"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.instances(&feed::SPEC).is_empty() {
        return;
    }
    let (mut loads, mut on_feeds) =
        (Loads { model, on_outlets: FxHashMap::default(), seen: FxHashSet::default() }, Vec::new());
    for (index, host) in model.hosts.iter().enumerate() {
        for cable in &host.cables {
            let near = (HostId(index), &*cable.port);
            match (cable.kind, &cable.far) {
                (PortKind::Power, Plug::Socket(_, feed)) => on_feeds.push((feed, near)),
                (PortKind::Power, Plug::Port(pdu, _, outlet)) => loads.plug(near, (*pdu, outlet)),
                (PortKind::Outlet, Plug::Port(device, _, inlet)) => loads.plug((*device, inlet), near),
                _ => {}
            }
        }
    }
    for (name, inlet) in on_feeds {
        let Some(feed) = model.referent(&feed::SPEC, &model[inlet.0].origin.dc, &Plain::File(name.clone())) else {
            continue;
        };
        let (Some(volts), Some(amperes)) = (feed.plain.whole("voltage"), feed.plain.get("amperage")) else { continue };
        let per_mille = if feed.plain.text("phase") == Some("three-phase") { 1732 } else { 1000 };
        let percent = feed.plain.whole("max_utilization").unwrap_or(80);
        let supply = volts * amperes.whole().unwrap_or_default() * percent * per_mille / 100_000;
        let draw = loads.draw(inlet);
        if draw > supply {
            let message = format!("the devices on the feed `{name}` draw {draw} W, and it may supply {supply} W");
            found.push(
                RULE.at(amperes.span, message)
                    .help("move a cord to another feed, or give the ports their `allocated_draw`"),
            );
        }
    }
}

/// A host, and the name of one of its ports.
type PortOf<'m> = (HostId, &'m str);

struct Loads<'m> {
    model: &'m Model,
    /// By a PDU's power port: the power ports that are plugged into the outlets which it supplies.
    on_outlets: FxHashMap<PortOf<'m>, Vec<PortOf<'m>>>,
    /// PDUs could be plugged into each other in a circle.
    seen: FxHashSet<PortOf<'m>>,
}

impl<'m> Loads<'m> {
    fn plug(&mut self, inlet: PortOf<'m>, (id, outlet): PortOf) {
        let pdu = &self.model[id];
        let named = pdu.connector(PortKind::Outlet, outlet).and_then(|outlet| outlet.behind.as_ref());
        let only = || sole(pdu.connectors.iter().filter(|port| port.kind == PortKind::Power)).map(|port| &port.name);
        if let Some(supply) = named.or_else(only) {
            self.on_outlets.entry((id, supply)).or_default().push(inlet);
        }
    }

    fn draw(&mut self, first: PortOf<'m>) -> u64 {
        let (mut watts, mut waiting) = (0, vec![first]);
        while let Some(inlet @ (host, name)) = waiting.pop() {
            let Some(port) = self.model[host].connector(PortKind::Power, name).filter(|_| self.seen.insert(inlet))
            else {
                continue;
            };
            let is_pdu = self
                .model
                .model_file(&self.model[host])
                .is_some_and(|file| file.connectors.keys().any(|(kind, _)| *kind == PortKind::Outlet));
            if let Some(allocated) = port.given(|spec| &spec.allocated_draw) {
                watts += allocated.whole().unwrap_or_default();
            } else if let Some(plugged) = self.on_outlets.get(&inlet) {
                waiting.extend(plugged);
            } else if !is_pdu {
                watts += port.given(|spec| &spec.maximum_draw).and_then(|it| it.whole()).unwrap_or_default();
            }
        }
        watts
    }
}
