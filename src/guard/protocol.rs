//! What the hooks tell the relay. Both are one binary, so none of this is a stored format.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Holds the URL at which hooks reach the relay. It is not the provider's URL, which error messages print.
pub const CONTROL_VARIABLE: &str = "INFRAGEN_GUARD";

/// One of NetBox's objects.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId {
    /// Under `/api/`.
    pub list: String,
    pub id: u64,
}

/// All that the relay needs to serve a unit's reads.
#[derive(Debug, Serialize, Deserialize)]
pub struct Briefing {
    /// NetBox's URL, unless NETBOX_SERVER_URL gave it to Terragrunt.
    pub netbox: Option<String>,
    /// The objects of the generated resources.
    pub ours: Vec<(ObjectId, Entries)>,
    /// The state's other objects: those that are hand-written, or about to be destroyed.
    pub others: Vec<ObjectId>,
    /// How many objects the provider may read singly before the rest are read in bulk. `None` for any number.
    pub single_reads: Option<usize>,
}

/// Our part of the three sets that we share with other people. A set that is `None` is shown as NetBox has it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entries {
    pub tags: Option<BTreeSet<String>>,
    pub context_keys: Option<BTreeSet<String>>,
    /// Each with the text that the configuration gives it, if it still does.
    pub custom_fields: Option<BTreeMap<String, Option<String>>>,
}

/// The writes of a plan that the gate has passed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Permit {
    /// The list and the title of each object that a generated resource creates.
    pub creates: BTreeSet<(String, String)>,
    pub ports: Vec<NewPort>,
    pub updates: Vec<(ObjectId, Update)>,
    pub deletes: BTreeSet<ObjectId>,
    /// Those among them that are to stay in NetBox: ports that their devices come with, and objects that units share.
    pub kept: BTreeSet<ObjectId>,
    pub successors: Vec<Successor>,
    /// Each address or MAC that moves off an interface or a router group which is then deleted, with that object.
    pub leaving: Vec<(ObjectId, ObjectId)>,
    /// What NetBox is to be sent for each custom field's text, by the field's name.
    pub custom_values: BTreeMap<String, BTreeMap<String, Value>>,
    pub has_hand_written_changes: bool,
}

/// A new member of a stack, which can be created only once the device that has its position is deleted.
#[derive(Debug, Serialize, Deserialize)]
pub struct Successor {
    pub name: String,
    pub of: ObjectId,
    /// Less than the provider waits for an answer.
    pub patience: Duration,
}

/// A port to create, which its device's type may have made already.
#[derive(Debug, Serialize, Deserialize)]
pub struct NewPort {
    pub list: String,
    pub device: String,
    pub name: String,
    /// Those that the estate has a say over.
    pub fields: Vec<String>,
}

/// What the plan changes in one object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Update {
    /// The fields to take from the provider's request. The plan may not know their values yet.
    pub copied: Vec<String>,
    /// The fields whose values the provider would send wrongly or not at all: emptied ones, and custom fields.
    pub fixed: Map<String, Value>,
    /// Where the plan changes the tags: those that it saw.
    pub tags_before: Option<BTreeSet<String>>,
    /// The same for the local context.
    pub context_before: Option<Map<String, Value>>,
}
