//! DHCP options, and the definitions that a dc's options share.

use std::{collections::BTreeMap, sync::Arc};

use super::*;
use crate::kea::{DhcpOption, OptionDefinition, OptionId};

pub fn options(blocks: &Field<List<OptionBlock>>, found: &mut Vec<Diagnostic>) -> Vec<Spanned<DhcpOption>> {
    blocks.items().iter().filter_map(|block| option(block, found)).collect()
}

fn option(block: &Spanned<OptionBlock>, found: &mut Vec<Diagnostic>) -> Option<Spanned<DhcpOption>> {
    let OptionBlock { name, code, space, data, r#type, array, encapsulate, always_send } = &block.value;
    let is_broken = name.is_broken() || code.is_broken() || space.is_broken() || data.is_broken();
    if is_broken || r#type.is_broken() || array.is_broken() || encapsulate.is_broken() {
        return None;
    }
    let mut option = DhcpOption {
        name: name.value(),
        code: code.get().map(|code| code.0),
        space: space.value(),
        data: data.value().unwrap_or_default(),
        always_send: always_send.value().unwrap_or(false),
        ..DhcpOption::default()
    };
    let lacking = match (r#type.given().filter(|types| !types.0.is_empty()), option.name.clone(), option.code) {
        (Some(_), Some(name), Some(code)) => {
            let (space, array) = (Line::composed(option.space()), array.value().unwrap_or(false));
            let (types, encapsulate) = (r#type.values(), encapsulate.value());
            option.own = Some(Arc::new(OptionDefinition { name, code, space, types, array, encapsulate }));
            None
        }
        (Some(types), None, _) => Some(missing_key::needed_by(types.span, "name", "type")),
        (Some(types), _, None) => Some(missing_key::needed_by(types.span, "code", "type")),
        (None, ..) => (array.given().map(|it| missing_key::needed_by(it.span, "type", "array")))
            .or(encapsulate.given().map(|it| missing_key::needed_by(it.span, "type", "encapsulate"))),
    };
    let lacks_data = data.is_absent() && !option.is_container();
    if let Some(error) = lacking.or(lacks_data.then(|| missing_key::found(block.span, "data"))) {
        found.push(error);
        return None;
    }
    let span = name.given().map(|name| name.span).or(data.given().map(|data| data.span));
    Some(span.unwrap_or(block.span).holding(option))
}

/// Kea has one list of definitions, so one that a file gives holds for every option of its dc. The exception is a
/// class's definition of option 43.
pub fn share_definitions(model: &mut Model) {
    let scopes = model.subnets.iter_mut().filter_map(|it| Some((&it.origin.dc, false, &mut it.dhcp.as_mut()?.options)));
    let classes = model.classes.iter_mut().map(|class| (&class.origin.dc, true, &mut class.options));
    let lists: Vec<_> = scopes.chain(classes).collect();
    let mut by_dc = BTreeMap::<&DcId, Vec<(Arc<OptionDefinition>, bool)>>::new();
    for (dc, is_class, options) in &lists {
        for own in options.iter().filter_map(|option| option.own.clone()) {
            let is_shared = !(*is_class && own.is_vendor_specific());
            by_dc.entry(dc).or_default().push((own, is_shared));
        }
    }
    for (dc, _, options) in lists {
        let Some(definitions) = by_dc.get(dc) else { continue };
        // Where several options hold a space, the one that is listed beside the sub-option is meant.
        let beside: Vec<_> = options.iter().filter_map(|option| option.own.clone()).collect();
        for Spanned { value: option, .. } in options {
            let is_of = |own: &OptionDefinition| {
                let is_named = *own.space == *option.space() && Some(&own.name) == option.name.as_ref();
                is_named || option.id() == Some(OptionId { space: &own.space, code: own.code })
            };
            let shared =
                definitions.iter().find(|(own, is_shared)| *is_shared && is_of(own)).map(|(own, _)| own.clone());
            let mut carriers = beside.iter().chain(definitions.iter().map(|(own, _)| own));
            option.own_carrier = carriers.find(|own| own.encapsulate.as_deref() == Some(option.space())).cloned();
            option.own = option.own.take().or(shared);
        }
    }
}
