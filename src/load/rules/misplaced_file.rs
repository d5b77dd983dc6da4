use crate::base::diagnostic::prelude::*;

rule! {
    /// A file under `config/` is where nothing reads it.
    ///
    /// Skipping it would leave a host out, or destroy one whose file was moved by mistake. The layout is:
    ///
    /// ```text
    /// config/infragen.yaml
    /// config/global/catalog/models/**/*.yaml
    /// config/global/catalog/presets/<name>.yaml
    /// config/<region>/<dc>/{site,managed-ips,netbox-ips}.yaml
    /// config/<region>/<dc>/{subnets,networks,devices,classes,reality,vlans,vms,locations,racks,clusters}/<name>.yaml
    /// ```
    ///
    /// READMEs, editors' backups and names that start with `.` are ignored, so a dot hides a draft.
    Error in Shape "misplaced-file"
}
