//! Turns the provider's writes into those that the plan showed. Each becomes one write at most.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use axum::http::{Method, StatusCode};
use serde_json::{Map, Value, json, value::to_raw_value};
use tokio::sync::{Mutex, RwLock, watch};

use super::{
    entries::{self, CONTEXT, Verbatim},
    session::{Ours, Session},
    upstream::{Answer, Request},
};
use crate::{
    guard::protocol::{Entries, ObjectId, Permit, Update},
    netbox::{ADDRESS, DEVICE, DISK, INTERFACE, Kind, PREFIX, PortKind, STACK, VM, VM_INTERFACE, dialect},
};

/// The fields that have a resource of their own, which sets one by sending the whole object back.
pub const LINKS: [&str; 4] = ["primary_ip4", "primary_ip6", "oob_ip", "primary_mac_address"];

/// How long a delete waits for an update. Provider 4.3.0 gives up on an answer after 30 s.
const PATIENCE: Duration = Duration::from_secs(20);

/// NetBox's answer, or else the answer that says why it was not asked.
type Written = Result<Answer, Answer>;

pub struct Writes {
    permit: Permit,
    updates: HashMap<ObjectId, Update>,
    /// Updates share it, and a delete has it alone. NetBox saves an object whole, so an update fails if what the object
    /// points to, such as its primary address, is deleted meanwhile. So has a write of a disk: NetBox adds a VM's
    /// disks up after each, and misses one that is being written.
    turn: RwLock<()>,
    /// The objects whose planned updates NetBox has taken.
    updated: watch::Sender<HashSet<ObjectId>>,
    /// Those that it has deleted.
    deleted: watch::Sender<HashSet<ObjectId>>,
    /// The stacks that this run has given a master.
    with_new_master: Mutex<HashSet<ObjectId>>,
}

impl Writes {
    pub fn new(mut permit: Permit) -> Self {
        Self {
            updates: std::mem::take(&mut permit.updates).into_iter().collect(),
            permit,
            turn: RwLock::default(),
            updated: watch::Sender::default(),
            deleted: watch::Sender::default(),
            with_new_master: Mutex::default(),
        }
    }

    /// NetBox deletes an interface with all that is on it. Terraform orders that after the updates that take those away,
    /// but forgets to once a `moved` block has given the interface another label.
    async fn until_vacated(&self, interface: &ObjectId) -> Result<(), Answer> {
        let leaving = Vec::from_iter(self.permit.leaving.iter().filter(|(_, from)| from == interface));
        let mut updated = self.updated.subscribe();
        let vacated = updated.wait_for(|updated| leaving.iter().all(|(part, _)| updated.contains(part)));
        match tokio::time::timeout(PATIENCE, vacated).await {
            Ok(_) => Ok(()),
            Err(_) => Err(Answer::own(StatusCode::CONFLICT, "an address or a MAC has yet to leave it; apply again")),
        }
    }

    /// Holds a new device back while another has its position in a stack.
    async fn until_predecessor_is_gone(&self, name: &Value) -> Result<(), Answer> {
        let mut deleted = self.deleted.subscribe();
        for successor in self.permit.successors.iter().filter(|it| *name == it.name) {
            let gone = deleted.wait_for(|deleted| deleted.contains(&successor.of));
            if tokio::time::timeout(successor.patience, gone).await.is_err() {
                return Err(Answer::own(
                    StatusCode::CONFLICT,
                    "the device that it replaces is still there; apply again",
                ));
            }
        }
        Ok(())
    }
}

fn unplanned() -> Answer {
    Answer::own(StatusCode::CONFLICT, "the plan that the gate passed did not have this write; plan again")
}

fn json_body(request: &Request) -> Value {
    serde_json::from_slice(&request.body).unwrap_or_default()
}

/// Whether a write comes from a resource such as a primary address, and not from the object's own.
fn is_from_link(kind: &Kind, method: &Method, body: &Value) -> bool {
    if *kind == DEVICE || *kind == VM {
        body.get("status").is_none()
    } else {
        (*kind == INTERFACE || *kind == VM_INTERFACE) && method == Method::PUT
    }
}

impl Session {
    fn writes(&self) -> Result<&Writes, Answer> {
        self.writes.get().ok_or_else(unplanned)
    }

