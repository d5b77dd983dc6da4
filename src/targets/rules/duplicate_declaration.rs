use crate::{base::diagnostic::prelude::*, model::Pin};

rule! {
    /// A target declares something that the dc's module already has.
    ///
    /// A dc's targets and infragen's own files make up one module, which may hold each resource, data source, module,
    /// variable, output, local and provider configuration once. Two targets may require one provider, if they agree
    /// on its source and version.
    Error in Targets "duplicate-declaration"
}

pub fn twice(at: Span, first: Span, name: &str) -> Diagnostic {
    let diagnostic = RULE.at(at, format!("`{name}` is declared twice"));
    if at == first {
        return diagnostic.help("this line is written more than once; put what differs into the name, with `|label`");
    }
    diagnostic.also(first, "also here")
}

pub fn of_ours(at: Span, name: &str, source: &str) -> Diagnostic {
    RULE.at(at, format!("infragen already declares `{name}`, for {source}")).help("use that one, or another name")
}

pub fn provider(pin: &Spanned<Pin>, other: &Pin) -> Diagnostic {
    RULE.at(pin.span, format!("the provider `{}` conflicts with `{other}`", pin.value))
}

pub fn file(template: Span, other: Span, name: &str) -> Diagnostic {
    RULE.at(template, format!("two templates would write `{name}`")).also(other, "also this one").help("rename one")
}
