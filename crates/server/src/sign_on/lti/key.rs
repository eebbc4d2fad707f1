//! The key by which platforms know this server. It lies in the database, so all servers share it.

use jsonwebtoken::jwk::{Jwk, PublicKeyUse, ThumbprintHash};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use rsa::pkcs1::EncodeRsaPrivateKey;
use serde_json::{Value, json};

use crate::shared::prelude::*;

const BITS: usize = 2048;

pub async fn make_if_missing(store: &Store) -> Result<()> {
    if store.lti_key().await?.is_none() {
        let key = tokio::task::spawn_blocking(|| {
            rsa::PrivateKey::new(&mut getrandom::SysRng, BITS).map(|key| key.to_pkcs1_der())
        });
        let key = key.await.map_err(Failure::internal)?.map_err(Failure::internal)?;
        store.offer_lti_key(key.map_err(Failure::internal)?.as_bytes()).await?;
    }
    Ok(())
}

fn public(key: &EncodingKey) -> jsonwebtoken::errors::Result<Jwk> {
    let mut public = Jwk::from_encoding_key(key, Algorithm::RS256)?;
    public.common.key_id = Some(public.thumbprint(ThumbprintHash::SHA256)?);
    public.common.public_key_use = Some(PublicKeyUse::Signature);
    Ok(public)
}

pub async fn sign(store: &Store, claims: Value) -> Result<String> {
    let key = store.lti_key().await?.ok_or_else(|| Failure::internal("the LTI key is gone"))?;
    let signing = tokio::task::spawn_blocking(move || {
        let key = EncodingKey::from_rsa_der(&key);
        jsonwebtoken::encode(
            &Header { kid: public(&key)?.common.key_id, ..Header::new(Algorithm::RS256) },
            &claims,
            &key,
        )
    });
    signing.await.map_err(Failure::internal)?.map_err(Failure::internal)
}

pub async fn get_lti_keys(State(store): State<Store>) -> Result<Json<Value>> {
    let key = store.lti_key().await?.map(|key| public(&EncodingKey::from_rsa_der(&key)));
    Ok(Json(json!({ "keys": key.transpose().map_err(Failure::internal)?.as_slice() })))
}
