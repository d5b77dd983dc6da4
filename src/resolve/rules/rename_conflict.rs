use rustc_hash::FxHashMap;

use crate::{
    base::diagnostic::prelude::*,
    load::{Document, Field, List},
};

rule! {
    /// A name in `renamed_from` is in use, or is claimed twice.
    ///
    /// Terraform would move one object's state onto another, and a live host would lose its address. To reuse a name,
    /// apply the rename, remove the name from `renamed_from`, and then add the new object.
    Error in References "rename-conflict"
}

pub fn check_documents<'d, T: 'd>(
    documents: impl IntoIterator<Item = &'d Document<T>> + Clone,
    earlier: impl Fn(&T) -> &Field<List<Name>>,
    found: &mut Vec<Diagnostic>,
) {
    let mut claims = Vec::new();
    for Document { origin, body } in documents.clone() {
        claims.extend(body.iter().flat_map(|body| earlier(body).items()).map(|old| (origin, old)));
    }
    if claims.is_empty() {
        return;
    }
    let in_use: FxHashMap<_, _> =
        documents.into_iter().map(|Document { origin, .. }| ((&origin.dc, origin.name.folded()), origin)).collect();
    claims.retain(|(origin, old)| {
        let conflict = match in_use.get(&(&origin.dc, old.folded())) {
            _ if old.value == origin.name => RULE.at(old.span, format!("`{}` is the present name", old.value)),
            Some(user) if user.span != origin.span => RULE
                .at(old.span, format!("the old name `{}` is still in use", old.value))
                .also(user.span, "by this file"),
            _ => return true,
        };
        found.push(conflict);
        false
    });
    for twins in repeats(claims.iter().map(|(origin, old)| ((&origin.dc, &old.value), old))) {
        let message = format!("the old name `{}` is claimed {} times", twins[0].value, twins.len());
        found.push(RULE.repeated(twins.iter().map(|old| old.span), message));
    }
}
