//! A value reads back as itself, wherever a template puts it.

use crate::{OUTPUT, SETTINGS, estate, output, rendered};

#[track_caller]
fn writes(cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        let text = output(&format!("{{% set web, auto = devices %}}\nlocals {{\n  a = {template}\n}}\n"));
        assert_eq!(text, format!("locals {{\n  a = {expected}\n}}\n"), "{template}");
    }
}

#[test]
fn a_value_is_written_for_its_place() {
    writes(&[
        ("{{ web.name }}", r#""web.1""#),
        (r#""{{ dc.name }}-{{ web.name }}""#, r#""syd1-web.1""#),
        (r#"{{ dc.name ~ "-" ~ web.name }}"#, r#""syd1-web.1""#),
        ("{{ dc.name }}{{ web.name }}", r#""syd1web.1""#),
        (r#""${var.a}-${upper({{ web.name }})}""#, r#""${var.a}-${upper("web.1")}""#),
        (r#"[{{ 22 }}, "{{ 22 }}", {{ -1.5 }}, {{ true }}, {{ none }}]"#, r#"[22, "22", -1.5, true, null]"#),
        ("{{ [params.list, [], {}] }}", r#"[["a", 1], [], {}]"#),
        (r#"{{ {"for": 1, "long_key": 2} }}"#, "{\n    \"for\"    = 1\n    long_key = 2\n  }"),
        ("x.{{ web.name|label }}.id", "x.web-dot-1.id"),
        (r#"x.{{ "3par"|label("eth0_1", 2) }}"#, "x._3par_eth0__1_2"),
        (r#"{{ [("x." ~ web.name|label ~ ".id")|safe] }}"#, "[x.web-dot-1.id]"),
        (r#""a{{ "b" if false }}""#, r#""a""#),
        (r#"{{ devices|map(attribute="nope", default=0)|list }}"#, "[0, 0]"),
        (r#"{{ devices|selectattr("nope", "defined")|list }}"#, "[]"),
    ]);
}

#[test]
fn text_stays_text() {
    writes(&[
        (r#"{{ 'a"b\\c\n${d}%{e}' }}"#, r#""a\"b\\c\n$${d}%%{e}""#),
        (r#"{{ "${ %${a}" }}"#, r#""$${ %$${a}""#),
        (r#""{{ "$" }}{{ "{a}" }}""#, r#""$${a}""#),
        (r#""{{ "%" }}{{ "" }}{{ "{a}" }}""#, r#""%%{a}""#),
        (r#""${{ "{a}" }}""#, r#""$${a}""#),
        (r#""{{ "$" }}{a}""#, r#""$${a}""#),
        (r#""{{ "$" }}${var.a}""#, r#""${"$"}${var.a}""#),
        ("<<EOT\n{{ '\"${a}\\\\' }}\nEOT", "<<EOT\n\"$${a}\\\nEOT"),
        ("<<EOT\n{{ 'a\\nEOT\\n' }}\nEOT", "<<EOT\n${\"a\\nEOT\\n\"}\nEOT"),
        ("<<EOT\n{{ 'EO' }}T\nEOT", "<<EOT\n${\"\"}EOT\nEOT"),
        ("1 # {{ 'a\\nb = 2' }}", "1 # a b = 2"),
        ("1 /* {{ '*/' }}{{ '*' }}/ */", "1 /* * /* / */"),
    ]);
}

#[test]
fn an_allocated_address_is_a_reference() {
    let cidr = "netbox_available_ip_address.web2_mgmt.ip_address";
    writes(&[
        ("{{ auto.primary.cidr }}", cidr),
        (r#""{{ auto.primary.cidr }}""#, cidr),
        (r#""http://{{ auto.primary.ip }}/""#, &format!(r#""http://${{split("/", {cidr})[0]}}/""#)),
        (r#"{{ "$" ~ auto.primary.cidr }}"#, &format!(r#""${{"$"}}${{{cidr}}}""#)),
        (r#"{{ devices|map(attribute="primary.cidr")|list }}"#, &format!(r#"["198.18.15.14/24", {cidr}]"#)),
        (r#"{{ devices|join(",", "primary.cidr") }}"#, &format!(r#""198.18.15.14/24,${{{cidr}}}""#)),
    ]);
}

#[test]
fn a_macro_is_escaped_for_the_place_of_its_call() {
    let macros = "{% macro name(a) %}{{ a }}-x{% endmacro %}{% macro line(a) %}b = {{ a }}{% endmacro %}";
    let main = "{% from '_m.j2' import name, line %}\nlocals {\na = \"{{ name('\"') }}\"\n{{ line('\\n')|indent }}\n}";
    let files = rendered(&estate(&[("_m.j2", macros), ("main.j2", main)])).files;
    assert!(files[OUTPUT].ends_with("locals {\n  a = \"\\\"-x\"\n  b = \"\\n\"\n}\n"), "{}", files[OUTPUT]);
}

#[test]
fn the_output_is_indented_and_aligned() {
    let template = "\n\nlocals {\n\na=1 # one\n{% if false %}\nlonger_still = 0\n{% endif %}\n   long = a == 2 # two\n\n\n\
                    b = f({\nc = <<EOT\n x = 1\n\n\nEOT\ndd = 1\n})\n\n}";
    let expected = "locals {\n  a    = 1      # one\n  long = a == 2 # two\n\n  \
                    b = f({\n    c  = <<EOT\n x = 1\n\n\nEOT\n    dd = 1\n  })\n}\n";
    assert_eq!(output(template), expected);
}

#[test]
fn a_template_saved_on_windows_gives_the_same_output() {
    let template = "locals {\n  {% if true %}\n  a = <<EOT\n{{ dc.name }}\nEOT\n  {% endif %}\n}\n";
    assert_eq!(output(&format!("\u{feff}{}", template.replace('\n', "\r\n"))), output(template));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(64))]

    #[test]
    fn two_values_side_by_side_are_escaped_as_one(a in r#"[${}%"\\a\n]{0,5}"#, b in r#"[${}%"\\a\n]{0,5}"#) {
        let mut estate = estate(&[("main.j2", r#"locals { a = "{{ params.a }}{{ params.b }}" }"#)]);
        let settings = serde_json::json!({"dcs": {"au/syd1": {"targets": {"demo": {"a": a, "b": b}}}}});
        estate.0.insert(SETTINGS.into(), settings.to_string().into());
        let text = &rendered(&estate).files[OUTPUT];
        let literal = text.split_once("a = ").unwrap().1.trim_end().strip_suffix(" }").unwrap();
        let expected = serde_json::to_string(&(a + &b).replace("${", "$${").replace("%{", "%%{")).unwrap();
        assert_eq!(literal, expected);
    }
}
