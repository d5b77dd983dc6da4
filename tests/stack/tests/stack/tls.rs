//! Real TLS with a private CA, to stand-ins. PuppetDB's wants a client certificate, as a stock one does.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use infragen_stack::Estate;

/// The client's key is RSA in PKCS #1 form, as Puppet writes it.
const CERTIFICATES: &str = r#"
ec='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
for ca in ca other-ca; do
  openssl req -x509 $ec -subj "/CN=$ca" -addext keyUsage=keyCertSign -keyout $ca.key -out $ca.pem
done
leaf='-x509 -addext basicConstraints=CA:FALSE'
openssl req $leaf $ec -subj /CN=server -addext subjectAltName=IP:127.0.0.1 -CA ca.pem -CAkey ca.key \
  -keyout server.key -out server.pem
openssl req $leaf $ec -subj /CN=stranger -CA other-ca.pem -CAkey other-ca.key -keyout stranger.key -out stranger.pem
openssl genrsa -traditional -out client.key 2048
openssl req $leaf -key client.key -subj /CN=client -CA ca.pem -CAkey ca.key -out client.pem
openssl pkey -in client.key -aes128 -passout pass:secret -out locked.key
cat client.key client.pem >both.pem
"#;

const SERVER: &str = r#"
import http.server, json, ssl, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        rows = [{"certname": "web1.example.net", "name": "networking", "value": {}}]
        body = json.dumps({"count": 0, "results": []} if sys.argv[1] == "netbox" else rows).encode()
        self.send_response(404 if self.path == "/healthz" else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile="ca.pem")
context.load_cert_chain("server.pem", "server.key")
context.verify_mode = ssl.CERT_NONE if sys.argv[1] == "netbox" else ssl.CERT_REQUIRED
server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
server.socket = context.wrap_socket(server.socket, server_side=True)
print(f"https://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
"#;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An estate with the certificates, and the stand-in for `service` with its URL.
fn start(service: &str) -> (Estate, Server, String) {
    let estate = Estate::new();
    estate.write(&Estate::path("devices", "web1"), "role: r\nmodel_hint: m\n");
    estate.shell(CERTIFICATES).succeeds();
    let mut python = estate.command("python3");
    python.args(["-c", SERVER, service]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Server(python.spawn().unwrap());
    let url = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (estate, server, url)
}

#[test]
fn netbox_is_read_only_once_its_ca_is_trusted() {
    let (mut estate, _server, url) = start("netbox");
    estate.set_variable("NETBOX_SERVER_URL", &url);
    estate.set_variable("NETBOX_API_TOKEN", "0123456789abcdef");
    for (ca_file, cause) in [("other-ca.pem", "UnknownIssuer"), ("ca.key", "no certificate"), ("none.pem", "none.pem")]
    {
        estate.set_variable("NETBOX_CA_CERT_FILE", ca_file);
        estate.infragen(&["adopt", "--dry-run"]).exits(2).says(cause);
    }
    estate.set_variable("NETBOX_CA_CERT_FILE", "ca.pem");
    estate.infragen(&["adopt", "--dry-run"]).succeeds().says("0 matched");
}

#[test]
fn backfill_trusts_a_private_ca_and_presents_a_certificate() {
    let (mut estate, _server, url) = start("puppetdb");
    estate.set_variable("PDBMUX_URL", &url);
    // As CI leaves a variable that nobody set.
    estate.set_variable("PDBMUX_KEY_FILE", "");

    for (flags, cause) in [
        ("--ca-cert other-ca.pem --cert both.pem", "UnknownIssuer"),
        ("--ca-cert ca.pem", "cannot get"),
        ("--ca-cert ca.pem --cert stranger.pem --key stranger.key", "cannot get"),
        ("--ca-cert ca.pem --cert client.pem --key stranger.key", "KeyMismatch"),
        ("--ca-cert ca.pem --cert client.pem --key locked.key", "locked.key holds no private key"),
        ("--ca-cert ca.pem --cert client.pem", "client.pem holds no private key"),
    ] {
        estate.shell(&format!("infragen backfill {flags}")).exits(2).says(cause);
    }
    estate.shell("infragen backfill --ca-cert ca.pem --cert client.pem --key client.key").succeeds().says("1 new");
    estate.set_variable("PDBMUX_CA_CERT_FILE", "ca.pem");
    estate.set_variable("PDBMUX_CERT_FILE", "both.pem");
    estate.infragen(&["backfill"]).succeeds().says("1 unchanged");
}
