//! Ranges that overlap, addresses inside a pool, and allocations that would be made too early.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::Value;

use super::Gate;
use crate::{
    Result,
    guard::plan::{Action, PlannedChange},
    netbox::{
        ADDRESS, ALLOCATION, RANGE,
        api::{Query, Record},
    },
};

/// A run of addresses in one VRF.
#[derive(Clone)]
struct AddressRun {
    vrf: Value,
    first: IpAddr,
    last: IpAddr,
}

impl AddressRun {
    fn new(vrf: Value, first: &Value, last: &Value) -> Option<Self> {
        let address = |text: &Value| Some(text.as_str()?.parse::<IpNet>().ok()?.addr());
        Some(Self { vrf, first: address(first)?, last: address(last)? })
    }

    fn planned(change: &PlannedChange) -> Option<Self> {
        let [first, last] = if change.kind == &RANGE { ["start_address", "end_address"] } else { ["ip_address"; 2] };
        Self::new(change.new_value("vrf_id"), &change.new_value(first), &change.new_value(last))
    }

    fn held(range: &Record) -> Option<Self> {
        Self::new(range.fields["vrf"]["id"].clone(), &range.fields["start_address"], &range.fields["end_address"])
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.vrf == other.vrf && self.first <= other.last && other.first <= self.last
    }
}

impl Gate<'_> {
    pub(super) async fn taken_space(&mut self) -> Result<()> {
        self.allocated_early();
        let plan = self.plan;
        let ranges = plan.written(&RANGE).filter(|it| it.sets_any(&["start_address", "end_address", "vrf_id"]));
        let addresses = plan.written(&ADDRESS).filter(|it| it.creates());
        let takers: Vec<_> = ranges.chain(addresses).filter_map(|it| Some((it, AddressRun::planned(it)?))).collect();
        if takers.is_empty() {
            return Ok(());
        }
        let fields = ["start_address", "end_address", "vrf", "mark_populated"];
        let queries = Vec::from_iter(RANGE.api.map(|list| Query::of(list).fields(fields)));
        for holder in self.netbox.read(queries).await?.into_values().flatten() {
            let Some(held) = AddressRun::held(&holder) else { continue };
            for (taker, wanted) in &takers {
                let is_range = taker.kind == &RANGE;
                // The provider makes a range in the global table, and only then moves it to its VRF.
                let on_the_way = AddressRun { vrf: Value::Null, ..wanted.clone() };
                let clashes = |span: &AddressRun| {
                    span.overlaps(wanted) || is_range && taker.creates() && span.overlaps(&on_the_way)
                };
                let is_itself = is_range && !taker.creates() && taker.old_id() == holder.id;
                if clashes(&held) && !is_itself && (is_range || holder.fields["mark_populated"] == true) {
                    let gives_up = |it: &PlannedChange| AddressRun::planned(it).is_some_and(|span| !clashes(&span));
                    self.contend(taker, (&RANGE, &holder), "that part of the subnet", gives_up);
                }
            }
        }
        Ok(())
    }

    /// NetBox would pick for the new host while the old allocations, still in their old VRF, look free.
    fn allocated_early(&mut self) {
        let (plan, module) = (self.plan, self.module);
        let subnet_of = |change: &PlannedChange| {
            module.allocations.get(&change.address).map(|(_, own)| module.estate[own.network].subnet)
        };
        let moving = plan.written(&ALLOCATION).filter(|it| it.action == Action::Update && it.sets_any(&["vrf_id"]));
        let subnets: Vec<_> = moving.filter_map(subnet_of).collect();
        for new in plan.written(&ALLOCATION).filter(|it| it.creates()) {
            if subnet_of(new).is_some_and(|subnet| subnets.contains(&subnet)) {
                let message =
                    "its subnet changes VRF in the same apply, so it may be given another host's address".into();
                self.refuse(
                    "order",
                    new,
                    message,
                    "Apply the change of VRF alone, and add the host in the next change.",
                );
            }
        }
    }
}
