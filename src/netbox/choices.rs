//! NetBox's types of interface.

use crate::base::value::Version;

/// A part of a port that is broken out. Like a virtual interface, it has a parent and takes no cable.
pub const CHANNEL: &str = "channel";

/// Every type, with the first NetBox that is known to have it.
pub fn interface_types() -> impl Iterator<Item = (&'static str, Version)> {
    TYPES.into_iter().flat_map(|(since, names)| names.split_whitespace().map(move |name| (name, since)))
}

/// Whether NetBox lets a cable end on an interface of this type. It refuses virtual and wireless ones.
pub fn takes_a_cable(interface_type: &str) -> bool {
    let others = ["virtual", "bridge", "lag", CHANNEL, "other-wireless", "gsm", "cdma", "lte", "4g", "5g"];
    !others.contains(&interface_type) && !interface_type.starts_with("ieee802.1")
}

/// What a port of this type takes, where a cable cannot join it to a port that takes something else.
pub fn medium(interface_type: &str) -> Option<&'static str> {
    match interface_type.split_once("base-") {
        Some((_, "t" | "tx" | "t1")) => Some("twisted pair"),
        // A backplane's.
        Some((_, variant)) if variant.starts_with('k') => None,
        Some(_) => Some("Ethernet over fibre or a module"),
        None if interface_type.contains("gfc-") => Some("Fibre Channel"),
        None if interface_type.starts_with("infiniband") => Some("InfiniBand"),
        None => None,
    }
}

/// What a type that names its optic or its cable, and not only its cage, must be joined by.
pub fn line(interface_type: &str) -> Option<&'static str> {
    let (_, variant) = interface_type.split_once("base-")?;
    match variant.split(|c: char| !c.is_ascii_alphabetic()).next()? {
        "cr" | "cu" | "cx" => Some("twinax"),
        "sr" | "sx" | "vr" => Some("multimode fibre"),
        "lr" | "er" | "ex" | "zr" | "zx" | "dr" | "fr" => Some("single-mode fibre"),
        _ => None,
    }
}

/// The types that each NetBox added. None has removed one.
const TYPES: [(Version, &str); 9] = [
    (Version(4, 2, 0), TYPES_OF_4_2),
    (Version(4, 2, 7), "moca"),
    (Version(4, 3, 1), "1000base-sx"),
    (Version(4, 4, 1), TYPES_OF_4_4_1),
    (Version(4, 4, 2), "100gbase-cwdm4"),
    (Version(4, 5, 4), "10gbase-cu 40gbase-sr4-bd"),
    (Version(4, 5, 6), TYPES_OF_4_5_6),
    (Version(4, 7, 0), "channel"),
    (Version(4, 7, 3), TYPES_OF_4_7_3),
];

