//! Cables. One is known by both its ends, so one that moves is destroyed and made anew: in place, two could not swap.

use super::{names::EndName, *};
use crate::{kinds::Spec, load::Plain};

fn order() -> Object {
    Object::new(&TERRAFORM_DATA, Label::fixed("cables_in_order"))
}

/// One end of a cable.
#[derive(Clone, Copy)]
enum End<'e> {
    Port(&'e Host, PortKind, &'e str),
    Socket(&'static Spec, &'e Instance),
}

impl<'e> End<'e> {
    fn spelling(self) -> EndName<'e> {
        match self {
            Self::Port(host, kind, port) => (&host.origin.name, kind.word(), port),
            Self::Socket(spec, instance) => (spec.noun(), None, &instance.origin.name),
        }
    }

    /// Each pairing of a host's names with its port's, the present one last.
    fn spellings(self) -> Vec<EndName<'e>> {
        let (owner, word, name) = self.spelling();
        let (mut owners, mut names): (Vec<&str>, Vec<&str>) = Default::default();
        match self {
            Self::Port(host, ..) => owners.extend(host.renamed_from.iter().map(|name| &**name)),
            Self::Socket(_, instance) => names.extend(instance.renamed_from.iter().map(|name| &**name)),
        }
        names.extend(self.interface().into_iter().flat_map(|(_, own)| &own.earlier).map(|name| &**name));
        owners.push(owner);
        names.push(name);
        owners.iter().flat_map(|&owner| names.iter().map(move |&name| (owner, word, name))).collect()
    }

    fn interface(self) -> Option<(&'e Host, &'e Interface)> {
        let Self::Port(host, PortKind::Interface, port) = self else { return None };
        Some((host, host.interface(port)?))
    }

    fn id(self) -> Expr {
        match self {
            Self::Port(host, kind, port) => names::port(host, kind, port).id(),
            Self::Socket(spec, instance) => spec.socket().at(Label::of(&instance.origin.name)).id(),
        }
    }
}

/// The end that declares it, then the other.
fn ends<'e>(model: &'e Model, host: &'e Host, cable: &'e Cable) -> [End<'e>; 2] {
    let near = End::Port(host, cable.kind, &cable.port);
    let far = match &cable.far {
        Plug::Port(id, kind, port) => Some(End::Port(&model[*id], *kind, port)),
        Plug::Socket(spec, name) => {
            model.referent(spec, &host.origin.dc, &Plain::File(name.clone())).map(|it| End::Socket(spec, it))
        }
    };
    [near, far.unwrap_or(near)]
}

fn sorted(mut ends: [End; 2]) -> [End; 2] {
    ends.sort_by_key(|end| end.spelling());
    ends
}

pub fn address(model: &Model, host: &Host, cable: &Cable) -> TfAddress {
    names::cable(ends(model, host, cable).map(End::spelling))
}

/// A line for each of a dc's cables, sorted.
fn lines(estate: &Estate, dc: &DcId) -> Vec<String> {
    let mut lines = Vec::new();
    for host in in_dc(&estate.hosts, dc) {
        for cable in &host.cables {
            let mut line = String::with_capacity(64);
            for (owner, word, port) in sorted(ends(estate, host, cable)).map(End::spelling) {
                line.extend([if line.is_empty() { "" } else { " - " }, owner, "/", port]);
                line.extend(word.into_iter().flat_map(|word| [" (", word, ")"]));
            }
            lines.push(line);
        }
    }
    lines.sort();
    lines
}

/// The lock's entry for a dc whose present cables are being imported. `None` if it has none.
pub fn as_imported(estate: &Estate, dc: &DcId) -> Option<LockEntry> {
    let lines = lines(estate, dc);
    (!lines.is_empty()).then(|| LockEntry::Cables(dc.clone(), fnv1a(&lines.join("\n"))))
}

/// What all of a dc's cables wait for.
///
/// Terraform imports such a resource with no input. So it has none while the cables are those that were imported, and
/// the plan of a takeover has nothing to add or to change.
pub(super) fn list(estate: &Estate, lock: &Lock, dc: &DcId) -> Vec<Block> {
    let lines = lines(estate, dc);
    if lines.is_empty() {
        return Vec::new();
    }
    let mut object =
        order().headed("Changes with the cables, so that old ones go before new ones come: a port takes only one.");
    if !lock.0.contains(&LockEntry::Cables(dc.clone(), fnv1a(&lines.join("\n")))) {
        object = object.set("input", Expr::Column(lines.into_iter().map(Expr::Text).collect()));
    }
    vec![object.into_block(estate.settings.netbox.version)]
}

pub(super) fn add(estate: &Estate, lock: &Lock, host: &Host, family: &mut Family) {
    for cable in &host.cables {
        let [near, far] = ends(estate, host, cable);
        let [first, second] = sorted([near, far]);
        let (of_first, of_second) = (first.spellings(), second.spellings());
        let chain: Vec<_> =
            of_first.iter().flat_map(|&a| of_second.iter().map(move |&b| names::cable([a, b]))).collect();
        let Some(address) = chain.last() else { continue };
        // Attaching a cable and setting a primary MAC each rewrite the whole interface, so at once one could undo the other.
        let interfaces = [first, second].into_iter().filter_map(End::interface);
        let macs = interfaces.filter_map(|(host, own)| interface::primary_mac(estate, host, own));
        let waits_for = macs.chain([order().address().clone()]).map(Expr::from);
        let mut object = Object::new(&CABLE, address.label.clone());
        if let Some(details) = &cable.details {
            let length = details.length.get().map(|length| length.0);
            object = object
                .plain(estate, &host.origin.dc, &details.plain())
                .maybe("length", length.map(|length| Expr::from(&length.number.number())))
                .maybe("length_unit", length.map(|length| length.unit));
        }
        let [a, b] = if cable.is_reversed { [far, near] } else { [near, far] };
        object = object
            .set("status", "connected")
            .set("a_termination", a.id())
            .set("b_termination", b.id())
            .custom_fields(estate, lock, &Setter::cable(host, cable))
            .after(Expr::list(waits_for));
        family.add_moved(object, &chain);
    }
}
