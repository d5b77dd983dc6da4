//! The columns of the table.

use serde_json::Value;

use super::{Dependent, KINDS};
use crate::{
    base::value::Version,
    hcl::{Label, TfAddress},
};

/// One type of resource.
#[derive(Debug)]
pub struct Kind {
    pub resource: &'static str,
    /// Its list, under `/api/`. `None` if it is not an object of its own in NetBox.
    pub api: Option<&'static str>,
    /// Its type in NetBox's change log.
    pub object_type: &'static str,
    /// What an operator calls it.
    pub noun: &'static str,
    /// Whether destroying one takes nothing that anyone wrote.
    pub is_plumbing: bool,
    /// Whether several units may each have a resource for one object. The provider cannot look it up, so the relay takes
    /// over one that NetBox has, and deletes none but with its site.
    pub is_shared: bool,
    /// The first provider that has it.
    pub since: Version,
    /// In printing order.
    pub attrs: &'static [Attr],
    /// The sets of attributes that tell one from another without an ID, best first.
    pub keys: &'static [&'static [&'static str]],
    /// The attribute that its data source finds one by.
    pub looked_up_by: Option<&'static str>,
    /// The filter of its list that narrows it to our sites or devices, where the whole list could be long.
    pub within: Option<&'static str>,
    /// Whether what refers to an old one must move on before that is destroyed.
    pub create_before_destroy: bool,
    /// The attribute that names the object of which this is only a field.
    pub field_of: Option<&'static str>,
    /// The attribute that names a resource whose every update has this one made again.
    pub renewed_with: Option<&'static str>,
    pub dependents: &'static [Dependent],
}

/// One argument of a resource.
#[derive(Clone, Copy, Debug)]
pub struct Attr {
    pub name: &'static str,
    /// Its name in NetBox's API.
    pub field: &'static str,
    pub shape: Shape,
    pub owner: Owner,
    /// The first provider that has it.
    pub since: Version,
    /// The first provider that no longer takes it.
    pub until: Option<Version>,
    /// The first provider that reads it where the block does not set it.
    pub read_since: Version,
    /// Whether the provider fails to notice that someone has emptied it.
    pub misses_clearing: bool,
    /// Whether NetBox wants null, and not empty text, where it has no value.
    pub is_nullable: bool,
    /// What NetBox holds where nobody has set it, as it is shown, if that is not nothing.
    pub unset: &'static str,
    /// For the page of owners: where the owner is another than the row says.
    pub exception: &'static str,
    /// Whether a change destroys the object and creates another.
    pub replaces: bool,
    /// Whether a blank line comes before it.
    pub starts_paragraph: bool,
}

/// How NetBox's JSON holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// Text that is the same in any case.
    Caseless,
    /// Text whose case is kept, but does not tell two objects apart.
    HostName,
    /// An address with its mask. The mask does not tell two objects apart.
    Address,
    Number,
    Bool,
    /// An object whose `value` is one of a fixed list.
    Choice,
    Json,
    /// A list of objects that the provider knows by name.
    Tags,
    /// A list of plain values.
    List,
    /// Another object, or its ID.
    Ref,
    /// The object that it is scoped to, if that is of this type.
    Scope(&'static str),
    /// A list of other objects.
    Refs,
    /// One end of a cable. In HCL it is a nested block, with `object_type` and `object_id`, and as a value it has those two keys.
    CableEnd,
    /// Whether a device is the master of the stack in this field.
    IsMaster,
}

/// Who decides an attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// The estate does. Where it is silent, the value is cleared.
    Ours,
    /// The estate gives a first value, and after that NetBox's stays.
    CreateOnly,
    /// The estate does where it has a value. Otherwise NetBox's stays.
    OursIfSet,
    /// It is never written.
    People,
}

/// Stands for every provider that infragen supports.
const ALWAYS: Version = Version(0, 0, 0);

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.resource == other.resource
    }
}

impl Kind {
    /// The row that the others are written as changes to.
    pub(super) const PLAIN: Self = Self {
        resource: "",
        api: None,
        object_type: "",
        noun: "",
        is_plumbing: false,
        is_shared: false,
        since: ALWAYS,
        attrs: &[],
        keys: &[],
        looked_up_by: None,
        within: None,
        create_before_destroy: false,
        field_of: None,
        renewed_with: None,
        dependents: &[],
    };

    pub fn of(address: &TfAddress) -> Option<&'static Self> {
        Self::named(address.kind)
    }

    pub fn named(resource: &str) -> Option<&'static Self> {
        KINDS.iter().copied().find(|kind| kind.resource == resource)
    }

    /// The first kind whose objects stand in a list, such as `dcim/devices`.
    pub fn of_list(list: &str) -> Option<&'static Self> {
        KINDS.iter().copied().find(|kind| kind.api == Some(list))
    }

    /// Whether `address` is a resource or a lookup of this kind.
    pub fn is(&self, address: &TfAddress) -> bool {
        address.kind == self.resource
    }

    pub fn at(&self, label: Label) -> TfAddress {
        TfAddress::resource(self.resource, label)
    }

    pub fn lookup_at(&self, label: Label) -> TfAddress {
        TfAddress::data(self.resource, label)
    }

    /// Whether an attribute is one of those that give the object its scope, of which it can have only one.
    pub fn is_scope(&self, name: &str) -> bool {
        self.attr(name).is_some_and(|attr| matches!(attr.shape, Shape::Scope(_)))
    }

    /// The field that names an object to people.
    pub fn title_field(&self) -> &'static str {
        self.attrs.first().map_or("name", |attr| attr.field)
    }

    pub fn attr(&self, name: &str) -> Option<&'static Attr> {
        self.attrs.iter().find(|attr| attr.name == name)
    }
}

