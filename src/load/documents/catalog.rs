//! The catalogue's files that describe an object of NetBox's.

use super::*;

record! {
    /// A config context: data that NetBox gives each host which matches all of the lists that are given.
    ContextFile {
        /// Its name in NetBox, where that cannot be a file's. Default: the file's name.
        optional name: Line<100>,
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION.unclearable(),
        /// Where contexts disagree, the heavier wins. Default: 1000.
        optional weight: Plain => Key::new("weight", Holds::Number { min: 1, max: 32767 }).unclearable(),
        /// Names of device roles.
        optional roles: List<Title>,
        /// Slugs of sites.
        optional sites: List<Slug>,
        /// Names of platforms.
        optional platforms: List<Title>,
        /// Names of tags.
        optional tags: List<Title>,
        /// Any data.
        required data: Context,
        /// Its earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}

record! {
    /// More of a VRF than its name.
    VrfFile {
        /// Its name in NetBox and in subnets, where that cannot be a file's. Default: the file's name.
        optional name: Title,
        /// Its route distinguisher, such as 65000:10.
        optional rd: Plain => Key::new("rd", Holds::Line(21)).unclearable(),
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION,
        /// Its tenant's name.
        optional tenant: Plain => Key::TENANT.unclearable(),
        /// The route targets that it imports. No provider can set them, so NetBox must be told by hand.
        optional import_targets: List<Line<21>>,
        /// Those that it exports, of which the same holds.
        optional export_targets: List<Line<21>>,
    }
}
