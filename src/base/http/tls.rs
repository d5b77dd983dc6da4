//! Whom a client trusts over HTTPS, and how it proves who it is.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};

use crate::{Error, Result};

/// Every file is PEM.
#[derive(Clone, Debug, Default)]
pub struct Tls {
    /// The authorities to trust, in place of the system's and of `SSL_CERT_FILE`.
    pub ca_file: Option<PathBuf>,
    pub client: Option<ClientCertificate>,
    pub trusts_any_server: bool,
}

#[derive(Clone, Debug)]
pub struct ClientCertificate {
    pub cert_file: PathBuf,
    pub key_file: PathBuf,
}

impl Tls {
    pub(super) fn config(&self) -> Result<ClientConfig> {
        let trusted = match &self.ca_file {
            Some(path) => certificates(path)?,
            None => rustls_native_certs::load_native_certs().certs,
        };
        let failed = |error| Error::new(format!("cannot set up HTTPS: {error}"));
        let builder = ClientConfig::builder_with_provider(Arc::new(crypto::aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .map_err(failed)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier::new(trusted, self.trusts_any_server)));
        let Some(ClientCertificate { cert_file, key_file }) = &self.client else {
            return Ok(builder.with_no_client_auth());
        };
        let chain = certificates(cert_file)?;
        let key = PrivateKeyDer::from_pem_slice(&read(key_file)?).map_err(|_| {
            Error::new(format!("{} holds no private key in PEM form without a passphrase", key_file.display()))
        })?;
        builder.with_client_auth_cert(chain, key).map_err(failed)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::io("read", path.display()))
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_slice_iter(&read(path)?).collect::<Result<Vec<_>, _>>() {
        Ok(found) if !found.is_empty() => Ok(found),
        _ => Err(Error::new(format!("{} holds no certificate in PEM form", path.display()))),
    }
}

/// The usual checks, but that a server may show a trusted certificate itself, as Go's and OpenSSL's clients allow.
/// `openssl req -x509` makes such a one: it is its own authority, and rustls refuses an authority as a server.
#[derive(Debug)]
struct Verifier {
    trusted: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    trusts_any_server: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn new(trusted: Vec<CertificateDer<'static>>, trusts_any_server: bool) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        let algorithms = crypto::aws_lc_rs::default_provider().signature_verification_algorithms;
        Self { trusted, roots, trusts_any_server, algorithms }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.trusts_any_server {
            return Ok(ServerCertVerified::assertion());
        }
        let parsed = ParsedCertificate::try_from(shown)?;
        match verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, self.algorithms.all) {
            Ok(()) => {}
            // The dates are checked before either of these faults is found.
            Err(error) if lacks_an_issuer(&error) => {
                if !self.trusted.contains(shown) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
            }
            Err(error) => return Err(error),
        }
        verify_server_name(&parsed, name)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Whether the certificate is an authority's own, or is signed by none that is known.
fn lacks_an_issuer(error: &rustls::Error) -> bool {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => true,
        rustls::Error::InvalidCertificate(CertificateError::Other(other)) => {
            matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Both are from `openssl req -x509`, for netbox.example.net, and run from 2026 to 2036.
    const OURS: &str = "\
-----BEGIN CERTIFICATE-----
MIIBlTCCATygAwIBAgIUYL3YftEUcEg5+JTiBG0UzQ84VPQwCgYIKoZIzj0EAwIw
ETEPMA0GA1UEAwwGbmV0Ym94MB4XDTI2MTIzMTE1MjM1NFoXDTM2MTIyODE1MjM1
NFowETEPMA0GA1UEAwwGbmV0Ym94MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE
uJmgtTkvewJoc5KxKe2bDWxM9lAhw6EIpL8/N0bXthWjhBj9G1aJqsu9wUmAtnea
XHFxcZKD8z61KfnWK5FaZ6NyMHAwHQYDVR0OBBYEFFSkWUoTqwkwz138jWtbRShV
zo+oMB8GA1UdIwQYMBaAFFSkWUoTqwkwz138jWtbRShVzo+oMA8GA1UdEwEB/wQF
MAMBAf8wHQYDVR0RBBYwFIISbmV0Ym94LmV4YW1wbGUubmV0MAoGCCqGSM49BAMC
A0cAMEQCIFm/RBmR/p9ANkDUaanNIoQrAseNMsMP2RwRWljKQSNjAiAwKQbNKXvJ
JQO8fcy+QtU9/aT9uhRmWLhe6oNsHh49cA==
-----END CERTIFICATE-----";
    const ANOTHER: &str = "\
-----BEGIN CERTIFICATE-----
MIIBljCCATygAwIBAgIUfypA8/M0mBislg4fVtGdXzoYchYwCgYIKoZIzj0EAwIw
ETEPMA0GA1UEAwwGbmV0Ym94MB4XDTI2MTIzMTE1MjM1NFoXDTM2MTIyODE1MjM1
NFowETEPMA0GA1UEAwwGbmV0Ym94MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE
ciXT9Nsdz0dBWBNw75FU3xctPVqFuu+4jY5g+KxC2VJyCQP7iJt48cKnuHTUcbxc
ydSNhhSL3sZbYED/MfkJJqNyMHAwHQYDVR0OBBYEFPvv//h4jXH6goT6wjN/mO5j
ozJ4MB8GA1UdIwQYMBaAFPvv//h4jXH6goT6wjN/mO5jozJ4MA8GA1UdEwEB/wQF
MAMBAf8wHQYDVR0RBBYwFIISbmV0Ym94LmV4YW1wbGUubmV0MAoGCCqGSM49BAMC
A0gAMEUCIQCf883jhYm4ieJ5XyL1JAKZMbs5c/5mgJVKPyv2mnHrhgIgDJvVPSCm
uyTkaKr+2IJ5B4HnM+L1CA9HtWpBW2MW6LU=
-----END CERTIFICATE-----";

    fn accepts(shown: &str, name: &str, year: u64, trusts_any_server: bool) -> bool {
        let parse = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
        let now = UnixTime::since_unix_epoch(Duration::from_secs((year - 1970) * 31_556_952));
        let verifier = Verifier::new(vec![parse(OURS)], trusts_any_server);
        verifier.verify_server_cert(&parse(shown), &[], &name.try_into().unwrap(), &[], now).is_ok()
    }

    #[test]
    fn a_self_signed_certificate_counts_only_if_it_is_trusted_in_date_and_for_that_name() {
        assert!(accepts(OURS, "netbox.example.net", 2030, false));
        assert!(!accepts(ANOTHER, "netbox.example.net", 2030, false));
        assert!(!accepts(OURS, "other.example.net", 2030, false));
        assert!(!accepts(OURS, "netbox.example.net", 2020, false));
        assert!(!accepts(OURS, "netbox.example.net", 2040, false));
        assert!(accepts(ANOTHER, "other.example.net", 2040, true));
    }
}