    pub(super) async fn create(&self, kind: &Kind, request: &Request) -> Written {
        let (permit, list) = (&self.writes()?.permit, kind.api.unwrap_or_default());
        let mut body = json_body(request);
        let title = kind.attrs.first().map(|attr| body[attr.field].to_string()).unwrap_or_default();
        if !permit.creates.contains(&(list.into(), title)) {
            let answer = self.upstream.send(request).await;
            self.note_created(list, &answer.value()).await;
            return Ok(answer);
        }

        let mut entries = Entries::of_new(&body);
        if ![&DEVICE, &VM, &PREFIX].contains(&kind) {
            entries =
                Entries { custom_fields: entries.custom_fields.filter(|it| !it.is_empty()), ..Entries::default() };
        }
        type_custom_fields(permit, &mut body);
        let whole = body.clone();
        dialect::as_later(list, &mut body, &whole);
        if *kind == DEVICE && body["name"] == "" {
            // A site can have any number of devices with no name, but only one whose name is empty.
            body["name"] = Value::Null;
        }
        if *kind == DEVICE && body["virtual_chassis"].is_u64() {
            // The provider leaves position 0 out, and NetBox requires one.
            body["vc_position"] = body["vc_position"].as_u64().unwrap_or(0).into();
            self.writes()?.until_predecessor_is_gone(&body["name"]).await?;
        }
        let _alone = if *kind == DISK { Some(self.writes()?.turn.write().await) } else { None };
        let mut answer = self.upstream.send(&request.with_body(Method::POST, &body)).await;
        if PortKind::of(kind).is_some() && answer.status == StatusCode::BAD_REQUEST {
            let _shared = self.writes()?.turn.read().await;
            answer = self.take_over_port(list, permit, request, &body).await.unwrap_or(answer);
        } else if kind.is_shared && !answer.status.is_success() {
            answer = self.take_over_shared(list, request, &body).await.unwrap_or(answer);
        }
        let Some(object) = self.note_created(list, &answer.value()).await else { return Ok(answer) };
        self.objects.lock().await.ours.insert(object.clone(), Ours { entries, ..Ours::default() });
        Ok(self.after_write(kind, &object, answer).await)
    }

    pub(super) async fn allocate(&self, request: &Request) -> Written {
        self.writes()?;
        let answer = self.upstream.send(request).await;
        for address in answer.value().as_array().into_iter().flatten() {
            self.note_created(ADDRESS.api.unwrap_or_default(), address).await;
        }
        Ok(answer)
    }

    async fn note_created(&self, list: &str, made: &Value) -> Option<ObjectId> {
        let object = ObjectId { list: list.into(), id: made["id"].as_u64()? };
        self.objects.lock().await.created.insert(object.clone());
        Some(object)
    }

    pub(super) async fn delete(&self, object: &ObjectId, request: &Request) -> Written {
        let writes @ Writes { permit, turn, .. } = self.writes()?;
        let mut objects = self.objects.lock().await;
        objects.written.remove(object);
        let is_hand_written = permit.has_hand_written_changes && !objects.ours.contains_key(object);
        drop(objects);
        if !permit.deletes.contains(object) && !is_hand_written {
            return Err(unplanned());
        }
        if permit.kept.contains(object) {
            return Ok(Answer::json(StatusCode::NO_CONTENT, ""));
        }
        writes.until_vacated(object).await?;
        let _alone = turn.write().await;
        let answer = self.upstream.send(request).await;
        if answer.status.is_success() {
            writes.deleted.send_modify(|deleted| _ = deleted.insert(object.clone()));
        }
        Ok(answer)
    }

    pub(super) async fn update(&self, kind: &Kind, object: &ObjectId, request: &Request) -> Written {
        let (writes, body) = (self.writes()?, json_body(request));
        if *kind == STACK && body.get("id").is_some() && self.objects.lock().await.ours.contains_key(object) {
            return Ok(self.set_master(writes, object, request, &body["master"]).await);
        }
        let _turn = if *kind == DISK {
            (Some(writes.turn.write().await), None)
        } else {
            (None, Some(writes.turn.read().await))
        };
        let mut objects = self.objects.lock().await;
        objects.written.remove(object);
        let is_new = objects.created.contains(object);
        let links = objects.ours.get(object).map(|ours| ours.links.clone());
        drop(objects);

        let is_being_deleted = writes.permit.deletes.contains(object);
        let patch = if is_from_link(kind, &request.method, &body) && (links.is_some() || is_being_deleted) {
            link_patch(&links.unwrap_or_default(), &body)
        } else if let Some(update) = writes.updates.get(object) {
            self.planned_patch(object, update, request, &body).await?
        } else if is_new || writes.permit.has_hand_written_changes {
            // The provider creates some objects in two steps, and nobody has had time to add to those.
            let (mut typed, fields) = (body.clone(), Entries::of_new(&body).custom_fields);
            if is_new && type_custom_fields(&writes.permit, &mut typed) {
                self.objects.lock().await.ours.entry(object.clone()).or_default().entries.custom_fields = fields;
            }
            if is_new {
                dialect::as_later(&object.list, &mut typed, &body);
            }
            let changed = (typed != body).then(|| request.with_body(request.method.clone(), typed));
            let answer = self.upstream.send(changed.as_ref().unwrap_or(request)).await;
            return Ok(self.after_write(kind, object, answer).await);
        } else {
            return Err(unplanned());
        };
        let outgoing = if patch.is_empty() {
            Request::get(request.path.clone(), &request.credentials)
        } else {
            request.with_body(Method::PATCH, patch)
        };
        let answer = self.upstream.send(&outgoing).await;
        if answer.status.is_success() {
            writes.updated.send_modify(|updated| _ = updated.insert(object.clone()));
        }
        Ok(self.after_write(kind, object, answer).await)
    }

