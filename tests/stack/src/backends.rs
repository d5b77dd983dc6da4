//! Empty places to keep states in. Each gives the `state` setting for it, and sets the variables that it needs.

use crate::Estate;
use crate::services::script;

impl Estate {
    /// A bucket of the real MinIO. Every endpoint is that server, so nothing asks Amazon or a metadata address.
    pub fn state_in_s3(&mut self) -> String {
        let made = script(&["bucket"]);
        let [url, bucket, user, password] = made.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{made}") };
        for (name, value) in [
            ("AWS_ACCESS_KEY_ID", user),
            ("AWS_SECRET_ACCESS_KEY", password),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_ENDPOINT_URL", url),
        ] {
            self.set_variable(name, value);
        }
        format!(
            "state:
  backend: s3
  config:
    bucket: {bucket}
    key: infragen/{{unit}}.tfstate
    region: us-east-1
    use_lockfile: true
    endpoints: {{s3: \"{url}\", sts: \"{url}\", iam: \"{url}\", dynamodb: \"{url}\"}}
    use_path_style: true
    skip_credentials_validation: true
    skip_requesting_account_id: true
    skip_metadata_api_check: true
"
        )
    }

    /// A database of the real PostgreSQL.
    pub fn state_in_postgres(&mut self) -> String {
        self.set_variable("PG_CONN_STR", script(&["database"]).trim());
        "state: {backend: pg, config: {schema_name: \"infragen-{unit_slug}\"}}\n".to_owned()
    }
}