const TYPES_OF_4_2: &str = "\
    1000base-kx 1000base-lx 1000base-t 1000base-tx 1000base-x-gbic 1000base-x-sfp 100base-fx 100base-lfx 100base-t1 \
    100base-tx 100base-x-sfp 100gbase-kp4 100gbase-kr2 100gbase-kr4 100gbase-x-cfp 100gbase-x-cfp2 100gbase-x-cfp4 \
    100gbase-x-cpak 100gbase-x-cxp 100gbase-x-dsfp 100gbase-x-qsfp28 100gbase-x-qsfpdd 100gbase-x-sfpdd 10g-epon \
    10gbase-cx4 10gbase-kr 10gbase-kx4 10gbase-t 10gbase-x-sfpp 10gbase-x-x2 10gbase-x-xenpak 10gbase-x-xfp \
    128gfc-qsfp28 16gfc-sfpp 1gfc-sfp 2.5gbase-kx 2.5gbase-t 200gbase-x-cfp2 200gbase-x-qsfp56 200gbase-x-qsfpdd \
    25g-pon 25gbase-kr 25gbase-x-sfp28 2gfc-sfp 32gfc-sfp28 32gfc-sfpp 400gbase-x-cdfp 400gbase-x-cfp2 \
    400gbase-x-cfp8 400gbase-x-osfp 400gbase-x-osfp-rhs 400gbase-x-qsfp112 400gbase-x-qsfpdd 40gbase-kr4 \
    40gbase-x-qsfpp 4g 4gfc-sfp 50g-pon 50gbase-kr 50gbase-x-sfp28 50gbase-x-sfp56 5g 5gbase-kr 5gbase-t 64gfc-qsfpp \
    64gfc-sfpdd 64gfc-sfpp 800gbase-x-osfp 800gbase-x-qsfpdd 8gfc-sfpp bpon bridge cdma cisco-flexstack \
    cisco-flexstack-plus cisco-stackwise cisco-stackwise-160 cisco-stackwise-1t cisco-stackwise-320 \
    cisco-stackwise-480 cisco-stackwise-80 cisco-stackwise-plus docsis e1 e3 epon extreme-summitstack \
    extreme-summitstack-128 extreme-summitstack-256 extreme-summitstack-512 gpon gsm ieee802.11a ieee802.11ac \
    ieee802.11ad ieee802.11ax ieee802.11ay ieee802.11be ieee802.11g ieee802.11n ieee802.15.1 ieee802.15.4 \
    infiniband-ddr infiniband-edr infiniband-fdr infiniband-fdr10 infiniband-hdr infiniband-ndr infiniband-qdr \
    infiniband-sdr infiniband-xdr juniper-vcp lag lte ng-pon2 other other-wireless sonet-oc12 sonet-oc192 \
    sonet-oc1920 sonet-oc3 sonet-oc3840 sonet-oc48 sonet-oc768 t1 t3 virtual xdsl xg-pon xgs-pon";

const TYPES_OF_4_4_1: &str = "\
    1000base-bx10-d 1000base-bx10-u 1000base-cwdm 1000base-cx 1000base-dwdm 1000base-ex 1000base-lsx 1000base-lx10 \
    1000base-zx 100gbase-cr1 100gbase-cr10 100gbase-cr2 100gbase-cr4 100gbase-dr 100gbase-er4 100gbase-fr1 \
    100gbase-lr1 100gbase-lr4 100gbase-sr1 100gbase-sr1.2 100gbase-sr10 100gbase-sr2 100gbase-sr4 100gbase-zr \
    10gbase-br-d 10gbase-br-u 10gbase-er 10gbase-lr 10gbase-lrm 10gbase-lx4 10gbase-sr 10gbase-zr 200gbase-cr2 \
    200gbase-cr4 200gbase-dr4 200gbase-er4 200gbase-fr4 200gbase-lr4 200gbase-sr2 200gbase-sr4 200gbase-vr2 \
    25gbase-cr 25gbase-er 25gbase-lr 25gbase-sr 25gbase-t 400gbase-cr4 400gbase-dr4 400gbase-er8 400gbase-fr4 \
    400gbase-fr8 400gbase-lr4 400gbase-lr8 400gbase-sr16 400gbase-sr4 400gbase-sr4_2 400gbase-sr8 400gbase-vr4 \
    400gbase-zr 40gbase-cr4 40gbase-er4 40gbase-fr4 40gbase-lr4 40gbase-sr4 50gbase-cr 50gbase-er 50gbase-fr \
    50gbase-lr 50gbase-sr 800gbase-cr8 800gbase-dr8 800gbase-sr8 800gbase-vr8";

const TYPES_OF_4_5_6: &str = "\
    1.6tbase-cr8 1.6tbase-dr8 1.6tbase-dr8-2 1.6tbase-kr8 1.6tbase-x-osfp1600 1.6tbase-x-osfp1600-rhs \
    1.6tbase-x-qsfpdd1600 2.5gbase-x-sfp";

const TYPES_OF_4_7_3: &str = "\
    100gbase-x-sfp112 hpe-synergy-interconnect-link infiniband-ddr-4x infiniband-edr-4x infiniband-fdr-4x \
    infiniband-fdr10-4x infiniband-hdr-2x infiniband-hdr-4x infiniband-ndr-2x infiniband-ndr-4x infiniband-qdr-4x \
    infiniband-sdr-4x infiniband-xdr-2x infiniband-xdr-4x";
