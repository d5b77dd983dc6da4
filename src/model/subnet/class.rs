//! A DHCP client class, and the test that Kea is sent for it.

use std::net::Ipv4Addr;

use crate::{
    base::{
        source::{Span, Spanned},
        value::{ClassTest, DhcpOption, Invalid, KeaName, Line},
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

    /// The one Kea expression for `test` and `arch_hex`. A client must fit both.
    ///
    /// The provider's own `arch_hex` is never sent: how its server reads one, alone or beside a test, is not public.
    /// Kea wants a class defined before `member` names it, and the provider cannot order classes. So that class's
    /// expression stands in place of the `member`.
    ///
    /// The error is `None` where a class that it names is missing or broken, which has its own finding.
    pub fn condition(&self, model: &Model) -> Result<String, Option<Invalid>> {
        let mut text = String::new();
        self.write_condition(model, &mut Vec::new(), &mut text).map(|()| text)
    }

    fn write_condition<'m>(
        &'m self,
        model: &'m Model,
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
            *text += &format!("{}(", &test[written..place.start]);
            within.push(self);
            member.write_condition(model, within, text)?;
            within.pop();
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
