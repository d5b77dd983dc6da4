//! What a subnet has beside its pools: its group of routers, and its other ranges.

use super::*;

#[derive(Debug)]
pub struct RouterGroup {
    pub span: Span,
    pub protocol: RouterProtocol,
    pub id: Spanned<u64>,
    pub plain: PlainValues,
    /// Sorted by host, then interface.
    pub members: Vec<RouterMember>,
}

#[derive(Debug)]
pub struct RouterMember {
    pub host: HostId,
    pub interface: InterfaceName,
    pub priority: u64,
    pub span: Span,
}

/// A range that is no pool.
#[derive(Debug)]
pub struct SetAside {
    pub range: Spanned<IpRange>,
    pub description: Option<Description>,
}

impl Model {
    /// The role of a subnet's gateway address.
    pub fn router_role(&self, subnet: &Subnet) -> Option<AddressRole> {
        subnet.router_role.or(self.router_group(subnet).map(|group| group.protocol.role()))
    }

    pub fn router_group(&self, subnet: &Subnet) -> Option<&RouterGroup> {
        self.router_groups.get(&subnet.origin.path)
    }

    pub fn ranges(&self, subnet: &Subnet) -> &[SetAside] {
        self.ranges.get(&subnet.origin.path).map_or(&[], Vec::as_slice)
    }
}
