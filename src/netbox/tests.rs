//! Holds each row against the providers' own schemas.

use std::collections::BTreeSet;

use serde_json::Value;

use super::*;
use crate::base::value::{DeviceStatus, Version};

const CONTRACTS: [(&str, Version); 3] =
    [("netbox-4.3.0", Version(4, 3, 0)), ("netbox-5.7.0", Version(5, 7, 0)), ("kea-0.0.1", Version(0, 0, 1))];

fn schema(contract: &str) -> Value {
    let path = format!("{}/tests/contracts/{contract}.schema.json", env!("CARGO_MANIFEST_DIR"));
    let whole: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    whole["provider_schemas"].as_object().unwrap().values().next().unwrap().clone()
}

#[test]
fn a_provider_has_exactly_the_kinds_and_attributes_that_are_dated_before_it() {
    for (contract, version) in CONTRACTS {
        let (schema, provider) = (schema(contract), contract.split('-').next().unwrap());
        let kinds: Vec<_> = KINDS.iter().filter(|kind| kind.resource.starts_with(provider)).collect();
        assert!(kinds.len() > 1, "{contract}");
        for kind in kinds {
            let [resource, lookup] =
                ["resource_schemas", "data_source_schemas"].map(|of| &schema[of][kind.resource]["block"]["attributes"]);
            assert_eq!(
                resource.is_object() || lookup.is_object(),
                kind.since <= version,
                "{contract} {}",
                kind.resource
            );
            for attr in kind.attrs.iter().filter(|_| kind.since <= version) {
                let declared = &(if resource.is_object() { resource } else { lookup })[attr.name];
                let is_argument = ["optional", "required"].iter().any(|key| declared[key] == true)
                    || schema["resource_schemas"][kind.resource]["block"]["block_types"][attr.name].is_object();
                assert_eq!(is_argument, attr.is_in(version), "{contract} {}.{}", kind.resource, attr.name);
            }
            assert!(kind.looked_up_by.is_none_or(|key| lookup[key].is_object()), "{contract} {}", kind.resource);
        }
    }
}

#[test]
fn keys_name_attributes_of_their_own_row() {
    for kind in &*KINDS {
        for name in kind.keys.concat().into_iter().chain(kind.field_of) {
            assert!(kind.attr(name).is_some(), "{}.{name}", kind.resource);
        }
    }
}

/// An argument that a row leaves out would be cleared by every update.
#[test]
fn every_argument_of_a_netbox_resource_has_an_owner() {
    // Other spellings of an assignment, and arguments that the provider never reads back.
    let exempt = |kind: &Kind, name: &str| {
        ["id", "device_interface_id", "virtual_machine_interface_id"].contains(&name)
            || (kind.resource, name) == (ALLOCATION.resource, "role")
            || name == "tags" && [&TAG, &TENANT, &VRF].contains(&kind)
            || (kind.resource, name) == (VM_INTERFACE.resource, "type")
            || (kind.resource, name) == (SERVICE.resource, "port")
    };
    for (contract, _) in &CONTRACTS[..2] {
        let schema = schema(contract);
        for kind in &*KINDS {
            let attributes = schema["resource_schemas"][kind.resource]["block"]["attributes"].as_object();
            for (name, _) in attributes
                .into_iter()
                .flatten()
                .filter(|(_, about)| about["optional"] == true || about["required"] == true)
            {
                assert!(kind.attr(name).is_some() || exempt(kind, name), "{contract} {}.{name}", kind.resource);
            }
        }
    }
}

#[test]
fn the_lists_of_choices_are_those_of_the_contracts() {
    for (contract, version) in &CONTRACTS[..2] {
        let path = format!("{}/tests/contracts/{contract}.rules.json", env!("CARGO_MANIFEST_DIR"));
        let rules: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let of = |kind: &Kind| &rules["resources"][kind.resource];
        let words = |list: &Value| {
            BTreeSet::from_iter(list.as_array().unwrap().iter().map(|it| it.as_str().unwrap().to_owned()))
        };
        let of_vm: Vec<_> =
            DeviceStatus::WORDS.iter().copied().filter(|word| !["inventory", "custom"].contains(word)).collect();
        assert_eq!(words(&of(&VM)["status"]["allowed"]), words(&of_vm.into()), "{contract}");
        let types = choices::interface_types().filter(|(_, since)| since <= servers_of(*version).unwrap().end());
        let types = words(&types.map(|(name, _)| name).collect());
        assert_eq!(words(&of(&INTERFACE)["type"]["server_allowed"]), types, "{contract}");
    }
}
