//! Which hosts a run is about, and which node speaks for each.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::Ipv4Addr,
};

use super::{Backfill, known::Known, pdbmux::PuppetNode, summary::Skip};
use crate::base::value::{Glob, Invalid, Name, trim};

/// A host as the user asks for it.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    /// `None` for a short name or a certname.
    glob: Option<Glob>,
}

impl std::str::FromStr for Pattern {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = trim(text);
        let glob = text.contains(['*', '?', '[']).then(|| text.to_lowercase().parse()).transpose()?;
        Ok(Self { text: text.to_owned(), glob })
    }
}

/// One host of a run.
pub struct Choice<'n> {
    /// The host's name, or what was asked for if that names no host.
    pub label: String,
    /// Whether skipping it fails the run.
    pub required: bool,
    pub found: Result<(Name, &'n PuppetNode), Skip>,
}

/// The hosts that the patterns name; with none, those that have files (in `site`, if given). Sorted by label.
pub fn select<'n>(&Backfill { hosts, site, known, .. }: &Backfill, nodes: &'n [PuppetNode]) -> Vec<Choice<'n>> {
    let mut selection = Selector::new(known, nodes);
    if hosts.is_empty() {
        for host in known.hosts(site) {
            selection.add_host(host, false);
        }
    }
    for Pattern { text, glob } in hosts {
        match glob {
            Some(glob) => selection.add_glob(text, glob),
            None => selection.add_name(text),
        }
    }
    selection.wanted.into_iter().map(|(label, wanted)| wanted.choose(label)).collect()
}

/// Whether the node's host has no files.
pub fn is_new(node: &PuppetNode, known: &Known) -> bool {
    NodeCandidate::new(node, known).host.is_none_or(|host| !known.has(&host))
}

/// A node, and the host whose file it would write.
#[derive(Clone)]
struct NodeCandidate<'n> {
    node: &'n PuppetNode,
    /// `None` if no file can be named after it.
    host: Option<Name>,
}

impl<'n> NodeCandidate<'n> {
    fn new(node: &'n PuppetNode, known: &Known) -> Self {
        /// A DNS name's limit. It also keeps a query for one host within a URL's.
        const LONGEST: usize = 253;
        let name = |text: &str| text.parse().ok().map(|name: Name| name.folded());
        let in_full = name(&node.certname).filter(|host| known.has(host));
        let is_sound = node.certname.len() <= LONGEST && !node.certname.contains(|c: char| c.is_control() || c == '/');
        Self { node, host: if is_sound { in_full.or_else(|| name(first_label(&node.certname))) } else { None } }
    }

    fn label(&self) -> &str {
        self.host.as_deref().unwrap_or(&self.node.certname)
    }
}

/// An address has no labels: `192.0.2.1` and `192.0.2.2` are no namesakes.
fn first_label(certname: &str) -> &str {
    if certname.parse::<Ipv4Addr>().is_ok() {
        return certname;
    }
    certname.split('.').next().unwrap_or_default()
}

struct Selector<'k, 'n> {
    known: &'k Known,
    /// By first label, in lower case.
    candidates: BTreeMap<String, Vec<NodeCandidate<'n>>>,
    wanted: BTreeMap<String, Wanted<'n>>,
}

impl<'k, 'n> Selector<'k, 'n> {
    fn new(known: &'k Known, nodes: &'n [PuppetNode]) -> Self {
        let mut candidates = BTreeMap::<_, Vec<_>>::new();
        for node in nodes {
            candidates
                .entry(first_label(&node.certname).to_lowercase())
                .or_default()
                .push(NodeCandidate::new(node, known));
        }
        Self { known, candidates, wanted: BTreeMap::new() }
    }

    fn namesakes(&self, name: &str) -> Vec<NodeCandidate<'n>> {
        self.candidates.get(&first_label(name).to_lowercase()).cloned().unwrap_or_default()
    }

    fn want(&mut self, label: &str, required: bool) -> &mut Wanted<'n> {
        let wanted = self.wanted.entry(label.to_owned()).or_default();
        wanted.required |= required;
        wanted
    }

    /// Adds `candidate` as an answer to the request for `asked`.
    fn add(&mut self, candidate: NodeCandidate<'n>, asked: &str, required: bool) {
        let certname = &candidate.node.certname;
        // A retired `web1` must not hide a live `web1.example.net` from someone who asks for `web1`.
        let is_exact = certname == asked && (candidate.node.is_active() || asked.contains('.'));
        let wanted = self.want(candidate.label(), required);
        if is_exact { &mut wanted.exact } else { &mut wanted.loose }.push(candidate);
    }

    /// A host that has files.
    fn add_host(&mut self, host: &Name, required: bool) {
        self.want(host, required);
        for candidate in self.namesakes(host).into_iter().filter(|candidate| candidate.host.as_ref() == Some(host)) {
            self.add(candidate, host, required);
        }
    }

    fn add_name(&mut self, name: &str) {
        let mut matches = self.namesakes(name);
        matches.retain(|candidate| !name.contains('.') || candidate.node.certname.eq_ignore_ascii_case(name));
        if matches.is_empty() {
            self.want(&name.to_lowercase(), true);
        }
        for candidate in matches {
            self.add(candidate, name, true);
        }
    }

    fn add_glob(&mut self, text: &str, glob: &Glob) {
        let known = self.known;
        let hosts: Vec<_> = known.hosts(None).filter(|host| glob.matches(host)).collect();
        let mut matches = Vec::new();
        for (short, namesakes) in &self.candidates {
            let fits = |candidate: &&NodeCandidate| {
                glob.matches(short) || glob.matches(&candidate.node.certname.to_lowercase())
            };
            matches.extend(namesakes.iter().filter(fits).cloned());
        }
        if hosts.is_empty() && matches.is_empty() {
            self.want(text, true);
        }
        for host in hosts {
            self.add_host(host, true);
        }
        let any_active = matches.iter().any(|candidate| candidate.node.is_active());
        for candidate in matches {
            // Among live hosts, a retired one that the estate has no file for was not what the user meant.
            let has_files = candidate.host.as_ref().is_some_and(|host| known.has(host));
            let required = candidate.node.is_active() || has_files || !any_active;
            self.add(candidate, text, required);
        }
    }
}

/// The nodes that were matched for one host.
#[derive(Default)]
struct Wanted<'n> {
    required: bool,
    /// Those asked for by their certname, which settles a choice between namesakes.
    exact: Vec<NodeCandidate<'n>>,
    loose: Vec<NodeCandidate<'n>>,
}

impl<'n> Wanted<'n> {
    fn choose(self, label: String) -> Choice<'n> {
        let candidates = if self.exact.is_empty() { self.loose } else { self.exact };
        let active = || candidates.iter().filter(|candidate| candidate.node.is_active());
        let certnames: BTreeSet<_> = active().map(|candidate| candidate.node.certname.clone()).collect();
        let found = match (active().next(), candidates.first()) {
            _ if certnames.len() > 1 => Err(Skip::Ambiguous(certnames.into_iter().collect())),
            (Some(NodeCandidate { node, host }), _) => {
                host.clone().map(|host| (host, *node)).ok_or(Skip::UnusableCertname)
            }
            (None, Some(inactive)) => Err(Skip::Inactive(inactive.node.clone())),
            (None, None) => Err(Skip::Unknown),
        };
        Choice { label, required: self.required, found }
    }
}
