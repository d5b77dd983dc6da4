//! Tokens come from Vault, and are in no state, plan file or generated file.

use infragen_stack::{RunExt, Scenario};

use crate::NEW_HOST;

#[test]
fn no_token_is_in_consul_a_plan_file_or_the_output() {
    let s = Scenario::with_vault();
    s.lan();
    s.device("web1", NEW_HOST);
    s.render();

    // NetBox and the Kea stand-in refuse any other token, so this shows that a saved plan gets them again.
    s.terragrunt(&["plan", "-out=saved.tfplan"]).run().succeeds();
    let log = s.terragrunt(&["apply", "saved.tfplan"]).run().succeeds().output();
    assert_eq!(s.netbox.primary("web1").address, "198.18.15.1/24");
    assert_eq!(s.kea.subnets().len(), 1);
    s.assert_settled();

    let shell = |script: &str| s.command("bash").args(["-e", "-o", "pipefail", "-c", script]).run().succeeds();
    let state = |key: &String| {
        shell(&format!("curl --silent --fail \"$CONSUL_HTTP_ADDR/v1/kv/{key}?raw\" | zcat --force")).stdout
    };
    let states: String = s.consul_keys().iter().map(state).collect();
    let plans = shell("find . -name saved.tfplan -exec unzip -p {} ';'").stdout;
    let files = shell("find . -type f ! -name '*.tfplan' -exec cat {} +").stdout;
    for (place, content) in [("the log", log), ("Consul", states), ("a plan file", plans), ("a file", files)] {
        assert!(content.contains("web1"), "{place} was not read");
        for token in s.tokens() {
            assert!(!content.contains(token), "a token is in {place}");
        }
    }
}
