//! Tokens are in no state, plan file or generated file, whether they come from Vault or from the environment.

use infragen_stack::Scenario;

use crate::NEW_HOST;

#[test]
fn no_token_from_vault_is_in_consul_a_plan_file_or_the_output() {
    search_for_tokens(&Scenario::with_vault());
}

#[test]
fn no_token_from_the_environment_is_in_consul_a_plan_file_or_the_output() {
    search_for_tokens(&Scenario::new());
}

fn search_for_tokens(s: &Scenario) {
    s.lan();
    s.device("web1", NEW_HOST);
    s.infragen(&["init"]).succeeds();
    s.render();
    let shell = |script: &str| s.shell(script).succeeds();

    // NetBox and the Kea stand-in refuse any other token, so this shows that a saved plan gets them again.
    let mut log = shell("make plan").output();
    let plans = shell("find .plans -name '*.tfplan' -exec unzip -p {} ';'").stdout;
    log += &shell("make apply").output();
    assert_eq!(s.netbox.primary("web1").address, "198.18.15.1/24");
    assert_eq!(s.kea.subnets().len(), 1);
    s.assert_settled();

    let state = |key: &String| {
        shell(&format!("curl --silent --fail \"$CONSUL_HTTP_ADDR/v1/kv/{key}?raw\" | zcat --force")).stdout
    };
    let states: String = s.consul_keys().iter().map(state).collect();
    let files = shell("find . -type f -exec cat {} +").stdout;
    for (place, content) in [("the log", log), ("Consul", states), ("a plan file", plans), ("a file", files)] {
        assert!(content.contains("web1"), "{place} was not read");
        for token in s.tokens() {
            assert!(!content.contains(token), "a token is in {place}");
        }
    }
}
