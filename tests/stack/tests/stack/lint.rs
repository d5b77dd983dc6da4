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

fn committed_output() -> Estate {
    let estate = Estate::new();
    for (folder, extension) in [("generated", ".tf"), ("environments", ".hcl")] {
        estate.copy_in(&repository().join(folder));
        assert!(estate.files(folder).iter().any(|file| file.ends_with(extension)), "{folder} is empty");
    }
    estate
}
