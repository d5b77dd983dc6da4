//! What an operator calls a unit's blocks and their values.

use super::prelude::*;

pub(super) fn cable_ends() -> impl Iterator<Item = &'static Attr> {
    CABLE.attrs.iter().filter(|attr| attr.shape == Shape::CableEnd)
}

/// Such as `interface eth0 of web1`, or `cable web1 eth0 to tor1 Ethernet1`.
pub fn subject(survey: &Survey, declaration: &Declaration) -> String {
    let Declaration { at, kind, block, .. } = declaration;
    if **kind == CABLE {
        let ends = cable_ends().filter_map(|end| block.argument(end.name)).map(|end| value(survey, end));
        return format!("{} {}", kind.noun, Vec::from_iter(ends).join(" to "));
    }
    if **kind == CIRCUIT_END || **kind == ROUTER_MEMBER {
        let owner = block.argument("circuit_id").or(block.argument("interface_id")).map(|id| value(survey, id));
        return format!("{} of {}", kind.noun, owner.unwrap_or_default());
    }
    let title = block.title().or_else(|| Some(survey.matches.record(at)?.title()));
    let title = title.or_else(|| Some(value(survey, declaration.condition("name")?)));
    let title = title.map(|title| format!(" {title}")).unwrap_or_default();
    match declaration.part_of() {
        Some(host) => format!("{}{title} of {}", kind.noun, host.origin.name),
        None => format!("{}{title}", kind.noun),
    }
}

pub(super) fn value(survey: &Survey, expr: &Expr) -> String {
    match expr {
        Expr::Text(text) => text.clone(),
        Expr::Reference(at, _) => {
            let Some(referent) = survey.view.declarations.get(at) else { return "a new object".into() };
            let title = survey.matches.record(at).map(|record| record.title()).or_else(|| referent.block.title());
            let title = title.unwrap_or_else(|| format!("a new {}", referent.kind.noun));
            match referent.host {
                _ if FEED.is(at) => format!("feed {title}"),
                _ if CIRCUIT_END.is(at) => format!("circuit {}", at.label),
                Some(host) if host.kind.interface.is(at) || PortKind::of(referent.kind).is_some() => {
                    format!("{} {title}", host.origin.name)
                }
                _ => title,
            }
        }
        Expr::Call(_, argument) => value(survey, argument),
        Expr::List(items) => Vec::from_iter(items.iter().map(|item| value(survey, item))).join(", "),
        other => other.to_string(),
    }
}
