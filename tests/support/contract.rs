//! Holds generated HCL to the providers' schema and rules files, and to Terraform's own rules for references.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use hcl::{Block, Body, Expression, ObjectKey, Traversal, TraversalOperator};
use serde_json::Value;

struct Provider {
    schema: Value,
    rules: Value,
}

fn provider(schema: &str, rules: &str) -> Provider {
    let schemas: Value = serde_json::from_str(schema).unwrap();
    let schema = schemas["provider_schemas"].as_object().unwrap().values().next().unwrap().clone();
    Provider { schema, rules: serde_json::from_str(rules).unwrap() }
}

static NETBOX_4: LazyLock<Provider> = LazyLock::new(|| {
    provider(
        include_str!("../contracts/netbox-4.3.0.schema.json"),
        include_str!("../contracts/netbox-4.3.0.rules.json"),
    )
});
static NETBOX_5: LazyLock<Provider> = LazyLock::new(|| {
    provider(
        include_str!("../contracts/netbox-5.7.0.schema.json"),
        include_str!("../contracts/netbox-5.7.0.rules.json"),
    )
});
static KEA: LazyLock<Provider> = LazyLock::new(|| provider(include_str!("../contracts/kea-0.0.1.schema.json"), "{}"));

/// Panics unless every module among `files` keeps to the contracts. Paths are from the estate's root.
#[track_caller]
pub fn assert_kept<T: AsRef<[u8]>>(files: &BTreeMap<String, T>) {
    assert_eq!(breaches(files), Vec::<String>::new());
}

pub fn breaches<T: AsRef<[u8]>>(files: &BTreeMap<String, T>) -> Vec<String> {
    let mut modules = BTreeMap::<_, Vec<Block>>::new();
    for (path, text) in files.iter().filter(|(path, _)| path.starts_with("generated/") && path.ends_with(".tf")) {
        let text = std::str::from_utf8(text.as_ref()).unwrap();
        let body = hcl::parse(text).unwrap_or_else(|error| panic!("{path}: {error}\n{text}"));
        modules.entry(path.rsplit_once('/').unwrap().0).or_default().extend(body.into_blocks());
    }
    assert!(!modules.is_empty(), "there is no module to check");
    modules
        .iter()
        .flat_map(|(unit, blocks)| Module::check(blocks).into_iter().map(move |breach| format!("{unit}: {breach}")))
        .collect()
}

struct Module<'b> {
    netbox: &'static Provider,
    declared: BTreeMap<String, &'b Block>,
    used: BTreeSet<String>,
    breaches: Vec<String>,
}

impl<'b> Module<'b> {
    fn check(blocks: &'b [Block]) -> Vec<String> {
        let pins =
            blocks.iter().filter(|block| block.identifier() == "terraform").map(|block| hcl::to_string(block).unwrap());
        let netbox = if pins.collect::<String>().contains("\"5.7.0\"") { &NETBOX_5 } else { &NETBOX_4 };
        let mut module = Self { netbox, declared: BTreeMap::new(), used: BTreeSet::new(), breaches: Vec::new() };
        for (address, block) in blocks.iter().filter_map(|block| Some((address(block)?, block))) {
            module.require(
                block.labels.iter().all(|label| hcl::Identifier::new(label.as_str()).is_ok()),
                &address,
                "is no identifier",
            );
            let first = module.declared.insert(address.clone(), block).is_none();
            module.require(first, &address, "is declared twice");
        }
        for (address, block) in module.declared.clone() {
            module.block(&address, block);
        }
        module.moves(blocks.iter().filter(|block| block.identifier() == "moved"));
        let unused =
            module.declared.keys().filter(|address| address.starts_with("data.") && !module.used.contains(*address));
        unused.map(|address| format!("{address} is not used")).chain(module.breaches.clone()).collect()
    }

    fn require(&mut self, holds: bool, subject: &str, breach: &str) {
        self.breaches.extend((!holds).then(|| format!("{subject} {breach}")));
    }

    /// A block's schema and rules, if it is NetBox's or Kea's.
    fn contract(&self, block: &Block) -> Option<(&'static Value, &'static Value)> {
        let kind = block.labels.first()?.as_str();
        let provider = match kind.split('_').next()? {
            "netbox" => self.netbox,
            "kea" => &KEA,
            _ => return None,
        };
        match block.identifier() {
            "resource" => {
                Some((&provider.schema["resource_schemas"][kind]["block"], &provider.rules["resources"][kind]))
            }
            "data" => {
                Some((&provider.schema["data_source_schemas"][kind]["block"], &provider.rules["data_sources"][kind]))
            }
            "provider" => Some((&provider.schema["provider"]["block"], &provider.rules["provider"])),
            _ => None,
        }
    }

