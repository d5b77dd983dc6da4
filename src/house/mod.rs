//! An estate's own rules, from `config/global/rules/`. `docs/house-rules.md` is their manual.
//!
//! Each file is first checked by itself: `vet` holds its expressions to the `shape` of what they will be given. Then `judge`
//! runs the sound ones, in `engine`, over the objects that `subjects` lists.

#![warn(clippy::disallowed_methods)]

mod engine;
mod judge;
mod patterns;
mod place;
pub mod rules;
mod shape;
mod subjects;
mod vet;

use std::{collections::BTreeSet, fmt::Write};

use minijinja::Value;

// What this layer's files share, by `use super::*`.
use self::{
    engine::{Code, Engine},
    place::Fault,
    rules::*,
};
use crate::{
    Result,
    base::{
        diagnostic::{Rule, Severity, prelude::*},
        source::Sources,
        tree::Tree,
    },
    load::{
        self, Document, Field, Folder,
        documents::{HouseRuleFile, RuleText, Subject},
    },
    model::*,
};

const REALITY: Subject = Subject::In(Folder::Reality);

/// The house rules' files, as they were read.
pub struct RuleBook {
    files: Vec<Document<HouseRuleFile>>,
    /// Those found in reading them.
    mistakes: Vec<Diagnostic>,
    built_in: Vec<&'static Rule>,
}

/// What a machine wrote never fails a render, so only a warning gets to see it.
#[derive(Clone, Copy)]
pub struct Views<'m> {
    pub whole: &'m Model,
    /// The estate without its reality, and without what `pull` recorded.
    pub intent: &'m Model,
}

/// A rule that is fit to run.
struct HouseRule<'f> {
    rule: &'static Rule,
    subject: Subject,
    when: Option<Code<'f>>,
    assert: Code<'f>,
    message: Option<Code<'f>>,
    help: Option<&'f str>,
}

impl RuleBook {
    pub fn read(tree: &dyn Tree, sources: &mut Sources, built_in: Vec<&'static Rule>) -> Result<Self> {
        let mut mistakes = Vec::new();
        let files = load::house_rules(tree, sources, &mut mistakes)?;
        Ok(Self { files, mistakes, built_in })
    }

    /// The built-in rules, then the estate's.
    pub fn all_rules(&self) -> Vec<&'static Rule> {
        self.built_in.iter().copied().chain(self.files.iter().map(rule_of)).collect()
    }

    /// Whether any is an error, and so needs [`Views::intent`].
    pub fn has_errors(&self) -> bool {
        self.files.iter().any(|file| rule_of(file).severity == Severity::Error)
    }

    /// Each one's name, and what `explain` prints for it.
    pub fn pages(&self) -> Vec<(&'static str, String)> {
        self.files.iter().map(|file| (rule_of(file).name, page(file))).collect()
    }

    /// Reports the rules that are wrong, and what breaks the others. `so_far` is what loading and resolving have found.
    pub fn enforce(&self, views: Views, so_far: &[Diagnostic], sources: &Sources, found: &mut Vec<Diagnostic>) {
        found.extend(self.mistakes.iter().cloned());
        if self.files.is_empty() {
            return;
        }
        let engine = Engine::new();
        let mut rules: Vec<_> = self.files.iter().filter_map(|it| self.vetted(it, &engine, sources, found)).collect();
        rules.retain(|it| !views.whole.settings.silenced.contains(it.rule.name));
        let (errors, warnings): (Vec<_>, Vec<_>) = rules.iter().partition(|it| it.rule.severity == Severity::Error);
        let dcs = resolved_dcs(views.whole, so_far, sources);
        if std::ptr::eq(views.intent, views.whole) {
            judge::run(&[errors, warnings].concat(), &engine, views.whole, &dcs, sources, found);
        } else {
            judge::run(&errors, &engine, views.intent, &dcs, sources, found);
            judge::run(&warnings, &engine, views.whole, &dcs, sources, found);
        }
    }

    /// `None` if anything is wrong with the file, which is then reported.
    fn vetted<'f>(
        &self,
        document: &'f Document<HouseRuleFile>,
        engine: &Engine,
        sources: &Sources,
        found: &mut Vec<Diagnostic>,
    ) -> Option<HouseRule<'f>> {
        let (origin, rule, found_before) = (&document.origin, rule_of(document), found.len());
        if self.built_in.iter().any(|built_in| built_in.name.eq_ignore_ascii_case(&origin.name)) {
            found.push(invalid_rule::taken_name(origin));
        }
        let file = document.body.as_deref()?;
        let subject = file.r#for.value()?;
        if let Some(severity) = file.severity.given()
            && (subject, severity.value) == (REALITY, Severity::Error)
        {
            found.push(invalid_rule::error_of_reality(severity.span));
        }
        let vetter =
            vet::Vetter { engine, subject, sees_reality: rule.severity == Severity::Warning || subject == REALITY };
        let mut compile = |field: &'f Field<RuleText>, is_message| {
            let text = field.given()?;
            let code = if is_message { vetter.message(text) } else { vetter.expression(text) };
            code.map_err(|fault| found.push(invalid_rule::found(fault.placed(text, sources)))).ok()
        };
        let (when, assert, message) =
            (compile(&file.when, false), compile(&file.assert, false), compile(&file.message, true));
        // Without a misspelt `when`, say, it would judge objects that it is not meant for.
        if found.len() > found_before
            || self.mistakes.iter().any(|it| it.span.file == origin.span.file && it.is_error())
        {
            return None;
        }
        Some(HouseRule { rule, subject, when, assert: assert?, message, help: file.help.get().map(|help| &**help) })
    }
}

