//! The repository's committed output is clean under the formatters and tflint. No service is needed.

use infragen_stack::{Estate, RunExt, repository};

#[test]
fn the_committed_output_is_formatted() {
    let estate = committed_output();
    for program in ["tofu", "terraform"] {
        estate.command(program).args(["fmt", "-check", "-diff", "-recursive", "generated"]).run().succeeds();
    }
    estate.command("terragrunt").args(["hcl", "fmt", "--check", "--diff"]).run().succeeds();
}

#[test]
fn the_committed_output_is_clean_under_tflint() {
    let estate = committed_output();
    estate.command("tflint").arg("--recursive").current_dir(estate.root().join("generated")).run().succeeds();
}

#[test]
fn every_case_is_formatted() {
    for case in std::fs::read_dir(repository().join("tests/cases")).unwrap() {
        let estate = Estate::new();
        estate.copy_in(&case.unwrap().path().join("."));
        estate.infragen(&["render"]).succeeds();
        estate.command("tofu").args(["fmt", "-check", "-diff", "-recursive", "generated"]).run().succeeds();
        estate.command("terragrunt").args(["hcl", "fmt", "--check", "--diff"]).run().succeeds();
    }
}

#[test]
fn the_root_takes_in_a_hand_written_file() {
    let estate = committed_output();
    let generate =
        "generate \"mine\" {\n  path = \"mine.tf\"\n  if_exists = \"overwrite\"\n  contents = \"# Mine.\"\n}\n";
    estate.write("environments/root.local.hcl", &format!("inputs = {{ kea_endpoint = \"by-hand\" }}\n{generate}"));
    let unit = estate.root().join("environments/au/syd1");
    estate
        .command("terragrunt")
        .args(["render", "--json"])
        .current_dir(unit)
        .run()
        .succeeds()
        .says("by-hand")
        .says("# Mine.");
}

fn committed_output() -> Estate {
    let estate = Estate::new();
    for (folder, extension) in [("generated", ".tf"), ("environments", ".hcl")] {
        estate.copy_in(&repository().join(folder));
        assert!(estate.files(folder).iter().any(|file| file.ends_with(extension)), "{folder} is empty");
    }
    estate
}
