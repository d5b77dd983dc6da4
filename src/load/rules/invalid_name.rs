use crate::base::diagnostic::prelude::*;

rule! {
    /// A name cannot be used in NetBox or Kea.
    ///
    /// The name of a file or folder is 1 to 64 ASCII letters, digits, `-`, `_` and `.`, and starts with a letter or
    /// digit. A site's slug has no `.`. The dc `global/catalog` and the regions `root.hcl` and `root.local.hcl` are
    /// reserved.
    ///
    /// Networks, classes and subnets with DHCP are also known as `<region>-<dc>-<name>`. NetBox holds 100 characters
    /// of that, and for Kea each part between dots must start and end with a letter or digit.
    Error in Values "invalid-name"
}
