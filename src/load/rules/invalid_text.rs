use crate::base::diagnostic::prelude::*;

rule! {
    /// Text is empty, too long, or holds a control character.
    ///
    /// NetBox would answer HTTP 400 in the middle of an apply. It holds 200 characters of a description; 100 of a
    /// role, model, platform, manufacturer, tag or VRF; 64 of an interface or VLAN name; and 50 of an asset tag.
    Error in Values "invalid-text"
}
