//! What the estate declares in one unit, by Terraform's addresses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::{
    protocol::{Entries, ObjectId},
    terraform::State,
};
use crate::{
    Error, Result,
    base::{tree::Tree, value::DcId},
    hcl::{self, Block, Expr, Moves, Statement, TfAddress, header},
    lower::{self, names},
    model::{Assignment, Attachment, Estate, Host, Lock, in_dc},
    netbox::{Kind, Shape},
};

pub struct Module<'e> {
    pub estate: &'e Estate,
    pub unit: DcId,
    pub uses_netbox: bool,
    /// The generated resources and lookups.
    pub declared: BTreeMap<String, Generated>,
    /// The host and the network of each allocation.
    pub allocations: HashMap<String, (&'e Host, &'e Attachment)>,
    /// The `moved` and `removed` blocks, hand-written ones too.
    pub moves: Moves<String>,
    /// The ID that each `import` block gives.
    pub imports: HashMap<String, u64>,
}

pub struct Generated {
    pub kind: &'static Kind,
    pub block: Block,
}

impl<'e> Module<'e> {
    /// `tree` holds the hand-written files. A unit that the lock lacks is empty.
    pub fn of(estate: &'e Estate, tree: &dyn Tree, unit: &DcId) -> Result<Self> {
        let lock = Lock::extended(estate);
        let mut units = lower::units(&lock);
        units.retain(|it| it.id == *unit);
        let (declared, allocations, moves, imports) = Default::default();
        let uses_netbox = units.iter().any(|unit| unit.netbox);
        let mut module = Self { estate, unit: unit.clone(), uses_netbox, declared, allocations, moves, imports };

        for host in in_dc(&estate.hosts, unit) {
            for own in host.attachments.iter().filter(|own| matches!(*own.address, Assignment::NextAvailable)) {
                module.allocations.insert(names::attachment(estate, host, own).to_string(), (host, own));
            }
        }
        for file in lower::files_of(estate, &lock, &units, |file| file) {
            for block in file.blocks {
                module.moves.read(&block);
                if let Some(address) = block.address()
                    && let Some(kind) = Kind::of(address)
                {
                    let address = address.to_string();
                    module.declared.insert(address, Generated { kind, block });
                }
            }
        }
        module.add_hand_written(tree)?;
        Ok(module)
    }

    fn add_hand_written(&mut self, tree: &dyn Tree) -> Result<()> {
        let folder = format!("generated/{}", self.unit);
        for entry in tree
            .list(&folder)?
            .iter()
            .filter(|entry| !entry.is_folder && [".tf", ".tofu"].iter().any(|end| entry.name.ends_with(end)))
        {
            let path = format!("{folder}/{}", entry.name);
            if header::opens(&tree.read(&path, header::REACH)?.unwrap_or_default()) {
                continue;
            }
            let text = String::from_utf8(tree.read(&path, usize::MAX)?.unwrap_or_default()).map_err(Error::new)?;
            // Terraform says what is wrong with a file that is not HCL.
            for block in hcl::outline(&text).unwrap_or_default() {
                self.moves.read_outline(&block);
                if let Statement::Import(Some(id)) = block.statement {
                    self.imports.extend(id.parse().map(|id| (block.address, id)));
                }
            }
        }
        Ok(())
    }

    pub fn is_catalog(&self) -> bool {
        self.unit == DcId::catalog()
    }

    /// An expression as Terraform's plan would hold it. `id_of` gives the ID of a resource or a lookup.
    pub fn evaluate(&self, expr: &Expr, id_of: &dyn Fn(&TfAddress) -> Value) -> Value {
        match expr {
            Expr::Text(text) => text.as_str().into(),
            Expr::Number(number) => (*number).into(),
            Expr::Real(number) => number.clone().into(),
            Expr::Bool(value) => (*value).into(),
            Expr::Reference(at, Some(key)) if key.ends_with("id") => id_of(at),
            Expr::Reference(at, Some(key)) => {
                let argument = self.declared.get(&at.to_string()).and_then(|it| it.block.argument(key));
                argument.map_or(Value::Null, |argument| self.evaluate(argument, id_of))
            }
            Expr::Call("jsonencode", argument) => self.evaluate(argument, id_of).to_string().into(),
            Expr::Call(_, argument) => self.evaluate(argument, id_of),
            Expr::List(items) | Expr::Column(items) => items.iter().map(|item| self.evaluate(item, id_of)).collect(),
            Expr::Object(entries) => entries.iter().map(|(key, it)| (key.clone(), self.evaluate(it, id_of))).collect(),
            Expr::Reference(_, None) | Expr::Verbatim(_) | Expr::Index(..) | Expr::Unless(..) => Value::Null,
        }
    }