impl Attr {
    /// An attribute that is ours, and has the same name in the API.
    pub(super) const fn new(name: &'static str, shape: Shape) -> Self {
        Self {
            name,
            field: name,
            shape,
            owner: Owner::Ours,
            since: ALWAYS,
            until: None,
            read_since: ALWAYS,
            misses_clearing: false,
            is_nullable: false,
            unset: "",
            exception: "",
            replaces: false,
            starts_paragraph: false,
        }
    }

    pub(super) const fn text(name: &'static str) -> Self {
        Self::new(name, Shape::Text)
    }

    pub(super) const fn reference(name: &'static str, field: &'static str) -> Self {
        Self::new(name, Shape::Ref).field(field)
    }

    pub(super) const fn field(self, field: &'static str) -> Self {
        Self { field, ..self }
    }

    pub(super) const fn since(self, major: u32, minor: u32) -> Self {
        Self { since: Version(major, minor, 0), ..self }
    }

    pub(super) const fn people(self) -> Self {
        Self { owner: Owner::People, ..self }
    }

    pub(super) const fn if_set(self) -> Self {
        Self { owner: Owner::OursIfSet, ..self }
    }

    /// For a required argument that is ours if set: lowering gives it a first value, or the file's and claims it.
    pub(super) const fn claimed_if_set(self) -> Self {
        self.create_only().except("ours where the estate gives it")
    }

    pub(super) const fn missing_clearing(self) -> Self {
        Self { misses_clearing: true, ..self }
    }

    pub(super) const fn nullable(self) -> Self {
        Self { is_nullable: true, ..self }
    }

    pub(super) const fn create_only(self) -> Self {
        Self { owner: Owner::CreateOnly, ..self }
    }

    pub(super) const fn unset(self, unset: &'static str) -> Self {
        Self { unset, ..self }
    }

    pub(super) const fn except(self, exception: &'static str) -> Self {
        Self { exception, ..self }
    }

    pub(super) const fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }

    pub(super) const fn after_gap(self) -> Self {
        Self { starts_paragraph: true, ..self }
    }

    /// For a scope: the fields that have its object's type and ID.
    pub fn scope_fields(&self) -> [&'static str; 2] {
        if self.field == "scope" { ["scope_type", "scope_id"] } else { ["termination_type", "termination_id"] }
    }

    /// Whether a provider takes it as an argument.
    pub fn is_in(&self, provider: Version) -> bool {
        self.since <= provider && self.until.is_none_or(|until| provider < until)
    }

    /// One form for values that the provider takes for the same.
    pub fn normal(&self, value: Value) -> Value {
        match value {
            Value::String(text) if text.is_empty() => Value::Null,
            Value::String(text) if self.shape == Shape::Caseless => text.to_lowercase().into(),
            Value::Array(items) if items.is_empty() => Value::Null,
            Value::Array(mut items) => {
                items.sort_by_cached_key(Value::to_string);
                items.into()
            }
            other => other,
        }
    }

    /// A normal value in the form by which NetBox tells two objects apart.
    pub fn identity(&self, value: &Value) -> String {
        match (value, self.shape) {
            (Value::String(text), Shape::Address) => text.split('/').next().unwrap_or_default().into(),
            (Value::String(text), Shape::HostName) => text.to_lowercase(),
            (other, _) => other.to_string(),
        }
    }
}

/// Whether two normal values are equal. NetBox sends 10 as 10.0.
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}

pub(super) const fn flag(name: &'static str) -> Attr {
    Attr::new(name, Shape::Bool).unset("false")
}

pub(super) const fn scope(name: &'static str, of: &'static str) -> Attr {
    Attr::new(name, Shape::Scope(of)).field("scope")
}

// Attributes that several kinds have.
pub(super) const COMMENTS: Attr = Attr::text("comments").people();
pub(super) const MARK_CONNECTED: Attr = flag("mark_connected").people();
pub(super) const NAME: Attr = Attr::text("name");
pub(super) const SLUG: Attr = Attr::text("slug");
pub(super) const DESCRIPTION: Attr = Attr::text("description");
pub(super) const STATUS: Attr = Attr::new("status", Shape::Choice);
pub(super) const TAGS: Attr = Attr::new("tags", Shape::Tags);
pub(super) const SITE_ID: Attr = Attr::reference("site_id", "site");
pub(super) const DEVICE_ID: Attr = Attr::reference("device_id", "device");
pub(super) const MANUFACTURER_ID: Attr = Attr::reference("manufacturer_id", "manufacturer");
pub(super) const LOCATION_ID: Attr = Attr::reference("location_id", "location").if_set();
pub(super) const ROLE_ID: Attr = Attr::reference("role_id", "role");
pub(super) const VRF_ID: Attr = Attr::reference("vrf_id", "vrf");
pub(super) const TENANT_ID: Attr = Attr::reference("tenant_id", "tenant").people();
/// NetBox returns every custom field that anyone defines, which would otherwise show as a change on every plan.
pub(super) const CUSTOM_FIELDS: Attr = Attr::new("custom_fields", Shape::Json).if_set();
/// An assignment is this pair, since with `device_interface_id` the provider misses an object detached by hand.
pub(super) const OBJECT_TYPE: Attr = Attr::text("object_type").field("assigned_object_type");
pub(super) const INTERFACE_ID: Attr = Attr::reference("interface_id", "assigned_object_id");
