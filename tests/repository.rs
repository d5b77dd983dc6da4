//! What the repository commits is what the compiler writes today.

mod support;

use std::path::Path;

use support::{
    contract,
    sandbox::{REPOSITORY, Sandbox, files_under},
};

fn committed(path: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

#[test]
fn the_example_estate_is_rendered_and_has_no_warnings() {
    Sandbox::empty().run(&["-C", REPOSITORY, "render", "--check"]).exits(0);
    Sandbox::empty().run(&["-C", REPOSITORY, "check", "--deny-warnings"]).exits(0);
    contract::assert_kept(&infragen::render(&infragen::Disk::new(REPOSITORY)).unwrap().files);
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    let printed = Sandbox::empty().run(&["explain"]).exits(0).stdout;
    assert!(printed == committed("docs/rules.md"), "docs/rules.md is stale: run `make docs`");
}

#[test]
fn the_schemas_are_what_schema_writes() {
    let estate = Sandbox::empty();
    for (path, bytes) in files_under(&Path::new(REPOSITORY).join("config")) {
        estate.write(&format!("config/{path}"), bytes);
    }
    estate.run(&["schema"]).exits(0);
    let schemas = files_under(&Path::new(REPOSITORY).join("schemas"));
    assert!(files_under(&estate.path("schemas")) == schemas, "schemas/ is stale: run `make docs`");
    for name in schemas.keys() {
        assert!(committed(".vscode/settings.json").contains(name), "no editor is pointed at {name}");
    }
}

#[test]
fn the_readme_shows_real_output() {
    let readme = committed("README.md");
    let block = |language: &str| {
        let (_, rest) = readme.split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let estate = Sandbox::empty();
    for (path, bytes) in files_under(&Path::new(REPOSITORY).join("config")) {
        estate.write(&format!("config/{path}"), bytes);
    }
    let twin = "config/au/syd1/devices/web1.yaml";
    estate.write(twin, "role: roles::base\nmodel_hint: optiplex-3070\nnetworks:\n  mgmt: 198.18.15.14\n");
    assert!(estate.run(&["render"]).exits(1).stderr.starts_with(block("text")));

    estate.remove(twin);
    estate.write("config/au/syd1/devices/prodnxsr0014.yaml", block("yaml"));
    estate.run(&["render"]).exits(0);
    let shown = block("hcl").trim_end_matches(['.', ' ', '\n']);
    assert!(estate.read("generated/au/syd1/device.prodnxsr0014.tf").contains(shown));
}

#[test]
fn the_colo_example_is_rendered_and_has_no_warnings() {
    let estate = Sandbox::copy_of("examples/colo");
    let assert_kept = || contract::assert_kept(&infragen::render(&infragen::Disk::new(estate.path(""))).unwrap().files);
    assert_kept();
    estate.write("config/infragen.yaml", estate.read("config/infragen.yaml").replace("5.7.0", "4.3.0"));
    for subnet in ["config/au/syd1/subnets/prod.yaml", "config/au/syd1/subnets/prod6.yaml"] {
        estate.write(subnet, estate.read(subnet).replace("router_group:", "# router_group:"));
    }
    assert_kept();
    let example = format!("{REPOSITORY}/examples/colo");
    estate.run(&["-C", &example, "render", "--check"]).exits(0);
    estate.run(&["-C", &example, "check", "--deny-warnings"]).exits(0);
}

#[test]
fn a_rules_bad_example_breaks_it_and_its_good_one_does_not() {
    let codes = |example: &str| {
        let estate = Sandbox::small();
        for file in example.split_once("```").unwrap().0.split("# ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap();
            estate.write(&format!("config/au/syd1/{path}"), text);
        }
        let findings = infragen::render(&infragen::Disk::new(estate.root())).unwrap().findings;
        findings.iter().map(|found| found.code).collect::<Vec<_>>()
    };
    let manual = committed("docs/rules.md");
    let pages = Vec::from_iter(manual.split("\n### ").filter(|page| page.contains("\nBad:\n")));
    assert!(pages.len() >= 12);
    for page in pages {
        let (rule, examples) = (page.split(' ').next().unwrap(), Vec::from_iter(page.split("```yaml\n")));
        let [.., bad, good] = examples[..] else { panic!("{rule} lacks an example") };
        assert_eq!((codes(bad), codes(good)), (vec![rule], vec![]));
    }
}

#[test]
fn the_readme_links_to_every_page_and_every_link_leads_somewhere() {
    let mut pages =
        Vec::from_iter(files_under(&Path::new(REPOSITORY).join("docs")).into_keys().map(|it| format!("docs/{it}")));
    for page in &pages {
        assert!(committed("README.md").contains(&format!("]({page})")), "the README's index lacks {page}");
    }
    pages.extend(
        ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "examples/colo/README.md", "examples/fabric/README.md"]
            .map(String::from),
    );
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
    };
    let mut broken = Vec::new();
    for page in pages {
        let own = Path::new(REPOSITORY).join(&page);
        for found in link.captures_iter(&committed(&page)) {
            let target = if found[1].is_empty() { own.clone() } else { own.with_file_name(&found[1]) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let has = |wanted: &str| text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
            if !target.exists() || found.get(2).is_some_and(|wanted| !has(wanted.as_str())) {
                broken.push(format!("{page}: {}", &found[0]));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_recipes_that_show_whole_files_render() {
    let recipes = committed("docs/recipes.md");
    for (title, output, wanted) in [
        ("Go dual stack", "device.web1.tf", "2001:db8:15::e/64"),
        ("Boot by PXE on a bond", "kea-dhcp4.conf", "a4:bb:6d:00:00:01"),
        ("Share a gateway by VRRP", "subnet.lan.tf", "netbox_fhrp_group_assignment"),
    ] {
        let estate = Sandbox::empty();
        estate.write("config/infragen.yaml", "{kea: file, providers: {netbox: {version: 5.7.0}}}");
        estate.write("config/au/syd1/subnets/lan.yaml", "prefix: 198.18.15.0/24");
        estate.write("config/au/syd1/networks/lan.yaml", "subnet: lan");
        let (_, recipe) = recipes.split_once(&format!("## {title}\n\n```yaml\n")).unwrap();
        for file in recipe.split_once("```").unwrap().0.split("# ").skip(1) {
            let (heading, text) = file.split_once('\n').unwrap();
            estate.write(&format!("config/au/syd1/{}", heading.split(',').next().unwrap()), text);
        }
        estate.run(&["check", "--deny-warnings"]).exits(0);
        estate.run(&["render"]).exits(0);
        assert!(estate.read(&format!("generated/au/syd1/{output}")).contains(wanted), "{title}");
    }
}
