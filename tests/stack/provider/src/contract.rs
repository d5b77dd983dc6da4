//! A provider's schema and rules files, and the schema that the stand-in serves from them.

use std::collections::HashMap;

use anyhow::Context;
use serde_json::Value;
use tf_provider::schema::{Attribute, AttributeConstraint, AttributeType, Block, NestedBlock, Schema};

use crate::value::fields;

pub struct Contract {
    pub provider: Kind,
    pub resources: Vec<Kind>,
    pub data_sources: Vec<Kind>,
}

/// A resource type, a data source or the provider block.
#[derive(Clone)]
pub struct Kind {
    /// Without the provider's prefix: `prefix`, not `netbox_prefix`.
    pub name: String,
    block: Value,
    rules: Value,
}

impl Contract {
    pub fn parse(schema: &str, rules: &str) -> anyhow::Result<Self> {
        let schema: Value = serde_json::from_str(schema)?;
        let rules: Value = serde_json::from_str(rules)?;
        let (_, schema) = fields(&schema["provider_schemas"]).next().context("no provider in the schema")?;
        let kinds = |schemas: &str, group: &str| {
            fields(&schema[schemas]).map(|(name, schema)| Kind::new(name, schema, &rules[group][name])).collect()
        };
        Ok(Self {
            provider: Kind::new("provider", &schema["provider"], &rules["provider"]),
            resources: kinds("resource_schemas", "resources"),
            data_sources: kinds("data_source_schemas", "data_sources"),
        })
    }
}

impl Kind {
    fn new(name: &str, schema: &Value, rules: &Value) -> Self {
        Self {
            name: name.split_once('_').map_or(name, |(_, rest)| rest).to_owned(),
            block: schema["block"].clone(),
            rules: rules.clone(),
        }
    }

    /// Each attribute's name and schema.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &Value)> {
        fields(&self.block["attributes"])
    }

    /// The names of its nested blocks.
    pub fn blocks(&self) -> impl Iterator<Item = &str> {
        fields(&self.block["block_types"]).map(|(name, _)| name)
    }

    pub fn rule(&self, attribute: &str) -> &Value {
        &self.rules[attribute]
    }

    pub fn is_computed(&self, attribute: &str) -> bool {
        self.block["attributes"][attribute]["computed"] == true
    }

    pub fn is_settable(&self, attribute: &str) -> bool {
        let schema = &self.block["attributes"][attribute];
        schema["required"] == true || schema["optional"] == true
    }

    /// The attributes inside a nested attribute, which Kea's `option_data` is. `tf-provider` cannot serve one, so it
    /// is served as taking any type, and checked by hand.
    pub fn nested(&self, attribute: &str) -> Option<&Value> {
        self.block["attributes"][attribute]["nested_type"].get("attributes")
    }

    /// The value of the attribute's environment variable, if it has one and that is set.
    pub fn environment(&self, attribute: &str) -> Option<String> {
        std::env::var(self.rule(attribute)["env"].as_str()?).ok().filter(|value| !value.is_empty())
    }

    pub fn schema(&self) -> Schema {
        let mut block = block(&self.block);
        for (name, attribute) in &mut block.attributes {
            if self.environment(name).is_some() {
                attribute.constraint = AttributeConstraint::Optional;
            } else if !self.rule(name)["default"].is_null() {
                // The real provider's older protocol may plan a default for any attribute. This one must say so.
                attribute.constraint = AttributeConstraint::OptionalComputed;
            }
        }
        Schema { version: 0, block }
    }
}

fn block(schema: &Value) -> Block {
    let nested = |schema: &Value| match schema["nesting_mode"].as_str() {
        Some("set") => NestedBlock::Set(block(&schema["block"])),
        _ => NestedBlock::List(block(&schema["block"])),
    };
    Block {
        version: 0,
        attributes: attributes(schema),
        blocks: by_name(&schema["block_types"], nested),
        ..Block::default()
    }
}

fn attributes(schema: &Value) -> HashMap<String, Attribute> {
    by_name(&schema["attributes"], |schema| Attribute {
        attr_type: attribute_type(&schema["type"]),
        constraint: match (schema["optional"] == true, schema["computed"] == true) {
            (true, true) => AttributeConstraint::OptionalComputed,
            (true, false) => AttributeConstraint::Optional,
            (false, true) => AttributeConstraint::Computed,
            (false, false) => AttributeConstraint::Required,
        },
        sensitive: schema["sensitive"] == true,
        ..Attribute::default()
    })
}

fn attribute_type(schema: &Value) -> AttributeType {
    let element = || Box::new(attribute_type(&schema[1]));
    match type_name(schema) {
        "string" => AttributeType::String,
        "number" => AttributeType::Number,
        "bool" => AttributeType::Bool,
        "list" => AttributeType::List(element()),
        "set" => AttributeType::Set(element()),
        "map" => AttributeType::Map(element()),
        "object" => AttributeType::Object(by_name(&schema[1], attribute_type)),
        _ => AttributeType::Any,
    }
}

/// `string` for `"string"`, `set` for `["set", "number"]`.
pub fn type_name(schema: &Value) -> &str {
    schema.as_str().or(schema[0].as_str()).unwrap_or_default()
}

fn by_name<T>(schemas: &Value, convert: impl Fn(&Value) -> T) -> HashMap<String, T> {
    fields(schemas).map(|(name, schema)| (name.to_owned(), convert(schema))).collect()
}
