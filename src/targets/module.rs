//! One dc's targets, rendered and checked against each other and against our own files.

use std::collections::BTreeMap;

use minijinja::{Value, context, value::Serde};
use rustc_hash::FxHashMap;

use super::{
    Fault, Library, Module, Pin, context,
    declared::{self, OurNames},
    engine::Engine,
    escape::escape,
    layout::layout,
    library::Template,
};
use crate::{
    base::{
        diagnostic::Diagnostic,
        source::{Span, Spanned},
        value::{DcId, Invalid, Name},
    },
    hcl::{File, header},
    load::rules::invalid_value,
    lower::Unit,
    model::{Estate, in_dc},
    targets::rules::{duplicate_declaration, invalid_hcl, runaway_template},
};

/// The template that still renders while a target's resources are being destroyed.
const PROVIDERS: &str = "providers";

pub fn render(library: &Library, estate: &Estate, unit: &Unit, ours: &OurNames) -> (Module, Vec<Diagnostic>) {
    let dc = &unit.id;
    let objects = in_dc(&estate.subnets, dc).len() + in_dc(&estate.hosts, dc).len() + in_dc(&estate.managed, dc).len();
    let (our_pins, fuel) = (unit.own_pins(&estate.settings), runaway_template::fuel(objects));
    let (files, names, pins, inputs) = Default::default();
    let mut module = ModuleBuilder { dc, ours, our_pins, fuel, files, names, pins, inputs };
    let (resolved, mut found) = (context::of(estate, dc), Vec::new());
    for (target, parameters) in &estate.settings.dc(dc).targets {
        let Some(engine) = library.0.get(target) else { continue };
        let Some(enabled) = parameters.get("enabled").map_or(Some(true), serde_json::Value::as_bool) else {
            let why = Invalid::new(format!("`enabled` of `{}` must be `true` or `false`", target.value));
            found.push(invalid_value::RULE.invalid(target.span, why));
            continue;
        };
        let is_live = enabled && estate.dcs.contains(dc);
        let context =
            context! { target => &*target.value, params => Value::from(Serde(parameters)), ..resolved.clone() };
        for template in &engine.templates {
            let Some(stem) = template.stem.as_ref().filter(|stem| is_live || &***stem == PROVIDERS) else { continue };
            if let Err(mistake) = module.add(engine, template, file_name(target, stem), &context) {
                found.push(mistake.also(target.span, format!("while rendering it for {dc}")));
            }
        }
    }
    let files = module.files.into_values().map(|file| file.value).collect();
    (Module { files, pins: module.pins.into_values().map(|pin| pin.value).collect(), inputs: module.inputs }, found)
}

/// None of our own files starts with `target.`, and the next dot ends the target's name.
fn file_name(target: &Name, stem: &Name) -> String {
    // Terraform merges a file whose name ends in `_override.tf` into the others.
    let ending = if stem.ends_with("_override") { ".main.tf" } else { ".tf" };
    format!("target.{}.{stem}{ending}", target.replace('.', "+"))
}

struct ModuleBuilder<'b> {
    dc: &'b DcId,
    ours: &'b OurNames,
    our_pins: Vec<Pin>,
    fuel: u64,
    /// By name in lower case, since some file systems ignore it.
    files: BTreeMap<String, Spanned<File>>,
    names: FxHashMap<String, Span>,
    pins: BTreeMap<String, Spanned<Pin>>,
    inputs: Vec<(String, String)>,
}

type Checked = Result<(), Box<Diagnostic>>;

impl ModuleBuilder<'_> {
    fn add(&mut self, engine: &Engine, template: &Template, name: String, context: &Value) -> Checked {
        let whole = Span::of_file(template.file);
        let marked = engine.render(template, context, self.fuel)?;
        let source = |at| marked.source(at).unwrap_or(whole);
        if marked.text.len() > runaway_template::OUTPUT_BYTES {
            return Err(runaway_template::output(source(runaway_template::OUTPUT_BYTES)).into());
        }
        let escaped = escape(&marked.text).map_err(|Fault { at, why }| invalid_hcl::found(source(at), why))?;
        let source = |at| source(escaped.origin(at));
        let declared =
            declared::in_file(&escaped.text).map_err(|Fault { at, why }| invalid_hcl::found(source(at), why))?;
        declared.pins.into_iter().try_for_each(|(pin, at)| self.pin(source(at).holding(pin)))?;
        declared.names.into_iter().try_for_each(|(name, at)| self.declare(name, source(at)))?;
        self.inputs.extend(declared.inputs);

        let mut text = escaped.text;
        for bytes in declared.moved_out.into_iter().rev() {
            text.replace_range(bytes, "");
        }
        let body = layout(&text);
        if body.is_empty() {
            return Ok(());
        }
        let text = format!("{}\n\n{body}", header::line(&template.path));
        let file = File { path: format!("generated/{}/{name}", self.dc), text };
        match self.files.insert(name.to_lowercase(), whole.holding(file)) {
            Some(other) => Err(duplicate_declaration::file(whole, other.span, &name).into()),
            None => Ok(()),
        }
    }

    fn declare(&mut self, name: String, at: Span) -> Checked {
        if let Some(source) = self.ours.get(&(self.dc.clone(), name.clone())) {
            return Err(duplicate_declaration::of_ours(at, &name, source).into());
        }
        self.names
            .insert(name.clone(), at)
            .map_or(Ok(()), |first| Err(duplicate_declaration::twice(at, first, &name).into()))
    }

    fn pin(&mut self, pin: Spanned<Pin>) -> Checked {
        if let Some(ours) = self.our_pins.iter().find(|ours| ours.name == pin.name && !ours.agrees_with(&pin)) {
            return Err(duplicate_declaration::provider(&pin, ours).help("infragen pins this one itself").into());
        }
        let known = self.pins.entry(pin.name.clone()).or_insert_with(|| pin.clone());
        if !known.agrees_with(&pin) {
            return Err(duplicate_declaration::provider(&pin, known).also(known.span, "declared here").into());
        }
        known.value.narrow(&pin);
        Ok(())
    }
}
