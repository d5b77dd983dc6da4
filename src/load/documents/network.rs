use super::*;

record! {
    /// A logical network that devices join, and the constants they are provisioned with.
    NetworkFile {
        /// The subnet that backs it: a name in this dc, or region/dc/name for static addresses in another dc's.
        required subnet: SubnetPath,
        /// An IPv6 subnet beside that one, named in the same way. A host number then gives an address in each.
        optional subnet6: SubnetPath,
        /// The devices' default gateway. Default: the subnet's router.
        optional gateway: Address,
        /// The same in subnet6.
        optional gateway6: Address,
        /// The devices' DNS servers, in order.
        optional dns: List<IpAddr>,
        /// The devices' DNS search domains, in order.
        optional search: List<Domain>,
        /// A DNS zone. Each host's address on the network gets the name <host>.<zone>.
        optional zone: Unclearable<Domain>,
        /// The network's earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}
