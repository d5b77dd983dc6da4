//! A DHCP client class, and the test that Kea is sent for it.

use std::net::Ipv4Addr;

use rustc_hash::FxHashSet;

use crate::model::*;

/// Bounds on a test once the classes that it names are written into it.
const LONGEST: usize = 65_536;
const DEEPEST: usize = 20;

/// A Kea expression. The error is `None` where a class that it names is missing or broken, which has its own finding.
type Condition = Result<String, Option<Invalid>>;

/// The names of the classes that Kea has been given so far.
type Earlier<'m> = FxHashSet<&'m Name>;

#[derive(Debug)]
pub struct Class {
    pub origin: Origin,
    pub test: Option<Spanned<Line<4096>>>,
    pub architectures: Vec<u16>,
    pub order: Option<Spanned<u64>>,
    pub boot_file: Option<BootFile>,
    pub boot_file_span: Span,
    pub next_server: Option<Ipv4Addr>,
    pub next_server_span: Span,
    pub server_hostname: Option<Line<63>>,
    pub server_hostname_span: Span,
    pub options: Vec<Spanned<DhcpOption>>,
}

impl Class {
    /// The class of its dc that `member('name')` means.
    pub fn sibling<'m>(&self, model: &'m Model, name: &str) -> Option<&'m Self> {
        let siblings = in_dc(&model.classes, &self.origin.dc);
        match siblings.binary_search_by(|class| (*class.origin.name).cmp(name)) {
            Ok(at) => Some(&siblings[at]),
            Err(_) => siblings.iter().find(|class| *KeaName::of(&class.origin.dc, &class.origin.name) == *name),
        }
    }

    /// A class that Kea fills by itself needs none.
    pub fn has_test(&self) -> bool {
        self.test.is_some() || !self.architectures.is_empty()
    }

    /// The one Kea expression for `test` and `arch_hex`. A client must fit both.
    ///
    /// The provider's own `arch_hex` is never sent: how its server reads one, alone or beside a test, is not public.
    /// Kea wants a class defined before `member` names it, and the provider cannot order classes. So that class's
    /// expression stands in place of the `member`.
    pub fn condition(&self, model: &Model) -> Condition {
        self.condition_after(model, &Earlier::default())
    }

    /// The same where Kea has these classes already, so that a `member` of one can stay.
    fn condition_after(&self, model: &Model, earlier: &Earlier) -> Condition {
        let mut text = String::new();
        self.write_condition(model, earlier, &mut Vec::new(), &mut text).map(|()| text)
    }

    /// The dc's classes, each with the test that Kea is sent for it.
    ///
    /// A file has them as Kea tries them: by `order`, then those that others name, then by name.
    pub fn as_sent<'m>(model: &'m Model, dc: &DcId) -> Vec<(&'m Self, Condition)> {
        let classes = in_dc(&model.classes, dc);
        if model.settings.dc(dc).kea != KeaMode::File {
            return classes.iter().map(|class| (class, class.condition(model))).collect();
        }
        let mut in_order: Vec<_> = classes.iter().zip(depths(model, classes)).collect();
        in_order.sort_by_key(|(class, depth)| (class.order.map_or(u64::MAX, |it| *it), *depth));
        let (mut earlier, mut sent) = (Earlier::default(), Vec::new());
        for (class, _) in in_order {
            sent.push((class, class.condition_after(model, &earlier)));
            earlier.insert(&class.origin.name);
        }
        sent
    }

    /// The classes that its test names, but for those that Kea defines by itself.
    pub fn members(&self) -> Vec<String> {
        let test = self.test.as_ref().and_then(|test| test.parse::<ClassTest>().ok());
        test.into_iter().flat_map(|test| test.members).map(|(name, _)| name).collect()
    }

    fn write_condition<'m>(
        &'m self,
        model: &'m Model,
        earlier: &Earlier,
        within: &mut Vec<&'m Self>,
        text: &mut String,
    ) -> Result<(), Option<Invalid>> {
        if let Some(place) = within.iter().position(|outer| std::ptr::eq(*outer, self)) {
            let circle: Vec<_> = within.iter().chain([&self]).map(|class| &*class.origin.name).collect();
            let message = format!("the class is defined by itself: {}", circle.join(" needs "));
            return Err((place == 0).then(|| Invalid::new(message)));
        }
        if within.len() > DEEPEST || text.len() > LONGEST {
            let limits = format!("{DEEPEST} classes deep or {LONGEST} bytes long");
            return Err(Some(Invalid::new(format!("with the classes that it names, the test is more than {limits}"))));
        }
        let each: Vec<_> = self.architectures.iter().map(|it| format!("option[93].hex == {it:#06x}")).collect();
        let Some(test) = &self.test else {
            *text += &each.join(" or ");
            return Ok(());
        };
        let members = test.parse::<ClassTest>().map_err(|why| within.is_empty().then_some(why))?.members;
        *text += if each.is_empty() { "" } else { "(" };
        let mut written = 0;
        for (name, place) in members {
            let Some(member) = self.sibling(model, &name) else {
                if name == KeaName::SKIP_DDNS {
                    continue;
                }
                return Err(None);
            };
            *text += &test[written..place.start];
            if earlier.contains(&member.origin.name) {
                *text += &format!("member('{}'", member.origin.name);
            } else {
                text.push('(');
                within.push(self);
                member.write_condition(model, earlier, within, text)?;
                within.pop();
            }
            text.push(')');
            written = place.end;
        }
        *text += &test[written..];
        if !each.is_empty() {
            *text += &format!(") and ({})", each.join(" or "));
        }
        Ok(())
    }
}

/// For each of a dc's classes, how many classes deep its `member`s lead. A circle, which is an error, counts as no deeper.
fn depths(model: &Model, classes: &[Class]) -> Vec<usize> {
    let position = |member: &Class| classes.binary_search_by_key(&&member.origin.name, |it| &it.origin.name).ok();
    // For each class, those that name it, and how many of the classes that it names are still to be measured.
    let (mut named_by, mut waiting) = (vec![Vec::new(); classes.len()], vec![0; classes.len()]);
    for (at, class) in classes.iter().enumerate() {
        for member in class.members().iter().filter_map(|name| position(class.sibling(model, name)?)) {
            named_by[member].push(at);
            waiting[at] += 1;
        }
    }
    let mut depths = vec![0; classes.len()];
    let mut measured: Vec<_> = (0..classes.len()).filter(|&at| waiting[at] == 0).collect();
    while let Some(member) = measured.pop() {
        for &at in &named_by[member] {
            depths[at] = depths[at].max(depths[member] + 1);
            waiting[at] -= 1;
            if waiting[at] == 0 {
                measured.push(at);
            }
        }
    }
    depths
}