    fn block(&mut self, address: &str, block: &Block) {
        if block.identifier() != "variable" {
            block.body.attributes().for_each(|attribute| self.references(address, &attribute.expr));
        }
        let Some((schema, rules)) = self.contract(block) else { return };
        self.require(schema.is_object(), address, "is of an unknown type");
        let provider = format!("provider.{}", block.labels[0].as_str().split('_').next().unwrap());
        self.require(self.declared.contains_key(&provider), address, "has no provider block");
        self.body(address, &block.body, schema, rules);
    }

    fn body(&mut self, address: &str, body: &Body, schema: &Value, rules: &Value) {
        let given: BTreeMap<_, _> = body.attributes().map(|attribute| (attribute.key(), &attribute.expr)).collect();
        for (key, declared) in schema["attributes"].as_object().into_iter().flatten() {
            let supplied = given.contains_key(key.as_str()) || rules[key]["env"].is_string();
            self.require(declared["required"] != true || supplied, address, &format!("lacks {key}"));
            let count = |list: &str| {
                rules[key][list]
                    .as_array()
                    .map(|keys| keys.iter().filter(|key| given.contains_key(key.as_str().unwrap())).count())
            };
            self.require(
                count("exactly_one_of").is_none_or(|count| count == 1),
                address,
                &format!("breaks exactly_one_of of {key}"),
            );
            self.require(count("at_least_one_of") != Some(0), address, &format!("breaks at_least_one_of of {key}"));
            if given.contains_key(key.as_str()) {
                self.require(
                    count("conflicts_with").unwrap_or(0) == 0,
                    address,
                    &format!("breaks conflicts_with of {key}"),
                );
                let together = count("required_with") == rules[key]["required_with"].as_array().map(Vec::len);
                self.require(together, address, &format!("breaks required_with of {key}"));
            }
        }
        for (key, value) in given.into_iter().filter(|(key, _)| *key != "depends_on") {
            let (declared, subject) = (&schema["attributes"][key], format!("{address}.{key}"));
            self.require(
                declared["required"] == true || declared["optional"] == true,
                &subject,
                "is unknown or computed",
            );
            self.value(&subject, value, &declared["type"], &rules[key]);
        }
        for nested in body.blocks() {
            if nested.identifier() == "lifecycle" {
                let ignored = nested.body.attributes().filter(|attribute| attribute.key() == "ignore_changes");
                for name in ignored.flat_map(|attribute| items(&attribute.expr)).map(Expression::to_string) {
                    // One key of a map may be ignored alone.
                    let attribute = &schema["attributes"][name.split('[').next().unwrap()];
                    self.require(
                        ["optional", "required"].iter().any(|key| attribute[key] == true),
                        address,
                        &format!("cannot ignore {name}"),
                    );
                }
                continue;
            }
            let schema = &schema["block_types"][nested.identifier()]["block"];
            self.require(schema.is_object(), address, &format!("has no block {}", nested.identifier()));
            self.body(address, &nested.body, schema, &Value::Null);
        }
    }

    fn value(&mut self, subject: &str, value: &Expression, kind: &Value, rule: &Value) {
        let fits = match value {
            Expression::String(text) => {
                self.text(subject, text, rule);
                kind == "string"
            }
            Expression::Number(number) => {
                let number = number.as_f64().unwrap();
                let in_range = rule["min"].as_f64().is_none_or(|min| number >= min)
                    && rule["max"].as_f64().is_none_or(|max| number <= max);
                let allowed = rule["allowed"]
                    .as_array()
                    .is_none_or(|allowed| allowed.iter().any(|it| it.as_f64() == Some(number)));
                // A provider takes 0 for no value, but for a group's ID and a height. The relay sends a stack's position.
                let may_be_zero =
                    [".group_id", ".u_height", ".virtual_chassis_position"].iter().any(|key| subject.ends_with(key));
                self.require(
                    in_range && allowed && (number != 0.0 || may_be_zero),
                    subject,
                    &format!("cannot be {number}"),
                );
                kind == "number"
            }
            Expression::Bool(_) => kind == "bool",
            Expression::Array(items) => {
                for item in items.iter() {
                    self.value(subject, item, &kind[1], &Value::Null);
                }
                !items.is_empty() && (kind[0] == "list" || kind[0] == "set")
            }
            Expression::Object(_) => kind.is_null() || kind[0] == "object" || kind[0] == "map",
            // A template is a user's text that did not stay text.
            Expression::TemplateExpr(_) => false,
            _ => true,
        };
        self.require(
            fits || kind.is_null() && !matches!(value, Expression::TemplateExpr(_)),
            subject,
            "is empty or of the wrong type",
        );
    }

