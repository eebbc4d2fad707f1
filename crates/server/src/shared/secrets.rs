//! Tokens, join codes and signed tickets.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use rapt_pipeline::Resume;
use rapt_policy::StudentProfile;
use rapt_store::TokenHash;
use sha2::{Digest, Sha256};

/// Without I, L, O and U, which are easily misread.
const CODE_ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

pub(crate) fn new_token() -> String {
    BASE64.encode(random::<32>())
}

/// A token is too random to be guessed, so a quick hash is enough.
pub(crate) fn hash(token: &str) -> TokenHash {
    Sha256::digest(token).into()
}

/// Stands for a student in one lesson's check-ins, on any server. It cannot be worked out from the secret's stored hash.
pub(crate) fn voter(secret: &str, lesson: rapt_protocol::LessonId) -> i64 {
    i64::from_le_bytes(*hash(&format!("voter {lesson} {secret}")).first_chunk().expect("a hash is longer"))
}

pub(crate) fn new_join_code() -> String {
    random::<8>().iter().map(|byte| char::from(CODE_ALPHABET[usize::from(byte % 32)])).collect()
}

/// The usual spelling of a code that someone typed.
pub(crate) fn tidy_join_code(typed: &str) -> String {
    let as_meant = |letter: char| match letter.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    typed.chars().filter(char::is_ascii_alphanumeric).map(as_meant).collect()
}

/// Signs what a student's browser keeps for resuming. A ticket is good only with that student's secret.
pub(crate) struct TicketKey(Hmac<Sha256>);

impl TicketKey {
    pub fn new(key: &[u8]) -> Self {
        Self(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    /// The same on every server of one database, so that the link works behind a load balancer.
    pub fn setup_token(&self) -> String {
        BASE64.encode(self.0.clone().chain_update("set-up").finalize().into_bytes())
    }

    pub fn sign(&self, secret: &TokenHash, student: &StudentProfile, resume: &Resume) -> String {
        let payload = serde_json::to_vec(&(student, resume)).expect("it has no map keys that could fail");
        format!("{}.{}", BASE64.encode(&payload), BASE64.encode(self.mac(secret, &payload).finalize().into_bytes()))
    }

    pub fn open(&self, secret: &TokenHash, ticket: &str) -> Option<(StudentProfile, Resume)> {
        let (payload, signature) = ticket.split_once('.')?;
        let payload = BASE64.decode(payload).ok()?;
        self.mac(secret, &payload).verify_slice(&BASE64.decode(signature).ok()?).ok()?;
        serde_json::from_slice(&payload).ok()
    }

    fn mac(&self, secret: &TokenHash, payload: &[u8]) -> Hmac<Sha256> {
        self.0.clone().chain_update(secret).chain_update(payload)
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    #[test]
    fn a_ticket_opens_only_unchanged_and_with_its_own_secret_and_key() {
        // As release 0.2.0 wrote it.
        let (id, baseline) = (Uuid::max(), rapt_engagement::Baseline::default());
        let (student, resume): (StudentProfile, Resume) = serde_json::from_value(serde_json::json!([
            { "id": id, "class": id, "name": "Ada", "simulated": false, "exempt": true, "camera_barred": false, "removed_from": null },
            { "lesson": id, "epoch": 7, "consent": "full", "totals_only": false, "baseline": baseline,
              "care": { "exempt": true, "removed": false, "nudged_ms": 9 }, "nudges": { "next_draw": { "secs": 1, "nanos": 0 }, "draws": 2 } },
        ]))
        .unwrap();
        let (key, secret) = (TicketKey::new(b"key"), hash("secret"));
        let ticket = key.sign(&secret, &student, &resume);

        let (opened, resumed) = key.open(&secret, &ticket).unwrap();
        assert_eq!((opened.id.0, opened.exempt, resumed.epoch, resumed.interactions.nudged_ms), (id, true, 7, Some(9)));
        let resumed = serde_json::json!(resumed);
        assert_eq!([&resumed["consent"], &resumed["baseline"]], [&"full".into(), &serde_json::json!(baseline)]);
        assert!(key.open(&hash("a classmate's"), &ticket).is_none());
        assert!(TicketKey::new(b"another school's").open(&secret, &ticket).is_none());
        for place in 0..ticket.len() {
            let mut changed = ticket.clone();
            changed.replace_range(place..=place, if &ticket[place..=place] == "A" { "B" } else { "A" });
            assert!(key.open(&secret, &changed).is_none() && key.open(&secret, &ticket[..place]).is_none());
        }
    }

    #[test]
    fn a_code_may_be_typed_loosely() {
        assert_eq!(tidy_join_code(" ab0l-2ioz\0"), "AB01210Z");
        assert!((0..100).map(|_| new_join_code()).all(|code| tidy_join_code(&code) == code));
    }
}
