//! Whether to believe an ID token, be it a provider's or a learning platform's.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header, Validation};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(super) const FOR_ANOTHER: &str = "it is meant for another tool";

pub(super) struct Expected<'a> {
    pub issuer: &'a str,
    pub client_id: &'a str,
    pub nonce: &'a str,
    pub algorithms: &'a [String],
    /// How far the issuer's clock may be behind ours.
    pub grace_seconds: u64,
}

#[derive(Deserialize)]
struct Token<T> {
    iss: String,
    nonce: String,
    #[serde(flatten)]
    claims: T,
}

/// No other kind of token, such as an access token, may pass for an ID token.
fn is_plain(header: &Header) -> bool {
    let is_jwt = |kind: &String| matches!(kind.to_lowercase().trim_start_matches("application/"), "jwt" | "jose");
    header.typ.as_ref().is_none_or(is_jwt) && header.cty.is_none() && header.crit.is_none()
}

/// A set may also hold keys for encryption, and kinds that are not known here.
fn key_for(header: &Header, set: &Value) -> Option<DecodingKey> {
    let allows = |key: &Value, field, wanted: Value| key[field].is_null() || key[field] == wanted;
    let keys = set["keys"].as_array()?.iter().filter(|key| header.kid.as_ref().is_none_or(|id| key["kid"] == *id));
    keys.filter(|key| allows(key, "use", json!("sig")) && allows(key, "alg", json!(header.alg)))
        .filter_map(|key| DecodingKey::from_jwk(&Deserialize::deserialize(key).ok()?).ok())
        .find(|key| key.family() == header.alg.family())
}

/// Checks the signature, the issuer, that we are among the audience, the times and the nonce. A fault is a clause.
pub(super) fn verify<T: DeserializeOwned>(token: &str, keys: &Value, expected: &Expected) -> Result<T, String> {
    let header = jsonwebtoken::decode_header(token).ok().filter(is_plain).ok_or("it is not a signed token")?;
    let is_named = |name: &String| name.parse::<Algorithm>().is_ok_and(|it| it == header.alg);
    // A published key is no secret, so anybody could sign with it.
    if header.alg.family() == AlgorithmFamily::Hmac || !expected.algorithms.iter().any(is_named) {
        return Err("it is signed in a way that is not allowed".into());
    }
    let key = key_for(&header, keys).ok_or("it is signed with an unknown key")?;
    let mut validation = Validation::new(header.alg);
    validation.set_audience(&[expected.client_id]);
    validation.set_required_spec_claims(&["exp", "aud", "sub"]);
    validation.validate_nbf = true;
    validation.reject_tokens_expiring_in_less_than = validation.leeway.saturating_sub(expected.grace_seconds);
    let decoded = jsonwebtoken::decode::<Token<T>>(token, &key, &validation).map_err(|error| match error.kind() {
        ErrorKind::ExpiredSignature => "it has expired".into(),
        ErrorKind::InvalidAudience => FOR_ANOTHER.into(),
        ErrorKind::Json(cause) => format!("it is incomplete ({cause})"),
        ErrorKind::MissingRequiredClaim(claim) => format!("it is incomplete (missing field `{claim}`)"),
        ErrorKind::ImmatureSignature => "it is not valid yet".into(),
        _ => "its signature is wrong".to_owned(),
    });
    match decoded?.claims {
        Token { iss, .. } if iss != expected.issuer => Err("it names another issuer".into()),
        Token { nonce, .. } if nonce != expected.nonce => Err("it was started in another browser".into()),
        Token { claims, .. } => Ok(claims),
    }
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
    use jsonwebtoken::EncodingKey;
    use jsonwebtoken::jwk::Jwk;

    use super::*;

    fn merged(mut fields: Value, change: &Value) -> Value {
        fields.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        fields
    }

    #[test]
    fn each_fault_of_a_token_is_refused_by_name() {
        let pair = || rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
        let [key, other] = [pair(), pair()].map(|pair| EncodingKey::from_ec_der(&pair.serialize_der()));
        let public = |key, change| merged(json!(Jwk::from_encoding_key(key, Algorithm::ES256).unwrap()), &change);
        let keys = json!({ "keys": [
            { "kty": "new" }, { "kty": "oct", "kid": "shared", "k": BASE64.encode([7; 32]) },
            public(&other, json!({ "kid": "other" })), public(&key, json!({ "kid": "ours" })),
            public(&key, json!({ "kid": "sealing", "use": "enc" })),
        ] });
        let algorithms = &["none", "HS256", "ES256"].map(String::from);
        let expected = Expected { issuer: "school", client_id: "rapt", nonce: "once", algorithms, grace_seconds: 0 };
        let now = jsonwebtoken::get_current_timestamp();
        let message = |header: &Value, claims: &Value| {
            let sound = json!({ "iss": "school", "aud": "rapt", "sub": "ada", "nonce": "once", "exp": now + 600 });
            let parts = [merged(json!({ "alg": "ES256", "kid": "ours" }), header), merged(sound, claims)];
            parts.map(|part| BASE64.encode(part.to_string())).join(".")
        };
        let fault = |message: String, key, algorithm, expected: &Expected| {
            let signature = jsonwebtoken::crypto::sign(message.as_bytes(), key, algorithm).unwrap();
            verify::<Value>(&format!("{message}.{signature}"), &keys, expected).err().unwrap_or("sound".into())
        };
        let same = || json!({});
        for (header, claims, words) in [
            (json!({ "typ": "JWT" }), json!({ "nbf": now + 30 }), "sound"),
            (json!({ "alg": "none" }), same(), "not a signed token"),
            (json!({ "typ": "at+jwt" }), same(), "not a signed token"),
            (json!({ "cty": "JWT" }), same(), "not a signed token"),
            (json!({ "crit": ["b64"] }), same(), "not a signed token"),
            (json!({ "alg": "ES384" }), same(), "not allowed"),
            (json!({ "kid": "new" }), same(), "unknown key"),
            (json!({ "kid": "sealing" }), same(), "unknown key"),
            (json!({ "kid": "other" }), same(), "signature is wrong"),
            (same(), json!({ "iss": "elsewhere" }), "another issuer"),
            (same(), json!({ "iss": ["school"] }), "incomplete"),
            (same(), json!({ "aud": "another" }), "another tool"),
            (same(), json!({ "aud": null }), "incomplete"),
            (same(), json!({ "sub": null }), "incomplete"),
            (same(), json!({ "exp": null }), "incomplete"),
            (same(), json!({ "exp": now - 5 }), "expired"),
            (same(), json!({ "nbf": now + 600 }), "not valid yet"),
            (same(), json!({ "nonce": "twice" }), "another browser"),
            (same(), json!({ "nonce": null }), "incomplete"),
        ] {
            let fault = fault(message(&header, &claims), &key, Algorithm::ES256, &expected);
            assert!(fault.contains(words), "{header} {claims}: {fault}");
        }
        let (secret, header) =
            (EncodingKey::from_secret(&[7; 32]).unwrap(), json!({ "alg": "HS256", "kid": "shared" }));
        assert!(fault(message(&header, &same()), &secret, Algorithm::HS256, &expected).contains("not allowed"));
        let lenient = Expected { grace_seconds: 60, ..expected };
        assert_eq!(fault(message(&same(), &json!({ "exp": now - 5 })), &key, Algorithm::ES256, &lenient), "sound");
    }
}
