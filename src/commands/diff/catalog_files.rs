//! The catalogue's `contexts/` and `vrfs/`.

use super::{Subject, pairs::looks_renamed, prelude::*};
use crate::netbox::{CONFIG_CONTEXT, VRF};

pub fn review(review: &Review, notes: &mut Notes) {
    contexts(review, notes);
    vrfs(review, notes);
}

fn contexts(review: &Review, notes: &mut Notes) {
    let mut pairs = Pairs::of(&review.old.contexts, &review.new.contexts, |it| &it.renamed_from);
    pairs.removed.retain(|old| !review.is_released(EstateObject::Context(old)));
    for &old in &pairs.removed {
        notes.object(Mark::Removed, old, summary(old));
    }
    for &new in &pairs.added {
        notes.object(Mark::Added, new, summary(new));
    }
    for &(old, new) in &pairs.kept {
        notes.object(Mark::Changed, new, context(old, new).0);
        lost_copies(review, old, Some(new), notes);
    }

    let (mut unpaired, data) = (pairs.unpaired(), |it: &ConfigContext| vec![it.data.to_string()]);
    unpaired.pair_by("data", data, data);
    for (old, new, shared) in unpaired.lookalikes {
        notes.dangers.push(looks_renamed(old, new, &new.renamed_from, shared, "it is destroyed and created anew"));
    }
    for old in unpaired.removed {
        lost_copies(review, old, None, notes);
    }
}

/// Each list that picks its hosts, with the word for an item.
fn selectors(context: &ConfigContext) -> [(&'static str, Vec<&str>); 4] {
    let of = |kind: CatalogKind| (kind.word(), context.selected(kind).map(|name| &**name).collect());
    let sites = ("site", context.sites.iter().map(|slug| &**slug).collect());
    [of(CatalogKind::Role), sites, of(CatalogKind::Platform), of(CatalogKind::Tag)]
}

fn summary(context: &ConfigContext) -> Vec<String> {
    let mut parts = Vec::new();
    for (noun, names) in selectors(context).into_iter().filter(|(_, names)| !names.is_empty()) {
        parts.push(format!("for {noun} {}", some(&names)));
    }
    if parts.is_empty() {
        parts.push("for every host".into());
    }
    parts
}

fn context(old: &ConfigContext, new: &ConfigContext) -> FieldDiff {
    let mut fields = FieldDiff::default();
    fields.names((&old.origin, &old.renamed_from), (&new.origin, &new.renamed_from));
    if [old, new].iter().any(|it| **it.name != *it.origin.name) {
        fields.value("name", &*old.name, &*new.name);
    }
    fields.plain(&CONFIG_CONTEXT, &old.plain, &new.plain, |_| true);
    for ((noun, from), (_, to)) in selectors(old).into_iter().zip(selectors(new)) {
        fields.set(noun, &from, &to);
        match (from.is_empty(), to.is_empty()) {
            (false, true) => fields.say(format!("no longer limited by {noun}")),
            (true, false) => fields.say(format!("now limited by {noun}")),
            _ => {}
        }
    }
    fields.json_keys("data", Some(&old.data), Some(&new.data));
    fields
}

/// A context has a copy in each dc that creates one of its sites, so one may go though the file stays.
fn lost_copies(review: &Review, old: &ConfigContext, new: Option<&ConfigContext>, notes: &mut Notes) {
    let (subject, copies) = (old.subject(), new.map(|new| review.new.copies(new)).unwrap_or_default());
    for ContextCopy { unit, name, .. } in review.old.copies(old) {
        if let Some(taker) = copies.iter().find(|other| other.name == name && other.unit != unit) {
            let message =
                format!("passes to {}; NetBox refuses its name there until this unit gives it up", taker.unit);
            let commands = [&unit, &taker.unit].map(|unit| format!("(cd environments/{unit} && terragrunt apply)"));
            let help = "It is made anew, without what was set on it by hand. Apply the old unit first:";
            notes.dangers.push(Hazard::ChangesDc.at(Some(&unit), &subject, message).help(help).run(commands));
        } else if review.plan.destroys(&(unit.clone(), names::context(&old.origin.name)))
            && !review.removed_dcs.contains(&unit)
        {
            let message = format!("config context {name} is destroyed, and the hosts that it is for lose its data");
            let help = "To keep it in NetBox, put it back and use `infragen release`.";
            notes.dangers.push(Hazard::Destroyed.at(Some(&unit), &subject, message).help(help));
        }
    }
}

fn vrfs(review: &Review, notes: &mut Notes) {
    let files = Pairs::of(&review.old.vrfs, &review.new.vrfs, |_| &[]);
    let summary = |file: &VrfDetails| Vec::from_iter(file.plain.text("rd").map(|rd| format!("rd {rd}")));
    for old in files.removed {
        notes.object(Mark::Removed, old, vec!["NetBox keeps what it said until that is cleared by hand".into()]);
    }
    for new in files.added {
        notes.object(Mark::Added, new, summary(new));
    }
    for (old, new) in files.kept {
        let mut fields = FieldDiff::default();
        fields.value("name", &old.name, &new.name);
        fields.plain(&VRF, &old.plain, &new.plain, |_| true);
        let [from, to] = [old, new].map(|file| file.import_targets.iter().map(|target| &target.value));
        fields.set("import target", from, to);
        let [from, to] = [old, new].map(|file| file.export_targets.iter().map(|target| &target.value));
        fields.set("export target", from, to);
        notes.object(Mark::Changed, new, fields.0);
    }
}
