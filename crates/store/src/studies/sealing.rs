//! A clip is encrypted under a key of its own, so that erasing the key erases every stray copy of it.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SystemRandom, generate};

fn cipher(key: &[u8]) -> Option<LessSafeKey> {
    UnboundKey::new(&CHACHA20_POLY1305, key).ok().map(LessSafeKey::new)
}

pub(super) fn new_key() -> [u8; 32] {
    generate(&SystemRandom::new()).expect("the system has a source of randomness").expose()
}

pub(super) fn seal(key: &[u8], plain: &[u8]) -> Vec<u8> {
    let nonce: [u8; NONCE_LEN] = *new_key().first_chunk().expect("a key is longer");
    let (cipher, mut sealed) = (cipher(key).expect("the key has the right length"), plain.to_vec());
    let sealing = cipher.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut sealed);
    sealing.expect("it is far shorter than the cipher's limit");
    sealed.extend(nonce);
    sealed
}

pub(super) fn open(key: &[u8], mut sealed: Vec<u8>) -> Option<Vec<u8>> {
    let (sealed, nonce) = sealed.split_last_chunk_mut()?;
    Some(cipher(key)?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed).ok()?.to_vec())
}
