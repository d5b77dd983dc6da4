//! A DHCP client class, and the test that Kea is sent for it.

use std::net::Ipv4Addr;

use crate::{
    base::{
        order::Order,
        source::{Span, Spanned},
        value::{ClassTest, DcId, DhcpOption, Invalid, KeaName, Line},
    },
    load::documents::BootFile,
    model::{Model, Origin, in_dc},
};

/// Bounds on a test once the classes that it names are written into it.
const LONGEST: usize = 65_536;
const DEEPEST: usize = 20;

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
        let siblings = || in_dc(&model.classes, &self.origin.dc).iter();
        let in_kea = |class: &&Self| *KeaName::of(&class.origin.dc, &class.origin.name) == *name;
        siblings().find(|class| *class.origin.name == *name).or_else(|| siblings().find(in_kea))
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
    ///
    /// The error is `None` where a class that it names is missing or broken, which has its own finding.
    pub fn condition(&self, model: &Model) -> Result<String, Option<Invalid>> {
        self.condition_after(model, &[])
    }

    /// The same where Kea has these classes already, so that a `member` of one can stay.
    pub fn condition_after(&self, model: &Model, earlier: &[&Self]) -> Result<String, Option<Invalid>> {
        let mut text = String::new();
        self.write_condition(model, earlier, &mut Vec::new(), &mut text).map(|()| text)
    }

    /// The dc's classes as Kea tries them: by `order`, then those that others name, then by name.
    pub fn in_order<'m>(model: &'m Model, dc: &DcId) -> Vec<&'m Self> {
        let mut classes: Vec<_> = in_dc(&model.classes, dc).iter().collect();
        classes.order_by_cached_key(|class| (class.order.map_or(u64::MAX, |it| *it), class.depth(model, DEEPEST)));
        classes
    }

    /// How many classes deep its `member`s lead.
    fn depth(&self, model: &Model, most: usize) -> usize {
        let test = self.test.as_ref().filter(|_| most > 0).and_then(|test| test.parse::<ClassTest>().ok());
        let members = test.iter().flat_map(|test| &test.members).filter_map(|(name, _)| self.sibling(model, name));
        members.map(|member| 1 + member.depth(model, most - 1)).max().unwrap_or(0)
    }

    fn write_condition<'m>(
        &'m self,
        model: &'m Model,
        earlier: &[&Self],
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
            let member = self.sibling(model, &name).ok_or(None)?;
            *text += &test[written..place.start];
            if earlier.iter().any(|class| std::ptr::eq(*class, member)) {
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
