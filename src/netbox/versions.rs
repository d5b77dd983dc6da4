//! Which provider goes with which NetBox, by the list that each provider checks when it starts.

use std::ops::RangeInclusive;

use crate::base::value::Version;

/// Each row holds from its provider up to the next row's.
const SUPPORTED: [(Version, RangeInclusive<Version>); 5] = [
    (Version(4, 3, 0), Version(4, 2, 2)..=Version(4, 2, 9)),
    (Version(5, 0, 0), Version(4, 3, 0)..=Version(4, 4, 0)),
    (Version(5, 2, 0), Version(4, 3, 0)..=Version(4, 4, 10)),
    (Version(5, 6, 2), Version(4, 3, 0)..=Version(4, 6, 3)),
    (NEWEST, Version(4, 3, 0)..=Version(4, 6, 5)),
];
/// The newest provider that has been run.
pub const NEWEST: Version = Version(5, 7, 0);

/// The versions of NetBox that a provider supports; `None` for a provider that is not known here.
pub fn servers_of(provider: Version) -> Option<RangeInclusive<Version>> {
    SUPPORTED.into_iter().rev().find(|(first, _)| (*first..=NEWEST).contains(&provider)).map(|(_, servers)| servers)
}

/// The provider that suits a NetBox best; `None` if that is older than any supports.
pub fn provider_for(server: Version) -> Option<Version> {
    SUPPORTED.into_iter().rev().find(|(_, servers)| *servers.start() <= server).map(|(provider, _)| provider)
}

/// The first provider whose lookups of several objects give an empty list, where earlier ones fail.
pub const EMPTY_LISTS: Version = Version(5, 8, 0);