    fn text(&mut self, subject: &str, text: &str, rule: &Value) {
        let length = text.chars().count() as u64;
        let mut holds = !text.is_empty() && text == text.trim() && !text.contains('\0');
        for (key, limit) in rule.as_object().into_iter().flatten() {
            holds &= match key.as_str() {
                "allowed" | "server_allowed" => limit.as_array().unwrap().iter().any(|allowed| allowed == text),
                "max_length" | "server_max_length" => length <= limit.as_u64().unwrap(),
                "pattern" | "server_pattern" => regex::Regex::new(limit.as_str().unwrap()).unwrap().is_match(text),
                "format" if limit == "cidr" => text.parse::<ipnet::IpNet>().is_ok_and(|net| net.to_string() == text),
                _ => true,
            };
        }
        self.require(holds, subject, &format!("cannot be {text:?}"));
    }

    fn references(&mut self, subject: &str, value: &Expression) {
        match value {
            Expression::Traversal(traversal) => {
                let path = path(traversal);
                let (address, attribute) =
                    path.split_at(if matches!(path[0].as_str(), "data" | "ephemeral") { 3 } else { 2 });
                let address = address.join(".");
                let target = self.declared.get(&address).copied();
                self.require(target.is_some(), subject, &format!("refers to the undeclared {address}"));
                if let Some(((schema, _), attribute)) =
                    target.and_then(|block| self.contract(block)).zip(attribute.first())
                {
                    self.require(
                        schema["attributes"][attribute].is_object(),
                        subject,
                        &format!("refers to the unknown {address}.{attribute}"),
                    );
                }
                self.used.insert(address);
            }
            other => items(other).into_iter().for_each(|inner| self.references(subject, inner)),
        }
    }

    fn moves<'m>(&mut self, blocks: impl Iterator<Item = &'m Block>) {
        let end = |block: &Block, key: &str| {
            block.body.attributes().find(|attribute| attribute.key() == key).unwrap().expr.to_string()
        };
        let moves: Vec<_> = blocks.map(|block| (end(block, "from"), end(block, "to"))).collect();
        for (from, to) in &moves {
            self.require(!self.declared.contains_key(from), from, "is moved but still declared");
            self.require(
                self.declared.contains_key(to) || moves.iter().any(|next| next.0 == *to),
                to,
                "is a move's dead end",
            );
            self.require(
                moves.iter().filter(|other| other.0 == *from || other.1 == *to).count() == 1,
                to,
                "is in two moves",
            );
        }
    }
}

fn address(block: &Block) -> Option<String> {
    let labels = block.labels.iter().map(|label| label.as_str()).collect::<Vec<_>>().join(".");
    match block.identifier() {
        "resource" => Some(labels),
        "variable" => Some(format!("var.{labels}")),
        keyword @ ("data" | "ephemeral" | "output" | "provider") => Some(format!("{keyword}.{labels}")),
        _ => None,
    }
}

fn path(traversal: &Traversal) -> Vec<String> {
    let attributes = traversal.operators.iter().map_while(|operator| match operator {
        TraversalOperator::GetAttr(name) => Some(name.to_string()),
        _ => None,
    });
    std::iter::once(traversal.expr.to_string()).chain(attributes).collect()
}

fn items(value: &Expression) -> Vec<&Expression> {
    match value {
        Expression::Array(items) => items.iter().collect(),
        Expression::FuncCall(call) => call.args.iter().collect(),
        Expression::Object(entries) => {
            let keys =
                entries.keys().filter_map(|key| if let ObjectKey::Expression(key) = key { Some(key) } else { None });
            keys.chain(entries.values()).collect()
        }
        _ => Vec::new(),
    }
}
