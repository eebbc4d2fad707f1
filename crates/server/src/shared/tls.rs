//! The certificate: read from files and again when they change, or made here for a local network.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use axum_server::tls_rustls::RustlsConfig;
use chrono::{DateTime, Datelike, TimeDelta, Utc};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, RootCertStore};
use url::Url;

use super::jobs::Jobs;

const RELOAD_INTERVAL: Duration = Duration::from_secs(2);
/// Apple's devices trust no certificate that lasts over 825 days.
const SELF_SIGNED_LIFE: TimeDelta = TimeDelta::days(800);
const RENEW_BEFORE: TimeDelta = TimeDelta::days(30);

#[derive(Debug, Clone)]
pub struct Certificate {
    /// PEM, with the server's own first and then any intermediates.
    pub chain: PathBuf,
    pub key: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the certificate {} with the key {}: {cause}", files.chain.display(), files.key.display())]
pub struct TlsError {
    files: Certificate,
    cause: String,
}

/// What a browser will make of a certificate, apart from who signed it.
pub struct Inspection {
    pub names_the_host: bool,
    pub expires_at: Option<DateTime<Utc>>,
}

/// Without the brackets of an IPv6 address.
fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_matches(['[', ']'])
}

impl Certificate {
    /// Where the self-signed one for this address is kept.
    pub fn kept_in(folder: &Path, url: &Url) -> Self {
        let [chain, key] = ["crt", "key"].map(|ending| folder.join(format!("{}.{ending}", host(url))));
        Self { chain, key }
    }

    /// Makes it anew if it is missing or nearly over. Devices that were told to trust it go on doing so until then.
    pub async fn keep_self_signed(&self, url: &Url) -> Result<(), TlsError> {
        let expires_at = self.inspect(url).await.ok().and_then(|found| found.expires_at);
        if expires_at.is_none_or(|end| end < Utc::now() + RENEW_BEFORE) {
            self.make(host(url)).map_err(|cause| self.fault(cause))?;
            tracing::info!("made the self-signed certificate {}", self.chain.display());
        }
        Ok(())
    }

    pub async fn inspect(&self, url: &Url) -> Result<Inspection, TlsError> {
        let (pem, _) = self.load().await?;
        let own = CertificateDer::from_pem_slice(&pem.0).map_err(|cause| self.fault(cause))?;
        let own = ParsedCertificate::try_from(&own).map_err(|cause| self.fault(cause))?;
        let names_the_host = ServerName::try_from(host(url)).is_ok_and(|name| verify_server_name(&own, &name).is_ok());
        // rustls tells a certificate's last day only in refusing it for a later one.
        let never = UnixTime::since_unix_epoch(Duration::from_secs(1 << 40));
        let expires_at = match verify_server_cert_signed_by_trust_anchor(&own, &RootCertStore::empty(), &[], never, &[])
        {
            Err(rustls::Error::InvalidCertificate(CertificateError::ExpiredContext { not_after, .. })) => {
                DateTime::from_timestamp(not_after.as_secs() as i64, 0)
            }
            _ => None,
        };
        Ok(Inspection { names_the_host, expires_at })
    }

    /// A pair that does not work, as when only one file has been replaced so far, leaves the old one in use.
    pub(crate) async fn follow(self, jobs: &Jobs) -> Result<RustlsConfig, TlsError> {
        let (mut seen, config) = self.load().await?;
        let serving = config.clone();
        jobs.spawn(async move {
            loop {
                tokio::time::sleep(RELOAD_INTERVAL).await;
                let Some(pem) = self.read().await.ok().filter(|pem| *pem != seen) else { continue };
                seen = pem.clone();
                match serving.reload_from_pem(pem.0, pem.1).await {
                    Ok(()) => tracing::info!("the new certificate is in use"),
                    Err(cause) => tracing::warn!("{}; the old one stays in use", self.fault(cause)),
                }
            }
        });
        Ok(config)
    }

    async fn read(&self) -> io::Result<(Vec<u8>, Vec<u8>)> {
        tokio::try_join!(tokio::fs::read(&self.chain), tokio::fs::read(&self.key))
    }

    async fn load(&self) -> Result<((Vec<u8>, Vec<u8>), RustlsConfig), TlsError> {
        let pem = self.read().await.map_err(|cause| self.fault(cause))?;
        let config = RustlsConfig::from_pem(pem.0.clone(), pem.1.clone()).await.map_err(|cause| self.fault(cause))?;
        Ok((pem, config))
    }

    fn make(&self, host: &str) -> Result<(), Box<dyn std::error::Error>> {
        let date = |time: DateTime<Utc>| rcgen::date_time_ymd(time.year(), time.month() as u8, time.day() as u8);
        let (key, mut params) = (KeyPair::generate()?, CertificateParams::new([host.to_owned()])?);
        params.distinguished_name.push(DnType::CommonName, format!("rapt at {host}"));
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let start = Utc::now() - TimeDelta::days(1);
        (params.not_before, params.not_after) = (date(start), date(start + SELF_SIGNED_LIFE));
        let folder = self.key.parent().ok_or("it is in no folder")?;
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        // A temporary file is for its owner's eyes alone.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(key.serialize_pem().as_bytes())?;
        file.persist(&self.key)?;
        Ok(fs::write(&self.chain, params.self_signed(&key)?.pem())?)
    }

    fn fault(&self, cause: impl ToString) -> TlsError {
        TlsError { files: self.clone(), cause: cause.to_string() }
    }
}
