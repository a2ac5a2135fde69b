//! SHA-256 of content, for cache keys and manifests.

use sha2::{Digest, Sha256};

pub fn of(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}

/// Each part's length goes in too, so that no two lists run together alike.
pub fn of_parts<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}

/// Of a value's JSON form. Only for what one build of the judge compares with itself.
pub fn of_value(value: &impl serde::Serialize) -> String {
    // Writing to memory fails only for a path that is not Unicode; the error then stands in.
    of(serde_json::to_vec(value).unwrap_or_else(|error| error.to_string().into()))
}
