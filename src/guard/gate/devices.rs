//! What NetBox holds against a host: its rack's units and location, its platform's maker, and its disks.

use serde_json::Value;

use super::{Found, Gate, get};
use crate::{
    Result,
    guard::plan::{Action, PlannedChange},
    netbox::{DEVICE, DEVICE_TYPE, LOCATION, PLATFORM, RACK, VM, api::Record},
};

const MOUNT: [&str; 4] = ["rack_id", "rack_position", "rack_face", "device_type_id"];

/// The part of a rack that a device fills.
#[derive(Clone)]
struct RackSpace {
    rack: Value,
    bottom: f64,
    top: f64,
    /// `None` for both.
    face: Option<Value>,
}

impl RackSpace {
    /// `None` if it has no unit, or if the catalogue has yet to make its type.
    fn new([rack, position, face, device_type]: [Value; 4], types: &Found) -> Option<Self> {
        let (bottom, device_type) = (position.as_f64()?, &get(types, &device_type)?.fields);
        let face = if device_type["is_full_depth"] == true { None } else { Some(face) };
        Some(Self { rack, bottom, top: bottom + device_type["u_height"].as_f64()?, face })
    }

    fn planned(device: &PlannedChange, types: &Found) -> Option<Self> {
        Self::new(MOUNT.map(|name| device.new_value(name)), types)
    }

    fn held(device: &Record, types: &Found) -> Option<Self> {
        Self::new(MOUNT.map(|name| DEVICE.attr(name).map_or(Value::Null, |attr| device.value(attr))), types)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let shares_a_face = self.face.is_none() || other.face.is_none() || self.face == other.face;
        self.rack == other.rack && shares_a_face && self.bottom < other.top && other.bottom < self.top
    }
}