    /// A device's resource makes it master, or not, by sending its whole stack back. The old master's resource may say
    /// "none" after the new one's has spoken, and is then not passed on.
    async fn set_master(&self, writes: &Writes, stack: &ObjectId, request: &Request, master: &Value) -> Answer {
        let _alone = writes.turn.write().await;
        let mut with_new_master = writes.with_new_master.lock().await;
        self.objects.lock().await.written.remove(stack);
        if master.is_null() && with_new_master.contains(stack) {
            return self.upstream.send(&Request::get(request.path.clone(), &request.credentials)).await;
        }
        let answer = self.upstream.send(&request.with_body(Method::PATCH, json!({"master": master}))).await;
        if answer.status.is_success() && !master.is_null() {
            with_new_master.insert(stack.clone());
        }
        answer
    }

    async fn planned_patch(
        &self,
        object: &ObjectId,
        update: &Update,
        request: &Request,
        body: &Value,
    ) -> Result<Verbatim, Answer> {
        let mut patch = update.fixed.clone();
        for field in &update.copied {
            patch.extend(body.get(field).map(|value| (field.clone(), value.clone())));
        }
        let mut patch = in_both_forms(&object.list, patch, body);
        if update.tags_before.is_none() && update.context_before.is_none() {
            return Ok(verbatim(patch));
        }

        // NetBox replaces tags and contexts whole, so other people's entries are read now and sent back.
        let path = format!("{}?fields=id,tags,{CONTEXT}", request.path);
        let now = self.upstream.send(&Request::get(path, &request.credentials)).await;
        let (StatusCode::OK, Ok(fields)) = (now.status, serde_json::from_slice::<Verbatim>(&now.body)) else {
            return Err(now);
        };
        if let Some(before) = &update.tags_before {
            let after = entries::tag_names(body);
            patch.insert("tags".into(), entries::merge_tags(&now.value(), before, &after));
            if let Some(ours) = self.objects.lock().await.ours.get_mut(object).and_then(|it| it.entries.tags.as_mut()) {
                ours.extend(after);
            }
        }
        let mut patch = verbatim(patch);
        if let Some(before) = &update.context_before {
            let held = fields.get(CONTEXT).and_then(|context| serde_json::from_str(context.get()).ok());
            let merged = entries::merge_context(held.unwrap_or_default(), before, &body[CONTEXT]);
            patch.extend(to_raw_value(&merged).ok().map(|context| (CONTEXT.to_owned(), context)));
        }
        Ok(patch)
    }

    /// Keeps NetBox's answer for the read that follows most writes, and gives it as the provider is to see it.
    async fn after_write(&self, kind: &Kind, object: &ObjectId, answer: Answer) -> Answer {
        let mut objects = self.objects.lock().await;
        // No read follows the write of an interface, so what is kept of one would be old by the next.
        let is_read_at_once = *kind != INTERFACE && *kind != VM_INTERFACE;
        let is_known = objects.ours.contains_key(object) || *kind == ADDRESS;
        if answer.status.is_success() && is_read_at_once && is_known {
            objects.written.insert(object.clone(), Answer::json(StatusCode::OK, answer.body.clone()));
        }
        drop(objects);
        self.shown(object, answer).await
    }
}

/// Gives a request's custom fields the values that the gate worked out for their texts. It says whether it had any.
fn type_custom_fields(permit: &Permit, body: &mut Value) -> bool {
    let mut has_any = false;
    for (name, value) in body.get_mut("custom_fields").and_then(Value::as_object_mut).into_iter().flatten() {
        if let Some(typed) = permit.custom_values.get(name).and_then(|texts| texts.get(value.as_str()?)) {
            (*value, has_any) = (typed.clone(), true);
        }
    }
    has_any
}

/// The links that differ from what the provider was `shown`. An object that is about to be deleted needs none.
fn link_patch(shown: &Map<String, Value>, body: &Value) -> Verbatim {
    let mut patch = Map::new();
    for (link, shown) in shown {
        if let Some(sent) = body.get(link).filter(|sent| *sent != shown) {
            patch.insert(link.clone(), sent.clone());
        }
    }
    verbatim(patch)
}

/// Adds the form that later NetBoxes want of a patch's fields. `whole` is the provider's request.
pub(super) fn in_both_forms(list: &str, patch: Map<String, Value>, whole: &Value) -> Map<String, Value> {
    let mut patch = Value::Object(patch);
    dialect::as_later(list, &mut patch, whole);
    if let Value::Object(fields) = patch { fields } else { Map::new() }
}

fn verbatim(fields: Map<String, Value>) -> Verbatim {
    fields.into_iter().filter_map(|(field, value)| Some((field, to_raw_value(&value).ok()?))).collect()
}
