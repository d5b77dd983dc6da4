//! Where hosts are: the site, its racks and its clusters.

use super::*;
use crate::load::scalars::TimeZone;

record! {
    /// The dc's site, whose slug is the dc's name. With this file the site is created; without it, looked up.
    SiteFile {
        /// Its name. Default: the dc's name.
        optional name: Lasting<Title> => "name",
        /// Its status. Default: active.
        optional status: SiteStatus => "status",
        /// Its description in NetBox.
        optional description: Description => "description",
        /// The building or cage, in the landlord's words.
        optional facility: Lasting<Line<50>> => "facility",
        /// Its time zone, such as Australia/Sydney.
        optional time_zone: Lasting<TimeZone> => "timezone",
        /// Its tenant's name.
        optional tenant: Lasting<Title>,
    }
}

record! {
    /// A rack. With this file it is created; without it, looked up.
    RackFile {
        /// Its name in NetBox, where that cannot be a file's. Default: the file's name.
        optional name: Title => "name",
        /// The slug of its NetBox site. Default: the dc's name.
        optional site: Slug,
        /// Its height in rack units. Default: 42.
        optional height: Lasting<Number<1, 100>> => "u_height",
        /// Its status. Default: active.
        optional status: RackStatus => "status",
        /// Its description in NetBox.
        optional description: Description => "description",
        /// Its tenant's name.
        optional tenant: Clearable<Title>,
        /// Its earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}

record! {
    /// A cluster of virtual machines. With this file it is created; without it, looked up.
    ClusterFile {
        /// Its type's name, such as Proxmox.
        required r#type: Title,
        /// Its name in NetBox, where that cannot be a file's. Default: the file's name.
        optional name: Title => "name",
        /// The slug of its NetBox site, or "" for none. Default: the dc's name.
        optional site: Clearable<Slug>,
        /// Its earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}
