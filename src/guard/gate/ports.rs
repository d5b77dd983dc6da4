//! Ports whose name is taken, and cables whose port is.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use serde_json::Value;

use super::{Gate, get};
use crate::{
    Result,
    guard::{
        permit::claimed_attrs,
        plan::{Action, PlannedChange, Side},
        protocol::ObjectId,
    },
    netbox::{
        ADDRESS, ALLOCATION, CABLE, CIRCUIT_END, DEVICE, FEED, INTERFACE, PortKind, Shape, api::Record,
        choices::takes_a_cable, is_same,
    },
    survey::built_in_ports,
};

const ENDS: [&str; 2] = ["a_termination", "b_termination"];

impl Gate<'_> {
    pub(super) async fn ports(&mut self) -> Result<()> {
        let mut taken_over = HashMap::new();
        for kind in PortKind::ALL {
            taken_over.extend(self.port_names(kind).await?);
        }
        self.primary_addresses();
        self.cable_ends(&taken_over).await
    }

    /// The built-in ports that the plan deletes from a device that stays, and whose names nothing else takes.
    pub(super) async fn ports_to_keep(&mut self) -> Result<BTreeSet<ObjectId>> {
        let (plan, mut kept) = (self.plan, BTreeSet::new());
        let key = |device: Value, name: Value| format!("{device} {name}");
        for kind in PortKind::ALL {
            let wanted: HashSet<_> =
                plan.written(kind.row()).map(|it| key(it.new_value("device_id"), it.new_value("name"))).collect();
            let mut leaving = Vec::new();
            for port in plan.of_kind(kind.row()).filter(|it| it.action == Action::Delete) {
                let goes_with_its_device = plan.host_of(port, Side::Old).is_some_and(PlannedChange::deletes);
                if !goes_with_its_device && !wanted.contains(&key(port.old_value("device_id"), port.old_value("name")))
                {
                    leaving.extend(port.old_id().as_u64());
                }
            }
            for id in built_in_ports(self.netbox, kind, leaving).await? {
                kept.extend(kind.row().api.map(|list| ObjectId { list: list.into(), id }));
            }
        }
        Ok(kept)
    }

    /// It gives the ports that new resources take over, by the resource's address.
    async fn port_names(&mut self, kind: PortKind) -> Result<HashMap<String, Rc<Record>>> {
        let (plan, row) = (self.plan, kind.row());
        let takers: Vec<_> = plan.written(row).filter(|it| it.sets_any(&["name"])).collect();
        let devices = takers.iter().filter_map(|it| it.new_value("device_id").as_u64());
        let listed = self.select(row.api, &["name", "device"], "device_id", Vec::from_iter(devices)).await?;
        let key = |device: &Value, name: &Value| format!("{device} {name}");
        let by_name: HashMap<_, _> =
            listed.values().map(|it| (key(&it.fields["device"]["id"], &it.fields["name"]), it.id)).collect();
        let mut clashes = Vec::new();
        for taker in takers {
            clashes.extend(
                by_name.get(&key(&taker.new_value("device_id"), &taker.new_value("name"))).map(|&id| (taker, id)),
            );
        }
        let holders = self.by_id(row, &[], clashes.iter().map(|&(_, id)| id.into())).await?;
        let devices =
            self.by_id(&DEVICE, &["device_type"], holders.values().map(|it| it.fields["device"]["id"].clone())).await?;
        let types = Vec::from_iter(devices.values().filter_map(|device| device.id_in("device_type")));
        let templates = self.select(Some(kind.templates()), &[], "device_type_id", types).await?;

        let mut taken_over = HashMap::new();
        for (taker, id) in clashes {
            let Some(holder) = holders.get(&id) else { continue };
            let device_type = get(&devices, &holder.fields["device"]["id"]).and_then(|it| it.id_in("device_type"));
            let is_its =
                |it: &&Rc<Record>| it.id_in("device_type") == device_type && it.fields["name"] == holder.fields["name"];
            let template = templates.values().find(is_its).filter(|_| !plan.has(row, id));
            match template {
                None => self.contend(taker, (row, holder), "that name", |it| it.sets_any(&["name"])),
                Some(_) if taker.action == Action::Update => {
                    let message =
                        format!("it is renamed, and the device's type has made a port of that name (ID {id})");
                    let help = "Delete that port in NetBox if nothing uses it. To avoid this, declare the NIC under \
                                `interfaces` from the start, with its `mac`: the apply then takes the port over.";
                    self.refuse("taken", taker, message, help);
                }
                Some(template) => {
                    self.overwrites(taker, holder, template);
                    taken_over.insert(taker.address.clone(), holder.clone());
                }
            }
        }
        Ok(taken_over)
    }

    /// The plan shows a new port, so it would hide the loss of what people have put on a template's port.
    fn overwrites(&mut self, taker: &PlannedChange, port: &Record, template: &Record) {
        for attr in claimed_attrs(self.module, taker).into_iter().filter(|attr| attr.shape != Shape::Bool) {
            let held = port.value(attr);
            // A port refers to another port, and a template to another template, so only their names can agree.
            let is_as_made = held == template.value(attr)
                || attr.shape == Shape::Ref && port.shown(attr.field) == template.shown(attr.field);
            if !held.is_null() && !is_as_made && !is_same(&held, &taker.new_value(attr.name)) {
                let shown = port.shown(attr.field).unwrap_or_default();
                let message =
                    format!("NetBox has it (ID {}), and someone has set its {} to `{shown}`", port.id, attr.field);
                self.refuse(
                    "taken",
                    taker,
                    message,
                    "`infragen adopt` takes it over, and the plan then shows what changes.",
                );
            }
        }
    }

    /// NetBox will not take a primary address off its host.
    fn primary_addresses(&mut self) {
        let plan = self.plan;
        for address in plan.written(&ADDRESS).chain(plan.written(&ALLOCATION)).filter(|it| it.action == Action::Update)
        {
            let Some(host) = plan.host_of(address, Side::Old) else { continue };
            let stays = plan.host_of(address, Side::New).is_some_and(|new| new.address == host.address);
            let is_primary = ["primary_ipv4", "primary_ipv6"].iter().any(|name| host.before[name] == address.old_id());
            if is_primary && !stays {
                let message = format!("it leaves {}, whose primary address it is", plan.subject(host));
                self.refuse("blocked", address, message, "Clear the host's primary address in NetBox, and plan again.");
            }
        }
    }

    async fn cable_ends(&mut self, taken_over: &HashMap<String, Rc<Record>>) -> Result<()> {
        let plan = self.plan;
        let cables: Vec<_> = plan.written(&CABLE).filter(|it| it.sets_any(&ENDS)).collect();
        let ends = Vec::from_iter(cables.iter().flat_map(|cable| ENDS.map(|end| cable.new_value(end))));
        let fields = ["name", "device", "circuit", "type", "cable", "mark_connected"];
        let mut ports = HashMap::new();
        for kind in PortKind::ALL.map(PortKind::row).into_iter().chain([&FEED, &CIRCUIT_END]) {
            let ids =
                ends.iter().filter(|end| end["object_type"] == kind.object_type).map(|end| end["object_id"].clone());
            for (id, port) in self.by_id(kind, &fields, Vec::from_iter(ids)).await? {
                ports.insert((kind.object_type, id), port);
            }
        }
        let on_ports = ports.values().chain(taken_over.values()).map(|port| port.fields["cable"]["id"].clone());
        let present = self.by_id(&CABLE, &[], Vec::from_iter(on_ports)).await?;
        for cable in cables {
            let mut judged = None;
            for end in ENDS.map(|end| cable.new_value(end)) {
                let (object_type, id) = (end["object_type"].as_str().unwrap_or_default(), &end["object_id"]);
                let held = id.as_u64().and_then(|id| ports.get(&(object_type, id)));
                let Some(port) = held.or_else(|| taken_over.get(id.as_str()?)) else { continue };
                let is_retyped =
                    plan.of_object(&INTERFACE, id).is_some_and(|it| it.changed_attrs().any(|attr| attr.name == "type"));
                if port.fields["mark_connected"] == true {
                    let message = format!("{} is marked as connected, so it takes no cable", port.full_title());
                    self.refuse("blocked", cable, message, "Clear `Mark connected` on that port in NetBox.");
                } else if object_type == INTERFACE.object_type
                    && !is_retyped
                    && !takes_a_cable(port.text("/type/value"))
                {
                    let message = format!(
                        "{} is of the type {}, which takes no cable",
                        port.full_title(),
                        port.text("/type/value")
                    );
                    self.refuse("blocked", cable, message, "Give the port a physical `type`.");
                } else if let Some(holder) = get(&present, &port.fields["cable"]["id"])
                    && (cable.creates() || cable.old_id() != holder.id)
                    && judged.replace(holder.id) != Some(holder.id)
                {
                    self.contend(cable, (&CABLE, holder), &format!("the port {}", port.full_title()), |it| {
                        it.sets_any(&ENDS)
                    });
                }
            }
        }
        Ok(())
    }
}
