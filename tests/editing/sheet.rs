use crate::*;

const ADD: &str = "new device --csv sheet.csv --dc syd1 --role r";
const WEB1: &str = "role: r\nmodel_hint: m\nnetworks:\n  mgmt: \"198.18.15.51\"\nbootstrap_mac: a4:bb:6d:00:00:51\n";
const WEB2: &str = "role: r\nmodel_hint: m\nnetworks:\n  mgmt: \"\"\n";

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    for sheet in [
        "name,model,mgmt,mac\nweb1,m,198.18.15.51,a4:bb:6d:00:00:51\nweb2,m,next,\n",
        "\u{feff}MAC Address;Mgmt IP;Model;Host Name\r\nA4BB6D000051;198.18.15.51;m;web1\r\n;;;\r\n\r\n;NEXT;m;web2",
        "Hostname\tModel\tIP address\tMAC\rweb1\tm\t198.18.15.51\ta4bb.6d00.0051\rweb2\tm\tnext\r",
        "sep=,\nDelivery 17\nName,Example Ltd\n\n,name,model,networks.mgmt,mac,Notes,\n\
         1, web1 ,m,198.18.15.51\u{a0},a4-bb-6d-00-00-51,\"two\nlines; 1,5\",\n\
         ,name,model,networks.mgmt,mac,Notes,\n2,\"web2\",m,next,,19\" rack,,,\n",
    ] {
        let estate = two_dcs();
        estate.write("sheet.csv", sheet);
        run(&estate, ADD).exits(0);
        assert_eq!([estate.read(&syd1("devices/web1")), estate.read(&syd1("devices/web2"))], [WEB1, WEB2], "{sheet}");
    }
}

#[test]
fn a_blank_address_allocates_only_if_a_flag_says_so() {
    let estate = two_dcs();
    estate.write("sheet.csv", "name,model,mgmt,Price\nweb1,m,,12\n");
    let notes = run(&estate, ADD).exits(0).stderr;
    assert_eq!(estate.read(&syd1("devices/web1")), BASICS);
    assert!(notes.contains("web1 has no address") && notes.contains("not used: `Price`"), "{notes}");

    estate.write("sheet.csv", "name,model,mgmt\nweb2,m,\n");
    run(&estate, &format!("{ADD} --network mgmt=next")).exits(0);
    assert_eq!(estate.read(&syd1("devices/web2")), WEB2);
}

#[test]
fn cells_come_before_flags_and_a_site_can_name_the_dc() {
    let estate = two_dcs();
    estate.write("sheet.csv", "name,site,role,tags,pxe,ip\na,MEL1,db,\"x, z\",FALSE,next\nb,syd1,,,0,198.18.16.9\n");
    run(&estate, "new device --csv sheet.csv --role r --model m --pxe").exits(0);
    let a = "role: db\nmodel_hint: m\ntags:\n  - x\n  - z\nnetworks:\n  mgmt: \"\"\n";
    assert_eq!(estate.read("config/au/mel1/devices/a.yaml"), a);
    assert_eq!(estate.read(&syd1("devices/b")), format!("{BASICS}networks:\n  storage: \"198.18.16.9\"\n"));
}

#[test]
fn a_mistake_names_its_line_and_no_row_is_written() {
    let estate = two_dcs();
    let cases: [(&[u8], _); 11] = [
        (b"b,m,,1.23E+11", "column `mac`: `1.23E+11` is not a MAC address"),
        (b"b,m,dhcp,", "write an address, or `next`"),
        (b"b,m,198.18.15.14,", "duplicate-ip"),
        (b"A,m,,", "`A` is listed twice"),
        (b"prodnxsr0014,m,,", "already exists"),
        (b",m,,", "the row has no name"),
        (b"b,,,", "b has no model"),
        (b"Total,2,,", "a row of totals"),
        (b"b,m,,,extra", "more cells than the header"),
        (b"b,\"m,,\r\nc,m,,", "a quote is never closed"),
        (b"b,caf\xe9,,", "not UTF-8"),
    ];
    for (row, message) in cases {
        estate.write("sheet.csv", [b"name,model,mgmt,mac\r\na,m,next,\r\n\r\n", row, b"\r\n"].concat());
        let stderr = assert_refused(&estate, ADD, message);
        assert!(stderr.contains("sheet.csv:4:"), "{stderr}");
    }
    for (sheet, message) in [
        ("a,m\n", "no row has a column titled `name`"),
        ("name,Host\na,b\n", "`name` and `Host` mean the same"),
        ("name,model\n", "no rows under the header"),
    ] {
        estate.write("sheet.csv", sheet);
        assert_refused(&estate, ADD, message);
    }
}
