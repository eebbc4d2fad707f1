//! A clip is encrypted under a key of its own, so that erasing the key erases every stray copy of it.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use crate::shared::secrets;

fn cipher(key: &[u8]) -> Option<LessSafeKey> {
    UnboundKey::new(&CHACHA20_POLY1305, key).ok().map(LessSafeKey::new)
}

pub(super) fn seal(key: &[u8; 32], plain: &[u8]) -> Vec<u8> {
    let (nonce, mut sealed) = (secrets::random::<NONCE_LEN>(), plain.to_vec());
    let cipher = cipher(key).expect("the key has the right length");
    let sealing = cipher.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut sealed);
    sealing.expect("it is far shorter than the cipher's limit");
    sealed.extend(nonce);
    sealed
}

pub(super) fn open<'a>(key: &[u8], sealed: &'a mut [u8]) -> Option<&'a [u8]> {
    let (sealed, nonce) = sealed.split_last_chunk_mut()?;
    Some(cipher(key)?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed).ok()?)
}
