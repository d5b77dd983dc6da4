//! Creates that NetBox refuses since it has the object already, and that are answered with that object.

use axum::http::{Method, StatusCode};
use serde_json::{Map, Value};

use super::{
    session::Session,
    upstream::{Answer, Request},
    write::in_both_forms,
};
use crate::guard::protocol::{ObjectId, Permit};

impl Session {
    /// Updates the port that the device's type has made under this name. `None` if there is none.
    pub(super) async fn take_over_port(
        &self,
        list: &str,
        permit: &Permit,
        request: &Request,
        body: &Value,
    ) -> Option<Answer> {
        let port = self.namesake(list, request, body, "device").await?;
        let device = port["device"]["name"].as_str().unwrap_or_default();
        let planned =
            permit.ports.iter().find(|it| it.list == list && port["name"] == it.name && device == it.device)?;
        let object = ObjectId { list: list.into(), id: port["id"].as_u64()? };
        if permit.deletes.contains(&object) || self.objects.lock().await.ours.contains_key(&object) {
            return None;
        }
        let mut patch = Map::new();
        for field in &planned.fields {
            patch.extend(body.get(field).map(|value| (field.clone(), value.clone())));
        }
        let request = request.with_body(Method::PATCH, in_both_forms(list, patch, body));
        let mut answer = self.upstream.send(&Request { path: format!("{list}/{}/", object.id), ..request }).await;
        if answer.status == StatusCode::OK {
            answer.status = StatusCode::CREATED;
        }
        Some(answer)
    }

    /// The object of a shared kind that NetBox has under this name, unchanged.
    pub(super) async fn take_over_shared(&self, list: &str, request: &Request, body: &Value) -> Option<Answer> {
        let found = self.namesake(list, request, body, "site").await?;
        Some(Answer::json(StatusCode::CREATED, found.to_string()))
    }

    /// The object with the name that `body` gives, and with its `parent` if it has that field.
    async fn namesake(&self, list: &str, request: &Request, body: &Value, parent: &str) -> Option<Value> {
        let mut filters = vec![("name".to_owned(), body["name"].as_str()?.to_owned())];
        filters.extend(body[parent].as_u64().map(|id| (format!("{parent}_id"), id.to_string())));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(filters).finish();
        let found = self.upstream.send(&Request::get(format!("{list}/?{query}"), &request.credentials)).await.value();
        found["results"]
            .as_array()?
            .iter()
            .find(|it| it["name"] == body["name"] && it[parent]["id"] == body[parent])
            .cloned()
    }
}
