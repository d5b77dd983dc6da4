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
        "name, model, ip, mac\nweb1\u{200b}, \"m\", \"198.18.15.51\" , a4:bb:6d:00:00:51\nweb2, \u{feff}m, next\n",
        "name,device_type,ip,mac\nweb1,m,198.18.15.51,a4:bb:6d:00:00:51\nweb2,m,next,\n",
        "name,model,ip\nweb2,m,next\n\nRack 2\nname,mac,model,ip\nweb1,a4:bb:6d:00:00:51,m,198.18.15.51\n",
        "name,mac,model,ip\nweb1,a4:bb:6d:00:00:51,m,198.18.15.51\nIP,Host,Model\nnext,web2,m\n",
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
    let cases: [(&[u8], _); 18] = [
        (b"b,m,,1.23E+11", "column `mac`: `1.23E+11` is a number that a spreadsheet has rounded"),
        (b"b,#N/A,,", "`#N/A` is a spreadsheet's error"),
        (b"b,n/a,,", "`n/a` is a filler"),
        (b"b,\"\"\"\",,", "is a ditto mark"),
        (b"b,\",next,\r\nc,\",next,", "two lone quotes"),
        (b"b,\",\",", "two lone quotes"),
        (b"b,\"m,next,\r\nc,19\" m,next,", "a quote joins 2 lines"),
        (b"b, \"m, n\",", "a space comes before a quote"),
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

#[test]
fn every_row_and_column_that_is_passed_over_is_named() {
    let estate = two_dcs();
    estate.write(
        "sheet.csv",
        "Name,Example Ltd,Site,syd1\nname,,model,ip,Device type,,notes\nweb1,198.18.15.41,m,next,Server,,\"a\nb\"\n",
    );
    assert_eq!(
        run(&estate, ADD).exits(0).stderr,
        "note: Skipped 1 row above a header:\n  line 1: `Name,Example Ltd,Site,syd1`\n\
         note: Columns that were not used: column 2 (no title; it holds `198.18.15.41`), `Device type`, `notes`.\n\
         note: Lines 3 to 4 are one row, web1's: a quoted cell spans them.\n"
    );
    estate.write("sheet.csv", "name,Modell\nweb2,m\n");
    assert_refused(&estate, ADD, "Columns that were not used: `Modell`");
}

#[test]
fn a_pasted_name_becomes_the_one_that_it_looks_like() {
    let estate = two_dcs();
    estate.write("sheet.csv", "name,model,tags\nweb1,Power\u{ad}Edge\u{a0}R640\u{200e},cafe\u{301}\n");
    run(&estate, ADD).exits(0);
    assert_eq!(estate.read(&syd1("devices/web1")), "role: r\nmodel_hint: PowerEdge R640\ntags:\n  - café\n");
}

#[test]
fn a_row_that_holds_titles_is_still_a_host() {
    let estate = two_dcs();
    estate.write(
        "sheet.csv",
        "name,role,tags,model,description\nweb1,host,mgmt,m,#REF!\nRack,name,role,model\n4,web2,r,m\n",
    );
    let notes = run(&estate, ADD).exits(0).stderr;
    assert!(notes.contains("web1's `description` is `#REF!`, which looks like a spreadsheet's error"), "{notes}");
    assert!(estate.read(&syd1("devices/web1")).starts_with("role: host\n"));
    assert_eq!(estate.read(&syd1("devices/web2")), format!("{BASICS}rack: \"4\"\n"));
}

#[test]
fn columns_give_interfaces_their_macs_and_cables() {
    let estate = two_dcs();
    estate.write(&syd1("devices/tor1"), format!("{BASICS}interfaces: {{\"Et[1-8]\": {{}}}}\n"));
    estate.write(&syd1("networks/bmc"), "subnet: san\n");
    estate.write("config/global/catalog/presets/r640.yaml", "interfaces: {nic0: {}, lom: {bmc: true}}\n");
    estate.write(
        "sheet.csv",
        "name,bmc,BmcMac,eno1 cable,Cable (eno2),eno1 MAC,Power cable,Cable length\n\
         a,198.18.16.9,a4bb6d000101,tor1/Et1,tor1 / Et2,a4bb6d000102,C13,2\n\
         name,preset,iDRAC MAC address,idrac_cable,Switch,Switch port\n\
         b,r640,a4bb6d000201,tor1/Et3,tor1,Et4\n\
         c,,,,tor1,Et5\n",
    );
    let notes = run(&estate, &format!("{ADD} --model m")).exits(0).stderr;
    assert_holds(&notes, &["not used: `Power cable`, `Cable length`.", "c gets no cable: name its port"]);
    let a = "interfaces:\n  bmc:\n    mac: a4:bb:6d:00:01:01\n    bmc: true\n  eno1:\n    mac: a4:bb:6d:00:01:02\n    \
             cable: tor1/Et1\n  eno2:\n    cable: tor1/Et2\nnetworks:\n  bmc:\n    address: \"198.18.16.9\"\n    interface: bmc\n";
    assert_eq!(estate.read(&syd1("devices/a")), format!("{BASICS}{a}"));
    let b = "interfaces:\n  lom:\n    mac: a4:bb:6d:00:02:01\n    cable: tor1/Et3\n  nic0:\n    cable: tor1/Et4\n";
    assert_eq!(estate.read(&syd1("devices/b")), format!("extends: r640\n{BASICS}{b}"));

    estate.write("sheet.csv", "name,eno1 switch,eno1 port\nd,tor1,\n");
    assert_refused(&estate, &format!("{ADD} --model m"), "needs both a switch and its port");
}