    /// A resource, and all that Terraform creates or updates before it.
    pub fn prerequisites(&self, address: &str) -> HashSet<String> {
        let (mut found, mut waiting) = (HashSet::new(), vec![address.to_owned()]);
        while let Some(address) = waiting.pop() {
            let declared = self.declared.get(&address);
            if found.insert(address) {
                waiting.extend(declared.into_iter().flat_map(|it| it.block.references()).map(TfAddress::to_string));
            }
        }
        found
    }

    /// The objects of the generated resources, each with its entries, and then the state's other objects.
    pub fn objects(&self, state: &State) -> (BTreeMap<ObjectId, Entries>, Vec<ObjectId>) {
        let (mut ours, mut others) = (BTreeMap::new(), HashMap::new());
        for stored in state.objects() {
            let attributes = &stored.instance.attributes;
            let id = attributes["id"].as_str().and_then(|id| id.parse().ok());
            let (Some(list), Some(id)) = (Kind::named(stored.resource_type).and_then(|kind| kind.api), id) else {
                continue;
            };
            let object = ObjectId { list: list.into(), id };
            match self.declared.get(self.moves.follow(&stored.address)) {
                Some(declared) => _ = ours.insert(object, self.entries(declared, attributes)),
                None => _ = others.insert(object, attributes),
            }
        }
        for (address, &id) in &self.imports {
            let Some(declared @ Generated { kind: Kind { api: Some(list), .. }, .. }) = self.declared.get(address)
            else {
                continue;
            };
            let object = ObjectId { list: (*list).into(), id };
            let stored = others.remove(&object).unwrap_or(&Value::Null);
            ours.entry(object).or_insert_with(|| self.entries(declared, stored));
        }
        (ours, others.into_keys().collect())
    }

    /// An entry is ours if the block has it, or if `stored`, the resource's state before this run, has it.
    fn entries(&self, declared: &Generated, stored: &Value) -> Entries {
        let ignored = declared.block.ignored_changes();
        let configured = |name: &str| {
            let attr = declared.kind.attr(name)?;
            if ignored.contains(&name) || !matches!(attr.shape, Shape::Tags | Shape::Json) {
                return None;
            }
            Some(declared.block.argument(name).map_or(Value::Null, |expr| self.evaluate(expr, &|_| Value::Null)))
        };
        let mut entries = Entries::default();
        if let Some(tags) = configured("tags") {
            entries.tags = Some([&tags, &stored["tags"], &stored["tags_all"]].into_iter().flat_map(texts).collect());
        }
        if let Some(context) = configured("local_context_data") {
            entries.context_keys = Some(&keys(&context) | &keys(&stored["local_context_data"]));
        }
        if let Some(given) = configured("custom_fields") {
            let mut fields = BTreeMap::new();
            for name in &declared.block.fields_once_set {
                if given.get(name).is_some() || stored["custom_fields"].get(name).is_some() {
                    fields.insert(name.clone(), given[name].as_str().map(String::from));
                }
            }
            entries.custom_fields = Some(fields);
        }
        entries
    }
}

pub fn texts(list: &Value) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
}

/// The keys of an object that is held as JSON text.
fn keys(encoded: &Value) -> BTreeSet<String> {
    let object: Value = encoded.as_str().and_then(|text| text.parse().ok()).unwrap_or_default();
    object.as_object().into_iter().flat_map(|object| object.keys().cloned()).collect()
}