/// One whose severity cannot be read counts as a warning, so that `silence` may still name it.
fn rule_of(Document { origin, body }: &Document<HouseRuleFile>) -> &'static Rule {
    let severity = match body.as_deref() {
        Some(file) if file.severity.is_absent() && file.r#for.value() != Some(REALITY) => Severity::Error,
        Some(file) => file.severity.value().unwrap_or(Severity::Warning),
        None => Severity::Warning,
    };
    Rule::of_house(&origin.name, severity)
}

fn page(document: &Document<HouseRuleFile>) -> String {
    let (rule, path) = (rule_of(document), &document.origin.path);
    let mut page = format!("### {} ({})\n\nA house rule, from `{path}`.", rule.name, rule.severity.as_str());
    let file = document.body.as_deref();
    let Some((file, subject, assert)) = file.and_then(|it| Some((it, it.r#for.get()?, it.assert.get()?))) else {
        return page + " The file has a mistake, which `infragen check` shows.\n";
    };
    if let Some(help) = file.help.get() {
        _ = write!(page, "\n\n{}", printable(help));
    }
    _ = write!(page, "\n\n    for: {}\n", subject.noun());
    for (key, text) in [("when", file.when.get()), ("assert", Some(assert)), ("message", file.message.get())] {
        if let Some(text) = text {
            _ = writeln!(page, "    {key}: {}", printable(&one_line(text)));
        }
    }
    page
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// The dcs, and the catalogue, that are in the model whole. Elsewhere a rule would find fault with what was only left out.
fn resolved_dcs(model: &Model, so_far: &[Diagnostic], sources: &Sources) -> BTreeSet<DcId> {
    let mut dcs: BTreeSet<_> = model.dcs.iter().cloned().chain([DcId::catalog()]).collect();
    for error in so_far.iter().filter(|found| found.is_error()) {
        let folders: Vec<_> = sources[error.span.file].path.split('/').skip(1).take(2).collect();
        match folders.join("/").parse() {
            Ok(dc) if model.dcs.contains(&dc) => _ = dcs.remove(&dc),
            _ => return BTreeSet::new(),
        }
    }
    // One dc may join another's subnet.
    for host in model.hosts.iter().filter(|host| !host.intact) {
        dcs.remove(&host.origin.dc);
    }
    dcs
}
