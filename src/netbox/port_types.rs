//! The connectors that NetBox 4.7 knows, for the ports that are no interfaces.

use super::PortKind;

impl PortKind {
    /// The values that its `type` may have. Those of interfaces are in [`choices`](super::choices).
    pub fn types(self) -> impl Iterator<Item = &'static str> {
        let types = match self {
            Self::Interface => "",
            Self::Front | Self::Rear => PANEL,
            Self::Power => INLET,
            Self::Outlet => OUTLET,
            Self::Console | Self::ConsoleServer => CONSOLE,
        };
        types.split_whitespace()
    }
}

const PANEL: &str = "\
    110-punch 4p2c 4p4c 6p2c 6p4c 6p6c 8p2c 8p4c 8p6c 8p8c bnc cs f fc fc-apc fc-pc fc-upc gg45 lc lc-apc lc-pc \
    lc-upc lsh lsh-apc lsh-pc lsh-upc lx5 lx5-apc lx5-pc lx5-upc mdc mpo mrj21 mtrj mu mu-apc mu-pc mu-upc n other \
    sc sc-apc sc-pc sc-upc sma-905 sma-906 sn splice st tera-1p tera-2p tera-4p urm-p2 urm-p4 urm-p8 usb-a usb-b \
    usb-c usb-micro-a usb-micro-ab usb-micro-b usb-mini-a usb-mini-b";

const INLET: &str = "\
    cs6361c cs6365c cs8165c cs8265c cs8365c cs8465c dc-terminal hardwired iec-60309-2p-e-4h iec-60309-2p-e-6h \
    iec-60309-2p-e-9h iec-60309-3p-e-4h iec-60309-3p-e-6h iec-60309-3p-e-9h iec-60309-3p-n-e-4h iec-60309-3p-n-e-6h \
    iec-60309-3p-n-e-9h iec-60309-p-n-e-4h iec-60309-p-n-e-6h iec-60309-p-n-e-9h iec-60320-c14 iec-60320-c16 \
    iec-60320-c18 iec-60320-c20 iec-60320-c22 iec-60320-c6 iec-60320-c8 iec-60906-1 ita-c ita-e ita-ef ita-f ita-g \
    ita-h ita-i ita-j ita-k ita-l ita-m ita-n ita-o molex-micro-fit-1x2 molex-micro-fit-2x2 molex-micro-fit-2x3 \
    molex-micro-fit-2x4 nbr-14136-10a nbr-14136-20a nema-1-15p nema-10-30p nema-10-50p nema-14-20p nema-14-30p \
    nema-14-50p nema-14-60p nema-15-15p nema-15-20p nema-15-30p nema-15-50p nema-15-60p nema-5-15p nema-5-20p \
    nema-5-30p nema-5-50p nema-6-15p nema-6-20p nema-6-30p nema-6-50p nema-l1-15p nema-l10-30p nema-l14-20p \
    nema-l14-30p nema-l14-50p nema-l14-60p nema-l15-20p nema-l15-30p nema-l15-50p nema-l15-60p nema-l21-20p \
    nema-l21-30p nema-l22-20p nema-l22-30p nema-l5-15p nema-l5-20p nema-l5-30p nema-l5-50p nema-l6-15p nema-l6-20p \
    nema-l6-30p nema-l6-50p neutrik-powercon-20 neutrik-powercon-32 neutrik-powercon-true1 \
    neutrik-powercon-true1-top other saf-d-grid ubiquiti-smartpower usb-3-b usb-3-micro-b usb-a usb-b usb-c \
    usb-micro-a usb-micro-ab usb-micro-b usb-mini-a usb-mini-b";

const OUTLET: &str = "\
    CS6360C CS6364C CS8164C CS8264C CS8364C CS8464C dc-terminal eaton-c39 hardwired hdot-cx iec-60309-2p-e-4h \
    iec-60309-2p-e-6h iec-60309-2p-e-9h iec-60309-3p-e-4h iec-60309-3p-e-6h iec-60309-3p-e-9h iec-60309-3p-n-e-4h \
    iec-60309-3p-n-e-6h iec-60309-3p-n-e-9h iec-60309-p-n-e-4h iec-60309-p-n-e-6h iec-60309-p-n-e-9h iec-60320-c13 \
    iec-60320-c15 iec-60320-c17 iec-60320-c19 iec-60320-c21 iec-60320-c5 iec-60320-c7 iec-60906-1 ita-e ita-f ita-g \
    ita-h ita-i ita-j ita-k ita-l ita-m ita-multistandard ita-n ita-o molex-micro-fit-1x2 molex-micro-fit-2x2 \
    molex-micro-fit-2x3 molex-micro-fit-2x4 nbr-14136-10a nbr-14136-20a nema-1-15r nema-10-30r nema-10-50r \
    nema-14-20r nema-14-30r nema-14-50r nema-14-60r nema-15-15r nema-15-20r nema-15-30r nema-15-50r nema-15-60r \
    nema-5-15r nema-5-20r nema-5-30r nema-5-50r nema-6-15r nema-6-20r nema-6-30r nema-6-50r nema-l1-15r nema-l10-30r \
    nema-l14-20r nema-l14-30r nema-l14-50r nema-l14-60r nema-l15-20r nema-l15-30r nema-l15-50r nema-l15-60r \
    nema-l21-20r nema-l21-30r nema-l22-20r nema-l22-30r nema-l5-15r nema-l5-20r nema-l5-30r nema-l5-50r nema-l6-15r \
    nema-l6-20r nema-l6-30r nema-l6-50r neutrik-powercon-20a neutrik-powercon-32a neutrik-powercon-true1 \
    neutrik-powercon-true1-top other saf-d-grid ubiquiti-smartpower usb-a usb-c usb-micro-b";

const CONSOLE: &str = "\
    db-25 de-9 mini-din-8 other rj-11 rj-12 rj-45 usb-a usb-b usb-c usb-micro-a usb-micro-ab usb-micro-b usb-mini-a \
    usb-mini-b";
