use rustc_hash::FxHashSet;

use super::{names::References, options::options, *};
use crate::kea::KeaName;

pub fn resolve(config: &Config, found: &mut Vec<Diagnostic>) -> Vec<Subnet> {
    let mut subnets: Vec<_> = config.subnets.iter().filter_map(|document| subnet(document, found)).collect();
    duplicate_prefix::drop_copies(&mut subnets, found);

    let mut classes = References::new(config, &config.classes);
    for (origin, file) in readable(&config.subnets) {
        ignored_mask::check(file, found);
        let named = file.dhcp.get().map_or(&[][..], |dhcp| dhcp.client_classes.items());
        for name in named.iter().filter(|name| !KeaName::needs_no_file(name)) {
            classes.unresolved(&origin.dc, name);
        }
    }
    classes.report(&unknown_class::RULE, "class", |_| Vec::new(), found);
    subnets
}

fn subnet(document: &Document<SubnetFile>, found: &mut Vec<Diagnostic>) -> Option<Subnet> {
    let file = document.body.as_deref()?;
    let prefix = file.prefix.spanned()?;
    let mut plan = Numbering { prefix, intact: true, found };
    let router = plan.note(&file.router).and_then(|router| plan.keep(ip_outside_subnet::router(router, prefix)));
    let dhcp = plan.note(&file.dhcp).and_then(|block| plan.dhcp(file, block));
    let allocate = plan.note(&file.allocate).and_then(|range| plan.range(&range.start, &range.stop));
    let intact = plan.intact;
    if let (Some(role), Field::Absent) = (file.router_role.given(), &file.router) {
        found.push(missing_key::needed_by(role.span, "router", "router_role"));
    }
    // Without its VRF there is no telling which addresses it competes for.
    (!file.vrf.is_broken()).then(|| Subnet {
        origin: document.origin.clone(),
        renamed_from: file.renamed_from.values(),
        prefix,
        plain: file.plain(),
        site: file.site.value(),
        status: file.status.spanned().unwrap_or(prefix.span.holding(PrefixStatus::Active)),
        vrf: file.vrf.value(),
        custom_fields: (&file.custom_fields).into(),
        vlan: file.vlan.given().and_then(|vlan| {
            let (site, name, group) = (file.site.value(), vlan.name.value(), vlan.group.value().map(|group| group.0));
            Some(vlan.span.holding(Vlan { id: vlan.id.get()?.0, site, name, group, apart: None }))
        }),
        tags: file.tags.values().into_iter().collect(),
        router,
        router_role: file.router_role.value(),
        dhcp,
        allocate,
        dns: file.dns.items().to_vec(),
        next_server: file.next_server.value(),
        domain: file.domain.value(),
        networks: Vec::new(),
        allocations: Vec::new(),
        gateway_host: None,
        intact,
    })
}

/// Turns a subnet's host numbers into addresses, and remembers whether any failed.
struct Numbering<'f> {
    prefix: Spanned<Prefix>,
    intact: bool,
    found: &'f mut Vec<Diagnostic>,
}

impl Numbering<'_> {
    fn note<'a, T>(&mut self, field: &'a Field<T>) -> Option<&'a Spanned<T>> {
        self.intact &= !field.is_broken();
        field.given()
    }

    fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.intact &= result.is_ok();
        result.map_err(|error| self.found.push(error)).ok()
    }

    fn range(&mut self, start: &Field<HostNumber>, stop: &Field<HostNumber>) -> Option<Spanned<IpRange>> {
        let [first, last] =
            [start, stop].map(|end| self.note(end).and_then(|end| self.keep(invalid_range::end(end, self.prefix))));
        self.keep(invalid_range::between(first?, last?))
    }

    fn dhcp(&mut self, file: &SubnetFile, block: &Spanned<DhcpBlock>) -> Option<Dhcp> {
        if self.note(&block.enabled).map_or(block.enabled.is_broken(), |enabled| !**enabled) {
            return None;
        }
        wrong_dhcp_family::check_keys(file, block, *self.prefix, self.found);
        let is_ipv4 = self.prefix.is_ipv4();
        let mut client_classes = if is_ipv4 { block.client_classes.values() } else { Vec::new() };
        let mut seen = FxHashSet::default();
        client_classes.retain(|name| seen.insert(name.clone()));
        Some(Dhcp {
            span: block.span,
            pools: self.pools(block),
            custom_fields: (&block.custom_fields).into(),
            lease_time: block.lease_time.get().map(|seconds| seconds.0),
            boot_file: block.boot_file.value(),
            boot_file_span: span_of(&block.boot_file),
            boot_url: block.boot_url.spanned(),
            interface: block.interface.spanned(),
            options: if is_ipv4 { options(&block.options, self.found) } else { Vec::new() },
            subnet_id: block.subnet_id.given().map(|id| id.span.holding(id.0)),
            client_classes,
            client_classes_span: span_of(&block.client_classes),
            reservations: block.reservations.given().filter(|wanted| wanted.value).map(|wanted| wanted.span),
        })
    }

    fn pools(&mut self, block: &Spanned<DhcpBlock>) -> Vec<Spanned<IpRange>> {
        let short_form: Option<Span> = block.start.given().or(block.stop.given()).map(|end| end.span);
        if !block.pools.is_absent() {
            if let (Some(pools), Some(end)) = (self.note(&block.pools), short_form) {
                self.keep::<()>(Err(conflicting_keys::pools(end, pools.span)));
            }
            return block.pools.items().iter().filter_map(|pool| self.range(&pool.start, &pool.stop)).collect();
        }
        let missing = match (block.start.is_absent(), block.stop.is_absent()) {
            (true, true) => Some(missing_key::pool(block.span)),
            (true, false) => Some(missing_key::found(block.span, "start")),
            (false, true) => Some(missing_key::found(block.span, "stop")),
            (false, false) => None,
        };
        self.keep(missing.map_or(Ok(()), Err));
        self.range(&block.start, &block.stop).into_iter().collect()
    }
}

pub fn class(document: &Document<ClassFile>, found: &mut Vec<Diagnostic>) -> Option<Class> {
    let file = document.body.as_deref()?;
    let architectures: Vec<_> = file.arch_hex.items().iter().map(|architecture| architecture.0).collect();
    let is_built_in = KeaName::is_built_in(&document.origin.name);
    if file.test.is_absent() && architectures.is_empty() && !file.arch_hex.is_broken() && !is_built_in {
        found.push(missing_key::class_match(document.origin.span));
    }
    Some(Class {
        origin: document.origin.clone(),
        test: file.test.spanned(),
        architectures,
        order: file.order.given().map(|order| order.span.holding(order.0)),
        boot_file: file.boot_file.value(),
        boot_file_span: span_of(&file.boot_file),
        next_server: file.next_server.value(),
        next_server_span: span_of(&file.next_server),
        server_hostname: file.server_hostname.value(),
        server_hostname_span: span_of(&file.server_hostname),
        options: options(&file.options, found),
    })
}

/// Of no meaning where the key is not given.
fn span_of<T>(field: &Field<T>) -> Span {
    field.given().map(|given| given.span).unwrap_or_default()
}
