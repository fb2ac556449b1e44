//! A 128-bit fingerprint that is the same on every run.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use siphasher::sip128::{Hasher128, SipHasher13};

/// Wide enough to stand for its content: caches compare digests, not queries.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub(crate) struct Digest(pub u64, pub u64);

impl Digest {
    pub fn of(words: impl IntoIterator<Item = u64>) -> Digest {
        let mut hasher = SipHasher13::new();
        words.into_iter().for_each(|word| hasher.write_u64(word));
        let hash = hasher.finish128();
        Digest(hash.h1, hash.h2)
    }
}

/// Packs the discriminants of up to eight small enums into one word.
pub(crate) fn tags(value: impl Hash) -> u64 {
    struct Packer(u64);
    impl Hasher for Packer {
        fn write(&mut self, bytes: &[u8]) {
            self.0 = self.0 << 8 | u64::from(bytes.iter().fold(0, |all, byte| all | byte) + 1);
        }
        fn finish(&self) -> u64 {
            self.0
        }
    }
    let mut packer = Packer(0);
    value.hash(&mut packer);
    packer.finish()
}