impl Gate<'_> {
    pub(super) async fn devices(&mut self) -> Result<()> {
        let plan = self.plan;
        let mounted: Vec<_> = plan
            .written(&DEVICE)
            .filter(|it| it.sets_any(&MOUNT) || it.sets_any(&["site_id", "location_id"]))
            .collect();
        let shrunk: Vec<_> = plan.written(&RACK).filter(|it| !it.creates() && it.sets_any(&["u_height"])).collect();
        let rack_ids = mounted.iter().map(|it| it.new_value("rack_id")).chain(shrunk.iter().map(|it| it.old_id()));
        let fields = ["name", "site", "location", "u_height", "starting_unit"];
        let racks = self.by_id(&RACK, &fields, Vec::from_iter(rack_ids)).await?;
        let fields = ["name", "rack", "position", "face", "device_type"];
        let racked = self.select(DEVICE.api, &fields, "rack_id", racks.keys()).await?;

        let with_platform = plan.written(&DEVICE).filter(|it| it.sets_any(&["platform_id", "device_type_id"]));
        let with_platform: Vec<_> = with_platform.filter(|it| !it.new_value("platform_id").is_null()).collect();
        let in_a_rack = mounted.iter().filter(|it| !it.new_value("rack_id").is_null());
        let mut type_ids: Vec<_> = in_a_rack.chain(&with_platform).map(|it| it.new_value("device_type_id")).collect();
        type_ids.extend(racked.values().map(|device| device.fields["device_type"]["id"].clone()));
        let types = self.by_id(&DEVICE_TYPE, &["u_height", "is_full_depth", "manufacturer"], type_ids).await?;

        for (at, device) in mounted.iter().enumerate() {
            self.place(device, get(&racks, &device.new_value("rack_id")).map(|rack| &**rack), &types);
            self.units(device, &racked, &mounted[..at], &types);
        }
        for rack in shrunk {
            self.shrinks(rack, &racks, &racked, &types);
        }
        self.platforms(&with_platform, &types).await?;
        self.disks().await
    }

    /// `rack` is `None` if the device is in none, or in one that the apply makes.
    fn place(&mut self, device: &PlannedChange, rack: Option<&Record>, types: &Found) {
        let rack_id = device.new_value("rack_id");
        let planned_rack = self.plan.of_object(&RACK, &rack_id).filter(|it| it.writes());
        let of_rack = |field: &str| rack.map_or(Value::Null, |rack| rack.fields[field]["id"].clone());
        let location = device.new_value("location_id");
        let racks_location = planned_rack.map_or(of_rack("location"), |it| it.new_value("location_id"));
        let is_left_at_old_site = device.sets_any(&["site_id"])
            && !device.sets_any(&["location_id"])
            && self.plan.of_object(&LOCATION, &location).is_none_or(|it| !it.sets_any(&["site_id"]));
        if !location.is_null() && (!rack_id.is_null() && racks_location != location || is_left_at_old_site) {
            let message = "it would be in a location that its rack or its site is not in".into();
            self.refuse("blocked", device, message, "Give it the `location` of its rack, or `location: \"\"`.");
        }
        let Some(rack) = rack else { return };
        if planned_rack.map_or(of_rack("site"), |it| it.new_value("site_id")) != device.new_value("site_id") {
            let message = format!("it is in the rack {}, which is at another site", rack.title());
            self.refuse("blocked", device, message, "Give it a `rack` at its site, or `rack: \"\"`.");
        }
        let Some(mount) = RackSpace::planned(device, types) else { return };
        let first = rack.fields["starting_unit"].as_f64().unwrap_or(1.0);
        let height =
            planned_rack.map_or(rack.fields["u_height"].clone(), |it| it.new_value("u_height")).as_f64().unwrap_or(0.0);
        if mount.bottom < first || mount.top > first + height || mount.top == mount.bottom {
            let (units, last) = (mount.top - mount.bottom, first + height - 1.0);
            let message = format!(
                "it is {units}U at unit {}, and the rack {} has units {first} to {last}",
                mount.bottom,
                rack.title()
            );
            self.refuse("blocked", device, message, "Give it a `position` that fits. A device of 0U takes none.");
        }
    }

    /// `earlier` are other devices that the apply places.
    fn units(&mut self, device: &PlannedChange, racked: &Found, earlier: &[&PlannedChange], types: &Found) {
        let Some(wanted) = RackSpace::planned(device, types) else { return };
        let clashes = |mount: Option<RackSpace>| mount.is_some_and(|mount| mount.overlaps(&wanted));
        let unit = format!("unit {} of that rack", wanted.bottom);
        for holder in racked.values().filter(|it| wanted.rack == it.fields["rack"]["id"]) {
            if clashes(RackSpace::held(holder, types)) && (device.creates() || device.old_id() != holder.id) {
                self.contend(device, (&DEVICE, holder), &unit, |it| !clashes(RackSpace::planned(it, types)));
            }
        }
        for other in earlier.iter().filter(|it| it.after["rack_id"] == device.after["rack_id"]) {
            if clashes(RackSpace::planned(other, types)) {
                let message =
                    format!("at the heights that NetBox has for their types, it overlaps {}", self.plan.subject(other));
                self.refuse("taken", device, message, "Give one of them another `position`.");
            }
        }
    }

    /// A rack is updated before its devices are, so even one that is about to move is in the way.
    fn shrinks(&mut self, rack: &PlannedChange, racks: &Found, racked: &Found, types: &Found) {
        let (Some(held), Some(height)) = (get(racks, &rack.old_id()), rack.new_value("u_height").as_f64()) else {
            return;
        };
        let top = held.fields["starting_unit"].as_f64().unwrap_or(1.0) + height;
        for device in racked.values() {
            if RackSpace::held(device, types).is_some_and(|mount| mount.rack == held.id && mount.top > top) {
                let message = format!("the device {} stands above its new height", device.title());
                self.refuse("blocked", rack, message, "Move the device first, and shrink the rack in the next change.");
            }
        }
    }

    async fn platforms(&mut self, devices: &[&PlannedChange], types: &Found) -> Result<()> {
        let ids = Vec::from_iter(devices.iter().map(|it| it.new_value("platform_id")));
        let platforms = self.by_id(&PLATFORM, &["name", "manufacturer"], ids).await?;
        for device in devices {
            if let Some(platform) = get(&platforms, &device.new_value("platform_id"))
                && let Some(maker) = platform.id_in("manufacturer")
                && get(types, &device.new_value("device_type_id"))
                    .is_some_and(|it| it.id_in("manufacturer") != Some(maker))
            {
                let message = format!(
                    "the platform {} is only for devices from {}",
                    platform.title(),
                    platform.text("/manufacturer/name")
                );
                self.refuse(
                    "blocked",
                    device,
                    message,
                    "Choose another platform, or clear its manufacturer in NetBox.",
                );
            }
        }
        Ok(())
    }

    async fn disks(&mut self) -> Result<()> {
        let is_resized = |vm: &&PlannedChange| vm.action == Action::Update && vm.sets_any(&["disk_size_mb"]);
        let resized: Vec<_> = self.plan.written(&VM).filter(is_resized).collect();
        let held = self
            .by_id(&VM, &["disk", "virtual_disk_count"], Vec::from_iter(resized.iter().map(|it| it.old_id())))
            .await?;
        for vm in resized {
            if let Some(held) = get(&held, &vm.old_id()).filter(|it| it.fields["virtual_disk_count"].as_u64() > Some(0))
            {
                let message =
                    format!("NetBox works its disk size out from its virtual disks, as {} MB", held.fields["disk"]);
                self.refuse("blocked", vm, message, "Take `disk_mb` out of its file.");
            }
        }
        Ok(())
    }
}
