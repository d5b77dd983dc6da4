//! minijinja, set up for one target, with its errors and its output traced to the templates' lines.

use std::{collections::BTreeSet, ops::Range, thread};

use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, OutputSpan, OutputSpanKind, UndefinedBehavior, Value,
    syntax::SyntaxConfig, value::ValueKind,
};

use super::{filters, growth, library::Template, marks};
use crate::{
    base::{diagnostic::Diagnostic, source::Span, value::quoted},
    targets::rules::{invalid_template, runaway_template, undefined_name},
};

const STACK_PER_FUEL: u64 = 256;
const LARGEST_STACK: u64 = 1 << 30;

pub struct Engine {
    environment: Environment<'static>,
    trial: Option<Environment<'static>>,
    pub templates: Vec<Template>,
}

/// A template's output, with its values still marked.
pub struct Marked<'e> {
    pub text: String,
    engine: &'e Engine,
    spans: Vec<OutputSpan>,
}

impl Engine {
    pub fn new(templates: Vec<Template>, found: &mut Vec<Diagnostic>) -> Self {
        let mut engine = Self { environment: environment(), trial: None, templates };
        for template in &engine.templates {
            if let Err(error) = engine.environment.add_template_owned(template.name.clone(), template.text.clone()) {
                found.push(engine.diagnose(&error, template, &Value::UNDEFINED));
            }
        }
        engine.trial = growth::trial(&engine.environment, &engine.templates);
        engine
    }

    pub fn render(&self, template: &Template, context: &Value, fuel: u64) -> Result<Marked<'_>, Box<Diagnostic>> {
        let mut environment = self.environment.clone();
        environment.set_fuel(Some(fuel));
        let render = || {
            if let Some(error) = self.trial.as_ref().and_then(|it| growth::runaway(it, &template.name, context, fuel)) {
                let at = self.line_of(&error).unwrap_or(Span::of_file(template.file));
                return Err(Box::new(runaway_template::list(at)));
            }
            let rendered =
                environment.get_template(&template.name).and_then(|it| it.render_with_spans(context.clone()));
            rendered.map_err(|error| Box::new(self.diagnose(&error, template, context)))
        };
        // minijinja frees a nested list by recursion, and only the fuel limits how deep a loop can nest one.
        let most = if self.trial.is_some() { fuel.saturating_mul(growth::MORE_FUEL) } else { fuel };
        let thread = thread::Builder::new().stack_size(most.saturating_mul(STACK_PER_FUEL).min(LARGEST_STACK) as usize);
        let outcome = thread::scope(|scope| thread.spawn_scoped(scope, render).ok()?.join().ok());
        let stopped = || invalid_template::found(Span::of_file(template.file), "the template could not be run".into());
        let (text, spans) = outcome.ok_or_else(stopped)??;
        Ok(Marked { text, engine: self, spans })
    }

    fn named(&self, name: &str) -> Option<&Template> {
        self.templates.iter().find(|template| template.name == name)
    }

    /// The line of an error's innermost cause, without its indentation.
    fn line_of(&self, error: &Error) -> Option<Span> {
        let cause = causes(error).last()?;
        let template = self.named(cause.name()?)?;
        let line = template.line(cause.line()?)?;
        Some(template.span(line.end - template.text[line.clone()].trim_start().len()..line.end))
    }

    /// An error in an included template comes wrapped in one for each `include`. The innermost is the cause.
    fn diagnose(&self, error: &Error, template: &Template, context: &Value) -> Diagnostic {
        let chain = causes(error);
        let cause = chain.clone().last().unwrap_or(error);
        let place = |error: &Error| {
            let template = self.named(error.name()?)?;
            Some((template, error.range().or_else(|| template.line(error.line()?))?))
        };
        let (inner, range) = chain.filter_map(place).last().unwrap_or((template, 0..0));
        let code = inner.text.get(range.clone()).unwrap_or_default();
        let at = inner.span(range);
        let detail = cause.detail().map_or_else(|| cause.kind().to_string(), marks::strip);
        match cause.kind() {
            ErrorKind::OutOfFuel => runaway_template::work(at),
            _ if detail.contains("recursion limit") => runaway_template::recursion(at),
            // minijinja loses the name in an imported macro.
            ErrorKind::UndefinedError if cause.detail().is_none() => {
                undefined_name::found(at, &format!("{} uses an undefined name", quoted(code)), &names_in(context))
            }
            ErrorKind::UndefinedError if detail.starts_with("`params.") => {
                undefined_name::found(at, &detail, &names_in(&context.get_attr("params").unwrap_or_default()))
            }
            ErrorKind::UndefinedError => undefined_name::found(at, &detail, &names_in(context)),
            ErrorKind::TemplateNotFound => {
                invalid_template::not_found(at, &detail, self.templates.iter().map(|it| it.name.as_str()))
            }
            ErrorKind::UnknownMethod => invalid_template::found(at, detail)
                .help("values have no methods; use a filter, such as `|items` or `|upper`"),
            ErrorKind::InvalidOperation | ErrorKind::UnknownFilter | ErrorKind::UnknownTest => {
                invalid_template::found(at, detail)
            }
            kind if cause.detail().is_some() => invalid_template::found(at, format!("{kind}: {detail}")),
            _ => invalid_template::found(at, detail),
        }
    }
}

impl Template {
    fn line(&self, number: usize) -> Option<Range<usize>> {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(number.checked_sub(1)?).map(str::len).sum();
        Some(start..start + lines.next()?.trim_end().len())
    }

    fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.file, self.text.floor_char_boundary(bytes.start)..self.text.ceil_char_boundary(bytes.end))
    }
}

impl Marked<'_> {
    /// What wrote byte `at`: a character of a template, or an expression. A macro's output is traced to its call.
    pub fn source(&self, at: usize) -> Option<Span> {
        let span = self.spans.get(self.spans.partition_point(|span| span.output_range().end <= at));
        let span = span.or(self.spans.last())?;
        let (output, source) = (span.output_range(), span.source_range());
        let byte = source.start + at.clamp(output.start, output.end - 1) - output.start;
        let bytes = if span.kind() == OutputSpanKind::Raw { byte..byte + 1 } else { source };
        Some(self.engine.named(span.name())?.span(bytes))
    }
}

/// An error, and each that it wraps.
pub fn causes(error: &Error) -> impl Iterator<Item = &Error> + Clone {
    std::iter::successors(Some(error), |outer| std::error::Error::source(*outer)?.downcast_ref())
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.unwrap_or_default());
    // Without it an error does not say which name is undefined.
    environment.set_debug(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_recursion_limit(runaway_template::RECURSION);
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("hcl".into()));
    environment.set_formatter(|out, state, value| Ok(out.write_str(&marks::print(value, state)?)?));
    filters::add_to(&mut environment);
    environment
}

/// Every key in the context, at any depth. The items of a list are alike, so the first stands for all.
fn names_in(value: &Value) -> BTreeSet<String> {
    let items = value.try_iter().into_iter().flatten();
    match value.kind() {
        ValueKind::Seq => items.take(1).flat_map(|item| names_in(&item)).collect(),
        ValueKind::Map => items
            .flat_map(|key| names_in(&value.get_item(&key).unwrap_or_default()).into_iter().chain([key.to_string()]))
            .collect(),
        _ => BTreeSet::new(),
    }
}
