use super::prelude::*;
use crate::{
    kinds::rack,
    model::Model,
    picture::{self, Link, MERMAID_BYTES, MERMAID_EDGES},
};

const EXAMPLES: &str = "\
Examples:
  infragen cables                                   every cable
  infragen cables r1 --format mermaid               those with an end in a rack, as a diagram
  infragen cables --base origin/main --format csv   what is to be pulled and plugged, as a sheet";

/// List the cables of a dc, a rack or a device, or only those that a change plugs and pulls
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A dc, a rack or a device. region/dc/name keeps to one dc's rack [default: the whole estate]
    name: Option<String>,
    /// List only what differs from this commit, as the work tree has it
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// CSV is for a spreadsheet, and Mermaid for a page on GitHub or GitLab
    #[arg(long, value_enum, default_value = "human")]
    format: CablesFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CablesFormat {
    Human,
    Csv,
    Mermaid,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let compilation = compile(disk)?;
        let Some(estate) = &compilation.estate else {
            terminal::diagnostics(&compilation);
            return Ok(Outcome::Findings);
        };
        let mut links = match &self.base {
            Some(base) => super::diff::since(base, disk)?.unwrap_or_default().pictures.cables,
            None => Link::all(estate),
        };
        if let Some(name) = &self.name {
            links = links.into_iter().filter(|link| link.touches(name)).map(|link| link.seen_from(name)).collect();
            if links.is_empty() {
                require_known(estate, name)?;
            }
        }
        Link::sort(&mut links);
        let text = match self.format {
            CablesFormat::Csv => picture::csv(&links, self.base.is_some())?,
            CablesFormat::Mermaid => diagram(&links),
            CablesFormat::Human => self.by_dc(&links),
        };
        terminal::print(&text).map(|()| Outcome::Fine)
    }

    fn by_dc(&self, links: &[Link]) -> String {
        if links.is_empty() {
            return if self.base.is_some() { "No cable to pull or plug.\n" } else { "No cables.\n" }.into();
        }
        let part = |of_dc: &[Link]| {
            format!("{}: {}\n{}", of_dc[0].dc, counted(of_dc.len(), "cable"), picture::list("  ", of_dc))
        };
        links.chunk_by(|a, b| a.dc == b.dc).map(part).collect()
    }
}

fn diagram(links: &[Link]) -> String {
    let text = picture::mermaid(links);
    if text.len() > MERMAID_BYTES || text.matches("| n").count() > MERMAID_EDGES {
        terminal::warning("this is more than Mermaid draws by default; name a rack or a device");
    }
    text
}

/// A misspelt name must not pass for one that has no cables.
fn require_known(model: &Model, wanted: &str) -> Result<()> {
    let mut names = Vec::from_iter(model.dcs.iter().map(|dc| &*dc.name));
    names.extend(model.instances(&rack::SPEC).iter().map(|rack| &*rack.origin.name));
    for host in &model.hosts {
        names.extend([&*host.origin.name].into_iter().chain(host.plain.text("rack")));
    }
    let name = wanted.rsplit('/').next().unwrap_or(wanted);
    let is_in_a_dc = model.dcs.iter().any(|dc| wanted.starts_with(&dc.to_string()));
    if names.contains(&name) && (is_in_a_dc || wanted.trim_start_matches("rack/") == name) {
        return Ok(());
    }
    let hint = nearest(name, names).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    Err(Error::new(format!("there is no dc, rack or device {}{hint}", quoted(wanted))))
}
